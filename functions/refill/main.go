// Refill is the scheduled Lambda function that orders batches, deletes old ones
// and reports the pool's health.
package main

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"gestalt/functions/internal/stack"
	"gestalt/internal/jobs"
	"gestalt/internal/reserve"
)

// pruneTime is well within the function's timeout. The next run goes on from there.
const pruneTime = 2 * time.Minute

func main() {
	s := stack.Open()
	number := func(name string) float64 {
		value, err := strconv.ParseFloat(os.Getenv(name), 64)
		if err != nil {
			s.Must(fmt.Errorf("%s: %w", name, err))
		}
		return value
	}
	queues, err := jobs.ParseQueues(s.Settings.Queues)
	s.Must(err)
	keeper := reserve.Keeper{
		State: s.State, Jobs: jobs.New(s.AWS), Queues: queues, Log: s.Log,
		Days: number("GESTALT_RESERVE_DAYS"), Minimum: int(number("GESTALT_MINIMUM")), DailyCap: number("GESTALT_DAILY_CAP"),
	}
	lambda.Start(func(ctx context.Context) (*reserve.Health, error) { return run(ctx, keeper) })
}

func run(ctx context.Context, keeper reserve.Keeper) (*reserve.Health, error) {
	now := time.Now()
	batches, damage, err := keeper.State.Batches(ctx)
	if err != nil {
		return nil, err
	}
	health, err := keeper.Check(ctx, batches, now)
	if health != nil {
		err = errors.Join(err, report(*health, now))
	}
	pruning, cancel := context.WithTimeout(ctx, pruneTime)
	defer cancel()
	if failure := keeper.State.Prune(pruning, batches, now); pruning.Err() == nil {
		err = errors.Join(err, failure)
	}
	return health, errors.Join(append(damage, err)...)
}

// report prints CloudWatch's embedded metric format, which needs no API call.
func report(health reserve.Health, now time.Time) error {
	type object = map[string]any
	line, err := json.Marshal(object{
		"_aws": object{"Timestamp": now.UnixMilli(), "CloudWatchMetrics": []object{{
			"Namespace": "Gestalt", "Dimensions": [][]string{{"Stack"}},
			"Metrics": []object{{"Name": "HoursUntilDry"}, {"Name": "PassRateJump"}},
		}}},
		"Stack": os.Getenv("GESTALT_STACK"), "HoursUntilDry": health.HoursUntilDry, "PassRateJump": health.PassRateJump,
	})
	if err == nil {
		_, err = fmt.Printf("%s\n", line)
	}
	return err
}
