package solver

import (
	"context"

	"gestalt/generator/text"
	"gestalt/internal/challenge"
	"gestalt/models"
)

func textSuite() Suite {
	return Suite{Pictures(), []Solver{reader(models.ReaderGated, HeldOut, Quick), reader("trocr-base", HeldOut, Thorough)}, tuners("reader-primer", 100_000)}
}

// reader is a model whose output is a CTC reader's.
func reader(name models.Name, role Role, depth Depth) Solver {
	return Solver{string(name), role, depth, []models.Name{name}, func(ctx context.Context, b *Bench) (Solve, error) {
		read, err := b.Eye(ctx, name)
		return func(_ challenge.Question, s Stimulus) (Attempt, error) {
			logits, err := read(s.Picture)
			return Attempt{Answer: challenge.Answer{Typed: text.Alphabet.Decode(logits.Data)}}, err
		}, err
	}}
}
