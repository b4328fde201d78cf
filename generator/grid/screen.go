package grid

import (
	"context"
	"image"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/texture"
	"gestalt/models"
)

const (
	// tries bounds the cost of photos that are very easy to tell apart.
	tries = 2
	// lessons is how many clean photos of a class the screen learns from.
	lessons = 8
	// nearly is the share of pairs of a target and a decoy, in the right order, at which a grid is drawn again.
	nearly = 0.8
)

// A screen tries finished challenges with a model that the noise was not aimed at.
type screen struct {
	backbone *models.Session
	// typical gives a class's mean features, on first use.
	typical map[string]func() (texture.Description, error)
	tally   kind.Tally
}

// openScreen returns nil if the options name no screen, and for the starter set, which
// no noise hides from a model that has seen it and which reaches no real site.
func openScreen(ctx context.Context, options kind.Options, photos *corpus.Photos) (*screen, error) {
	if options.Photos == "" {
		return nil, nil
	}
	backbones, err := options.OpenScreens(ctx)
	if len(backbones) == 0 {
		return nil, err
	}
	s := &screen{backbone: backbones[0], typical: map[string]func() (texture.Description, error){}}
	for _, class := range photos.Classes {
		s.typical[class.Name] = sync.OnceValues(func() (texture.Description, error) {
			r, tiles := kind.NewRand([32]byte{}), make([]*image.RGBA, min(lessons, len(class.Paths)))
			for i := range tiles {
				photo, err := photos.Draw(r, class, 1)
				if err != nil {
					return nil, err
				}
				tiles[i] = natural(photo[0]).render(photo[0])
			}
			seen, err := s.see(tiles)
			if err != nil {
				return nil, err
			}
			for _, other := range seen[1:] {
				floats.Add(seen[0], other)
			}
			return texture.Describe(seen[0]), nil
		})
	}
	return s, nil
}

func (s *screen) see(tiles []*image.RGBA) ([]texture.Description, error) {
	for i, tile := range tiles {
		tiles[i] = filter.Square(tile, s.backbone.Input[1])
	}
	features, err := s.backbone.Run(models.FromPictures(tiles...))
	if err != nil {
		return nil, err
	}
	seen := make([]texture.Description, len(tiles))
	for i := range seen {
		seen[i] = texture.Describe(features.Row(i))
	}
	return seen, nil
}

// seenThrough returns the drafts that the screen solves or nearly solves, or gets
// exactly the wrong way round, which gives the answer away too.
func (s *screen) seenThrough(drafts []*draft) (again []*draft, _ error) {
	for _, d := range drafts {
		scores, err := s.scores(d)
		if err != nil {
			return nil, err
		}
		right, pairs := kind.Order(scores, func(tile int) bool { return slices.Contains(d.answer, tile) })
		if right > nearly*pairs || right == 0 {
			again = append(again, d)
		}
		if err := s.tally.Add(right == pairs || right == 0); err != nil {
			return nil, err
		}
	}
	return again, nil
}

// scores says how much more each tile is like the subject than like the decoys' classes.
func (s *screen) scores(d *draft) ([]float64, error) {
	picture, err := filter.Decode(d.result.Bundle)
	if err != nil {
		return nil, err
	}
	seen, err := s.see(filter.Crops(picture, d.result.Options))
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(seen))
	for i, class := range d.classes {
		typical, err := s.typical[class.Name]()
		if err != nil {
			return nil, err
		}
		weight := -1.0
		if i == 0 {
			weight = float64(len(d.classes) - 1)
		}
		for tile := range scores {
			scores[tile] += weight * seen[tile].Like(typical)
		}
	}
	return scores, nil
}

func (s *screen) close() error {
	if s == nil {
		return nil
	}
	return s.backbone.Close()
}
