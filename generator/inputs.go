package generator

import (
	"context"
	"os"

	"gestalt/generator/corpus"
	"gestalt/generator/kind"
	"gestalt/generator/text"
	"gestalt/internal/batch"
	"gestalt/internal/store"
	"gestalt/internal/upload"
)

// InputFiles checks the folders as a batch would, and returns the files that a
// batch could use, under the name of each folder's flag.
func InputFiles(ctx context.Context, inputs batch.Inputs, warn func(string)) (_ map[string][]string, err error) {
	files := map[string][]string{}
	if inputs.Photos != "" {
		photos, err := corpus.OpenPhotos(ctx, kind.Options{Inputs: inputs, Warn: warn})
		if err != nil {
			return nil, err
		}
		files["photos"] = photos.Files()
	}
	if inputs.Styles != "" {
		if files["styles"], err = corpus.StyleFiles(inputs.Styles, warn); err != nil {
			return nil, err
		}
	}
	if inputs.Fonts != "" {
		if files["fonts"], err = text.FontFiles(inputs.Fonts); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// WithUploads calls work with a job whose uploaded inputs are local folders,
// which are deleted afterwards.
func (j Job) WithUploads(ctx context.Context, from store.Store, work func(Job) error) error {
	downloads, err := os.MkdirTemp("", "gestalt-inputs-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(downloads)
	if j.named = j.Inputs; !j.Kind.UsesPhotos {
		j.Photos = ""
	}
	if j.Inputs, err = upload.Resolve(ctx, from, j.Inputs, downloads); err != nil {
		return err
	}
	return work(j)
}
