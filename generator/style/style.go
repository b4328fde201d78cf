// Package style makes challenges in which the visitor picks, for each restyled
// picture, the pattern that it is made of.
package style

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/perturb"
	"gestalt/generator/stylist"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// Kind describes style challenges.
func Kind() kind.Kind {
	return kind.Kind{
		Name: "style", Open: open, UsesPhotos: true, PhotosTellNothing: true, VariesLook: true,
		Renderers: []models.Name{stylist.Net},
		Models:    []models.Name{models.ResNet18},
		Screens:   []models.Name{models.ResNet18},
		Noise:     kind.Noise{Method: kind.MAPFN, Epsilon: 14, Rounds: 3},
		Layout:    kind.Layout{Rows: 5, Columns: 4}, PaperLayout: kind.Layout{Rows: 3, Columns: 3},
		PerCall: map[models.Device]int{models.CPU: 1, models.CUDA: 16},
	}
}

type maker struct {
	look    func(kind.Rand) look
	photos  *corpus.Photos
	stylist stylist.Stylist
	// These two may be nil.
	screen *screen
	attack *models.Session
}

func open(ctx context.Context, r kind.Rand, options kind.Options) (kind.Maker, error) {
	return openMaker(ctx, r, options)
}

func openMaker(ctx context.Context, r kind.Rand, options kind.Options) (_ *maker, err error) {
	m := new(maker)
	if m.look, err = openLooks(r, options); err != nil {
		return nil, err
	}
	if m.photos, err = corpus.OpenPhotos(ctx, options); err != nil {
		return nil, err
	}
	if m.stylist, err = stylist.Open(ctx, options); err != nil {
		return nil, err
	}
	if options.Defences == kind.Hardened && len(options.Models) > 0 {
		if m.attack, err = perturb.Compile(ctx, r, options, perturb.Mixture(1+options.Layout.Columns, attackSide)); err == nil {
			m.screen, err = openScreen(ctx, options)
		}
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// A draft is a challenge before it is put together.
type draft struct {
	look    look
	content *image.RGBA
	rows    []*row
}

func (m *maker) Make(streams []kind.Rand) ([]challenge.Challenge, error) {
	drafts, err := m.draw(streams)
	made := make([]challenge.Challenge, len(drafts))
	for i := 0; i < len(drafts) && err == nil; i++ {
		made[i], err = drafts[i].encode(streams[i])
	}
	return made, err
}

func (m *maker) draw(streams []kind.Rand) ([]draft, error) {
	drafts := make([]draft, len(streams))
	var rows []*row
	var orders []stylist.Order
	for i, r := range streams {
		photo, err := m.photos.Draw(r, r.Pick(m.photos.Classes), 1)
		if err != nil {
			return nil, err
		}
		l := m.look(r)
		drafts[i] = draft{l, filter.Square(filter.OnWhite(photo[0]), referenceSide), l.drawRows(r)}
		for _, row := range drafts[i].rows {
			rows, orders = append(rows, row), append(orders, row.order(drafts[i].content))
		}
	}
	references, err := m.stylist.Restyle(orders...)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		if row.reference = references[i]; row.sources[row.answer].whole {
			draw.DrawMask(row.reference, row.reference.Rect, row.style, image.Point{}, image.NewUniform(color.Alpha{170}), image.Point{}, draw.Over)
		}
	}
	if m.screen != nil {
		err = m.screen.choose(rows)
	}
	if err == nil && m.attack != nil {
		err = harden(m.attack, rows)
	}
	return drafts, err
}

func (m *maker) Close() error {
	return errors.Join(m.stylist.Close(), m.screen.close(), m.attack.Close())
}
