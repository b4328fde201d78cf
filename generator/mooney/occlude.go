package mooney

import (
	"math"

	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// marks returns the union of n shapes, each of which takes a place relative to the middle of the tile.
func marks(n int, draw func() func(x, y float64) bool) plane.Plane {
	marked := plane.New(tileSide, tileSide)
	for range n {
		covers := draw()
		for i := range marked.Pix {
			if covers(float64(i%tileSide-tileSide/2), float64(i/tileSide-tileSide/2)) {
				marked.Pix[i] = 1
			}
		}
	}
	return marked
}

// cracks are wavy lines across the whole tile.
func cracks(r kind.Rand, n int) plane.Plane {
	return marks(n, func() func(x, y float64) bool {
		sin, cos := math.Sincos(r.Around(math.Pi))
		offset, wave := r.Around(0.27*tileSide), himi.NewWave(r, r.Between(2, 6), 60, 140)
		return func(x, y float64) bool {
			across := cos*x + sin*y - offset
			return math.Abs(across) < 8 && math.Abs(across+wave.At(cos*y-sin*x)) < 1
		}
	})
}

// hoops are large, thin circles.
func hoops(r kind.Rand, n int) plane.Plane {
	return marks(n, func() func(x, y float64) bool { return annulus(r, r.Between(35, 60), 2) })
}

// spots are small discs, three to a mark.
func spots(r kind.Rand, n int) plane.Plane {
	return marks(3*n, func() func(x, y float64) bool { return annulus(r, r.Between(3.5, 5), 5) })
}

func annulus(r kind.Rand, radius, width float64) func(x, y float64) bool {
	atX, atY, inner := r.Around(0.35*tileSide), r.Around(0.35*tileSide), max(0, radius-width)
	return func(x, y float64) bool {
		squared := (x-atX)*(x-atX) + (y-atY)*(y-atY)
		return squared >= inner*inner && squared < radius*radius
	}
}
