package batch

import (
	"cmp"
	"slices"
)

// Inputs are the operator's folders. An empty one stands for the default.
type Inputs struct {
	Photos string `json:"photos,omitempty"`
	Styles string `json:"styles,omitempty"`
	Fonts  string `json:"fonts,omitempty"`
}

// Or fills the folders that are not set.
func (i Inputs) Or(other Inputs) Inputs {
	return Inputs{cmp.Or(i.Photos, other.Photos), cmp.Or(i.Styles, other.Styles), cmp.Or(i.Fonts, other.Fonts)}
}

// Folders returns each folder under the name of its flag.
func (i *Inputs) Folders() map[string]*string {
	return map[string]*string{"photos": &i.Photos, "styles": &i.Styles, "fonts": &i.Fonts}
}

// Flags returns the arguments that give these inputs to `gestalt generate`.
func (i Inputs) Flags() (flags []string) {
	for name, folder := range i.Folders() {
		if *folder != "" {
			flags = append(flags, "--"+name+"="+*folder)
		}
	}
	slices.Sort(flags)
	return flags
}
