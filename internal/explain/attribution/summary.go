package attribution

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// swarmRows is how many rows the beeswarm shows.
	swarmRows = 400
	// PoorFit is the fit below which shares are said to stand poorly for the model.
	PoorFit = 0.5
)

// Summary gathers the shares of a table's rows, in bounded memory.
type Summary struct {
	*Explainer
	// magnitudes, baseline, output and fit are sums over the rows.
	magnitudes            []float64
	baseline, output, fit float64
	worstResidual         float64
	poor                  int
	// sample holds rows, each followed by its effects as further columns.
	sample *Sampler
}

// Summary starts one with no rows.
func (x *Explainer) Summary(seed uint64) *Summary {
	return &Summary{Explainer: x, sample: NewSampler(swarmRows, seed)}
}

// Rows counts those added.
func (s *Summary) Rows() int { return s.sample.Seen }

// Add takes in some rows and their shares.
func (s *Summary) Add(rows *table.Table, shares []Shares) {
	both := &table.Table{Columns: slices.Clone(rows.Columns), Rows: rows.Rows}
	if s.magnitudes == nil {
		s.magnitudes = make([]float64, len(rows.Columns))
	}
	for i := range rows.Columns {
		effects := make([]float64, len(shares))
		for row := range shares {
			effects[row] = shares[row].Effects[i]
			s.magnitudes[i] += math.Abs(effects[row])
		}
		both.Columns = append(both.Columns, &table.Column{Field: table.Field{Kind: table.Number}, Numbers: effects})
	}
	s.sample.Add(both)
	for i := range shares {
		row := &shares[i]
		s.baseline, s.output, s.fit = s.baseline+row.Baseline, s.output+row.Output, s.fit+row.Fit
		if s.worstResidual = max(s.worstResidual, math.Abs(row.Residual())); row.Fit < PoorFit {
			s.poor++
		}
	}
}

// Explanation ranks the columns by the mean size of their shares. There must be a row.
// Stability and cost are measured on one row of the sample.
func (s *Summary) Explanation(ctx context.Context, threads int) (*explain.Explanation, error) {
	n, sample, columns := float64(s.Rows()), s.sample.Rows(), len(s.magnitudes)
	d, err := s.Detail(ctx, (&table.Table{Columns: sample.Columns[:columns], Rows: sample.Rows}).Select([]int32{0}), threads)
	if err != nil {
		return nil, err
	}
	a := &explain.Attribution{Class: s.Class, Unit: s.Unit, Baseline: s.baseline / n, BaselineOf: s.BaselineOf, Output: s.output / n, Shares: []explain.Share{}}
	order := Ranked(s.magnitudes)
	for _, i := range order {
		a.Shares = append(a.Shares, explain.Share{Column: sample.Columns[i].Name, Effect: s.magnitudes[i] / n})
	}
	e := &explain.Explanation{
		Form: s.Form, Attribution: a, Headline: fmt.Sprintf("No column moves %s.", s.what()),
		Quality: explain.Quality{Fidelity: s.fit / n, FidelityOf: s.FidelityOf + ", on average", Stability: d.Stability, Size: sparsity(a.Shares), Cost: d.Cost * int64(n)},
		Notes: append(slices.Clone(s.Notes), fmt.Sprintf(
			"The output is the mean over %d rows, and a column's figure is the mean size of its share. Baseline and shares miss a row's output by at most %.1g.", s.Rows(), s.worstResidual)),
	}
	if e.Quality.Size > 0 {
		e.Headline = fmt.Sprintf("Over the whole table, %s moves %s most.", a.Shares[0].Column, s.what())
	}
	if s.poor > 0 {
		e.Warnings = append(e.Warnings, diag.Message{Text: fmt.Sprintf(
			"the surrogate fits the model poorly (R² under %v) for %d of %d rows; --as shap adds up exactly", PoorFit, s.poor, s.Rows())})
	}
	e.Figures = []explain.Figure{
		{Title: "How much each column counts", SVG: importance(a, s.what())},
		{Title: fmt.Sprintf("Each column's share in %d rows", sample.Rows), SVG: beeswarm(sample.Columns[:columns], sample.Columns[columns:], order, s.what())},
	}
	return e, nil
}
