package corpus

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"

	"gestalt/internal/challenge"
)

// remember returns what the finder made of a picture before, from a folder of the cache, or else
// has write make it. The cache may be read-only, and whatever read refuses is made again.
func remember[T any](folder string, picture *image.RGBA, read func(io.Reader) (T, error), write func(io.Writer) error) (T, error) {
	file := filepath.Join(folder, fmt.Sprintf("%s-%d", challenge.Hash(picture.Pix), picture.Rect.Dx()))
	data, _ := os.ReadFile(file)
	kept, err := read(bytes.NewReader(data))
	if err == nil {
		return kept, nil
	}
	var made bytes.Buffer
	if err := write(&made); err != nil {
		return kept, err
	}
	if os.MkdirAll(folder, 0o700) == nil {
		_ = os.WriteFile(file, made.Bytes(), 0o600)
	}
	return read(&made)
}
