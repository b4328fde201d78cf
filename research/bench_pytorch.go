package main

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/solver"
	"gestalt/generator/style"
	"gestalt/generator/stylist"
	"gestalt/models"
)

// least returns the shortest of some runs, after one that warms up.
func least(runs int, work func() error) (time.Duration, error) {
	var times []time.Duration
	for range runs + 1 {
		started := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(started))
	}
	return slices.Min(times[1:]), nil
}

// hardening returns what a kind's noise adds to the time of one challenge, with no screen.
func (b *benchmark) hardening(ctx context.Context, name string, runs int) (_ time.Duration, err error) {
	var took [2]time.Duration
	for i, defences := range []kind.Defences{kind.Unperturbed, kind.Hardened} {
		job := b.job
		if job.Kind, err = generator.Find(name); err != nil {
			return 0, err
		}
		job.Defences, job.Noise = defences, job.Kind.Noise
		maker, err := job.Kind.Open(ctx, kind.NewRand([32]byte{}), job.WithDefaults().Options)
		if err != nil {
			return 0, err
		}
		defer maker.Close()
		streams := make([]kind.Rand, job.Kind.PerCall[job.Device])
		took[i], err = least(runs, func() error {
			for j := range streams {
				streams[j] = kind.NewRand([32]byte{byte(j)})
			}
			_, err := maker.Make(streams)
			return err
		})
		if took[i] /= time.Duration(len(streams)); err != nil {
			return 0, err
		}
	}
	return took[1] - took[0], nil
}

// restyling is of the five references of one style challenge.
func (b *benchmark) restyling(ctx context.Context) (time.Duration, error) {
	fast, err := stylist.Open(ctx, b.job.Options)
	if err != nil {
		return 0, err
	}
	defer fast.Close()
	picture := image.NewRGBA(image.Rect(0, 0, 80, 80))
	return least(10, func() error {
		_, err := fast.Restyle(slices.Repeat([]stylist.Order{{Content: picture, Style: picture, Strength: 0.5}}, 5)...)
		return err
	})
}

// screening is of the 85 pictures from which one style challenge's swatches are chosen.
func (b *benchmark) screening(ctx context.Context) (time.Duration, error) {
	options := b.job.Options
	options.Screens = style.Kind().Screens
	screens, err := options.OpenScreens(ctx)
	if err != nil {
		return 0, err
	}
	defer screens[0].Close()
	return least(3, func() error {
		_, err := screens[0].Run(models.NewTensor(85, 3, 96, 96))
		return err
	})
}

// figure is the mean time to draw one of the starter set's objects in two tones. It leaves that in the scratch folder for the peer.
func (b *benchmark) figure(ctx context.Context, name string, width, height int, detail float64) (time.Duration, error) {
	const draws = 10
	studio, err := himi.Open(ctx, b.job.Options)
	if err != nil {
		return 0, err
	}
	defer studio.Close()
	objects, err := studio.DrawObjects(kind.NewRand([32]byte{}), studio.Classes[0], 1)
	if err != nil {
		return 0, err
	}
	pose, _, _ := himi.Natural(objects[0]).Fit(float64(width)/2, float64(height)/2, 0.8*float64(width))
	view := pose.View(width, height)
	for suffix, picture := range map[string]image.Image{".png": view.Photo, ".mask.png": view.Mask.Image()} {
		if err := imaging.Save(picture, filepath.Join(b.dir, name+suffix)); err != nil {
			return 0, err
		}
	}
	took, err := least(3, func() (err error) {
		for i := 0; i < draws && err == nil; i++ {
			_, err = studio.Figure(kind.NewRand([32]byte{byte(i)}), pose, width, height, himi.Hand{Alpha: 0.9, Detail: detail, Rim: detail / 3})
		}
		return err
	})
	return took / draws, err
}

// peer runs research/pytorch_peers.py.
func (b *benchmark) peer(ctx context.Context, arguments ...string) ([]byte, error) {
	script := []string{"--with", "scipy", "--with", "connected-components-3d", "--with", "torchattacks", "../../research/pytorch_peers.py"}
	return python(ctx, 1, append(script, arguments...)...)
}

// passRates holds the two noises that are timed to one held-out solver, on the same pictures and with no screen.
func (b *benchmark) passRates(ctx context.Context) error {
	for _, work := range []struct {
		kind, epsilon string
		count         int
	}{{"text", "116", 400}, {"grid", "16", 48}} {
		for _, whose := range []string{"gestalt", "peer"} {
			dir, noise := filepath.Join(b.dir, work.kind+"-"+whose), "--epsilon="+work.epsilon
			if whose == "peer" {
				noise = "--no-perturb"
			}
			threads := "--threads=" + strconv.Itoa(b.job.Threads)
			err := b.printed(".", b.program, "sample", "--quiet", threads, "--kind", work.kind, "--photos", b.photosFor(work.kind),
				"--every-look", "--seed", "bench", "--count", strconv.Itoa(work.count), noise, "--out", dir)(ctx)
			if err == nil && whose == "peer" {
				_, err = b.peer(ctx, dir, "--harden")
			}
			if err == nil {
				err = b.printed(".", b.program, "audit", "--quiet", threads, "--export", dir, "--only", solver.For(work.kind).Solvers[0].Name)(ctx)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *benchmark) besidePyTorch(ctx context.Context) error {
	hardening := func(name string, runs int) func() (time.Duration, error) {
		return func() (time.Duration, error) { return b.hardening(ctx, name, runs) }
	}
	// research/pytorch_peers.py has a function for each peer.
	table("One thread, the best of several runs", "work", "Gestalt", "peer", "its time", "ratio")
	for _, work := range []struct {
		name  string
		ours  func() (time.Duration, error)
		peers []string
	}{
		{"noise for one text", hardening("text", 15), []string{"text_as_published", "text_shared_gradient"}},
		{"noise for one grid", hardening("grid", 2), []string{"grid_torchattacks", "grid_in_turns"}},
		{"noise for one style", hardening("style", 3), []string{"style_noise"}},
		{"restyling for one style", func() (time.Duration, error) { return b.restyling(ctx) }, []string{"restyling"}},
		{"screen for one style", func() (time.Duration, error) { return b.screening(ctx) }, []string{"style_screen"}},
		{"a mooney figure", func() (time.Duration, error) { return b.figure(ctx, "tile", 120, 120, 7.5) }, []string{"figure_tile"}},
		{"a dots figure", func() (time.Duration, error) { return b.figure(ctx, "scene", 444, 520, 14) }, []string{"figure_scene", "figure_scene_halved"}},
		{"noise for one audio", hardening("audio", 6), []string{"audio_noise"}},
	} {
		ours, err := work.ours()
		if err != nil {
			return err
		}
		printed, err := b.peer(ctx, append([]string{b.dir}, work.peers...)...)
		var seconds []float64
		if err == nil {
			err = json.Unmarshal(printed, &seconds)
		}
		if err != nil {
			return err
		}
		for i, peer := range work.peers {
			row(work.name, fmt.Sprintf("%.1f ms", 1000*ours.Seconds()), peer, fmt.Sprintf("%.1f ms", 1000*seconds[i]), fmt.Sprintf("%.2f×", seconds[i]/ours.Seconds()))
		}
	}
	return nil
}
