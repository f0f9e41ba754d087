package educe

import (
	"context"
	"errors"
	"fmt"

	"github.com/educe-ilp/educe/internal/explain"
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

// caseOf reads a table as far as one row, counted from 1. The reference is the table's first batch.
func caseOf(ctx context.Context, m rowModel, t *Task, number int) (explain.Case, error) {
	found, passed, errFound := explain.Case{Number: number}, 0, errors.New("found")
	_, err := m.scan(ctx, t, func(batch *table.Table) error {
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
			if c.Column == column {
				cuts = append(cuts, c.Value)
			}
		}
	}
	return cuts
}

func (m tableRules) predicts() string { return m.Target.Name }

// tableRulesExplainer puts a decision list into words.
func tableRulesExplainer() explainer {
	return explainer{
		form: explain.AsRules,
		suits: func(m model, q Question) bool {
			rules, ok := m.(tableRules)
			return ok && rules.List != nil && q.Row == 0
		},
		explain: func(_ context.Context, m model, _ *Task, _ Question, _ Options) (*Explanation, error) {
			rules := m.(tableRules)
			e := &Explanation{Form: explain.AsRules, Headline: "The first rule that fits a row decides " + rules.Target.Name + ".",
				Quality: explain.Quality{Fidelity: 1, FidelityOf: "these rules are the model", Stability: 1, Size: rules.List.Size()}}
			for _, r := range rules.List.Rules {
				e.Rules = append(e.Rules, explain.Rule{Conditions: r.Words(rules.Schema), Conclusion: rules.Target.Name + " is " + r.Class})
			}
			e.Rules = append(e.Rules, explain.Rule{Conditions: []string{}, Conclusion: rules.Target.Name + " is " + rules.List.Default})
			return e, nil
		},
	}
}
