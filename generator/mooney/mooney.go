// Package mooney makes challenges in which the visitor picks the two-tone pictures of one thing.
package mooney

import (
	"context"
	"image"
	"image/draw"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"gestalt/generator/corpus"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// The widget shows a tile at 96 pixels.
const tileSide, gap = 120, 4

// A layout is rows of tiles, of which fewest to most show the subject. Every such set is equally likely.
type layout struct{ across, tiles, fewest, most int }

// Tiles is how many pictures a challenge shows. Three to five of them make 1,507 answers.
const Tiles = 12

// Kind describes mooney challenges.
func Kind() kind.Kind { return WithPaperTargets(2) }

// WithPaperTargets is [Kind] with another number of targets among the paper preset's four pictures.
func WithPaperTargets(targets int) kind.Kind {
	return kind.Kind{
		Name: "mooney", UsesPhotos: true, VariesLook: true, Renderers: himi.Models(),
		PerCall: map[models.Device]int{models.CPU: 1, models.CUDA: 1},
		Open: func(ctx context.Context, r kind.Rand, options kind.Options) (kind.Maker, error) {
			m := &maker{layout: layout{3, Tiles, 3, 5}, look: kind.Looks(r, options, DrawLook), defences: options.Defences, paper: options.Paper}
			if m.paper {
				m.layout = layout{2, 4, targets, targets}
			}
			return m, m.open(ctx, r, options)
		},
	}
}

type maker struct {
	*himi.Studio
	layout
	look     func(kind.Rand) Look
	defences kind.Defences
	paper    bool
}

func (m *maker) open(ctx context.Context, r kind.Rand, options kind.Options) (err error) {
	if m.Studio, err = himi.Open(ctx, options); err != nil {
		return err
	}
	if _, err = m.Make([]kind.Rand{r}); err != nil {
		_ = m.Close()
	}
	return err
}

func (m *maker) Make(streams []kind.Rand) ([]challenge.Challenge, error) {
	return himi.Each(streams, m.one)
}

// targets draws a number in proportion to the sets of that size.
func (l layout) targets(r kind.Rand) int {
	for {
		if n := l.fewest + r.IntN(l.most-l.fewest+1); r.IntN(combin.Binomial(l.tiles, l.tiles/2)) < combin.Binomial(l.tiles, n) {
			return n
		}
	}
}

// cast returns a subject and an object for each tile, with the targets first.
func (m *maker) cast(r kind.Rand, targets int) (subject string, objects []corpus.Object, err error) {
	first := r.IntN(len(m.Classes))
	// The decoys come from just two classes, so that the targets are not the only tiles that resemble each other.
	others, err := m.Unlike(r, first, 2)
	if err != nil {
		return "", nil, err
	}
	classes := append([]corpus.Class{m.Classes[first]}, others...)
	counts := make([]int, len(classes))
	counts[0] = targets
	for placed := targets; placed < m.tiles; {
		if i := 1 + r.IntN(len(classes)-1); counts[i] < 5 {
			counts[i], placed = counts[i]+1, placed+1
		}
	}
	for i, class := range classes {
		if counts[i] == 0 {
			continue
		}
		drawn, err := m.DrawObjects(r, class, counts[i])
		if err != nil {
			return "", nil, err
		}
		objects = append(objects, drawn...)
	}
	return classes[0].Name, objects, nil
}

func (m *maker) one(r kind.Rand) (c challenge.Challenge, err error) {
	look, targets := m.look(r), m.targets(r)
	subject, objects, err := m.cast(r, targets)
	if err != nil {
		return c, err
	}
	places, options := r.Perm(len(objects)), make([]challenge.Box, len(objects))
	picture := image.NewRGBA(image.Rect(0, 0, m.across*(tileSide+gap)-gap, m.tiles/m.across*(tileSide+gap)-gap))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for i, place := range places {
		tile, err := m.tile(r, look, objects[i])
		if err != nil {
			return c, err
		}
		options[place] = challenge.Box{place % m.across * (tileSide + gap), place / m.across * (tileSide + gap), tileSide, tileSide}
		// A black frame parts a light tile from the gap.
		draw.Draw(picture, options[place].Rect().Inset(-1), image.Black, image.Point{}, draw.Src)
		draw.Draw(picture, options[place].Rect(), tile, image.Point{}, draw.Src)
	}
	question := kind.Ask("mooney", "Select every ", subject, options, m.fewest, m.most)
	return himi.Encode(question, slices.Sorted(slices.Values(places[:targets])), picture, m.defences)
}

func (m *maker) tile(r kind.Rand, look Look, object corpus.Object) (image.Image, error) {
	if !m.paper || m.defences == kind.Plain {
		return look.Tile(r, m.Studio, object, m.defences)
	}
	content, err := m.Paper(r, Upright(object), r.Between(0.5, 1), r.Float64())
	return himi.Polarise(r, content).Image(), err
}
