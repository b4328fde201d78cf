package main

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dchest/captcha"
	"github.com/mojocn/base64Captcha"
	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/generator/export"
	"gestalt/generator/kind"
	"gestalt/generator/text"
	"gestalt/internal/challenge"
)

// A peer is another Go CAPTCHA, at the size of Gestalt's text. Its answers keep
// to Gestalt's alphabet, so that the same readers apply.
type peer struct {
	name, alphabet string
	draw           func(r kind.Rand, answer string) (io.WriterTo, error)
}

func peers(digits string) []peer {
	const lines = base64Captcha.OptionShowHollowLine | base64Captcha.OptionShowSlimeLine | base64Captcha.OptionShowSineLine
	driver := base64Captcha.NewDriverString(80, 240, 5, lines, 6, string(text.Alphabet), nil, nil, nil)
	return []peer{
		{"dchest", digits, func(r kind.Rand, answer string) (io.WriterTo, error) {
			values := bytes.Map(func(digit rune) rune { return digit - '0' }, []byte(answer))
			return captcha.NewImage(strconv.Itoa(r.Int()), values, 240, 80), nil
		}},
		{"base64captcha", string(text.Alphabet), func(_ kind.Rand, answer string) (io.WriterTo, error) { return driver.DrawCaptcha(answer) }},
	}
}

// make returns a challenge as a white page shows it.
func (p peer) make(r kind.Rand) (c challenge.Challenge, err error) {
	var answer strings.Builder
	for range 5 + r.IntN(2) {
		answer.WriteByte(r.Pick([]byte(p.alphabet)))
	}
	var file bytes.Buffer
	drawn, err := p.draw(r, answer.String())
	if err == nil {
		_, err = drawn.WriteTo(&file)
	}
	if err != nil {
		return c, err
	}
	picture, err := png.Decode(&file)
	if err != nil {
		return c, err
	}
	page := image.NewRGBA(picture.Bounds())
	draw.Draw(page, page.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(page, page.Rect, picture, image.Point{}, draw.Over)
	file.Reset()
	err = png.Encode(&file, page)
	return challenge.New(text.Question(), challenge.Answer{Typed: answer.String()}, file.Bytes(), ".png"), err
}

func (l *lab) peersCommand() *cobra.Command {
	var count int
	var digits string
	command := experiment("peers DIR", "Write an export of each Go peer, for `gestalt audit --export`", func(_ context.Context, args []string) error {
		for _, p := range peers(digits) {
			r := kind.NewRand([32]byte(generator.PublicSeeds(p.name).Challenges))
			_, err := export.Write(filepath.Join(args[0], p.name), map[string]string{"peer": p.name}, func(yield func(challenge.Challenge, error) bool) {
				for i := 0; i < count && yield(p.make(r)); i++ { //nolint:revive // yield does the work
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	command.Flags().IntVar(&count, "count", 1100, "how many challenges of each")
	command.Flags().StringVar(&digits, "digits", "23679", "those that dchest/captcha draws; the default ones are in Gestalt's alphabet")
	return command
}
