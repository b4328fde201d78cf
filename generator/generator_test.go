package generator_test

import (
	"bytes"
	"os"
	"reflect"
	"testing"

	"gestalt/generator"
	"gestalt/generator/generatortest"
	"gestalt/generator/kind"
	"gestalt/internal/batch"
	"gestalt/internal/must"
	"gestalt/internal/state/statetest"
	"gestalt/models"
)

func TestASeedFixesChallengesAtAnyThreadCountAndAnswersAtAnyDefence(t *testing.T) {
	for _, name := range generator.Names() {
		if name == "audio" && os.Getenv("GESTALT_THOROUGH") == "" {
			t.Log("leaving out audio, whose voices take a minute; set GESTALT_THOROUGH=1 to check it")
			continue
		}
		job := generatortest.Job(t, name, 0, kind.Hardened)
		if job.Kind.UsesPhotos { // each round takes long, and tests nothing more
			job.Kind.Noise.Rounds = min(job.Kind.Noise.Rounds, 1)
		}
		job.Count, job.Threads = job.Kind.PerCall[models.CPU]+1, 1
		alone := generatortest.Make(t, job, "seed")
		job.Threads = 3
		if !reflect.DeepEqual(alone, generatortest.Make(t, job, "seed")) {
			t.Errorf("%s depends on the thread count", name)
		}
		for _, job.Defences = range []kind.Defences{kind.Unperturbed, kind.Plain} {
			for i, twin := range generatortest.Make(t, job, "seed") {
				if twin.File == alone[i].File || twin.Prompt != alone[i].Prompt || !reflect.DeepEqual(twin.Answer, alone[i].Answer) {
					t.Errorf("%s %s: %+v is no twin of %+v", name, job.Defences, twin.Record, alone[i].Record)
				}
			}
		}
	}
}

// The same stream in two batches must be drawn differently, or a bot would need to learn only one look.
func TestEachBatchHasItsOwnLook(t *testing.T) {
	for _, k := range generator.Kinds() {
		if !k.VariesLook {
			continue
		}
		job := generatortest.Job(t, k.Name, 1, kind.Unperturbed)
		seeds := generator.PublicSeeds("seed")
		first := must.Get(generator.Collect(job.Challenges(t.Context(), seeds)))[0]
		seeds.Look = generator.PublicSeeds("other").Look
		if must.Get(generator.Collect(job.Challenges(t.Context(), seeds)))[0].File == first.File {
			t.Errorf("%s is drawn alike in two looks", k.Name)
		}
	}
}

func TestOneSeedNeverPublishesAChallengeTwice(t *testing.T) {
	d := statetest.New(t)
	job := generatortest.Job(t, "text", 20, kind.Unperturbed)
	seen := map[string]bool{}
	for _, c := range generatortest.Make(t, job, "seed") {
		seen[c.Answer.Typed] = true
	}
	var looks [][]byte
	for _, d := range []statetest.Deployment{d, d, statetest.New(t)} {
		m := must.Get(job.Publish(t.Context(), generator.Destination{State: d.State, Key: must.Get(d.GeneratorKey(t.Context()))}, "seed"))
		looks = append(looks, m.Look)
		repeats := 0
		for _, part := range []batch.Part{m.Live(d.Store), m.Held(d.Store)} {
			for c, err := range part.Challenges(t.Context()) {
				must.Do(err)
				if seen[c.Answer.Typed] {
					repeats++
				}
				seen[c.Answer.Typed] = true
			}
		}
		if repeats > 1 || m.Count != 20 { // one may be chance
			t.Errorf("%d of %d answers were seen before", repeats, m.Count)
		}
	}
	if !bytes.Equal(looks[0], looks[1]) || bytes.Equal(looks[0], looks[2]) {
		t.Error("a seed should give one look in one home, and another in the next")
	}
}

// BenchmarkGenerate publishes one batch of b.N challenges, so -benchtime=2000x
// sets its size. GESTALT_PHOTOS names a photo folder in place of the starter set.
func BenchmarkGenerate(b *testing.B) {
	for _, name := range generator.Names() {
		b.Run(name, func(b *testing.B) {
			d, job := statetest.New(b), generatortest.Job(b, name, b.N, kind.Hardened)
			job.Photos = os.Getenv("GESTALT_PHOTOS")
			must.Get(job.Publish(b.Context(), generator.Destination{State: d.State, Key: must.Get(d.GeneratorKey(b.Context()))}, "bench"))
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "challenges/s")
		})
	}
}
