package mooney

import (
	"math"

	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// Every ground is orderly. People see past that at once, but a model's features are filled with it.

// wallpaper repeats one of the figure's speckles. They are strung on threads, so
// that dropping the small clusters does not clear them.
func wallpaper(r kind.Rand, figure himi.Figure, cell float64) plane.Plane {
	// Its depth lets the speckle swell or shrink to the density.
	speckle := figure.Speckle(r)
	stamp := speckle.Pad(speckle.Bounds(), 2).Depth().Blur(0.8)
	return repeat(r, cell, func(u, v, height float64) float32 {
		thread := float32(2.2 - 2*math.Abs(v-0.5)*height)
		return max(stamp.At(u*float64(stamp.W), v*float64(stamp.H)), thread+thread*plane.Bit[float32](thread < 0))
	})
}

// bands are stripes that zigzag and swell.
func bands(r kind.Rand, _ himi.Figure, cell float64) plane.Plane {
	zigzag, swell := r.Between(0.2, 0.9), r.Between(0, 0.3)
	return repeat(r, cell/2, func(u, v, _ float64) float32 {
		across := v + zigzag*tent(u)
		return float32(tent(across-math.Floor(across)) + swell*tent(u))
	})
}

// checks are slanted, and may be rounded.
func checks(r kind.Rand, _ himi.Figure, cell float64) plane.Plane {
	round := r.Between(0, 0.2)
	return repeat(r, cell, func(u, v, _ float64) float32 {
		return float32((tent(u)-0.25)*(tent(v)-0.25) + round*tent(v)*tent(v))
	})
}

// beads are rings on threads.
func beads(r kind.Rand, _ himi.Figure, cell float64) plane.Plane {
	radius := r.Between(0.15, 0.35)
	return repeat(r, cell, func(u, v, _ float64) float32 {
		from := math.Hypot(tent(u), tent(v))
		if from > radius {
			return float32(-min(from-radius, 1.5*tent(v)))
		}
		return float32(from - radius)
	})
}

// tent is the distance from the middle of a cell.
func tent(t float64) float64 { return math.Abs(t - 0.5) }

// repeat lays cells of some area in wavy rows, rings or rays. level takes a place in one, from 0 to 1, and its height in pixels.
func repeat(r kind.Rand, area float64, level func(u, v, height float64) float32) plane.Plane {
	long := math.Exp(r.Around(0.9))
	width, height := math.Sqrt(area*long), math.Sqrt(area/long)
	flow, stagger := newFlow(r), r.Pick([]float64{0, 0.5, r.Float64()})
	return plane.Of(tileSide, tileSide, func(x, y int) float32 {
		u, v := flow(float64(x), float64(y))
		row := math.Floor(v / height)
		u = u/width + stagger*row
		return level(u-math.Floor(u), v/height-row, height)
	})
}

// newFlow returns wavy coordinates, straight or about a point.
func newFlow(r kind.Rand) func(x, y float64) (u, v float64) {
	const side = tileSide
	sin, cos := math.Sincos(r.Around(math.Pi))
	across, down := himi.NewWave(r, r.Between(0, 4), 50, 140), himi.NewWave(r, r.Between(0, 4), 50, 140)
	polar, reach := r.IntN(2) == 0, side*r.Pick([]float64{r.Between(0, 0.1), r.Between(0.75, 1)})
	return func(x, y float64) (u, v float64) {
		x, y = x-side/2+across.At(y), y-side/2+down.At(x)
		u, v = cos*x+sin*y, cos*y-sin*x
		if polar {
			return math.Atan2(v, u+reach) * max(0.42*side, reach), math.Sqrt((u+reach)*(u+reach) + v*v)
		}
		return u, v
	}
}
