// Package upload keeps the operator's folders in the store, for generators on
// other machines.
package upload

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/internal/store"
)

const (
	// Uploaded stands, in place of a folder's path, for the one in the store.
	Uploaded = ":uploaded"

	version  = 1
	prefix   = store.Private + "inputs/"
	parallel = 8
)

// An index maps each file's path in the folder to its hash.
type index struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"`
}

func indexKey(name string) string { return prefix + name + ".json" }

func filePrefix(name string) string { return prefix + name + "/" }

// Put makes paths, which lie below dir, the uploaded folder of this name. It
// sends only the files that are new, and calls done after each one.
func Put(ctx context.Context, s store.Store, name, dir string, paths []string, done func()) error {
	present, err := s.List(ctx, filePrefix(name))
	if err != nil {
		return err
	}
	hashes := make([]string, len(paths))
	group, sending := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i, path := range paths {
		group.Go(func() error {
			defer done()
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			hashes[i] = challenge.Hash(data)
			if _, found := slices.BinarySearch(present, filePrefix(name)+hashes[i]); found {
				return nil
			}
			return s.Put(sending, filePrefix(name)+hashes[i], data)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	listed := index{version, map[string]string{}}
	for i, path := range paths {
		relative, err := filepath.Rel(dir, path)
		if err != nil {
			return err
		}
		listed.Files[filepath.ToSlash(relative)] = hashes[i]
	}
	data, err := json.Marshal(listed, json.Deterministic(true))
	if err != nil {
		return err
	}
	// The commit point: until the index is written, generators see the old folder whole.
	if err := s.Put(ctx, indexKey(name), data); err != nil {
		return err
	}
	slices.Sort(hashes)
	return s.Delete(ctx, slices.DeleteFunc(present, func(key string) bool {
		_, used := slices.BinarySearch(hashes, key[len(filePrefix(name)):])
		return used
	})...)
}

// Present returns the inputs that have been uploaded.
func Present(ctx context.Context, s store.Store) (inputs batch.Inputs, err error) {
	keys, err := s.List(ctx, prefix)
	for name, folder := range inputs.Folders() {
		if slices.Contains(keys, indexKey(name)) {
			*folder = Uploaded
		}
	}
	return inputs, err
}

// Resolve downloads the inputs that are [Uploaded] to below dir, and returns
// the inputs with their paths.
func Resolve(ctx context.Context, s store.Store, inputs batch.Inputs, dir string) (batch.Inputs, error) {
	for name, folder := range inputs.Folders() {
		if *folder == Uploaded {
			*folder = filepath.Join(dir, name)
			if err := get(ctx, s, name, *folder); err != nil {
				return inputs, fmt.Errorf("downloading the %s: %w", name, err)
			}
		}
	}
	return inputs, nil
}

func get(ctx context.Context, s store.Store, name, dir string) error {
	data, err := s.Get(ctx, indexKey(name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there are none; run `gestalt upload --%s DIR`", name)
	} else if err != nil {
		return err
	}
	var listed index
	if err := json.Unmarshal(data, &listed); err != nil || listed.Version != version {
		return fmt.Errorf("%s is not in format %d; upload them again, or upgrade gestalt", indexKey(name), version)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for path, hash := range listed.Files {
		group.Go(func() error {
			local, err := filepath.Localize(path)
			if err != nil {
				return fmt.Errorf("%q: %w", path, err)
			}
			data, err := batch.Get(ctx, s, filePrefix(name)+hash)
			if err != nil {
				return err
			}
			local = filepath.Join(dir, local)
			return errors.Join(os.MkdirAll(filepath.Dir(local), 0o700), os.WriteFile(local, data, 0o600))
		})
	}
	return group.Wait()
}
