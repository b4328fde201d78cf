package main

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"github.com/kovidgoyal/imaging"

	"gestalt/models"
)

// python has uv run a script beside the checkout's training code, and returns what it printed.
func python(ctx context.Context, threads int, arguments ...string) ([]byte, error) {
	printed, _, err := models.Trainer("models").Run(ctx, threads, arguments...)
	return printed, err
}

// saveSheet writes pictures of one size in rows.
func saveSheet(path string, columns int, pictures []*image.RGBA) error {
	const gap = 4
	cell := pictures[0].Rect.Size().Add(image.Pt(gap, gap))
	sheet := imaging.New(columns*cell.X-gap, (len(pictures)+columns-1)/columns*cell.Y-gap, color.White)
	for i, picture := range pictures {
		draw.Draw(sheet, picture.Rect.Add(image.Pt(i%columns*cell.X, i/columns*cell.Y)), picture, image.Point{}, draw.Src)
	}
	return imaging.Save(sheet, path, imaging.JPEGQuality(88))
}
