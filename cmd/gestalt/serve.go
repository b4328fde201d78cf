package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime/debug"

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
			s, err := newServer(h, listener, slog.LevelInfo)
			if err != nil {
				return err
			}
			s.Refill = !noRefill
			// The gate's heap is a few megabytes, so at the usual pace it would be collected all the time.
			debug.SetGCPercent(300)
			result := object{"url": "http://" + listener.Addr().String()}
			if h.Config.Admin.Listen != "" {
				if s.Admin, err = new(net.ListenConfig).Listen(ctx, "tcp", h.Config.Admin.Listen); err != nil {
					return fmt.Errorf("%w; choose another address for admin.listen", err)
				}
				defer s.Admin.Close()
				result["admin"] = "http://" + s.Admin.Addr().String()
				s.Log.Info("serving the dashboard; its password is in keys/admin-password", "url", result["admin"])
			}
			if err := a.say(result, "Listening on %s", result["url"]); err != nil {
				return err
			}
			return s.Run(ctx, listener)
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

func newServer(h *home.Home, listener net.Listener, level slog.Level) (server.Server, error) {
	s := server.Server{Home: h, Log: newLog(h.Config, level)}
	switch limits := os.Getenv("GESTALT_LIMITS"); {
	case limits == "" || limits == "on":
	case limits != "off":
		return s, wrong("GESTALT_LIMITS must be on or off, not %q", limits)
	case !listener.Addr().(*net.TCPAddr).IP.IsLoopback():
		return s, wrong("GESTALT_LIMITS=off is for load tests, so the server must listen on loopback, such as 127.0.0.1:8080")
	default:
		s.NoLimits = true
		s.Log.Warn("quotas and proof of work are off")
	}
	return s, nil
}

func newLog(config home.Config, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if config.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
