// Package audit measures how often solvers get through challenges.
package audit

import (
	"cmp"
	"image"
	"slices"

	"gestalt/generator/filter"
	"gestalt/internal/challenge"
)

// A Role says what a solver's rate proves.
type Role string

// The roles.
const (
	// HeldOut solvers played no part in making the challenges.
	HeldOut Role = "held-out"
	// Shortcut solvers look for a flaw, and understand nothing. They should be at chance.
	Shortcut Role = "shortcut"
)

// A Solver tries challenges of one kind.
type Solver struct {
	Name string
	Role Role
	// Solve is safe for concurrent use.
	Solve func(challenge.Question, *image.RGBA) (Attempt, error)
}

// An Attempt is an answer, or a score for each option, higher for the likelier.
type Attempt struct {
	Answer challenge.Answer `json:"answer"`
	Scores []float64        `json:"scores"`
}

// answer picks each group's best options, or with inverted its worst. It takes
// as many as leave the widest gap to the next score.
func (a Attempt) answer(q challenge.Question, inverted bool) challenge.Answer {
	if q.Groups == nil {
		return a.Answer
	}
	scores := slices.Clone(a.Scores)
	if scores == nil {
		if !inverted {
			return a.Answer
		}
		scores = make([]float64, len(q.Options))
		for i := range scores {
			if slices.Contains(a.Answer.Picked, i) {
				scores[i] = 1
			}
		}
	}
	if inverted {
		for i := range scores {
			scores[i] = -scores[i]
		}
	}
	picked := []int{}
	for _, group := range q.Groups {
		ranked := slices.SortedStableFunc(slices.Values(group.Options), func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		gap := func(n int) float64 { return scores[ranked[n-1]] - scores[ranked[n]] }
		best := group.Min
		for n := best + 1; n <= min(group.Max, len(ranked)-1); n++ {
			if best == 0 || gap(n) > gap(best) {
				best = n
			}
		}
		picked = append(picked, ranked[:best]...)
	}
	slices.Sort(picked)
	return challenge.Answer{Picked: picked}
}

// A cleaning is something that a bot does to a picture first.
type cleaning struct {
	name  string
	apply func(*image.RGBA) *image.RGBA
}

// cleanings starts with the one that does nothing.
func cleanings() []cleaning {
	return []cleaning{
		{"none", func(picture *image.RGBA) *image.RGBA { return picture }},
		{"gaussian", filter.Gaussian},
		{"median", filter.Median},
		{"otsu", filter.Otsu},
		{"jpeg", filter.JPEG},
		{"rescale", filter.Rescale},
		{"grey", filter.Grey},
		{"negative", filter.Negative},
	}
}

func crop(picture *image.RGBA, box challenge.Box) *image.RGBA {
	return filter.RGBA(picture.SubImage(box.Rect()))
}
