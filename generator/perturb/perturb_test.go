package perturb

import (
	"image"
	"math"
	"testing"

	imaging "gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/texture"
	"gestalt/internal/assets/assetstest"
	"gestalt/internal/must"
	"gestalt/models"
	"gestalt/models/graph"
)

func picture(seed byte, width, height int) *image.RGBA {
	r := kind.NewRand([32]byte{seed})
	material := texture.NewMaterial(r, texture.Procedural(r, 1)[0], 0.5, 0.25, 0.05)
	p := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		colour := material.At(i%width, i/width)
		copy(p.Pix[4*i:], []uint8{texture.Byte(colour[0]), texture.Byte(colour[1]), texture.Byte(colour[2]), 255})
	}
	return p
}

func run(t *testing.T, input models.Tensor, build func(canvas, graph.Value) graph.Value) []float32 {
	c := canvas{graph.New(), kind.NewRand([32]byte{}), int(input.Shape[2]), int(input.Shape[3])}
	runtime := must.Get(models.Open(t.Context(), assetstest.Cache(t), models.CPU))
	session := must.Get(runtime.Compile(c.Graph, build(c, c.Input(3, c.height, c.width))))
	defer session.Close()
	return must.Get(session.Run(input)).Data
}

func forward(f filter) func(canvas, graph.Value) graph.Value {
	return func(c canvas, x graph.Value) graph.Value {
		y, _ := f(c, x)
		return y
	}
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func distance(a, b []float32) float64 { return math.Sqrt(max(0, dot(a, a)-2*dot(a, b)+dot(b, b))) }

func TestFiltersImitateTheRealOnes(t *testing.T) {
	p := picture(1, 48, 32)
	x := models.FromPictures(p)
	for name, c := range map[string]struct {
		ours   filter
		real   *image.RGBA
		within float64 // of the distance that the real filter moves the picture
	}{"median": {median, imaging.Median(p), 1e-3}, "blur": {blur, imaging.Gaussian(p), 0.5}} {
		want := models.FromPictures(c.real).Data
		if miss := distance(run(t, x, forward(c.ours)), want) / distance(x.Data, want); !(miss <= c.within) {
			t.Errorf("%s is off by %.3f", name, miss)
		}
	}
	soft := run(t, x, forward(threshold))
	agree := 0
	for i, hard := range models.FromPictures(imaging.Otsu(p)).Data {
		if (hard > 0.5) == (soft[i] > 0.5) {
			agree++
		}
	}
	if agree < len(soft)*85/100 {
		t.Errorf("the soft threshold is on Otsu's side for %d of %d samples", agree, len(soft))
	}
	if change := distance(run(t, x, forward(jpeg)), x.Data) / math.Sqrt(float64(len(x.Data))); change < 0.005 || change > 0.1 {
		t.Errorf("jpeg changes a sample by %.3f", change)
	}
}

func TestLinearFiltersPullGradientsBackExactly(t *testing.T) {
	x, y := models.FromPictures(picture(1, 48, 32)), models.FromPictures(picture(2, 48, 32))
	for name, f := range map[string]filter{"blur": blur, "rescale": rescale} {
		pulled := run(t, y, func(c canvas, y graph.Value) graph.Value {
			_, back := f(c, y)
			return back(y)
		})
		if ratio := dot(run(t, x, forward(f)), y.Data) / dot(x.Data, pulled); !(math.Abs(ratio-1) < 1e-5) {
			t.Errorf("%s: <Fx, y> is %v times <x, Fᵀy>", name, ratio)
		}
	}
}

func TestEveryMethodMovesFeaturesTheRightWayWithinEpsilon(t *testing.T) {
	const epsilon = 8
	options := kind.Options{Cache: assetstest.Cache(t), Device: models.CPU, Models: []models.Name{models.ResNet18}, Paper: true}
	features := must.Get(must.Get(models.Open(t.Context(), options.Cache, options.Device)).Forward(t.Context(), models.ResNet18))
	defer features.Close()
	x := models.FromPictures(picture(1, 96, 96))
	lure := must.Get(features.Run(models.FromPictures(picture(2, 96, 96))))
	reach := func(x models.Tensor) float64 { return dot(must.Get(features.Run(x)).Data, lure.Data) }
	settings := []kind.Noise{{Method: kind.FGSM}, {Method: kind.PGD}, {Method: kind.MAPFN}}
	for alone := range len(kind.Fusion{}) {
		noise := kind.Noise{Method: kind.MAPFN}
		noise.Fusion[alone] = 0.25
		settings = append(settings, noise)
	}
	seen := map[float64]bool{}
	for _, noise := range settings {
		options.Noise = noise.Or(kind.Noise{Epsilon: epsilon, Rounds: 3})
		attack := must.Get(Compile(t.Context(), kind.NewRand([32]byte{}), options, Plan{GoalShape: []int{len(lure.Data)}}))
		hardened := must.Get(attack.Run(x, lure))
		must.Do(attack.Close())
		for i, value := range hardened.Data {
			if change := 255 * math.Abs(float64(value-x.Data[i])); !(change <= epsilon+1e-3) {
				t.Fatalf("%v changed a sample by %v", noise, change)
			}
		}
		gain := reach(hardened) - reach(x)
		if gain <= 0 || seen[gain] {
			t.Errorf("%v gained %v, which is no gain or is another method's", noise, gain)
		}
		seen[gain] = true
	}
}
