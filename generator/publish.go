package generator

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/keys"
	"gestalt/internal/state"
)

// A Destination is where a batch goes, and under whose name.
type Destination struct {
	state.State
	Key keys.Generator
	// ID names the batch. By default it is a fresh name.
	ID string
}

// Publish makes a batch. The seed fixes only its look: the challenges are new
// on every run, so that none is ever published twice.
func (j Job) Publish(ctx context.Context, to Destination, seed string) (*batch.Manifest, error) {
	seeds := Seeds{Look: to.Key.Secret.Derive("look", seed), Challenges: to.Key.Secret.Derive("challenges", seed, rand.Text())}
	now := time.Now().UTC()
	manifest := &batch.Manifest{
		ID: cmp.Or(to.ID, batch.NewID(j.Kind.Name, now)), Kind: j.Kind.Name, Created: now, Epoch: to.Ledger.Epoch(),
		Starter: j.Kind.UsesPhotos && j.Photos == "", Inputs: j.Inputs, Look: seeds.Look,
	}
	sample := min(max(j.Count/10, 2), 200)
	j.Count += sample
	if err := batch.Publish(ctx, to.Store, to.Key.Signing(), manifest, sample, j.Challenges(ctx, seeds)); err != nil {
		return nil, err
	}
	return manifest, to.Announce(context.WithoutCancel(ctx))
}
