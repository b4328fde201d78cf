package text

import (
	"image"
	"math"

	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

const (
	width, height = 240, 80
	// margin is the least room between a letter and the picture's edge.
	margin = 3
)

// turned returns a shape that is turned about the origin and then moved.
func (o outline) turned(angle float64, to point) outline {
	sin, cos := math.Sincos(angle)
	return o.moved(func(p point) point { return point{cos*p.x - sin*p.y + to.x, sin*p.x + cos*p.y + to.y} })
}

// scatter lays the word out with its letters turned, resized and warped.
func (l look) scatter(r kind.Rand, w word) []outline {
	letters := make([]outline, len(w.letters))
	for i, letter := range w.letters {
		size, narrow, shear := 1+r.Around(l.sizes), r.Between(0.85, 1), r.Around(0.15)
		letters[i] = letter.moved(func(p point) point { return point{size * (narrow*p.x + shear*p.y), size * p.y} }).
			turned(r.Around(l.tilt), point{0, r.Around(l.lift)})
	}
	letters = inRow(letters, func() float64 { return l.gap + r.Around(0.05) })
	across, down := r.Ripple(l.warp, 1.2, 2.2), r.Ripple(1.5*l.warp, 1.6, 3.5)
	for i, letter := range letters {
		letters[i] = letter.moved(func(p point) point { return point{p.x + across(p.y+0.4*p.x), p.y + down(p.x)} })
	}
	return fit(letters, r.Between(43, 50), point{r.Float64(), r.Float64()})
}

func inRow(letters []outline, gap func() float64) []outline {
	row := make([]outline, len(letters))
	pen := 0.0
	for i, letter := range letters {
		low, high := bounds(letter)
		row[i] = letter.moved(func(p point) point { return point{p.x - low.x + pen, p.y} })
		pen += high.x - low.x + gap()
	}
	return row
}

// fit places the letters at the given height in pixels, squeezed as far as it
// takes to keep them inside the margin. place shares out the room that is left.
func fit(letters []outline, size float64, place point) []outline {
	low, high := bounds(letters...)
	extent, room := point{high.x - low.x, high.y - low.y}, point{width - 2*margin, height - 2*margin}
	scale := point{min(size, room.x/extent.x), min(size, room.y/extent.y)}
	corner := point{margin + place.x*(room.x-scale.x*extent.x), margin + place.y*(room.y-scale.y*extent.y)}
	placed := make([]outline, len(letters))
	for i, letter := range letters {
		placed[i] = letter.moved(func(p point) point {
			return point{corner.x + scale.x*(p.x-low.x), corner.y + scale.y*(p.y-low.y)}
		})
	}
	return placed
}

func maskOf(letters ...outline) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, width, height))
	for _, letter := range letters {
		letter.fill(mask)
	}
	return mask
}

func coverOf(letters ...outline) plane.Plane {
	mask := maskOf(letters...)
	return plane.New(width, height).Map(func(i int, _ float32) float32 { return float32(mask.Pix[i]) / 255 })
}

// cast returns the letters, with decoys behind them. Those are the lower parts of small letters, at
// any angle, of which only what keeps clear of the word is seen.
func (l look) cast(r kind.Rand, letters []outline) shapes {
	const room = 8
	cover := coverOf(letters...)
	depth := cover.Depth()
	if l.decoys == 0 {
		return shapes{cover, depth}
	}
	var decoys []outline
	for try := 0; len(decoys) < l.decoys && try < 200; try++ {
		at, size := point{r.Between(0, width), r.Between(0, height)}, r.Between(18, 26)
		if depth.At(at.x, at.y) < -14 {
			decoy := r.Pick(l.faces)[r.Pick([]rune(Alphabet))].moved(func(p point) point { return point{size * p.x, size*max(p.y, -0.1) - 0.2*size} })
			decoys = append(decoys, decoy.turned(r.Around(math.Pi), at))
		}
	}
	cover = coverOf(decoys...).Map(func(i int, decoy float32) float32 { return max(cover.Pix[i], decoy*step(-depth.Pix[i]-room)) })
	return shapes{cover, cover.Depth()}
}
