package main

import (
	"context"

	"github.com/spf13/cobra"

	"gestalt/internal/home"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Make the home and its keys", Args: cobra.NoArgs,
		Long:    "Make the home and its keys. In a home that exists, it replaces nothing.",
		Example: "  gestalt init\n  gestalt init --home /var/lib/gestalt",
		RunE: action(func(ctx context.Context, _ []string) error {
			dir, err := a.dir(defaultHome)
			if err != nil {
				return err
			}
			return withHome(ctx, dir, true, func(*home.Home) error {
				return a.say(object{"home": dir}, "The home is ready in %s.\nNext: gestalt site add NAME --host example.com", dir)
			})
		}),
	}
}
