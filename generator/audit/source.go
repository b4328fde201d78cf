package audit

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"

	"gestalt/generator"
	"gestalt/generator/export"
	"gestalt/generator/kind"
	"gestalt/internal/challenge"
	"gestalt/internal/keys"
)

// Search is how many challenges usually find each solver's best filter.
const Search = 100

// Fresh makes job.Count challenges to score, with their twins, and up to
// search more to search on. They have the given look, and are new whatever the look.
func Fresh(ctx context.Context, job generator.Job, look keys.Secret, search int) (Trial, error) {
	seeds, scored := generator.Seeds{Look: look, Challenges: keys.NewSecret()}, job.Count
	job.Count += min(scored, search)
	hardened, err := generator.Collect(job.Challenges(ctx, seeds))
	if err != nil {
		return Trial{}, err
	}
	return withTwins(ctx, hardened, scored, job, seeds)
}

func withTwins(ctx context.Context, hardened []challenge.Challenge, scored int, job generator.Job, seeds generator.Seeds) (Trial, error) {
	job.Defences, job.Count = kind.Plain, scored
	plain, err := generator.Collect(job.Challenges(ctx, seeds))
	return Trial{Scored: hardened[:scored], Search: hardened[scored:], Plain: plain}, err
}

// An Export is a folder of challenges of one kind.
type Export struct {
	// Recipe has only the kind, unless `gestalt sample` made the folder.
	generator.Recipe
	Challenges []challenge.Challenge
}

// ReadExport reads a folder.
func ReadExport(dir string) (e Export, err error) {
	if e.Challenges, err = generator.Collect(export.Read(dir)); err != nil {
		return e, err
	}
	if len(e.Challenges) < 4 {
		return e, fmt.Errorf("%s has %d challenges, and an audit needs at least 4", dir, len(e.Challenges))
	}
	for _, c := range e.Challenges {
		if c.Kind != e.Challenges[0].Kind {
			return e, fmt.Errorf("%s mixes the kinds %q and %q; give each its own folder", dir, e.Challenges[0].Kind, c.Kind)
		}
	}
	if data, err := os.ReadFile(filepath.Join(dir, export.RecipeFile)); err == nil {
		if err := json.Unmarshal(data, &e.Recipe); err != nil {
			return e, fmt.Errorf("%s: %w", filepath.Join(dir, export.RecipeFile), err)
		}
	}
	e.Kind = e.Challenges[0].Kind
	return e, nil
}

// toScore leaves the last quarter of some challenges to search on, up to a limit.
func toScore(all []challenge.Challenge, search int) int {
	return len(all) - min(max(len(all)/4, 1), search)
}

// Trial has plain twins, which job makes, if the recipe has a seed.
func (e Export) Trial(ctx context.Context, job generator.Job, search int) (Trial, error) {
	scored := toScore(e.Challenges, search)
	if e.Seed == "" {
		return Trial{Scored: e.Challenges[:scored], Search: e.Challenges[scored:]}, nil
	}
	job.Paper, job.Layout, job.EveryLook = e.Paper, e.Layout, e.EveryLook
	return withTwins(ctx, e.Challenges, scored, job, generator.PublicSeeds(e.Seed))
}
