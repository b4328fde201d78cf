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
var shares = [...]float64{0.72, 0.85, 1}

const (
	// aim is the share of ε at which the noise is computed.
	aim = 0.8
	// seasonedUpTo is the largest share that is also tried on the reader that has learnt
	// from hardened pictures. Beyond it, what that reader misses is too hard for people too.
	seasonedUpTo = 0.72
	// maxSpoilt is how often a word is drawn again for people's sake. The readers may not know the operator's fonts.
	maxSpoilt = 3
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

// sound sets apart the drafts that their style has spoilt, which no reader gets even without noise.
func (s *screen) sound(drafts []draft) (sound, again []draft, _ error) {
	for i, d := range drafts {
		drafts[i].shown = d.clean
	}
	spoilt, sound, err := sift(drafts, nil, s.readers[1:], bare, 0)
	for _, d := range spoilt {
		if d.spoilt++; d.spoilt > maxSpoilt {
			sound = append(sound, d)
		} else {
			again = append(again, d)
		}
	}
	return sound, again, err
}

// pass encodes each draft with enough of its noise, and returns those for which all of it is too little.
func (s *screen) pass(drafts []draft) (_ []draft, err error) {
	due := drafts
	for _, share := range shares {
		for i, d := range due {
			if err := d.encode(share / aim); err != nil {
				return nil, err
			}
			if due[i].shown, err = filter.Decode(d.result.Bundle); err != nil {
				return nil, err
			}
		}
		if due, err = s.read(due, share <= seasonedUpTo); err != nil {
			return nil, err
		}
	}
	for i := range len(drafts) {
		if err := s.tally.Add(i < len(due)); err != nil {
			return nil, err
		}
	}
	return due, nil
}

// read returns the drafts that the seasoned reader gets right, if it is asked, or that another gets
// nearly right, thresholded, bare, grey or blurred. What one reader misses by a character, another often reads.
func (s *screen) read(left []draft, seasoned bool) (read []draft, err error) {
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

func bare(picture *image.RGBA) *image.RGBA { return picture }

// sift adds to read the drafts that some reader gets with at most so many slips, and returns the rest too.
func sift(drafts, read []draft, readers []*models.Session, clean func(*image.RGBA) *image.RGBA, slips int) (left, _ []draft, _ error) {
	pictures := make([]*image.RGBA, len(drafts))
	for i, d := range drafts {
		pictures[i] = clean(d.shown)
	}
	for ; len(readers) > 0 && len(drafts) > 0; readers = readers[1:] {
		logits, err := readers[0].Run(models.FromPictures(pictures...))
		if err != nil {
			return nil, nil, err
		}
		tried, seen := drafts, pictures
		drafts, pictures = nil, nil
		for i, d := range tried {
			if levenshtein.ComputeDistance(Alphabet.Decode(logits.Row(i)), d.answer) <= slips {
				read = append(read, d)
			} else {
				drafts, pictures = append(drafts, d), append(pictures, seen[i])
			}
		}
	}
	return drafts, read, nil
}

func (s *screen) close() error {
	if s == nil {
		return nil
	}
	return models.CloseAll(s.readers)
}
