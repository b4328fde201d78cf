package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"gestalt/generator"
	"gestalt/generator/kind"
	"gestalt/internal/home"
)

func (b *benchmark) photosFor(name string) string {
	return map[string]string{"grid": b.tiles, "mooney": b.objects, "dots": b.objects}[name]
}

func (b *benchmark) large(name string) int {
	if name == "text" {
		return max(1, int(10_000*b.scale))
	}
	return max(1, int(500*b.scale))
}

// gestalt runs the program in the scratch home, and returns its time and its peak memory in MB.
func (b *benchmark) gestalt(ctx context.Context, arguments ...string) (time.Duration, int, error) {
	// GNU time reports the peak, which Go gives only through types that differ by system.
	command := exec.CommandContext(ctx, "time", slices.Concat([]string{"-f", "%M", b.program}, arguments, []string{"--quiet", "--home", filepath.Join(b.dir, "home")})...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	started := time.Now()
	if err := command.Run(); err != nil {
		return 0, 0, fmt.Errorf("gestalt %s: %w\n%s", arguments[0], err, &complaints)
	}
	lines := strings.Fields(complaints.String())
	kilobytes, err := strconv.Atoi(lines[len(lines)-1])
	return time.Since(started), kilobytes / 1000, err
}

// profiled publishes a batch on one thread. It returns the time, and the share of it that model calls took.
func (b *benchmark) profiled(ctx context.Context, h *home.Home, k kind.Kind, count int) (took time.Duration, share float64, err error) {
	job, to := b.job, generator.Destination{State: h.State}
	job.Kind, job.Count, job.Threads, job.Photos, job.Progress = k, count, 1, b.photosFor(k.Name), io.Discard
	if to.Key, err = h.GeneratorKey(ctx); err != nil {
		return 0, 0, err
	}
	var recorded bytes.Buffer
	if err := pprof.StartCPUProfile(&recorded); err != nil {
		return 0, 0, err
	}
	started := time.Now()
	_, err = job.Publish(ctx, to, "bench")
	took = time.Since(started)
	if pprof.StopCPUProfile(); err != nil {
		return 0, 0, err
	}
	parsed, err := profile.Parse(&recorded)
	if err != nil {
		return 0, 0, err
	}
	var all, models float64
	for _, sample := range parsed.Sample {
		all += float64(sample.Value[0])
		if slices.ContainsFunc(sample.Location, func(l *profile.Location) bool {
			return len(l.Line) > 0 && strings.HasSuffix(l.Line[0].Function.Name, "_Cfunc_RunOrtSessionWithOptions")
		}) {
			models += float64(sample.Value[0])
		}
	}
	return took, models / all, nil
}

func (b *benchmark) pipelines(ctx context.Context) error {
	dir := filepath.Join(b.dir, "home")
	if err := home.Init(ctx, dir, home.Config{}); err != nil {
		return err
	}
	h, err := home.Open(ctx, dir, home.Config{})
	if err != nil {
		return err
	}
	defer h.Close()
	table("`generate --no-audit` on two threads, from start to end. The last two columns are of the tenth where a large batch takes over two minutes.",
		"kind", "10", "a tenth", "a large batch", "a second", "against one thread", "against its model calls")
	for _, k := range generator.Kinds() {
		large, cells := b.large(k.Name), []any{k.Name}
		counts := []int{10, max(1, large/10), large}
		took := make([]time.Duration, len(counts))
		for i, count := range counts {
			var peak int
			took[i], peak, err = b.gestalt(ctx, "generate", "--no-audit", "--seed", "bench", "--threads", "2", "--device", string(b.job.Device),
				"--kind", k.Name, "--count", strconv.Itoa(count), "--photos", b.photosFor(k.Name))
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%d in %.1f s, %d MB", count, took[i].Seconds(), peak))
		}
		again := 2
		if took[again] > 2*time.Minute {
			again = 1
		}
		one, share, err := b.profiled(ctx, h, k, counts[again])
		if err != nil {
			return err
		}
		row(append(cells, fmt.Sprintf("%.1f", float64(large)/took[2].Seconds()), fmt.Sprintf("%.2f×", float64(one)/float64(took[again])), fmt.Sprintf("%.2f×", 1/share))...)
	}
	return nil
}

func (b *benchmark) commands(ctx context.Context) error {
	table("Commands, from start to end", "command", "time", "memory")
	lines := [][]string{
		{"--help"},
		{"init"},
		{"site", "add", "shop", "--host", "example.com"},
		{"generate", "--kind", "text", "--count", "10"},
		{"site", "list"},
		{"status"},
		{"batch", "list"},
		{"audit", "--kind", "text", "--count", "100"},
	}
	if b.objects != "" {
		lines = append(lines, []string{"corpus", "check", b.objects})
	}
	for _, line := range lines {
		took, peak, err := b.gestalt(ctx, line...)
		if err != nil {
			return err
		}
		row(strings.Join(line, " "), took.Round(time.Millisecond), fmt.Sprint(peak, " MB"))
	}
	return nil
}
