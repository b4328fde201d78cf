// Package storetest checks that a store keeps the interface's promises.
package storetest

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"gestalt/internal/must"
	"gestalt/internal/store"
)

// Run tests an empty store.
func Run(t *testing.T, s store.Store) {
	t.Run("objects are written, replaced, listed and deleted", func(t *testing.T) {
		ctx := t.Context()
		if _, err := s.Get(ctx, "private/a/1"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("an absent object gave %v", err)
		}
		for _, key := range []string{"private/a/2", "private/a/1", "private/a/deeper/3", "private/ab/4"} {
			must.Do(s.Put(ctx, key, []byte("old")))
			must.Do(s.Put(ctx, key, []byte(key)))
		}
		if got := string(must.Get(s.Get(ctx, "private/a/1"))); got != "private/a/1" {
			t.Errorf("read %q", got)
		}
		if got := must.Get(s.List(ctx, "private/a/")); !slices.Equal(got, []string{"private/a/1", "private/a/2"}) {
			t.Errorf("listed %q", got)
		}
		must.Do(s.Delete(ctx))
		must.Do(s.Delete(ctx, "private/a/1", "private/a/absent", "private/a/2"))
		for _, prefix := range []string{"private/a/", "private/never/"} {
			if got := must.Get(s.List(ctx, prefix)); len(got) > 0 {
				t.Errorf("listed %q", got)
			}
		}
	})
	t.Run("one of many creators wins, and may repeat itself", func(t *testing.T) {
		var winners atomic.Int32
		var creators sync.WaitGroup
		for i := range 16 {
			creators.Go(func() {
				data := fmt.Append(nil, i)
				if err := s.Create(t.Context(), "private/once", data); err == nil {
					winners.Add(1)
					if err := s.Create(t.Context(), "private/once", data); err != nil {
						t.Errorf("the winner's repeat gave %v", err)
					}
				} else if !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		creators.Wait()
		if winners.Load() != 1 {
			t.Errorf("%d winners", winners.Load())
		}
	})
}
