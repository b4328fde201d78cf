package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gestalt/generator/kind"
	"gestalt/internal/must"
)

// corners returns points near the corners of a square. class gives each corner's.
func corners(counts []int, class func(corner int) int) Examples {
	r, e := kind.NewRand([32]byte{1}), make(Examples, 2)
	for corner, count := range counts {
		for range count {
			e[class(corner)] = append(e[class(corner)], []float32{float32(corner%2) + float32(r.Around(0.3)), float32(corner/2) + float32(r.Around(0.3)), 2})
		}
	}
	return Examples{r.Some(e[0], len(e[0])), r.Some(e[1], len(e[1]))}
}

func recall(classify Classifier, e Examples, class int) float64 {
	wrong := slices.DeleteFunc(slices.Clone(e[class]), func(x []float32) bool { return floats.MaxIdx(classify(x)) == class })
	return 1 - float64(len(wrong))/float64(len(e[class]))
}

func TestTheHeadLearnsWhatNoLineDividesEvenFromARareClass(t *testing.T) {
	rest, held := corners([]int{150, 15, 15, 150}, func(corner int) int { return []int{0, 1, 1, 0}[corner] }).Fold(1, 3)
	if len(held[0]) != 100 || len(held[1]) != 10 || len(rest[1]) != 20 {
		t.Fatalf("the fold holds %d and %d", len(held[0]), len(held[1]))
	}
	head := FitHead(rest)
	for class := range held {
		if got := recall(head.Classify, held, class); got < 0.9 {
			t.Errorf("it knows %.2f of class %d", got, class)
		}
		x := slices.Clone(held[class][0])
		for i, step := range head.Away(x, class) {
			x[i] += 0.1 * float32(step)
		}
		if head.Classify(x)[class] >= head.Classify(held[class][0])[class] {
			t.Errorf("a step away from class %d made it no less likely", class)
		}
	}
}

func TestTheProbeLearnsARareClass(t *testing.T) {
	e := corners([]int{200, 5}, func(corner int) int { return corner })
	if probe := Probe(e); recall(probe, e, 0) < 0.95 || recall(probe, e, 1) < 1 {
		t.Errorf("it knows %.2f and %.2f", recall(probe, e, 0), recall(probe, e, 1))
	}
}

func TestMatchFindsWhatAQueryAsksForAmongLouderFeatures(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	// The right option holds the query backwards, beside noise that is ten times as loud.
	option := func(query []float64) []float64 {
		return []float64{query[1], query[0], 10 * r.NormFloat64(), 10 * r.NormFloat64()}
	}
	query := func() []float64 { sin, cos := math.Sincos(r.Float64() * 2 * math.Pi); return []float64{sin, cos} }
	var pairs []Pair
	var options [][]float64
	for range 2000 {
		q := query()
		right, wrong := option(q), option(query())
		pairs, options = append(pairs, Pair{q, floats.SubTo(make([]float64, 4), right, wrong)}), append(options, right, wrong)
	}
	key, wins := must.Get(Match(pairs, options)), 0
	for range 200 {
		if q := query(); floats.Dot(key(q), option(q)) > floats.Dot(key(q), option(query())) {
			wins++
		}
	}
	if wins < 175 {
		t.Errorf("%d of 200", wins)
	}
}
