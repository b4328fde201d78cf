package grid_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gestalt/generator/filter"
	"gestalt/generator/generatortest"
	"gestalt/generator/kind"
	"gestalt/internal/challenge"
	"gestalt/internal/must"
)

// paints makes a photo folder whose classes are the three primary colours.
func paints(t *testing.T) string {
	dir := t.TempDir()
	for channel, class := range []string{"red", "green", "blue"} {
		must.Do(os.Mkdir(filepath.Join(dir, class), 0o700))
		for i := range 5 {
			var level [3]uint8
			level[channel] = uint8(150 + 20*i)
			picture := image.NewRGBA(image.Rect(0, 0, 40+20*i, 60))
			draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{level[0], level[1], level[2], 255}), image.Point{}, draw.Src)
			file := must.Get(os.Create(filepath.Join(dir, class, fmt.Sprint(i, ".PNG"))))
			must.Do(png.Encode(file, picture))
			must.Do(file.Close())
		}
	}
	return dir
}

func tiles(c challenge.Challenge) (tiles []*image.RGBA) {
	picture := must.Get(filter.Decode(c.Bundle))
	for _, box := range c.Options {
		tiles = append(tiles, filter.RGBA(picture.SubImage(box.Rect())))
	}
	return tiles
}

func TestTheAnswerIsTheSubjectsTilesAndCannotBeGuessed(t *testing.T) {
	job := generatortest.Job(t, "grid", 1000, kind.Plain)
	job.Photos = paints(t)
	answers := map[string]int{}
	for _, c := range generatortest.Make(t, job, "seed") {
		var shown []int
		for i, tile := range tiles(c) {
			middle := tile.RGBAAt(48, 48)
			if map[string]uint8{"red": middle.R, "green": middle.G, "blue": middle.B}[c.Subject] > 100 {
				shown = append(shown, i)
			}
		}
		if group := c.Groups[0]; !slices.Equal(shown, c.Answer.Picked) || len(shown) < group.Min || len(shown) > group.Max {
			t.Fatalf("%s is in %v, but the record is %+v", c.Subject, shown, c.Record)
		}
		answers[c.Answer.Canonical()]++
	}
	if best := slices.Max(slices.Collect(maps.Values(answers))); best > 15 || len(answers) < 200 {
		t.Errorf("the best guess passes %d of 1000, among %d answers", best, len(answers))
	}
}

func TestNoTileEverRepeats(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range generatortest.Make(t, generatortest.Job(t, "grid", 100, kind.Unperturbed), "seed") {
		for _, tile := range tiles(c) {
			seen[challenge.Hash(tile.Pix)] = true
		}
	}
	if len(seen) != 900 {
		t.Errorf("%d different tiles of 900", len(seen))
	}
}

func TestNoiseDoesNotMarkTheTargets(t *testing.T) {
	job := generatortest.Job(t, "grid", 4, kind.Hardened)
	job.Photos, job.Noise.Rounds = paints(t), 1 // with settings of its own, no screen crops them anew
	hardened := generatortest.Make(t, job, "seed")
	job.Defences = kind.Unperturbed
	noise, count := map[bool]float64{}, map[bool]float64{}
	for i, twin := range generatortest.Make(t, job, "seed") {
		for j, noisy := range tiles(hardened[i]) {
			target := slices.Contains(twin.Answer.Picked, j)
			for k, sample := range tiles(twin)[j].Pix {
				noise[target] += math.Abs(float64(sample) - float64(noisy.Pix[k]))
				count[target]++
			}
		}
	}
	targets, decoys := noise[true]/count[true], noise[false]/count[false]
	if targets < 2 || math.Abs(targets/decoys-1) > 0.15 {
		t.Errorf("mean noise is %.1f on targets and %.1f on decoys", targets, decoys)
	}
}

func TestUnreadablePhotosAreNamedAndPassedOver(t *testing.T) {
	job := generatortest.Job(t, "grid", 40, kind.Plain)
	job.Photos, job.Threads = paints(t), 1
	whole := must.Get(os.ReadFile(filepath.Join(job.Photos, "red", "0.PNG")))
	for name, data := range map[string][]byte{"cut.png": whole[:60], "empty.jpg": nil, "._0.PNG": nil, "0.mask.png": nil, "notes.txt": nil} {
		must.Do(os.WriteFile(filepath.Join(job.Photos, "red", name), data, 0o600))
	}
	var warnings []string
	job.Warn = func(message string) { warnings = append(warnings, message) }
	generatortest.Make(t, job, "seed")
	if len(warnings) != 2 || !strings.Contains(warnings[0], "empty.jpg") || !strings.Contains(warnings[1], "cut.png") {
		t.Errorf("warnings: %q", warnings)
	}
}
