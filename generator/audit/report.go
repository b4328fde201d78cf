package audit

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"mime"
	"path"
	"slices"
	"strings"

	"gestalt/generator/solver"
)

// A Report is the results of one audit.
type Report struct {
	Kinds []Result `json:"kinds"`
}

// PlainText gives the rate on the plain twins, with a remark if it is too low.
func (s Score) PlainText() string {
	switch {
	case s.Plain == nil:
		return "no twins"
	case s.Role == solver.HeldOut && !s.Proves():
		return percent(*s.Plain) + " (proves nothing)"
	}
	return percent(*s.Plain)
}

// Remark returns what a report adds to a filter's name.
func (t Twist) Remark() string {
	return map[Twist]string{{Inverted: true}: ", inverted", {RunnerUp: true}: ", runner-up"}[t]
}

// Setting names the filter and the twist.
func (s Score) Setting() string { return s.Filter + s.Remark() }

// AUCText gives the AUC, if there is one.
func (s Score) AUCText() string {
	if s.AUC == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f", *s.AUC)
}

// Table writes tab-separated columns.
func (r Report) Table(w io.Writer) {
	if r.Kinds[0].Curves != nil {
		r.curveTable(w)
		return
	}
	fmt.Fprintln(w, "KIND\tN\tSOLVER\tROLE\tFILTER\tPLAIN\tHARDENED\t95% INTERVAL\tAUC")
	for _, k := range r.Kinds {
		for _, s := range k.Solvers {
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s to %s\t%s\n",
				k.Kind, k.N, s.Name, s.Role, s.Setting(), s.PlainText(), percent(s.Hardened), percent(s.Low), percent(s.High), s.AUCText())
		}
	}
}

func (r Report) curveTable(w io.Writer) {
	fmt.Fprintln(w, "KIND\tN\tBOT\tSAMPLES\tCPU\tPASSES\t95% INTERVAL")
	for _, k := range r.Kinds {
		for _, c := range k.Curves {
			for _, p := range c.Points {
				fmt.Fprintf(w, "%s\t%d\t%s\t%d\t%.0f s\t%s\t%s to %s\n", k.Kind, k.N, c.Bot, p.Samples, p.Seconds, percent(p.Rate), percent(p.Low), percent(p.High))
			}
		}
	}
}

//go:embed report.html
var page string

// HTML writes the report as one page that needs no other file.
func (r Report) HTML(w io.Writer) error {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"percent": percent, "confusion": confusionOf, "solved": solvedOf,
		"curves": func(r Result) (template.HTML, error) {
			var svg strings.Builder
			err := Curves(&svg, r)
			return template.HTML(svg.String()), err
		},
		"minus": func(a, b float64) float64 { return a - b },
		"bundle": func(o outcome) template.URL {
			return template.URL("data:" + mime.TypeByExtension(path.Ext(o.File)) + ";base64," + base64.StdEncoding.EncodeToString(o.Bundle))
		},
	}).Parse(page)).Execute(w, r)
}

func solvedOf(s Score) []outcome {
	solved := slices.DeleteFunc(slices.Clone(s.outcomes), func(o outcome) bool { return !o.passed() })
	return solved[:min(len(solved), 24)]
}

// A confusion has a row for each true part of an answer.
type confusion struct {
	Columns []string
	Rows    map[string][]cell
}

type cell struct {
	Count int
	Share float64 // of its row
}

func confusionOf(s Score) confusion {
	counts, totals := map[[2]string]int{}, map[string]int{}
	for _, o := range s.outcomes {
		for truth := range o.pairs {
			totals[truth]++
		}
	}
	c := confusion{Columns: slices.Sorted(maps.Keys(totals)), Rows: map[string][]cell{}}
	const other = "other"
	for _, o := range s.outcomes {
		for truth, given := range o.pairs {
			if totals[given] == 0 {
				if given = other; !slices.Contains(c.Columns, other) {
					c.Columns = append(c.Columns, other)
				}
			}
			counts[[2]string{truth, given}]++
		}
	}
	for truth, total := range totals {
		for _, given := range c.Columns {
			count := counts[[2]string{truth, given}]
			c.Rows[truth] = append(c.Rows[truth], cell{count, float64(count) / float64(total)})
		}
	}
	return c
}
