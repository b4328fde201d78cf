// Package plane holds pictures of one channel, such as masks and distances.
package plane

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// A Plane is W × H values, row by row. As a mask, it is on above one half.
type Plane struct {
	W, H int
	Pix  []float32
}

// Bit returns 1 for true and 0 for false.
func Bit[T ~int | ~uint8 | ~float32 | ~float64](on bool) T {
	if on {
		return 1
	}
	return 0
}

// New returns a plane of zeros.
func New(w, h int) Plane { return Plane{w, h, make([]float32, w*h)} }

// Of tabulates a function.
func Of(w, h int, at func(x, y int) float32) Plane {
	p := New(w, h)
	for y := range h {
		for x := range w {
			p.Pix[y*w+x] = at(x, y)
		}
	}
	return p
}

// Channel returns one channel of a picture whose corner is the origin, in [0, 1].
func Channel(picture *image.RGBA, c int) Plane {
	return Of(picture.Rect.Dx(), picture.Rect.Dy(), func(x, y int) float32 { return float32(picture.Pix[y*picture.Stride+4*x+c]) / 255 })
}

// Grey returns a picture's brightness, in [0, 1].
func Grey(picture image.Image) Plane {
	rgba := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, picture, picture.Bounds().Min, draw.Src)
	p := New(rgba.Rect.Dx(), rgba.Rect.Dy())
	for i := range p.Pix {
		p.Pix[i] = float32(299*int(rgba.Pix[4*i])+587*int(rgba.Pix[4*i+1])+114*int(rgba.Pix[4*i+2])) / 255_000
	}
	return p
}

// Image is the reverse of [Grey].
func (p Plane) Image() *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, p.W, p.H))
	for i, value := range p.Pix {
		picture.Pix[i] = uint8(255*min(max(value, 0), 1) + 0.5)
	}
	return picture
}

// Map returns a plane of a function of each value and its index.
func (p Plane) Map(f func(i int, value float32) float32) Plane {
	mapped := New(p.W, p.H)
	for i, value := range p.Pix {
		mapped.Pix[i] = f(i, value)
	}
	return mapped
}

// Above is 1 where the value exceeds level, and 0 elsewhere.
func (p Plane) Above(level float32) Plane {
	return p.Map(func(_ int, value float32) float32 { return Bit[float32](value > level) })
}

// Not returns one less each value.
func (p Plane) Not() Plane { return p.Map(func(_ int, value float32) float32 { return 1 - value }) }

// Times multiplies two planes of one size.
func (p Plane) Times(q Plane) Plane {
	return p.Map(func(i int, value float32) float32 { return value * q.Pix[i] })
}

// Mean returns the mean value.
func (p Plane) Mean() (mean float64) {
	for _, value := range p.Pix {
		mean += float64(value)
	}
	return mean / float64(len(p.Pix))
}

// Deviation returns the standard deviation of the values.
func (p Plane) Deviation() float64 { return float64(f32.StdDev(p.Pix)) }

// Crop copies the part of a rectangle that lies within the plane.
func (p Plane) Crop(r image.Rectangle) Plane {
	r = r.Intersect(image.Rect(0, 0, p.W, p.H))
	return Of(r.Dx(), r.Dy(), func(x, y int) float32 { return p.Pix[(r.Min.Y+y)*p.W+r.Min.X+x] })
}

// At interpolates. Pixels' centres lie at halves, and the edge repeats.
func (p Plane) At(x, y float64) float32 {
	u, v := float32(min(max(x-0.5, 0), float64(p.W-1))), float32(min(max(y-0.5, 0), float64(p.H-1)))
	column, row := int(u), int(v)
	across, down, right := u-float32(column), v-float32(row), min(column+1, p.W-1)
	upper, lower := p.Pix[row*p.W:], p.Pix[min(row+1, p.H-1)*p.W:]
	top, bottom := upper[column]+across*(upper[right]-upper[column]), lower[column]+across*(lower[right]-lower[column])
	return top + down*(bottom-top)
}

// Holds reports whether a point lies within the plane.
func (p Plane) Holds(x, y float64) bool {
	return x >= 0 && y >= 0 && x < float64(p.W) && y < float64(p.H)
}

// On reports whether a point lies on a mask.
func (p Plane) On(x, y float64) bool { return p.Holds(x, y) && p.At(x, y) > 0.5 }

// Resize stretches the plane, and smooths it first if that shrinks it much.
func (p Plane) Resize(w, h int) Plane {
	across, down := float64(p.W)/float64(w), float64(p.H)/float64(h)
	if step := min(across, down); step > 1.5 {
		p = p.Blur(step / 2.5)
	}
	return Of(w, h, func(x, y int) float32 { return p.At((float64(x)+0.5)*across, (float64(y)+0.5)*down) })
}

// Blur smooths with about this deviation, in a time that does not depend on it.
func (p Plane) Blur(deviation float64) Plane {
	// Each of two rounds is an exponential filter run both ways, of variance 2k/(1-k)².
	variance := deviation * deviation / 2
	keep := float32((variance + 1 - math.Sqrt(2*variance+1)) / variance)
	// The filter runs down the columns, a whole row at a time, and turning the plane over serves the rows.
	for range 2 {
		p = p.transposed()
		follow := func(y, from int) {
			row := p.Pix[y*p.W:][:p.W]
			f32.Scale(row, row, 1-keep)
			f32.AddScaled(row, keep, p.Pix[from*p.W:][:p.W])
		}
		for range 2 {
			for y := 1; y < p.H; y++ {
				follow(y, y-1)
			}
			for y := p.H - 2; y >= 0; y-- {
				follow(y, y+1)
			}
		}
	}
	return p
}

// transposed also adds a trace to every value, since a fading zero would pass through the denormal numbers, which are slow.
func (p Plane) transposed() Plane {
	turned := New(p.H, p.W)
	for y := range p.H {
		for x, value := range p.Pix[y*p.W:][:p.W] {
			turned.Pix[x*p.H+y] = value + 1e-20
		}
	}
	return turned
}

// Quantile estimates, from about a thousand values, the level below which a share of them lie.
func (p Plane) Quantile(share float64) float32 {
	var sample []float32
	for i := 0; i < len(p.Pix); i += len(p.Pix)/1000 | 1 {
		sample = append(sample, p.Pix[i])
	}
	slices.Sort(sample)
	return sample[int(share*float64(len(sample)-1))]
}
