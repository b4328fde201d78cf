package text

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gobold"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/texture"
	"gestalt/internal/assets/assetstest"
	"gestalt/internal/must"
	"gestalt/models"
)

func defaultFaces(t *testing.T) []typeface {
	return must.Get(loadFonts(must.Get(assetstest.Cache(t).Get(t.Context(), Fonts()))))
}

func TestTheAlphabetHasNoPairThatPeopleConfuse(t *testing.T) {
	for group := range strings.FieldsSeq("0OQD 1IL 2Z 4A 5S 6G 7T 8B EF HN KX PR UV") {
		if strings.IndexAny(string(Alphabet), group) != strings.LastIndexAny(string(Alphabet), group) {
			t.Errorf("it has two of %s", group)
		}
	}
	faces := defaultFaces(t) // loading refuses a font with two characters alike
	if len(faces) < 20 || strings.ToUpper(string(Alphabet)) != string(Alphabet) {
		t.Errorf("%d fonts, alphabet %s", len(faces), Alphabet)
	}
	faces[0]['H'] = faces[0]['M']
	if pair, likeness := faces[0].closestPair(); string(pair[:]) != "HM" || likeness <= maxLikeness {
		t.Errorf("equal shapes gave %c, %v", pair, likeness)
	}
}

func TestTheWidestAnswerStaysInsideThePicture(t *testing.T) {
	r := kind.NewRand([32]byte{})
	inside := image.Rect(0, 0, width, height).Inset(margin - 1)
	for _, face := range defaultFaces(t) {
		l := drawLook(r, []typeface{face}, nil)
		for i := range 40 {
			shape := face[rune("WM"[i%2])]
			letters := l.scatter(r, word{letters: []outline{shape, shape, shape, shape, shape, shape}})
			low, high := bounds(letters...)
			if box := image.Rect(int(low.x), int(low.y), int(high.x), int(high.y)); !box.In(inside) || box.Dy() < 30 {
				t.Fatalf("the letters cover %v", box)
			}
		}
	}
}

func TestEveryFinishIsReadWithoutColour(t *testing.T) {
	reader := must.Get(must.Get(models.Open(t.Context(), assetstest.Cache(t), models.CPU)).Forward(t.Context(), "reader-recurrent"))
	defer reader.Close()
	r, faces := kind.NewRand([32]byte{}), defaultFaces(t)
	fields := texture.Procedural(r, 12)
	for i, f := range finishes() {
		right := 0
		for range 10 {
			l := drawLook(r, faces, fields)
			l.finishes = []finish{f}
			w := l.drawWord(r)
			grey := filter.Grey(l.render(r, w, make([]float32, width*height)))
			if Alphabet.Decode(must.Get(reader.Run(models.FromPictures(grey))).Data) == w.answer {
				right++
			}
		}
		if right < 7 {
			t.Errorf("finish %d: %d of 10 were read in grey", i, right)
		}
	}
}

func TestUnusableFontsAreAllNamed(t *testing.T) {
	dir := t.TempDir()
	fails := func(wants ...string) {
		t.Helper()
		_, err := loadFonts(dir)
		for _, want := range wants {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("want %q in %v", want, err)
			}
		}
	}
	fails("has no .ttf")
	must.Do(os.WriteFile(filepath.Join(dir, "Good.TTF"), gobold.TTF, 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "._Good.TTF"), []byte("macOS litter"), 0o600))
	must.Get(loadFonts(dir))

	// The character map's first range, which ends at "~", now ends before "W".
	cmap := int(binary.BigEndian.Uint32(gobold.TTF[bytes.Index(gobold.TTF, []byte("cmap"))+8:]))
	short := bytes.Clone(gobold.TTF)
	copy(short[cmap:], bytes.ReplaceAll(short[cmap:cmap+2000], []byte{0, '~'}, []byte{0, 'V'}))
	must.Do(os.WriteFile(filepath.Join(dir, "short.ttf"), short, 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "broken.otf"), []byte("not a font"), 0o600))
	fails("broken.otf", "short.ttf: it cannot draw W Y")
}
