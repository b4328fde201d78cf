// Package ledgertest checks that a ledger keeps the interface's promises.
package ledgertest

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"gestalt/internal/ledger"
	"gestalt/internal/must"
)

// Run tests an empty ledger. Each call of open stands for another process.
func Run(t *testing.T, open func() ledger.Ledger) {
	instances := []ledger.Ledger{open(), open()}
	l := instances[0]
	// race runs n calls at once, spread over the instances.
	race := func(n int, call func(i int, l ledger.Ledger)) {
		var calls sync.WaitGroup
		for i := range n {
			calls.Go(func() { call(i, instances[i%2]) })
		}
		calls.Wait()
	}
	t.Run("instances share an epoch", func(t *testing.T) {
		if l.Epoch() == "" || l.Epoch() != instances[1].Epoch() {
			t.Errorf("epochs %q and %q", l.Epoch(), instances[1].Epoch())
		}
	})
	t.Run("one of 50 holders gets a key, and may ask again", func(t *testing.T) {
		term, won := l.Term(time.Minute), make([]bool, 50)
		if must.Get(l.Claimed(t.Context(), "key")) {
			t.Error("a new key has a holder")
		}
		claim := func(i int, l ledger.Ledger) bool { return must.Get(l.Claim(t.Context(), "key", fmt.Sprint(i), term)) }
		race(len(won), func(i int, l ledger.Ledger) { won[i] = claim(i, l) })
		winner := slices.Index(won, true)
		if winner < 0 || slices.Contains(won[winner+1:], true) {
			t.Fatalf("winners: %v", won)
		}
		must.Do(l.Sweep(t.Context()))
		if !claim(winner, l) || claim(winner+1, l) || !must.Get(l.Claimed(t.Context(), "key")) {
			t.Error("the key did not stay with its holder")
		}
	})
	t.Run("a claim whose term has ended is refused", func(t *testing.T) {
		if must.Get(l.Claim(t.Context(), "late", "holder", l.Term(-72*time.Hour))) {
			t.Error("it was granted")
		}
	})
	t.Run("additions never overlap", func(t *testing.T) {
		ends := make([]int64, 50)
		race(len(ends), func(i int, l ledger.Ledger) {
			ends[i] = must.Get(l.Add(t.Context(), "counter", ledger.Counts{"n": 3}, 0))["n"]
		})
		for i, end := range slices.Sorted(slices.Values(ends)) {
			if end != int64(3*i+3) {
				t.Fatalf("ranges end at %v", ends)
			}
		}
	})
	t.Run("counters have any names, and many are read at once", func(t *testing.T) {
		want := ledger.Counts{"text/issued": 2, "key": 3, "term": 4, "ended/2027-01-05T10:00:00Z": 5}
		keys := make([]string, 250)
		for i := range keys {
			keys[i] = fmt.Sprint("set/", i)
		}
		must.Get(l.Add(t.Context(), keys[249], want, l.Term(time.Hour)))
		if got := must.Get(l.Add(t.Context(), keys[249], ledger.Counts{"key": 0}, l.Term(time.Hour))); !maps.Equal(got, want) {
			t.Errorf("Add returned %v", got)
		}
		if got := must.Get(instances[1].Read(t.Context(), keys...)); len(got) != 1 || !maps.Equal(got[keys[249]], want) {
			t.Errorf("read %v", got)
		}
		if got := must.Get(l.Read(t.Context())); len(got) != 0 {
			t.Errorf("no keys gave %v", got)
		}
	})
}
