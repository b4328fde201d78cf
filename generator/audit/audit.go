// Package audit measures how often solvers get through challenges.
package audit

import (
	"context"
	"fmt"

	"gestalt/generator"
	"gestalt/generator/solver"
	"gestalt/internal/batch"
	"gestalt/models"
)

// Run tries a suite on the challenges that prepare makes. The models come first,
// so that a failed download does not follow the long part.
func Run(ctx context.Context, job generator.Job, suite solver.Suite, prepare func() (Trial, error)) (Result, error) {
	if err := models.Fetch(ctx, job.Cache, suite.Models()...); err != nil {
		return Result{}, err
	}
	trial, err := prepare()
	if err != nil {
		return Result{}, err
	}
	return trial.run(ctx, solver.Bench{Job: job.OnMachine(), Medium: suite.Medium}, suite.Solvers)
}

// Quick audits the sample of a batch that job has published, and stores the
// result as the batch's signed record. A record that exists is kept.
func Quick(ctx context.Context, job generator.Job, at generator.Destination, m *batch.Manifest) (record *batch.Audit, err error) {
	if record, err = m.Audit(ctx, at.Store, at.Keys.Signers); record != nil || err != nil {
		return record, err
	}
	sample, err := generator.Collect(m.Held(at.Store).Challenges(ctx))
	if err != nil {
		return nil, err
	}
	result, err := Run(ctx, job, solver.For(m.Kind).To(solver.Quick), func() (Trial, error) {
		return withTwins(ctx, sample, toScore(sample, Search), job, generator.Seeds{Look: m.Look, Challenges: m.Seed})
	})
	if err != nil {
		return nil, err
	}
	s := result.Solvers[0]
	record = &batch.Audit{Solver: s.Name, Filter: s.Setting(), N: result.N, Plain: *s.Plain, Hardened: s.Hardened, Low: s.Low, High: s.High}
	return record, m.SaveAudit(ctx, at.Store, at.Key.Signing(), *record)
}

// Summary puts a record in one line.
func Summary(a *batch.Audit) string {
	if a == nil {
		return "none"
	}
	return fmt.Sprintf("%s passes %s of %d (%s to %s); plain %s", a.Solver, percent(a.Hardened), a.N, percent(a.Low), percent(a.High), percent(a.Plain))
}
