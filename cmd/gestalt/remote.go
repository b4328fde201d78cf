package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"gestalt/generator"
	"gestalt/internal/batch"
	"gestalt/internal/home"
	"gestalt/internal/jobs"
	"gestalt/internal/upload"
)

// shardOf returns this container's share of an order. A job of one shard is
// not an array, and has no index.
func shardOf(name string, f jobFlags) (id string, count int, err error) {
	order := jobs.Order{Name: name, Kind: f.kind, Count: f.count}
	index, err := strconv.Atoi(cmp.Or(os.Getenv("AWS_BATCH_JOB_ARRAY_INDEX"), "0"))
	if err != nil || index < 0 || index >= order.Shards() {
		return "", 0, wrong("AWS_BATCH_JOB_ARRAY_INDEX must be below %d", order.Shards())
	}
	id, count = order.Shard(index)
	return id, count, nil
}

func remoteOrder(ctx context.Context, h *home.Home, f *jobFlags) (order jobs.Order, err error) {
	k, err := generator.Find(f.kind)
	order = jobs.Order{Name: batch.NewID(f.kind, time.Now()), Kind: f.kind, Count: f.count, Seed: f.seed}
	switch {
	case err != nil:
		return order, wrongCall{err}
	case f.inputs != (batch.Inputs{}) || f.threads != 0:
		return order, wrong("--remote takes no --threads and no local folder; send folders with `gestalt upload`")
	case order.Count < 1 || order.Shards() > jobs.MaxShards:
		return order, wrong("--count must be at least 1, and fit in %d shards", jobs.MaxShards)
	}
	if order.Inputs, err = upload.Present(ctx, h.Store); err == nil && k.UsesPhotos && order.Inputs.Photos == "" {
		err = errors.New("the stack has no photos; run `gestalt upload --photos DIR`")
	}
	return order, err
}

func (a *app) generateRemotely(ctx context.Context, h *home.Home, f *jobFlags) error {
	queues, err := jobs.ParseQueues(h.Config.AWS.Queues)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(queues, func(queue jobs.Queue) bool { return f.device == "" || queue.Device == f.device })
	if i < 0 {
		return errors.New("this home has no job queue for that device; `gestalt deploy` makes them")
	}
	order, err := remoteOrder(ctx, h, f)
	if err != nil {
		return err
	}
	client := jobs.New(h.AWS)
	id, err := client.Submit(ctx, queues[i], order)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.progress(), "Submitted job %s, for about $%.2f at most. It goes on if you press Ctrl-C.\n", id, order.Cost(queues[i]))
	var shown jobs.Job
	job, err := client.Follow(ctx, queues[i], order, func(job jobs.Job) {
		if job != shown {
			fmt.Fprintf(a.progress(), "Shards: %d waiting, %d running, %d done, %d failed\n", job.Waiting, job.Running, job.Succeeded, job.Failed)
		}
		shown = job
	})
	if err != nil {
		return err
	}
	batches, _, err := h.Batches(ctx)
	if err != nil {
		return err
	}
	var made []string
	var count int
	for _, b := range batches {
		if strings.HasPrefix(b.ID, order.Name+"-") {
			made, count = append(made, b.ID), count+b.Count
		}
	}
	if count < order.Count {
		return fmt.Errorf("job %s published %d of %d challenges (%s); its output is in the stack's generator log group",
			id, count, order.Count, cmp.Or(job.Reason, "no reason given"))
	}
	return a.say(object{"batch": made[0], "batches": made, "count": count, "kind": order.Kind, "job": id},
		"Published %d challenges in %d batches named %s-N.", count, len(made), order.Name)
}
