package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gestalt/generator"
	"gestalt/internal/challenge"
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
