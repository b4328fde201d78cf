package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/internal/home"
	"gestalt/internal/state"
)

type status struct {
	// Pool is the challenges left, by kind.
	Pool    map[string]int         `json:"pool"`
	Rates   map[string]state.Rates `json:"rates"`
	Batches []batchRow             `json:"batches"`
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the pool by kind, the last day's rates, and the batches", Args: cobra.NoArgs,
		Example: "  gestalt status\n  gestalt status --json",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, _ []string) error {
			rows, batches, err := listBatches(ctx, h)
			if err != nil {
				return err
			}
			s, stocks := status{Pool: map[string]int{}, Batches: rows}, state.Stocks(batches)
			for _, kind := range generator.Names() {
				s.Pool[kind] = stocks[kind].Left
			}
			if s.Rates, err = h.Rates(ctx, time.Now(), 24); err != nil {
				return err
			}
			return a.show(s, s.print)
		}),
	}
}

func (s status) print(w io.Writer) {
	fmt.Fprintln(w, "KIND\tLEFT\tISSUED (24 h)\tPASSED\tFAILED")
	for _, kind := range generator.Names() {
		rates := s.Rates[kind]
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\n", kind, s.Pool[kind], rates.Issued, rates.Passed, rates.Failed)
	}
	if len(s.Batches) == 0 {
		fmt.Fprintln(w, "\nThere are no batches yet. `gestalt generate --kind text` makes one, and so does `gestalt serve`.")
		return
	}
	fmt.Fprintln(w)
	printBatches(w, s.Batches)
}
