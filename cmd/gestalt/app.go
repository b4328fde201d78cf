package main

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/internal/home"
)

// An app is what all commands share.
type app struct {
	homeFlag    string
	json, quiet bool
}

// dir returns the home's folder. name is the default, in the user's folder.
func (a *app) dir(name string) (string, error) {
	if dir := cmp.Or(a.homeFlag, os.Getenv("GESTALT_HOME")); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a folder with --home", err)
	}
	return filepath.Join(user, name), nil
}

const defaultHome = ".gestalt"

// config returns the home's settings, or the defaults if there is no home.
func (a *app) config() (home.Config, error) {
	dir, err := a.dir(defaultHome)
	if err != nil {
		return home.Config{}, err
	}
	return home.ReadConfig(dir, generator.Names())
}

// withHome opens a home for some work. With create, it makes what is missing first.
func withHome(ctx context.Context, dir string, create bool, work func(*home.Home) error) error {
	config, err := home.ReadConfig(dir, generator.Names())
	if err == nil && create {
		err = home.Init(ctx, dir, config)
	}
	if err != nil {
		return err
	}
	h, err := home.Open(ctx, dir, config)
	if err != nil {
		return err
	}
	return errors.Join(work(h), h.Close())
}

// inHome is [action] for work that needs an open home.
func (a *app) inHome(work func(ctx context.Context, h *home.Home, args []string) error) func(*cobra.Command, []string) error {
	return action(func(ctx context.Context, args []string) error {
		return a.openHome(ctx, func(h *home.Home) error { return work(ctx, h, args) })
	})
}

func (a *app) openHome(ctx context.Context, work func(*home.Home) error) error {
	dir, err := a.dir(defaultHome)
	if err != nil {
		return err
	}
	return withHome(ctx, dir, false, work)
}

func (a *app) progress() io.Writer {
	if a.quiet {
		return io.Discard
	}
	return os.Stderr
}

func warn(message string) { fmt.Fprintln(os.Stderr, "warning:", message) }

func warnAll(problems []error) {
	for _, problem := range problems {
		warn(problem.Error())
	}
}

// show prints a command's result: value with --json, or else what text writes,
// in which tabs make columns.
func (a *app) show(value any, text func(w io.Writer)) error {
	if a.json {
		data, err := json.Marshal(value, json.Deterministic(true))
		if err == nil {
			_, err = fmt.Printf("%s\n", data)
		}
		return err
	}
	columns := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	text(columns)
	return columns.Flush()
}

// say is [app.show] for a result of one message.
func (a *app) say(value any, format string, args ...any) error {
	return a.show(value, func(w io.Writer) { fmt.Fprintf(w, format+"\n", args...) })
}

// An object is a small JSON result.
type object = map[string]any
