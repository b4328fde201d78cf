package dots

import (
	"image"
	"math"
	"testing"

	"gestalt/generator/corpus/corpustest"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/internal/assets/assetstest"
	"gestalt/internal/must"
)

func open(t testing.TB, defences kind.Defences) *Maker {
	m := must.Get(Open(t.Context(), kind.NewRand([32]byte{}), kind.Options{Photos: corpustest.Folder(t), Defences: defences, Cache: assetstest.Cache(t), Device: "cpu"}))
	t.Cleanup(func() { must.Do(m.Close()) })
	return m
}

func TestTheAnswerIsTheDotsOnTheObjectAndPlaceDoesNotTellIt(t *testing.T) {
	m := open(t, kind.Plain)
	var nearer, pairs float64
	for seed := range byte(40) {
		s := must.Get(m.Scene(kind.NewRand([32]byte{seed})))
		var answer set
		for _, i := range s.Picked {
			answer |= 1 << i
		}
		depth := s.Mask.Depth()
		centre := func(i int) image.Point { return s.Options[i].Rect().Min.Add(image.Pt(boxSide/2, boxSide/2)) }
		for i, box := range s.Options {
			if d := depth.At(float64(centre(i).X), float64(centre(i).Y)); d > 0 != answer.has(i) || math.Abs(float64(d)) < radius-2 {
				t.Errorf("seed %d: dot %d lies at a depth of %.1f, and the answer is %v", seed, i, d, s.Picked)
			}
			for j, other := range s.Options {
				if i != j && box.Rect().Overlaps(other.Rect()) {
					t.Errorf("seed %d: boxes %d and %d overlap", seed, i, j)
				}
				if answer.has(i) && !answer.has(j) {
					nearer, pairs = nearer+plane.Bit[float64](offCentre(centre(i)) < offCentre(centre(j))), pairs+1
				}
			}
		}
		if group := s.Groups[0]; len(s.Picked) < group.Min || len(s.Picked) > group.Max {
			t.Errorf("seed %d: %v does not fit %+v", seed, s.Picked, group)
		}
	}
	if auc := nearer / pairs; auc < 0.4 || auc > 0.62 {
		t.Errorf("distance from the centre has an AUC of %.2f", auc)
	}
}

func TestBundlesAreSmallOneBitPicturesWithTheirTwinsAnswers(t *testing.T) {
	streams := func() []kind.Rand { return []kind.Rand{kind.NewRand([32]byte{1}), kind.NewRand([32]byte{2})} }
	twins := must.Get(open(t, kind.Plain).Make(streams()))
	for i, c := range must.Get(open(t, kind.Hardened).Make(streams())) {
		if c.Bundle[24] != 1 || len(c.Bundle) > 15_000 || c.Check() != nil || c.Answer.Canonical() != twins[i].Answer.Canonical() {
			t.Errorf("%+v has %d bits and %d bytes, and the twin %+v", c.Record, c.Bundle[24], len(c.Bundle), twins[i].Record)
		}
	}
}

func BenchmarkMake(b *testing.B) {
	m, r := open(b, kind.Hardened), kind.NewRand([32]byte{})
	for b.Loop() {
		must.Get(m.Make([]kind.Rand{r}))
	}
}
