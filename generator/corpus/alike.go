package corpus

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/texture"
)

// A class is described by this many of its objects.
const described = 8

// Alike reports whether people might take one class for the other: the operator
// says so, one's name is part of the other's, or the model finds them close.
func (o *Objects) Alike(a, b int) (bool, error) {
	first, second := fold(o.Classes[a].Name), fold(o.Classes[b].Name)
	listed := func(group []string) bool { return slices.Contains(group, first) && slices.Contains(group, second) }
	if slices.ContainsFunc(o.lists.alike, listed) || within(first, second) || within(second, first) {
		return true, nil
	}
	limit, err := o.limit()
	if err != nil {
		return false, err
	}
	likeness, err := o.Likeness(a, b)
	return likeness > limit, err
}

// likenessLimit is the cosine above which two classes look alike. Halves of one class lie above 0.85.
// It follows the folder's median, because pictures in one style are all somewhat close.
func (o *Objects) likenessLimit() (float64, error) {
	some := kind.NewRand([32]byte{}).Perm(len(o.Classes))[:min(len(o.Classes), 12)]
	var all []float64
	for i, a := range some {
		for _, b := range some[:i] {
			likeness, err := o.Likeness(a, b)
			if err != nil {
				return 0, err
			}
			all = append(all, likeness)
		}
	}
	slices.Sort(all)
	return min(max(all[len(all)/2]+0.2, 0.6), 0.8), nil
}

// within reports whether a name's words are all in another, as in "car" and "sports car".
func within(name, other string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	}
	return !slices.ContainsFunc(words(name), func(word string) bool { return !slices.Contains(words(other), word) })
}

// Likeness returns the cosine between two classes' mean features.
func (o *Objects) Likeness(a, b int) (float64, error) {
	first, err := o.centres[a]()
	if err != nil {
		return 0, err
	}
	second, err := o.centres[b]()
	if err != nil {
		return 0, err
	}
	return floats.Dot(first, second), nil
}

// centre describes some objects in grey and on white, since a two-tone picture
// keeps neither their colour nor their ground. It is zero if there are none.
func (o *Objects) centre(class Class) ([]float64, error) {
	sum, count := make([]float64, features), 0
	for _, path := range kind.NewRand([32]byte{}).Some(class.Paths, 4*described) {
		object, err := o.Object(path)
		if Flawed(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		long, mask := max(object.Mask.W, object.Mask.H), object.Mask.Image()
		square := image.NewGray(image.Rect(0, 0, long, long).Sub(image.Pt(long-object.Mask.W, long-object.Mask.H).Div(2)))
		draw.Draw(square, square.Rect, image.White, image.Point{}, draw.Src)
		draw.DrawMask(square, mask.Rect, object.Photo, image.Point{}, (*image.Alpha)(mask), image.Point{}, draw.Over)
		description, err := o.describe(filter.RGBA(square))
		if err != nil {
			return nil, err
		}
		floats.Add(sum, description)
		if count++; count == described {
			break
		}
	}
	return texture.Describe(sum), nil
}

func (o *Objects) describe(picture *image.RGBA) ([]float64, error) {
	description := make([]float64, features)
	read := func(r io.Reader) ([]float64, error) {
		return description, binary.Read(r, binary.LittleEndian, description)
	}
	return remember(filepath.Join(o.cache, "descriptions-1"), picture, read, func(w io.Writer) error {
		description, err := o.finder.describe(picture)
		if err != nil {
			return err
		}
		return binary.Write(w, binary.LittleEndian, description)
	})
}

// Unlike returns the n classes that are least like a subject, among a few that are no look-alikes of it.
func (o *Objects) Unlike(r kind.Rand, subject, n int) (classes []Class, _ error) {
	const candidates = 4
	others, likeness := []int{}, map[int]float64{}
	for _, other := range r.Perm(len(o.Classes)) {
		if other == subject || len(others) == candidates {
			continue
		}
		alike, err := o.Alike(subject, other)
		if err == nil && !alike {
			others = append(others, other)
			likeness[other], err = o.Likeness(subject, other)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(others) < n {
		return nil, fmt.Errorf("the classes that are unlike %q have %w", o.Classes[subject].Name, ErrFew)
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(likeness[a], likeness[b]) })
	for _, other := range others[:n] {
		classes = append(classes, o.Classes[other])
	}
	return classes, nil
}
