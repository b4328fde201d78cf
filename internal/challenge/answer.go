package challenge

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// An Answer is either typed or picked. In JSON it is a string, or a list of
// option indexes.
type Answer struct {
	Typed  string
	Picked []int
}

// Canonical returns the same text for all answers that mean the same. Typed
// ones lose case, width and spaces; picked ones lose order. A typed answer never
// equals a picked one.
func (a Answer) Canonical() string {
	if a.Picked != nil {
		return fmt.Sprint("picked:", slices.Compact(slices.Sorted(slices.Values(a.Picked))))
	}
	return "typed:" + strings.ToUpper(strings.Join(strings.Fields(norm.NFKC.String(a.Typed)), ""))
}

// MarshalJSONTo implements [json.MarshalerTo].
func (a Answer) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if a.Picked != nil {
		return json.MarshalEncode(encoder, a.Picked)
	}
	return json.MarshalEncode(encoder, a.Typed)
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (a *Answer) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*a = Answer{}
	switch decoder.PeekKind() {
	case '"':
		return json.UnmarshalDecode(decoder, &a.Typed)
	case '[':
		return json.UnmarshalDecode(decoder, &a.Picked)
	default:
		return errors.New("an answer is a string or a list of option numbers")
	}
}
