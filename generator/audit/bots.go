package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gestalt/generator"
	"gestalt/generator/solver"
	"gestalt/internal/batch"
	"gestalt/internal/challenge"
	"gestalt/internal/keys"
)

// A Bot is a source of answered challenges.
type Bot struct {
	Name string
	// lessons yields those from one place to another in its supply, which ends at limit if that is not 0.
	lessons func(ctx context.Context, from, to int) solver.Lessons
	limit   int
}

// perLook is how many challenges share a look, where a kind cannot draw one for each.
const perLook = 100

// FreshCourse has an exam of job.Count new challenges in a look, and up to three bots:
//   - one-batch has the answers to the batch before, which had another look.
//   - every-look has the source, but not the operator's photos, fonts and styles.
//   - with-photos has those too. It is left out where there are none.
//
// So that every-look has photos of the same classes, it gets one half of the folder, and all else uses the other.
func FreshCourse(ctx context.Context, job generator.Job, look keys.Secret) Course {
	public := job
	public.Inputs = batch.Inputs{}
	if job.Photos != "" && job.Kind.UsesPhotos && !job.Kind.PhotosTellNothing {
		public.Photos, public.Half, job.Half = job.Photos, 1, 2
	}
	before := keys.NewSecret()
	bots := []Bot{
		{Name: "one-batch", lessons: func(ctx context.Context, from, to int) solver.Lessons { return fresh(ctx, job, before, to-from) }},
		{Name: "every-look", lessons: everyLook(public)},
		{Name: "with-photos", lessons: everyLook(job)},
	}
	if job.Half == 0 && job.Fonts == "" && job.Styles == "" {
		bots = bots[:2]
	}
	return Course{Exam: fresh(ctx, job, look, job.Count), Bots: bots}
}

func fresh(ctx context.Context, job generator.Job, look keys.Secret, count int) solver.Lessons {
	job.Count = count
	return job.Challenges(ctx, generator.Seeds{Look: look, Challenges: keys.NewSecret()})
}

func everyLook(job generator.Job) func(context.Context, int, int) solver.Lessons {
	return func(ctx context.Context, from, to int) solver.Lessons {
		if job.EveryLook = job.Kind.VariesLook; job.EveryLook {
			return fresh(ctx, job, keys.NewSecret(), to-from)
		}
		return func(yield func(challenge.Challenge, error) bool) {
			for first := from; first < to; first += perLook {
				for c, err := range fresh(ctx, job, keys.NewSecret(), min(perLook, to-first)) {
					if !yield(c, err) || err != nil {
						return
					}
				}
			}
		}
	}
}

// Course has the last count challenges as its exam, but at most half, and one bot that learns from the rest.
func (e Export) Course(count int) Course {
	taught := len(e.Challenges) - min(count, len(e.Challenges)/2)
	lessons := func(_ context.Context, from, to int) solver.Lessons { return generator.Each(e.Challenges[from:to]) }
	return Course{Exam: generator.Each(e.Challenges[taught:]), Bots: []Bot{{"export", lessons, taught}}}
}

// Only returns the course with just the named bots.
func (c Course) Only(names []string) (Course, error) {
	var known []string
	for _, bot := range c.Bots {
		known = append(known, bot.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return c, fmt.Errorf("there is no bot %q here; choose from %s", name, strings.Join(known, ", "))
		}
	}
	c.Bots = slices.DeleteFunc(slices.Clone(c.Bots), func(bot Bot) bool { return names != nil && !slices.Contains(names, bot.Name) })
	return c, nil
}
