package style

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/kovidgoyal/imaging"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/generator/stylist"
	"gestalt/generator/texture"
)

// A source is a style: something that people know again in any manner.
type source struct {
	name string
	draw func(r kind.Rand, manner texture.Manner, side int) texture.Shade
	// whole means that people know it by its layout, which restyling would remove.
	whole bool
}

// A look is what the challenges of one batch have in common.
type look struct {
	kind.Layout
	// plain shows each style just as the stylist saw it. Like paper, it gives each its own colours.
	plain, paper bool
	// families hold the styles that can share a row. The operator's come first.
	families [][]source
	own      bool
	grounds  []*texture.Field
	// overlays and weaves are those in use.
	overlays, weaves []int
	// stretch and bold bound those of a manner.
	stretch, bold float64
	contrast      float64
}

// openLooks reads the operator's styles, and returns what gives each challenge its look.
func openLooks(r kind.Rand, options kind.Options) (func(kind.Rand) look, error) {
	if motifs := len(texture.Motifs()); options.Layout.Rows*options.Layout.Columns > motifs {
		return nil, fmt.Errorf("a style layout has room for at most %d patterns, not %s", motifs, options.Layout)
	}
	grounds := texture.Stock(r, options, 8)
	var own [][]source
	if options.Styles != "" {
		pictures, err := corpus.Styles(r, options.Styles, 48, texture.Size, options.Warn)
		if err != nil {
			return nil, err
		}
		own = [][]source{distinct(pictures)}
	}
	families := make([][]source, 2)
	for _, motif := range texture.Motifs() {
		family := &families[plane.Bit[int](motif.Network)]
		*family = append(*family, source{name: motif.Name, draw: func(r kind.Rand, manner texture.Manner, _ int) texture.Shade { return motif.Draw(r, manner) }})
	}
	return kind.Looks(r, options, func(r kind.Rand) look {
		l := look{
			Layout: options.Layout, plain: options.Defences == kind.Plain, paper: options.Paper,
			families: slices.Concat(own, families), own: own != nil,
			grounds: r.Some(grounds, 8), contrast: r.Between(0.58, 0.66), overlays: r.Perm(4), weaves: r.Perm(4),
		}
		if !l.paper {
			l.overlays, l.weaves, l.stretch, l.bold = l.overlays[:2], l.weaves[:3], r.Between(0.1, 0.2), r.Between(0.04, 0.08)
		}
		return l
	}), nil
}

func (l look) drawManner(r kind.Rand) texture.Manner {
	m := texture.DrawManner(r)
	m.Weave, m.Stretch, m.Bold = r.Pick(l.weaves), r.Around(l.stretch), r.Between(-0.02, l.bold)
	return m
}

// distinct keeps up to 24 pictures whose middles are boldest, less any
// that resembles a bolder one. People could not tell the others apart.
func distinct(pictures []image.Image) (sources []source) {
	type candidate struct {
		index    int
		outline  texture.Description
		boldness float64
	}
	var candidates, kept []candidate
	for i, picture := range pictures {
		middle := filter.RGBA(filter.RGBA(picture).SubImage(picture.Bounds().Inset(texture.Size / 10)))
		outline, boldness := texture.Outline(middle, 12)
		candidates = append(candidates, candidate{i, outline, boldness})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.boldness, a.boldness) })
	for _, c := range candidates {
		if len(kept) == 24 || slices.ContainsFunc(kept, func(other candidate) bool { return c.outline.Like(other.outline) > 0.4 }) {
			continue
		}
		field := texture.FromImage(imaging.Blur(pictures[c.index], 1.2))
		kept, sources = append(kept, c), append(sources, source{fmt.Sprint("picture ", c.index), func(r kind.Rand, _ texture.Manner, side int) texture.Shade {
			return field.Shade(r.Around(0.15), 1.2*float64(side)/texture.Size)
		}, true})
	}
	return sources
}

// A row is one restyled picture with its swatches.
type row struct {
	r       kind.Rand
	look    *look
	answer  int
	sources []source
	// manner is that of the reference.
	manner texture.Manner
	// decoy is the wrong swatch that it is made to resemble in all but its style.
	decoy     int
	palettes  []texture.Palette
	style     *image.RGBA
	reference *image.RGBA
	swatches  []*image.RGBA
}

// drawRows never puts one style twice in a challenge. With the operator's
// pictures, one row is made of them. Networks come last: models tell them apart most easily.
func (l look) drawRows(r kind.Rand) []*row {
	var left [][]source
	for _, family := range l.families {
		left = append(left, r.Some(family, len(family)))
	}
	rows := make([]*row, l.Rows)
	for i, place := range r.Perm(l.Rows) {
		answer := r.IntN(l.Columns)
		rows[place] = &row{r: r, look: &l, answer: answer, decoy: (answer + 1 + r.IntN(l.Columns-1)) % l.Columns}
		family := len(left) - 2
		if l.own && i == 0 {
			family = 0
		}
		for sources := &rows[place].sources; len(*sources) < l.Columns; {
			if len(left[family]) == 0 { // another family fills the row
				family = (family + 1) % len(left)
				continue
			}
			*sources, left[family] = append(*sources, left[family][0]), left[family][1:]
		}
	}
	for _, row := range rows {
		l.paint(row)
	}
	return rows
}

func (l look) paint(row *row) {
	r := row.r
	row.sources = r.Some(row.sources, len(row.sources))
	// The reference takes the decoy's manner.
	palette, lure := texture.DrawPalette(r, l.contrast), row.decoy
	if l.plain || l.paper {
		lure = row.answer
	}
	var manners []texture.Manner
	for i := range row.sources {
		if l.plain || l.paper {
			palette = texture.DrawPalette(r, l.contrast)
		}
		manners, row.palettes = append(manners, l.drawManner(r)), append(row.palettes, palette)
		if i == lure { // restyling would blur these two
			manners[i].Ink, manners[i].Relief = 0, false
		}
		row.swatches = append(row.swatches, row.draw(i, manners[i], swatchSide))
	}
	row.manner = manners[lure]
	row.style = row.draw(row.answer, row.manner, referenceSide)
	if l.plain {
		row.swatches[row.answer] = filter.RGBA(row.style.SubImage(row.style.Rect.Inset((referenceSide - swatchSide) / 2)))
	}
}

func (row *row) draw(i int, manner texture.Manner, side int) *image.RGBA {
	return row.palettes[i].Paint(row.sources[i].draw(row.r, manner, side), side, side)
}

func (row *row) order(content *image.RGBA) stylist.Order {
	return stylist.Order{Content: content, Style: row.style, Strength: row.r.Between(0.8, 0.95), Smoothing: row.r.Between(0, 2)}
}
