// Package ledger is the interface to the record of what has been spent.
package ledger

import (
	"context"
	"errors"
	"time"
)

// A Term is a point on the ledger's own clock, which never runs backwards.
type Term int64

// Counts is a set of named counters. An absent one is zero.
type Counts map[string]int64

// A Ledger makes things single-use. It is safe for concurrent use, also by
// several processes. Every write is one atomic change to one key, and is
// durable once it returns. A write that returns an error may still have
// happened. The ledger retries what is safe to retry; callers refuse.
type Ledger interface {
	// Epoch names this ledger's history. One that is lost or restored gets a new
	// epoch, because it no longer knows all that was spent.
	Epoch() string

	// Term returns a term that ends no sooner than lifetime from now.
	Term(lifetime time.Duration) Term
	// Claim gives key to the first holder that asks, and reports whether that is
	// this one. So a holder may safely ask again. All claims of a key must carry
	// the same term. Once that has ended the key may be forgotten, and then every
	// claim with that term is refused.
	Claim(ctx context.Context, key, holder string, term Term) (bool, error)
	// Claimed reports whether key has a holder.
	Claimed(ctx context.Context, key string) (bool, error)

	// Add adds to key's counters at least once, and returns their new values. No
	// two calls see the same range of a counter. With a term of zero the counters
	// are kept for ever; otherwise they may be forgotten when it ends.
	Add(ctx context.Context, key string, deltas Counts, term Term) (Counts, error)
	// Read returns the current counters of each key.
	Read(ctx context.Context, keys ...string) (map[string]Counts, error)

	// Sweep forgets what has run out. A server calls it several times a minute,
	// and stops if it fails with [ErrReplaced].
	Sweep(ctx context.Context) error
	Close() error
}

// ErrReplaced means that other processes now see another ledger than this one.
var ErrReplaced = errors.New("the ledger was deleted or replaced; start the server again")
