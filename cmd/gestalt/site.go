package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gestalt/generator"
	"gestalt/internal/challenge"
	"gestalt/internal/gate"
	"gestalt/internal/home"
	"gestalt/internal/site"
)

func (a *app) siteCommand() *cobra.Command {
	return group("site", "Manage the sites that may use the gate",
		"  gestalt site add shop --host example.com\n  gestalt site list",
		a.siteAdd(), a.siteList(), a.siteSet(), a.siteRemove(), a.siteRotate(), a.sitePass(), a.siteAuto())
}

func (a *app) showKeys(s *site.Site, secret string) error {
	return a.say(object{"name": s.Name, "sitekey": s.Sitekey, "secret": secret},
		"sitekey\t%s\nsecret\t%s\nKeep the secret for your back end: it is not shown again.", s.Sitekey, secret)
}

// siteFlags are a site's settings, as add and set take them.
type siteFlags struct {
	site.Settings
	audio bool
	set   *pflag.FlagSet
}

func (f *siteFlags) add(command *cobra.Command) {
	f.set = command.Flags()
	f.set.StringSliceVar(&f.Hosts, "host", nil, "a `host` whose pages show the widget; repeat it for more")
	f.set.StringSliceVar(&f.Kinds, "kind", nil, "a `kind` that the site takes; repeat it for more (default text and style, and grid on localhost)")
	f.set.StringVar(&f.Mode, "mode", "puzzle", "puzzle, or auto for proof of work alone unless a network misbehaves")
	f.set.BoolVar(&f.audio, "audio", true, "offer an audio challenge; --audio=false turns it off")
	f.set.StringVar(&f.HelpURL, "help-url", "", "a `link` for people who can neither see nor hear a challenge")
}

// over returns settings with the flags that were given in place.
func (f *siteFlags) over(s site.Settings) (site.Settings, error) {
	for flag, apply := range map[string]func(){
		"host":     func() { s.Hosts = f.Hosts },
		"kind":     func() { s.Kinds = f.Kinds },
		"mode":     func() { s.Mode = f.Mode },
		"audio":    func() { s.NoAudio = !f.audio },
		"help-url": func() { s.HelpURL = f.HelpURL },
	} {
		if f.set.Changed(flag) {
			apply()
		}
	}
	if s.Mode == "puzzle" {
		s.Mode = ""
	}
	if slices.Equal(f.Kinds, []string{challenge.Audio}) {
		warn("audio is given only to visitors who ask for it, so the others get no challenge; name a picture kind too")
	}
	return s, checkKinds(f.Kinds)
}

func checkKinds(kinds []string) error {
	for _, name := range kinds {
		if _, err := generator.Find(name); err != nil {
			return wrongCall{err}
		}
	}
	return nil
}

func (a *app) siteAdd() *cobra.Command {
	var f siteFlags
	var test string
	command := &cobra.Command{
		Use: "add NAME", Short: "Add a site, and print its sitekey and secret", Args: cobra.ExactArgs(1),
		Example: "  gestalt site add shop --host example.com --host '*.example.com'\n  gestalt site add dev --host localhost --kind text --json\n" +
			"  gestalt site add ci --test pass",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
			settings := site.Settings{Test: site.Test(test)}
			if test != "" {
				settings.Hosts = loopbackHosts()
			}
			settings, err := f.over(settings)
			if err != nil {
				return err
			}
			s, secret, err := site.New(args[0], settings)
			if err != nil {
				return wrongCall{err}
			}
			if err := s.Create(ctx, h.Store); err != nil {
				return err
			}
			if s.Test == site.TestPass {
				warn("this site lets everyone through; keep its keys out of production")
			}
			return errors.Join(h.Announce(ctx), a.showKeys(s, secret))
		}),
	}
	f.add(command)
	command.Flags().StringVar(&test, "test", "", "make a site for your own tests, with no challenge and this `outcome`: pass or fail")
	return command
}

func loopbackHosts() []string { return []string{"localhost", "127.0.0.1", "::1"} }

// onSite is [app.inHome] for a command whose argument names a site.
func (a *app) onSite(work func(context.Context, *home.Home, *site.Site) error) func(*cobra.Command, []string) error {
	return a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
		s, err := site.Find(ctx, h.Store, args[0])
		if err != nil {
			return err
		}
		return work(ctx, h, s)
	})
}

