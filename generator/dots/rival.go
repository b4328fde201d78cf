package dots

import (
	"gestalt/generator/corpus"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

func (m *Maker) drawRival(r kind.Rand, subject int) (corpus.Object, error) {
	classes, err := m.Unlike(r, subject, 1)
	if err != nil {
		return corpus.Object{}, err
	}
	objects, err := m.DrawObjects(r, classes[0], 1)
	if err != nil {
		return corpus.Object{}, err
	}
	return objects[0], nil
}

// withRival lays the rival on the ground, to go behind the figure.
// Finding an object is then not enough: a solver must know which one is named.
func (m *Maker) withRival(r kind.Rand, l look, p plan, figure himi.Figure, ground plane.Plane) (plane.Plane, error) {
	pose := l.beside(r, himi.Natural(p.rival), figure.Depth, p)
	rival, err := m.Figure(r, pose, width, height, l.hand)
	if err != nil {
		return ground, err
	}
	return rival.On(ground, l.gap), nil
}

// beside returns a pose that is mostly in sight, and lies under some of the dots that are off the figure.
func (l look) beside(r kind.Rand, natural himi.Pose, depth plane.Plane, p plan) (best himi.Pose) {
	const poses, stride = 60, 24
	most := -1e9
	for range poses {
		pose, _, _ := natural.Fresh(r).Turned(r.Around(0.7)).Fit(r.Between(margin, width-margin), r.Between(margin, height-margin), r.Between(220, 340))
		var worth float64
		for y := -height / 4.0; y < 1.25*height; y += stride {
			for x := -width / 4.0; x < 1.25*width; x += stride {
				if !pose.Covers(x, y) {
					continue
				} else if worth++; !depth.Holds(x, y) || depth.At(x, y) > -l.gap {
					worth -= 3
				}
			}
		}
		for i, spot := range p.spots {
			worth += 8 * plane.Bit[float64](!p.answer.has(i) && pose.Covers(float64(spot.X), float64(spot.Y)))
		}
		if worth > most {
			best, most = pose, worth
		}
	}
	return best
}
