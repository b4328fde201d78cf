package text

// outsideShare is the part of its noise that a strip keeps outside the letters, and on their outline.
const outsideShare = 0.13

// confine leaves all of reach only inside the letters. Much noise on an outline redraws
// the letter, a J as a U, and fools people as well as readers. Inside, it is only
// a texture to them, so it can be several times as strong.
func confine(reach []float32, s shapes) {
	for i, depth := range s.depth.Pix {
		reach[i] *= outsideShare + (1-outsideShare)*step(depth-1.5)
	}
}
