package audit

import (
	"fmt"
	"slices"

	"gestalt/generator/solver"
)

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
	// Curves come from an adaptive audit, which runs no other solvers.
	Curves []Curve `json:"curves,omitempty"`
}

// A Score is one solver's rate, per whole challenge, behind its best filter.
type Score struct {
	Name   string      `json:"name"`
	Role   solver.Role `json:"role"`
	Filter string      `json:"filter"`
	Twist
	// Plain is the rate on PlainN plain twins, with no filter.
	Plain    *float64 `json:"plain"`
	PlainN   int      `json:"plain_n"`
	Hardened float64  `json:"hardened"`
	// Low and High bound Hardened at 95%.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// For a picked kind, Groups is the share of groups that were right, and AUC
	// the chance that a target outscored a decoy of its group.
	Groups float64  `json:"groups,omitzero"`
	AUC    *float64 `json:"auc,omitzero"`
	// Search holds the rate of every filter that was tried.
	Search []Variant `json:"search"`

	outcomes []outcome
}

// A Variant is a way of running a solver.
type Variant struct {
	Filter string `json:"filter"`
	Twist
	N    int     `json:"n"`
	Rate float64 `json:"rate"`
	// Partial is the mean share of an answer that was right. It breaks ties.
	Partial float64 `json:"partial"`
}

// Proves reports whether a low rate means anything: it does not if the solver
// cannot pass half of the plain twins either.
func (s Score) Proves() bool { return s.Role == solver.HeldOut && s.Plain != nil && *s.Plain >= 0.5 }

// HasHeldOut reports whether Worst means anything.
func (r Result) HasHeldOut() bool {
	return slices.ContainsFunc(r.Solvers, func(s Score) bool { return s.Role == solver.HeldOut })
}

// Check fails if any solver passes more than limit, or if none proves anything.
func (r Result) Check(limit float64) error {
	for _, s := range r.Solvers {
		// A shortcut is judged by its interval, because at chance it passes now and then.
		if s.Role == solver.HeldOut && s.Hardened > limit || s.Role == solver.Shortcut && s.Low > max(limit, r.Guess) {
			return fmt.Errorf("%s: %s passes %s, over the limit of %s", r.Kind, s.Name, percent(s.Hardened), percent(limit))
		}
	}
	if !slices.ContainsFunc(r.Solvers, Score.Proves) {
		return fmt.Errorf("%s: no held-out solver is known to pass half of the plain twins, so the low rates prove nothing", r.Kind)
	}
	return nil
}
