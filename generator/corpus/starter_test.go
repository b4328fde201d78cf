package corpus

import (
	"testing"

	"gestalt/generator/kind"
	"gestalt/internal/assets/assetstest"
	"gestalt/internal/must"
)

func TestEveryStarterPictureIsAVisibleCutOutWithAName(t *testing.T) {
	photos := must.Get(OpenPhotos(t.Context(), kind.Options{Cache: assetstest.Cache(t), Warn: func(message string) { t.Error(message) }}))
	names := map[string]bool{"": true}
	for _, class := range photos.Classes {
		if names[class.Name] {
			t.Errorf("the name %q is empty or repeated", class.Name)
		}
		names[class.Name] = true
		for _, path := range class.Paths {
			picture, solid := photos.Load(path), 0
			for i := 3; i < len(picture.Pix); i += 4 {
				solid += int(picture.Pix[i]) / 255
			}
			if share := float64(4*solid) / float64(len(picture.Pix)); share < 0.08 || share > 0.9 {
				t.Errorf("%s covers %.2f of its picture", class.Name, share)
			}
		}
	}
}
