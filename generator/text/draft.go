package text

import (
	"image"

	"gestalt/generator/kind"
	"gestalt/internal/challenge"
)

// A draft is a word on its way to being a challenge.
type draft struct {
	r    kind.Rand
	look look
	word
	result *challenge.Challenge
	// noisy is nil if there is no noise. shown is what the screen is looking at.
	clean, noisy, shown *image.RGBA
	// reach is each pixel's share of the noise.
	reach []float32
	// spoilt counts the pictures of this word that no reader got, even without noise.
	spoilt int
}

// encode makes the result, with the noise multiplied by gain.
func (d draft) encode(gain float64) (err error) {
	picture := d.clean
	if d.noisy != nil {
		picture = image.NewRGBA(d.clean.Rect)
		for i, sample := range d.clean.Pix {
			picture.Pix[i] = uint8(max(0, min(255, int(sample)+int(gain*float64(int(d.noisy.Pix[i])-int(sample))))))
		}
	}
	*d.result, err = kind.JPEG(Question(), challenge.Answer{Typed: d.answer}, picture)
	return err
}
