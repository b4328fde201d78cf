package audit

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gestalt/internal/challenge"
)

// An outcome is a solver's answer to a challenge.
type outcome struct {
	challenge.Challenge
	Given challenge.Answer
}

func judge(challenges []challenge.Challenge, attempts []Attempt, inverted bool) []outcome {
	outcomes := make([]outcome, len(challenges))
	for i, c := range challenges {
		outcomes[i] = outcome{c, attempts[i].answer(c.Question, inverted)}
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

// wilson returns the 95% interval of a rate measured on n trials.
func wilson(rate float64, n int) (low, high float64) {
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
