package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/internal/batch"
	"gestalt/internal/home"
)

func (a *app) generateCommand() *cobra.Command {
	var f jobFlags
	command := &cobra.Command{
		Use: "generate", Short: "Make a batch of challenges and put it in service", Args: cobra.NoArgs,
		Long:    "Make a batch of challenges and put it in service. --seed fixes the batch's look;\nthe challenges are new on every run.",
		Example: "  gestalt generate --kind text --count 2000\n  gestalt generate --kind grid --count 100 --photos ./photos --json",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, _ []string) error {
			started := time.Now()
			m, err := a.publish(ctx, h, &f)
			if err != nil {
				return err
			}
			if m.Starter {
				warn("this batch shows the public starter pictures, so it reaches only sites on localhost; use --photos for real sites")
			}
			seconds := time.Since(started).Seconds()
			return a.say(object{"batch": m.ID, "count": m.Count, "kind": m.Kind, "starter": m.Starter, "seconds": seconds},
				"Published %s: %d challenges in %.1f s.", m.ID, m.Count, seconds)
		}),
	}
	f.add(command, 1000)
	return command
}

func (a *app) publish(ctx context.Context, h *home.Home, f *jobFlags) (*batch.Manifest, error) {
	job, err := a.job(f, h.Config)
	if err != nil {
		return nil, err
	}
	key, err := h.GeneratorKey(ctx)
	if err != nil {
		return nil, err
	}
	return job.Publish(ctx, generator.Destination{State: h.State, Key: key}, f.seed)
}
