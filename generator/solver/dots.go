package solver

import (
	"context"
	"image"
	"math"
	"slices"

	"gestalt/generator/dots"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// patchTokens gives DINOv2's features for each of patchColumns × patchRows parts of a picture.
const (
	patchTokens             models.Name = "dinov2-small+patches"
	patchColumns, patchRows             = 17, 20
)

func dotsSuite() Suite {
	return Suite{twoTones(), slices.Concat(
		[]Solver{
			segmenter("dinov2-segmenter", HeldOut, Quick, kind.Plain), segmenter("dinov2-segmenter-tuned", Adaptive, Usual, kind.Hardened),
			sceneLookup(), position(), centreDistance(), crowding(), enclosure(),
		},
		speckleShortcuts("", 0), speckleShortcuts(", wide", 27),
	), tuners(string(models.ResNet18), 10_000, models.ResNet18)}
}

// atDots scores each option by the middle of its box.
func atDots(q challenge.Question, score func(x, y float64) float64) (scores []float64) {
	for _, box := range q.Options {
		scores = append(scores, score(float64(box[0])+float64(box[2])/2, float64(box[1])+float64(box[3])/2))
	}
	return scores
}

// A Segment returns a picture's object as a mask of the same size, with values on either side of one half.
type Segment func(*image.RGBA) (plane.Plane, error)

// Segmenter teaches DINOv2's patches to tell object from ground, on dots scenes at one level of defence.
func (b *Bench) Segmenter(ctx context.Context, defences kind.Defences) (Segment, error) {
	const lessons = 50
	tokens, err := b.Eye(ctx, patchTokens)
	if err != nil {
		return nil, err
	}
	patches := func(picture *image.RGBA) (models.Tensor, error) {
		extracted, err := tokens(picture)
		return models.Tensor{Shape: []int64{patchColumns * patchRows}, Data: extracted.Data}, err
	}
	options := b.Options
	options.Defences, options.EveryLook = defences, true
	maker, err := dots.Open(ctx, kind.NewRand([32]byte{}), options)
	if err != nil {
		return nil, err
	}
	defer maker.Close()
	seen, masks := make([]models.Tensor, lessons), make([]plane.Plane, lessons)
	err = b.Each(ctx, lessons, func(i int) error {
		scene, err := maker.Scene(kind.NewRand([32]byte{byte(i)}))
		if err == nil {
			masks[i] = scene.Mask.Resize(patchColumns, patchRows)
			seen[i], err = patches(scene.Picture)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var learnt ridge
	for i, mask := range masks {
		for patch, share := range mask.Pix {
			learnt.add(seen[i].Row(patch), share)
		}
	}
	predict, err := learnt.fit()
	return func(picture *image.RGBA) (plane.Plane, error) {
		extracted, err := patches(picture)
		if err != nil {
			return plane.Plane{}, err
		}
		coarse := plane.New(patchColumns, patchRows).Map(func(i int, _ float32) float32 { return predict(extracted.Row(i)) })
		return coarse.Resize(picture.Rect.Dx(), picture.Rect.Dy()), nil
	}, err
}

func segmenter(name string, role Role, depth Depth, lessons kind.Defences) Solver {
	return Solver{name, role, depth, []models.Name{patchTokens}, func(ctx context.Context, b *Bench) (Solve, error) {
		segment, err := b.Segmenter(ctx, lessons)
		return segment.Solve, err
	}}
}

// Solve scores each dot by the mask beneath it.
func (segment Segment) Solve(q challenge.Question, s Stimulus) (Attempt, error) {
	mask, err := segment(s.Picture)
	if err != nil {
		return Attempt{}, err
	}
	return Attempt{Scores: atDots(q, func(x, y float64) float64 { return float64(mask.At(x, y)) })}, nil
}

func sceneLookup() Solver {
	const step = 14
	return lookup(search{step, 220, 380, 0.7}, func(q challenge.Question, s Stimulus, find func(*image.RGBA) match) []float64 {
		best := find(s.Picture)
		return atDots(q, func(x, y float64) float64 {
			if x, y = x/step-float64(best.at.X), y/step-float64(best.at.Y); best.mask.Holds(x, y) {
				return float64(best.mask.At(x, y))
			}
			return 0
		})
	})
}

// enclosure fills the outline of every cluster that keeps off the frame, and picks the dots in the largest.
func enclosure() Solver {
	return Solver{Name: "flood fill", Role: Shortcut, Open: Solve(func(q challenge.Question, s Stimulus) (Attempt, error) {
		tones := plane.Channel(s.Picture, 1).Above(0.5)
		labels, areas := tones.Clusters()
		bounds := make([]image.Rectangle, len(areas))
		for i, label := range labels {
			bounds[label] = bounds[label].Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%tones.W, i/tones.W)))
		}
		best := plane.New(tones.W, tones.H)
		for label, box := range bounds {
			if !box.In(s.Picture.Rect.Inset(1)) || float64(box.Dx()*box.Dy()) < max(2500, best.Mean()*float64(len(labels))) {
				continue
			}
			rest, _ := tones.Map(func(i int, _ float32) float32 { return plane.Bit[float32](int(labels[i]) == label) }).Clusters()
			if filled := tones.Map(func(i int, _ float32) float32 { return plane.Bit[float32](rest[i] != 0) }); filled.Mean() > best.Mean() {
				best = filled
			}
		}
		return Attempt{Scores: atDots(q, func(x, y float64) float64 { return float64(best.At(x, y)) })}, nil
	}).Ready}
}

// placeShortcut scores each dot without a look at the picture.
func placeShortcut(name string, score func(q challenge.Question, x, y float64) float64) Solver {
	return Solver{Name: name, Role: Shortcut, Open: Solve(func(q challenge.Question, _ Stimulus) (Attempt, error) {
		return Attempt{Scores: atDots(q, func(x, y float64) float64 { return score(q, x, y) })}, nil
	}).Ready}
}

func centreDistance() Solver {
	return placeShortcut("distance from the centre", func(q challenge.Question, x, y float64) float64 {
		return math.Hypot(x-float64(q.Width)/2, y-float64(q.Height)/2)
	})
}

// crowding scores a dot by the gap to its nearest neighbour.
func crowding() Solver {
	return placeShortcut("crowding", func(q challenge.Question, x, y float64) float64 {
		return -slices.Sorted(slices.Values(atDots(q, func(u, v float64) float64 { return math.Hypot(u-x, v-y) })))[min(1, len(q.Options)-1)]
	})
}
