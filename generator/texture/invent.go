package texture

import (
	"fmt"
	"math"
	"slices"

	"gestalt/generator/kind"
)

// Invent adds n new motifs to some others. Each is a hub with limbs, which people can put into
// words, such as a ring with two legs. None is much like another at any turn.
func Invent(r kind.Rand, others []Motif, n int) []Motif {
	motifs := slices.Clone(others)
	var shapes []silhouette
	for _, motif := range motifs {
		for _, variant := range motif.variants {
			shapes = append(shapes, silhouetteOf(variant))
		}
	}
	// The limit creeps up, so that the search ends.
	for limit := 0.5; len(motifs) < len(others)+n; limit += 0.0002 {
		f := creature(r)
		shape := silhouetteOf(f)
		// The amount of ink would tell a slight shape or a crowded one from the rest.
		if area := shape.area(); area > 0.25 && area < 0.5 && !slices.ContainsFunc(shapes, func(other silhouette) bool { return shape.overlap(&other) > limit }) {
			motifs, shapes = append(motifs, Motif{Name: fmt.Sprint("invention ", len(motifs)), variants: []figure{f}}), append(shapes, shape)
		}
	}
	return motifs
}

// creature has a mirror line and never four limbs, so that it cannot be a hooked or other emblematic cross.
func creature(r kind.Rand) figure {
	const pen = 0.15
	size, tip := r.Between(0.42, 0.55), r.Between(0.95, 1.05)
	hubs := []figure{
		disc(0, 0, size), outline(disc(0, 0, size), pen), star(4, 1.3*size, 1.3*size/math.Sqrt2), outline(star(4, 1.4*size, size), pen),
		stroke(pen, 0, -0.85, 0, 0.85), stroke(pen, -0.55, -0.75, 0, -0.45, 0, 0.45, -0.55, 0.75), polygon(0.3, 0, -0.6, -0.7, -0.6, 0.7),
	}
	hub, root := disc(0, 0, pen), 0.0
	if i := r.IntN(len(hubs) + 2); i < len(hubs) {
		hub = hubs[i]
		for hub(root, 0) > 0 && root < size { // a hollow hub stays empty
			root += 0.05
		}
	}
	ray := stroke(pen, root, 0, tip, 0)
	limb := r.Pick([]figure{
		ray, ray, union(ray, disc(tip-0.2, 0, 0.33)), union(ray, stroke(pen, tip, -0.45, tip, 0.45)),
		polygon(root-0.1, 0, tip, -0.48, tip, 0.48), polygon(root, -0.35, tip+0.15, 0, root, 0.35),
	})
	limbs, shift := r.Pick([]int{1, 2, 2, 3, 3, 5}), 0.0
	apart := 2 * math.Pi / float64(limbs)
	if limbs == 1 || limbs < 5 && r.IntN(2) == 0 { // all on one side
		apart, shift = r.Between(0.9, 1.3), 0.15
	}
	whole := hub
	for i := range limbs {
		sin, cos := math.Sincos(apart * (float64(i) - float64(limbs-1)/2))
		whole = union(whole, func(x, y float64) float64 { return limb(cos*x+sin*y, cos*y-sin*x) })
	}
	return func(x, y float64) float64 { return whole(x+shift, y) }
}

// A silhouette is how much of each place a figure covers, ring by ring, weighted by the place's area.
// It is blurred, since people take two thin shapes for the same even if their lines just miss.
type silhouette [24][6]float64

func ringRadius(ring int) float64 { return 0.1 + 0.19*float64(ring) }

func silhouetteOf(f figure) (s silhouette) {
	for turn := range s {
		sin, cos := math.Sincos(2 * math.Pi * float64(turn) / float64(len(s)))
		for ring := range s[turn] {
			radius := ringRadius(ring)
			s[turn][ring] = radius * max(0, min(1, 0.5-2*f(radius*cos, radius*sin)))
		}
	}
	return s
}

// area is the share of its disc that a figure covers.
func (s *silhouette) area() float64 {
	var covered, all float64
	for turn := range s {
		for ring, weight := range s[turn] {
			covered, all = covered+weight, all+ringRadius(ring)
		}
	}
	return covered / all
}

// overlap is the greatest share of their union that two figures have in common, turned or mirrored.
func (s *silhouette) overlap(other *silhouette) (most float64) {
	for _, way := range []int{1, len(s) - 1} {
		for by := range s {
			var both, either float64
			for turn := range s {
				for ring, theirs := range other[(by+way*turn)%len(s)] {
					both, either = both+min(s[turn][ring], theirs), either+max(s[turn][ring], theirs)
				}
			}
			most = max(most, both/either)
		}
	}
	return most
}
