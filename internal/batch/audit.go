package batch

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io/fs"

	"gestalt/internal/store"
)

// An Audit is how the best held-out solver did on a batch's sample.
type Audit struct {
	Solver string `json:"solver"`
	Filter string `json:"filter"`
	N      int    `json:"n"`
	// The rates are per whole challenge. Low and High bound Hardened at 95%.
	Plain    float64 `json:"plain"`
	Hardened float64 `json:"hardened"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

func auditKey(id string) string { return privatePrefix(id) + "audit.json" }

// SaveAudit signs and stores the batch's audit.
func (m *Manifest) SaveAudit(ctx context.Context, s store.Store, key ed25519.PrivateKey, audit Audit) error {
	sealed, err := seal("audit", struct {
		header
		Audit
	}{header{version, m.ID}, audit}, key)
	if err != nil {
		return err
	}
	return s.Put(ctx, auditKey(m.ID), sealed)
}

// Audit returns the batch's audit, or nil if it has none.
func (m *Manifest) Audit(ctx context.Context, s store.Store, signers []ed25519.PublicKey) (*Audit, error) {
	data, err := s.Get(ctx, auditKey(m.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return unseal[Audit]("audit", auditKey(m.ID), m.ID, data, signers)
}
