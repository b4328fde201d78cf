package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"

	"gestalt/internal/home"
	"gestalt/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	var noRefill bool
	command := &cobra.Command{
		Use: "serve", Short: "Run the gate, and serve the bundles and the widget", Args: cobra.NoArgs,
		Example: "  gestalt serve\n  gestalt serve --listen :8080 --no-refill",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, _ []string) error {
			listener, err := listen(ctx, cmp.Or(address, h.Config.Listen))
			if err != nil {
				return err
			}
			defer listener.Close()
			url := "http://" + listener.Addr().String()
			if err := a.say(object{"url": url}, "Listening on %s", url); err != nil {
				return err
			}
			return server.Server{Home: h, Log: newLog(slog.LevelInfo), Refill: !noRefill}.Run(ctx, listener)
		}),
	}
	addListen(command, &address)
	command.Flags().BoolVar(&noRefill, "no-refill", false, "do not make batches when the pool runs low")
	return command
}

func addListen(command *cobra.Command, address *string) {
	command.Flags().StringVar(address, "listen", "", "the `address` to listen on (default 127.0.0.1:8080)")
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, wrong("--listen needs an address and a port, such as 127.0.0.1:8080, not %q", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}

func newLog(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}
