package survey

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/mooney"
)

// galleryLimit keeps the page light enough to open.
const galleryLimit = 5000

//go:embed gallery.html
var galleryPage string

// Table writes the report as text, in which tabs make columns.
func (r Report) Table(w io.Writer) {
	fmt.Fprintln(w, "CLASS\tPICTURES\tNO MASK\tFOR MOONEY\tFOR DOTS")
	for _, c := range r.Classes {
		fmt.Fprintf(w, "%q\t%d\t%d\t%d\t%d\n", c.Name, c.Pictures, c.MissingMasks, c.Mooney, c.Dots)
	}
	fmt.Fprintln(w)
	for _, group := range r.Duplicates {
		fmt.Fprintf(w, "Duplicates: %q\n", group)
	}
	for _, poor := range r.Poor {
		fmt.Fprintf(w, "Poor in two tones: %q: %s\n", poor.Path, poor.Reason)
	}
	for _, pair := range r.LookAlikes {
		fmt.Fprintf(w, "Kept apart as look-alikes: %q and %q\n", pair[0], pair[1])
	}
	if len(r.LeftOut) > 0 {
		fmt.Fprintf(w, "Left out by %s: %d\n", corpus.LeaveOut, len(r.LeftOut))
	}
	fmt.Fprintf(w, "The folder can carry %d mooney or %d dots challenges, at %d uses of each photo.\n",
		r.Challenges["mooney"], r.Challenges["dots"], r.Uses)
}

// A preview is a photo and one two-tone picture of it, as data addresses.
type preview struct{ Photo, Tile template.URL }

func newPreview(studio *himi.Studio, photo *image.RGBA, object corpus.Object) (p preview, err error) {
	address := func(format string, file *bytes.Buffer) template.URL {
		return template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes()))
	}
	var small, twoTone bytes.Buffer
	err = jpeg.Encode(&small, imaging.Fit(filter.OnWhite(photo), 96, 96, imaging.Box), nil)
	if p.Photo = address("jpeg", &small); object.Bounds.Empty() {
		return p, err
	}
	r := kind.NewRand([32]byte{})
	tile, drawErr := mooney.DrawLook(r).Tile(r, studio, object, kind.Hardened)
	if drawErr != nil {
		return p, drawErr
	}
	err = errors.Join(err, png.Encode(&twoTone, tile))
	p.Tile = address("png", &twoTone)
	return p, err
}

// HTML writes a gallery that needs no other file, and from which a [corpus.LeaveOut] can be saved.
func (r Report) HTML(w io.Writer) error {
	type card struct {
		preview
		Path, Flaw, CopyOf string
	}
	within := func(path string) string {
		relative, _ := filepath.Rel(r.dir, path) // every path was joined to dir
		return filepath.ToSlash(relative)
	}
	cards, left := make([][]card, len(r.Classes)), []string{}
	for _, p := range r.pictures[:min(len(r.pictures), galleryLimit)] {
		c := card{preview: p.preview, Path: within(p.path), Flaw: p.flaw}
		if p.copyOf != "" {
			c.CopyOf = within(p.copyOf)
		}
		cards[p.class] = append(cards[p.class], c)
	}
	for _, path := range r.LeftOut {
		left = append(left, within(path))
	}
	return template.Must(template.New("gallery").Parse(galleryPage)).Execute(w, map[string]any{
		"Report": r, "Cards": cards, "Left": left, "List": corpus.LeaveOut, "Limit": galleryLimit, "Cut": len(r.pictures) > galleryLimit,
	})
}
