package mooney

import (
	"image"

	"gestalt/generator/corpus"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

const (
	// An object is turned by leastTurn to mostTurn radians, either way.
	leastTurn, mostTurn = 0.25, 0.8
	// An object gets markRate marks for each tile's worth of area beyond a slight one's.
	markRate, slight = 6, 0.14
)

// Upright shows an object as it is, in the middle of a tile.
func Upright(object corpus.Object) himi.View {
	pose, _, _ := himi.Natural(object).Fit(tileSide/2, tileSide/2, 0.85*tileSide)
	return pose.View(tileSide, tileSide)
}

func posed(r kind.Rand, object corpus.Object) himi.Pose {
	const side = tileSide
	turned := himi.Natural(object).Fresh(r).Turned(r.Pick([]float64{-1, 1}) * r.Between(leastTurn, mostTurn))
	pose, width, height := turned.Fit(side/2, side/2, side*r.Between(0.84, 0.94))
	pose.X, pose.Y = pose.X+r.Around(0.3*(side-width)), pose.Y+r.Around(0.3*(side-height))
	return pose
}

// Tile draws an object as a challenge shows it. Only a hardened tile has marks in front of it.
func (l Look) Tile(r kind.Rand, studio *himi.Studio, object corpus.Object, defences kind.Defences) (image.Image, error) {
	if defences == kind.Plain {
		return Upright(object).Photo, nil
	}
	figure, err := studio.Figure(r, posed(r, object), tileSide, tileSide, l.hand)
	if err != nil {
		return nil, err
	}
	content := figure.On(l.ground(r, figure), l.gap)
	if defences == kind.Hardened {
		// A slight object is lost among marks, and a bulky one bears them.
		swapped := r.Pick(l.occluders)(r, int(markRate*(figure.Depth.Above(0).Mean()-slight)))
		content = content.Map(func(i int, on float32) float32 { return plane.Bit[float32](on != swapped.Pix[i]) })
	}
	return himi.Polarise(r, content).Image(), nil
}
