package refill

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func lowPriority(ctx context.Context, command ...string) *exec.Cmd {
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.BELOW_NORMAL_PRIORITY_CLASS}
	return child
}
