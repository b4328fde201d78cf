// Package perturb adds adversarial noise to pictures. It builds all the rounds
// of an attack as one graph, which runs in one call on the CPU or the GPU.
package perturb

import (
	"context"
	"slices"

	"gestalt/generator/kind"
	"gestalt/models"
	"gestalt/models/graph"
)

// A Plan is what differs between kinds.
type Plan struct {
	// Side is that of square pictures. If it is 0, they have the models' own size.
	Side int
	// Set is how many pictures in a row belong together, if more than one.
	Set int
	// GoalShape is the shape of the second input, which has a row for each picture.
	GoalShape []int
	// Target derives a model's target. If it is nil, the goals are the target.
	Target func(g *graph.Graph, model *graph.Model, pictures, goals graph.Value) graph.Value
	// Confined adds a third input, [N, 1, height, width]: each pixel's share of ε.
	Confined bool
}

// A gradient gives the direction in which a model's loss rises.
type gradient func(at graph.Value) graph.Value

// Compile returns a session that takes pictures and their goals, and gives the
// pictures with their noise. No sample changes by more than ε.
func Compile(ctx context.Context, r kind.Rand, options kind.Options, plan Plan) (*models.Session, error) {
	runtime, err := models.Open(ctx, options.Cache, options.Device)
	if err != nil {
		return nil, err
	}
	names := slices.Clone(options.Models)
	for i := 0; i < len(names) && !options.Paper; i++ {
		names[i] = names[i].Rough(options.Device)
	}
	ensemble, err := runtime.Load(ctx, names...)
	if err != nil {
		return nil, err
	}
	g, shape := graph.New(), ensemble[0].InputShape(0)
	if options.Device != models.CUDA { // a GPU needs large batches, and a CPU's caches suit small ones
		g.Batch = max(plan.Set, 1)
	}
	if plan.Side != 0 {
		shape[1], shape[2] = plan.Side, plan.Side
	}
	c := canvas{g, r, shape[1], shape[2]}
	pictures, goals := g.Input(shape...), g.Input(plan.GoalShape...)
	reach := g.Scalar(options.Noise.Epsilon / 255)
	if plan.Confined {
		reach = g.Op("Mul", reach, g.Input(1, c.height, c.width))
	}
	var gradients []gradient
	for _, model := range ensemble {
		aim := goals
		if plan.Target != nil {
			aim = plan.Target(g, model, pictures, goals)
		}
		gradients = append(gradients, func(at graph.Value) graph.Value { return g.Call(model, "gradient", at, aim) })
	}
	// Thresholding undoes the most, so it comes twice.
	filters := []filter{unfiltered, blur, median, rescale, greyscale, jpeg, threshold, threshold}
	if options.Paper {
		filters = filters[:1]
	}
	return runtime.Compile(g, c.attack(pictures, reach, options.Noise, c.schedule(gradients, filters)))
}

// schedule returns a gradient that takes the next model at each call, through
// the next filter. Every filter comes once before any comes again, in an order
// that the batch's seed fixes.
func (c canvas) schedule(gradients []gradient, filters []filter) gradient {
	var round int
	var due []filter
	return func(at graph.Value) graph.Value {
		if len(due) == 0 {
			due = c.r.Some(filters, len(filters))
		}
		filtered, back := due[0](c, at)
		model := gradients[round%len(gradients)]
		due, round = due[1:], round+1
		return back(model(filtered))
	}
}
