package style

import (
	"context"
	"image"

	"gestalt/generator/filter"
	"gestalt/generator/kind"
)

// An Example is a style that is known by name, as a swatch and as a restyled picture.
type Example struct {
	Style            string
	Swatch, Restyled *image.RGBA
}

// Examples returns what a bot that has the source can make to learn from: the
// answers to n challenges, cut from their bundles.
func Examples(ctx context.Context, r kind.Rand, options kind.Options, n int) (examples []Example, _ error) {
	m, err := openMaker(ctx, r, options)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	for range n {
		drafts, err := m.draw([]kind.Rand{r})
		if err != nil {
			return nil, err
		}
		c, err := drafts[0].encode(r)
		if err != nil {
			return nil, err
		}
		sheet, err := filter.Decode(c.Bundle)
		if err != nil {
			return nil, err
		}
		swatches, references := filter.Crops(sheet, c.Options), filter.Crops(sheet, c.References)
		for i, row := range drafts[0].rows {
			examples = append(examples, Example{row.sources[row.answer].name, swatches[c.Answer.Picked[i]], references[i]})
		}
	}
	return examples, ctx.Err()
}
