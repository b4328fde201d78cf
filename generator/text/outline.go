package text

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

type point struct{ x, y float64 }

func (p point) toward(q point, t float64) point { return point{p.x + t*(q.x-p.x), p.y + t*(q.y-p.y)} }

// An outline is a set of closed polygons. y points down.
type outline [][]point

// flatten turns a glyph into polygons. Straight edges are cut up like curves,
// so that a warp bends them too.
func flatten(glyph font.GlyphOutline) outline {
	const pieces = 5
	var shape outline
	var pen point
	for _, segment := range glyph.Segments {
		controls := []point{pen}
		for _, p := range segment.ArgsSlice() {
			controls = append(controls, point{float64(p.X), -float64(p.Y)})
		}
		pen = controls[len(controls)-1]
		if segment.Op == opentype.SegmentOpMoveTo {
			shape = append(shape, []point{pen})
			continue
		}
		for i := range pieces {
			shape[len(shape)-1] = append(shape[len(shape)-1], bezier(controls, float64(i+1)/pieces))
		}
	}
	return shape
}

func bezier(controls []point, t float64) point {
	if len(controls) == 1 {
		return controls[0]
	}
	return bezier(controls[:len(controls)-1], t).toward(bezier(controls[1:], t), t)
}

// moved returns a copy with every point moved.
func (o outline) moved(move func(point) point) outline {
	result := make(outline, len(o))
	for i, polygon := range o {
		result[i] = make([]point, len(polygon))
		for j, p := range polygon {
			result[i][j] = move(p)
		}
	}
	return result
}

func bounds(shapes ...outline) (low, high point) {
	low, high = point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, shape := range shapes {
		for _, polygon := range shape {
			for _, p := range polygon {
				low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
			}
		}
	}
	return low, high
}

// fill adds the shape to a mask. Each letter is filled by itself, because
// fonts wind their polygons in different directions and overlaps would cancel.
func (o outline) fill(mask *image.Alpha) {
	low, high := bounds(o)
	area := image.Rect(int(low.x), int(low.y), int(high.x)+1, int(high.y)+1).Intersect(mask.Rect)
	pen := vector.NewRasterizer(area.Dx(), area.Dy())
	for _, polygon := range o {
		for i, p := range polygon {
			x, y := float32(p.x)-float32(area.Min.X), float32(p.y)-float32(area.Min.Y)
			if i == 0 {
				pen.MoveTo(x, y)
			} else {
				pen.LineTo(x, y)
			}
		}
		pen.ClosePath()
	}
	pen.Draw(mask, area, image.Opaque, image.Point{})
}
