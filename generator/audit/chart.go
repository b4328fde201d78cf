package audit

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"strconv"
)

//go:embed chart.svg
var chartSVG string

// A chart plots curves on a logarithmic axis. Its plot is 300 by 150.
type chart struct {
	Title, Axis string
	// X and Y place it among others.
	X, Y  int
	Ticks []tick
	Lines []line
}

type tick struct {
	X     float64
	Label string
}

type line struct {
	Name, Colour, Dashes string
	Marks                []mark
}

type mark struct{ X, Y, Low, High float64 }

// charts returns a result's curves against samples, and against CPU time.
func charts(r Result) []chart {
	bySamples := plot(r.Curves, 1, 5, func(p Point) float64 { return float64(p.Samples) })
	byTime := plot(r.Curves, 0, 4, func(p Point) float64 { return p.Seconds })
	bySamples.Title, bySamples.Axis, byTime.Title, byTime.Axis = r.Kind, "samples", r.Kind, "CPU seconds"
	byTime.X = chartWidth
	return []chart{bySamples, byTime}
}

const chartWidth, chartHeight = 380, 225

// plot spans the given powers of ten.
func plot(curves []Curve, from, to int, x func(Point) float64) (c chart) {
	across := func(value float64) float64 {
		return math.Round(300 * max(0, min(1, (math.Log10(value)-float64(from))/float64(to-from))))
	}
	down := func(rate float64) float64 { return math.Round(150 * (1 - rate)) }
	for power := from; power <= to; power++ {
		c.Ticks = append(c.Ticks, tick{across(math.Pow10(power)), strconv.Itoa(int(math.Pow10(power)))})
	}
	for i, curve := range curves {
		l := line{Name: curve.Bot, Colour: [...]string{"#2457d6", "#c2410c", "#15803d", "#565c68"}[i%4], Dashes: [...]string{"none", "7 3", "2 3", "9 3 2 3"}[i%4]}
		for _, p := range curve.Points {
			l.Marks = append(l.Marks, mark{across(x(p)), down(p.Rate), down(p.Low), down(p.High)})
		}
		c.Lines = append(c.Lines, l)
	}
	return c
}

// Curves writes one SVG picture with a row of charts for each result.
func Curves(w io.Writer, results ...Result) error {
	var all []chart
	for row, result := range results {
		for _, c := range charts(result) {
			c.Y = row * chartHeight
			all = append(all, c)
		}
	}
	return template.Must(template.New("charts").Funcs(template.FuncMap{"times": func(a, b int) int { return a * b }}).Parse(chartSVG)).
		Execute(w, map[string]any{"Charts": all, "Width": 2 * chartWidth, "Height": len(results) * chartHeight})
}
