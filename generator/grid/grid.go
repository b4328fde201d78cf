// Package grid makes challenges in which the visitor picks the photos of one class among nine.
package grid

import (
	"context"
	"errors"
	"image"
	"slices"

	"gestalt/generator/corpus"
	"gestalt/generator/kind"
	"gestalt/generator/perturb"
	"gestalt/generator/texture"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// Kind describes grid challenges.
func Kind() kind.Kind {
	return kind.Kind{
		Name: "grid", Open: open, UsesPhotos: true, VariesLook: true,
		Models:     []models.Name{models.ResNet18, models.ResNet50},
		Screens:    []models.Name{"vit-tiny"},
		Noise:      kind.Noise{Method: kind.MAPFN, Epsilon: 16, Rounds: 8},
		PaperNoise: kind.Noise{Method: kind.PGD, Epsilon: 8, Rounds: 10},
		Layout:     kind.Layout{Rows: 3, Columns: 3},
		PerCall:    map[models.Device]int{models.CPU: 1, models.CUDA: 16},
	}
}

type maker struct {
	shape
	photos *corpus.Photos
	look   func(kind.Rand) look
	plain  bool
	// These two may be nil.
	attack *models.Session
	screen *screen
}

func open(ctx context.Context, r kind.Rand, options kind.Options) (kind.Maker, error) {
	photos, err := corpus.OpenPhotos(ctx, options)
	if err != nil {
		return nil, err
	}
	m := &maker{shape: shape(options.Layout), photos: photos, plain: options.Defences == kind.Plain}
	fields := texture.Stock(r, options, 8)
	m.look = kind.Looks(r, options, func(r kind.Rand) look { return drawLook(r, fields) })
	if options.Defences == kind.Hardened {
		if m.attack, err = perturb.Compile(ctx, r, options, perturb.Mixture(m.tiles(), tileSide)); err == nil {
			m.screen, err = openScreen(ctx, options, photos)
		}
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// A draft is a challenge on its way. Its first class is the subject.
type draft struct {
	r       kind.Rand
	look    look
	classes []corpus.Class
	answer  []int
	// photos and tiles are in the order in which they are shown.
	photos, tiles []*image.RGBA
	result        *challenge.Challenge
}

// fill draws the photos. The decoys come from few classes, so that the answer is
// not simply the only tiles that resemble each other.
func (m *maker) fill(d *draft) error {
	counts := make([]int, len(d.classes))
	counts[0] = len(d.answer)
	for left := m.tiles() - counts[0]; left > 0; {
		if i := 1 + d.r.IntN(len(counts)-1); counts[i] < m.most() {
			counts[i], left = counts[i]+1, left-1
		}
	}
	var photos []*image.RGBA
	for i, class := range d.classes {
		drawn, err := m.photos.Draw(d.r, class, counts[i])
		if err != nil {
			return err
		}
		photos = append(photos, drawn...)
	}
	decoys := slices.DeleteFunc(d.r.Perm(m.tiles()), func(place int) bool { return slices.Contains(d.answer, place) })
	d.photos = make([]*image.RGBA, m.tiles())
	for i, place := range slices.Concat(d.answer, decoys) {
		d.photos[place] = photos[i]
	}
	return nil
}

// Make crops and hardens the photos anew while the screen sees through them, up to [tries] times.
// It keeps the photos: those that a screen finds hard are the ones that people dispute.
func (m *maker) Make(streams []kind.Rand) (_ []challenge.Challenge, err error) {
	made := make([]challenge.Challenge, len(streams))
	var due []*draft
	for i, r := range streams {
		due = append(due, &draft{r: r, look: m.look(r), classes: r.Some(m.photos.Classes, 3+r.IntN(2)), answer: m.drawAnswer(r), result: &made[i]})
		if err := m.fill(due[i]); err != nil {
			return nil, err
		}
	}
	for try := 1; len(due) > 0 && err == nil; try++ {
		if err = m.render(due); err != nil || m.screen == nil || try == tries {
			break
		}
		due, err = m.screen.seenThrough(due)
	}
	return made, err
}

func (m *maker) render(drafts []*draft) (err error) {
	for _, d := range drafts {
		d.tiles = nil
		for _, photo := range d.photos {
			v := natural(photo)
			if !m.plain {
				v = d.look.view(d.r, photo)
			}
			d.tiles = append(d.tiles, v.render(photo))
		}
	}
	if m.attack != nil {
		err = m.harden(drafts)
	}
	for i := 0; i < len(drafts) && err == nil; i++ {
		*drafts[i].result, err = m.encode(drafts[i])
	}
	return err
}

func (m *maker) Close() error { return errors.Join(m.attack.Close(), m.screen.close()) }
