package sqlite

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"runtime"
)

// maxGroup bounds how long one transaction keeps other processes waiting.
const maxGroup = 256

type change func(context.Context, *sql.Tx) error

type write struct {
	change change
	done   chan error
}

// write applies a change and waits until it is on disk.
func (l *Ledger) write(ctx context.Context, c change) error {
	w := write{c, make(chan error, 1)}
	select {
	case l.writes <- w:
	case <-l.closing:
		return sql.ErrConnDone
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := <-w.done; err != nil {
		return fmt.Errorf("writing to the ledger: %w", err)
	}
	return nil
}

// commitLoop puts all the writes that are waiting into one transaction, so that
// they share one flush to disk.
func (l *Ledger) commitLoop() {
	for {
		var group []write
		select {
		case first := <-l.writes:
			group = append(group, first)
		case <-l.closing:
			return
		}
		// Handlers that are ready to run may have writes too. With none, this costs nothing.
		runtime.Gosched()
		for waiting := true; waiting && len(group) < maxGroup; {
			select {
			case next := <-l.writes:
				group = append(group, next)
			default:
				waiting = false
			}
		}
		err := l.transact(context.Background(), func(ctx context.Context, tx *sql.Tx) error {
			for _, w := range group {
				if err := w.change(ctx, tx); err != nil {
					return err
				}
			}
			return nil
		})
		for _, w := range group {
			w.done <- err
		}
	}
}

func (l *Ledger) transact(ctx context.Context, c change) error {
	tx, err := l.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after Commit
	if err := c(ctx, tx); err != nil {
		return err
	}
	var commits uint64
	if err := l.countCommit(ctx, tx).Scan(&commits); err != nil {
		return err
	}
	// The commit point. A crash before it loses changes that nobody was told of.
	// A crash after it burns what they spent, and leaves the mark behind the
	// database, which is harmless.
	if err := tx.Commit(); err != nil {
		return err
	}
	_, err = l.mark.WriteAt(binary.BigEndian.AppendUint64(nil, commits), 0)
	return err
}

func (l *Ledger) countCommit(ctx context.Context, tx *sql.Tx) *sql.Row {
	if l.count == nil { // the first transaction makes the tables, so nothing can be prepared before it
		return tx.QueryRowContext(ctx, countQuery)
	}
	return tx.StmtContext(ctx, l.count).QueryRowContext(ctx)
}
