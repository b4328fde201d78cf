package main

import (
	"context"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/internal/assets"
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
			if err := home.Init(ctx, dir); err != nil {
				return err
			}
			return withHome(ctx, dir, func(*home.Home) error {
				return a.say(object{"home": dir}, "The home is ready in %s.\nNext: gestalt site add NAME --host example.com", dir)
			})
		}),
	}
}

func (a *app) fetchCommand() *cobra.Command {
	return &cobra.Command{
		Use: "fetch", Short: "Download the runtime, models and fonts ahead of use", Args: cobra.NoArgs,
		Long: "Download all that the generator would fetch on first use. To work offline, copy the\n" +
			"folder to a machine of the same platform, and name it in GESTALT_CACHE or the cache setting.",
		Example: "  GESTALT_CACHE=./gestalt-cache gestalt fetch",
		RunE: action(func(ctx context.Context, _ []string) error {
			config, err := a.config()
			if err != nil {
				return err
			}
			cache, err := assets.OpenCache(config.Cache, a.progress())
			if err != nil {
				return err
			}
			if err := generator.Fetch(ctx, cache); err != nil {
				return err
			}
			return a.say(object{"cache": cache.Dir}, "Everything is in %s.", cache.Dir)
		}),
	}
}
