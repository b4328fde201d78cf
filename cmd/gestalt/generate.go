package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/generator/audit"
	"gestalt/internal/batch"
	"gestalt/internal/home"
)

func (a *app) generateCommand() *cobra.Command {
	var f jobFlags
	var remote, noAudit bool
	var order string
	command := &cobra.Command{
		Use: "generate", Short: "Make a batch of challenges and put it in service", Args: cobra.NoArgs,
		Long: "Make a batch of challenges and put it in service. --seed fixes the batch's look;\nthe challenges are new on every run.",
		Example: "  gestalt generate --kind text --count 2000\n  gestalt generate --kind grid --count 100 --photos ./photos --json\n" +
			"  gestalt generate --kind text --count 500000 --remote",
		RunE: a.inHome(func(ctx context.Context, h *home.Home, _ []string) (err error) {
			if remote {
				return a.generateRemotely(ctx, h, &f)
			}
			started, id := time.Now(), ""
			if order != "" {
				if id, f.count, err = shardOf(order, f); err != nil {
					return err
				}
			}
			m, record, err := a.publish(ctx, h, &f, id, !noAudit)
			if err != nil {
				return err
			}
			if m.Starter {
				warn("this batch shows the public starter pictures, so it reaches only sites on localhost; use --photos for real sites")
			}
			seconds := time.Since(started).Seconds()
			return a.say(object{"batch": m.ID, "count": m.Count, "kind": m.Kind, "starter": m.Starter, "seconds": seconds, "audit": record},
				"Published %s: %d challenges in %.1f s.\nAudit: %s", m.ID, m.Count, seconds, audit.Summary(record))
		}),
	}
	f.add(command, 1000)
	_ = command.MarkFlagRequired("kind")
	command.Flags().BoolVar(&remote, "remote", false, "run on the stack's AWS Batch queue with the uploaded folders, and follow the job")
	command.Flags().BoolVar(&noAudit, "no-audit", false, "leave out the quick audit that follows")
	command.Flags().StringVar(&order, "order", "", "make one shard of this order, as AWS Batch does")
	_ = command.Flags().MarkHidden("order")
	return command
}

// publish makes a batch, and may audit it. If one with this id exists, that is the result.
func (a *app) publish(ctx context.Context, h *home.Home, f *jobFlags, id string, audits bool) (m *batch.Manifest, record *batch.Audit, err error) {
	job, err := a.job(f, h.Config)
	if err != nil {
		return nil, nil, err
	}
	to := generator.Destination{State: h.State, ID: id}
	if to.Key, err = h.GeneratorKey(ctx); err != nil {
		return nil, nil, err
	}
	err = job.WithUploads(ctx, h.Store, func(job generator.Job) (err error) {
		if m, err = job.Publish(ctx, to, f.seed); err == nil {
			err = h.Confirm(ctx, m, to.Key)
		}
		if err != nil || !audits {
			return err
		}
		if record, err = audit.Quick(ctx, job, to, m); err != nil {
			record = nil
			warn("the batch is in service, but has no audit: " + err.Error())
		}
		return nil
	})
	return m, record, err
}
