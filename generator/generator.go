// Package generator is the batch pipeline: it makes challenges on every core,
// and publishes or exports them as they come.
package generator

import (
	"cmp"
	"context"
	"io"
	"iter"
	"runtime"
	"strconv"
	"sync"

	"gestalt/generator/kind"
	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/internal/keys"
	"gestalt/internal/progress"
	"gestalt/models"
)

// A Job says what to make. Options that are not set take the kind's defaults.
type Job struct {
	Kind kind.Kind
	kind.Options
	Count    int
	Threads  int
	Progress io.Writer
	// named holds the inputs as they were before [Job.WithUploads].
	named batch.Inputs
}

// OnMachine fills in the threads and the device.
func (j Job) OnMachine() Job {
	j.Threads, j.Device = cmp.Or(j.Threads, runtime.GOMAXPROCS(0)), cmp.Or(j.Device, models.CPU)
	return j
}

// WithDefaults also fills in the kind's models, noise and layout.
func (j Job) WithDefaults() Job {
	j = j.OnMachine()
	j.Defences = cmp.Or(j.Defences, kind.Hardened)
	j.Models, j.Screens = j.Kind.Models, j.Kind.Screens
	// Screening would hide what a researcher's own settings do.
	if j.Paper || j.Noise != (kind.Noise{}) {
		j.Screens = nil
	}
	if j.Paper {
		j.Layout = cmp.Or(j.Layout, j.Kind.PaperLayout)
		if cmp.Or(j.Noise, j.Kind.PaperNoise) == (kind.Noise{}) {
			j.Models = nil
		}
		j.Noise, j.Models = j.Noise.Or(j.Kind.PaperNoise), j.Models[:min(1, len(j.Models))]
	}
	j.Noise, j.Layout = j.Noise.Or(j.Kind.Noise), cmp.Or(j.Layout, j.Kind.Layout)
	return j
}

// A Recipe records how a sample was made.
type Recipe struct {
	Kind      string        `json:"kind"`
	Seed      string        `json:"seed"`
	Inputs    batch.Inputs  `json:"inputs"`
	Defences  kind.Defences `json:"defences"`
	Paper     bool          `json:"paper"`
	Layout    kind.Layout   `json:"layout,omitzero"`
	Gatys     bool          `json:"gatys,omitzero"`
	EveryLook bool          `json:"every_look,omitzero"`
	Noise     kind.Noise    `json:"noise,omitzero"`
	Models    []models.Name `json:"models,omitempty"`
	Screens   []models.Name `json:"screens,omitempty"`
}

// Recipe returns the job's settings, with the defaults filled in.
func (j Job) Recipe(seed string) Recipe {
	j = j.WithDefaults()
	r := Recipe{Kind: j.Kind.Name, Seed: seed, Inputs: j.Inputs, Defences: j.Defences, Paper: j.Paper, Layout: j.Layout, Gatys: j.Gatys, EveryLook: j.EveryLook}
	if j.Defences == kind.Hardened && len(j.Models) > 0 {
		r.Noise, r.Models, r.Screens = j.Noise, j.Models, j.Screens
	}
	return r
}

// Seeds fix what a job makes.
type Seeds struct{ Look, Challenges keys.Secret }

// PublicSeeds returns the seeds that a word gives in any home.
func PublicSeeds(seed string) Seeds {
	return Seeds{keys.Secret(nil).Derive("sample look", seed), keys.Secret(nil).Derive("sample challenges", seed)}
}

// Challenges yields the job's challenges in order, and ends at the first error.
// They depend on the seeds and not on the number of threads.
func (j Job) Challenges(ctx context.Context, seeds Seeds) iter.Seq2[challenge.Challenge, error] {
	j = j.WithDefaults()
	return func(yield func(challenge.Challenge, error) bool) {
		maker, err := j.Kind.Open(ctx, kind.NewRand([32]byte(seeds.Look)), j.Options)
		if err != nil {
			yield(challenge.Challenge{}, err)
			return
		}
		defer maker.Close()
		bar := progress.Items(j.Progress, "Making "+j.Kind.Name, j.Count)
		defer bar.Exit() //nolint:errcheck // only draws
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		for result := range j.start(ctx, &workers, maker, seeds.Challenges, bar) {
			chunk := <-result
			if chunk.err != nil {
				yield(challenge.Challenge{}, chunk.err)
				return
			}
			for _, c := range chunk.made {
				if !yield(c, nil) {
					return
				}
			}
		}
		if ctx.Err() != nil {
			yield(challenge.Challenge{}, context.Cause(ctx))
		}
	}
}

// Collect returns all of some challenges, or the first error.
func Collect(challenges iter.Seq2[challenge.Challenge, error]) (all []challenge.Challenge, _ error) {
	for c, err := range challenges {
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// Each is the reverse of [Collect].
func Each(challenges []challenge.Challenge) iter.Seq2[challenge.Challenge, error] {
	return func(yield func(challenge.Challenge, error) bool) {
		for _, c := range challenges {
			if !yield(c, nil) {
				return
			}
		}
	}
}

type chunk struct {
	made []challenge.Challenge
	err  error
}

// start sets the workers going, and returns their results in order. The queue
// bounds memory, and is long enough that they go on while a page is stored.
func (j Job) start(ctx context.Context, workers *sync.WaitGroup, maker kind.Maker, seed keys.Secret, bar *progress.Bar) <-chan chan chunk {
	perCall := j.Kind.PerCall[j.Device]
	results := make(chan chan chunk, 2*j.Threads+batch.PageSize/perCall)
	slots := make(chan struct{}, j.Threads)
	workers.Go(func() {
		defer close(results)
		for first := 0; first < j.Count; first += perCall {
			result := make(chan chunk, 1)
			slots <- struct{}{}
			if ctx.Err() != nil {
				return
			}
			select {
			case results <- result:
			case <-ctx.Done():
				return
			}
			workers.Go(func() {
				streams := make([]kind.Rand, min(perCall, j.Count-first))
				for i := range streams {
					streams[i] = kind.NewRand([32]byte(seed.Derive("challenge", strconv.Itoa(first+i))))
				}
				made, err := maker.Make(streams)
				_ = bar.Add(len(made))
				result <- chunk{made, err}
				<-slots
			})
		}
	})
	return results
}
