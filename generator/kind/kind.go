// Package kind is the contract between the batch pipeline and a kind of challenge.
package kind

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"

	"gestalt/internal/assets"
	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/models"
	"gestalt/models/graph"
)

// A Maker makes challenges in one batch's look.
type Maker interface {
	// Make renders, hardens and encodes one challenge for each stream. A
	// challenge depends on its own stream alone. Make is safe for concurrent use.
	Make(streams []Rand) ([]challenge.Challenge, error)
	Close() error
}

// A Kind is one kind of challenge.
type Kind struct {
	Name string
	// Open checks the inputs and draws a look from r. Bad input fails here,
	// before anything renders.
	Open func(ctx context.Context, r Rand, options Options) (Maker, error)
	// UsesPhotos means that without the operator's photos it shows the starter set.
	UsesPhotos bool
	// PhotosTellNothing means that a bot gains nothing by knowing them, so the starter set suits any site.
	PhotosTellNothing bool
	// VariesLook means that it heeds [Options.EveryLook].
	VariesLook bool
	// Renderers are the models that draw it.
	Renderers []models.Name
	// Models are what it is hardened against. The paper preset takes the first alone.
	Models []models.Name
	// Screens are the models that then try each challenge, as it would ship.
	Screens []models.Name
	// PaperNoise is zero if the paper adds none.
	Noise, PaperNoise Noise
	// The layouts are zero if the kind has only one.
	Layout, PaperLayout Layout
	// PerCall is how many challenges each device should get at a time.
	PerCall map[models.Device]int
}

// Defences says how much stands in a solver's way. For one seed, every level
// gives the same answers.
type Defences string

// The levels.
const (
	Hardened    Defences = "hardened"
	Unperturbed Defences = "no-perturb" // the look without the adversarial noise
	Plain       Defences = "plain"      // clean text, natural photos
)

// Options are all that a kind needs besides its seed.
type Options struct {
	batch.Inputs
	Defences Defences
	Noise    Noise
	Layout   Layout
	// Half, if it is 1 or 2, keeps every other photo of each class, from that one on.
	Half int
	// EveryLook draws a look for each challenge, as a bot that has the source would.
	EveryLook bool
	// Gatys restyles by optimisation, in place of the feed-forward net.
	Gatys bool
	// Paper follows the kind's paper: one model, and no filters.
	Paper           bool
	Models, Screens []models.Name
	Device          models.Device
	Cache           assets.Cache
	// Warn reports an input that is passed over.
	Warn func(message string)
}

// Looks returns what gives a challenge its look: the batch's, which is drawn from r, or
// with [Options.EveryLook] a new one from the challenge's own stream.
func Looks[L any](r Rand, options Options, draw func(Rand) L) func(Rand) L {
	if options.EveryLook {
		return draw
	}
	look := draw(r)
	return func(Rand) L { return look }
}

// Compile returns a session for a graph that is built around one model.
func (o Options) Compile(ctx context.Context, name models.Name, build func(*graph.Graph, *graph.Model) graph.Value) (*models.Session, error) {
	runtime, err := models.Open(ctx, o.Cache, o.Device)
	if err != nil {
		return nil, err
	}
	loaded, err := runtime.Load(ctx, name)
	if err != nil {
		return nil, err
	}
	g := graph.New()
	return runtime.Compile(g, build(g, loaded[0]))
}

// Ask returns a question whose options form one group.
func Ask(name, prompt, subject string, options []challenge.Box, fewest, most int) challenge.Question {
	group := challenge.Group{Min: fewest, Max: most}
	for i := range options {
		group.Options = append(group.Options, i)
	}
	return challenge.Question{
		Kind: name, Prompt: prompt + subject, Subject: subject,
		Options: options, References: []challenge.Box{}, Groups: []challenge.Group{group},
	}
}

// JPEG encodes a picture as a challenge's bundle, with no metadata.
func JPEG(question challenge.Question, answer challenge.Answer, picture image.Image) (challenge.Challenge, error) {
	var bundle bytes.Buffer
	if err := jpeg.Encode(&bundle, picture, &jpeg.Options{Quality: 80}); err != nil {
		return challenge.Challenge{}, err
	}
	question.Width, question.Height = picture.Bounds().Dx(), picture.Bounds().Dy()
	return challenge.New(question, answer, bundle.Bytes(), ".jpg"), nil
}
