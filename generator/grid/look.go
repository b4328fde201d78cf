package grid

import (
	"gestalt/generator/kind"
	"gestalt/generator/texture"
)

// A look is what the challenges of one batch have in common. It is mild, since
// the noise already takes most of what people can bear in a small photo.
type look struct {
	fields []*texture.Field
	// turn is in radians, and warp in a tile's sides.
	turn, warp float64
	// spread is the deviation to which dim photos are brought.
	spread float64
	// A material lies over each tile, with this much grain and this much colour.
	veil, tint float64
}

func drawLook(r kind.Rand, fields []*texture.Field) look {
	return look{
		fields: r.Some(fields, 8),
		turn:   r.Between(0.03, 0.1), warp: r.Between(0.003, 0.012), spread: r.Between(0.23, 0.27),
		veil: r.Pick([]float64{0, r.Between(0.02, 0.04)}), tint: r.Between(0, 0.035),
	}
}
