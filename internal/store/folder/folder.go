// Package folder is a store in a local folder.
package folder

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A Store is the folder's path. It implements [gestalt/internal/store.Store].
type Store string

func (s Store) path(key string) (string, error) {
	local, err := filepath.Localize(key)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: key, Err: fs.ErrInvalid}
	}
	return filepath.Join(string(s), local), nil
}

// Get reads an object.
func (s Store) Get(_ context.Context, key string) ([]byte, error) {
	path, err := s.path(key)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Put writes an object.
func (s Store) Put(_ context.Context, key string, data []byte) error {
	return s.write(key, data, os.Rename)
}

// Create writes an object once.
func (s Store) Create(ctx context.Context, key string, data []byte) error {
	err := s.write(key, data, os.Link)
	if errors.Is(err, fs.ErrExist) {
		if present, _ := s.Get(ctx, key); bytes.Equal(present, data) {
			return nil
		}
	}
	return err
}

// write fills a hidden file, and then gives it its name.
func (s Store) write(key string, data []byte, name func(from, to string) error) error {
	path, err := s.path(key)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := name(file.Name(), path); err != nil {
		return err
	}
	return syncFolder(dir)
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" { // which has no such call
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// List names the objects below a prefix.
func (s Store) List(_ context.Context, prefix string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(string(s), prefix))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var keys []string
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name()[0] != '.' {
			keys = append(keys, prefix+entry.Name())
		}
	}
	return keys, err
}

// Delete removes objects, and the folders of batches that this leaves empty.
func (s Store) Delete(_ context.Context, keys ...string) error {
	for _, key := range keys {
		path, err := s.path(key)
		if err != nil {
			return err
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if strings.Count(key, "/") > 2 { // shallower folders have concurrent writers
			_ = os.Remove(filepath.Dir(path))
		}
	}
	return nil
}
