// Package stack opens the deployment that a function's environment names.
package stack

import (
	"context"
	"log/slog"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"

	"gestalt/internal/cloud"
	"gestalt/internal/keys"
	"gestalt/internal/keys/secrets"
	"gestalt/internal/state"
)

// A Stack is what every function starts with.
type Stack struct {
	Settings cloud.Settings
	AWS      aws.Config
	Vault    keys.Vault
	State    state.State
	Log      *slog.Logger
}

// Open ends the process if it fails, and Lambda then starts another.
func Open() Stack {
	ctx := context.Background()
	s := Stack{Settings: cloud.Settings{}.WithEnvironment(), Log: slog.New(slog.NewJSONHandler(os.Stderr, nil))}
	var err error
	s.AWS, err = s.Settings.Config(ctx)
	s.Must(err)
	s.Vault = secrets.New(s.AWS, s.Settings.Keys)
	s.State, err = s.Settings.Open(ctx, s.AWS, s.Vault)
	s.Must(err)
	return s
}

// Must ends the process if a step of its start has failed.
func (s Stack) Must(err error) {
	if err != nil {
		s.Log.Error("starting", "error", err)
		os.Exit(1)
	}
}
