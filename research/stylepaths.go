package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kovidgoyal/imaging"
	"github.com/spf13/cobra"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/stylist"
	"gestalt/generator/texture"
	"gestalt/internal/must"
)

func (l *lab) stylePathsCommand() *cobra.Command {
	command := experiment("style-paths SHEET", "Time both style paths beside PyTorch, and draw content, style, Gatys and fast in rows", func(ctx context.Context, args []string) error {
		orders, err := l.styleOrders(ctx)
		if err != nil {
			return err
		}
		gatys, err := stylist.OpenGatys(ctx, l.job.Options)
		if err != nil {
			return err
		}
		defer gatys.Close()
		fast, err := stylist.Open(ctx, l.job.Options)
		if err != nil {
			return err
		}
		defer fast.Close()
		var sheet []*image.RGBA
		var took [2][]time.Duration
		table("Content loss, and style loss.", "row", "untouched", "Gatys", "fast")
		for i, order := range orders {
			pictures := []*image.RGBA{order.Style, order.Content}
			for p, path := range []stylist.Stylist{gatys, fast} {
				var made []*image.RGBA
				for range []int{1, 20}[p] {
					started := time.Now()
					if made, err = path.Restyle(order); err != nil {
						return err
					}
					took[p] = append(took[p], time.Since(started))
				}
				pictures = append(pictures, made...)
			}
			cells, seen := []any{i + 1}, must.Get(gatys.See(pictures...))
			for _, made := range seen[1:] {
				content, style := made.Losses(seen[1], seen[0])
				cells = append(cells, fmt.Sprintf("%.2f, %.3f", content, style))
			}
			row(cells...)
			sheet = append(sheet, order.Content, order.Style, pictures[2], pictures[3])
		}
		peer, err := pytorchGatys(ctx, orders[0])
		if err != nil {
			return err
		}
		table("The median time for one picture, on one core.", "path", "time", "times as fast")
		for i, times := range [][]time.Duration{{peer}, took[0], took[1]} {
			median := slices.Sorted(slices.Values(times))[len(times)/2]
			row([]string{"Gatys in PyTorch", "Gatys in Go", "fast"}[i], median.Round(100*time.Microsecond), fmt.Sprintf("%.1f", float64(peer)/float64(median)))
		}
		return saveSheet(args[0], 4, sheet)
	})
	command.Flags().StringVar(&l.job.Styles, "styles", "", "a `folder` of styles (default procedural ones)")
	return command
}

func (l *lab) styleOrders(ctx context.Context) (orders []stylist.Order, _ error) {
	const side = 144
	r := kind.NewRand([32]byte{2})
	photos, err := corpus.OpenPhotos(ctx, l.job.Options)
	if err != nil {
		return nil, err
	}
	var styles []image.Image
	for _, shade := range []texture.Shade{
		texture.MotifNamed("spiral").Draw(r, texture.DrawManner(r)), texture.MotifNamed("honeycomb").Draw(r, texture.DrawManner(r)),
		texture.Procedural(r, 1)[0].Shade(r.Around(math.Pi), 1.2),
	} {
		styles = append(styles, texture.DrawPalette(r, 0.6).Paint(shade, side, side))
	}
	if l.job.Styles != "" {
		if styles, err = corpus.Styles(r, l.job.Styles, 3, side, l.job.Warn); err != nil {
			return nil, err
		}
	}
	for _, style := range styles {
		photo, err := photos.Draw(r, r.Pick(photos.Classes), 1)
		if err != nil {
			return nil, err
		}
		orders = append(orders, stylist.Order{Content: filter.Square(filter.OnWhite(photo[0]), side), Style: filter.RGBA(style), Strength: 0.7, Smoothing: 1})
	}
	return orders, nil
}

func pytorchGatys(ctx context.Context, order stylist.Order) (time.Duration, error) {
	dir, err := os.MkdirTemp("", "gestalt-research-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	content, style := filepath.Join(dir, "content.png"), filepath.Join(dir, "style.png")
	if err := errors.Join(imaging.Save(order.Content, content), imaging.Save(order.Style, style)); err != nil {
		return 0, err
	}
	printed, err := python(ctx, 1, "gatys.py", content, style)
	if err != nil {
		return 0, err
	}
	seconds, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
	return time.Duration(seconds * float64(time.Second)), err
}
