package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/internal/home"
	"gestalt/internal/site"
)

func (a *app) siteCommand() *cobra.Command {
	return group("site", "Manage the sites that may use the gate",
		"  gestalt site add shop --host example.com\n  gestalt site list",
		a.siteAdd(), a.siteList(), a.siteRemove(), a.siteRotate())
}

func (a *app) showKeys(s *site.Site, secret string) error {
	return a.say(object{"name": s.Name, "sitekey": s.Sitekey, "secret": secret},
		"sitekey\t%s\nsecret\t%s\nKeep the secret for your back end: it is not shown again.", s.Sitekey, secret)
}

func (a *app) siteAdd() *cobra.Command {
	var hosts, kinds []string
	command := &cobra.Command{
		Use: "add NAME", Short: "Add a site, and print its sitekey and secret", Args: cobra.ExactArgs(1),
		Example: "  gestalt site add shop --host example.com --host '*.example.com'\n  gestalt site add dev --host localhost --kind text --json",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
			for _, name := range kinds {
				if _, err := generator.Find(name); err != nil {
					return wrongCall{err}
				}
			}
			s, secret, err := site.New(args[0], hosts, kinds)
			if err != nil {
				return wrongCall{err}
			}
			if err := s.Create(ctx, h.Store); err != nil {
				return err
			}
			return errors.Join(h.Announce(ctx), a.showKeys(s, secret))
		}),
	}
	command.Flags().StringSliceVar(&hosts, "host", nil, "a `host` whose pages show the widget; repeat it for more")
	command.Flags().StringSliceVar(&kinds, "kind", nil, "a `kind` that the site takes; repeat it for more (default every kind)")
	return command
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
				rows = append(rows, object{"name": s.Name, "sitekey": s.Sitekey, "hosts": s.Hosts, "kinds": s.Kinds})
			}
			return a.show(rows, func(w io.Writer) {
				fmt.Fprintln(w, "NAME\tSITEKEY\tHOSTS\tKINDS")
				for _, s := range sites {
					fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", s.Name, s.Sitekey, strings.Join(s.Hosts, ","), cmp.Or(strings.Join(s.Kinds, ","), "all"))
				}
			})
		}),
	}
}

func (a *app) siteRemove() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Remove a site; its keys stop working", Args: cobra.ExactArgs(1), Example: "  gestalt site remove shop",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
			s, err := site.Find(ctx, h.Store, args[0])
			if err != nil {
				return err
			}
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
		RunE: a.inHome(func(ctx context.Context, h *home.Home, args []string) error {
			s, err := site.Find(ctx, h.Store, args[0])
			if err != nil {
				return err
			}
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
