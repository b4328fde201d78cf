package sqlite

import (
	"context"
	"database/sql"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"time"

	"gestalt/internal/ledger"
)

// The ledger's clock ticks once when Sweep finds that the wall clock has moved
// by this much, in either direction. A step of the wall clock costs one tick,
// so it can neither revive a forgotten claim nor end a term much too soon.
const tickLength = time.Minute

// Epoch names this ledger's history.
func (l *Ledger) Epoch() string { return l.epoch }

// Term counts in ticks, with some to spare for the ticks of other processes.
func (l *Ledger) Term(lifetime time.Duration) ledger.Term {
	return ledger.Term(l.tick.Load() + int64(lifetime/tickLength) + 4)
}

// The statements that visitors' requests run. Parsing one costs more than running it.
const (
	claimQuery = `INSERT INTO claims SELECT ?1, ?2, ?3 FROM state WHERE tick < ?1
		ON CONFLICT DO UPDATE SET term = term WHERE holder = ?3`
	countQuery = `UPDATE state SET commits = commits + 1 RETURNING commits`
	addQuery   = `INSERT INTO counters VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET value = value + ?3, term = ?4`
	readQuery  = `SELECT counters.key, name, counters.value FROM json_each(?) AS wanted CROSS JOIN counters ON counters.key = wanted.value`
)

// Claim gives key to its first holder.
func (l *Ledger) Claim(ctx context.Context, key, holder string, term ledger.Term) (bool, error) {
	var rows int64
	err := l.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.StmtContext(ctx, l.claim).ExecContext(ctx, int64(term), key, holder)
		if err == nil {
			rows, err = result.RowsAffected()
		}
		return err
	})
	return err == nil && rows == 1, err
}

// Claimed reports whether key has a holder.
func (l *Ledger) Claimed(ctx context.Context, key string) (claimed bool, err error) {
	err = l.db.QueryRowContext(ctx, "SELECT count(*) FROM claims WHERE key = ?", key).Scan(&claimed)
	return claimed, err
}

// Add adds to key's counters.
func (l *Ledger) Add(ctx context.Context, key string, deltas ledger.Counts, term ledger.Term) (ledger.Counts, error) {
	var after map[string]ledger.Counts
	err := l.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		for name, delta := range deltas {
			if _, err := tx.StmtContext(ctx, l.add).ExecContext(ctx, key, name, delta, int64(term)); err != nil {
				return err
			}
		}
		after, err = read(ctx, tx.StmtContext(ctx, l.read), key)
		return err
	})
	return after[key], err
}

// Read returns the counters of each key.
func (l *Ledger) Read(ctx context.Context, keys ...string) (map[string]ledger.Counts, error) {
	// A read is brief, and watching for its end would take two goroutines.
	return read(context.WithoutCancel(ctx), l.read, keys...)
}

func read(ctx context.Context, query *sql.Stmt, keys ...string) (map[string]ledger.Counts, error) {
	list, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	rows, err := query.QueryContext(ctx, string(list))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := map[string]ledger.Counts{}
	for rows.Next() {
		var key, name string
		var value int64
		if err := rows.Scan(&key, &name, &value); err != nil {
			return nil, err
		}
		if found[key] == nil {
			found[key] = ledger.Counts{}
		}
		found[key][name] = value
	}
	return found, rows.Err()
}

// Sweep moves the ledger's clock, and deletes what that ends.
func (l *Ledger) Sweep(ctx context.Context) error {
	if info, err := os.Stat(l.path); errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, l.identity) {
		return ledger.ErrReplaced
	}
	var tick int64
	var due bool
	const ask = "SELECT tick, abs(ticked - ?1) >= ?2 FROM state"
	now, length := l.now().Unix(), int64(tickLength.Seconds())
	if err := l.db.QueryRowContext(ctx, ask, now, length).Scan(&tick, &due); err != nil {
		return err
	}
	l.tick.Store(tick)
	if !due {
		return nil
	}
	return l.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE state SET tick = tick + 1, ticked = ?1 WHERE abs(ticked - ?1) >= ?2;
			DELETE FROM claims WHERE term <= (SELECT tick FROM state);
			DELETE FROM counters WHERE term BETWEEN 1 AND (SELECT tick FROM state)`, now, length)
		return err
	})
}
