package style

import (
	"image"
	"image/draw"
	"math"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/texture"
	"gestalt/internal/challenge"
)

// With four columns the sheet is 316 pixels wide.
const (
	referenceSide, swatchSide, contentSide = 80, 54, 48
	gap                                    = 3
)

// encode puts the content above the references, and each row's swatches beside its reference.
func (d draft) encode(r kind.Rand) (challenge.Challenge, error) {
	l := d.look
	const left, top = referenceSide + 3*gap - 1, contentSide + 2*gap
	width, height := left+l.Columns*(swatchSide+gap), top+l.Rows*(referenceSide+gap)
	ground := func(_, _ float64) float64 { return 1 }
	if !l.plain {
		ground = r.Pick(l.grounds).Shade(r.Around(math.Pi), 1)
	}
	sheet := texture.Palette{{0.92, 0.92, 0.92}, {1, 1, 1}}.Paint(ground, width, height)
	put := func(picture *image.RGBA, x, y int) challenge.Box {
		box := challenge.Box{x, y, picture.Rect.Dx(), picture.Rect.Dy()}
		draw.Draw(sheet, box.Rect(), picture, image.Point{}, draw.Src)
		return box
	}
	put(filter.Square(d.content, contentSide), gap+(referenceSide-contentSide)/2, gap)
	q := challenge.Question{Kind: "style", Prompt: "In each row, pick the pattern that the left picture is made of"}
	var picked []int
	for i, row := range d.rows {
		y, group := top+i*(referenceSide+gap), challenge.Group{Min: 1, Max: 1}
		q.References, picked = append(q.References, put(row.reference, gap, y)), append(picked, len(q.Options)+row.answer)
		for column, swatch := range row.swatches {
			group.Options = append(group.Options, len(q.Options))
			q.Options = append(q.Options, put(swatch, left+column*(swatchSide+gap), y+(referenceSide-swatchSide)/2))
		}
		q.Groups = append(q.Groups, group)
	}
	if !l.plain {
		overlay := l.drawOverlay(r)
		texture.Lighten(sheet, func(i int) float64 { return overlay(float64(i%width), float64(i/width)) })
	}
	return kind.JPEG(q, challenge.Answer{Picked: picked}, sheet)
}

// drawOverlay returns one of the paper's four kinds of noise, as a change in brightness.
// Its shapes are much larger than a motif's, so that people do not take them for one.
func (l look) drawOverlay(r kind.Rand) texture.Shade {
	motif := func(name string, manner texture.Manner) texture.Shade {
		return texture.MotifNamed(name).Draw(r, manner)
	}
	var first, second texture.Shade
	switch r.Pick(l.overlays) {
	case 0:
		lines := texture.Manner{Radius: r.Between(30, 45), Spacing: 2, Disorder: 1}
		first, second = hairline(motif("stripes", lines)), hairline(motif("waves", lines))
	case 1:
		shapes := texture.Manner{Radius: r.Between(28, 40), Spacing: 2.6, Disorder: 1}
		first, second = motif("disc", shapes), motif(r.Pick([]string{"triangle", "square"}), shapes)
	case 2:
		sin, cos := math.Sincos(r.Around(math.Pi))
		ripple := r.Ripple(0.5, 3, 6)
		first = func(x, y float64) float64 { return 0.5 + ripple(cos*x+sin*y) }
		second = func(_, _ float64) float64 { return 0.5 }
	default:
		first, second = r.Pick(l.grounds).Shade(r.Around(math.Pi), 0.6), func(_, _ float64) float64 { return 0.5 }
	}
	return func(x, y float64) float64 { return 0.08 * (first(x, y) - second(x, y)) }
}

// hairline keeps only the edges of a shade.
func hairline(shade texture.Shade) texture.Shade {
	return func(x, y float64) float64 {
		t := shade(x, y)
		return 8 * t * (1 - t)
	}
}
