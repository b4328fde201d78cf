package audit

import (
	"bytes"
	"context"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator"
	"gestalt/generator/generatortest"
	"gestalt/generator/kind"
	"gestalt/generator/solver"
	"gestalt/internal/challenge"
	"gestalt/internal/keys"
	"gestalt/internal/must"
)

// A parrot passes one more challenge of its exam for every ten lessons.
type parrot struct {
	exam []challenge.Challenge
	seen []string
}

func (p *parrot) Forget() { p.seen = nil }

func (p *parrot) Sit(_ context.Context, more solver.Lessons) ([]solver.Attempt, time.Duration, error) {
	for _, c := range must.Get(generator.Collect(more)) {
		p.seen = append(p.seen, c.Answer.Typed)
	}
	attempts := make([]solver.Attempt, len(p.exam))
	for i := range min(len(p.seen)/10, len(attempts)) {
		attempts[i].Answer = p.exam[i].Answer
	}
	return attempts, time.Second, nil
}

func TestACurveEndsOnceItsBotGetsThroughAndNeverSeesTheExam(t *testing.T) {
	var e Export
	for i := range 5000 {
		e.Challenges = append(e.Challenges, challenge.New(challenge.Question{}, challenge.Answer{Typed: fmt.Sprint(i)}, nil, ""))
	}
	course := e.Course(100)
	p := &parrot{exam: must.Get(generator.Collect(course.Exam))}
	for want, c := range map[string]Course{
		"[10 30 100 300 1000] 423": {Samples: 100_000, Until: Through},
		"[10 30 100 200] 0":        {Samples: 200, Until: Through},
		"[10 30 100 300] 0":        {Samples: 100_000, Until: 0.2},
	} {
		var points []Point
		var samples []int
		for point, err := range course.Bots[0].learn(t.Context(), p, p.exam, c.Samples, c.Until) {
			points, samples = append(points, must.Get(point, err)), append(samples, point.Samples)
		}
		if got := fmt.Sprint(samples, price(points)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if slices.Sort(p.seen); len(slices.Compact(p.seen)) != slices.Max(samples) || slices.Contains(p.seen, p.exam[0].Answer.Typed) {
			t.Errorf("%d lessons were seen twice, or were in the exam", c.Samples)
		}
	}
}

func TestABotLearnsPlainGrids(t *testing.T) {
	job := generatortest.Job(t, "grid", 14, kind.Plain)
	job.Photos = shades(t, 10)
	result := must.Get(Export{Challenges: generatortest.Make(t, job, "")}.Course(4).Run(t.Context(), job))
	var page bytes.Buffer
	must.Do(Report{[]Result{result}}.HTML(&page))
	if curve := result.Curves[0]; curve.Price != 90 || curve.Points[0].Seconds <= 0 || strings.Count(page.String(), "<polyline") != 2 {
		t.Errorf("got %+v", result)
	}
}

func TestOnlyTheBotThatHasThePhotosSeesThoseOfTheExam(t *testing.T) {
	job := generatortest.Job(t, "grid", 20, kind.Plain)
	job.Photos = shades(t, 10)
	course := FreshCourse(t.Context(), job, keys.NewSecret())
	odd := func(lessons solver.Lessons) (count int) {
		for _, c := range must.Get(generator.Collect(lessons)) {
			count += int(must.Get(solver.Pictures().Decode(c.Bundle)).Picture.RGBAAt(48, 48).B / 128)
		}
		return count
	}
	got := fmt.Sprint(odd(course.Exam))
	for _, bot := range course.Bots {
		got += fmt.Sprint(" ", bot.Name, " ", odd(bot.lessons(t.Context(), 0, 20)))
	}
	if want := "20 one-batch 20 every-look 0 with-photos 20"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	job.Photos = shades(t, 9)
	if _, err := FreshCourse(t.Context(), job, keys.NewSecret()).Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), "needs 10") {
		t.Errorf("a small folder got %v", err)
	}
}

func TestABotLearnsUnperturbedText(t *testing.T) {
	if os.Getenv("GESTALT_THOROUGH") == "" {
		t.Skip("it installs PyTorch; set GESTALT_THOROUGH=1")
	}
	job := generatortest.Job(t, "text", 350, kind.Unperturbed)
	if curve := must.Get(Export{Challenges: generatortest.Make(t, job, "")}.Course(50).Run(t.Context(), job)).Curves[0]; curve.Price == 0 {
		t.Errorf("got %+v", curve)
	}
}

// shades returns a folder of three classes of flat colour. Every other photo is bluer.
func shades(t *testing.T, each int) string {
	dir := t.TempDir()
	for class, colour := range []color.RGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {20, 20, 0, 255}} {
		must.Do(os.Mkdir(filepath.Join(dir, fmt.Sprint("class ", class)), 0o700))
		for i := range each {
			colour.B = uint8(100 + i%2*50)
			must.Do(imaging.Save(imaging.New(96, 96, colour), filepath.Join(dir, fmt.Sprint("class ", class), fmt.Sprint(i, ".png"))))
		}
	}
	return dir
}
