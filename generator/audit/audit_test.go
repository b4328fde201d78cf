package audit

import (
	"bytes"
	"image"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gestalt/generator"
	"gestalt/generator/generatortest"
	"gestalt/generator/kind"
	"gestalt/internal/challenge"
	"gestalt/internal/must"
	"gestalt/models"
)

// grids makes picked challenges whose tiles have as much noise as the test says.
func grids(n int, answer func(*rand.Rand) []int, noise func(target bool) int) (made []challenge.Challenge) {
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		q := challenge.Question{Kind: "grid", Subject: "<b>bus</b>", Groups: []challenge.Group{{Options: []int{0, 1, 2, 3, 4, 5, 6, 7, 8}, Min: 3, Max: 4}}}
		picture, targets := image.NewGray(image.Rect(0, 0, 9*16, 16)), answer(r)
		for i := range picture.Pix {
			picture.Pix[i] = uint8(100 + r.IntN(noise(slices.Contains(targets, i%(9*16)/16))))
		}
		for i := range 9 {
			q.Options = append(q.Options, challenge.Box{16 * i, 0, 16, 16})
		}
		made = append(made, must.Get(kind.JPEG(q, challenge.Answer{Picked: targets}, picture)))
	}
	return made
}

func TestFlawsOfAPickedKindAreCaught(t *testing.T) {
	fair := func(r *rand.Rand) []int { return r.Perm(9)[:3+r.IntN(2)] }
	even := func(bool) int { return 60 }
	for want, challenges := range map[string][]challenge.Challenge{
		"prove nothing":      grids(300, fair, even),
		"noise level passes": grids(300, fair, func(target bool) int { return map[bool]int{true: 40, false: 60}[target] }),
		"position passes": grids(300, func(r *rand.Rand) []int {
			return map[bool][]int{true: {0, 1, 2}, false: fair(r)}[r.IntN(4) == 0]
		}, even),
	} {
		result := must.Get(Trial{Search: challenges[:100], Scored: challenges[100:], Threads: 2, Progress: io.Discard}.run(t.Context(), nil))
		if err := result.Check(0.03); err == nil || !strings.Contains(err.Error(), want) || math.Abs(result.Guess-1.0/210) > 1e-9 {
			t.Errorf("want %q, got %v, with a guess of %v", want, err, result.Guess)
		}
	}
}

func TestASolverThatIsAlwaysWrongGivesTheAnswerAway(t *testing.T) {
	challenges := grids(20, func(r *rand.Rand) []int { return r.Perm(9)[:3] }, func(target bool) int { return map[bool]int{true: 10, false: 150}[target] })
	brightest := Solver{"<i>wrong</i>", HeldOut, func(q challenge.Question, picture *image.RGBA) (a Attempt, _ error) {
		for _, box := range q.Options {
			var light float64
			for _, sample := range crop(picture, box).Pix {
				light += float64(sample)
			}
			a.Scores = append(a.Scores, light)
		}
		return a, nil
	}}
	trial := Trial{Search: challenges[:10], Scored: challenges[10:], Threads: 1, Progress: io.Discard}
	result := must.Get(trial.run(t.Context(), []Solver{brightest}))
	if score := result.Solvers[0]; result.Worst != 1 || !score.Inverted || score.Filter != "none" {
		t.Errorf("%+v", score)
	}
	var page bytes.Buffer
	must.Do(Report{[]Result{result}}.HTML(&page))
	if html := page.String(); strings.Contains(html, "<i>") || strings.Contains(html, "<b>") || strings.Count(html, `src="data:image/jpeg`) != 10 {
		t.Error("the report lacks the solved challenges, or took names as markup")
	}
}

func TestUnhardenedChallengesAreCaught(t *testing.T) {
	for name, count := range map[string]int{"text": 40, "grid": 3} {
		job := generatortest.Job(t, name, count, kind.Unperturbed)
		result := must.Get(Run(t.Context(), job, nil, func() (Trial, error) {
			return Export{Seed: "1", challenges: generatortest.Make(t, job, "1")}.Trial(t.Context(), job)
		}))
		if err := result.Check(0.03); err == nil || !strings.Contains(err.Error(), string(job.Kind.HeldOut)+" passes") || !result.Solvers[0].Proves() {
			t.Errorf("%s: %v, %+v", name, err, result.Solvers[0].Search)
		}
	}
}

func TestHeldOutModelsMakeNothing(t *testing.T) {
	var used []models.Name
	for _, k := range generator.Kinds() {
		used = slices.Concat(used, k.Models, k.Screens)
	}
	for _, k := range generator.Kinds() {
		if slices.Contains(used, k.HeldOut) {
			t.Errorf("%s is not held out", k.HeldOut)
		}
	}
}

func TestWilson(t *testing.T) {
	for _, c := range [][4]float64{{81, 263, 0.2553, 0.3662}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}} {
		if low, high := wilson(c[0]/c[1], int(c[1])); math.Abs(low-c[2]) > 1e-4 || math.Abs(high-c[3]) > 1e-4 {
			t.Errorf("%v gave %v to %v", c, low, high)
		}
	}
}
