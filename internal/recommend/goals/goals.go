// Package goals makes the goals of the explanations simulator. Each is a forest that is
// trained on a table, with educe's real explanations of rows that it has not seen.
package goals

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/recommend"
	"github.com/educe-ilp/educe/internal/recommend/simulate"
	"github.com/educe-ilp/educe/internal/table"
)

// DefaultRows is the most rows of a table that are explained, unless Make is told otherwise.
const DefaultRows = 500

// Make returns a goal for each table, or the bundled goals if there is none. Each target is
// the column to predict in the table at its place; with none given, it is each table's last.
func Make(ctx context.Context, tables, targets []string, rows int, opts educe.Options) ([]simulate.Goal, error) {
	if len(targets) > 0 && len(targets) != len(tables) {
		return nil, fmt.Errorf("give --target once for each table, or not at all; the tables number %d and the targets %d", len(tables), len(targets))
	}
	var sheets []*table.Sheet
	for _, path := range tables {
		sheet, _, err := table.Read(path, table.Options{})
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	if sheets == nil {
		var err error
		if sheets, err = bundled(); err != nil {
			return nil, err
		}
	}
	goals := make([]simulate.Goal, len(sheets))
	for i, sheet := range sheets {
		target, err := len(sheet.Names)-1, error(nil)
		if targets != nil {
			if target, err = sheet.Find(targets[i]); err != nil {
				return nil, err
			}
		}
		goals[i].Name = strings.TrimSuffix(filepath.Base(sheet.File), filepath.Ext(sheet.File))
		if goals[i].Rows, err = documents(ctx, sheet, target, cmp.Or(rows, DefaultRows), opts); err != nil {
			return nil, diag.At(diag.Place{File: sheet.File}, "as a goal that predicts %s: %v", sheet.Names[target], err)
		}
	}
	return goals, nil
}

// split shuffles so many rows, and keeps 70% for training, as the paper does.
func split(rows int, seed uint64) (train, test []int) {
	order := rand.New(rand.NewPCG(seed, 0)).Perm(rows)
	return order[:rows*7/10], order[rows*7/10:]
}

func cellsOf(sheet *table.Sheet, rows []int) [][]string {
	cells := make([][]string, len(rows))
	for i, row := range rows {
		cells[i] = sheet.Row(nil, row)
	}
	return cells
}

// explained is a row's candidates, in the same order for each row.
type explained struct {
	answer     string
	candidates []recommend.Candidate
	err        error
}

func documents(ctx context.Context, sheet *table.Sheet, target, limit int, opts educe.Options) ([][simulate.Candidates]simulate.Document, error) {
	train, test := split(sheet.Rows(), opts.Seed)
	test = test[:min(limit, len(test))]
	task, err := educe.FromRows(ctx, sheet.Names, cellsOf(sheet, train), educe.LoadOptions{Target: sheet.Names[target]})
	if err != nil {
		return nil, err
	}
	opts.Method = "forest"
	learned, err := educe.Learn(ctx, task, opts)
	if err != nil {
		return nil, err
	}
	// The training rows follow, so that LIME and the rules draw on them too.
	held := append(test[:len(test):len(test)], train...)
	shown, err := educe.FromRows(ctx, sheet.Names, cellsOf(sheet, held), educe.LoadOptions{For: learned.Model})
	if err != nil {
		return nil, err
	}
	reference, err := educe.FromRows(ctx, sheet.Names, cellsOf(sheet, train[:min(referenceRows, len(train))]), educe.LoadOptions{For: learned.Model})
	if err != nil {
		return nil, err
	}
	threads := cmp.Or(opts.Threads, runtime.GOMAXPROCS(0))
	opts.Threads = 1
	cases, err := learned.Model.Casebook(ctx, shown, opts)
	if err != nil {
		return nil, err
	}
	all := make([]explained, len(test))
	parallel.For(threads, len(test), func(_, i int) { all[i] = explainRow(ctx, cases, reference, i+1) })
	for _, e := range all {
		if e.err != nil {
			return nil, e.err
		}
	}
	space, err := newSpace(sheet, task.Columns())
	if err != nil {
		return nil, err
	}
	rows := make([][simulate.Candidates]simulate.Document, len(test))
	for i, e := range all {
		support, like := space.support(test[i], train), all[space.nearest(i, test, func(j int) bool { return all[j].answer == e.answer })]
		for n, c := range e.candidates {
			rows[i][n] = simulate.Document{Form: c.Form, Brief: c.Brief, Latency: math.Log1p(float64(c.Cost)),
				Sparsity: max(0, 1-float64(c.Size)/float64(len(space.columns))), Support: support,
				Consistency: c.Stability, Stability: overlap(c, like.candidates[n]), Fidelity: c.Fidelity}
		}
	}
	return rows, nil
}

// referenceRows is how many training rows interventional SHAP refers to.
const referenceRows = 20

// explainRow gives a row's ten candidates: two kinds of SHAP and two of LIME, each whole and brief, a rule and a contrast.
func explainRow(ctx context.Context, cases *educe.Casebook, reference *educe.Task, row int) (x explained) {
	x.answer, x.err = cases.Answer(ctx, row)
	for _, q := range []educe.Question{
		{As: "shap"}, {As: "shap", Reference: reference},
		{As: "lime", Samples: 500}, {As: "lime", Samples: 5000},
		{As: "rules"}, {As: "contrast"},
	} {
		q.Row = row
		e, err := cases.Explain(ctx, q)
		if err != nil {
			return explained{err: err}
		}
		c := recommend.NewCandidate(e)
		if x.candidates = append(x.candidates, c); e.Attribution != nil {
			x.candidates = append(x.candidates, c.Abridged())
		}
	}
	return x
}
