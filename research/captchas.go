package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator/corpus"
	"gestalt/generator/ctc"
	"gestalt/generator/export"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/solver"
	"gestalt/generator/text"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// captchas are another system's text CAPTCHAs, at the size that the readers take.
type captchas struct {
	alphabet ctc.Alphabet
	answers  []string
	pictures []*image.RGBA
}

// readCaptchas reads a folder of files that are named after their answers, and holds back a fifth.
func readCaptchas(dir string) (train, test captchas, _ error) {
	paths, err := corpus.Files(dir, ".png", ".jpg")
	if err != nil || len(paths) < 200 {
		return train, test, fmt.Errorf("%s must hold at least 200 pictures, each named after its answer (%v)", dir, err) //nolint:errorlint // may be nil
	}
	var all captchas
	for _, path := range kind.NewRand([32]byte{}).Some(paths, len(paths)) {
		picture, err := imaging.Open(path)
		if err != nil {
			return train, test, err
		}
		answer := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if len(answer) > 6 {
			return train, test, fmt.Errorf("%s: an answer has at most 6 characters", path)
		}
		all.answers, all.pictures = append(all.answers, answer), append(all.pictures, filter.Resize(picture, 240, 80))
	}
	all.alphabet = ctc.Alphabet(slices.Compact(slices.Sorted(slices.Values([]byte(strings.Join(all.answers, ""))))))
	return all.part(len(paths)/5, len(paths)), all.part(0, len(paths)/5), nil
}

func (c captchas) part(from, to int) captchas {
	return captchas{c.alphabet, c.answers[from:to], c.pictures[from:to]}
}

// through returns the same CAPTCHAs with each picture changed.
func (c captchas) through(ctx context.Context, b *solver.Bench, change func(i int) (*image.RGBA, error)) (captchas, error) {
	c.pictures = make([]*image.RGBA, len(c.pictures))
	return c, b.Each(ctx, len(c.pictures), func(i int) (err error) {
		c.pictures[i], err = change(i)
		return err
	})
}

func (c captchas) binarised() captchas {
	c.pictures = slices.Clone(c.pictures)
	for i, picture := range c.pictures {
		c.pictures[i] = filter.Otsu(picture)
	}
	return c
}

// A breaker is a reader that was tuned on some CAPTCHAs.
type breaker struct {
	name models.Name
	eye  solver.Eye
}

// tune trains in dir, where an earlier run's reader of the same name is used again.
func tune(ctx context.Context, b *solver.Bench, dir, name string, base models.Name, c captchas) (_ breaker, err error) {
	folder, err := filepath.Abs(filepath.Join(dir, name))
	if err != nil {
		return breaker{}, err
	}
	model := folder + ".onnx"
	if _, err := os.Stat(model); err != nil {
		_, err = export.Write(folder, nil, func(yield func(challenge.Challenge, error) bool) {
			for i, picture := range c.pictures {
				var file bytes.Buffer
				err := png.Encode(&file, picture)
				if !yield(challenge.New(text.Question(), challenge.Answer{Typed: c.answers[i]}, file.Bytes(), ".png"), err) {
					return
				}
			}
		})
		if err == nil {
			_, err = python(ctx, b.Threads, "tune.py", string(base), folder, string(c.alphabet), "500", model)
		}
		if err := errors.Join(err, os.RemoveAll(folder)); err != nil {
			return breaker{}, err
		}
	}
	eye, err := b.Eye(ctx, models.Name(model))
	return breaker{models.Name(model), eye}, err
}

// reads returns the share of whole answers that it gets right.
func (k breaker) reads(ctx context.Context, b *solver.Bench, c captchas) (float64, error) {
	var right atomic.Int64
	err := b.Each(ctx, len(c.pictures), func(i int) error {
		logits, err := k.eye(c.pictures[i])
		if c.alphabet.Decode(logits.Data) == c.answers[i] {
			right.Add(1)
		}
		return err
	})
	return float64(right.Load()) / float64(len(c.pictures)), err
}
