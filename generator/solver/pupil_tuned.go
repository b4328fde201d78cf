package solver

import (
	"context"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"time"

	"gestalt/generator"
	"gestalt/generator/export"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// A tuner tunes a whole net, by way of models/train/adapt.py. Its exam and each
// helping of lessons are exports.
type tuner struct {
	trainer    models.Trainer
	threads    int
	kind, exam string
	lessons    []string
}

func tuners(name string, samples int, pretrained ...models.Name) School {
	return School{name, pretrained, samples, func(ctx context.Context, b *Bench, dir string, exam []challenge.Challenge) (Pupil, error) {
		t := &tuner{trainer: models.Trainer(dir), threads: b.Threads, kind: exam[0].Kind, exam: filepath.Join(dir, "exam")}
		if _, err := export.Write(t.exam, nil, generator.Each(exam)); err != nil {
			return nil, err
		}
		return t, t.trainer.Unpack(ctx, b.Cache, pretrained...)
	}}
}

func (t *tuner) Sit(ctx context.Context, more Lessons) ([]Attempt, time.Duration, error) {
	dir, err := os.MkdirTemp(string(t.trainer), "lessons")
	if err == nil {
		_, err = export.Write(dir, nil, more)
	}
	if err != nil {
		return nil, 0, err
	}
	t.lessons = append(t.lessons, dir)
	printed, took, err := t.trainer.Run(ctx, t.threads, append([]string{"adapt.py", t.kind, t.exam}, t.lessons...)...)
	if err != nil {
		return nil, 0, err
	}
	var attempts []Attempt
	return attempts, took, json.Unmarshal(printed, &attempts)
}

func (t *tuner) Forget() { t.lessons = nil }
