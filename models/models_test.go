package models

import (
	"cmp"
	"encoding/json/v2"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gestalt/internal/assets/assetstest"
	"gestalt/internal/must"
	"gestalt/models/graph"
)

// reference is what models/train/export.py recorded from PyTorch and autograd.
type reference struct {
	Inputs map[string]struct {
		Shape  []int     `json:"shape"`
		Start  int       `json:"start"`
		Values []float32 `json:"values"`
	} `json:"inputs"`
	Outputs map[string]struct {
		Stride int       `json:"stride"`
		Values []float32 `json:"values"`
	} `json:"outputs"`
}

func (r reference) inputs(g *graph.Graph) (values []graph.Value, tensors []Tensor) {
	for _, name := range slices.SortedFunc(maps.Keys(r.Inputs), func(a, b string) int {
		return cmp.Or(r.Inputs[a].Start-r.Inputs[b].Start, strings.Compare(a, b))
	}) {
		input := r.Inputs[name]
		tensor := NewTensor(input.Shape...)
		for i := range tensor.Data {
			n := input.Start + i
			tensor.Data[i] = float32((n*n+7*n)%1009) / 1009
		}
		copy(tensor.Data, input.Values)
		values, tensors = append(values, g.Input(input.Shape[1:]...)), append(tensors, tensor)
	}
	return values, tensors
}

// large is the size of download from which only a thorough audit uses a model.
const large = 200e6

func TestEveryGraphMatchesPyTorch(t *testing.T) {
	runtime := must.Get(Open(t.Context(), assetstest.Cache(t), CPU))
	for _, entry := range must.Get(files.ReadDir("graphs")) {
		name := strings.TrimSuffix(entry.Name(), ".onnx")
		var want reference
		if err := json.Unmarshal(must.Get(os.ReadFile("testdata/"+name+".json")), &want); err != nil {
			t.Fatal(err)
		}
		if _, differentiable := want.Inputs["target"]; differentiable && len(want.Outputs["gradient"].Values) < 400 {
			t.Errorf("%s has no recorded gradient", name)
		}
		if size := must.Get(Name(name).Weights()).Source.Size(); size > large && os.Getenv("GESTALT_THOROUGH") == "" {
			t.Logf("leaving out %s, of %d MB; set GESTALT_THOROUGH=1 to check it", name, size/1e6)
			continue
		}
		model := must.Get(runtime.Load(t.Context(), Name(name)))[0]
		for output, expected := range want.Outputs {
			t.Run(name+"/"+output, func(t *testing.T) {
				g := graph.New()
				values, tensors := want.inputs(g)
				session := must.Get(runtime.Compile(g, g.Call(model, output, values...)))
				defer session.Close()
				got := must.Get(session.Run(tensors...))
				var miss, size, gotSize float64
				for i, value := range expected.Values {
					miss = math.Hypot(miss, float64(got.Data[i*expected.Stride]-value))
					size, gotSize = math.Hypot(size, float64(value)), math.Hypot(gotSize, float64(got.Data[i*expected.Stride]))
				}
				t.Logf("relative error %.1e", miss/size)
				if strings.HasSuffix(name, "+int8") {
					// Rounding flips many a ReLU, so a gradient keeps only its drift. An unrelated one would give 0 ± 0.05.
					cosine := (size*size + gotSize*gotSize - miss*miss) / (2 * size * gotSize)
					if t.Logf("cosine %.3f", cosine); !(cosine > map[string]float64{"output": 0.9, "loss": 0.9, "gradient": 0.3}[output]) || gotSize > 2*size || size > 2*gotSize {
						t.Error("the graph is far from PyTorch")
					}
					return
				}
				tolerance := 1e-4
				if output == "gradient" {
					// A ReLU within rounding of zero may fall either way, which moves a deep
					// net's gradient by some 1e-3. PyTorch at two precisions differs so too.
					tolerance = 1e-2
				}
				if !(miss/size < tolerance) {
					t.Error("the graph disagrees with PyTorch")
				}
			})
		}
	}
}

func TestTelemetryIsOffBeforeTheRuntimeLoads(t *testing.T) {
	must.Get(Open(t.Context(), assetstest.Cache(t), CPU))
	if os.Getenv("ORT_DISABLE_TELEMETRY") != "1" {
		t.Error("ORT_DISABLE_TELEMETRY is not set")
	}
}
