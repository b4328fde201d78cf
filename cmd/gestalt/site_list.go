package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gestalt/internal/home"
	"gestalt/internal/site"
)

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
