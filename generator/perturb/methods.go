package perturb

import (
	"gestalt/generator/kind"
	"gestalt/models/graph"
)

// attack adds a method's noise to the pictures. The methods work in units of reach,
// so that their noise lies in [-1, 1], and ask for the gradient at that noise.
func (c canvas) attack(pictures, reach graph.Value, settings kind.Noise, atPictures gradient) graph.Value {
	noisy := func(noise graph.Value) graph.Value {
		return c.Clip(c.Add(pictures, c.Op("Mul", noise, reach)), 0, 1)
	}
	next := func(noise graph.Value) graph.Value { return atPictures(noisy(noise)) }
	switch settings.Method {
	case kind.FGSM:
		return noisy(c.sign(next(c.Scalar(0))))
	case kind.PGD:
		return noisy(pgd(c, next, settings.Rounds))
	default:
		return noisy(mapfn(c, next, settings.Rounds, settings.Fusion))
	}
}

// pgd is projected gradient descent from a random start.
func pgd(c canvas, next gradient, rounds int) graph.Value {
	start := tabulate(3*c.height, c.width, func(_, _ int) float64 { return c.r.Around(1) })
	noise := c.Floats(start.values, 3, int64(c.height), int64(c.width))
	for range rounds {
		noise = c.bounded(c.Add(noise, c.Scale(c.sign(next(noise)), 2.5/float64(rounds))))
	}
	return noise
}

// salient is how many times its root mean square a gradient must be for JSMA to
// move that sample.
const salient = 3

// mapfn is the meta perturbation of Wu et al. Each round takes one step of five
// methods and fuses them; the result is the sign of the last fusion. All five
// steps start from the same picture, so they share one gradient. A step is a
// whole ε, which transfers better than a smaller one.
func mapfn(c canvas, next gradient, rounds int, fusion kind.Fusion) graph.Value {
	kernel := tabulate(3, 3*len(fusion), func(out, in int) float64 { return indicator(in%3 == out) * fusion[in/3] })
	weights := c.Floats(kernel.values, 3, int64(kernel.columns), 1, 1)

	momentum := c.normalised(next(c.Scalar(0)))
	iterated := c.sign(momentum)
	noise := iterated
	var fused graph.Value
	for range rounds {
		fgm := c.normalised(next(noise))
		fgsm := c.sign(fgm)
		iterated = c.bounded(c.Add(iterated, fgsm))
		momentum = c.Add(momentum, fgm)
		jsma := c.sign(c.Sub(fgm, c.Clip(fgm, -salient, salient)))
		fused = c.Op("Conv", c.OpWith("Concat", graph.Int("axis", 1), fgm, fgsm, iterated, c.sign(momentum), jsma), weights)
		noise = c.bounded(c.Add(noise, fused))
	}
	return c.sign(fused)
}

func (c canvas) bounded(noise graph.Value) graph.Value { return c.Clip(noise, -1, 1) }

// sign is several times as fast as the runtime's own Sign.
func (c canvas) sign(x graph.Value) graph.Value { return c.bounded(c.Scale(x, 1e30)) }

// normalised gives the gradient a root mean square of about 1 around every
// column. Otherwise a character that is already misread would drown out the rest.
func (c canvas) normalised(gradient graph.Value) graph.Value {
	squares := c.Op("ReduceMean", c.Op("Mul", gradient, gradient), c.Ints(1, 2))
	nearby := c.Op("MatMul", squares, c.constant(gaussian(c.width, 10).transposed()))
	return c.Op("Div", gradient, c.Op("Sqrt", c.Add(nearby, c.Scalar(1e-30))))
}
