package grid

import (
	"image"
	"math"

	"gestalt/generator/corpus"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/generator/texture"
)

// A view says where in a photo each pixel of a tile comes from, and how it is lit.
type view struct {
	// source maps the tile's square [-0.5, 0.5]² to the photo's pixels.
	source func(u, v float64) (x, y float64)
	// Brightness is brought near this mean and deviation. If they are 0, it stays as it is.
	mean, spread float64
	// ground shows where the photo is transparent.
	ground func(x, y int) [3]float32
	// veil is added to every pixel.
	veil func(x, y int) [3]float32
}

// natural shows the middle of the photo, unchanged, on white.
func natural(photo *image.RGBA) view {
	width, height := float64(photo.Rect.Dx()), float64(photo.Rect.Dy())
	side := min(width, height)
	return view{
		source: func(u, v float64) (x, y float64) { return width/2 + side*u, height/2 + side*v },
		ground: func(_, _ int) [3]float32 { return [3]float32{1, 1, 1} },
		veil:   func(_, _ int) (none [3]float32) { return none },
	}
}

// view crops, turns, flips, warps and lights the photo at random, so that no
// two uses of it share their pixels.
func (l look) view(r kind.Rand, photo *image.RGBA) view {
	width, height := float64(photo.Rect.Dx()), float64(photo.Rect.Dy())
	zoom, turn := r.Between(0.9, 0.97), r.Around(l.turn)
	if !photo.Opaque() { // a cut-out has no corners to hide
		zoom, turn = r.Between(1.02, 1.25), r.Around(0.3)
	}
	// Long photos are squeezed a little, so that less of them is lost.
	short := min(width, height)
	span := [2]float64{zoom * min(width, 1.3*short), zoom * min(height, 1.3*short)}
	centre := [2]float64{width/2 + r.Around(0.02)*short, height/2 + r.Around(0.02)*short}
	sin, cos := math.Sincos(turn)
	flip := r.Pick([]float64{-1, 1})
	across, down := r.Ripple(l.warp, 0.5, 1), r.Ripple(l.warp, 0.5, 1)
	ground := texture.NewMaterial(r, r.Pick(l.fields), r.Between(0.3, 0.85), 0.06, 0.07)
	veil := texture.NewMaterial(r, r.Pick(l.fields), 0, l.veil, l.tint)
	return view{
		source: func(u, v float64) (x, y float64) {
			u, v = flip*u+across(v), v+down(u)
			return centre[0] + span[0]*(cos*u-sin*v), centre[1] + span[1]*(sin*u+cos*v)
		},
		mean: r.Between(0.45, 0.55), spread: l.spread + r.Around(0.01),
		ground: ground.At, veil: veil.At,
	}
}

func (v view) render(photo *image.RGBA) *image.RGBA {
	tile := image.NewRGBA(image.Rect(0, 0, tileSide, tileSide))
	for y := range tileSide {
		for x := range tileSide {
			sourceX, sourceY := v.source((float64(x)+0.5)/tileSide-0.5, (float64(y)+0.5)/tileSide-0.5)
			colour, ground, veil := corpus.Sample(photo, sourceX, sourceY), v.ground(x, y), v.veil(x, y)
			pixel := tile.Pix[tile.PixOffset(x, y):]
			for c := range 3 {
				pixel[c] = texture.Byte(colour[c] + (1-colour[3])*ground[c] + veil[c])
			}
			pixel[3] = 255
		}
	}
	if v.spread != 0 {
		v.light(tile)
	}
	return tile
}

// light gives dim and hazy photos more contrast, since the noise would drown them.
func (v view) light(tile *image.RGBA) {
	grey := plane.Grey(tile)
	mean, gain := grey.Mean(), max(1, min(1.8, v.spread/grey.Deviation()))
	texture.Lighten(tile, func(i int) float64 { return (v.mean-mean)/2 + (gain-1)*(float64(grey.Pix[i])-mean) })
}
