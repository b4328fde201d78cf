package text

import (
	"image"

	"gestalt/generator/ctc"
)

// Alphabet holds at most one character of each group that people mix up:
// 0 O Q D, 1 I L, 2 Z, 4 A, 5 S, 6 G, 7 T, 8 B, E F, H N, K X, P R, U V. The readers in
// models/train are trained on this order.
const Alphabet ctc.Alphabet = "ACEHJKMRUWY23679"

// maxLikeness is the largest overlap (intersection over union) that two
// characters of one font may have.
const maxLikeness = 0.86

// closestPair returns the two characters that overlap most.
func (t typeface) closestPair() (pair [2]rune, likeness float64) {
	const height = 24
	masks := map[rune]*image.Alpha{}
	for _, char := range Alphabet {
		masks[char] = image.NewAlpha(image.Rect(0, 0, 2*height, height))
		t[char].moved(func(p point) point { return point{(p.x + 1) * height, (p.y + 0.5) * height} }).fill(masks[char])
	}
	for i, first := range Alphabet {
		for _, second := range Alphabet[:i] {
			var both, either int
			other := masks[second].Pix
			for j, ink := range masks[first].Pix {
				both += int(min(ink, other[j]))
				either += int(max(ink, other[j]))
			}
			if overlap := float64(both) / float64(max(either, 1)); overlap > likeness {
				pair, likeness = [2]rune{second, first}, overlap
			}
		}
	}
	return pair, likeness
}
