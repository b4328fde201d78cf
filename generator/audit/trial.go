package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"gestalt/generator/filter"
	"gestalt/internal/challenge"
	"gestalt/internal/progress"
)

// A Trial is challenges of one kind that will never be issued.
type Trial struct {
	// Search finds each solver's best filter, and Scored then measures it, so that
	// the choice does not flatter the solver.
	Search, Scored []challenge.Challenge
	// Plain holds the twins of Scored, if they can be had.
	Plain    []challenge.Challenge
	Threads  int
	Progress io.Writer
}

// A Result is what a trial found.
type Result struct {
	Kind   string `json:"kind"`
	Source string `json:"source"`
	N      int    `json:"n"`
	// Guess is the chance of a blind guess at a picked kind.
	Guess float64 `json:"guess"`
	// Worst is the highest rate of a held-out solver.
	Worst   float64 `json:"worst"`
	Solvers []Score `json:"solvers"`
}

// A Score is one solver's rate, per whole challenge, behind its best filter.
type Score struct {
	Name     string `json:"name"`
	Role     Role   `json:"role"`
	Filter   string `json:"filter"`
	Inverted bool   `json:"inverted"`
	// Plain is the rate on the plain twins, with no filter.
	Plain    *float64 `json:"plain"`
	Hardened float64  `json:"hardened"`
	// Low and High bound Hardened at 95%.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Search holds the rate of every filter that was tried.
	Search []Variant `json:"search"`

	outcomes []outcome
}

// A Variant is a way of running a solver.
type Variant struct {
	Filter   string  `json:"filter"`
	Inverted bool    `json:"inverted"`
	Rate     float64 `json:"rate"`
	// Partial is the mean share of an answer that was right. It breaks ties.
	Partial float64 `json:"partial"`
}

// Proves reports whether a low rate means anything: it does not if the solver
// cannot pass half of the plain twins either.
func (s Score) Proves() bool { return s.Role == HeldOut && s.Plain != nil && *s.Plain >= 0.5 }

// Check fails if any solver passes more than limit, or if none proves anything.
func (r Result) Check(limit float64) error {
	for _, s := range r.Solvers {
		// A shortcut is judged by its interval, because at chance it passes now and then.
		if s.Role == HeldOut && s.Hardened > limit || s.Role == Shortcut && s.Low > max(limit, r.Guess) {
			return fmt.Errorf("%s: %s passes %s, over the limit of %s", r.Kind, s.Name, percent(s.Hardened), percent(limit))
		}
	}
	if !slices.ContainsFunc(r.Solvers, Score.Proves) {
		return fmt.Errorf("%s: no held-out solver is known to pass half of the plain twins, so the low rates prove nothing", r.Kind)
	}
	return nil
}

// run tries the solvers, and the shortcuts that suit the kind.
func (t Trial) run(ctx context.Context, solvers []Solver) (Result, error) {
	first := t.Scored[0]
	result := Result{Kind: first.Kind, N: len(t.Scored), Guess: blindGuess(first.Question)}
	for _, solver := range slices.Concat(solvers, shortcuts(t.Search)) {
		score, err := t.score(ctx, solver)
		if err != nil {
			return result, fmt.Errorf("the solver %s: %w", solver.Name, err)
		}
		if result.Solvers = append(result.Solvers, score); solver.Role == HeldOut {
			result.Worst = max(result.Worst, score.Hardened)
		}
	}
	return result, nil
}

func (t Trial) score(ctx context.Context, solver Solver) (Score, error) {
	filters := cleanings()
	if solver.Role == Shortcut {
		filters = filters[:1]
	}
	bar := progress.Items(t.Progress, "Trying "+solver.Name, len(filters)*len(t.Search)+len(t.Scored)+len(t.Plain))
	defer bar.Exit() //nolint:errcheck // only draws
	score := Score{Name: solver.Name, Role: solver.Role}
	best, bestFilter := Variant{Rate: -1}, filters[0]
	for _, f := range filters {
		attempts, err := t.attempt(ctx, solver, f, t.Search, bar)
		if err != nil {
			return score, err
		}
		for _, inverted := range []bool{false, true} {
			if inverted && t.Scored[0].Groups == nil {
				break
			}
			v := Variant{Filter: f.name, Inverted: inverted}
			v.Rate, v.Partial = rates(judge(t.Search, attempts, inverted))
			if score.Search = append(score.Search, v); v.Rate > best.Rate || v.Rate == best.Rate && v.Partial > best.Partial {
				best, bestFilter = v, f
			}
		}
	}
	attempts, err := t.attempt(ctx, solver, bestFilter, t.Scored, bar)
	if err != nil {
		return score, err
	}
	score.Filter, score.Inverted, score.outcomes = best.Filter, best.Inverted, judge(t.Scored, attempts, best.Inverted)
	score.Hardened, _ = rates(score.outcomes)
	score.Low, score.High = wilson(score.Hardened, len(t.Scored))
	if attempts, err = t.attempt(ctx, solver, filters[0], t.Plain, bar); err == nil && len(attempts) > 0 {
		plain, _ := rates(judge(t.Plain, attempts, false))
		score.Plain = &plain
	}
	return score, err
}

func (t Trial) attempt(ctx context.Context, solver Solver, f cleaning, challenges []challenge.Challenge, bar *progress.Bar) ([]Attempt, error) {
	attempts := make([]Attempt, len(challenges))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(t.Threads)
	for i, c := range challenges {
		group.Go(func() error {
			picture, err := filter.Decode(c.Bundle)
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return fmt.Errorf("%s: %w", c.File, err)
			}
			_ = bar.Add(1)
			attempts[i], err = solver.Solve(c.Question, f.apply(picture))
			return err
		})
	}
	return attempts, group.Wait()
}
