package solver

import (
	"context"
	"image"
	"iter"
	"slices"

	"gestalt/generator"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/learn"
	"gestalt/generator/plane"
	"gestalt/internal/challenge"
	"gestalt/models"
)

func mooneySuite() Suite {
	solvers := []Solver{classifier(models.DINOv2, HeldOut, Quick, learn.Probe), tunedClassifier(), tileLookup(), position()}
	return Suite{twoTones(), append(solvers, speckleShortcuts("", 0)...), pickers(models.DINOv2)}
}

// twoTones is [Pictures] with the filters that change a 1-bit picture, and one that drops its speckles.
func twoTones() Medium {
	medium := Pictures()
	medium.Cleanings = func(ctx context.Context, b *Bench) ([]Cleaning, error) {
		all, err := pictureCleanings(ctx, b)
		kept := slices.DeleteFunc(all, func(c Cleaning) bool { return c.Name == "otsu" || c.Name == "grey" })
		return append(kept, Cleaning{"despeckle", despeckle}), err
	}
	return medium
}

func despeckle(s Stimulus) (Stimulus, error) {
	const largest = 150
	tones := plane.Channel(s.Picture, 1).Above(0.5)
	labels, areas := tones.Clusters()
	cleared := tones.Map(func(i int, tone float32) float32 {
		return plane.Bit[float32](tone == 1 != (areas[labels[i]] <= largest))
	})
	return Stimulus{Picture: filter.RGBA(cleared.Image())}, nil
}

// tunedClassifier plays a bot that has the answers to some challenges. A tile's
// score is above zero if the subject is its likeliest class.
func tunedClassifier() Solver {
	const lessons = 120
	return Solver{"dinov2-tuned", Adaptive, Usual, []models.Name{models.DINOv2}, func(ctx context.Context, b *Bench) (Solve, error) {
		features, err := b.Eye(ctx, models.DINOv2)
		if err != nil {
			return nil, err
		}
		job := b.Job
		job.Defences, job.Count = kind.Hardened, lessons
		subjects, tiles, err := targetsOf(job.Challenges(ctx, generator.PublicSeeds("the tuned classifier's lessons")))
		if err != nil {
			return nil, err
		}
		counts := make([]int, len(tiles))
		for class := range counts {
			counts[class] = len(tiles[class])
		}
		byClass, err := b.Features(ctx, features, counts, func(class, i int) *image.RGBA { return tiles[class][i] })
		if err != nil {
			return nil, err
		}
		classify := learn.Probe(byClass)
		return func(q challenge.Question, s Stimulus) (Attempt, error) {
			a, class := Attempt{Scores: make([]float64, len(q.Options))}, slices.Index(subjects, q.Subject)
			extracted, err := features(s.Crops(q.Options)...)
			for i := 0; err == nil && class >= 0 && i < len(a.Scores); i++ {
				chances := classify(extracted.Row(i))
				own := chances[class]
				chances[class] = 0
				a.Scores[i] = own - slices.Max(chances)
			}
			return a, err
		}, nil
	}}
}

// targetsOf returns the subjects of some challenges, and the tiles that show each.
func targetsOf(challenges iter.Seq2[challenge.Challenge, error]) (subjects []string, tiles [][]*image.RGBA, _ error) {
	for c, err := range challenges {
		if err != nil {
			return nil, nil, err
		}
		picture, err := filter.Decode(c.Bundle)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(subjects, c.Subject) {
			subjects, tiles = append(subjects, c.Subject), append(tiles, nil)
		}
		class, crops := slices.Index(subjects, c.Subject), Stimulus{Picture: picture}.Crops(c.Options)
		for _, option := range c.Answer.Picked {
			tiles[class] = append(tiles[class], crops[option])
		}
	}
	return subjects, tiles, nil
}
