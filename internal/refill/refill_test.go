package refill

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gestalt/internal/batch"
	"gestalt/internal/home"
	"gestalt/internal/must"
	"gestalt/internal/site"
	"gestalt/internal/state"
	"gestalt/internal/state/statetest"
	"gestalt/internal/store"
)

func TestPlan(t *testing.T) {
	config := must.Get(home.ReadConfig(t.TempDir(), []string{"text", "grid", "dots", "audio"}))
	own := batch.Inputs{Photos: "/photos"}
	left := func(kind string, n int, inputs batch.Inputs) state.Batch {
		return state.Batch{Manifest: &batch.Manifest{Kind: kind, Inputs: inputs, Starter: kind == "grid" && inputs != own}, Left: n}
	}
	now := time.Now()
	justNow := state.Batch{Manifest: &batch.Manifest{Kind: "text", Count: 48, Created: now}}
	for name, c := range map[string]struct {
		batches []state.Batch
		hourly  float64
		want    []Order
	}{
		"a new home gets text":      {nil, 0, []Order{{Kind: "text", Count: firstAid}}},
		"a full pool needs nothing": {[]state.Batch{left("text", 150, own), left("text", 50, own)}, 200, nil},
		"a low kind keeps its inputs, and no kind is added": {
			[]state.Batch{left("grid", 199, own)}, 0, []Order{{Kind: "grid", Count: 500, Inputs: own}},
		},
		"the starter set never stands in for the operator's photos": {
			[]state.Batch{left("grid", 10, own), left("grid", 900, batch.Inputs{})}, 0, []Order{{Kind: "grid", Count: 40, Inputs: own}},
		},
		"demand raises the mark and the batch": {[]state.Batch{left("text", 7000, own)}, 8000, []Order{{Kind: "text", Count: 2000, Inputs: own}}},
		"but only to the most":                 {[]state.Batch{left("text", 50_000, own)}, 1e6, nil},
		"a batch that went at once is doubled": {[]state.Batch{justNow}, 0, []Order{{Kind: "text", Count: 96}}},
	} {
		var got []Order
		stocks := state.Stocks(c.batches)
		for _, kind := range kinds(config, stocks, []*site.Site{{Hosts: []string{"localhost"}, NoAudio: true}}) {
			if o, low := plan(config, kind, stocks[kind], c.hourly, now); low {
				got = append(got, o)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestASiteThatTakesNothingInStockGetsText(t *testing.T) {
	config := must.Get(home.ReadConfig(t.TempDir(), []string{"text", "grid"}))
	stocks := state.Stocks([]state.Batch{{Manifest: &batch.Manifest{Kind: "grid"}, Left: 500}})
	sites := []*site.Site{{Kinds: []string{"grid"}}, {Hosts: []string{"example.com"}}}
	if got := kinds(config, stocks, sites); !slices.Equal(got, []string{"grid", "text"}) {
		t.Errorf("got %v", got)
	}
}

func TestAnOldBatchServesUntilItIsReplacedAndThenLeavesNothing(t *testing.T) {
	d := statetest.New(t)
	d.Config.Refill.Low = 5
	old := d.Publish("text", 8, func(m *batch.Manifest) { m.Created = m.Created.AddDate(0, 0, -31) })
	crashed := d.Publish("text", 3)
	must.Do(os.Remove(filepath.Join(d.Dir, "store/private/manifests", crashed.ID+".json")))
	k := keeper{home: d.Home}
	after := func(wait time.Duration) string {
		must.Get(k.check(t.Context(), time.Now().Add(wait)))
		orders := must.Get(k.check(t.Context(), time.Now().Add(wait)))
		bundles, folders := must.Get(d.Store.List(t.Context(), store.Public)), must.Get(os.ReadDir(filepath.Join(d.Dir, "store/private/batches")))
		return fmt.Sprint(len(orders), k.batches[0].ID == old.ID, " ", k.batches[0].Phase, " ", len(bundles), len(folders))
	}
	got := []string{after(0)}
	d.Publish("text", 5)
	if got = append(got, after(0), after(25*time.Hour)); !slices.Equal(got, []string{"1 true live 11 2", "0 true spent 16 3", "0 false live 5 1"}) {
		t.Errorf("orders, the oldest batch, bundles and folders: %q", got)
	}
}

func TestAudioAndOptInKindsAreStockedForTheSitesThatTakeThem(t *testing.T) {
	config := must.Get(home.ReadConfig(t.TempDir(), []string{"text", "grid", "dots", "audio"}))
	stocks := state.Stocks([]state.Batch{{Manifest: &batch.Manifest{Kind: "text"}}, {Manifest: &batch.Manifest{Kind: "dots"}}})
	for _, c := range []struct {
		site.Settings
		want []string
	}{
		{site.Settings{}, []string{"text", "audio"}},
		{site.Settings{Test: site.TestPass}, []string{"text"}},
		{site.Settings{NoAudio: true, Kinds: []string{"dots", "grid"}}, []string{"text", "grid", "dots"}},
	} {
		if got := kinds(config, stocks, []*site.Site{{Settings: c.Settings}}); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c.Settings, got)
		}
	}
}
