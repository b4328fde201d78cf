package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"gestalt/generator"
	"gestalt/generator/audit"
	"gestalt/generator/dots"
	"gestalt/generator/kind"
	"gestalt/generator/mooney"
	"gestalt/generator/solver"
	"gestalt/internal/challenge"
	"gestalt/internal/keys"
)

func (l *lab) mooneyCommand() *cobra.Command {
	command := &cobra.Command{Use: "mooney", Short: "Reproduce the tables of the MI-CAPTCHA paper"}
	command.AddCommand(
		experiment("loss PHOTOS", "Compare CQNet's content loss with two baselines (table 2)", l.contentLoss),
		experiment("tuned PHOTOS", "Tune a classifier on half of the photos, and try it on the rest (tables 4 and 6)", l.tunedClassifier),
		experiment("segment PHOTOS", "The same for a segmenter (table 5)", l.tunedSegmenter),
		experiment("masks PHOTOS", "Compare found masks with the folder's own", l.foundMasks),
		experiment("sheet FILE", "Draw α against β, from the starter set", l.alphaBetaSheet),
	)
	return command
}

// halves returns two jobs, which have alternate photos of every class.
func (l *lab) halves(dir string) (taught, tried generator.Job) {
	taught, tried = l.job, l.job
	taught.Photos, taught.Half, tried.Photos, tried.Half = dir, 1, dir, 2
	return taught, tried
}

// passRate tries a solver with no filter on fresh challenges.
func passRate(ctx context.Context, job generator.Job, solve solver.Solve) (string, error) {
	const n, search = 60, 4 // the search only decides whether to invert it
	job.Count = n + search
	suite := solver.Suite{Medium: solver.Pictures(), Solvers: []solver.Solver{{Name: "the solver", Role: solver.Shortcut, Open: solve.Ready}}}
	result, err := audit.Run(ctx, job, suite, func() (audit.Trial, error) {
		all, err := generator.Collect(job.Challenges(ctx, generator.Seeds{Look: keys.NewSecret(), Challenges: keys.NewSecret()}))
		if err != nil {
			return audit.Trial{}, err
		}
		return audit.Trial{Scored: all[:n], Search: all[n:]}, nil
	})
	if err != nil {
		return "", err
	}
	s := result.Solvers[0]
	return fmt.Sprintf("%.1f%% of %d (%.1f to %.1f)", 100*s.Hardened, n, 100*s.Low, 100*s.High), nil
}

func openSolver(ctx context.Context, bench *solver.Bench, name string) (solver.Solve, error) {
	suite, err := solver.For(bench.Kind.Name).Only([]string{name})
	if err != nil {
		return nil, err
	}
	return suite.Solvers[0].Open(ctx, bench)
}

// untold picks each tile whose likeliest class is the subject, since the paper's solver is not told how many there are.
func untold(solve solver.Solve) solver.Solve {
	return func(q challenge.Question, s solver.Stimulus) (solver.Attempt, error) {
		a, err := solve(q, s)
		picked := []int{}
		for i, score := range a.Scores {
			if score > 0 {
				picked = append(picked, i)
			}
		}
		return solver.Attempt{Answer: challenge.Answer{Picked: picked}}, err
	}
}

func (l *lab) tunedClassifier(ctx context.Context, args []string) error {
	taught, tried := l.halves(args[0])
	table("DINOv2, tuned on two-tone pictures of other photos", "layout", "passes")
	for _, paper := range []bool{false, true} {
		taught.Kind, taught.Paper, tried.Paper = mooney.WithPaperTargets(4), paper, paper
		bench := &solver.Bench{Job: taught, Medium: solver.Pictures()}
		defer bench.Close()
		solve, err := openSolver(ctx, bench, "dinov2-tuned")
		if err != nil {
			return err
		}
		layouts := []string{"default"}
		if paper {
			layouts, solve = []string{"paper, M = 1", "paper, M = 2", "paper, M = 3", "paper, M = 4"}, untold(solve)
		}
		for i, layout := range layouts {
			tried.Kind = mooney.WithPaperTargets(i + 1)
			rate, err := passRate(ctx, tried, solve)
			if err != nil {
				return err
			}
			row(layout, rate)
		}
	}
	return nil
}

func meanIoU(ctx context.Context, options kind.Options, segment solver.Segment) (string, error) {
	const n = 20
	maker, err := dots.Open(ctx, kind.NewRand([32]byte{}), options)
	if err != nil {
		return "", err
	}
	defer maker.Close()
	var sum float64
	for i := range n {
		scene, err := maker.Scene(kind.NewRand([32]byte{1: 1, 2: byte(i)}))
		if err != nil {
			return "", err
		}
		mask, err := segment(scene.Picture)
		if err != nil {
			return "", err
		}
		sum += mask.IoU(scene.Mask)
	}
	return fmt.Sprintf("%.2f", sum/n), nil
}

func (l *lab) tunedSegmenter(ctx context.Context, args []string) error {
	taught, tried := l.halves(args[0])
	table("DINOv2's patches, taught on other photos", "taught on", "tried on", "mean IoU of 20", "passes")
	type look struct {
		name     string
		defences kind.Defences
		paper    bool
	}
	photos, paper, usual := look{"photos", kind.Plain, false}, look{"the paper's look", kind.Hardened, true}, look{"the default", kind.Hardened, false}
	for _, looks := range [][]look{{photos, paper, usual}, {paper}, {usual}} {
		taught.Paper = looks[0].paper
		bench := &solver.Bench{Job: taught}
		defer bench.Close()
		segment, err := bench.Segmenter(ctx, looks[0].defences)
		if err != nil {
			return err
		}
		for _, on := range looks {
			tried.Kind, tried.Defences, tried.Paper = dots.Kind(), on.defences, on.paper
			iou, err := meanIoU(ctx, tried.Options, segment)
			rate := ""
			if err == nil && looks[0] == usual {
				rate, err = passRate(ctx, tried, segment.Solve)
			}
			if err != nil {
				return err
			}
			row(looks[0].name, on.name, iou, rate)
		}
	}
	return nil
}
