package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A benchmark is one run of the bench command.
type benchmark struct {
	*lab
	// program is a build of gestalt, and dir a scratch folder.
	program, dir string
	// tiles is a folder of photos for grid, and objects one for the two-tone kinds.
	tiles, objects string
	rounds         int
	scale          float64
}

type part struct {
	name string
	run  func(context.Context) error
}

func (b *benchmark) parts() []part {
	return []part{
		{"gate", b.onFiller((*gateBench).besidePeers)},
		{"pool", b.onFiller((*gateBench).byPoolSize)},
		{"routes", b.onFiller((*gateBench).byRoute)},
		{"pytorch", b.besidePyTorch},
		{"rates", b.passRates},
		{"pipeline", b.pipelines},
		{"commands", b.commands},
		{"lambda", b.printed(".", "go", "test", "./functions", "-run", "none", "-bench", ".", "-benchtime", "5x")},
		{"widget", b.printed("widget", "node", "test/click.bench.ts")},
	}
}

// printed is a part that another program times.
func (b *benchmark) printed(dir string, words ...string) func(context.Context) error {
	return func(ctx context.Context) error {
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Dir, command.Stdout, command.Stderr = dir, os.Stdout, os.Stderr
		command.Env = append(os.Environ(), "GESTALT="+b.program)
		fmt.Println()
		return command.Run()
	}
}

func (b *benchmark) run(ctx context.Context, only []string) (err error) {
	parts := slices.DeleteFunc(b.parts(), func(p part) bool { return !slices.Contains(only, p.name) })
	if len(parts) != len(only) || b.rounds < 1 || !(b.scale > 0) {
		return fmt.Errorf("--only takes some of %s; --rounds and --scale must be above 0", strings.Join(b.names(), ", "))
	}
	if b.dir, err = os.MkdirTemp("", "gestalt-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	b.program = filepath.Join(b.dir, "gestalt")
	if err := b.printed(".", "go", "build", "-o", b.program, "./cmd/gestalt")(ctx); err != nil {
		return err
	}
	for _, p := range parts {
		if err := p.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func (b *benchmark) names() (names []string) {
	for _, p := range b.parts() {
		names = append(names, p.name)
	}
	return names
}

func (l *lab) benchCommand() *cobra.Command {
	b := &benchmark{lab: l}
	var only []string
	command := experiment("bench", "Run the benchmarks, ours and the peers' on the same cores (Linux)", func(ctx context.Context, _ []string) error { return b.run(ctx, only) })
	command.Example = "  source scripts/tools.sh && install_tools && go run ./research bench --tiles TILES --objects PHOTOS"
	flags := command.Flags()
	flags.StringSliceVar(&only, "only", b.names(), "the parts to run")
	flags.StringVar(&b.tiles, "tiles", "", "a photo `folder` for grid (default the starter set)")
	flags.StringVar(&b.objects, "objects", "", "a photo `folder` for mooney and dots (default the starter set)")
	flags.IntVar(&b.rounds, "rounds", 9, "how many turns each server gets")
	flags.Float64Var(&b.scale, "scale", 1, "the size of a large batch, as a share of 10,000 for text and 500 for the rest")
	command.AddCommand(peerGateCommand())
	return command
}
