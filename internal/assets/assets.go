// Package assets keeps the per-user cache of files that arrive on first use:
// ONNX Runtime, pretrained weights, fonts and the starter pictures.
package assets

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gestalt/internal/progress"
)

// An Asset is a flat folder of files with a pinned hash.
type Asset struct {
	Name string
	// SHA256 covers the folder's files, joined in name order.
	SHA256 string
	Source Source
}

// A Source writes an asset's files into an empty folder.
type Source interface {
	// Size is the number of bytes to download, or 0 if there is no download.
	Size() int64
	Fetch(ctx context.Context, dir string, bar *progress.Bar) error
}

// A Cache is a folder of assets. Several processes may share one.
type Cache struct {
	Dir      string
	Progress io.Writer
}

// OpenCache returns the cache that GESTALT_CACHE names, or else the configured
// one, or else this user's.
func OpenCache(configured string, progress io.Writer) (Cache, error) {
	dir := cmp.Or(os.Getenv("GESTALT_CACHE"), configured)
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("%w; set GESTALT_CACHE to a folder for models and fonts", err)
		}
		dir = filepath.Join(user, "gestalt")
	}
	dir, err := filepath.Abs(dir)
	return Cache{Dir: dir, Progress: progress}, err
}

// Folder is the asset's folder below the cache. It changes with the hash, so
// that two releases can share a cache.
func (a Asset) Folder() string { return a.Name + "-" + a.SHA256[:12] }

// Get returns the asset's folder, fetching it if it is absent. The hash is
// checked on every call. An asset that is present needs no network and no
// write access.
func (c Cache) Get(ctx context.Context, a Asset) (string, error) {
	dir := filepath.Join(c.Dir, a.Folder())
	sum, err := hashFolder(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err := c.install(ctx, a, dir); err != nil {
			return "", fmt.Errorf("fetching %s: %w\nWithout a network, run `gestalt fetch` on another machine and point GESTALT_CACHE at a copy of its cache", a.Name, err)
		}
		return dir, nil
	}
	if err != nil {
		return "", err
	}
	if sum != a.SHA256 {
		return "", fmt.Errorf("%s does not match its pinned hash; delete that folder to fetch it again", dir)
	}
	return dir, nil
}

func (c Cache) install(ctx context.Context, a Asset, dir string) error {
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(c.Dir, ".partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	staged := filepath.Join(scratch, "files")
	if err := os.Mkdir(staged, 0o755); err != nil {
		return err
	}
	var bar *progress.Bar
	if size := a.Source.Size(); size > 0 {
		bar = progress.Bytes(c.Progress, "Downloading "+a.Name, size)
		defer bar.Exit() //nolint:errcheck // only draws
	}
	if err := a.Source.Fetch(ctx, staged, bar); err != nil {
		return err
	}
	sum, err := hashFolder(staged)
	if err != nil {
		return err
	}
	if sum != a.SHA256 {
		return fmt.Errorf("its SHA-256 is %s, but %s is pinned", sum, a.SHA256)
	}
	// The folder appears whole or not at all. If another process got there
	// first, its copy passed the same check.
	if err := os.Rename(staged, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func hashFolder(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, entry := range entries {
		if entry.Name()[0] == '.' { // left by file managers
			continue
		}
		file, err := os.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func save(path string, r io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, r)
	return errors.Join(err, file.Sync(), file.Close())
}
