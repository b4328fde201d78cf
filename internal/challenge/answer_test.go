package challenge

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPickedAnswersAreEqualExactlyWhenTheirSetsAre(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a, b := r.Perm(13)[:r.IntN(4)], r.Perm(13)[:r.IntN(4)]
		same := slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
		canonical := Answer{Picked: a}.Canonical()
		if (canonical == Answer{Picked: b}.Canonical()) != same {
			t.Fatalf("%v and %v", a, b)
		}
		if canonical == (Answer{Typed: canonical}).Canonical() {
			t.Fatalf("typing %q counts as picking", canonical)
		}
	}
}
