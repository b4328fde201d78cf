package mooney

import (
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// A Look is what the tiles of one batch have in common.
type Look struct {
	hand himi.Hand
	// gap parts the figure from the ground, in pixels.
	gap     float32
	grounds []ground
	// cell is about the area of a ground's repeat, and density its share of ink.
	cell, density float64
	// An occluder returns where the tones are swapped, for an object that bears n of its marks.
	occluders []func(r kind.Rand, n int) plane.Plane
}

// A ground returns a level for each pixel, of which the highest become ink.
type ground func(r kind.Rand, figure himi.Figure, cell float64) plane.Plane

// DrawLook returns a random look.
func DrawLook(r kind.Rand) Look {
	return Look{
		hand:    himi.Hand{Alpha: r.Between(0.85, 0.95), Detail: r.Between(6.5, 9), Rim: r.Between(2.1, 2.7)},
		gap:     float32(r.Between(3.4, 4.2)),
		grounds: r.Some([]ground{wallpaper, wallpaper, bands, checks, beads}, 2),
		cell:    r.Between(330, 600), density: r.Between(0.44, 0.52),
		occluders: r.Some([]func(kind.Rand, int) plane.Plane{cracks, hoops, spots}, 2),
	}
}

func (l Look) ground(r kind.Rand, figure himi.Figure) plane.Plane {
	levels := r.Pick(l.grounds)(r, figure, l.cell*r.Between(0.7, 1.3))
	return levels.Above(levels.Quantile(1 - l.density))
}
