// Package lime explains a row of any model by a linear surrogate (Ribeiro, Singh and Guestrin, 2016).
//
// As in the tabular explainer of the lime package, each column is drawn on its own, a number counts by
// its quartile, and a sample weighs less for each column in which it differs from the row. Those draws
// do not depend on the row, so one pool of samples and predictions serves every row. A draw is a cell
// of the reference rows, so the model is never given a value that the column does not have.
package lime

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// DefaultSamples is the size of the pool.
	DefaultSamples = 5000
	// tiedErrors is how many standard errors apart two effects must be to be told apart.
	tiedErrors = 2
)

// Explainer gives the same answer for a row whenever it is asked. Goroutines may share it if they may share the model.
type Explainer struct {
	model     attribution.Output
	reference *table.Table
	binnings  []binning
	seed      uint64
	pool      *pool

	mutex sync.Mutex
	other *pool // drawn with the next seed, when stability is first measured
}

// New draws the pool from the reference rows, and puts it to the model. With 0 samples it takes the default.
func New(ctx context.Context, model attribution.Output, reference *table.Table, samples int, seed uint64) (*Explainer, error) {
	e := &Explainer{model: model, reference: reference, seed: seed}
	for _, c := range reference.Columns {
		e.binnings = append(e.binnings, newBinning(c))
	}
	var err error
	e.pool, err = e.draw(ctx, cmp.Or(samples, DefaultSamples), seed)
	return e, err
}

// pool is samples, as the bin of each in each column, and the model's output for each.
type pool struct {
	bins    [][]int32
	outputs []float64
}

// draw takes each column's cells evenly from all the reference rows, and shuffles them on their own.
func (e *Explainer) draw(ctx context.Context, samples int, seed uint64) (*pool, error) {
	p, drawn, from := new(pool), &table.Table{Rows: samples}, make([]int32, samples)
	for i, c := range e.reference.Columns {
		rng := rand.New(rand.NewPCG(seed, uint64(i)))
		for s := range from {
			from[s] = int32((int64(s)*int64(e.reference.Rows) + rng.Int64N(int64(e.reference.Rows))) / int64(samples))
		}
		rng.Shuffle(samples, func(a, b int) { from[a], from[b] = from[b], from[a] })
		drawn.Columns = append(drawn.Columns, c.Select(from))
		p.bins = append(p.bins, e.binnings[i].bins(drawn.Columns[i]))
	}
	var err error
	p.outputs, err = e.model(ctx, drawn)
	return p, err
}

// Share returns each row's surrogate: its intercept as the baseline, and its weighted R² as the fit.
func (e *Explainer) Share(ctx context.Context, rows *table.Table, threads int) ([]attribution.Shares, error) {
	return e.fit(ctx, e.pool, rows, threads, false)
}

func (e *Explainer) fit(ctx context.Context, p *pool, rows *table.Table, threads int, withErrors bool) ([]attribution.Shares, error) {
	outputs, err := e.model(ctx, rows)
	if err != nil {
		return nil, err
	}
	bins := make([][]int32, len(rows.Columns))
	for i, c := range rows.Columns {
		bins[i] = e.binnings[i].bins(c)
	}
	shares, fitters := make([]attribution.Shares, rows.Rows), make([]*fitter, max(threads, 1))
	parallel.For(threads, rows.Rows, func(worker, row int) {
		if fitters[worker] == nil {
			fitters[worker] = newFitter(p)
		}
		f := fitters[worker]
		for i := range bins {
			f.row[i] = bins[i][row]
		}
		if ctx.Err() == nil {
			shares[row] = f.fit(outputs[row], withErrors)
		}
	})
	return shares, ctx.Err()
}

// Detail returns one row's surrogate with its errors, and how far another seed agrees.
func (e *Explainer) Detail(ctx context.Context, row *table.Table, threads int) (attribution.Detail, error) {
	other, err := e.otherPool(ctx)
	if err != nil {
		return attribution.Detail{}, err
	}
	var both [2]attribution.Shares
	for i, p := range []*pool{e.pool, other} {
		shares, err := e.fit(ctx, p, row, threads, true)
		if err != nil {
			return attribution.Detail{}, err
		}
		both[i] = shares[0]
	}
	s := both[0]
	d := attribution.Detail{Shares: s, Stability: attribution.Agreement(s.Effects, both[1].Effects), Cost: int64(len(e.pool.outputs))}
	for i, c := range row.Columns {
		d.Ranges = append(d.Ranges, e.binnings[i].describe(c))
	}
	d.Notes = []string{
		fmt.Sprintf("The surrogate has an intercept of %.3g and gives %.3g, where the model gives %.3g. Its weighted R² on %d samples is %.2f.",
			s.Baseline, s.Output-s.Residual(), s.Output, len(e.pool.outputs), s.Fit),
		"A share is what it adds to have this value, or one in this range, rather than another; ± is its standard error.",
	}
	if ties := nearTies(s, row); ties != "" {
		d.Notes = append(d.Notes, "Too close to rank with these samples: "+ties+".")
	}
	if gap := math.Abs(s.Residual()); s.Fit < attribution.PoorFit || gap > (slices.Max(e.pool.outputs)-slices.Min(e.pool.outputs))/4+1e-9 {
		d.Warnings = []diag.Message{{Text: fmt.Sprintf(
			"the surrogate fits the model poorly here (R² %.2f, and %.2g off on this row); --as shap adds up exactly", s.Fit, gap)}}
	}
	return d, nil
}

func (e *Explainer) otherPool(ctx context.Context) (*pool, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.other == nil {
		p, err := e.draw(ctx, len(e.pool.outputs), e.seed+1)
		if err != nil {
			return nil, err
		}
		e.other = p
	}
	return e.other, nil
}

// nearTies names the neighbours among the leading columns whose order another seed could well change.
func nearTies(s attribution.Shares, row *table.Table) (text string) {
	order := attribution.Ranked(s.Effects)
	for i := 1; i < min(len(order), attribution.Leading+1); i++ {
		a, b := order[i-1], order[i]
		if math.Abs(s.Effects[a])-math.Abs(s.Effects[b]) < tiedErrors*math.Hypot(s.Errors[a], s.Errors[b]) {
			if text != "" {
				text += "; "
			}
			text += row.Columns[a].Name + " and " + row.Columns[b].Name
		}
	}
	return text
}
