package himi

import (
	"image"
	"math"
	"slices"
	"sync"

	"gestalt/generator/kind"
	"gestalt/generator/plane"
)

// A Node is an 8-connected cluster of one 5-bit colour, on one side of the mask's outline.
type Node struct {
	Area int
	// Content nodes are mostly dark in the 1-bit picture.
	Content, Foreground bool
	// first is the index of its first pixel.
	first int
}

// A Graph is the paper's pixel cluster adjacency graph.
type Graph struct {
	Nodes []Node
	// Labels holds each pixel's node.
	Labels []int32
	// Neighbours gives the nodes that touch each node. Only speckles need them.
	Neighbours func() [][]int32
	mask       plane.Plane
}

// NewGraph takes what [Studio.Quantise] gives, and a mask. Its time is linear in the pixels.
func NewGraph(colours, light, mask plane.Plane) *Graph {
	labels, areas := colours.Map(func(i int, colour float32) float32 { return 2*colour + mask.Pix[i] }).Clusters()
	g := &Graph{Nodes: make([]Node, len(areas)), Labels: labels, mask: mask}
	lit := make([]float32, len(areas))
	for i, label := range slices.Backward(labels) {
		g.Nodes[label].first = i
		lit[label] += light.Pix[i]
	}
	for label, area := range areas {
		node := &g.Nodes[label]
		node.Area, node.Content, node.Foreground = area, 2*lit[label] < float32(area), mask.Pix[node.first] > 0
	}
	g.Neighbours = sync.OnceValue(g.link)
	return g
}

func (g *Graph) link() [][]int32 {
	// Pairs are gathered by their lower node, in which repeats are then marked off.
	higher := make([][]int32, len(g.Nodes))
	w := g.mask.W
	for i, a := range g.Labels {
		x := i % w
		for _, j := range [...]int{i + plane.Bit[int](x < w-1), i + w - plane.Bit[int](x > 0), i + w, i + w + plane.Bit[int](x < w-1)} {
			if j < len(g.Labels) && g.Labels[j] != a {
				low, high := min(a, g.Labels[j]), max(a, g.Labels[j])
				if list := higher[low]; len(list) == 0 || list[len(list)-1] != high {
					higher[low] = append(list, high)
				}
			}
		}
	}
	linked, neighbours := slices.Repeat([]int{-1}, len(g.Nodes)), make([][]int32, len(g.Nodes))
	for low, list := range higher {
		for _, high := range list {
			if linked[high] != low {
				linked[high] = low
				neighbours[low], neighbours[high] = append(neighbours[low], high), append(neighbours[high], int32(low))
			}
		}
	}
	return neighbours
}

func (g *Graph) content(foreground bool) (labels []int32) {
	for label, node := range g.Nodes {
		if node.Content && node.Foreground == foreground {
			labels = append(labels, int32(label))
		}
	}
	return labels
}

// Thin keeps a share alpha of the foreground's content nodes, and merges the rest
// into the other tone. Nodes of more than spared pixels are all kept.
func (g *Graph) Thin(r kind.Rand, alpha float64, spared int) {
	labels := slices.DeleteFunc(g.content(true), func(label int32) bool { return g.Nodes[label].Area > spared })
	for _, label := range r.Some(labels, int(math.Round((1-alpha)*float64(len(labels))))) {
		g.Nodes[label].Content = false
	}
}

// Content returns the content pixels.
func (g *Graph) Content() plane.Plane {
	return g.mask.Map(func(i int, _ float32) float32 { return plane.Bit[float32](g.Nodes[g.Labels[i]].Content) })
}

// Density is the share of the foreground that is content.
func (g *Graph) Density() float64 { return g.Content().Times(g.mask).Mean() / (g.mask.Mean() + 1e-9) }

// speckle copies adjacent content nodes of the foreground, up to about an area, within a square.
func (g *Graph) speckle(r kind.Rand, seeds []int32, area, side int) plane.Plane {
	if len(seeds) == 0 {
		return plane.New(side, side)
	}
	queue := []int32{r.Pick(seeds)}
	first, taken := g.Nodes[queue[0]].first, map[int32]bool{}
	for ; len(queue) > 0 && area > 0; queue = queue[1:] {
		if node := g.Nodes[queue[0]]; node.Content && node.Foreground && !taken[queue[0]] {
			taken[queue[0]], area, queue = true, area-node.Area, append(queue, g.Neighbours()[queue[0]]...)
		}
	}
	corner := image.Pt(first%g.mask.W-side/2, first/g.mask.W-side/3)
	return plane.Of(side, side, func(x, y int) float32 {
		round := math.Hypot(float64(2*x+1-side), float64(2*y+1-side)) < float64(side-1)
		x, y = x+corner.X, y+corner.Y
		return plane.Bit[float32](round && g.mask.Holds(float64(x), float64(y)) && taken[g.Labels[y*g.mask.W+x]])
	}).Blur(0.8).Above(0.45)
}

// Scatter brings the background's density to beta times the foreground's, and returns the content
// pixels. It drops the background's own nodes, or copies the foreground's speckles into empty places.
func (g *Graph) Scatter(r kind.Rand, beta float64) plane.Plane {
	own := g.content(false)
	lack := int(beta * g.Density() * (1 - g.mask.Mean()) * float64(len(g.Labels)))
	for _, label := range r.Some(own, len(own)) {
		node := &g.Nodes[label]
		if node.Content = node.Area <= lack; node.Content {
			lack -= node.Area
		}
	}
	content, seeds := g.Content(), g.content(true)
	for tries := len(g.Labels) / 8; lack > 0 && tries > 0; tries-- {
		at := r.IntN(len(g.Labels))
		if content.Pix[at]+g.mask.Pix[at] > 0 {
			continue
		}
		speckle := g.speckle(r, seeds, 20+r.IntN(140), 24)
		for i, on := range speckle.Pix {
			x, y := at%content.W+i%speckle.W-speckle.W/2, at/content.W+i/speckle.W-speckle.H/2
			if j := y*content.W + x; on > 0 && content.Holds(float64(x), float64(y)) && content.Pix[j]+g.mask.Pix[j] == 0 {
				content.Pix[j], lack = 1, lack-1
			}
		}
	}
	return content
}
