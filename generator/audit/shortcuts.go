package audit

import (
	"image"
	"math"

	"gestalt/generator/filter"
	"gestalt/internal/challenge"
)

// shortcuts returns the solvers that would profit from a flaw in a picked kind.
// seen are challenges whose answers a bot has learnt.
func shortcuts(seen []challenge.Challenge) []Solver {
	if seen[0].Groups == nil {
		return nil
	}
	frequency := map[int]float64{}
	for _, c := range seen {
		for _, option := range c.Answer.Picked {
			frequency[option]++
		}
	}
	scoring := func(name string, score func(option int, tile *image.RGBA) float64) Solver {
		return Solver{name, Shortcut, func(q challenge.Question, picture *image.RGBA) (a Attempt, _ error) {
			for i, box := range q.Options {
				a.Scores = append(a.Scores, score(i, crop(picture, box)))
			}
			return a, nil
		}}
	}
	return []Solver{
		scoring("position", func(option int, _ *image.RGBA) float64 { return frequency[option] }),
		scoring("noise level", func(_ int, tile *image.RGBA) (roughness float64) {
			for i, smooth := range filter.Gaussian(tile).Pix {
				roughness += math.Abs(float64(smooth) - float64(tile.Pix[i]))
			}
			return roughness / float64(len(tile.Pix))
		}),
	}
}
