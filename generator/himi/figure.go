package himi

import (
	"image"
	"math"

	"gestalt/generator/kind"
	"gestalt/generator/plane"
	"gestalt/generator/texture"
)

// A Figure is an object in two tones, before it has a ground.
type Figure struct {
	// Ink is the content pixels, and Depth is [plane.Plane.Depth] of the object's mask.
	Ink, Depth plane.Plane
	graph      *Graph
}

// A Hand says how a figure is drawn. Lengths are in pixels.
type Hand struct {
	// Alpha is the share of small content nodes that are kept.
	Alpha float64
	// Detail is the size of shading that survives, and Rim the mean width of the outline's shadow.
	Detail, Rim float64
}

// Figure lights an object afresh and draws it on a canvas. Unlike [Studio.Paper] it keeps
// the outline, without which few photos can be recognised.
func (s *Studio) Figure(r kind.Rand, pose Pose, w, h int, hand Hand) (Figure, error) {
	// Large shading is found at half the size, for a quarter of the work.
	step := 1 + plane.Bit[int](hand.Detail > 10)
	mask, detail := pose.Mask(w, h), hand.Detail/float64(step)
	box := mask.Bounds().Inset(-8 * step).Intersect(image.Rect(0, 0, w, h))
	across, down := (box.Dx()/step+3)/4*4, (box.Dy()/step+3)/4*4 // as CQNet takes them
	pose.X, pose.Y, pose.Scale = (pose.X-float64(box.Min.X))/float64(step), (pose.Y-float64(box.Min.Y))/float64(step), pose.Scale/float64(step)
	g, err := s.shaded(r, pose.View(across, down), detail)
	if err != nil {
		return Figure{}, err
	}
	g.Thin(r, hand.Alpha, int(detail*detail))
	depth, content := mask.Depth(), g.Content()
	sin, cos := math.Sincos(r.Around(math.Pi))
	ink := depth.Map(func(i int, d float32) float32 {
		if d < 0 {
			return 0
		}
		x, y := float64(i%w)+0.5, float64(i/w)+0.5
		on := content.At((x-float64(box.Min.X))/float64(step), (y-float64(box.Min.Y))/float64(step))
		if float64(d) > 2*hand.Rim {
			return on
		}
		shade := depth.At(x+cos, y+sin) - d // 1 where the outline faces away from the light
		return max(on, plane.Bit[float32](d < float32(hand.Rim)*(1+0.4*shade)))
	})
	return Figure{ink.Blur(hand.Detail / 10).Above(0.5), depth, g}, nil
}

// shaded lights a view until the object has a fair share of both tones. With little ink, only its outline would show.
func (s *Studio) shaded(r kind.Rand, v View, detail float64) (g *Graph, err error) {
	const tries, least, most, step = 3, 0.28, 0.68, 0.05
	relief, shade := v.relief(detail), float32(0.055)
	for range tries {
		if g, err = s.Graph(v.relit(r, relief, detail, shade)); err != nil {
			return nil, err
		}
		switch density := g.Density(); {
		case density < least:
			shade += step
		case density > most:
			shade -= step
		default:
			return g, nil
		}
	}
	return g, nil
}

// relief evens out the object's shading beyond some size, and gives what is left a standard contrast.
func (v View) relief(detail float64) plane.Plane {
	const evenness, contrast = 0.6, 0.17
	grey, cover := plane.Grey(v.Photo).Times(v.Mask), v.Mask.Mean()+1e-9
	smooth := func(deviation float64) plane.Plane { // within the mask alone
		weight := v.Mask.Blur(deviation)
		return grey.Blur(deviation).Map(func(i int, sum float32) float32 { return sum / (weight.Pix[i] + 1e-6) })
	}
	mean, broad := float32(grey.Mean()/cover), smooth(detail)
	relief := smooth(detail / 7).Map(func(i int, level float32) float32 {
		return v.Mask.Pix[i] * (level - evenness*broad.Pix[i] - (1-evenness)*mean)
	})
	gain := float32(contrast / (math.Sqrt(relief.Times(relief).Mean()/cover) + 0.01))
	return relief.Map(func(_ int, level float32) float32 { return gain * level })
}

// relit lights a relief from a random side, and puts it on a flat grey that is lighter by shade.
// CQNet then spends both tones on the object.
func (v View) relit(r kind.Rand, relief plane.Plane, detail float64, shade float32) View {
	across, down := NewWave(r, 0.025, 12*detail, 24*detail), NewWave(r, 0.025, 12*detail, 24*detail)
	lit := View{image.NewRGBA(v.Photo.Rect), v.Mask}
	for i, level := range relief.Pix {
		if v.Mask.Pix[i] > 0 {
			level += float32(across.At(float64(i%relief.W))+down.At(float64(i/relief.W))) - shade
		}
		tone := texture.Byte(0.5 + level)
		*(*[4]uint8)(lit.Photo.Pix[4*i:]) = [4]uint8{tone, tone, tone, 255}
	}
	return lit
}

// Speckle returns one of the figure's small clusters.
func (f Figure) Speckle(r kind.Rand) plane.Plane {
	speckle, seeds := plane.New(1, 1), f.graph.content(true)
	for tries := 0; tries < 30 && speckle.Mean() < 0.14; tries++ {
		speckle = f.graph.speckle(r, seeds, 90, 22).Largest()
	}
	if speckle.Mean() == 0 {
		return plane.Of(1, 1, func(_, _ int) float32 { return 1 })
	}
	return speckle
}

// On lays the figure on a ground, which keeps a gap from it.
func (f Figure) On(ground plane.Plane, gap float32) plane.Plane {
	return f.Ink.Map(func(i int, ink float32) float32 {
		if f.Depth.Pix[i] < -gap {
			return ground.Pix[i]
		}
		return ink
	})
}
