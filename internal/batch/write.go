package batch

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"golang.org/x/sync/errgroup"

	"gestalt/internal/challenge"
	"gestalt/internal/store"
)

// uploads is how many bundles are written at once, to hide the store's latency.
const uploads = 32

// Publish stores challenges as a batch: the first sample of them as its sample,
// and the rest for service. m gives everything but the pages and the count. On
// failure no batch exists, and what was written is deleted as far as it can be.
// It fails with [fs.ErrExist] if another run published this ID first.
func Publish(ctx context.Context, s store.Store, key ed25519.PrivateKey, m *Manifest, sample int, challenges iter.Seq2[challenge.Challenge, error]) error {
	held, live := &writer{Part: m.Held(s)}, &writer{Part: m.Live(s)}
	discard := func(cause error) error {
		ctx := context.WithoutCancel(ctx)
		return errors.Join(cause, held.delete(ctx), live.delete(ctx))
	}
	for c, err := range challenges {
		if err == nil && held.count < sample {
			err = held.add(ctx, c)
		} else if err == nil {
			err = live.add(ctx, c)
		}
		if err != nil {
			return discard(err)
		}
	}
	if err := cmp.Or(held.flush(ctx), live.flush(ctx), ctx.Err()); err != nil {
		return discard(err)
	}
	m.Version, m.Count, m.Pages, m.Sample = version, live.count, live.Pages, held.Pages
	sealed, err := seal("manifest", m, key)
	if err != nil {
		return discard(err)
	}
	// The commit point. Before it, a crash leaves only objects that nothing
	// names. An error here may hide a write that happened, so nothing is deleted
	// unless the manifest is known to be another run's.
	err = s.Create(context.WithoutCancel(ctx), manifestKey(m.ID), sealed)
	if errors.Is(err, fs.ErrExist) {
		return discard(err)
	} else if err != nil {
		return fmt.Errorf("writing the manifest: %w", err)
	}
	return nil
}

// A writer holds one page at a time.
type writer struct {
	Part
	count   int
	pending []challenge.Challenge
}

func (w *writer) add(ctx context.Context, c challenge.Challenge) error {
	w.count++
	if w.pending = append(w.pending, c); len(w.pending) < PageSize {
		return nil
	}
	return w.flush(ctx)
}

// flush writes the page before its bundles, so that every bundle can be found
// again and deleted.
func (w *writer) flush(ctx context.Context) error {
	if len(w.pending) == 0 {
		return nil
	}
	var page []byte
	for _, c := range w.pending {
		line, err := json.Marshal(c.Record)
		if err != nil {
			return err
		}
		page = append(append(page, line...), '\n')
	}
	hash := challenge.Hash(page)
	w.Pages = append(w.Pages, hash)
	if err := w.store.Put(ctx, w.pageKey(hash), page); err != nil {
		return fmt.Errorf("writing answers: %w", err)
	}
	var group errgroup.Group
	group.SetLimit(uploads)
	for _, c := range w.pending {
		group.Go(func() error { return w.store.Put(ctx, w.bundlePrefix+c.File, c.Bundle) })
	}
	w.pending = nil
	if err := group.Wait(); err != nil {
		return fmt.Errorf("writing a bundle: %w", err)
	}
	return nil
}
