package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"golang.org/x/sync/errgroup"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/text"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// examples is how many clean photos of each class the picture solver learns from.
const examples = 50

// builtIn returns a kind's held-out solver, and the session to close after it.
// options names the photos that the challenges were made from.
func builtIn(ctx context.Context, k kind.Kind, options kind.Options, threads int) (Solver, *models.Session, error) {
	runtime, err := models.Open(ctx, options.Cache, cmp.Or(options.Device, models.CPU))
	if err != nil {
		return Solver{}, nil, err
	}
	session, err := runtime.Forward(ctx, k.HeldOut)
	if err != nil {
		return Solver{}, nil, err
	}
	run := func(pictures ...*image.RGBA) (models.Tensor, error) {
		for i, picture := range pictures {
			pictures[i] = filter.Resize(picture, session.Input[2], session.Input[1])
		}
		return session.Run(models.FromPictures(pictures...))
	}
	solver := Solver{Name: string(k.HeldOut), Role: HeldOut}
	if !k.UsesPhotos {
		solver.Solve = func(_ challenge.Question, picture *image.RGBA) (Attempt, error) {
			logits, err := run(picture)
			return Attempt{Answer: challenge.Answer{Typed: text.Decode(logits.Data)}}, err
		}
	} else if solver.Solve, err = learnPhotos(ctx, options, threads, run); err != nil {
		return Solver{}, nil, errors.Join(err, session.Close())
	}
	return solver, session, nil
}

type extractor func(...*image.RGBA) (models.Tensor, error)

// learnPhotos plays a bot that has labelled some clean photos of every class,
// and has never seen a hardened one.
func learnPhotos(ctx context.Context, options kind.Options, threads int, features extractor) (func(challenge.Question, *image.RGBA) (Attempt, error), error) {
	photos, err := corpus.OpenPhotos(ctx, options)
	if err != nil {
		return nil, err
	}
	byClass := make([][][]float32, len(photos.Classes))
	var group errgroup.Group
	group.SetLimit(threads)
	for i, class := range photos.Classes {
		group.Go(func() error {
			for _, path := range kind.NewRand([32]byte{}).Some(class.Paths, examples) {
				if photo := photos.Load(path); photo != nil && ctx.Err() == nil {
					extracted, err := features(onWhite(photo))
					if err != nil {
						return err
					}
					byClass[i] = append(byClass[i], extracted.Data)
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	classifier := fitProbe(byClass)
	return func(q challenge.Question, picture *image.RGBA) (a Attempt, _ error) {
		class := slices.IndexFunc(photos.Classes, func(c corpus.Class) bool { return c.Name == q.Subject })
		if class < 0 {
			return a, fmt.Errorf("it knows no class %q; name the challenges' photo folder with --photos", q.Subject)
		}
		var tiles []*image.RGBA
		for _, box := range q.Options {
			tiles = append(tiles, crop(picture, box))
		}
		extracted, err := features(tiles...)
		if err != nil {
			return a, err
		}
		for i := range tiles {
			a.Scores = append(a.Scores, classifier.probabilities(extracted.Row(i))[class])
		}
		return a, nil
	}, nil
}

func onWhite(photo *image.RGBA) *image.RGBA {
	opaque := image.NewRGBA(photo.Rect)
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, photo, image.Point{}, draw.Over)
	return opaque
}
