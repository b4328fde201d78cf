package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"gestalt/internal/gate"
	"gestalt/internal/home"
	"gestalt/internal/site"
)

func (a *app) sitePass() *cobra.Command {
	const day, longest = 24 * time.Hour, 30
	var life time.Duration
	command := &cobra.Command{
		Use: "pass NAME", Short: "Make a single-use pass for a person who can solve no challenge", Args: cobra.ExactArgs(1),
		Example: "  gestalt site pass shop\n  gestalt site pass shop --for 168h",
		RunE: a.onSite(func(_ context.Context, h *home.Home, s *site.Site) error {
			if life <= 0 || life > longest*day {
				return wrong("--for must be above zero, and at most %d days", longest)
			}
			expiry := time.Now().Add(life).Truncate(time.Second)
			pass, err := gate.Voucher(h.State, s.Sitekey, expiry)
			if err != nil {
				return err
			}
			fragment := "#gestalt-pass=" + pass
			return a.say(object{"pass": pass, "fragment": fragment, "expires": expiry},
				"Add this to the address of the page with the form, and send the person that link:\n\n%s\n\nThere, checking the box is enough. It works once, until %s.",
				fragment, expiry.Format("2006-01-02 15:04 MST"))
		}),
	}
	command.Flags().DurationVar(&life, "for", 3*day, "how long the pass can be used")
	return command
}

func (a *app) siteAuto() *cobra.Command {
	var length time.Duration
	command := &cobra.Command{
		Use: "auto NAME", Short: "In an emergency, let visitors pass by proof of work alone for a time", Args: cobra.ExactArgs(1),
		Example: "  gestalt site auto shop --for 2h\n  gestalt site auto shop --for 0   # end it now",
		RunE: a.onSite(func(ctx context.Context, h *home.Home, s *site.Site) error {
			if length < 0 || length > 7*24*time.Hour {
				return wrong("--for must be from 0 to 168h; for good, use `gestalt site set --mode auto`")
			}
			now := time.Now().UTC().Truncate(time.Second)
			s.Emergency = site.Emergency{From: now, Until: now.Add(length), By: cmp.Or(os.Getenv("SUDO_USER"), os.Getenv("USER"), os.Getenv("USERNAME"), "unknown")}
			if err := s.Save(ctx, h.Store); err != nil {
				return err
			}
			newLog(h.Config, slog.LevelInfo).Warn("setting auto mode", "site", s.Name, "until", s.Emergency.Until, "by", s.Emergency.By)
			return errors.Join(h.Announce(ctx), a.showSite(s))
		}),
	}
	command.Flags().DurationVar(&length, "for", time.Hour, "how long until puzzles are back")
	return command
}
