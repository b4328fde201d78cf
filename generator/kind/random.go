package kind

import (
	"math"
	"math/rand/v2"
)

// Rand is the only source of chance in a kind, so that a seed fixes its output.
type Rand struct{ *rand.Rand }

// NewRand returns a stream that cannot be predicted without the seed.
func NewRand(seed [32]byte) Rand { return Rand{rand.New(rand.NewChaCha8(seed))} }

// Between returns a number in [low, high).
func (r Rand) Between(low, high float64) float64 { return low + (high-low)*r.Float64() }

// Around returns a number in [-limit, limit).
func (r Rand) Around(limit float64) float64 { return r.Between(-limit, limit) }

// Pick returns one of items.
func (r Rand) Pick[T any](items []T) T { return items[r.IntN(len(items))] }

// Some returns n different items in random order, or all if there are fewer.
func (r Rand) Some[T any](items []T, n int) []T {
	chosen := make([]T, 0, n)
	taken := make(map[int]bool, n)
	for len(chosen) < min(n, len(items)) {
		if i := r.IntN(len(items)); !taken[i] {
			taken[i] = true
			chosen = append(chosen, items[i])
		}
	}
	return chosen
}

// Ripple returns a sine wave with a random phase, and a period within the bounds.
func (r Rand) Ripple(amplitude, shortest, longest float64) func(float64) float64 {
	phase, period := r.Around(math.Pi), r.Between(shortest, longest)
	return func(t float64) float64 { return amplitude * math.Sin(phase+2*math.Pi*t/period) }
}
