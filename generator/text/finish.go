package text

import (
	"math"

	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// Shapes are the letters, and the decoys among them.
type shapes struct {
	cover plane.Plane
	// depth is the distance to their outline, and negative outside it.
	depth plane.Plane
}

// A tone says how much of a pixel is ink, from 0 to 1. The rest is ground.
type tone func(x, y float64) float32

// A finish is one way to set shapes off from their ground. All work by
// brightness alone, so that nobody has to tell colours apart.
type finish struct {
	draw func(r kind.Rand, s shapes) tone
	// bears is the share of the noise through which people can still read it.
	bears float32
}

func finishes() []finish {
	return []finish{
		{solid, 1},
		{block, 1},
		{echo, 1},
		{rimmed(swollen), 0.75},
		{rimmed(beads), 0.7},
		{relief, 0.95},
		{inlaid, 1},
		{hollow, 1},
		{rimmed(hatched), 0.8},
		{flipped, 0.85},
	}
}

// step is a soft edge, one unit wide, at 0.
func step[T float32 | float64](v T) float32 { return max(0, min(1, float32(v)+0.5)) }

// heading returns a unit vector near a diagonal. One along a stroke would hide that stroke.
func heading(r kind.Rand) point {
	sin, cos := math.Sincos(math.Pi*(0.25+float64(r.IntN(4))/2) + r.Around(0.25))
	return point{cos, sin}
}

// bands gives the distance from the edges of stripes, which is positive within them.
func bands(position, period float64) float64 {
	return period * (math.Abs(position/period-math.Round(position/period)) - 0.25)
}

// rimmed adds a thin outline, without which a fine pattern is lost among the materials.
func rimmed(draw func(kind.Rand, shapes) tone) func(kind.Rand, shapes) tone {
	return func(r kind.Rand, s shapes) tone {
		pattern := draw(r, s)
		return func(x, y float64) float32 { return max(pattern(x, y), 1.1*s.cover.At(x, y)*step(1.2-s.depth.At(x, y))) }
	}
}

func solid(_ kind.Rand, s shapes) tone { return s.cover.At }

func hollow(r kind.Rand, s shapes) tone {
	thickness := float32(r.Between(1.2, 1.7))
	return func(x, y float64) float32 { d := s.depth.At(x, y); return step(thickness - max(d, -d)) }
}

// block gives letters a shadow on one side.
func block(r kind.Rand, s shapes) tone {
	to, length := heading(r), r.Between(2, 3.5)
	return func(x, y float64) float32 {
		face := s.cover.At(x, y)
		return 0.15 + 0.9*face - 0.5*(1-face)*s.cover.At(x+length*to.x, y+length*to.y)
	}
}

// relief lights one side of each stroke, and shades the other.
func relief(r kind.Rand, s shapes) tone {
	to := heading(r)
	return func(x, y float64) float32 {
		return 0.15 + 0.7*s.cover.At(x, y) + 0.6*(s.cover.At(x+1.4*to.x, y+1.4*to.y)-s.cover.At(x-1.4*to.x, y-1.4*to.y))
	}
}

// flipped swaps ink and ground along wide, wavy bands.
func flipped(r kind.Rand, s shapes) tone {
	to, period, bend := heading(r), r.Between(70, 110), r.Ripple(4, 25, 50)
	return func(x, y float64) float32 {
		band := step(bands(to.x*x+to.y*y+bend(to.y*x-to.x*y), period) / 3)
		return band + s.cover.At(x, y)*(1-2*band)
	}
}

// hatched fills letters with stripes.
func hatched(r kind.Rand, s shapes) tone {
	to, period := heading(r), r.Between(4, 5.5)
	return func(x, y float64) float32 { return 1.25 * s.cover.At(x, y) * step(bands(to.x*x+to.y*y, period)+0.6) }
}

// beads is a halftone, whose dots are large on the letters.
func beads(r kind.Rand, s shapes) tone {
	sin, cos := math.Sincos(r.Around(math.Pi))
	pitch := r.Between(3.6, 4.4)
	return func(x, y float64) float32 {
		u, v := (cos*x+sin*y)/pitch, (cos*y-sin*x)/pitch
		u, v = u-math.Round(u), v-math.Round(v)
		return 1.15 * step(pitch*(0.08+0.47*float64(s.cover.At(x, y))-math.Sqrt(u*u+v*v)))
	}
}

// inlaid runs a line of ground along the middle of each stroke.
func inlaid(r kind.Rand, s shapes) tone {
	rim := float32(r.Between(2, 2.8))
	return func(x, y float64) float32 { d := s.depth.At(x, y); return step(d+0.5) * step(rim-d) }
}

// echo repeats the outline in rings, like ripples around the letters.
func echo(r kind.Rand, s shapes) tone {
	period := r.Between(4, 5.5)
	return func(x, y float64) float32 {
		d := float64(s.depth.At(x, y))
		return max(step(d), 0.7*step(-d-2.5)*step(-bands(d, period)-0.4))
	}
}

// swollen draws lines that swell as they cross a letter.
func swollen(r kind.Rand, s shapes) tone {
	sin, cos := math.Sincos(r.Around(math.Pi))
	period := r.Between(3.8, 4.8)
	return func(x, y float64) float32 {
		return step(bands(cos*x+sin*y, period) + 2*float64(s.cover.At(x, y)) - 0.9)
	}
}
