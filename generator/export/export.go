// Package export writes challenges to a folder, with their answers and a gallery.
package export

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"html/template"
	"iter"
	"os"
	"path/filepath"

	"gestalt/internal/challenge"
)

const (
	index, gallery = "challenges.jsonl", "index.html"
	// RecipeFile holds the settings that made an export.
	RecipeFile = "recipe.json"
	// galleryLimit keeps the page of a large export light enough to open.
	galleryLimit = 1000
)

//go:embed gallery.html
var galleryPage string

// Write makes an export in dir, and returns how many challenges it holds. It
// does not replace an earlier export. The index comes last, so a folder that has
// one is complete.
func Write(dir string, recipe any, challenges iter.Seq2[challenge.Challenge, error]) (count int, err error) {
	for _, name := range []string{index, gallery, RecipeFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return 0, fmt.Errorf("%s already holds %s; choose another --out, or delete that folder", dir, name)
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return 0, err
	}
	file, err := os.CreateTemp(dir, ".partial-")
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	lines := bufio.NewWriter(file)
	var shown []challenge.Record
	for c, err := range challenges {
		if err != nil {
			return 0, err
		}
		err = errors.Join(os.WriteFile(filepath.Join(dir, c.File), c.Bundle, 0o644), json.MarshalWrite(lines, c.Record), lines.WriteByte('\n'))
		if err != nil {
			return 0, err
		}
		if count++; count <= galleryLimit {
			shown = append(shown, c.Record)
		}
	}
	settings, err := json.Marshal(recipe, json.Deterministic(true), jsontext.Multiline(true))
	if err != nil {
		return 0, err
	}
	err = os.WriteFile(filepath.Join(dir, RecipeFile), append(settings, '\n'), 0o600)
	if err := errors.Join(err, lines.Flush(), file.Close(), writeGallery(dir, shown, count)); err != nil {
		return 0, err
	}
	return count, os.Rename(file.Name(), filepath.Join(dir, index))
}

func writeGallery(dir string, shown []challenge.Record, count int) error {
	var page bytes.Buffer
	data := map[string]any{"Shown": shown, "Count": count}
	if err := template.Must(template.New(gallery).Parse(galleryPage)).Execute(&page, data); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, gallery), page.Bytes(), 0o600)
}
