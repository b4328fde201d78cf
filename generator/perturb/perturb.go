// Package perturb adds adversarial noise to pictures. It builds all the rounds
// of an attack as one graph, which runs in one call on the CPU or the GPU.
package perturb

import (
	"context"

	"gestalt/generator/kind"
	"gestalt/models"
	"gestalt/models/graph"
)

// A Target derives what a model takes as its target from the pictures and the
// session's second input.
type Target func(g *graph.Graph, model *graph.Model, pictures, goals graph.Value) graph.Value

// A gradient gives the direction in which a model's loss rises.
type gradient func(at graph.Value) graph.Value

// Compile returns a session that takes pictures and one goal for each, and
// gives the pictures with their noise. No sample changes by more than ε. With a
// nil target, the goals go to the models as they are.
func Compile(ctx context.Context, r kind.Rand, options kind.Options, goalShape []int, target Target) (*models.Session, error) {
	runtime, err := models.Open(ctx, options.Cache, options.Device)
	if err != nil {
		return nil, err
	}
	ensemble, err := runtime.Load(ctx, options.Models...)
	if err != nil {
		return nil, err
	}
	g, shape := graph.New(), ensemble[0].InputShape(0)
	c := canvas{g, r, shape[1], shape[2]}
	pictures, goals := g.Input(shape...), g.Input(goalShape...)
	var gradients []gradient
	for _, model := range ensemble {
		aim := goals
		if target != nil {
			aim = target(g, model, pictures, goals)
		}
		gradients = append(gradients, func(at graph.Value) graph.Value { return g.Call(model, "gradient", at, aim) })
	}
	filters := []filter{unfiltered, blur, median, rescale, threshold, jpeg}
	if options.Paper {
		filters = filters[:1]
	}
	return runtime.Compile(g, c.attack(pictures, options.Noise, c.schedule(gradients, filters)))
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
