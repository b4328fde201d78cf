package solver

import (
	"fmt"
	"slices"
	"strings"

	"gestalt/models"
)

// A Suite is how one kind is audited.
type Suite struct {
	Medium  Medium
	Solvers []Solver
	School  School
}

// For returns a kind's suite.
func For(kind string) Suite {
	return map[string]func() Suite{
		"text":   textSuite,
		"grid":   gridSuite,
		"style":  styleSuite,
		"mooney": mooneySuite,
		"dots":   dotsSuite,
		"audio":  audioSuite,
	}[kind]()
}

// To returns the suite less the solvers that lie deeper.
func (s Suite) To(depth Depth) Suite {
	s.Solvers = slices.DeleteFunc(slices.Clone(s.Solvers), func(solver Solver) bool { return solver.Depth > depth })
	return s
}

// Only returns the suite with just the named solvers.
func (s Suite) Only(names []string) (Suite, error) {
	var known []string
	for _, solver := range s.Solvers {
		known = append(known, solver.Name)
	}
	only := Suite{Medium: s.Medium}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return s, fmt.Errorf("this kind has no solver %q; choose from %s", name, strings.Join(known, ", "))
		}
		only.Solvers = append(only.Solvers, s.Solvers[i])
	}
	return only, nil
}

// Models returns the models that the solvers load.
func (s Suite) Models() (names []models.Name) {
	for _, solver := range s.Solvers {
		names = append(names, solver.Models...)
	}
	return names
}
