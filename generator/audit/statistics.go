package audit

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gestalt/generator/kind"
	"gestalt/generator/solver"
	"gestalt/internal/challenge"
)

// An outcome is a solver's answer to a challenge.
type outcome struct {
	challenge.Challenge
	Given  challenge.Answer
	scores []float64
}

// A Twist is a way to use a solver that is often wrong in the same way.
type Twist struct {
	// Inverted picks what the solver likes least.
	Inverted bool `json:"inverted"`
	// RunnerUp passes over the option that it likes best, which may be a lure.
	RunnerUp bool `json:"runner_up,omitzero"`
}

func twists(q challenge.Question) []Twist {
	switch {
	case q.Groups == nil:
		return []Twist{{}}
	case q.Groups[0].Max == 1:
		return []Twist{{}, {Inverted: true}, {RunnerUp: true}}
	}
	return []Twist{{}, {Inverted: true}}
}

func judge(challenges []challenge.Challenge, attempts []solver.Attempt, twist Twist) []outcome {
	outcomes := make([]outcome, len(challenges))
	for i, c := range challenges {
		a := attempts[i]
		if twist.RunnerUp && a.Scores != nil {
			a.Scores = slices.Clone(a.Scores)
			for _, best := range a.Submit(c.Question, false).Picked {
				a.Scores[best] = math.Inf(-1)
			}
		}
		outcomes[i] = outcome{c, a.Submit(c.Question, twist.Inverted), attempts[i].Scores}
	}
	return outcomes
}

// passed is the gate's own test.
func (o outcome) passed() bool { return o.Given.Canonical() == o.Answer.Canonical() }

// pairs yields each part of the true answer with the part that was given in its place.
func (o outcome) pairs(yield func(truth, given string) bool) {
	for i := range o.Options {
		name := func(a challenge.Answer) string {
			return map[bool]string{true: "target", false: "decoy"}[slices.Contains(a.Picked, i)]
		}
		if !yield(name(o.Answer), name(o.Given)) {
			return
		}
	}
	given := strings.Split(strings.ToUpper(o.Given.Typed), "")
	for i, truth := range strings.Split(strings.ToUpper(o.Answer.Typed), "") {
		if i == len(given) {
			given = append(given, "none")
		}
		if !yield(truth, given[i]) {
			return
		}
	}
}

// rates returns the share of whole answers, and of their parts, that were right.
func rates(outcomes []outcome) (whole, partial float64) {
	var parts float64
	for _, o := range outcomes {
		if o.passed() {
			whole++
		}
		for truth, given := range o.pairs {
			if parts++; truth == given {
				partial++
			}
		}
	}
	return whole / float64(len(outcomes)), partial / max(parts, 1)
}

// groupRate returns the share of a picked kind's groups that were wholly right.
func groupRate(outcomes []outcome) float64 {
	var right, all float64
	for _, o := range outcomes {
		for _, group := range o.Groups {
			differs := func(i int) bool { return slices.Contains(o.Answer.Picked, i) != slices.Contains(o.Given.Picked, i) }
			if all++; !slices.ContainsFunc(group.Options, differs) {
				right++
			}
		}
	}
	return right / max(all, 1)
}

// auc returns the chance that a target has a higher score than a decoy of its
// group, with ties as half. It is nil if the solver gave no scores.
func auc(outcomes []outcome) *float64 {
	var wins, pairs float64
	for _, o := range outcomes {
		for _, group := range o.Groups {
			var scores []float64
			for i := 0; o.scores != nil && i < len(group.Options); i++ {
				scores = append(scores, o.scores[group.Options[i]])
			}
			right, all := kind.Order(scores, func(i int) bool { return slices.Contains(o.Answer.Picked, group.Options[i]) })
			wins, pairs = wins+right, pairs+all
		}
	}
	if pairs == 0 {
		return nil
	}
	return new(wins / pairs)
}

// Wilson returns the 95% interval of a rate measured on n trials.
func Wilson(rate float64, n int) (low, high float64) {
	const z = 1.959964
	weight := z * z / float64(n)
	reach := math.Sqrt(weight*rate*(1-rate) + weight*weight/4)
	return max(0, (rate+weight/2-reach)/(1+weight)), min(1, (rate+weight/2+reach)/(1+weight))
}

// blindGuess is one over the number of answers that a picked challenge allows.
// For a typed one it is too small to matter, and is given as 0.
func blindGuess(q challenge.Question) float64 {
	if q.Groups == nil {
		return 0
	}
	chance := 1.0
	for _, group := range q.Groups {
		var ways float64
		for n := group.Min; n <= group.Max; n++ {
			count, _ := new(big.Int).Binomial(int64(len(group.Options)), int64(n)).Float64()
			ways += count
		}
		chance /= ways
	}
	return chance
}

func percent(rate float64) string { return strconv.FormatFloat(100*rate, 'f', 1, 64) + "%" }
