// Package dots makes challenges in which the visitor picks the dots that lie on a thing in a two-tone picture.
package dots

import (
	"context"
	"errors"
	"fmt"
	"image"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// The widget shows a picture at two thirds of its size, so that a dot's box is 44 pixels a side.
const width, height, boxSide = 444, 520, 66

// Kind describes dots challenges.
func Kind() kind.Kind {
	return kind.Kind{
		Name: "dots", UsesPhotos: true, VariesLook: true, Renderers: himi.Models(),
		PerCall: map[models.Device]int{models.CPU: 1, models.CUDA: 1},
		Open: func(ctx context.Context, r kind.Rand, options kind.Options) (kind.Maker, error) {
			m, err := Open(ctx, r, options)
			if err != nil {
				return nil, err
			}
			if _, err := m.Scene(r); err != nil {
				return nil, errors.Join(err, m.Close())
			}
			return m, nil
		},
	}
}

// A Maker is a [kind.Maker] that can also give the masks behind its challenges.
type Maker struct {
	*himi.Studio
	look     func(kind.Rand) look
	marks    []mark
	defences kind.Defences
	paper    bool
}

// Open indexes the photos, loads the models and draws a look.
func Open(ctx context.Context, r kind.Rand, options kind.Options) (m *Maker, err error) {
	m = &Maker{look: kind.Looks(r, options, drawLook), defences: options.Defences, paper: options.Paper}
	if m.marks, err = newMarks(dots); err != nil {
		return nil, err
	}
	m.Studio, err = himi.Open(ctx, options)
	return m, err
}

// A Scene is a challenge before it is encoded.
type Scene struct {
	challenge.Question
	Picked  []int
	Picture *image.RGBA
	Mask    plane.Plane
}

// Make implements [kind.Maker].
func (m *Maker) Make(streams []kind.Rand) ([]challenge.Challenge, error) {
	return himi.Each(streams, func(r kind.Rand) (challenge.Challenge, error) {
		s, err := m.scene(r)
		if err != nil {
			return challenge.Challenge{}, err
		}
		return himi.Encode(s.Question, s.Picked, s.Picture, m.defences)
	})
}

// A plan is all that a challenge's answer depends on.
type plan struct {
	subject string
	// rival is a thing of an unlike class.
	rival corpus.Object
	spots []image.Point
	placement
}

func (m *Maker) plan(r kind.Rand) (plan, error) {
	class := r.IntN(len(m.Classes))
	p := plan{subject: m.Classes[class].Name}
	objects, err := m.DrawObjects(r, m.Classes[class], 1)
	if err == nil && !m.paper {
		p.rival, err = m.drawRival(r, class)
	}
	if err != nil {
		return p, err
	}
	var ok bool
	if p.spots, p.placement, ok = m.rules().arrange(r, objects[0]); !ok {
		return p, fmt.Errorf("the classes have %w with room for dots", corpus.ErrFew)
	}
	return p, nil
}

func (m *Maker) rules() rules {
	if m.paper {
		return paperRules
	}
	return usualRules
}

// Scene draws one challenge.
func (m *Maker) Scene(r kind.Rand) (Scene, error) {
	return corpus.Retry(func() (Scene, error) { return m.scene(r) })
}

func (m *Maker) scene(r kind.Rand) (Scene, error) {
	p, err := m.plan(r)
	if err != nil {
		return Scene{}, err
	}
	var s Scene
	if m.defences == kind.Plain {
		view := p.pose.View(width, height)
		s.Picture, s.Mask = view.Photo, view.Mask
	} else {
		var content plane.Plane
		if content, s.Mask, err = m.content(r, p); err != nil {
			return s, err
		}
		s.Picture = filter.RGBA(himi.Polarise(r, content).Image())
	}
	var options []challenge.Box
	for i, spot := range p.spots {
		m.marks[i].stamp(s.Picture, spot)
		options = append(options, challenge.Box{spot.X - boxSide/2, spot.Y - boxSide/2, boxSide, boxSide})
		if p.answer.has(i) {
			s.Picked = append(s.Picked, i)
		}
	}
	s.Question = kind.Ask("dots", "Select every dot on the ", p.subject, options, m.rules().fewest, m.rules().most)
	return s, nil
}

func (m *Maker) content(r kind.Rand, p plan) (content, mask plane.Plane, err error) {
	if m.paper {
		view := p.pose.View(width, height)
		content, err = m.Paper(r, view, r.Between(0.5, 1), r.Float64())
		return content, view.Mask, err
	}
	l := m.look(r)
	figure, err := m.Figure(r, p.pose, width, height, l.hand)
	if err != nil {
		return content, mask, err
	}
	ground, err := m.withRival(r, l, p, figure, l.patchwork(r, figure, p.spots))
	if err != nil {
		return content, mask, err
	}
	content = figure.On(ground, l.gap)
	if m.defences == kind.Hardened {
		l.breakOutline(r, content, figure.Depth, p.spots)
	}
	return content, figure.Depth.Above(0), nil
}
