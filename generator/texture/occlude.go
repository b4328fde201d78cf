package texture

import (
	"image"
	"math"

	"gestalt/generator/kind"
)

// Occlude lays a small disc of a material over a picture. People see on behind it.
func Occlude(r kind.Rand, picture *image.RGBA, material Material) {
	centre, radius := image.Pt(r.IntN(picture.Rect.Dx()), r.IntN(picture.Rect.Dy())), r.Between(3, 4.5)
	box := image.Rectangle{centre, centre}.Inset(-6).Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			share := max(0, min(1, float32(radius-math.Hypot(float64(x-centre.X), float64(y-centre.Y)))+0.5))
			pixel := picture.Pix[picture.PixOffset(x, y):]
			for c, value := range material.At(x, y) {
				pixel[c] = Byte(share*value + (1-share)*float32(pixel[c])/255)
			}
		}
	}
}
