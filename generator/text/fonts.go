package text

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-text/typesetting/font"

	"gestalt/generator/corpus"
	"gestalt/internal/assets"
)

// Fonts is the default set: heavy typefaces under OFL-1.1, whose strokes have
// room for a texture. Narrow ones, and those with serifs, are too hard to read with it.
func Fonts() assets.Asset {
	source := assets.NPM{Bytes: 25427350}
	for _, face := range []struct{ family, version, weight string }{
		{"albert-sans", "5.3.0", "700"},
		{"barlow", "5.3.1", "700"},
		{"chivo", "5.3.0", "700"},
		{"figtree", "5.3.1", "700"},
		{"fredoka", "5.3.1", "600"},
		{"kanit", "5.3.0", "600"},
		{"lexend", "5.3.0", "700"},
		{"mali", "5.3.0", "700"},
		{"manrope", "5.3.0", "700"},
		{"montserrat", "5.3.0", "700"},
		{"mulish", "5.3.0", "700"},
		{"nunito", "5.3.1", "800"},
		{"outfit", "5.3.0", "700"},
		{"paytone-one", "5.3.0", "400"},
		{"plus-jakarta-sans", "5.3.0", "700"},
		{"poppins", "5.3.1", "700"},
		{"quicksand", "5.3.0", "700"},
		{"rubik", "5.3.0", "600"},
		{"russo-one", "5.3.0", "400"},
		{"secular-one", "5.3.0", "400"},
		{"signika", "5.3.0", "700"},
		{"sora", "5.3.0", "700"},
		{"urbanist", "5.3.0", "700"},
		{"work-sans", "5.3.0", "700"},
	} {
		source.Packages = append(source.Packages, "@fontsource/"+face.family+"@"+face.version)
		source.Files = append(source.Files, "files/"+face.family+"-latin-"+face.weight+"-normal.woff")
	}
	return assets.Asset{Name: "fonts", SHA256: "b11cc315b424725e98807269e28182c226b713cad8073facfe22301e787d5dbb", Source: source}
}

// A typeface holds each character of the alphabet, centred on the origin and
// one unit tall.
type typeface map[rune]outline

func fontFiles(dir string) ([]string, error) { return corpus.Files(dir, ".ttf", ".otf", ".woff") }

// FontFiles lists the fonts below dir, if all of them can be used.
func FontFiles(dir string) ([]string, error) {
	if _, err := loadFonts(dir); err != nil {
		return nil, err
	}
	return fontFiles(dir)
}

// loadFonts reads every font below dir, and reports all the unusable ones.
func loadFonts(dir string) ([]typeface, error) {
	paths, err := fontFiles(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the font folder: %w", err)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("the font folder %s has no .ttf, .otf or .woff file; add some, or leave out --fonts", dir)
	}
	faces := make([]typeface, len(paths))
	var problems []error
	for i, path := range paths {
		if faces[i], err = loadFont(path); err != nil {
			problems = append(problems, fmt.Errorf("font %s: %w; replace or remove that file", path, err))
		}
	}
	return faces, errors.Join(problems...)
}

func loadFont(path string) (typeface, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := font.ParseTTF(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	face := typeface{}
	var missing []string
	for _, char := range Alphabet {
		id, found := parsed.NominalGlyph(char)
		glyph, _ := parsed.GlyphData(id).(font.GlyphOutline)
		shape := flatten(glyph)
		low, high := bounds(shape)
		if !found || high.y <= low.y {
			missing = append(missing, string(char))
			continue
		}
		centre, height := low.toward(high, 0.5), high.y-low.y
		face[char] = shape.moved(func(p point) point { return point{(p.x - centre.x) / height, (p.y - centre.y) / height} })
	}
	if missing != nil {
		return nil, fmt.Errorf("it cannot draw %s", strings.Join(missing, " "))
	}
	if pair, likeness := face.closestPair(); likeness > maxLikeness {
		return nil, fmt.Errorf("its %c and %c look alike", pair[0], pair[1])
	}
	return face, nil
}
