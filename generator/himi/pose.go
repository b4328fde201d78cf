package himi

import (
	"image"
	"math"

	"gestalt/generator/corpus"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/generator/texture"
)

// A Pose lays an object on a canvas.
type Pose struct {
	// X and Y are where the middle of the object's bounds lies.
	X, Y, Scale float64

	object corpus.Object
	// The object is stretched by wide and tall, of which wide is negative for a mirror image, and then turned.
	wide, tall, sin, cos float64
	// across and down bend it, in its own pixels.
	across, down Wave
	// edge holds the ends of some of its rows.
	edge []image.Point
}

// Natural leaves the object as it is.
func Natural(object corpus.Object) Pose {
	p, mask := Pose{Scale: 1, object: object, wide: 1, tall: 1, cos: 1}, object.Mask
	for y := 0; y < mask.H; y += 2 {
		if line := (plane.Plane{W: mask.W, H: 1, Pix: mask.Pix[y*mask.W:][:mask.W]}).Bounds(); !line.Empty() {
			p.edge = append(p.edge, image.Pt(line.Min.X, y), image.Pt(line.Max.X, y))
		}
	}
	return p
}

// Fresh flips, stretches and bends the object at random. A long one is made stouter.
func (p Pose) Fresh(r kind.Rand) Pose {
	size := p.object.Bounds.Size()
	long := float64(max(size.X, size.Y))
	stretch := math.Pow(float64(size.X)/float64(size.Y), r.Between(0.05, 0.2)) * math.Exp(r.Around(0.06))
	p.wide, p.tall = r.Pick([]float64{-1, 1})/stretch, stretch
	p.across, p.down = NewWave(r, 0.015*long, 0.7*long, 1.3*long), NewWave(r, 0.015*long, 0.7*long, 1.3*long)
	return p
}

// Turned returns the pose at an angle.
func (p Pose) Turned(angle float64) Pose {
	p.sin, p.cos = math.Sincos(angle)
	return p
}

func (p *Pose) middle() (x, y float64) {
	sum := p.object.Bounds.Min.Add(p.object.Bounds.Max)
	return float64(sum.X) / 2, float64(sum.Y) / 2
}

// Source maps a point of the canvas to the object's pixels.
func (p *Pose) Source(x, y float64) (float64, float64) {
	x, y = x-p.X, y-p.Y
	u, v := (p.cos*x+p.sin*y)/(p.Scale*p.wide), (p.cos*y-p.sin*x)/(p.Scale*p.tall)
	middleX, middleY := p.middle()
	return middleX + u + p.across.At(v), middleY + v + p.down.At(u)
}

// Covers reports whether the object lies under a point of the canvas.
func (p *Pose) Covers(x, y float64) bool { return p.object.Mask.On(p.Source(x, y)) }

// Fit scales the object so that the long side of its bounds is long, and centres
// those on a point. It also returns their size.
func (p Pose) Fit(x, y, long float64) (_ Pose, width, height float64) {
	middleX, middleY := p.middle()
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, point := range p.edge {
		u, v := float64(point.X)-middleX, float64(point.Y)-middleY
		u, v = (u-p.across.At(v))*p.wide, (v-p.down.At(u))*p.tall
		u, v = p.cos*u-p.sin*v, p.sin*u+p.cos*v
		left, right, top, bottom = min(left, u), max(right, u), min(top, v), max(bottom, v)
	}
	p.Scale = long / max(right-left, bottom-top)
	p.X, p.Y = x-p.Scale*(left+right)/2, y-p.Scale*(top+bottom)/2
	return p, p.Scale * (right - left), p.Scale * (bottom - top)
}

// A View is a posed object, with its mask. Beyond the photo, its edge repeats.
type View struct {
	Photo *image.RGBA
	Mask  plane.Plane
}

// View renders a canvas.
func (p Pose) View(w, h int) View {
	v := View{image.NewRGBA(image.Rect(0, 0, w, h)), plane.New(w, h)}
	for i := range v.Mask.Pix {
		x, y := p.Source(float64(i%w)+0.5, float64(i/w)+0.5)
		for c, level := range corpus.Sample(p.object.Photo, x, y) {
			v.Photo.Pix[4*i+c] = texture.Byte(level)
		}
		v.Mask.Pix[i] = plane.Bit[float32](p.object.Mask.On(x, y))
	}
	return v
}

// Mask renders only a view's mask.
func (p Pose) Mask(w, h int) plane.Plane {
	return plane.Of(w, h, func(x, y int) float32 { return plane.Bit[float32](p.Covers(float64(x)+0.5, float64(y)+0.5)) })
}
