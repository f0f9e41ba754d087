package educe

import (
	"context"
	"errors"
	"fmt"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/distil"
	"github.com/educe-ilp/educe/internal/table"
)

// rowModel is a model that gives a class to each row of a table. That is all that a contrast needs.
type rowModel interface {
	// scan reads the table of t a batch at a time, as the columns that classify takes.
	scan(ctx context.Context, t *Task, each func(*table.Table) error) ([]Message, error)
	// classify returns the class of each row, or "" where the model has none.
	classify(ctx context.Context, rows *table.Table, opts Options) ([]string, error)
	// cuts returns the values of a column at which the answer may change, in any order, or nil if they are not known.
	cuts(column string) []float64
	// predicts names the column that the classes are of.
	predicts() string
}

// classifier is a rowModel that lists its classes.
type classifier interface {
	rowModel
	classes() []string
}

// caseOf reads a table as far as one row, counted from 1. The reference is the table's first batch.
func caseOf(ctx context.Context, m rowModel, t *Task, number int) (explain.Case, error) {
	found, passed, errFound := explain.Case{Number: number}, 0, errors.New("found")
	_, err := t.batches(ctx, m, func(batch *table.Table) error {
		if found.Reference == nil {
			found.Reference = batch
		}
		if number <= passed+batch.Rows {
			found.Row = batch.Select([]int32{int32(number - passed - 1)})
			return errFound
		}
		passed += batch.Rows
		return nil
	})
	switch {
	case found.Row != nil:
		return found, nil
	case err != nil:
		return found, err
	case passed == 0:
		return found, errors.New("the table has no rows")
	}
	return found, fmt.Errorf("there is no row %d; choose one from 1 to %d, the header aside", number, passed)
}

func (m tableRules) scan(ctx context.Context, t *Task, each func(*table.Table) error) ([]Message, error) {
	if t.rows == nil {
		return nil, errNotTable
	}
	return t.rows.stream(ctx, m.Needs(), func(_ *table.Sheet, typed *table.Table) error { return each(typed) })
}

func (m tableRules) classify(ctx context.Context, rows *table.Table, opts Options) ([]string, error) {
	verdicts, err := m.Predict(ctx, rows, opts.MaxSteps)
	classes := make([]string, len(verdicts))
	for i, v := range verdicts {
		classes[i] = v.Class
	}
	return classes, err
}

func (m tableRules) cuts(column string) []float64 {
	if m.List == nil {
		return nil
	}
	var cuts []float64
	for _, r := range m.List.Rules {
		for _, c := range r.Conditions {
			if c.Column == column && c.Op <= decision.Unequal {
				cuts = append(cuts, c.Value)
			}
		}
	}
	return cuts
}

func (m tableRules) predicts() string { return m.Target.Name }

func (m tableRules) classes() []string { return m.Target.Levels }

// warnedCase is caseOf, with warnings about the model and about values in the row that it never saw.
func warnedCase(ctx context.Context, m rowModel, t *Task, number int) (c explain.Case, warnings []Message, err error) {
	c, err = caseOf(ctx, m, t, number)
	if e, ok := m.(*ensemble); ok && err == nil {
		for i, column := range c.Row.Columns {
			if !column.Kind.Ordered() && int(column.Codes[0]) >= len(e.Schema[i].Levels) {
				warnings = append(warnings, Message{Text: fmt.Sprintf("the model never saw %q in %q; it equals none of its values", column.Text(0), column.Name)})
			}
		}
		warnings = append(warnings, e.warnings(e.Doubts(c.Row))...)
	}
	return c, warnings, err
}

// classifying returns m.classify, or for a regression what tells its low, middle and high third on some rows apart.
func classifying(ctx context.Context, m rowModel, rows *table.Table, opts Options) (func(context.Context, *table.Table) ([]string, error), error) {
	if s, ok := m.(scorer); ok && s.target().Levels == nil {
		return distil.Banded(ctx, func(ctx context.Context, rows *table.Table) ([]float64, error) { return s.scores(ctx, rows, opts) }, rows)
	}
	return func(ctx context.Context, rows *table.Table) ([]string, error) { return m.classify(ctx, rows, opts) }, nil
}
