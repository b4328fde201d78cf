// Package texture makes the materials that letters and grounds are cut from.
package texture

import (
	"image"
	"image/color"
	"math"

	"gestalt/generator/kind"
)

// Size is the side of a [Field] in pixels.
const Size = 192

// A Field is a square grey pattern with mean 0 and values in [-1, 1].
type Field struct{ values [Size * Size]float32 }

// FromImage makes a field of the light and dark of a Size by Size picture.
func FromImage(picture image.Image) *Field {
	return tabulate(func(x, y float64) float64 {
		return float64(color.GrayModel.Convert(picture.At(int(x), int(y))).(color.Gray).Y)
	})
}

// tabulate samples a pattern and gives it a standard mean and contrast, so
// that every material is equally loud.
func tabulate(at pattern) *Field {
	field := new(Field)
	var sum, squares float64
	for i := range field.values {
		value := at(float64(i%Size), float64(i/Size))
		field.values[i] = float32(value)
		sum += value
		squares += value * value
	}
	mean := sum / (Size * Size)
	spread := 1.6*math.Sqrt(max(squares/(Size*Size)-mean*mean, 0)) + 1e-6
	for i, value := range field.values {
		field.values[i] = float32(max(-1, min(1, (float64(value)-mean)/spread)))
	}
	return field
}

// at interpolates the field, which is mirrored at its edges. x and y must not
// be negative.
func (f *Field) at(x, y float32) float32 {
	column, row := int(x), int(y)
	across, down := x-float32(column), y-float32(row)
	left, right := mirror(column), mirror(column+1)
	top, bottom := mirror(row)*Size, mirror(row+1)*Size
	upper := f.values[top+left] + across*(f.values[top+right]-f.values[top+left])
	lower := f.values[bottom+left] + across*(f.values[bottom+right]-f.values[bottom+left])
	return upper + down*(lower-upper)
}

func mirror(i int) int {
	i = int(uint(i) % (2 * Size))
	return min(i, 2*Size-1-i)
}

// A Material is a field, turned, scaled, shifted and coloured at random.
type Material struct {
	field          *Field
	cos, sin, x, y float32
	base, swing    [3]float32
}

// NewMaterial colours a field. Its brightness, on a scale of 0 to 1, stays
// within grain of luma; chroma bounds how colourful it is.
func NewMaterial(r kind.Rand, field *Field, luma, grain, chroma float64) Material {
	sin, cos := math.Sincos(r.Around(math.Pi))
	scale := r.Between(0.75, 1.35)
	return Material{
		field: field,
		cos:   float32(cos * scale), sin: float32(sin * scale),
		x: float32(r.Between(8, 10) * Size), y: float32(r.Between(8, 10) * Size),
		base:  rgb(luma, r.Around(chroma), r.Around(chroma)),
		swing: rgb(grain, r.Around(chroma/2), r.Around(chroma/2)),
	}
}

func rgb(luma, cb, cr float64) [3]float32 {
	return [3]float32{float32(luma + 1.402*cr), float32(luma - 0.344*cb - 0.714*cr), float32(luma + 1.772*cb)}
}

// At returns the colour of a pixel within 1,000 of the origin. Channels are
// nominally in [0, 1], and may stray a little outside.
func (m *Material) At(x, y int) [3]float32 {
	u, v := float32(x), float32(y)
	t := m.field.at(m.x+m.cos*u-m.sin*v, m.y+m.sin*u+m.cos*v)
	return [3]float32{m.base[0] + t*m.swing[0], m.base[1] + t*m.swing[1], m.base[2] + t*m.swing[2]}
}

// Byte converts a channel to 8 bits.
func Byte(channel float32) uint8 { return uint8(max(0, min(255, int32(channel*255+0.5)))) }
