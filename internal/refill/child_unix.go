//go:build unix

package refill

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// lowPriority goes through nice, because Linux sets priority by thread and a
// running Go program has many.
func lowPriority(ctx context.Context, command ...string) *exec.Cmd {
	child := exec.CommandContext(ctx, "nice", append([]string{"-n", "15"}, command...)...)
	// An interrupt lets the child delete its half batch.
	child.Cancel = func() error { return child.Process.Signal(os.Interrupt) }
	child.WaitDelay = 10 * time.Second
	return child
}
