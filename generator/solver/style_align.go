package solver

import (
	"image"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"gestalt/generator/filter"
	"gestalt/generator/plane"
	"gestalt/internal/challenge"
)

// A patch is a square of brightness, less its mean.
type patch struct {
	values         []float64
	mean, variance float64
}

// correlation does not mind whether light and dark are swapped.
func correlation(a, b patch, covariance float64) float64 {
	return math.Abs(covariance) / math.Sqrt(a.variance*b.variance+1e-8)
}

// structure is SSIM over one window (Wang et al., 2004).
func structure(a, b patch, covariance float64) float64 {
	const c1, c2 = 1e-4, 9e-4
	return (2*a.mean*b.mean + c1) * (2*covariance + c2) / (a.mean*a.mean + b.mean*b.mean + c1) / (a.variance + b.variance + c2)
}

// aligner lays the middle of each swatch on its reference in every place, at 12
// turns, and scores the best fit. It works at half size.
func aligner(name string, score func(a, b patch, covariance float64) float64) Solver {
	return Solver{Name: name, Role: HeldOut, Open: Solve(func(q challenge.Question, s Stimulus) (Attempt, error) {
		var places [][]patch
		for _, reference := range s.Crops(q.References) {
			places = append(places, patches(reference, true))
		}
		swatches := s.Crops(q.Options)
		return byRow(q, func(row, option int) (best float64) {
			for _, turned := range patches(swatches[option], false) {
				for _, place := range places[row] {
					best = max(best, score(place, turned, floats.Dot(place.values, turned.values)/float64(len(place.values)-1)))
				}
			}
			return best
		}), nil
	}).Ready}
}

// patches returns those at every place of a square picture, or else its middle at every turn.
func patches(picture *image.RGBA, everywhere bool) (all []patch) {
	const width, turns = 17, 12
	side := max(picture.Rect.Dx()/2, 3*width/2)
	grey := plane.Grey(filter.Square(picture, side)).Pix
	cut := func(x, y int, turn float64) {
		p := patch{values: make([]float64, width*width)}
		sin, cos := math.Sincos(turn)
		for i := range p.values {
			u, v := float64(i%width-width/2), float64(i/width-width/2)
			p.values[i] = float64(grey[(y+int(math.Round(sin*u+cos*v)))*side+x+int(math.Round(cos*u-sin*v))])
		}
		p.mean, p.variance = stat.MeanVariance(p.values, nil)
		floats.AddConst(-p.mean, p.values)
		all = append(all, p)
	}
	if room := side - width + 1; everywhere {
		for i := range room * room {
			cut(width/2+i%room, width/2+i/room, 0)
		}
		return all
	}
	for turn := range turns {
		cut(side/2, side/2, 2*math.Pi*float64(turn)/turns)
	}
	return all
}
