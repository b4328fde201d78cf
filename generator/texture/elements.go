package texture

import (
	"image"
	"math"

	"gestalt/generator/kind"
)

// A Shade gives a style's brightness, from 0 to 1, at a distance in pixels from
// the middle of a picture.
type Shade func(x, y float64) float64

// A Manner is all about an element texture but its motif.
type Manner struct {
	// Radius is an element's, in pixels. Spacing is in radii.
	Radius, Spacing float64
	// Disorder, from 0 to 1, moves and turns each element on its own.
	Disorder float64
	// Stretch is the logarithm of how much wider each element is, and Bold how much it swells, in radii.
	Stretch, Bold float64
	// Hollow draws outlines, and Dark draws dark on light.
	Hollow, Dark bool
	// Relief gives the elements a shadow, as if they were raised.
	Relief bool
	// Ink and Ground are how much of a fine weave shows in each. Weave chooses it.
	Ink, Ground float64
	Weave       int
}

// DrawManner returns a random manner.
func DrawManner(r kind.Rand) Manner {
	m := Manner{Radius: r.Between(8.5, 12.5), Spacing: r.Between(2.45, 2.85), Disorder: r.Float64(), Dark: r.IntN(2) == 0, Weave: r.IntN(4)}
	switch r.IntN(6) {
	case 0:
		m.Relief = true
	case 1:
		m.Ink = 0.45
	case 2, 3:
		m.Hollow = true
	}
	if !m.Relief && m.Ink == 0 {
		m.Ground = r.Pick([]float64{0, 0.35, 0.35})
	}
	return m
}

// weave is a pattern from 0 to 1, too fine to be taken for a motif.
func (m Manner) weave(x, y float64) float64 {
	switch m.Weave {
	case 0:
		return 0.5 + 0.5*wave(y/3)
	case 1:
		return 0.5 + 0.5*wave((x+y)/5.5)
	case 2:
		return 0.5 + 0.5*wave(x/5)*wave(y/5)
	}
	return 0.5 + 0.5*wave(x/4+0.4*wave(y/7))
}

// Draw returns a new texture of the motif. No two have their elements in the same places.
func (m Motif) Draw(r kind.Rand, manner Manner) Shade {
	f := r.Pick(m.variants)
	switch {
	case manner.Hollow && m.hollow:
		f = outline(f, 0.13)
	case manner.Hollow:
		thick := f
		f = func(x, y float64) float64 { return thick(x, y) + 0.04 }
	}
	if !m.Network {
		upright, wide := f, math.Exp(manner.Stretch)
		f = strew(r, func(x, y float64) float64 { return upright(x/wide, y*wide) - manner.Bold }, manner)
	}
	// One whole element lies near the middle, so that a small swatch shows it.
	shiftX, shiftY := r.Around(0.7), r.Around(0.7)
	sin, cos := math.Sincos(r.Around(math.Pi))
	cover := func(x, y float64) float64 {
		return max(0, min(1, 0.5-manner.Radius*f((cos*x-sin*y)/manner.Radius+shiftX, (sin*x+cos*y)/manner.Radius+shiftY)))
	}
	return func(x, y float64) float64 {
		t, weave := cover(x, y), manner.weave(x, y)
		if manner.Relief {
			t = 0.3 + 0.7*t - 0.3*cover(x-2, y-2)
		}
		if t = t*(1-manner.Ink*weave) + (1-t)*manner.Ground*weave; manner.Dark {
			return 1 - t
		}
		return t
	}
}

// strew repeats a figure in rows, of which every other one may be shifted.
func strew(r kind.Rand, f figure, manner Manner) figure {
	type place struct{ x, y, sin, cos float64 }
	var places [8][8]place
	slack := manner.Disorder * (manner.Spacing/2 - 1.1)
	for i := range 64 {
		sin, cos := math.Sincos(manner.Disorder * r.Around(math.Pi/2))
		places[i/8][i%8] = place{r.Around(slack), r.Around(slack), sin, cos}
	}
	stagger := r.Pick([]float64{0, 0.5})
	return func(x, y float64) float64 {
		row := math.Round(y / manner.Spacing)
		x += row * stagger * manner.Spacing
		column := math.Round(x / manner.Spacing)
		p := places[int(row)&7][int(column)&7]
		x, y = x-column*manner.Spacing-p.x, y-row*manner.Spacing-p.y
		return f(p.cos*x-p.sin*y, p.sin*x+p.cos*y)
	}
}

// Shade returns the field, turned about its middle and scaled. Beyond its edges it is mirrored.
func (f *Field) Shade(turn, scale float64) Shade {
	sin, cos := math.Sincos(turn)
	const middle = 8.5 * Size
	return func(x, y float64) float64 {
		return 0.5 + 0.5*float64(f.at(float32(middle+(cos*x-sin*y)/scale), float32(middle+(sin*x+cos*y)/scale)))
	}
}

// A Palette is the colours of a shade's dark and light.
type Palette [2][3]float32

// DrawPalette returns two random colours that differ in brightness by contrast, of 1.
func DrawPalette(r kind.Rand, contrast float64) Palette {
	dark := r.Between(0.1, 0.92-contrast)
	return Palette{rgb(dark, r.Around(0.13), r.Around(0.13)), rgb(dark+contrast, r.Around(0.13), r.Around(0.13))}
}

// Paint returns a picture of a shade.
func (p Palette) Paint(shade Shade, width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		t := float32(shade(float64(i%width)-float64(width-1)/2, float64(i/width)-float64(height-1)/2))
		pixel := picture.Pix[4*i:]
		for c := range 3 {
			pixel[c] = Byte(p[0][c] + t*(p[1][c]-p[0][c]))
		}
		pixel[3] = 255
	}
	return picture
}
