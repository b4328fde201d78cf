package jobs

import (
	"math/rand/v2"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/batch/types"
)

func TestShardsAddUpToTheOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		order := Order{Kind: []string{"text", "grid"}[r.IntN(2)], Count: 1 + r.IntN(1<<r.IntN(21))}
		total, ids := 0, map[string]bool{}
		for i := range order.Shards() {
			id, count := order.Shard(i)
			if total, ids[id] = total+count, true; count < 1 || float64(count) > rate(order.Kind)*shardTime.Seconds() {
				t.Fatalf("%+v has a shard of %d", order, count)
			}
		}
		if total != order.Count || len(ids) != order.Shards() {
			t.Fatalf("%+v has %d shards that make %d", order, len(ids), total)
		}
	}
}

func TestAnArraysStatusOverridesItsSummary(t *testing.T) {
	for _, c := range []struct {
		status types.JobStatus
		shards map[string]int32
		want   [4]int
	}{
		{"RUNNABLE", nil, [4]int{1, 0, 0, 0}},
		{"FAILED", nil, [4]int{0, 0, 0, 1}},
		{"PENDING", map[string]int32{"RUNNABLE": 2, "STARTING": 1, "SUCCEEDED": 4}, [4]int{2, 1, 4, 0}},
		{"PENDING", map[string]int32{"SUCCEEDED": 2}, [4]int{1, 0, 2, 0}},
		{"SUCCEEDED", map[string]int32{"RUNNING": 1, "SUCCEEDED": 2}, [4]int{0, 0, 3, 0}},
	} {
		if j := describe(nil, nil, nil, nil, c.status, c.shards); [4]int{j.Waiting, j.Running, j.Succeeded, j.Failed} != c.want {
			t.Errorf("%s %v gave %+v", c.status, c.shards, j)
		}
	}
}