func (a *app) siteSet() *cobra.Command {
	var f siteFlags
	command := &cobra.Command{
		Use: "set NAME", Short: "Change a site's settings; its keys stay", Args: cobra.ExactArgs(1),
		Example: "  gestalt site set shop --help-url https://example.com/contact\n  gestalt site set shop --audio=false\n" +
			"  gestalt site set shop --kind ''   # back to the default kinds",
		RunE: a.onSite(func(ctx context.Context, h *home.Home, s *site.Site) error {
			settings, err := f.over(s.Settings)
			if err != nil {
				return err
			}
			if err := s.Configure(settings); err != nil {
				return wrongCall{err}
			}
			if err := s.Save(ctx, h.Store); err != nil {
				return err
			}
			return errors.Join(h.Announce(ctx), a.showSite(s))
		}),
	}
	f.add(command)
	return command
}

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

func (a *app) showSite(s *site.Site) error {
	return a.show(siteRow(s), func(w io.Writer) { printSites(w, s) })
}

func siteRow(s *site.Site) object {
	row := object{
		"name": s.Name, "sitekey": s.Sitekey, "hosts": s.Hosts, "kinds": s.Kinds,
		"audio": !s.NoAudio, "help_url": s.HelpURL, "test": s.Test, "mode": cmp.Or(s.Mode, "puzzle"),
	}
	if !s.Emergency.Until.IsZero() {
		row["emergency"] = s.Emergency
	}
	return row
}

func printSites(w io.Writer, sites ...*site.Site) {
	fmt.Fprintln(w, "NAME\tSITEKEY\tHOSTS\tKINDS")
	for _, s := range sites {
		kinds := cmp.Or(strings.Join(s.Kinds, ","), "all")
		if s.Test != "" {
			kinds = "none (a test site: always " + string(s.Test) + ")"
		} else if s.NoAudio {
			kinds += " (no audio)"
		}
		if s.Mode == site.Auto {
			kinds += " (auto mode)"
		} else if s.Automatic(time.Now()) {
			kinds += " (auto mode until " + s.Emergency.Until.Format(time.RFC3339) + ")"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", s.Name, s.Sitekey, strings.Join(s.Hosts, ","), kinds)
	}
}

func (a *app) siteList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the sites", Args: cobra.NoArgs, Example: "  gestalt site list --json",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, _ []string) error {
			sites, damage, err := site.List(ctx, h.Store)
			if err != nil {
				return err
			}
			warnAll(damage)
			var rows []object
			for _, s := range sites {
				rows = append(rows, siteRow(s))
			}
			return a.show(rows, func(w io.Writer) { printSites(w, sites...) })
		}),
	}
}

func (a *app) siteRemove() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Remove a site; its keys stop working", Args: cobra.ExactArgs(1), Example: "  gestalt site remove shop",
		RunE: a.onSite(func(ctx context.Context, h *home.Home, s *site.Site) error {
			if err := s.Delete(ctx, h.Store); err != nil {
				return err
			}
			return errors.Join(h.Announce(ctx), a.say(object{"removed": s.Name}, "Removed %s.", s.Name))
		}),
	}
}

func (a *app) siteRotate() *cobra.Command {
	var grace time.Duration
	command := &cobra.Command{
		Use: "rotate NAME", Short: "Give a site a new secret", Args: cobra.ExactArgs(1),
		Example: "  gestalt site rotate shop\n  gestalt site rotate shop --grace 0   # the old secret has leaked",
		RunE: a.onSite(func(ctx context.Context, h *home.Home, s *site.Site) error {
			secret := s.Rotate(time.Now(), grace)
			if err := s.Save(ctx, h.Store); err != nil {
				return err
			}
			if grace > 0 {
				fmt.Fprintf(a.progress(), "The old secret works for %s more.\n", grace)
			}
			return errors.Join(h.Announce(ctx), a.showKeys(s, secret))
		}),
	}
	command.Flags().DurationVar(&grace, "grace", time.Hour, "how long the old secret goes on working")
	return command
}
