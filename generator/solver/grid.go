package solver

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/learn"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// examples is how many clean photos of each class a classifier learns from.
const examples = 50

// PaperBackbones returns those of paper 000's solver.
func PaperBackbones() []models.Name {
	return []models.Name{"densenet201", "efficientnetv2-b0", "inception-v3"}
}

func gridSuite() Suite {
	solvers := []Solver{classifier(models.DINOv2, HeldOut, Quick, learn.Probe)}
	for _, backbone := range PaperBackbones() {
		solvers = append(solvers, classifier(backbone, HeldOut, Thorough, func(e learn.Examples) learn.Classifier { return learn.FitHead(e).Classify }))
	}
	return Suite{Pictures(), append(solvers, position(), noiseLevel()), pickers(models.DINOv2)}
}

// Features returns what an eye sees in each class's pictures. load gives nil for one to pass over.
func (b *Bench) Features(ctx context.Context, eye Eye, counts []int, load func(class, i int) *image.RGBA) (learn.Examples, error) {
	byClass := make(learn.Examples, len(counts))
	for class, count := range counts {
		byClass[class] = make([][]float32, count)
		err := b.Each(ctx, count, func(i int) error {
			picture := load(class, i)
			if picture == nil {
				return nil
			}
			seen, err := eye(picture)
			byClass[class][i] = seen.Data
			return err
		})
		if err != nil {
			return nil, err
		}
		byClass[class] = slices.DeleteFunc(byClass[class], func(features []float32) bool { return features == nil })
	}
	return byClass, nil
}

// classifier plays a bot that has labelled some clean photos of every class, and
// has never seen a hardened one. It scores each option as a picture of the subject.
func classifier(backbone models.Name, role Role, depth Depth, fit func(learn.Examples) learn.Classifier) Solver {
	return Solver{string(backbone), role, depth, []models.Name{backbone}, func(ctx context.Context, b *Bench) (Solve, error) {
		features, err := b.Eye(ctx, backbone)
		if err != nil {
			return nil, err
		}
		photos, err := corpus.OpenPhotos(ctx, b.Options)
		if err != nil {
			return nil, err
		}
		var paths [][]string
		var counts []int
		for _, class := range photos.Classes {
			paths, counts = append(paths, kind.NewRand([32]byte{}).Some(class.Paths, examples)), append(counts, min(len(class.Paths), examples))
		}
		byClass, err := b.Features(ctx, features, counts, func(class, i int) *image.RGBA {
			if photo := photos.Load(paths[class][i]); photo != nil {
				return filter.OnWhite(photo)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		classify := fit(byClass)
		return func(q challenge.Question, s Stimulus) (a Attempt, _ error) {
			class := slices.IndexFunc(photos.Classes, func(c corpus.Class) bool { return c.Name == q.Subject })
			if class < 0 {
				return a, fmt.Errorf("it knows no class %q; name the challenges' photo folder with --photos", q.Subject)
			}
			extracted, err := features(s.Crops(q.Options)...)
			if err != nil {
				return a, err
			}
			for i := range q.Options {
				a.Scores = append(a.Scores, classify(extracted.Row(i))[class])
			}
			return a, nil
		}, nil
	}}
}
