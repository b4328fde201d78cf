package audit

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"os"
	"slices"

	"gestalt/generator"
	"gestalt/generator/solver"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// Through is the pass rate at which a bot is said to get through.
const Through = 0.5

// A Curve is one bot's pass rate as it gets more samples: pictures of text, clips, tiles or dots.
type Curve struct {
	Bot    string  `json:"bot"`
	Solver string  `json:"solver"`
	Points []Point `json:"points"`
	// Price is about how many samples it needs to pass half. It is 0 if it never did.
	Price int `json:"price,omitzero"`
}

// A Point is a bot's rate, per whole challenge, after training on some samples.
type Point struct {
	Samples int `json:"samples"`
	// Seconds is the CPU time of the training.
	Seconds float64 `json:"seconds"`
	Rate    float64 `json:"rate"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

// A Course is an exam, and the bots that learn for it. None sees any of its challenges.
type Course struct {
	Exam solver.Lessons
	Bots []Bot
	// Samples is the most that a bot gets. If it is 0, the kind's usual number.
	Samples int
	// Until is the pass rate at which a curve ends. If it is 0, [Through].
	Until float64
}

// Run draws each bot's curve.
func (c Course) Run(ctx context.Context, job generator.Job) (Result, error) {
	suite := solver.For(job.Kind.Name)
	if err := models.Fetch(ctx, job.Cache, suite.School.Models...); err != nil {
		return Result{}, err
	}
	dir, err := os.MkdirTemp("", "gestalt-adaptive-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	exam, err := generator.Collect(c.Exam)
	if err != nil {
		return Result{}, err
	}
	bench := &solver.Bench{Job: job.OnMachine(), Medium: suite.Medium}
	defer bench.Close()
	pupil, err := suite.School.Open(ctx, bench, dir, exam)
	if err != nil {
		return Result{}, err
	}
	result := Result{Kind: job.Kind.Name, N: len(exam), Guess: blindGuess(exam[0].Question)}
	for _, bot := range c.Bots {
		curve := Curve{Bot: bot.Name, Solver: suite.School.Name}
		for point, err := range bot.learn(ctx, pupil, exam, cmp.Or(c.Samples, suite.School.Samples), cmp.Or(c.Until, Through)) {
			if err != nil {
				return result, fmt.Errorf("the bot %s: %w", bot.Name, err)
			}
			curve.Points = append(curve.Points, point)
			fmt.Fprintf(job.Progress, "%s passes %s after %d samples and %.0f s\n", bot.Name, percent(point.Rate), point.Samples, point.Seconds)
		}
		curve.Price = price(curve.Points)
		result.Curves = append(result.Curves, curve)
	}
	return result, nil
}

// learn yields a point at 10, 30, 100, 300 and so on samples, until the bot reaches a rate or has had the most.
func (b Bot) learn(ctx context.Context, pupil solver.Pupil, exam []challenge.Challenge, most int, until float64) iter.Seq2[Point, error] {
	return func(yield func(Point, error) bool) {
		pupil.Forget()
		each := max(1, len(exam[0].Options)+len(exam[0].References))
		challenges := min(cmp.Or(b.limit, math.MaxInt), (most+each-1)/each)
		for had, step := 0, 0; had < challenges; step++ {
			want := min(challenges, ((1+step%2*2)*int(math.Pow10(1+step/2))+each-1)/each)
			if want < min(10, challenges) {
				continue
			}
			attempts, took, err := pupil.Sit(ctx, b.lessons(ctx, had, want))
			if err != nil {
				yield(Point{}, err)
				return
			}
			p := Point{Samples: want * each, Seconds: took.Seconds()}
			p.Rate, _ = rates(judge(exam, attempts, Twist{}))
			p.Low, p.High = Wilson(p.Rate, len(exam))
			if had = want; !yield(p, nil) || p.Rate >= until {
				return
			}
		}
	}
}

// price reads off where a curve crosses [Through], with samples on a logarithmic scale.
func price(points []Point) int {
	i := slices.IndexFunc(points, func(p Point) bool { return p.Rate >= Through })
	if i < 0 {
		return 0
	} else if i == 0 {
		return points[0].Samples
	}
	before, after := points[i-1], points[i]
	share := (Through - before.Rate) / (after.Rate - before.Rate)
	return int(math.Round(float64(before.Samples) * math.Pow(float64(after.Samples)/float64(before.Samples), share)))
}
