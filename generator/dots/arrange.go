package dots

import (
	"cmp"
	"image"
	"maps"
	"math"
	"math/bits"
	"slices"

	"gestalt/generator/corpus"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

const (
	dots = 14
	// clearance is the least distance from a dot's centre to the outline.
	clearance = radius
	// margin keeps dots where objects can reach them.
	margin = 45
	// The object may leave the picture by overhang, without which a large one would always cover the middle.
	overhang = 20
	// pad is how far beyond a photo the distance to its object is known.
	pad = 24
)

// rules say how many dots there are, how many lie on the object, and from how many answers one is drawn.
type rules struct{ dots, fewest, most, answers int }

var (
	// With 70 answers, the best guess passes 1.43%, even by a bot that knows the photo.
	usualRules = rules{dots, 2, 6, 70}
	paperRules = rules{4, 1, 3, 4}
)

// A set has a bit for each dot.
type set uint

func (s set) has(dot int) bool { return s>>dot&1 == 1 }

type placement struct {
	pose   himi.Pose
	answer set
}

// Fits reports whether an object has room for dots.
func Fits(object corpus.Object) bool {
	_, _, ok := usualRules.arrange(kind.NewRand([32]byte{}), object)
	return ok
}

// arrange scatters the dots first, with no regard to the object, and then finds every answer
// that some pose gives. It draws evenly among the answers, so the dots' places favour none.
func (u rules) arrange(r kind.Rand, object corpus.Object) ([]image.Point, placement, bool) {
	const tries = 3
	depth, natural := object.Mask.Pad(object.Photo.Rect, pad).Depth(), himi.Natural(object)
	for range tries {
		spots := scatter(r, u.dots)
		found := u.search(r, natural, depth, spots)
		if answers := balanced(spots, slices.Sorted(maps.Keys(found))); len(answers) >= u.answers {
			answer := r.Pick(answers)
			return spots, placement{found[answer], answer}, true
		}
	}
	return nil, placement{}, false
}

// search returns one pose for each answer that it comes upon. depth is the object's, with a border of pad.
func (u rules) search(r kind.Rand, natural himi.Pose, depth plane.Plane, spots []image.Point) map[set]himi.Pose {
	const poses, moves, early = 400, 120, 60
	found := map[set]himi.Pose{}
	// New answers come ever more slowly, so a poor start is never made up.
	for i := 0; i < poses && len(found) < 3*u.answers && (i < early || 2*len(found) >= u.answers); i++ {
		pose, w, h := natural.Fresh(r).Turned(r.Around(0.7)).Fit(width/2, height/2, r.Between(220, 380))
		x, y := pose.X, pose.Y
		for range moves {
			pose.X, pose.Y = x+r.Around((width-w)/2+overhang), y+r.Around((height-h)/2+overhang)
			answer, apart := covered(&pose, depth, spots)
			if n := bits.OnesCount(uint(answer)); !apart || n < u.fewest || n > u.most {
				continue
			}
			if _, known := found[answer]; !known && keepsClear(&pose, spots, answer) {
				found[answer] = pose
			}
		}
	}
	return found
}

// covered returns the dots on the object, and whether all seem clear of its outline. It is rough, and rules out most poses quickly.
func covered(pose *himi.Pose, depth plane.Plane, spots []image.Point) (on set, apart bool) {
	reach := float32(clearance / pose.Scale)
	for i, spot := range spots {
		x, y := pose.Source(float64(spot.X), float64(spot.Y))
		if !depth.Holds(x+pad, y+pad) {
			continue
		}
		if d := depth.Pix[int(y+pad)*depth.W+int(x+pad)]; d > reach {
			on |= 1 << i
		} else if d > -reach {
			return 0, false
		}
	}
	return on, true
}

// keepsClear reports whether the whole of every mark lies on its side of the outline.
func keepsClear(pose *himi.Pose, spots []image.Point, answer set) bool {
	const points = 24
	for i, spot := range spots {
		for point := range points {
			sin, cos := math.Sincos(2 * math.Pi * float64(point) / points)
			if pose.Covers(float64(spot.X)+clearance*cos, float64(spot.Y)+clearance*sin) != answer.has(i) {
				return false
			}
		}
	}
	return true
}

// scatter returns centres whose boxes do not overlap, in reading order.
func scatter(r kind.Rand, n int) (spots []image.Point) {
	for tries := 1; len(spots) < n; tries++ {
		if tries%2000 == 0 { // jammed
			spots = nil
		}
		spot := image.Pt(margin+r.IntN(width-2*margin), margin+r.IntN(height-2*margin))
		box := image.Rectangle{spot, spot}.Inset(-boxSide)
		if offCentre(spot) < 0.95 && !slices.ContainsFunc(spots, func(other image.Point) bool { return other.In(box) }) {
			spots = append(spots, spot)
		}
	}
	slices.SortFunc(spots, func(a, b image.Point) int {
		return cmp.Or(cmp.Compare(a.Y/boxSide, b.Y/boxSide), cmp.Compare(a.X, b.X))
	})
	return spots
}

// offCentre is 0 in the middle of the picture, and 1 at the margin.
func offCentre(spot image.Point) float64 {
	return math.Hypot(float64(spot.X-width/2)/(width/2-margin), float64(spot.Y-height/2)/(height/2-margin))
}

// balanced drops the most central answers, until dots on the object are hardly nearer the middle than the rest.
func balanced(spots []image.Point, answers []set) []set {
	const maxAUC = 0.55
	var nearness []float64
	for _, spot := range spots {
		nearness = append(nearness, -offCentre(spot))
	}
	auc, total := map[set]float64{}, 0.0
	for _, answer := range answers {
		nearer, pairs := kind.Order(nearness, answer.has)
		auc[answer], total = nearer/pairs, total+nearer/pairs
	}
	slices.SortStableFunc(answers, func(a, b set) int { return cmp.Compare(auc[a], auc[b]) })
	for len(answers) > 0 && total > maxAUC*float64(len(answers)) {
		total, answers = total-auc[answers[len(answers)-1]], answers[:len(answers)-1]
	}
	return answers
}
