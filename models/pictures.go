package models

import (
	"image"
	"iter"
)

// FromPictures returns opaque pictures of one size as RGB planes in [0, 1].
func FromPictures(pictures ...*image.RGBA) Tensor {
	size := pictures[0].Rect.Size()
	tensor := NewTensor(len(pictures), 3, size.Y, size.X)
	for i, picture := range pictures {
		for samples, values := range lines(picture, tensor.Row(i)) {
			for x := range values {
				values[x] = float32(samples[4*x]) / 255
			}
		}
	}
	return tensor
}

// ToPictures is the reverse of [FromPictures]. Values are clipped to [0, 1].
func (t Tensor) ToPictures(pictures ...*image.RGBA) {
	for i, picture := range pictures {
		for samples, values := range lines(picture, t.Row(i)) {
			for x, value := range values {
				samples[4*x] = uint8(max(0, min(255, int32(value*255+0.5))))
			}
		}
	}
}

// lines yields each line of each channel: as every fourth of some samples, and in its plane.
func lines(picture *image.RGBA, planes []float32) iter.Seq2[[]uint8, []float32] {
	size := picture.Rect.Size()
	return func(yield func([]uint8, []float32) bool) {
		for i := range 3 * size.Y {
			if !yield(picture.Pix[i%size.Y*picture.Stride+i/size.Y:], planes[i*size.X:][:size.X]) {
				return
			}
		}
	}
}
