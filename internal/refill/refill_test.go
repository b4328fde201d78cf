package refill

import (
	"slices"
	"testing"

	"gestalt/internal/batch"
	"gestalt/internal/home"
	"gestalt/internal/must"
	"gestalt/internal/state"
)

func TestPlan(t *testing.T) {
	config := must.Get(home.ReadConfig(t.TempDir(), nil))
	own := batch.Inputs{Photos: "/photos"}
	left := func(kind string, n int, inputs batch.Inputs) state.Batch {
		return state.Batch{Manifest: &batch.Manifest{Kind: kind, Inputs: inputs, Starter: kind == "grid" && inputs != own}, Left: n}
	}
	for name, c := range map[string]struct {
		batches []state.Batch
		want    []order
	}{
		"a new home gets text":      {nil, []order{{"text", firstAid, batch.Inputs{}}}},
		"a full pool needs nothing": {[]state.Batch{left("text", 150, own), left("text", 50, own)}, nil},
		"a low kind keeps its inputs, and no kind is added": {
			[]state.Batch{left("grid", 199, own)}, []order{{"grid", 500, own}},
		},
		"the starter set never stands in for the operator's photos": {
			[]state.Batch{left("grid", 10, own), left("grid", 900, batch.Inputs{})}, []order{{"grid", 40, own}},
		},
	} {
		if got := plan(config, state.Stocks(c.batches)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
