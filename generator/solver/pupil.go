package solver

import (
	"context"
	"iter"
	"time"

	"gestalt/internal/challenge"
	"gestalt/models"
)

// Lessons are challenges with their answers.
type Lessons = iter.Seq2[challenge.Challenge, error]

// A Pupil is a bot that learns from answered challenges, and again and again sits one exam.
type Pupil interface {
	// Sit adds some lessons to those that it has, trains anew on them all, and tries
	// the exam. It returns the CPU time that learning from all of them took.
	Sit(ctx context.Context, more Lessons) ([]Attempt, time.Duration, error)
	// Forget drops the lessons.
	Forget()
}

// A School is how a kind's adaptive bot learns.
type School struct {
	// Name says what the bot starts from.
	Name   string
	Models []models.Name
	// Samples is how many it gets at most, unless the caller says otherwise.
	Samples int
	// Open returns a pupil, which may keep files in dir. The bench frees its sessions afterwards.
	Open func(ctx context.Context, b *Bench, dir string, exam []challenge.Challenge) (Pupil, error)
}
