package dots

import (
	"gestalt/generator/himi"
	"gestalt/generator/kind"
)

// A look is what the challenges of one batch have in common. Lengths are in pixels.
type look struct {
	hand himi.Hand
	// gap parts a figure from the ground.
	gap float32
	// The ground's patches lie at least spacing apart, are enlarged by up to zoom either way, and are rounded off by blur.
	spacing    int
	zoom, blur float64
	// Bars cross the outline at least this far apart, and slant by up to this many radians.
	bars  int
	slant float64
}

func drawLook(r kind.Rand) look {
	return look{
		hand:    himi.Hand{Alpha: r.Between(0.85, 0.95), Detail: r.Between(12, 17), Rim: r.Between(5.2, 6.6)},
		gap:     float32(r.Between(7.5, 9.5)),
		spacing: 38 + r.IntN(20), zoom: r.Between(0, 0.25), blur: r.Between(0.8, 2),
		bars: 90 + r.IntN(30), slant: r.Between(0.2, 0.7),
	}
}
