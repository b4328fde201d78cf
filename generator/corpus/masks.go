package corpus

import (
	"errors"
	"image"
	"image/png"
	"io"
	"math"
	"path/filepath"

	"gestalt/generator/plane"
)

// A Source says where a mask came from.
type Source string

// The sources, in order of precedence.
const (
	FromFile  Source = "file"
	FromAlpha Source = "alpha"
	Found     Source = "found"
)

// A Flaw is why a picture would make a poor two-tone one.
type Flaw string

func (f Flaw) Error() string { return string(f) }

// Flawed reports whether an error is a [Flaw], which is no reason to stop.
func Flawed(err error) bool {
	_, flawed := errors.AsType[Flaw](err)
	return flawed
}

// The flaws.
const (
	Unsure     Flaw = "the object was not found with confidence"
	Empty      Flaw = "the mask is empty"
	Small      Flaw = "the object has too few pixels"
	Thin       Flaw = "the object is too thin"
	Cropped    Flaw = "the frame cuts off too much of the object"
	Unreadable Flaw = "the picture or its mask cannot be read"
)

// minSureness is the least overlap between a found mask's strict and lax outlines.
const minSureness = 0.62

// Mask returns a photo's mask, at the photo's size.
func (o *Objects) Mask(path string, photo *image.RGBA) (plane.Plane, Source, error) {
	size := photo.Rect.Size()
	if file := o.MaskFile(path); file != "" {
		given, err := o.reader.read(file, readSide)
		if err == nil && math.Abs(float64(given.Rect.Dx()*size.Y)/float64(given.Rect.Dy()*size.X)-1) > 0.03 {
			err = errors.New("its proportions are not those of its picture when that is upright")
		}
		if err != nil {
			o.report(file, err)
			return plane.Plane{}, FromFile, Unreadable
		}
		return marked(given).Resize(size.X, size.Y), FromFile, nil
	}
	if alpha := plane.Channel(photo, 3); alpha.Above(0.5).Mean() < 0.97 {
		return alpha, FromAlpha, nil
	}
	mask, err := o.Find(photo)
	return mask, Found, err
}

// marked reads a mask file, whose object is light or opaque. Labelling tools also write it as 1 among 0s.
func marked(given *image.RGBA) plane.Plane {
	if alpha := plane.Channel(given, 3); alpha.Above(0.5).Mean() < 1 {
		return alpha
	}
	level := plane.Channel(given, 0)
	var top float32
	for i := range level.Pix {
		level.Pix[i] = float32(max(given.Pix[4*i], given.Pix[4*i+1], given.Pix[4*i+2]))
		top = max(top, level.Pix[i])
	}
	return level.Above(top / 2)
}

// Find returns the mask of a photo's main object, or [Unsure].
func (o *Objects) Find(photo *image.RGBA) (plane.Plane, error) {
	chance, err := o.remembered(photo)
	if err != nil {
		return plane.Plane{}, err
	}
	mask := chance.Resize(photo.Rect.Dx(), photo.Rect.Dy()).Blur(float64(photo.Rect.Dx()) / 300).Above(0.5)
	main := mask.Largest()
	if chance.Above(0.7).Mean() <= minSureness*chance.Above(0.3).Mean() || main.Mean() < 0.85*mask.Mean() {
		return main, Unsure
	}
	return main, nil
}

func (o *Objects) remembered(photo *image.RGBA) (plane.Plane, error) {
	chance, err := remember(filepath.Join(o.cache, "masks-1"), photo, png.Decode, func(w io.Writer) error {
		chance, err := o.finder.find(photo)
		if err != nil {
			return err
		}
		return png.Encode(w, chance.Image())
	})
	if err != nil {
		return plane.Plane{}, err
	}
	return plane.Grey(chance), nil
}
