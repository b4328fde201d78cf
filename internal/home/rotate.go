package home

import (
	"context"
	"errors"
	"slices"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/keys"
	"gestalt/internal/pause"
	"gestalt/internal/state"
)

// RotateKeys replaces both keys. Tokens of the old one work for grace more. With no
// grace the old keys count as leaked: they stop at once, and every batch is retired.
// If it is cut short, the deployment still works, and it can be run again.
func (h *Home) RotateKeys(ctx context.Context, grace time.Duration) (retired int, err error) {
	if h.Remote && h.Config.AWS.Keys == "" {
		return 0, errors.New("each server has its own copy of these keys; set aws.keys, so that they share them")
	}
	former, err := h.GeneratorKey(ctx)
	if err != nil {
		return 0, err
	}
	generator := keys.NewGenerator()
	old, fresh := h.Keys.At(time.Now()), generator.NewGate().At(time.Now())
	// Every gate must accept the new keys before any uses them.
	both := old.Accepting(fresh, time.Time{})
	both.Signers = slices.Concat(old.Signers, fresh.Signers)
	if err := h.publishKeys(ctx, both); err != nil {
		return 0, err
	}
	if err := keys.Replace(ctx, h.Vault, generator); err != nil {
		return 0, err
	}
	batches, _, err := h.Batches(ctx)
	if err != nil {
		return 0, err
	}
	for _, b := range batches {
		if grace == 0 && (b.Phase == state.Live || b.Phase == state.Spent) {
			retired, err = retired+1, h.Retire(ctx, b.ID)
		}
		if err := errors.Join(err, b.Resign(ctx, h.Store, both.Signers, generator.Signing())); err != nil {
			return 0, err
		}
	}
	if grace > 0 {
		// A generator that is running now will sign with the former key.
		fresh.Signers = append(fresh.Signers, former.NewGate().Signers...)
		fresh = fresh.Accepting(old, time.Now().Add(grace).UTC())
	}
	return retired, h.publishKeys(ctx, fresh)
}

// publishKeys returns once no gate will answer with older keys.
func (h *Home) publishKeys(ctx context.Context, gate keys.Gate) error {
	if err := keys.Replace(ctx, h.Vault, gate); err != nil {
		return err
	}
	h.Keys = gate
	// Secrets Manager may give the old value for a moment, so gates are told twice.
	for range 2 {
		if err := h.Announce(ctx); err != nil {
			return err
		}
		if err := pause.For(ctx, h.Poll()); err != nil {
			return err
		}
	}
	return nil
}

// Confirm checks that the gates trust the key that has just signed a batch. If a
// rotation has dropped it meanwhile, no gate will serve the batch, so it is deleted.
func (h *Home) Confirm(ctx context.Context, m *batch.Manifest, key keys.Generator) error {
	current, err := h.Fresh(ctx, time.Now())
	if err != nil || current.Keys.Trusts(key) {
		return err
	}
	return errors.Join(errors.New("the keys were replaced while this batch was made, so it is deleted; run the command again"), m.Delete(ctx, h.Store))
}
