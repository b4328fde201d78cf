package text

import (
	"image"
	"slices"

	"gestalt/generator/kind"
	"gestalt/generator/texture"
)

// A panel is a vertical strip with its own finish and its own two materials.
type panel struct {
	ink, ground texture.Material
	tone        tone
	bears       float32
	end         func(y float64) float64
}

// drawPanels cuts the picture into strips. They meet near a gap, because a
// letter that changes halfway is hard for people.
func (l look) drawPanels(r kind.Rand, letters []outline, s shapes) []panel {
	lasts := r.Perm(len(letters) - 1)[:2+r.IntN(2)]
	slices.Sort(lasts)
	panels := make([]panel, len(lasts)+1)
	// Light and dark strips alternate, so that no one threshold suits them all.
	shade := r.Pick([]float64{-1, 1})
	for i, last := range append(lasts, len(letters)-1) {
		fields, finish := r.Some(l.fields, 2), r.Pick(l.finishes)
		middle := 0.5 + shade*r.Between(0.145, 0.205)
		shade = -shade
		offset := r.Pick([]float64{-0.5, 0.5}) * l.contrast * r.Between(1, 1.2)
		_, edge := bounds(letters[last])
		border, slant, wobble := edge.x+2+r.Around(1), r.Around(0.08), r.Ripple(r.Between(0.5, 1.5), 40, 110)
		panels[i] = panel{
			ink:    texture.NewMaterial(r, fields[0], middle+offset, l.grain*r.Between(0.6, 1), l.chroma),
			ground: texture.NewMaterial(r, fields[1], middle-offset, l.grain*r.Between(0.6, 1), l.chroma),
			tone:   finish.draw(r, s),
			bears:  finish.bears,
			end:    func(y float64) float64 { return border + slant*(y-height/2) + wobble(y) },
		}
	}
	panels[len(panels)-1].end = func(float64) float64 { return width }
	return panels
}

// paint also fills reach with the share of the noise that each pixel's finish bears.
func paint(panels []panel, reach []float32) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		x := 0
		for _, p := range panels {
			for end := min(int(p.end(float64(y))), width); x < end; x++ {
				colour := p.ground.At(x, y)
				reach[y*width+x] = p.bears
				if share := p.tone(float64(x)+0.5, float64(y)+0.5); share != 0 {
					for c, ink := range p.ink.At(x, y) {
						colour[c] += share * (ink - colour[c])
					}
				}
				pixel := picture.Pix[4*(y*width+x):]
				pixel[0], pixel[1], pixel[2], pixel[3] = texture.Byte(colour[0]), texture.Byte(colour[1]), texture.Byte(colour[2]), 255
			}
		}
	}
	return picture
}
