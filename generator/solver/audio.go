package solver

import (
	"context"
	"slices"
	"strconv"

	"gestalt/generator/audio"
	"gestalt/internal/challenge"
	"gestalt/models"
)

// Every solver of audio knows that an answer is eight digits, and gives just that.
func audioSuite() Suite {
	return Suite{Sounds(), []Solver{
		moonshine("moonshine-tiny", 36, HeldOut, Quick),
		listener(),
		moonshine("moonshine-base", 52, Screen, Thorough),
		whisper("whisper-base", 8),
		whisper("whisper-small", 12),
		wav2vec2(),
	}, tuners("listener-residual", 10_000)}
}

// digitWords are the ways in which a transcript may spell each digit.
func digitWords() [10][]string {
	return [10][]string{{"zero"}, {"one", "won"}, {"two", "too", "to"}, {"three"}, {"four", "for"}, {"five"}, {"six"}, {"seven"}, {"eight", "ate"}, {"nine"}}
}

// listener was trained on hardened clips, and names each of the loudest words.
func listener() Solver {
	const name = "listener-adaptive"
	return Solver{name, Adaptive, Usual, []models.Name{name}, func(ctx context.Context, b *Bench) (Solve, error) {
		session, err := b.Forward(ctx, name)
		return func(_ challenge.Question, s Stimulus) (a Attempt, _ error) {
			scores, err := session.Run(audio.Levels(s.Sound, loudest(s.Sound)))
			for digit := range slices.Chunk(scores.Data, 10) {
				a.Answer.Typed += strconv.Itoa(slices.Index(digit, slices.Max(digit)))
			}
			return a, err
		}, err
	}}
}
