package text

import (
	"gestalt/models"
	"image"
)

// groundShare is the part of ε that the ground gets.
const groundShare = 0.14

// reach gives each pixel its share of ε: all inside a letter, none on its
// outline, and a little on the ground. Noise that may touch the outline redraws
// the letter, a J as a U, and fools people as well as readers. Inside, it is
// only a texture to people, so it can be three times as strong. With everywhere,
// every pixel gets all of ε, as in the paper.
func reach(masks []*image.Alpha, everywhere bool) models.Tensor {
	shares := models.NewTensor(len(masks), 1, height, width)
	for i, mask := range masks {
		row := shares.Row(i)
		for at := range row {
			var least, most uint8 // of the ink around this pixel; the margin has none
			if at > width && at < len(row)-width-1 {
				least = 255
				for _, line := range [3]int{at - width, at, at + width} {
					ink := mask.Pix[line-1 : line+2]
					least, most = min(least, ink[0], ink[1], ink[2]), max(most, ink[0], ink[1], ink[2])
				}
			}
			row[at] = (float32(least) + groundShare*float32(255-most)) / 255
			if everywhere {
				row[at] = 1
			}
		}
	}
	return shares
}
