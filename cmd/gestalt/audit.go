package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"gestalt/generator/audit"
	"gestalt/generator/solver"
)

// An auditor is one run of the audit command.
type auditor struct {
	*app
	flags              sourceFlags
	html               string
	programs, only     []string
	search, samples    int
	until              float64
	thorough, adaptive bool
	report             audit.Report
}

func (a *app) auditCommand() *cobra.Command {
	u := auditor{app: a}
	var maxPass float64
	command := &cobra.Command{
		Use: "audit [BATCH]", Short: "Measure how often solvers get through", Args: cobra.MaximumNArgs(1),
		Long: "Measure how often held-out solvers get through, behind their best filter, beside their rate on\n" +
			"plain twins. It makes new challenges in a batch's look, and never reads those in service.\n" +
			"With no batch, --kind or --export, it audits the newest batch of each kind.",
		Example: "  gestalt audit --html audit.html\n  gestalt audit --kind grid --photos ./photos --count 300 --max-pass 0.03\n" +
			"  gestalt audit --kind text --solver 'uv run examples/ddddocr_solver.py'\n  gestalt audit --adaptive --kind text --samples 3000 --html curves.html",
	}
	command.RunE = action(func(ctx context.Context, args []string) error {
		limited := command.Flag("max-pass").Changed
		if !(maxPass >= 0 && maxPass <= 1) {
			return wrong("--max-pass is a share from 0 to 1, such as 0.03")
		}
		if u.search < 1 || u.search > 10_000 {
			return wrong("--search must be from 1 to 10000, not %d", u.search)
		}
		try := u.try
		if u.adaptive {
			try = u.train
		}
		if command.Flag("samples").Changed && (!u.adaptive || u.samples < 10 || u.samples > 1_000_000) {
			return wrong("--samples goes with --adaptive, and must be from 10 to 1000000")
		}
		if command.Flag("until").Changed && !(u.adaptive && u.until > 0 && u.until <= 1) {
			return wrong("--until goes with --adaptive, and is a share above 0 and at most 1")
		}
		if err := a.eachSource(ctx, u.flags, args, func(s source) error { return try(ctx, s) }); err != nil {
			return err
		}
		err := errors.Join(a.show(u.report, u.report.Table), u.writeHTML())
		for _, result := range u.report.Kinds {
			if limited {
				err = errors.Join(err, result.Check(maxPass))
			}
		}
		return err
	})
	u.flags.add(command, 100)
	flags := command.Flags()
	flags.StringVar(&u.html, "html", "", "also write a report to this `file`")
	flags.StringArrayVar(&u.programs, "solver", nil, "a `command` that solves over JSON lines; repeat it for more")
	flags.StringSliceVar(&u.only, "only", nil, "run only the built-in solvers, or with --adaptive the bots, with these `names`")
	flags.IntVar(&u.search, "search", audit.Search, "at most how many other challenges find each solver's best filter")
	flags.BoolVar(&u.thorough, "thorough", false, "add the solvers that need large downloads, or seconds for each challenge")
	flags.Float64Var(&maxPass, "max-pass", 1, "fail if a solver passes more than this `share`")
	flags.BoolVar(&u.adaptive, "adaptive", false, "measure bots that train on more and more answered challenges")
	flags.IntVar(&u.samples, "samples", 0, "the most pictures, clips or tiles that such a bot gets (default 100000 for text, else 10000)")
	flags.Float64Var(&u.until, "until", audit.Through, "end a bot's curve once it passes this `share`")
	for _, other := range []string{"solver", "search", "thorough", "max-pass"} {
		command.MarkFlagsMutuallyExclusive("adaptive", other)
	}
	return command
}

func (u *auditor) train(ctx context.Context, s source) error {
	course := audit.FreshCourse(ctx, s.job, s.look)
	if s.export != nil {
		course = s.export.Course(s.job.Count)
	}
	course.Samples, course.Until = u.samples, u.until
	course, err := course.Only(u.only)
	if err != nil {
		return wrongCall{err}
	}
	result, err := course.Run(ctx, s.job)
	result.Source = s.name
	u.report.Kinds = append(u.report.Kinds, result)
	return err
}

// try starts the solvers first, so that a wrong command fails before the long part.
func (u *auditor) try(ctx context.Context, s source) error {
	suite, err := u.suite(s.job.Kind.Name)
	if err != nil {
		return err
	}
	for _, line := range u.programs {
		program, err := solver.Start(ctx, line)
		if err != nil {
			return err
		}
		defer program.Close()
		suite.Solvers = append(suite.Solvers, program.Solver())
	}
	result, err := audit.Run(ctx, s.job, suite, func() (audit.Trial, error) {
		if s.export != nil {
			return s.export.Trial(ctx, s.job, u.search)
		}
		return audit.Fresh(ctx, s.job, s.look, u.search)
	})
	result.Source = s.name
	u.report.Kinds = append(u.report.Kinds, result)
	return err
}

func (u *auditor) suite(kind string) (solver.Suite, error) {
	if u.only == nil {
		return solver.For(kind).To(depth(u.thorough)), nil
	}
	suite, err := solver.For(kind).Only(u.only)
	if err != nil {
		return suite, wrongCall{err}
	}
	return suite, nil
}

func depth(thorough bool) solver.Depth {
	if thorough {
		return solver.Thorough
	}
	return solver.Usual
}

func (u *auditor) writeHTML() error {
	if u.html == "" {
		return nil
	}
	var page bytes.Buffer
	if err := u.report.HTML(&page); err != nil {
		return fmt.Errorf("making the report: %w", err)
	}
	return os.WriteFile(u.html, page.Bytes(), 0o600)
}
