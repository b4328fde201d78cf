package upload

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"gestalt/internal/batch"
	"gestalt/internal/must"
	"gestalt/internal/store/folder"
)

func TestAnUploadReplacesTheLastAndComesBackWhole(t *testing.T) {
	s := folder.Store(t.TempDir())
	for _, files := range []map[string]string{
		{"bus/1.jpg": "a", "bus/2.jpg": "b"},
		{"bus/1.jpg": "a", "feu tricolore/é #1.jpg": "c", "car/copy.jpg": "c"},
	} {
		tree, dir := fstest.MapFS{}, t.TempDir()
		var paths []string
		for name, content := range files {
			tree[name], paths = &fstest.MapFile{Data: []byte(content)}, append(paths, filepath.Join(dir, name))
		}
		must.Do(os.CopyFS(dir, tree))
		must.Do(Put(t.Context(), s, "photos", dir, paths, func() {}))

		inputs := must.Get(Present(t.Context(), s))
		if inputs != (batch.Inputs{Photos: Uploaded}) {
			t.Fatalf("present: %+v", inputs)
		}
		back := must.Get(Resolve(t.Context(), s, inputs, t.TempDir())).Photos
		got := map[string]string{}
		for _, path := range must.Get(filepath.Glob(filepath.Join(back, "*", "*"))) {
			got[filepath.ToSlash(must.Get(filepath.Rel(back, path)))] = string(must.Get(os.ReadFile(path)))
		}
		if stored := must.Get(s.List(t.Context(), filePrefix("photos"))); !maps.Equal(got, files) || len(stored) != 2 {
			t.Errorf("got %q from %d objects", slices.Collect(maps.Keys(got)), len(stored))
		}
	}
}
