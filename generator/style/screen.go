package style

import (
	"context"
	"image"
	"math"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/texture"
	"gestalt/models"
)

// takes is how many ways each swatch is drawn for the screen to choose from.
const takes = 4

// A screen chooses how each swatch is drawn, so that three solvers are at chance:
// one each for colour, grain and deep features.
type screen struct {
	backbone *models.Session
	tally    kind.Tally
}

// openScreen returns nil if the options name no screen.
func openScreen(ctx context.Context, options kind.Options) (*screen, error) {
	backbones, err := options.OpenScreens(ctx)
	if len(backbones) == 0 {
		return nil, err
	}
	return &screen{backbone: backbones[0]}, nil
}

// likeness holds a swatch's likeness to its reference, for each solver.
type likeness [3]float64

func (s *screen) choose(rows []*row) error {
	var pictures, resized []*image.RGBA
	for _, row := range rows {
		pictures = append(pictures, row.reference)
		for i, swatch := range row.swatches {
			pictures = append(pictures, swatch)
			for range takes - 1 {
				manner := row.manner
				if i != row.decoy {
					manner = row.look.drawManner(row.r)
				}
				pictures = append(pictures, row.draw(i, manner, swatchSide))
			}
		}
	}
	for _, picture := range pictures {
		resized = append(resized, filter.Square(picture, s.backbone.Input[1]))
	}
	features, err := s.backbone.Run(models.FromPictures(resized...))
	if err != nil {
		return err
	}
	describe := func(i int) [3]texture.Description {
		return [3]texture.Description{texture.Colours(pictures[i]), texture.Grain(pictures[i]), texture.Describe(features.Row(i))}
	}
	for n, row := range rows {
		first := n * len(pictures) / len(rows)
		reference, alike := describe(first), make([]likeness, takes*len(row.swatches))
		for i := range alike {
			for solver, d := range describe(first + 1 + i) {
				alike[i][solver] = d.Like(reference[solver])
			}
		}
		chosen, solved := row.atChance(alike)
		for i, take := range chosen {
			row.swatches[i] = pictures[first+1+take]
		}
		if err := s.tally.Add(solved); err != nil {
			return err
		}
	}
	return nil
}

// atChance draws a rank for the answer, and returns the take of each swatch that brings
// every solver's ranking nearest to it. The ranks by colour and grain are even. Deep
// features should put the decoy first, since other models see more of the motif than
// this one does. It also reports whether they put the answer first all the same.
func (row *row) atChance(alike []likeness) (best []int, solved bool) {
	const deep = 2
	columns := len(alike) / takes
	shallow, least := row.r.IntN(columns), math.MaxInt
	wanted := [3]int{shallow, shallow, 1 + row.r.IntN(columns-1)}
	for _, code := range row.r.Perm(int(math.Pow(takes, float64(columns)))) {
		chosen := make([]int, columns)
		for i := range chosen {
			chosen[i], code = i*takes+code%takes, code/takes
		}
		rank := func(swatch, solver int) (above int) {
			for _, take := range chosen {
				if alike[take][solver] > alike[chosen[swatch]][solver] {
					above++
				}
			}
			return above
		}
		miss := rank(row.decoy, deep)
		for solver, weight := range [3]int{3, 1, 2} {
			miss += weight * max(rank(row.answer, solver)-wanted[solver], wanted[solver]-rank(row.answer, solver))
		}
		if miss < least {
			best, solved, least = chosen, rank(row.answer, deep) == 0, miss
		}
	}
	return best, solved
}

func (s *screen) close() error {
	if s == nil {
		return nil
	}
	return s.backbone.Close()
}
