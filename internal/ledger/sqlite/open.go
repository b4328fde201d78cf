// Package sqlite is a ledger in one local file, which several processes may share.
package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

const version = 1

// In state, commits counts transactions, and tick is the ledger's clock, which
// last moved at the wall time ticked.
const schema = `
CREATE TABLE state (epoch TEXT NOT NULL, commits INTEGER NOT NULL, tick INTEGER NOT NULL, ticked INTEGER NOT NULL);
CREATE TABLE claims (term INTEGER NOT NULL, key TEXT PRIMARY KEY, holder TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE counters (key TEXT, name TEXT, value INTEGER NOT NULL, term INTEGER NOT NULL, PRIMARY KEY (key, name)) WITHOUT ROWID;
INSERT INTO state VALUES ('', 0, 0, 0);
PRAGMA user_version = 1;`

// A Ledger implements [gestalt/internal/ledger.Ledger].
type Ledger struct {
	db    *sql.DB
	now   func() time.Time
	epoch string
	tick  atomic.Int64

	path     string
	identity os.FileInfo
	// mark is the file that holds the [mark].
	mark *os.File

	writes  chan write
	closing chan struct{}
	writer  sync.WaitGroup

	claim, add, read, count *sql.Stmt
}

// Open opens or makes the ledger at path. The file at markPath belongs outside
// its folder, so that it is seldom restored along with it.
func Open(ctx context.Context, path, markPath string, now func() time.Time) (*Ledger, error) {
	l := &Ledger{now: now, path: path, writes: make(chan write), closing: make(chan struct{})}
	if err := l.open(ctx, markPath); err != nil {
		return nil, fmt.Errorf("opening the ledger %s: %w", l.path, err)
	}
	l.writer.Go(l.commitLoop)
	return l, nil
}

func (l *Ledger) open(ctx context.Context, markPath string) (err error) {
	// SQLite does not wait for a lock while it turns WAL mode on.
	lock := flock.New(l.path + "-opening")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if l.mark, err = os.OpenFile(markPath, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	settings := "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"
	if l.db, err = sql.Open("sqlite", "file:"+url.PathEscape(l.path)+settings); err != nil {
		return errors.Join(err, l.mark.Close())
	}
	l.db.SetMaxOpenConns(4)
	l.db.SetMaxIdleConns(4)
	var current mark
	err = l.transact(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		current, err = l.begin(ctx, tx)
		return err
	})
	if err == nil { // only now, so that a crash cannot hide a restore
		err = current.writePlace(l.mark)
	}
	for statement, query := range map[**sql.Stmt]string{&l.claim: claimQuery, &l.add: addQuery, &l.read: readQuery, &l.count: countQuery} {
		if err == nil {
			*statement, err = l.db.PrepareContext(ctx, query)
		}
	}
	if err == nil {
		l.identity, err = os.Stat(l.path)
	}
	if err != nil {
		return errors.Join(err, l.db.Close(), l.mark.Close())
	}
	return nil
}

// begin makes the tables, and starts an epoch if the database is new or restored.
func (l *Ledger) begin(ctx context.Context, tx *sql.Tx) (current mark, err error) {
	if err := prepareTables(ctx, tx); err != nil {
		return current, err
	}
	old, err := readMark(l.mark)
	if err == nil {
		current, err = old.at(l.path)
	}
	if err != nil {
		return current, err
	}
	const renew = "UPDATE state SET epoch = ?1, commits = max(commits, ?2) WHERE epoch = '' OR commits < ?2 OR ?3"
	if _, err := tx.ExecContext(ctx, renew, rand.Text()[:16], old.Commits, current.replaces(old)); err != nil {
		return current, err
	}
	var tick int64
	err = tx.QueryRowContext(ctx, "SELECT epoch, tick FROM state").Scan(&l.epoch, &tick)
	l.tick.Store(tick)
	return current, err
}

func prepareTables(ctx context.Context, tx *sql.Tx) (err error) {
	var found int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found); err != nil {
		return err
	}
	if found > version {
		return fmt.Errorf("it has format %d, and this release knows %d; upgrade gestalt", found, version)
	}
	if found == 0 {
		_, err = tx.ExecContext(ctx, schema)
	}
	return err
}

// Close waits for the write in progress. Later calls fail.
func (l *Ledger) Close() error {
	close(l.closing)
	l.writer.Wait()
	return errors.Join(l.claim.Close(), l.add.Close(), l.read.Close(), l.count.Close(), l.db.Close(), l.mark.Close())
}
