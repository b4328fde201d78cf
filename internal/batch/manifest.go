// Package batch is the stored form of a batch of challenges: public bundles,
// private pages of answers, and the signed manifest that covers both.
// docs/formats.md describes it.
package batch

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"gestalt/internal/store"
	"slices"
	"strings"
	"time"
)

const (
	version = 1
	// PageSize is the number of records in every page but the last.
	PageSize  = 64
	manifests = store.Private + "manifests/"
)

// A Manifest describes a batch. It names pages by their hashes, as pages name
// bundles, so its signature covers every byte.
type Manifest struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Kind    string    `json:"kind"`
	Count   int       `json:"count"`
	Created time.Time `json:"created"`
	// Epoch is the ledger that knows which of the challenges are spent.
	Epoch string `json:"epoch"`
	// Starter marks public pictures, which only loopback sites are given.
	Starter bool `json:"starter"`
	// Inputs and Look make more challenges like these.
	Inputs Inputs `json:"inputs"`
	Look   []byte `json:"look"`
	// Pages hold the challenges in service, and Sample others that are never issued.
	Pages  []string `json:"pages"`
	Sample []string `json:"sample"`
}

// NewID returns an unused name for a batch.
func NewID(kind string, now time.Time) string {
	return kind + "-" + now.UTC().Format("20060102-150405") + "-" + strings.ToLower(rand.Text()[:6])
}

// An envelope is a manifest's file. The signature is over the manifest's bytes
// as they stand in it.
type envelope struct {
	Signature []byte         `json:"signature"`
	Manifest  jsontext.Value `json:"manifest"`
}

func manifestKey(id string) string { return manifests + id + ".json" }

func signed(manifest []byte) []byte { return append([]byte("gestalt manifest\n"), manifest...) }

func (m Manifest) seal(key ed25519.PrivateKey) ([]byte, error) {
	body, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	return json.Marshal(envelope{ed25519.Sign(key, signed(body)), body})
}

func unseal(id string, data []byte, signers []ed25519.PublicKey) (*Manifest, error) {
	var file envelope
	err := json.Unmarshal(data, &file)
	if err == nil {
		// Only the one encoding is accepted, so that any change to the file shows.
		var again []byte
		if again, err = json.Marshal(file); !bytes.Equal(again, data) {
			file.Signature = nil
		}
	}
	if err != nil || !slices.ContainsFunc(signers, func(key ed25519.PublicKey) bool {
		return ed25519.Verify(key, signed(file.Manifest), file.Signature)
	}) {
		return nil, &store.DamageError{Key: manifestKey(id), Problem: "was changed, or signed with another key"}
	}
	m := new(Manifest)
	if err := json.Unmarshal(file.Manifest, m); err != nil || m.Version != version {
		return nil, &store.DamageError{Key: manifestKey(id), Problem: fmt.Sprintf("is not in format %d; upgrade gestalt", version)}
	}
	// A copy under another name would get its own counter, and be issued again.
	if m.ID != id {
		return nil, &store.DamageError{Key: manifestKey(id), Problem: "is a copy of the manifest of " + m.ID}
	}
	return m, nil
}

// Load reads and checks a manifest. It fails with [io/fs.ErrNotExist] if there
// is no such batch.
func Load(ctx context.Context, s store.Store, signers []ed25519.PublicKey, id string) (*Manifest, error) {
	data, err := s.Get(ctx, manifestKey(id))
	if err != nil {
		return nil, err
	}
	return unseal(id, data, signers)
}

// List returns the names of all batches.
func List(ctx context.Context, s store.Store) (ids []string, err error) {
	keys, err := s.List(ctx, manifests)
	for _, key := range keys {
		if id, ok := strings.CutSuffix(strings.TrimPrefix(key, manifests), ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}
