package batch_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/internal/must"
	"gestalt/internal/state/statetest"
)

func storedFiles(d statetest.Deployment) (paths []string) {
	_ = filepath.WalkDir(filepath.Join(d.Dir, "store"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestVerifyNamesAnyFileThatChanges(t *testing.T) {
	d := statetest.New(t)
	id := d.Publish("text", 3).ID
	paths := storedFiles(d)
	if len(paths) != 4+2+1 {
		t.Fatalf("want 4 bundles, 2 pages and a manifest: %q", paths)
	}
	verify := func() error {
		m, err := d.Manifest(t.Context(), id)
		if err != nil {
			return err
		}
		return errors.Join(must.Get(m.Verify(t.Context(), d.Store))...)
	}
	for _, path := range paths {
		original := must.Get(os.ReadFile(path))
		for at := 0; at < len(original); at += 7 {
			changed := slices.Clone(original)
			changed[at] ^= 1
			must.Do(os.WriteFile(path, changed, 0o600))
			if err := verify(); err == nil || !strings.Contains(err.Error(), filepath.Base(path)) {
				t.Fatalf("byte %d of %s changed, and verify gave %v", at, path, err)
			}
		}
		must.Do(os.WriteFile(path, original, 0o600))
	}
	must.Do(verify())
}

func TestAnInterruptedBatchLeavesNothing(t *testing.T) {
	d := statetest.New(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	halfway := func(yield func(challenge.Challenge, error) bool) {
		statetest.Filler("text", 150)(yield)
		if len(storedFiles(d)) < 128 || len(must.Get(batch.List(ctx, d.Store))) > 0 {
			t.Error("want two pages of bundles stored, and no batch yet")
		}
		interrupt()
	}
	err := batch.Publish(ctx, d.Store, must.Get(d.GeneratorKey(ctx)).Signing(), &batch.Manifest{ID: "cut"}, 2, halfway)
	if left := storedFiles(d); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and %d files are left", err, len(left))
	}
}

func TestASecondRunUnderOneNameChangesNothing(t *testing.T) {
	d := statetest.New(t)
	id := d.Publish("text", 70).ID
	before := storedFiles(d)
	err := batch.Publish(t.Context(), d.Store, must.Get(d.GeneratorKey(t.Context())).Signing(), &batch.Manifest{ID: id}, 1, statetest.Filler("text", 71))
	if !errors.Is(err, fs.ErrExist) || !slices.Equal(storedFiles(d), before) {
		t.Errorf("got %v, with %d files in place of %d", err, len(storedFiles(d)), len(before))
	}
}

func TestAnotherHomesBatchIsRefused(t *testing.T) {
	ours, theirs := statetest.New(t), statetest.New(t)
	if _, err := batch.Load(t.Context(), theirs.Store, ours.Keys.Signers, theirs.Publish("text", 1).ID); err == nil {
		t.Error("it loaded")
	}
}
