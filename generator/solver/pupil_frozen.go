package solver

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"

	"gestalt/generator"
	"gestalt/generator/learn"
	"gestalt/generator/texture"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// A view is what a frozen backbone sees in a challenge: a query for each group, and each option's features.
type view struct {
	challenge.Record
	queries, options [][]float64
}

// A picker learns which features answer which query.
type picker struct {
	*Bench
	see           func(challenge.Question, Stimulus) (queries, options [][]float64, err error)
	exam, lessons []view
	// seeing is the time that the lessons' features took, on all threads together.
	seeing atomic.Int64
}

func pickers(backbone models.Name) School {
	return School{string(backbone), []models.Name{backbone}, 10_000, func(ctx context.Context, b *Bench, _ string, exam []challenge.Challenge) (Pupil, error) {
		eye, err := b.Eye(ctx, backbone)
		if err != nil {
			return nil, err
		}
		var subjects []string
		for _, c := range exam {
			if !slices.Contains(subjects, c.Subject) {
				subjects = append(subjects, c.Subject)
			}
		}
		p := &picker{Bench: b, see: func(q challenge.Question, s Stimulus) (_, _ [][]float64, _ error) {
			boxes := slices.Concat(q.References, q.Options)
			features, err := eye(s.Crops(boxes)...)
			if err != nil {
				return nil, nil, err
			}
			seen := make([][]float64, len(boxes))
			for i := range seen {
				seen[i] = texture.Describe(features.Row(i))
			}
			if rows := len(q.References); rows > 0 {
				return seen[:rows], seen[rows:], nil
			}
			query := make([]float64, len(subjects)+1)
			query[slices.Index(subjects, q.Subject)+1] = 1
			return [][]float64{query}, seen, nil
		}}
		p.exam, err = p.views(ctx, exam)
		p.Forget()
		return p, err
	}}
}

func (p *picker) views(ctx context.Context, challenges []challenge.Challenge) ([]view, error) {
	views := make([]view, len(challenges))
	return views, p.Each(ctx, len(views), func(i int) error {
		started := time.Now()
		s, err := p.Medium.Decode(challenges[i].Bundle)
		if views[i].Record = challenges[i].Record; err == nil {
			views[i].queries, views[i].options, err = p.see(challenges[i].Question, s)
		}
		p.seeing.Add(int64(time.Since(started)))
		return err
	})
}

// pairs gives each group's query, with how its targets differ from its decoys.
func (v view) pairs() (pairs []learn.Pair) {
	for i, group := range v.Groups {
		targets := slices.DeleteFunc(slices.Clone(group.Options), func(option int) bool { return !slices.Contains(v.Answer.Picked, option) })
		pair := learn.Pair{Query: v.queries[i], Contrast: make([]float64, len(v.options[0]))}
		for _, option := range group.Options {
			weight := -1 / float64(len(group.Options)-len(targets))
			if slices.Contains(targets, option) {
				weight = 1 / float64(len(targets))
			}
			floats.AddScaled(pair.Contrast, weight, v.options[option])
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func (p *picker) Sit(ctx context.Context, more Lessons) ([]Attempt, time.Duration, error) {
	challenges, err := generator.Collect(more)
	if err != nil {
		return nil, 0, err
	}
	views, err := p.views(ctx, challenges)
	if err != nil {
		return nil, 0, err
	}
	p.lessons = append(p.lessons, views...)
	started := time.Now()
	var pairs []learn.Pair
	var options [][]float64
	for _, v := range p.lessons {
		pairs, options = append(pairs, v.pairs()...), append(options, v.options...)
	}
	key, err := learn.Match(pairs, options)
	if err != nil {
		return nil, 0, err
	}
	took, attempts := time.Duration(p.seeing.Load())+time.Since(started), make([]Attempt, len(p.exam))
	for i, v := range p.exam {
		attempts[i].Scores = make([]float64, len(v.options))
		for g, group := range v.Groups {
			wanted := key(v.queries[g])
			for _, option := range group.Options {
				attempts[i].Scores[option] = floats.Dot(wanted, v.options[option])
			}
		}
	}
	return attempts, took, nil
}

func (p *picker) Forget() {
	p.lessons = nil
	p.seeing.Store(0)
}
