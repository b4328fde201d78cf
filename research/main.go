// Research reproduces the papers' tables, and measures Gestalt beside its peers.
// Run it from the repository's root: `go run ./research --help`.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/internal/assets"
	"gestalt/models"
)

// A lab is what every experiment runs on. Its job has the device, threads and cache.
type lab struct{ job generator.Job }

func main() {
	l := new(lab)
	var device string
	root := &cobra.Command{
		Use: "research", Short: "Reproduce the papers' tables, and measure Gestalt beside its peers", SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			l.job.Device, l.job.Progress = models.Device(device), os.Stderr
			l.job.Warn = func(message string) { fmt.Fprintln(os.Stderr, "warning:", message) }
			l.job = l.job.OnMachine()
			l.job.Cache, err = assets.OpenCache("", os.Stderr)
			return err
		},
	}
	root.PersistentFlags().StringVar(&device, "device", "cpu", "where models run: cpu or cuda")
	root.PersistentFlags().IntVar(&l.job.Threads, "threads", 0, "how many cores to use (default all)")
	root.AddCommand(
		l.paper000Command(), l.paper001Command(), l.paper002Command(), l.paper003Command(),
		l.peersCommand(), l.stylePathsCommand(),
		l.mooneyCommand(),
		l.benchCommand(), curvesCommand(),
	)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := root.ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(1)
	}
}

// experiment returns a command that takes one argument for each word of use after the first.
func experiment(use, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(len(strings.Fields(use)) - 1),
		RunE: func(command *cobra.Command, args []string) error { return run(command.Context(), args) },
	}
}

// row prints one row of a Markdown table. A float64 is a share, and shows as a percentage.
func row(cells ...any) {
	for _, cell := range cells {
		if share, ok := cell.(float64); ok {
			cell = fmt.Sprintf("%.1f%%", 100*share)
		}
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

// table starts a Markdown table.
func table(title string, columns ...any) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("| --- ", len(columns)) + "|")
}
