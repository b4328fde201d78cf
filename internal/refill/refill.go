// Package refill keeps a local server's pool stocked, by running the generator
// as a child process.
package refill

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/home"
	"gestalt/internal/pause"
	"gestalt/internal/site"
	"gestalt/internal/state"
)

// An Order is a batch to make.
type Order struct {
	Kind   string
	Count  int
	Inputs batch.Inputs
	// Remote has the stack's jobs make it, from the uploaded folders.
	Remote  bool
	NoAudit bool
}

// Run makes batches until ctx ends, one at a time for each kind, so that a slow
// kind does not starve a quick one. A failure is logged, and tried again later.
func Run(ctx context.Context, h *home.Home, log *slog.Logger) {
	var children sync.WaitGroup
	defer children.Wait()
	report := func(action string, err error) {
		if err != nil && ctx.Err() == nil {
			log.Error(action, "error", err)
		}
	}
	checkEvery := 2 * time.Second
	if h.Remote { // where each check is billed
		checkEvery = time.Minute
	}
	var busy sync.Map
	for k := (keeper{home: h}); ctx.Err() == nil; _ = pause.For(ctx, checkEvery) {
		// A kind that finishes after this point may be missing from the reading.
		wasBusy := maps.Collect(busy.Range)
		orders, err := k.check(ctx, time.Now())
		report("tending the pool", err)
		for _, o := range orders {
			if _, ok := wasBusy[o.Kind]; ok {
				continue
			}
			busy.Store(o.Kind, true)
			children.Go(func() {
				defer busy.Delete(o.Kind)
				log.Info("refilling", "kind", o.Kind, "count", o.Count)
				if err := o.Generate(ctx, h.Dir); err != nil {
					report("refilling "+o.Kind, err)
					_ = pause.For(ctx, 20*time.Second) // the loop sees an ended context
				}
			})
		}
	}
}

type keeper struct {
	home *home.Home
	// batches spares reading each manifest again.
	batches []state.Batch
}

// check deletes what is done with, and returns an order for each kind that is low.
// They are good even with an error.
func (k *keeper) check(ctx context.Context, now time.Time) (orders []Order, err error) {
	config := k.home.Config
	s, err := k.home.Fresh(ctx, now)
	if err != nil {
		return nil, err
	}
	if k.batches, _, err = s.Batches(ctx, k.batches...); err != nil {
		return nil, err
	}
	sites, _, siteErr := site.List(ctx, s.Store)
	demand, err := s.Demand(ctx, now)
	err = errors.Join(err, siteErr, s.Prune(ctx, k.batches, now), k.discardHalfBatches(ctx, now))
	stocks := config.Refill.MaxAgeDays.Stocks(k.batches, now)
	for _, kind := range kinds(config, stocks, sites) {
		if o, low := plan(config, kind, stocks[kind], demand[kind], now); low {
			orders = append(orders, o)
		} else {
			err = errors.Join(err, s.AgeOut(ctx, k.batches, kind, config.Refill.MaxAgeDays, now))
		}
	}
	return orders, err
}

// discardHalfBatches clears up in a local store after generators that were killed.
// One that lives adds a page every few minutes.
func (k *keeper) discardHalfBatches(ctx context.Context, now time.Time) error {
	folders, err := os.ReadDir(filepath.Join(k.home.Dir, "store", "private", "batches"))
	if k.home.Remote || errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	whole, err := batch.List(ctx, k.home.Store)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if slices.Contains(whole, folder.Name()) || !folder.IsDir() {
			continue
		}
		if info, gone := folder.Info(); gone == nil && now.Sub(info.ModTime()) > 24*time.Hour {
			err = errors.Join(err, batch.Discard(ctx, k.home.Store, folder.Name()))
		}
	}
	return err
}

// Generate runs this program again, at low priority, to fill the order in a home.
func (o Order) Generate(ctx context.Context, dir string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	source := o.Inputs.Flags()
	if o.Remote {
		source = []string{"--remote"}
	}
	command := []string{program, "generate", "--home", dir, "--kind", o.Kind, "--count", strconv.Itoa(o.Count), "--quiet"}
	if o.NoAudit {
		command = append(command, "--no-audit")
	}
	if output, err := lowPriority(ctx, append(command, source...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, bytes.TrimSpace(output[max(0, len(output)-2000):]))
	}
	return nil
}
