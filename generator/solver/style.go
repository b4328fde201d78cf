package solver

import (
	"context"
	"image"
	"slices"

	"gestalt/generator/filter"
	"gestalt/generator/stylist"
	"gestalt/generator/texture"
	"gestalt/internal/challenge"
	"gestalt/models"
)

func styleSuite() Suite {
	everyLayer, latentLayer := []int{0, 1, 2, 3}, []int{2}
	return Suite{Pictures(), []Solver{
		matcher(string(models.DINOv2), HeldOut, Quick, features(models.DINOv2)),
		aligner("ncc", correlation),
		aligner("ssim", structure),
		matcher("gram", HeldOut, Thorough, grams(everyLayer)),
		matcher("latent", HeldOut, Thorough, grams(latentLayer)),
		matcher("histogram", Screen, Usual, byHand(texture.Colours)),
		matcher("descriptor", Screen, Usual, byHand(texture.Grain)),
		matcher("recovery", Screen, Thorough, recovered(grams(everyLayer))),
		styleNamer("types-1-2", Restyled, Swatches),
		styleNamer("type-3", Restyled, Restyled),
		styleNamer("type-4", Swatches, Swatches),
		position(), noiseLevel(),
	}, pickers(models.ResNet50)}
}

// A describe gives descriptions of references and then of swatches, all in one list.
type describe func(references, swatches []*image.RGBA) ([]texture.Description, error)

// A sense is a way to describe pictures.
type sense struct {
	models []models.Name
	open   func(context.Context, *Bench) (describe, error)
}

// matcher scores each swatch by its likeness to its row's reference.
func matcher(name string, role Role, depth Depth, s sense) Solver {
	return Solver{name, role, depth, s.models, func(ctx context.Context, b *Bench) (Solve, error) {
		describe, err := s.open(ctx, b)
		return func(q challenge.Question, s Stimulus) (Attempt, error) {
			all, err := describe(s.Crops(q.References), s.Crops(q.Options))
			if err != nil {
				return Attempt{}, err
			}
			return byRow(q, func(row, option int) float64 { return all[row].Like(all[len(q.References)+option]) }), nil
		}, err
	}}
}

// byRow scores each option. They are listed row by row, one row for each reference.
func byRow(q challenge.Question, score func(row, option int) float64) (a Attempt) {
	for option := range q.Options {
		a.Scores = append(a.Scores, score(option*len(q.References)/len(q.Options), option))
	}
	return a
}

func byHand(one func(*image.RGBA) texture.Description) sense {
	return sense{open: func(context.Context, *Bench) (describe, error) {
		return func(references, swatches []*image.RGBA) (all []texture.Description, _ error) {
			for _, picture := range slices.Concat(references, swatches) {
				all = append(all, one(picture))
			}
			return all, nil
		}, nil
	}}
}

// byModel describes each picture by something of a model's output for it.
func byModel(name models.Name, fit func(*image.RGBA) *image.RGBA, of func(output []float32) texture.Description) sense {
	return sense{[]models.Name{name}, func(ctx context.Context, b *Bench) (describe, error) {
		eye, err := b.Eye(ctx, name)
		return func(references, swatches []*image.RGBA) (all []texture.Description, _ error) {
			for _, pictures := range [][]*image.RGBA{references, swatches} {
				var fitted []*image.RGBA
				for _, picture := range pictures {
					fitted = append(fitted, fit(picture))
				}
				outputs, err := eye(fitted...)
				if err != nil {
					return nil, err
				}
				for i := range pictures {
					all = append(all, of(outputs.Row(i)))
				}
			}
			return all, nil
		}, err
	}}
}

func features(backbone models.Name) sense {
	return byModel(backbone, func(picture *image.RGBA) *image.RGBA { return picture }, texture.Describe[float32])
}

// grams compares some of the Gram matrices that style transfer itself matches. Each counts the same.
func grams(layers []int) sense {
	fit := func(picture *image.RGBA) *image.RGBA { return filter.Square(picture, (picture.Rect.Dx()+4)/8*8) }
	return byModel(models.VGG16, fit, func(output []float32) texture.Description {
		var joined []float64
		matrices, _ := stylist.Statistics(output).Parts()
		for _, layer := range layers {
			joined = append(joined, texture.Describe(matrices[layer])...)
		}
		return texture.Describe(joined)
	})
}

// recovered first tries to get each reference's style back, by restyling a blank page after it.
func recovered(then sense) sense {
	return sense{append(then.models, stylist.Net), func(ctx context.Context, b *Bench) (describe, error) {
		net, err := b.Keep(stylist.Compile(ctx, b.Options))
		if err != nil {
			return nil, err
		}
		describe, err := then.open(ctx, b)
		return func(references, swatches []*image.RGBA) ([]texture.Description, error) {
			var orders []stylist.Order
			for _, reference := range references {
				style := filter.Square(reference, reference.Rect.Dx()/8*8)
				orders = append(orders, stylist.Order{Content: filter.OnWhite(image.NewRGBA(style.Rect)), Style: style, Strength: 1})
			}
			styles, err := stylist.Fast{Session: net}.Restyle(orders...)
			if err != nil {
				return nil, err
			}
			return describe(styles, swatches)
		}, err
	}}
}
