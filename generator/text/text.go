// Package text makes challenges in which the visitor types five or six characters.
package text

import (
	"context"
	"errors"
	"image"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/perturb"
	"gestalt/generator/stylist"
	"gestalt/generator/texture"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// Kind describes text challenges.
func Kind() kind.Kind {
	return kind.Kind{
		Name: "text", Open: open, VariesLook: true,
		Renderers:  []models.Name{stylist.Net},
		Models:     []models.Name{models.ReaderStrided, models.ReaderResidual, "reader-pooled", "reader-seasoned"},
		Screens:    []models.Name{"reader-dense", "reader-recurrent", "reader-mixer"},
		Noise:      kind.Noise{Method: kind.MAPFN, Epsilon: 116, Rounds: 7},
		PaperNoise: kind.Noise{Method: kind.MAPFN, Epsilon: 16, Rounds: 8},
		PerCall:    map[models.Device]int{models.CPU: 2, models.CUDA: 256},
	}
}

// Question is the same for every challenge.
func Question() challenge.Question {
	return challenge.Question{Kind: "text", Prompt: "Type the characters that you see"}
}

type maker struct {
	look         func(kind.Rand) look
	plain, paper bool
	stylist      stylist.Stylist
	// attack maps pictures and CTC targets to hardened pictures. It may be nil.
	attack *models.Session
	screen *screen
}

func open(ctx context.Context, r kind.Rand, options kind.Options) (_ kind.Maker, err error) {
	if options.Fonts == "" {
		if options.Fonts, err = options.Cache.Get(ctx, Fonts()); err != nil {
			return nil, err
		}
	}
	faces, err := loadFonts(options.Fonts)
	if err != nil {
		return nil, err
	}
	var styles []*texture.Field
	if options.Styles != "" {
		pictures, err := corpus.Styles(r, options.Styles, 12, texture.Size, options.Warn)
		if err != nil {
			return nil, err
		}
		for _, picture := range pictures {
			styles = append(styles, texture.FromImage(picture))
		}
	}
	m := &maker{plain: options.Defences == kind.Plain, paper: options.Paper}
	fields := append(texture.Stock(r, options, 12), styles...)
	m.look = kind.Looks(r, options, func(r kind.Rand) look { return drawLook(r, faces, fields) })
	if m.stylist, err = stylist.Open(ctx, options); err != nil {
		return nil, err
	}
	if options.Defences == kind.Hardened {
		if m.attack, err = perturb.Compile(ctx, r, options, perturb.Plan{GoalShape: Alphabet.TargetShape(), Confined: true}); err == nil {
			m.screen, err = openScreen(ctx, options)
		}
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Make draws a word again, in a new picture, for as long as the screen reads it.
// So screening does not make some answers likelier than others.
func (m *maker) Make(streams []kind.Rand) ([]challenge.Challenge, error) {
	made := make([]challenge.Challenge, len(streams))
	var due []draft
	for i, r := range streams {
		l := m.look(r)
		due = append(due, draft{r: r, look: l, word: l.drawWord(r), result: &made[i]})
	}
	for len(due) > 0 {
		var err error
		if due, err = m.try(due); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// try makes one picture of each draft, and returns those that need another.
func (m *maker) try(drafts []draft) (again []draft, err error) {
	if err = m.render(drafts); err == nil && m.screen != nil {
		drafts, again, err = m.screen.sound(drafts)
	}
	if err == nil && m.attack != nil && len(drafts) > 0 {
		err = m.harden(drafts)
	}
	if err == nil && m.screen != nil {
		read, err := m.screen.pass(drafts)
		return append(again, read...), err
	}
	for i := 0; i < len(drafts) && err == nil; i++ {
		err = drafts[i].encode(1)
	}
	return nil, err
}

func (m *maker) render(drafts []draft) error {
	if m.plain {
		for i, d := range drafts {
			drafts[i].clean = d.plain()
		}
		return nil
	}
	orders := make([]stylist.Order, len(drafts))
	for i := range drafts {
		d := &drafts[i]
		d.reach = make([]float32, width*height)
		d.clean = d.look.render(d.r, d.word, d.reach)
		orders[i] = d.look.order(d.r, d.clean)
	}
	restyled, err := m.stylist.Restyle(orders...)
	for i := range restyled {
		plug(drafts[i].clean, restyled[i])
	}
	return err
}

func (m *maker) harden(drafts []draft) error {
	answers, pictures := make([]string, len(drafts)), make([]*image.RGBA, len(drafts))
	reach := models.NewTensor(len(drafts), 1, height, width)
	for i, d := range drafts {
		answers[i], pictures[i] = d.answer, filter.RGBA(d.clean)
		drafts[i].noisy = pictures[i]
		copy(reach.Row(i), d.reach)
	}
	for i := range reach.Data {
		if m.paper { // the paper's noise is the same everywhere
			reach.Data[i] = 1
		} else if m.screen != nil {
			reach.Data[i] *= aim
		}
	}
	hardened, err := m.attack.Run(models.FromPictures(pictures...), Alphabet.Targets(answers), reach)
	if err == nil {
		hardened.ToPictures(pictures...)
	}
	return err
}

func (m *maker) Close() error {
	return errors.Join(m.stylist.Close(), m.attack.Close(), m.screen.close())
}
