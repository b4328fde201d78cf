package style_test

import (
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gestalt/generator/filter"
	"gestalt/generator/generatortest"
	"gestalt/generator/kind"
	"gestalt/generator/style"
	"gestalt/generator/texture"
	"gestalt/internal/challenge"
	"gestalt/internal/must"
)

// byColour returns the swatch of each row whose colours are most like its reference's.
func byColour(c challenge.Challenge) (picked []int) {
	sheet := must.Get(filter.Decode(c.Bundle))
	colours := func(box challenge.Box) texture.Description {
		return texture.Colours(filter.RGBA(sheet.SubImage(box.Rect())))
	}
	for row, group := range c.Groups {
		reference := colours(c.References[row])
		picked = append(picked, slices.MaxFunc(group.Options, func(a, b int) int {
			return int(1e6 * (reference.Like(colours(c.Options[a])) - reference.Like(colours(c.Options[b]))))
		}))
	}
	return picked
}

func TestColourGivesThePapersAnswerAwayButNotOurs(t *testing.T) {
	for paper, want := range map[bool][2]float64{true: {0.8, 1}, false: {0.1, 0.4}} {
		job := generatortest.Job(t, "style", 40, kind.Unperturbed)
		job.Paper = paper
		var right, rows float64
		for _, c := range generatortest.Make(t, job, "seed") {
			for row, option := range byColour(c) {
				if rows++; option == c.Answer.Picked[row] {
					right++
				}
			}
		}
		if share := right / rows; share < want[0] || share > want[1] {
			t.Errorf("with paper = %v, colour finds %.2f of %v rows", paper, share, rows)
		}
	}
}

func TestTheSheetFitsAPhoneAndEveryColumnIsAsLikely(t *testing.T) {
	columns := map[int]int{}
	for _, c := range generatortest.Make(t, generatortest.Job(t, "style", 80, kind.Plain), "seed") {
		if err := c.Check(); err != nil || c.Width > 320 || len(c.References) != 5 || len(c.Options) != 20 {
			t.Fatalf("%v: %+v", err, c.Record)
		}
		for row, group := range c.Groups {
			if columns[slices.Index(group.Options, c.Answer.Picked[row])]++; group.Min != 1 || group.Max != 1 {
				t.Fatalf("%+v", group)
			}
		}
	}
	if counts := slices.Sorted(maps.Values(columns)); len(counts) != 4 || counts[0] < 75 || counts[3] > 125 {
		t.Errorf("answers by column: %v", columns)
	}
}

func TestHardenedBundlesStayUnder60kB(t *testing.T) {
	var size int
	for _, c := range generatortest.Make(t, generatortest.Job(t, "style", 4, kind.Hardened), "seed") {
		size += len(c.Bundle)
	}
	if size/4 > 60_000 {
		t.Errorf("%d bytes on average", size/4)
	}
}

func TestTheOperatorsStylesAreUsedLessTheirLookAlikes(t *testing.T) {
	job := generatortest.Job(t, "style", 0, kind.Unperturbed)
	job.Styles = t.TempDir()
	for i := range 6 { // three pictures, each saved twice
		r := kind.NewRand([32]byte{byte(i / 2)})
		file := must.Get(os.Create(filepath.Join(job.Styles, fmt.Sprint(i, ".png"))))
		var picture image.Image = texture.DrawPalette(r, 0.6).Paint(texture.Procedural(r, 1)[0].Shade(0, 6), 200+i, 200+i)
		must.Do(png.Encode(file, picture))
		must.Do(file.Close())
	}
	own := map[string]bool{}
	for _, e := range must.Get(style.Examples(t.Context(), kind.NewRand([32]byte{}), job.WithDefaults().Options, 30)) {
		if strings.HasPrefix(e.Style, "picture") {
			own[e.Style] = true
		}
	}
	if len(own) != 3 {
		t.Errorf("answers came from %v", own)
	}
}
