// Package warehouse learns from a database that is too large to read whole.
//
// It learns on a sample with its related rows, and has the engine count the errors
// of each rule on all rows. It then draws rows that the rules get wrong, weights every
// row by the inverse of its chance of being drawn, and learns again. This is windowing,
// with the weights of multiple importance sampling to keep noise from filling the window.
package warehouse

import (
	"cmp"
	"context"
	"math"
	"reflect"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/relational"
	"github.com/educe-ilp/educe/internal/learn/rulelist"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// A database is read whole if it has at most wholeCells in the tables that are reached.
	wholeCells = 4_000_000
	// The first sample has up to defaultRows target rows, or as many as bring firstCells with them.
	defaultRows, leastRows, firstCells = 20_000, 500, 1_000_000
	// A cell takes cellBytes beside its text, and the sample may take maxSampleBytes.
	cellBytes, maxSampleBytes = 32, 200 << 20
	// Each later draw takes a share of the first one's size, for at most maxRounds in all.
	laterShare, maxRounds = 0.25, 6
	// patience is how many rounds running may fail to improve on the best list.
	patience = 2
)

// Window is a sample of a database that grows as the rules are found wanting.
type Window struct {
	// Task and Scope are those of the rows that are held now.
	Task  *task.Task
	Scope *relate.Scope

	sample *sample
	size   int // of the first draw
}

// Start takes the first sample of a source that has been surveyed, of about this many target rows if that is not 0.
// It returns nil if the source should be read whole.
func Start(ctx context.Context, s *related.Source, rows int, seed uint64) (*Window, error) {
	cells, perRow := s.Target.Rows*len(s.Target.Sheet.Names), float64(len(s.Target.Sheet.Names))
	for _, t := range s.Reached {
		if cells += t.Rows * len(t.Sheet.Names); !t.Whole() {
			perRow += s.Reach[t] * float64(len(t.Sheet.Names))
		}
	}
	if s.DB == nil || s.Column == "" || cells <= wholeCells && (rows == 0 || rows >= s.Target.Rows) {
		return nil, nil
	} else if rows == 0 {
		rows = min(max(int(firstCells/perRow), leastRows), defaultRows)
	}
	w := &Window{sample: newSample(s, seed), size: rows}
	classes := table.Field{Name: s.Column, Kind: table.Category}
	counts, err := countCells(ctx, s, decision.List{}, nil, classes)
	if err != nil {
		return nil, err
	}
	// Every class gets its share of the sample, and a rare one some more.
	first, sizes, commonest := draw{chance: map[cell]float64{}}, counts.byClass(classes), 0
	for _, at := range counts.cells {
		size := sizes[cell{0, classes.Key(at.class)}]
		first.chance[at] = min(1, max(float64(rows)/float64(s.Target.Rows-counts.blank), laterShare*float64(rows)/float64(len(sizes)*size)))
		if size > commonest {
			first.list.Default, commonest = at.class, size
		}
	}
	return w, w.grow(ctx, first)
}

func (w *Window) grow(ctx context.Context, d draw) error {
	if err := w.sample.take(ctx, d); err != nil {
		return err
	}
	t, scope, err := w.sample.Task()
	if err == nil {
		w.Task, w.Scope = t, scope
	}
	return err
}

// Outcome is the best list of all rounds.
type Outcome struct {
	*rulelist.Outcome
	// Task and Scope are the sample that it was learned from.
	Task  *task.Task
	Scope *relate.Scope
	// Tally counts every row of the database. It is nil if the run was stopped before the first count.
	Tally *decision.Tally
	// Errors has those of the list of each round that was counted.
	Errors []int
}

// Learn runs the rounds, each with the whole of the budget's effort. If the budget is stopped, it returns the best so far.
func (w *Window) Learn(settings rulelist.Settings, opts fit.Options) (*Outcome, error) {
	ctx, effort := opts.Budget.Context(), opts.Budget.Left()
	settings.NoHeldOut = true // nearly all the rows that the engine counts are held out
	var best *Outcome
	var last decision.List
	var errors []int
	finish := func(err error) (*Outcome, error) {
		if best == nil || err != nil && ctx.Err() == nil {
			return nil, err
		} else if err != nil && best.Tally == nil {
			best.Warnings = append(best.Warnings, diag.At(diag.Place{}, "%v, so the counts are only those of the sample", err))
		} else if err != nil {
			best.Warnings = append(best.Warnings, diag.At(diag.Place{}, "%v; these are the best rules that were counted", err))
		}
		best.Errors = errors
		return best, nil
	}
	for idle := 0; ; {
		var err error
		if settings.Weights, err = w.sample.weights(w.Scope.Origin, w.Task.Table.Target); err != nil {
			return nil, err
		}
		opts.Budget = fit.NewBudget(ctx, effort)
		found, err := relational.FromTask(w.Task.Table, w.Scope, settings, opts)
		if err != nil || best != nil && reflect.DeepEqual(found.List, last) {
			return finish(err)
		}
		now, m := &Outcome{Outcome: found, Task: w.Task, Scope: w.Scope}, found.Model
		if best == nil {
			best = now
		}
		counts, err := countCells(ctx, w.sample.Source, found.List, m.Schema, m.Target)
		if err != nil {
			return finish(err)
		}
		now.Tally, last = counts.tally(found.List, m.Target), found.List
		right, all := now.Tally.Totals()
		if errors, idle = append(errors, all-right), idle+1; best == now || now.beats(best, settings) {
			best, idle = now, 0
		}
		next := w.errorsOf(m, counts)
		if len(next.chance) == 0 || idle == patience || len(errors) == maxRounds {
			return finish(nil)
		}
		if err := w.grow(ctx, next); err != nil {
			return finish(err)
		}
	}
}

// errorsOf returns the draw that takes about as many rows from each sort of error that a model makes.
func (w *Window) errorsOf(m *decision.Model, counts census) draw {
	d, sizes := draw{list: *m.List, schema: m.Schema, chance: map[cell]float64{}}, counts.byClass(m.Target)
	for at := range sizes {
		if at.class == m.Target.Key(m.List.Class(at.rule)) {
			delete(sizes, at)
		}
	}
	for _, at := range counts.cells {
		if size := sizes[cell{at.rule, m.Target.Key(at.class)}]; size > 0 {
			d.chance[at] = min(1, laterShare*float64(w.size)/float64(len(sizes)*size))
		}
	}
	return d
}

// beats reports whether o loses less than other, by more than chance for each condition that it adds.
func (o *Outcome) beats(other *Outcome, settings rulelist.Settings) bool {
	loss := func(o *Outcome) (sum float64) {
		for _, class := range o.Tally.Classes {
			right, actual, _ := o.Tally.Of(class)
			cost := 1.0
			for name, given := range settings.Costs {
				if key := o.Model.Target.Key; key(cmp.Or(name, o.Model.Positive)) == key(class) {
					cost = given
				}
			}
			sum += float64(actual-right) * cost
		}
		return sum
	}
	added := relate.Conditions(o.List, o.Model.Schema) - relate.Conditions(other.List, other.Model.Schema)
	return loss(o)+float64(added)*math.Sqrt(loss(other))/4 < loss(other)
}
