package assets

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"gestalt/internal/progress"
)

// NPM is some files of npm packages. They come through the npm client, so the
// user's mirror, proxy and credentials apply. No package script runs.
type NPM struct {
	Packages []string // name@version
	Files    []string // paths inside the packages; each is saved under its base name
	Bytes    int64    // of all the packages
}

// Size implements [Source].
func (n NPM) Size() int64 { return n.Bytes }

// Fetch implements [Source].
func (n NPM) Fetch(ctx context.Context, dir string, bar *progress.Bar) error {
	work, err := os.MkdirTemp(filepath.Dir(dir), "npm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := n.pack(ctx, work, bar); err != nil {
		return err
	}
	archives, err := fs.Glob(os.DirFS(work), "*.tgz")
	if err != nil {
		return err
	}
	for _, archive := range archives {
		if err := n.extract(filepath.Join(work, archive), dir); err != nil {
			return fmt.Errorf("unpacking %s: %w", archive, err)
		}
	}
	return bar.Finish()
}

// pack leaves the packages' archives in work. npm reports no progress, so the
// bar follows the growth of a cache that is npm's for this call alone.
func (n NPM) pack(ctx context.Context, work string, bar *progress.Bar) error {
	cache := filepath.Join(work, "cache")
	args := []string{"pack", "--ignore-scripts", "--loglevel=error", "--no-update-notifier", "--cache", cache}
	command := exec.CommandContext(ctx, "npm", append(args, n.Packages...)...)
	command.Dir = work
	var complaint bytes.Buffer
	command.Stderr = &complaint
	if err := command.Start(); err != nil {
		return fmt.Errorf("%w; install Node.js 26", err)
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("npm pack: %w\n%s", err, bytes.TrimSpace(complaint.Bytes()))
			}
			return nil
		case <-time.After(200 * time.Millisecond):
			_ = bar.Set64(min(folderSize(cache), n.Bytes-1))
		}
	}
}

func folderSize(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // files come and go while npm works
			size += info.Size()
		}
		return nil
	})
	return size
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
