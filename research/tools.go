package main

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"

	"github.com/kovidgoyal/imaging"
)

// python has uv run a script in models/train, and returns what it printed.
func python(ctx context.Context, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "uv", append([]string{"run", "--quiet"}, arguments...)...)
	command.Dir, command.Stderr = "models/train", os.Stderr
	// Without these, glibc hands each large tensor back to the kernel, which would slow PyTorch by a third.
	command.Env = append(os.Environ(), "PYTHONPATH=.", "MALLOC_MMAP_THRESHOLD_=4000000000", "MALLOC_TRIM_THRESHOLD_=4000000000")
	printed, err := command.Output()
	return string(printed), err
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
