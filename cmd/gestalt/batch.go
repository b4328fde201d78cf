package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"gestalt/generator/audit"
	"gestalt/internal/batch"
	"gestalt/internal/home"
	"gestalt/internal/state"
	"gestalt/internal/store"
)

func (a *app) batchCommand() *cobra.Command {
	return group("batch", "List, check and retire batches", "  gestalt batch list\n  gestalt batch verify",
		a.batchList(), a.batchVerify(), a.batchRetire())
}

type batchRow struct {
	Batch   string       `json:"batch"`
	Kind    string       `json:"kind"`
	State   state.Phase  `json:"state"`
	Count   int          `json:"count"`
	Left    int          `json:"left"`
	Starter bool         `json:"starter"`
	Created time.Time    `json:"created"`
	Audit   *batch.Audit `json:"audit"`
}

// listBatches warns of each manifest or audit that is damaged.
func listBatches(ctx context.Context, h *home.Home) (rows []batchRow, batches []state.Batch, err error) {
	batches, damage, err := h.Batches(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, b := range batches {
		record, err := b.Audit(ctx, h.Store, h.Keys.Signers)
		if store.IsDamage(err) {
			damage = append(damage, err)
		} else if err != nil {
			return nil, nil, err
		}
		rows = append(rows, batchRow{b.ID, b.Kind, b.Phase, b.Count, b.Left, b.Starter, b.Created.Truncate(time.Second), record})
	}
	warnAll(damage)
	return rows, batches, nil
}

func printBatches(w io.Writer, rows []batchRow) {
	fmt.Fprintln(w, "BATCH\tSTATE\tCOUNT\tLEFT\tSITES\tAUDIT")
	for _, row := range rows {
		sites := "all"
		if row.Starter {
			sites = "loopback only"
		}
		fmt.Fprintf(w, "%s\t%s\t%d\t%d\t%s\t%s\n", row.Batch, row.State, row.Count, row.Left, sites, audit.Summary(row.Audit))
	}
}

func (a *app) batchList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the batches, oldest first", Args: cobra.NoArgs, Example: "  gestalt batch list --json",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, _ []string) error {
			rows, _, err := listBatches(ctx, h)
			if err != nil {
				return err
			}
			return a.show(rows, func(w io.Writer) { printBatches(w, rows) })
		}),
	}
}

func (a *app) batchVerify() *cobra.Command {
	return &cobra.Command{
		Use: "verify [BATCH...]", Short: "Check every file of a batch against its signature",
		Example: "  gestalt batch verify\n  gestalt batch verify text-20270105-120000-k3v7qa",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, ids []string) (err error) {
			if len(ids) == 0 {
				if ids, err = batch.List(ctx, h.Store); err != nil {
					return err
				}
			}
			var rows []object
			var all []error
			for _, id := range ids {
				damage, err := verify(ctx, h, id)
				if err != nil {
					return err
				}
				problems := []string{}
				for _, problem := range damage {
					problems = append(problems, problem.Error())
				}
				rows, all = append(rows, object{"batch": id, "ok": damage == nil, "problems": problems}), slices.Concat(all, damage)
			}
			if all != nil {
				all = append(all, errors.New("restore these files, or take their batches out of service with `gestalt batch retire`"))
			}
			return errors.Join(append(all, a.show(rows, func(w io.Writer) {
				for _, row := range rows {
					fmt.Fprintf(w, "%s\t%s\n", row["batch"], map[any]string{true: "ok", false: "damaged"}[row["ok"]])
				}
			}))...)
		}),
	}
}

func verify(ctx context.Context, h *home.Home, id string) (damage []error, err error) {
	m, err := h.Manifest(ctx, id)
	if store.IsDamage(err) {
		return []error{err}, nil
	} else if err != nil {
		return nil, err
	}
	if damage, err = m.Verify(ctx, h.Store); err != nil {
		return nil, err
	}
	if _, err = m.Audit(ctx, h.Store, h.Keys.Signers); store.IsDamage(err) {
		return append(damage, err), nil
	}
	return damage, err
}

func (a *app) batchRetire() *cobra.Command {
	return &cobra.Command{
		Use: "retire BATCH", Short: "Take a batch out of service for good", Args: cobra.ExactArgs(1),
		Example: "  gestalt batch retire text-20270105-120000-k3v7qa",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
			if _, err := h.Manifest(ctx, args[0]); err != nil && !store.IsDamage(err) {
				return err
			}
			if err := h.Retire(ctx, args[0]); err != nil {
				return err
			}
			return a.say(object{"retired": args[0]}, "Retired %s.", args[0])
		}),
	}
}
