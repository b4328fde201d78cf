package text

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"gestalt/generator/kind"
	"gestalt/generator/texture"
)

// A look is what the challenges of one batch have in common.
type look struct {
	faces    []typeface
	fields   []*texture.Field
	finishes []finish
	// The layout. tilt is in radians, and the rest in letter heights.
	tilt, sizes, lift, gap, warp float64
	decoys, spots                int
	contrast                     float64 // brightness between ink and ground, of 1
	grain                        float64 // brightness swing within a material
	chroma                       float64
	strength                     float64 // of the restyling
}

func drawLook(r kind.Rand, faces []typeface, fields []*texture.Field) look {
	return look{
		faces:    r.Some(faces, 8),
		fields:   r.Some(fields, 12),
		finishes: r.Some(finishes(), 3),
		tilt:     r.Between(0.18, 0.32),
		sizes:    r.Between(0.05, 0.15),
		lift:     r.Between(0.1, 0.35),
		gap:      r.Between(0.1, 0.16),
		warp:     r.Between(0.03, 0.06),
		decoys:   r.Pick([]int{0, 0, 4}),
		spots:    r.Pick([]int{0, 0, 8}),
		contrast: r.Between(0.4, 0.44),
		grain:    r.Between(0.045, 0.075),
		chroma:   r.Between(0.07, 0.12),
		strength: r.Between(0.12, 0.18),
	}
}

// A word is an answer with a typeface's shape for each character.
type word struct {
	answer  string
	letters []outline
}

func (l look) drawWord(r kind.Rand) word {
	var w word
	for range 5 + r.IntN(2) {
		char := r.Pick([]rune(Alphabet))
		w.answer += string(char)
		w.letters = append(w.letters, r.Pick(l.faces)[char])
	}
	return w
}

// plain draws the word straight, black on white.
func (w word) plain() *image.RGBA {
	mask := maskOf(fit(inRow(w.letters, func() float64 { return 0.15 }), 34, point{0.5, 0.5})...)
	picture := image.NewRGBA(mask.Rect)
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.DrawMask(picture, picture.Rect, image.Black, image.Point{}, mask, image.Point{}, draw.Over)
	return picture
}

// render draws the word in this look, and fills reach with each pixel's share of the noise.
func (l look) render(r kind.Rand, w word, reach []float32) *image.RGBA {
	letters := l.scatter(r, w)
	s := l.cast(r, letters)
	picture := paint(l.drawPanels(r, letters, s), reach)
	confine(reach, s)
	for range l.spots {
		l.occlude(r, picture)
	}
	return picture
}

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
		middle := 0.5 + shade*r.Between(0.11, 0.17)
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

// occlude lays a small disc over the picture. People read on behind it.
func (l look) occlude(r kind.Rand, picture *image.RGBA) {
	material := texture.NewMaterial(r, r.Pick(l.fields), r.Between(0.1, 0.9), l.grain, l.chroma)
	centre, radius := image.Pt(r.IntN(width), r.IntN(height)), r.Between(3, 4.5)
	box := image.Rectangle{centre, centre}.Inset(-6).Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			share, pixel := step(radius-math.Hypot(float64(x-centre.X), float64(y-centre.Y))), picture.Pix[4*(y*width+x):]
			for c, value := range material.At(x, y) {
				pixel[c] = texture.Byte(share*value + (1-share)*float32(pixel[c])/255)
			}
		}
	}
}
