package challenge

import (
	"errors"
	"image"
	"slices"
)

// maxSide is far above the size of any picture that a widget shows.
const maxSide = 4096

// Rect returns the box as a rectangle.
func (b Box) Rect() image.Rectangle { return image.Rect(b[0], b[1], b[0]+b[2], b[1]+b[3]) }

// Check tests a record that came from outside.
func (r Record) Check() error {
	outside := func(option int) bool { return option < 0 || option >= len(r.Options) }
	switch {
	case max(r.Width, r.Height) > maxSide:
		return errors.New("its picture is over the limit of 4,096 pixels a side")
	case (r.Answer.Picked != nil) != (len(r.Groups) > 0) || (r.Groups != nil) != (len(r.Options) > 0):
		return errors.New(`a list as "answer" goes with "options" and "groups", and a string with neither`)
	case slices.ContainsFunc(r.Options, func(b Box) bool { return b.Rect().Empty() || !b.Rect().In(image.Rect(0, 0, r.Width, r.Height)) }):
		return errors.New("an option lies outside the picture")
	case slices.ContainsFunc(r.Answer.Picked, outside), slices.ContainsFunc(r.Groups, func(g Group) bool {
		return slices.ContainsFunc(g.Options, outside) || g.Min < 0 || g.Min > g.Max || g.Max > len(g.Options)
	}):
		return errors.New("its answer or groups do not fit its options")
	}
	return nil
}
