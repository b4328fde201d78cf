// Package jobs runs the generator on AWS Batch.
package jobs

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsbatch "github.com/aws/aws-sdk-go-v2/service/batch"
	"github.com/aws/aws-sdk-go-v2/service/batch/types"

	"gestalt/internal/pause"
)

// A Queue is one source of machines.
type Queue struct {
	Name, Definition, Device string
	// Price is the most that a shard's machine costs, in dollars an hour.
	Price float64
}

// ParseQueues reads a list of "queue,definition,device,price", separated by
// spaces, in the order in which they are to be tried.
func ParseQueues(list string) (queues []Queue, err error) {
	for entry := range strings.FieldsSeq(list) {
		parts := strings.Split(entry, ",")
		price, err := strconv.ParseFloat(parts[len(parts)-1], 64)
		if len(parts) != 4 || err != nil {
			return nil, fmt.Errorf("the queue %q is not in the form queue,definition,device,price", entry)
		}
		queues = append(queues, Queue{parts[0], parts[1], parts[2], price})
	}
	return queues, nil
}

// A Job is what is known of a submitted order.
type Job struct {
	ID, Name string
	Created  time.Time
	// Reason says why it failed.
	Reason string
	// The shards in each state. A job that has none waiting or running is over.
	Waiting, Running, Succeeded, Failed int
}

// Active reports whether the job may still publish something.
func (j Job) Active() bool { return j.Waiting+j.Running > 0 }

func describe(id, name, reason *string, created *int64, status types.JobStatus, shards map[string]int32) Job {
	j := Job{ID: aws.ToString(id), Name: aws.ToString(name), Reason: aws.ToString(reason), Created: time.UnixMilli(aws.ToInt64(created))}
	count := func(status types.JobStatus, n int) {
		switch status {
		case types.JobStatusSucceeded:
			j.Succeeded += n
		case types.JobStatusFailed:
			j.Failed += n
		case types.JobStatusStarting, types.JobStatusRunning:
			j.Running += n
		default:
			j.Waiting += n
		}
	}
	for status, n := range shards {
		count(types.JobStatus(status), int(n))
	}
	// An array's summary lags, so the job's own status decides whether it is over.
	switch over := status == types.JobStatusSucceeded || status == types.JobStatusFailed; {
	case over && (j.Active() || j.Succeeded+j.Failed == 0):
		n := max(1, j.Waiting+j.Running)
		j.Waiting, j.Running = 0, 0
		count(status, n)
	case !over && !j.Active():
		count(status, 1)
	}
	return j
}

// A Client talks to AWS Batch.
type Client struct{ batch *awsbatch.Client }

// New returns a client.
func New(config aws.Config) Client { return Client{awsbatch.NewFromConfig(config)} }

// Submit starts an order, and returns the job's ID. It is not retried, because
// Batch cannot tell a retry from a second job.
func (c Client) Submit(ctx context.Context, queue Queue, order Order) (string, error) {
	input := &awsbatch.SubmitJobInput{
		JobName: new(order.Name), JobQueue: &queue.Name, JobDefinition: &queue.Definition,
		ContainerOverrides: &types.ContainerOverrides{Command: order.command(queue)},
		Timeout:            &types.JobTimeout{AttemptDurationSeconds: new(int32(order.timeout().Seconds()))},
	}
	if shards := order.Shards(); shards > 1 { // an array has at least two
		input.ArrayProperties = &types.ArrayProperties{Size: new(int32(shards))}
	}
	submitted, err := c.batch.SubmitJob(ctx, input, func(o *awsbatch.Options) { o.Retryer = aws.NopRetryer{} })
	if err != nil {
		return "", fmt.Errorf("submitting a job to %s: %w", queue.Name, err)
	}
	return aws.ToString(submitted.JobId), nil
}

// List returns the queue's jobs of the last few days whose names start with prefix.
func (c Client) List(ctx context.Context, queue Queue, prefix string) (jobs []Job, err error) {
	pages := awsbatch.NewListJobsPaginator(c.batch, &awsbatch.ListJobsInput{
		JobQueue: &queue.Name, Filters: []types.KeyValuesPair{{Name: new("JOB_NAME"), Values: []string{prefix + "*"}}},
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the jobs of %s: %w", queue.Name, err)
		}
		for _, j := range page.JobSummaryList {
			var shards map[string]int32
			if j.ArrayProperties != nil {
				shards = j.ArrayProperties.StatusSummary
			}
			jobs = append(jobs, describe(j.JobId, j.JobName, j.StatusReason, j.CreatedAt, j.Status, shards))
		}
	}
	return jobs, nil
}

// Stop ends a job. The shards that have finished stay published.
func (c Client) Stop(ctx context.Context, id, reason string) error {
	_, err := c.batch.TerminateJob(ctx, &awsbatch.TerminateJobInput{JobId: &id, Reason: &reason})
	return err
}

// Follow reports on an order until its job is over.
func (c Client) Follow(ctx context.Context, queue Queue, order Order, report func(Job)) (Job, error) {
	for wait := time.Second; ; wait = min(2*wait, 15*time.Second) {
		found, err := c.List(ctx, queue, order.Name)
		if err != nil {
			return Job{}, err
		}
		if len(found) > 0 {
			if report(found[0]); !found[0].Active() {
				return found[0], nil
			}
		}
		if err := pause.For(ctx, wait); err != nil {
			return Job{}, err
		}
	}
}
