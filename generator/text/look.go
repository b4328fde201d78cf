package text

import (
	"image"
	"image/draw"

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
		tilt:     r.Between(0.14, 0.28),
		sizes:    r.Between(0.05, 0.15),
		lift:     r.Between(0.05, 0.27),
		gap:      r.Between(0.07, 0.13),
		warp:     r.Between(0.03, 0.06),
		decoys:   r.Pick([]int{0, 0, 4}),
		spots:    r.Pick([]int{0, 0, 8}),
		contrast: r.Between(0.28, 0.32),
		grain:    r.Between(0.105, 0.135),
		chroma:   r.Between(0.07, 0.12),
		strength: r.Between(0.33, 0.39),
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
		texture.Occlude(r, picture, texture.NewMaterial(r, r.Pick(l.fields), r.Between(0.1, 0.9), l.grain, l.chroma))
	}
	return picture
}
