package dots

import (
	"image"
	"math"
	"slices"

	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// breakOutline lays thin bars across the outline, of each tone in turn. A whole
// outline, or a whole gap around it, would give the object to a flood fill.
func (l look) breakOutline(r kind.Rand, content, depth plane.Plane, spots []image.Point) {
	const halfWidth = 1.5
	var outline, bars []image.Point
	for i, d := range depth.Pix {
		if d > 0 && d < 1 {
			outline = append(outline, image.Pt(i%width, i/width))
		}
	}
	for _, i := range r.Perm(len(outline)) {
		at := outline[i]
		if crowds(at, bars, l.bars) || crowds(at, spots, 2*radius) {
			continue
		}
		bars = append(bars, at)
		x, y := float64(at.X), float64(at.Y)
		inward := math.Atan2(float64(depth.At(x, y+3)-depth.At(x, y-3)), float64(depth.At(x+3, y)-depth.At(x-3, y)))
		sin, cos := math.Sincos(inward + r.Around(l.slant))
		box := image.Rectangle{at, at}.Inset(int(-2 * l.gap)).Intersect(image.Rect(0, 0, width, height))
		for v := box.Min.Y; v < box.Max.Y; v++ {
			for u := box.Min.X; u < box.Max.X; u++ {
				if math.Abs(cos*float64(v-at.Y)-sin*float64(u-at.X)) < halfWidth {
					content.Pix[v*width+u] = float32(len(bars) % 2)
				}
			}
		}
	}
}

func crowds(at image.Point, others []image.Point, within int) bool {
	return slices.ContainsFunc(others, func(other image.Point) bool {
		d := other.Sub(at)
		return d.X*d.X+d.Y*d.Y < within*within
	})
}

// A patch shows, around its site, what the figure has around another point.
type patch struct{ x, y, fromX, fromY, sin, cos float64 }

// patchwork returns a ground of turned pieces of the figure, one of which lies under
// each dot. What surrounds a dot is then of the same stuff, on the object or off it.
func (l look) patchwork(r kind.Rand, figure himi.Figure, spots []image.Point) plane.Plane {
	sites := slices.Clone(spots)
	for range 1500 {
		site := image.Pt(r.IntN(width), r.IntN(height))
		if !crowds(site, sites, l.spacing) {
			sites = append(sites, site)
		}
	}
	// Pieces come from well inside, because false outlines mislead people most.
	var deep []int
	least := slices.Max(figure.Depth.Pix) / 2
	for i, depth := range figure.Depth.Pix {
		if depth > least {
			deep = append(deep, i)
		}
	}
	nearest, owner := plane.Of(width, height, func(_, _ int) float32 { return math.MaxFloat32 }), make([]int, width*height)
	patches := make([]patch, len(sites))
	for i, site := range sites {
		from := r.Pick(deep)
		sin, cos := math.Sincos(r.Around(math.Pi))
		zoom := math.Exp(r.Around(l.zoom))
		patches[i] = patch{float64(site.X), float64(site.Y), float64(from % width), float64(from / width), zoom * sin, zoom * cos}
		box := image.Rectangle{site, site}.Inset(-3 * l.spacing / 2).Intersect(image.Rect(0, 0, width, height))
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if d := float32((x-site.X)*(x-site.X) + (y-site.Y)*(y-site.Y)); d < nearest.Pix[y*width+x] {
					nearest.Pix[y*width+x], owner[y*width+x] = d, i
				}
			}
		}
	}
	return plane.Of(width, height, func(x, y int) float32 {
		p := patches[owner[y*width+x]]
		u, v := float64(x)-p.x, float64(y)-p.y
		return figure.Ink.At(p.fromX+p.cos*u-p.sin*v, p.fromY+p.sin*u+p.cos*v)
	}).Blur(l.blur).Above(0.5)
}
