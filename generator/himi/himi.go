// Package himi turns objects into two-tone pictures. It follows HiMI, from Li et
// al., "MI-CAPTCHA: Enhance the Security of CAPTCHA Using Mooney Images".
package himi

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"

	"gestalt/generator/corpus"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/internal/challenge"
	"gestalt/models"
	"gestalt/models/graph"
)

// CQNet reduces a picture to 32 colours and to two.
const CQNet models.Name = "cqnet"

// Models lists what a [Studio] loads.
func Models() []models.Name { return []models.Name{CQNet, corpus.Finder} }

// A Studio has objects, and the means to draw them. It is safe for concurrent use.
type Studio struct {
	*corpus.Objects
	net *models.Session
}

// Open indexes the photos and loads the models.
func Open(ctx context.Context, options kind.Options) (*Studio, error) {
	objects, err := corpus.OpenObjects(ctx, options)
	if err != nil {
		return nil, err
	}
	s := &Studio{Objects: objects}
	if s.net, err = options.Compile(ctx, CQNet, quantise); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// quantise gives each pixel's colour number at 5 bits and at 1.
func quantise(g *graph.Graph, net *graph.Model) graph.Value {
	logits := g.Call(net, "output", g.Input(3, 0, 0))
	best := func(from, to int64) graph.Value {
		return g.OpWith("ArgMax", graph.Int("axis", 1), g.Op("Slice", logits, g.Ints(from), g.Ints(to), g.Ints(1)))
	}
	both := g.OpWith("Concat", graph.Int("axis", 1), best(0, 32), best(32, 34))
	return g.Op("CastLike", both, g.Scalar(0))
}

// Close frees the models.
func (s *Studio) Close() error { return errors.Join(s.net.Close(), s.Objects.Close()) }

// Quantise returns each pixel's colour number at 5 bits, and whether it is light
// at 1 bit. The picture's sides must be multiples of 4.
func (s *Studio) Quantise(picture *image.RGBA) (colours, light plane.Plane, err error) {
	numbers, err := s.net.Run(models.FromPictures(picture))
	if err != nil {
		return colours, light, err
	}
	w, h := picture.Rect.Dx(), picture.Rect.Dy()
	return plane.Plane{W: w, H: h, Pix: numbers.Data[:w*h]}, plane.Plane{W: w, H: h, Pix: numbers.Data[w*h:]}, nil
}

// Graph quantises a view, and returns the graph of its clusters.
func (s *Studio) Graph(v View) (*Graph, error) {
	colours, light, err := s.Quantise(v.Photo)
	if err != nil {
		return nil, err
	}
	return NewGraph(colours, light, v.Mask), nil
}

// Paper is HiMI as published. It returns the content pixels.
func (s *Studio) Paper(r kind.Rand, v View, alpha, beta float64) (plane.Plane, error) {
	g, err := s.Graph(v)
	if err != nil {
		return plane.Plane{}, err
	}
	g.Thin(r, alpha, math.MaxInt)
	return g.Scatter(r, beta), nil
}

// Polarise makes content black or white, at random, and returns brightness.
func Polarise(r kind.Rand, content plane.Plane) plane.Plane {
	if r.IntN(2) == 0 {
		return content.Not()
	}
	return content
}

// Encode makes a picture a challenge's bundle: a 1-bit PNG, or a JPEG for plain twins.
func Encode(question challenge.Question, picked []int, picture *image.RGBA, defences kind.Defences) (challenge.Challenge, error) {
	answer := challenge.Answer{Picked: picked}
	if defences == kind.Plain {
		return kind.JPEG(question, answer, picture)
	}
	tones := image.NewPaletted(picture.Rect, color.Palette{color.Black, color.White})
	for i := range tones.Pix {
		tones.Pix[i] = picture.Pix[4*i+1] / 128
	}
	var bundle bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&bundle, tones); err != nil {
		return challenge.Challenge{}, err
	}
	question.Width, question.Height = picture.Rect.Dx(), picture.Rect.Dy()
	return challenge.New(question, answer, bundle.Bytes(), ".png"), nil
}

// Each makes one challenge from each stream, drawing again where a class falls short.
func Each(streams []kind.Rand, one func(kind.Rand) (challenge.Challenge, error)) (made []challenge.Challenge, _ error) {
	for _, r := range streams {
		c, err := corpus.Retry(func() (challenge.Challenge, error) { return one(r) })
		if err != nil {
			return nil, err
		}
		made = append(made, c)
	}
	return made, nil
}
