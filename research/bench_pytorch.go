package main

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"time"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/stylist"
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

// twoTones is HiMI on a picture of some size, which it leaves in the scratch folder for the peer.
func (b *benchmark) twoTones(ctx context.Context, name string, width, height int) (time.Duration, error) {
	studio, err := himi.Open(ctx, b.job.Options)
	if err != nil {
		return 0, err
	}
	defer studio.Close()
	r := kind.NewRand([32]byte{})
	objects, err := studio.DrawObjects(r, studio.Classes[0], 1)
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
	return least(10, func() error {
		g, err := studio.Graph(view)
		if err == nil {
			g.Thin(r, 0.9, width*height)
			g.Content()
		}
		return err
	})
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
		{"HiMI for a mooney tile", func() (time.Duration, error) { return b.twoTones(ctx, "tile", 120, 120) }, []string{"himi_tile"}},
		{"HiMI for a dots scene", func() (time.Duration, error) { return b.twoTones(ctx, "scene", 444, 520) }, []string{"himi_scene"}},
		{"noise for one audio", hardening("audio", 6), []string{"audio_noise"}},
	} {
		ours, err := work.ours()
		if err != nil {
			return err
		}
		printed, err := python(ctx, append([]string{"--with", "scikit-image", "--with", "torchattacks", "../../research/pytorch_peers.py", b.dir}, work.peers...)...)
		var seconds []float64
		if err == nil {
			err = json.Unmarshal([]byte(printed), &seconds)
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
