package jobs

import (
	"strconv"
	"time"

	"gestalt/internal/batch"
)

const (
	// shardTime is the most work that an interruption can waste.
	shardTime = 15 * time.Minute
	// startTime covers booting a machine and pulling the image.
	startTime = 10 * time.Minute
	// MaxShards is the size of the largest array that Batch takes.
	MaxShards = 10_000
	// putPrice is what S3 charges to store one bundle, in dollars.
	putPrice = 5e-6
)

// An Order is a number of challenges to make. Each of its shards publishes a
// batch of its own under a fixed name, so a shard that runs twice publishes once.
type Order struct {
	Name, Kind string
	Count      int
	Inputs     batch.Inputs
	Seed       string
}

// rate is how many challenges a second a shard is sure to make: what two cores
// do. A job gets four, or a GPU.
func rate(kind string) float64 {
	if kind == "text" {
		return 15
	}
	return 1
}

// Shards is how many machines share the order.
func (o Order) Shards() int {
	most := int(rate(o.Kind) * shardTime.Seconds())
	return (o.Count + most - 1) / most
}

// Shard returns the name and size of the batch that one shard of an order makes.
func (o Order) Shard(index int) (id string, count int) {
	return o.Name + "-" + strconv.Itoa(index), (o.Count + o.Shards() - 1 - index) / o.Shards()
}

func (o Order) timeout() time.Duration {
	_, largest := o.Shard(0)
	return 5*time.Minute + time.Duration(1.5*float64(largest)/rate(o.Kind))*time.Second
}

// Cost is the order's price in dollars, if every shard runs once to its timeout.
func (o Order) Cost(queue Queue) float64 {
	return float64(o.Shards())*(startTime+o.timeout()).Hours()*queue.Price + float64(o.Count)*putPrice
}

func (o Order) command(queue Queue) []string {
	command := []string{"generate", "--kind=" + o.Kind, "--count=" + strconv.Itoa(o.Count), "--device=" + queue.Device, "--order=" + o.Name}
	if o.Seed != "" {
		command = append(command, "--seed="+o.Seed)
	}
	return append(command, o.Inputs.Flags()...)
}
