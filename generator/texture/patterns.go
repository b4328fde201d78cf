package texture

import (
	"math"

	"gestalt/generator/kind"
)

// A pattern gives the brightness at a point, on any scale.
type pattern func(x, y float64) float64

// Procedural draws n fields, each of a random family with random settings.
func Procedural(r kind.Rand, n int) []*Field {
	families := []func(kind.Rand) pattern{clouds, marble, stripes, dots, cells, weave, contours, strokes, mosaic}
	fields := make([]*Field, n)
	for i := range fields {
		fields[i] = tabulate(bend(r, r.Pick(families)(r)))
	}
	return fields
}

// Stock draws the n fields that one look needs, or ten times as many for every look to choose from.
func Stock(r kind.Rand, options kind.Options, n int) []*Field {
	if options.EveryLook {
		n *= 10
	}
	return Procedural(r, n)
}

// bend pushes a pattern about, so that it has no exact period to filter out.
func bend(r kind.Rand, p pattern) pattern {
	across, down, reach := noise(r, r.Between(14, 40)), noise(r, r.Between(14, 40)), r.Between(1, 7)
	return func(x, y float64) float64 { return p(x+reach*across(x, y), y+reach*down(x, y)) }
}

func clouds(r kind.Rand) pattern {
	size := r.Between(6, 14)
	coarse, middle, fine := noise(r, size), noise(r, size/2), noise(r, size/4)
	return func(x, y float64) float64 { return coarse(x, y) + 0.8*middle(x, y) + 0.6*fine(x, y) }
}

func marble(r kind.Rand) pattern {
	veins, period, swirl := noise(r, r.Between(9, 22)), r.Between(5, 11), r.Between(3, 8)
	return func(x, y float64) float64 { return wave(x/period + swirl*veins(x, y)/(2*math.Pi)) }
}

func stripes(r kind.Rand) pattern {
	period, width, edge := r.Between(3.5, 9), r.Around(0.5), r.Between(1, 4)
	return func(x, _ float64) float64 { return math.Tanh(edge * (wave(x/period) + width)) }
}

func weave(r kind.Rand) pattern {
	warp, weft, plaid := r.Between(5, 12), r.Between(5, 12), r.Float64()
	return func(x, y float64) float64 {
		a, b := wave(x/warp), wave(y/weft)
		return math.Tanh(3 * (plaid*(a+b)/2 + (1-plaid)*a*b))
	}
}

func contours(r kind.Rand) pattern {
	height, lines := noise(r, r.Between(12, 28)), r.Between(1, 2.2)
	return func(x, y float64) float64 { return wave(lines * height(x, y)) }
}

func strokes(r kind.Rand) pattern {
	long, crossed, stretch := noise(r, r.Between(1.8, 3.2)), noise(r, r.Between(1.8, 3.2)), r.Between(3, 8)
	mix := r.Float64()
	return func(x, y float64) float64 { return long(x/stretch, y) + mix*crossed(x, y/stretch) }
}

func dots(r kind.Rand) pattern {
	sites, radius, sign := scatter(r, r.Between(5, 10)), r.Between(0.25, 0.45), r.Pick([]float64{-1, 1})
	return func(x, y float64) float64 {
		nearest, _, _ := sites(x, y)
		return sign * math.Tanh(10*(radius-nearest))
	}
}

func cells(r kind.Rand) pattern {
	sites, sign := scatter(r, r.Between(6, 13)), r.Pick([]float64{-1, 1})
	return func(x, y float64) float64 {
		nearest, second, _ := sites(x, y)
		return sign * math.Tanh(4*(second-nearest))
	}
}

func mosaic(r kind.Rand) pattern {
	sites := scatter(r, r.Between(3.5, 7))
	return func(x, y float64) float64 {
		_, _, shade := sites(x, y)
		return shade
	}
}

func wave(turns float64) float64 { return math.Sin(2 * math.Pi * turns) }

// A lattice holds a random number in [-1, 1) for each point of a repeating grid.
type lattice [64][64]float64

func newLattice(r kind.Rand) *lattice {
	l := new(lattice)
	for i := range 64 * 64 {
		l[i/64][i%64] = r.Around(1)
	}
	return l
}

func (l *lattice) at(column, row int) float64 { return l[row&63][column&63] }

// noise returns smooth noise with blobs of about the given size.
func noise(r kind.Rand, size float64) pattern {
	values := newLattice(r)
	split := func(position float64) (int, float64) {
		whole := math.Floor(position / size)
		t := position/size - whole
		return int(whole), t * t * (3 - 2*t)
	}
	return func(x, y float64) float64 {
		column, across := split(x)
		row, down := split(y)
		upper := values.at(column, row)*(1-across) + values.at(column+1, row)*across
		lower := values.at(column, row+1)*(1-across) + values.at(column+1, row+1)*across
		return upper*(1-down) + lower*down
	}
}

// scatter strews sites about spacing apart. Its result gives a point's
// distance to the two nearest, in units of spacing, and the nearest's shade.
func scatter(r kind.Rand, spacing float64) func(x, y float64) (nearest, second, shade float64) {
	values, jitter := newLattice(r), r.Between(0.1, 0.5)
	return func(x, y float64) (nearest, second, shade float64) {
		x, y = x/spacing, y/spacing
		nearest, second = 9, 9
		for i := range 9 {
			column, row := int(math.Round(x))+i%3-1, int(math.Round(y))+i/3-1
			dx := float64(column) + jitter*values.at(column, row) - x
			dy := float64(row) + jitter*values.at(column+21, row+7) - y
			if distance := dx*dx + dy*dy; distance < nearest {
				nearest, second, shade = distance, nearest, values.at(column+40, row+33)
			} else if distance < second {
				second = distance
			}
		}
		return math.Sqrt(nearest), math.Sqrt(second), shade
	}
}
