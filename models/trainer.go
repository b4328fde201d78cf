package models

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"gestalt/internal/assets"
)

//go:embed train/*.py train/pyproject.toml train/.python-version
var scripts embed.FS

// A Trainer is a folder that holds the Python of models/train and the project's
// weights, so that its scripts run without a checkout.
type Trainer string

// Unpack fills the folder, with the weights of some pretrained models too, and installs PyTorch there with uv.
func (t Trainer) Unpack(ctx context.Context, cache assets.Cache, pretrained ...Name) error {
	if _, err := exec.LookPath("uv"); err != nil {
		return fmt.Errorf("training needs uv, which installs PyTorch; get it from https://docs.astral.sh/uv: %w", err)
	}
	weights, err := fs.Sub(files, "weights")
	if err := errors.Join(err, os.CopyFS(string(t), scripts), os.CopyFS(filepath.Join(string(t), "weights"), weights)); err != nil {
		return err
	}
	for _, name := range pretrained {
		asset, err := name.Weights()
		if err != nil {
			return err
		}
		dir, err := cache.Get(ctx, asset)
		if err != nil {
			return err
		}
		if err := os.CopyFS(filepath.Join(string(t), "weights", string(name)), os.DirFS(dir)); err != nil {
			return err
		}
	}
	_, _, err = t.Run(ctx, 1, "python", "-c", "import torch")
	return err
}

// Run returns what a script printed, and the CPU time that it took.
func (t Trainer) Run(ctx context.Context, threads int, script ...string) ([]byte, time.Duration, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, "uv", append([]string{"run", "--quiet", "--no-dev"}, script...)...)
	command.Dir, command.Stderr = filepath.Join(string(t), "train"), &complaints
	// By default glibc hands each large tensor back to the kernel, which costs a third of the time.
	command.Env = append(os.Environ(), "PYTHONPATH=.", "OMP_NUM_THREADS="+strconv.Itoa(threads), "MALLOC_MMAP_THRESHOLD_=4000000000", "MALLOC_TRIM_THRESHOLD_=4000000000")
	printed, err := command.Output()
	if err != nil {
		return nil, 0, fmt.Errorf("running %s: %w\n%s", script[0], err, &complaints)
	}
	return printed, command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}
