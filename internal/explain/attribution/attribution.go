// Package attribution holds what SHAP and LIME have in common: the rows that they
// refer to, the shares that they give, and the Explanation of a row or a table, with its plots.
package attribution

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/table"
)

// Output is a model, as the one number to be explained for each row.
type Output func(ctx context.Context, rows *table.Table) ([]float64, error)

// Shares is one row's output, shared out among its columns.
type Shares struct {
	// Effects has a share for each column. Errors are their standard errors, or nil if they are exact or were not asked for.
	Effects, Errors  []float64
	Baseline, Output float64
	// Fit, from 0 to 1, is how well the shares stand for the model.
	Fit float64
}

// Residual is what the baseline and the effects leave of the output.
func (s *Shares) Residual() float64 {
	residual := s.Output - s.Baseline
	for _, effect := range s.Effects {
		residual -= effect
	}
	return residual
}

// Detail is Shares, with all that is measured when one row is explained.
type Detail struct {
	Shares
	// Ranges, if not nil, gives for each column the range that its share is about, or "".
	Ranges    []string
	Stability float64
	Cost      int64
	Notes     []string
	Warnings  []diag.Message
}

// Method shares outputs out. Its tables have the columns that the model reads.
type Method interface {
	Share(ctx context.Context, rows *table.Table, threads int) ([]Shares, error)
	Detail(ctx context.Context, row *table.Table, threads int) (Detail, error)
}

// Explainer is a Method, and the words that say what its numbers are.
type Explainer struct {
	Method
	Form explain.Form
	// Target names what the model predicts. The others are as in explain.Attribution and explain.Quality.
	Target, Class, Unit, BaselineOf, FidelityOf string
	// Notes say which method it is, and on which rows it rests.
	Notes []string
}

// Leading is how many of the largest shares stability is measured on.
const Leading = 5

// Ranked returns the columns, from the largest effect in either direction to the smallest.
func Ranked(effects []float64) []int {
	order := make([]int, len(effects))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(effects[b]), math.Abs(effects[a])) })
	return order
}

// Agreement is the Jaccard index of the Leading columns of two sets of effects.
func Agreement(a, b []float64) float64 {
	n := min(Leading, len(a), len(b))
	return Jaccard(Ranked(a)[:n], Ranked(b)[:n])
}

// Jaccard is the share, of the items in either list, that are in both. Neither may repeat an item.
func Jaccard[T comparable](a, b []T) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	both := len(a) - len(slices.DeleteFunc(slices.Clone(a), func(item T) bool { return slices.Contains(b, item) }))
	return float64(both) / float64(len(a)+len(b)-both)
}

// Row explains a case, to which the model gives this answer.
func (x *Explainer) Row(ctx context.Context, c explain.Case, answer string, threads int) (*explain.Explanation, error) {
	d, err := x.Detail(ctx, c.Row, threads)
	if err != nil {
		return nil, err
	}
	a := &explain.Attribution{Class: x.Class, Unit: x.Unit, Baseline: d.Baseline, BaselineOf: x.BaselineOf, Output: d.Output, Shares: []explain.Share{}}
	e := &explain.Explanation{
		Form: x.Form, Subject: fmt.Sprintf("row %d", c.Number), Answer: answer, Attribution: a,
		Notes: slices.Concat(x.Notes, d.Notes), Warnings: d.Warnings,
		Quality: explain.Quality{Fidelity: d.Fit, FidelityOf: x.FidelityOf, Stability: d.Stability, Cost: d.Cost},
	}
	for _, i := range Ranked(d.Effects) {
		column := c.Row.Columns[i]
		share := explain.Share{Column: column.Name, Value: cmp.Or(column.Text(0), "missing"), Effect: d.Effects[i]}
		if d.Ranges != nil && d.Ranges[i] != "" {
			share.Value += " (" + d.Ranges[i] + ")"
		}
		if d.Errors != nil {
			share.Error = d.Errors[i]
		}
		a.Shares = append(a.Shares, share)
	}
	e.Quality.Size = sparsity(a.Shares)
	if v, isNumber := table.ParseNumber(answer); isNumber && x.Class == "" {
		answer = fmt.Sprintf("%.6g", v)
	}
	e.Headline = fmt.Sprintf("For row %d the model says that %s is %s", c.Number, x.Target, cmp.Or(answer, "unknown"))
	if e.Quality.Size > 0 {
		top, direction := a.Shares[0], "raises"
		if column := c.Row.Column(top.Column); column.Statement(column.Text(0)) != "" {
			top.Column = "that " + column.Statement(column.Text(0))
		}
		if top.Effect < 0 {
			direction = "lowers"
		}
		e.Headline += fmt.Sprintf("; %s counts most, and %s %s", top.Column, direction, x.what())
	}
	e.Headline += "."
	e.Figures = []explain.Figure{{Title: "From the baseline to this row", SVG: waterfall(a, x.what())}}
	return e, nil
}

// what names the number that is shared out.
func (x *Explainer) what() string {
	if x.Class == "" {
		return "the output"
	}
	return "the " + x.Unit + " of " + x.Class
}

// sparsity counts the shares that are neither lost in their error nor below a hundredth of the largest.
func sparsity(ranked []explain.Share) int {
	n := 0
	for _, s := range ranked {
		if math.Abs(s.Effect) > max(2*s.Error, math.Abs(ranked[0].Effect)/100, 1e-12) {
			n++
		}
	}
	return n
}
