package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"gestalt/internal/demo"
	"gestalt/internal/home"
	"gestalt/internal/server"
	"gestalt/internal/site"
	"gestalt/internal/state"
)

func (a *app) demoCommand() *cobra.Command {
	var address string
	var hosts []string
	command := &cobra.Command{
		Use: "demo", Short: "Set up, generate, and serve a sign-up form that uses the widget", Args: cobra.NoArgs,
		Long:    "Set up, generate, and serve a sign-up form that uses the widget.\nUnless you name a home, it uses its own: ~/.gestalt-demo.",
		Example: "  gestalt demo\n  gestalt demo --listen 127.0.0.1:9000",
		RunE: action(func(ctx context.Context, _ []string) error {
			dir, err := a.dir(defaultHome + "-demo")
			if err != nil {
				return err
			}
			return withHome(ctx, dir, true, func(h *home.Home) error { return a.runDemo(ctx, h, cmp.Or(address, h.Config.Listen), hosts) })
		}),
	}
	addListen(command, &address)
	command.Flags().StringSliceVar(&hosts, "host", nil, "another `host` by which browsers reach the demo")
	return command
}

func (a *app) runDemo(ctx context.Context, h *home.Home, address string, hosts []string) error {
	listener, err := listen(ctx, address)
	if err != nil {
		return err
	}
	defer listener.Close()
	local := *listener.Addr().(*net.TCPAddr)
	if local.IP.IsUnspecified() {
		local.IP = net.IPv4(127, 0, 0, 1)
	}
	s, secret, err := site.New("gestalt demo", append(hosts, "localhost", "127.0.0.1", "::1", local.IP.String()), nil)
	if err != nil {
		return wrongCall{err}
	}
	if err := s.Save(ctx, h.Store); err != nil {
		return err
	}
	if err := errors.Join(h.Announce(ctx), a.stockDemo(ctx, h)); err != nil {
		return err
	}
	form := demo.Site{Sitekey: s.Sitekey, Secret: secret, Gate: "http://" + local.String()}
	if err := a.say(object{"url": form.Gate, "sitekey": s.Sitekey}, "\nOpen %s to try it. Ctrl-C stops the demo.", form.Gate); err != nil {
		return err
	}
	// One visitor needs little stock, and should not hear the fan.
	h.Config.Refill.Low, h.Config.Refill.Count = 6, 24
	return server.Server{Home: h, Log: newLog(slog.LevelWarn), Refill: true, Wrap: form.Wrap}.Run(ctx, listener)
}

// stockDemo makes a small batch of each kind that has none left.
func (a *app) stockDemo(ctx context.Context, h *home.Home) error {
	batches, _, err := h.Batches(ctx)
	if err != nil {
		return err
	}
	for _, f := range []jobFlags{{kind: "text", count: 40}, {kind: "grid", count: 8}} {
		if state.Stocks(batches)[f.kind].Left == 0 {
			if _, _, err := a.publish(ctx, h, &f, "", false); err != nil {
				return err
			}
		}
	}
	return nil
}
