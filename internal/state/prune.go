package state

import (
	"context"
	"strings"
	"time"

	"gestalt/internal/ledger"
)

const (
	// LeaseLife is how long a gate may go on issuing from one lease.
	LeaseLife = 30 * time.Minute
	// keep is how long a batch outlasts its service. It covers a lease and then a
	// visitor's time to answer, and leaves time to look at the batch.
	keep = 24 * time.Hour
)

// Prune deletes the batches that have been out of service for a day. The newest
// of each kind stays, because refill follows its inputs. batches is oldest first.
func (s State) Prune(ctx context.Context, batches []Batch, now time.Time) error {
	stocks := Stocks(batches)
	for _, b := range batches {
		var err error
		switch {
		case b.Phase == Live || b.ID == stocks[b.Kind].Latest.ID:
		case b.ended.IsZero():
			err = s.noteEnd(ctx, b.ID, now)
		case now.Sub(b.ended) > keep:
			err = b.Delete(ctx, s.Store)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// noteEnd records when a batch was first seen out of service. An addition may
// be repeated, so the time is a counter's name and not its value.
func (s State) noteEnd(ctx context.Context, id string, now time.Time) error {
	_, err := s.Ledger.Add(ctx, batchKey(id), ledger.Counts{ended + now.UTC().Format(time.RFC3339): 1}, 0)
	return err
}

func endOf(counts ledger.Counts) (end time.Time) {
	for name := range counts {
		if stamp, ok := strings.CutPrefix(name, ended); ok {
			end, _ = time.Parse(time.RFC3339, stamp)
		}
	}
	return end
}
