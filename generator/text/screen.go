package text

import (
	"context"
	"image"

	"github.com/agnivade/levenshtein"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/models"
)

// A challenge ships with the least of these shares of its noise that gets past the screen. So one
// attack serves several tries, and a picture that is hard already is spared for people.
var shares = [...]float64{0.47, 0.57, 0.69, 0.83, 1}

const (
	// aim is the share of ε at which the noise is computed.
	aim = 0.6
	// seasonedUpTo is the largest share that is also tried on the reader that has learnt
	// from hardened pictures. Beyond it, what that reader misses is too hard for people too.
	seasonedUpTo = 0.47
)

// A screen tries finished challenges with readers that the noise was not aimed at.
type screen struct {
	// The first has learnt from hardened pictures.
	readers []*models.Session
	tally   kind.Tally
}

// openScreen returns nil if the options name no screen.
func openScreen(ctx context.Context, options kind.Options) (*screen, error) {
	readers, err := options.OpenScreens(ctx)
	if len(readers) == 0 {
		return nil, err
	}
	return &screen{readers: readers, tally: kind.Tally{Patience: 25}}, nil
}

// pass encodes each draft with enough of its noise, and returns those for which all of it is too little.
func (s *screen) pass(drafts []draft) (due []draft, err error) {
	due = drafts
	for _, share := range shares {
		for i, d := range due {
			if err := d.encode(share / aim); err != nil {
				return nil, err
			}
			if due[i].shipped, err = filter.Decode(d.result.Bundle); err != nil {
				return nil, err
			}
		}
		if due, err = s.read(due, share <= seasonedUpTo); err != nil {
			return nil, err
		}
	}
	for i := range drafts {
		if err := s.tally.Add(i < len(due)); err != nil {
			return nil, err
		}
	}
	return due, nil
}

// read returns the drafts that the seasoned reader gets right, if it is asked, or that another gets
// nearly right, thresholded, bare, grey or blurred. What one reader misses by a character, another often reads.
func (s *screen) read(left []draft, seasoned bool) (read []draft, err error) {
	bare := func(picture *image.RGBA) *image.RGBA { return picture }
	if seasoned {
		left, read, err = sift(left, read, s.readers[:1], bare, 0)
	}
	for _, clean := range []func(*image.RGBA) *image.RGBA{filter.Otsu, bare, filter.Grey, filter.Gaussian} {
		if err == nil {
			left, read, err = sift(left, read, s.readers[1:], clean, 1)
		}
	}
	return read, err
}

// sift adds to read the drafts that some reader gets with at most so many slips, and returns the rest too.
func sift(drafts, read []draft, readers []*models.Session, clean func(*image.RGBA) *image.RGBA, slips int) (left, _ []draft, _ error) {
	if len(drafts) == 0 {
		return nil, read, nil
	}
	pictures, right := make([]*image.RGBA, len(drafts)), make([]bool, len(drafts))
	for i, d := range drafts {
		pictures[i] = clean(d.shipped)
	}
	input := models.FromPictures(pictures...)
	for _, reader := range readers {
		logits, err := reader.Run(input)
		if err != nil {
			return nil, nil, err
		}
		for i, d := range drafts {
			right[i] = right[i] || levenshtein.ComputeDistance(Alphabet.Decode(logits.Row(i)), d.answer) <= slips
		}
	}
	for i, d := range drafts {
		if right[i] {
			read = append(read, d)
		} else {
			left = append(left, d)
		}
	}
	return left, read, nil
}

func (s *screen) close() error {
	if s == nil {
		return nil
	}
	return models.CloseAll(s.readers)
}
