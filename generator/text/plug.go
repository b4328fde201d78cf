package text

import (
	"image"
	"math"

	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/generator/stylist"
	"gestalt/generator/texture"
)

// order asks for a picture in the strokes of one of the look's materials.
func (l look) order(r kind.Rand, picture *image.RGBA) stylist.Order {
	shade := r.Pick(l.fields).Shade(r.Around(math.Pi), r.Between(0.7, 1.4))
	style := texture.Palette{{0.25, 0.25, 0.25}, {0.75, 0.75, 0.75}}.Paint(shade, width, height)
	return stylist.Order{Content: picture, Style: style, Strength: l.strength * r.Between(0.7, 1.3), Smoothing: 1}
}

// plug gives a picture the light and dark of its restyled version. It keeps its
// own colours and contrast, which were chosen for people to read.
func plug(picture, restyled *image.RGBA) {
	old, wanted := plane.Grey(picture), plane.Grey(restyled)
	mean, wantedMean, gain := old.Mean(), wanted.Mean(), old.Deviation()/(wanted.Deviation()+1e-6)
	texture.Lighten(picture, func(i int) float64 { return mean + gain*(float64(wanted.Pix[i])-wantedMean) - float64(old.Pix[i]) })
}
