package texture

import (
	"math"
	"testing"

	"gestalt/generator/kind"
)

func TestOverlapSeesThroughTurnsAndMirrors(t *testing.T) {
	zed := MotifNamed("zed").variants[0]
	sin, cos := math.Sincos(math.Pi / 4)
	a, b := silhouetteOf(zed), silhouetteOf(func(x, y float64) float64 { return zed(sin*y-cos*x, sin*x+cos*y) })
	other := silhouetteOf(MotifNamed("spiral").variants[0])
	if same, unlike := a.overlap(&b), a.overlap(&other); same < 0.999 || unlike > 0.7 {
		t.Errorf("the same shape overlaps by %.3f, and another by %.3f", same, unlike)
	}
}

func TestInventionsAreUnlikeTheRestAndNeverHooked(t *testing.T) {
	for seed := range byte(10) {
		r := kind.NewRand([32]byte{seed})
		motifs := Invent(r, r.Some(Motifs()[:20], 12), 8)
		if len(motifs) != 20 {
			t.Fatalf("seed %d: %d motifs", seed, len(motifs))
		}
		for i, motif := range motifs[12:] {
			f := motif.variants[0]
			shape := silhouetteOf(f)
			for _, earlier := range motifs[:12+i] {
				if other := silhouetteOf(earlier.variants[0]); shape.overlap(&other) > 0.7 {
					t.Errorf("seed %d: %s is like %s", seed, motif.Name, earlier.Name)
				}
			}
			for range 20 {
				if x, y := r.Around(1), r.Around(1); math.Abs(f(x, y)-f(x, -y)) > 1e-9 {
					t.Fatalf("seed %d: %s has no mirror line", seed, motif.Name)
				}
			}
		}
	}
}
