package assets

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"gestalt/internal/progress"
)

// A client is a package registry's own program. Packages come through it so
// that the user's mirror, proxy and credentials apply.
type client struct {
	// command downloads archives into its working folder, by way of ./scratch.
	command []string
	// needs names what provides the program.
	needs   string
	pattern string
	extract func(archive string) error
}

func (c client) fetch(ctx context.Context, dir string, bar *progress.Bar) error {
	work, err := os.MkdirTemp(filepath.Dir(dir), "client-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := c.download(ctx, work, bar); err != nil {
		return err
	}
	archives, err := fs.Glob(os.DirFS(work), c.pattern)
	if err != nil {
		return err
	}
	for _, archive := range archives {
		if err := c.extract(filepath.Join(work, archive)); err != nil {
			return fmt.Errorf("unpacking %s: %w", archive, err)
		}
	}
	return bar.Finish()
}

// download follows the growth of the scratch folder, since the programs report
// no progress that can be read.
func (c client) download(ctx context.Context, work string, bar *progress.Bar) error {
	scratch := filepath.Join(work, "scratch")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	var complaint bytes.Buffer
	command.Dir, command.Env, command.Stderr = work, append(os.Environ(), "TMPDIR="+scratch), &complaint
	if err := command.Start(); err != nil {
		return fmt.Errorf("%w; install %s", err, c.needs)
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("%s: %w\n%s", c.command[0], err, bytes.TrimSpace(complaint.Bytes()))
			}
			return nil
		case <-time.After(200 * time.Millisecond):
			_ = bar.Set64(min(folderSize(scratch), bar.GetMax64()-1))
		}
	}
}

func folderSize(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // files come and go meanwhile
			size += info.Size()
		}
		return nil
	})
	return size
}
