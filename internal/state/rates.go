package state

import (
	"context"
	"strings"
	"sync"
	"time"

	"gestalt/internal/ledger"
)

// An Event is something that the gate counts for each kind.
type Event string

// The events.
const (
	Issued Event = "issued"
	Passed Event = "passed"
	Failed Event = "failed"
)

// Rates count the events of one kind. They are for reports and planning: a
// crash loses the last few, and a retried write counts some twice.
type Rates struct {
	Issued int64 `json:"issued"`
	Passed int64 `json:"passed"`
	Failed int64 `json:"failed"`
}

func ratesKey(at time.Time) string { return "rates/" + at.UTC().Format("2006-01-02T15") }

// Rates sums the events of this hour and of some whole hours before it, up to
// 24, by kind.
func (s State) Rates(ctx context.Context, now time.Time, before int) (map[string]Rates, error) {
	hours := make([]string, 1+before)
	for i := range hours {
		hours[i] = ratesKey(now.Add(-time.Duration(i) * time.Hour))
	}
	found, err := s.Ledger.Read(ctx, hours...)
	byKind := map[string]Rates{}
	for _, counts := range found {
		for name, count := range counts {
			kind, event, _ := strings.Cut(name, "/")
			rates := byKind[kind]
			if total, ok := map[Event]*int64{Issued: &rates.Issued, Passed: &rates.Passed, Failed: &rates.Failed}[Event(event)]; ok {
				*total += count
			}
			byKind[kind] = rates
		}
	}
	return byKind, err
}

// A Tally gathers events in memory, so that many cost one write. The zero value
// is ready, and is safe for concurrent use.
type Tally struct {
	mu      sync.Mutex
	counts  ledger.Counts
	flushed time.Time
}

// Count notes an event.
func (t *Tally) Count(kind string, event Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = ledger.Counts{}
	}
	t.counts[kind+"/"+string(event)]++
}

// Flush moves what has been counted to the ledger, at most once in a period.
func (t *Tally) Flush(ctx context.Context, to ledger.Ledger, now time.Time, period time.Duration) error {
	t.mu.Lock()
	counts := t.counts
	if counts == nil || now.Sub(t.flushed).Abs() < period {
		t.mu.Unlock()
		return nil
	}
	t.counts, t.flushed = nil, now
	t.mu.Unlock()
	_, err := to.Add(ctx, ratesKey(now), counts, to.Term(26*time.Hour))
	return err
}
