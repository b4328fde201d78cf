package himi

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// scene stands for a quantised photo, with a round object in its middle.
func scene(r kind.Rand, side int) (colours, light, mask plane.Plane) {
	field := plane.Of(side, side, func(_, _ int) float32 { return r.Float32() }).Blur(2.5)
	mask = plane.Of(side, side, func(x, y int) float32 {
		return plane.Bit[float32](math.Hypot(float64(x-side/2), float64(y-side/2)) < float64(side)/3)
	})
	return field.Map(func(_ int, level float32) float32 { return float32(int(32 * level)) }), field.Above(0.5), mask
}

func TestNodesAreLinkedExactlyWhereTheyTouch(t *testing.T) {
	const side = 48
	for seed := range byte(5) {
		colours, light, mask := scene(kind.NewRand([32]byte{seed}), side)
		g := NewGraph(colours, light, mask)
		touching := map[[2]int32]bool{}
		for i, a := range g.Labels {
			if node := g.Nodes[a]; node.Content != (light.Pix[i] == 0) || node.Foreground != (mask.Pix[i] == 1) {
				t.Fatalf("pixel %d is in %+v", i, node)
			}
			for j, b := range g.Labels {
				if max(i%side-j%side, j%side-i%side, i/side-j/side, j/side-i/side) == 1 && a != b {
					touching[[2]int32{a, b}] = true
				}
			}
		}
		var links int
		for a, neighbours := range g.Neighbours() {
			if links += len(neighbours); slices.ContainsFunc(neighbours, func(b int32) bool { return !touching[[2]int32{int32(a), b}] }) {
				t.Errorf("node %d has a neighbour that it does not touch", a)
			}
		}
		if links != len(touching) {
			t.Errorf("%d links for %d pairs", links, len(touching))
		}
	}
}

func TestAlphaKeepsItsShareAndBetaSetsTheGroundsDensity(t *testing.T) {
	r := kind.NewRand([32]byte{})
	for _, c := range []struct {
		alpha, beta float64
		blank       bool
	}{{1, 0, false}, {0.7, 0.4, false}, {0.5, 1, false}, {1, 0.6, true}} {
		colours, light, mask := scene(r, 160)
		if c.blank { // so that every speckle must be copied
			light = light.Map(func(i int, on float32) float32 { return max(on, 1-mask.Pix[i]) })
		}
		g := NewGraph(colours, light, mask)
		before := len(g.content(true))
		g.Thin(r, c.alpha, math.MaxInt)
		ground := g.Scatter(r, c.beta).Times(mask.Not()).Mean() / mask.Not().Mean()
		if kept := float64(len(g.content(true))) / float64(before); math.Abs(kept-c.alpha) > 0.02 || math.Abs(ground/g.Density()-c.beta) > 0.03 {
			t.Errorf("%+v: kept %.2f, at a ratio of %.2f", c, kept, ground/g.Density())
		}
	}
}

func BenchmarkGraph(b *testing.B) {
	for _, side := range []int{128, 512, 2048} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			r := kind.NewRand([32]byte{})
			colours, light, mask := scene(r, side)
			for b.Loop() {
				g := NewGraph(colours, light, mask)
				g.Thin(r, 0.7, math.MaxInt)
				g.Scatter(r, 0.6)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*side*side), "ns/pixel")
		})
	}
}
