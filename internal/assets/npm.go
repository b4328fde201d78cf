package assets

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gestalt/internal/progress"
)

// NPM is some files of npm packages. No package script runs.
type NPM struct {
	Packages []string // name@version
	Files    []string // paths inside the packages; each is saved under its base name
	Bytes    int64    // of all the packages
}

// Size implements [Source].
func (n NPM) Size() int64 { return n.Bytes }

// Fetch implements [Source].
func (n NPM) Fetch(ctx context.Context, dir string, bar *progress.Bar) error {
	pack := []string{"npm", "pack", "--ignore-scripts", "--loglevel=error", "--no-update-notifier", "--cache=scratch"}
	return client{append(pack, n.Packages...), "Node.js 26", "*.tgz", func(archive string) error { return n.extract(archive, dir) }}.fetch(ctx, dir, bar)
}

func (n NPM) extract(archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	entries := tar.NewReader(unzipped)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if slices.ContainsFunc(n.Files, func(name string) bool { return header.Name == "package/"+name }) {
			if err := save(filepath.Join(dir, path.Base(header.Name)), entries); err != nil {
				return err
			}
		}
	}
}
