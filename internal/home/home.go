// Package home is the folder that holds a deployment's settings and, unless they
// point elsewhere, its keys, store and ledger.
package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gestalt/internal/keys"
	"gestalt/internal/ledger/sqlite"
	"gestalt/internal/state"
	"gestalt/internal/store/folder"
)

// A Home is an open deployment. Any number of processes may have one open.
type Home struct {
	Dir    string
	Config Config
	state.State
	Vault keys.Vault
}

// Init makes whatever is missing of a home. It replaces nothing.
func Init(ctx context.Context, dir string) error {
	// The settings come last, because they are what marks a folder as a home.
	if err := keys.Ensure(ctx, localVault(dir)); err != nil {
		return err
	}
	if err := folder.Store(dir).Create(ctx, configFile, template); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func localVault(dir string) keys.Vault { return folder.Store(filepath.Join(dir, "keys")) }

// Open opens a home that [Init] made.
func Open(ctx context.Context, dir string, config Config) (_ *Home, err error) {
	if _, err := os.Stat(filepath.Join(dir, configFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a Gestalt home; run `gestalt init`, or name yours with --home", dir)
	}
	h := &Home{Dir: dir, Config: config, Vault: localVault(dir)}
	if h.Keys, err = keys.Load[keys.Gate](ctx, h.Vault); err != nil {
		return nil, fmt.Errorf("%w; if the home is new, run `gestalt init`", err)
	}
	h.Store = folder.Store(filepath.Join(dir, "store"))
	if err := os.MkdirAll(filepath.Join(dir, "ledger"), 0o700); err != nil {
		return nil, err
	}
	if h.Ledger, err = sqlite.Open(ctx, filepath.Join(dir, "ledger", "ledger.db"), filepath.Join(dir, "ledger-mark"), time.Now); err != nil {
		return nil, err
	}
	return h, nil
}

// GeneratorKey returns the key that signs batches. The gate never asks for it.
func (h *Home) GeneratorKey(ctx context.Context) (keys.Generator, error) {
	key, err := keys.Load[keys.Generator](ctx, h.Vault)
	if err == nil && !h.Keys.Trusts(key) {
		err = errors.New("the keys generator.json and gate.json are from different homes, so the gate would refuse this batch; restore the pair")
	}
	return key, err
}

// Close closes the ledger.
func (h *Home) Close() error { return h.Ledger.Close() }
