package generator

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/keys"
	"gestalt/internal/state"
)

// A Destination is where a batch goes, and under whose name.
type Destination struct {
	state.State
	Key keys.Generator
	// ID names the batch, so that a run can be repeated: if the batch exists, it
	// is the result. By default the name is a fresh one.
	ID string
}

// Publish makes a batch. The seed fixes only its look: the challenges are new
// on every run, so that none is ever published twice.
func (j Job) Publish(ctx context.Context, to Destination, seed string) (*batch.Manifest, error) {
	to.ID = cmp.Or(to.ID, batch.NewID(j.Kind.Name, time.Now()))
	manifest, err := batch.Load(ctx, to.Store, to.Keys.Signers, to.ID)
	if errors.Is(err, fs.ErrNotExist) {
		if manifest, err = j.publish(ctx, to, seed); errors.Is(err, fs.ErrExist) {
			manifest, err = batch.Load(ctx, to.Store, to.Keys.Signers, to.ID)
		}
	}
	if err != nil {
		return nil, err
	}
	return manifest, to.Announce(context.WithoutCancel(ctx))
}

func (j Job) publish(ctx context.Context, to Destination, seed string) (*batch.Manifest, error) {
	seeds := Seeds{Look: to.Key.Secret.Derive("look", seed), Challenges: to.Key.Secret.Derive("challenges", seed, rand.Text())}
	manifest := &batch.Manifest{
		ID: to.ID, Kind: j.Kind.Name, Created: time.Now().UTC(), Epoch: to.Ledger.Epoch(),
		Starter: j.Kind.UsesPhotos && !j.Kind.PhotosTellNothing && j.Photos == "", Inputs: cmp.Or(j.named, j.Inputs), Look: seeds.Look, Seed: seeds.Challenges,
	}
	sample := min(max(j.Count/10, 2), 200)
	j.Count += sample
	return manifest, batch.Publish(ctx, to.Store, to.Key.Signing(), manifest, sample, j.Challenges(ctx, seeds))
}
