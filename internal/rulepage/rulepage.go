// Package rulepage writes the self-contained HTML report on the rules of a table.
package rulepage

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"

	"github.com/educe-ilp/educe/internal/chart"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/htmlpage"
	"github.com/educe-ilp/educe/internal/learn/rulelist"
	"github.com/educe-ilp/educe/internal/task"
)

//go:embed page.html
var source string

// Page is what the report is made from.
type Page struct {
	Task     *task.Task
	Outcome  *rulelist.Outcome
	Warnings []diag.Message
}

// view is what the template reads.
type view struct {
	Page
	File           string
	Rules, Without []rule
	// Scored is the held-out tally, or failing that the one on the rows learned from.
	Train, Scored *decision.Tally
	Guess         string
	Baseline      float64
	Classes       []class
	Plot          template.HTML
}

type rule struct {
	Number     int // 0 for the default
	Conditions []string
	Class      string
	Rows       int
	Right      float64
}

// class is a row of the confusion matrix.
type class struct {
	Name              string
	Cells             []cell
	Precision, Recall string
}

type cell struct {
	Count int
	Right bool
	Shade string // its share of the row, as an opacity
}

// Write writes the page.
func (p Page) Write(w io.Writer) error {
	data, out := p.Task.Table, p.Outcome
	v := view{Page: p, File: filepath.Base(p.Task.ExamplesFile), Scored: out.HeldOut}
	v.Rules, v.Train = rulesOf(out.Model, data)
	if out.Leak != nil {
		v.Without, _ = rulesOf(out.Leak.Without, data)
	}
	if v.Scored == nil {
		v.Scored = v.Train
	}
	v.Guess, v.Baseline = v.Scored.Baseline()
	v.Classes = confusion(v.Scored)
	if len(out.Curve) > 1 {
		v.Plot = plot(out.Curve, v.Baseline)
	}
	return htmlpage.Must(source, template.FuncMap{"percent": english.Percent}).Execute(w, v)
}

func rulesOf(m *decision.Model, data *task.Table) ([]rule, *decision.Tally) {
	tally := m.List.Tally(data.Features, data.Target)
	rules := make([]rule, len(m.List.Rules)+1)
	for i := range rules {
		right, wrong := tally.OfRule(i)
		rules[i] = rule{Class: m.List.Class(i), Rows: right + wrong, Right: float64(right) / float64(max(1, right+wrong))}
		if i < len(m.List.Rules) {
			rules[i].Number, rules[i].Conditions = i+1, m.List.Rules[i].Words(m.Schema)
		}
	}
	return rules, tally
}

func confusion(t *decision.Tally) []class {
	share := func(part, whole int) string {
		if whole == 0 {
			return "–"
		}
		return english.Percent(float64(part) / float64(whole))
	}
	var classes []class
	for i, name := range t.Classes {
		both, actual, predicted := t.Of(name)
		c := class{Name: name, Precision: share(both, predicted), Recall: share(both, actual)}
		for k, n := range t.Counts[i] {
			c.Cells = append(c.Cells, cell{n, i == k, fmt.Sprintf("%.2f", 0.5*float64(n)/float64(max(actual, 1)))})
		}
		classes = append(classes, c)
	}
	return classes
}

func plot(curve []rulelist.Point, baseline float64) template.HTML {
	heldOut, train := chart.Series{Name: "held out"}, chart.Series{Name: "rows learned from"}
	for _, p := range curve {
		heldOut.X, heldOut.Y, train.Y = append(heldOut.X, float64(p.Conditions)), append(heldOut.Y, 100*p.HeldOut), append(train.Y, 100*p.Train)
	}
	train.X = heldOut.X
	guess := chart.Series{Name: "always guessing", Dashed: true, X: []float64{0, train.X[len(curve)-1]}, Y: []float64{100 * baseline, 100 * baseline}}
	return chart.Lines("Accuracy against the number of conditions",
		chart.Axis{Label: "Conditions", MinStep: 1}, chart.Axis{Label: "Accuracy", Unit: "%"}, heldOut, train, guess)
}
