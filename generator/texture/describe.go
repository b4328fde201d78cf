package texture

import (
	"image"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"gestalt/generator/filter"
	"gestalt/generator/plane"
)

// A Description has unit length, so that the product of two is their likeness.
type Description []float64

// Describe scales any features to unit length.
func Describe[F float32 | float64](features []F) Description {
	d := make(Description, len(features))
	for i, value := range features {
		d[i] = float64(value)
	}
	floats.Scale(1/max(floats.Norm(d, 2), 1e-12), d)
	return d
}

// Like returns the likeness of two descriptions, which is at most 1.
func (d Description) Like(other Description) float64 { return floats.Dot(d, other) }

// ofCounts makes the likeness of two histograms their Bhattacharyya coefficient.
func ofCounts(counts []float64) Description {
	for i, count := range counts {
		counts[i] = math.Sqrt(count)
	}
	return Describe(counts)
}

// Colours describes a picture by its histogram of 6×6×6 colours.
func Colours(picture *image.RGBA) Description {
	counts := make([]float64, 6*6*6)
	for pixel := picture.Pix; len(pixel) > 0; pixel = pixel[4:] {
		counts[int(pixel[0])*6/256*36+int(pixel[1])*6/256*6+int(pixel[2])*6/256]++
	}
	return ofCounts(counts)
}

// Lighten adds to the brightness of each pixel, counted row by row.
func Lighten(picture *image.RGBA, by func(pixel int) float64) {
	for i := range len(picture.Pix) / 4 {
		change := float32(by(i))
		for c, sample := range picture.Pix[4*i : 4*i+3] {
			picture.Pix[4*i+c] = Byte(float32(sample)/255 + change)
		}
	}
}

// Grain describes a picture by its local binary patterns at three radii, in the
// form that does not change when it is turned (Ojala et al., 2002).
func Grain(picture *image.RGBA) Description {
	const patterns, noise = 10, 0.04
	grey, size := plane.Grey(picture).Pix, picture.Rect.Size()
	counts := make([]float64, 3*patterns)
	for ring, radius := range []int{1, 3, 6} {
		slant := (7*radius + 5) / 10
		around := [8]image.Point{{radius, 0}, {slant, slant}, {0, radius}, {-slant, slant}, {-radius, 0}, {-slant, -slant}, {0, -radius}, {slant, -slant}}
		for y := radius; y < size.Y-radius; y++ {
			for x := radius; x < size.X-radius; x++ {
				var lighter uint8
				for bit, to := range around {
					if grey[(y+to.Y)*size.X+x+to.X] > grey[y*size.X+x]+noise {
						lighter |= 1 << bit
					}
				}
				pattern := patterns - 1
				if bits.OnesCount8(lighter^bits.RotateLeft8(lighter, 1)) <= 2 {
					pattern = bits.OnesCount8(lighter)
				}
				counts[ring*patterns+pattern]++
			}
		}
	}
	return ofCounts(counts)
}

// Outline describes a picture by its brightness at side by side pixels, so that
// likeness is normalised cross-correlation. It also returns that brightness's deviation.
func Outline(picture *image.RGBA, side int) (_ Description, deviation float64) {
	grey := plane.Grey(filter.Square(picture, side))
	mean := float32(grey.Mean())
	return Describe(grey.Map(func(_ int, level float32) float32 { return level - mean }).Pix), grey.Deviation()
}
