package corpus

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
)

// A picture's sides and area are checked before it is decoded.
const (
	minSide   = 32
	maxPixels = 120_000_000
)

// pictureFiles lists the pictures below dir, less the masks. It includes
// formats that cannot be decoded, so that they are reported by name.
func pictureFiles(dir string) ([]string, error) {
	paths, err := Files(dir, ".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif")
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".mask.png") }), err
}

// check reads only the picture's header.
func check(path string) error {
	config, _, err := imaging.OpenConfig(path)
	switch {
	case err != nil:
		return err
	case config.Width*config.Height > maxPixels:
		return fmt.Errorf("%d×%d is over the limit of %d megapixels", config.Width, config.Height, maxPixels/1_000_000)
	case min(config.Width, config.Height) < minSide:
		return fmt.Errorf("%d×%d is under the limit of %d pixels a side", config.Width, config.Height, minSide)
	}
	return nil
}

// read returns a picture upright and in sRGB, with its short side at most side.
func read(path string, side int) (*image.RGBA, error) {
	if err := check(path); err != nil {
		return nil, err
	}
	decoded, err := imaging.Open(path, imaging.Backends(imaging.GO_IMAGE))
	if err != nil {
		return nil, err
	}
	picture := filter.RGBA(decoded) // first, because imaging resizes a lossy WebP with alpha to nothing
	size := picture.Rect.Size()
	if short := min(size.X, size.Y); short > side {
		return filter.Resize(picture, size.X*side/short, size.Y*side/short), nil
	}
	return picture, nil
}

func skipping(path string, err error) string {
	if errors.Is(err, image.ErrFormat) {
		err = errors.New("not a JPEG, PNG, WebP, GIF, BMP or TIFF picture")
	}
	return fmt.Sprintf("skipping %q: %v; replace or remove it", path, err)
}

// StyleFiles lists the pictures below dir whose headers can be read.
func StyleFiles(dir string, warn func(string)) ([]string, error) {
	paths, err := readable(dir, warn)
	if err != nil {
		return nil, fmt.Errorf("reading the style folder: %w; check --styles", err)
	}
	if len(paths) == 0 {
		return nil, noStyles(dir)
	}
	return paths, nil
}

func noStyles(dir string) error {
	return fmt.Errorf("the style folder %s has no readable picture; add some, or leave out --styles", dir)
}

// Styles returns up to n of the pictures below dir, chosen at random and
// cropped to side by side pixels.
func Styles(r kind.Rand, dir string, n, side int, warn func(string)) ([]image.Image, error) {
	paths, err := StyleFiles(dir, warn)
	if err != nil {
		return nil, err
	}
	var styles []image.Image
	for _, i := range r.Perm(len(paths)) {
		if len(styles) == n {
			break
		}
		if picture, err := read(paths[i], side); err != nil {
			warn(skipping(paths[i], err))
		} else {
			styles = append(styles, imaging.Fill(picture, side, side, imaging.Center, imaging.CatmullRom))
		}
	}
	if len(styles) == 0 {
		return nil, noStyles(dir)
	}
	return styles, nil
}
