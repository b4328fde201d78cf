package text_test

import (
	"errors"
	"testing"

	"gestalt/generator/filter"
	"gestalt/generator/generatortest"
	"gestalt/generator/kind"
	"gestalt/generator/text"
	"gestalt/internal/assets/assetstest"
	"gestalt/internal/must"
	"gestalt/models"
)

func TestAHeldOutReaderLosesTheText(t *testing.T) {
	reader := must.Get(must.Get(models.Open(t.Context(), assetstest.Cache(t), models.CPU)).Forward(t.Context(), models.ReaderGated))
	defer reader.Close()
	rate := func(defences kind.Defences, count int) float64 {
		right, job := 0, generatortest.Job(t, "text", count, defences)
		job.EveryLook = true
		for _, c := range generatortest.Make(t, job, "a") {
			if text.Alphabet.Decode(must.Get(reader.Run(models.FromPictures(must.Get(filter.Decode(c.Bundle))))).Data) == c.Answer.Typed {
				right++
			}
		}
		t.Logf("%s: %d of %d", defences, right, count)
		return float64(right) / float64(count)
	}
	if rate(kind.Unperturbed, 400) < 0.9 || rate(kind.Hardened, 100) > 0.01 {
		t.Error("want at least 90% without the noise, and at most 1% with it")
	}
}

func TestABatchWhoseHardeningFailsIsRefused(t *testing.T) {
	job := generatortest.Job(t, "text", 10, kind.Hardened)
	job.Kind.Noise = kind.Noise{Method: kind.FGSM, Epsilon: 0.01}
	if _, err := generatortest.Try(t, job, "weak"); !errors.Is(err, kind.ErrNotHard) {
		t.Errorf("got %v", err)
	}
}
