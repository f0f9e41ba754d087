package educe

import (
	"context"
	"errors"
	"iter"

	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/relational"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
	"github.com/educe-ilp/educe/internal/warehouse"
)

// Join says that some columns of one table refer to those of another.
type Join struct {
	From        string   `json:"table"`
	To          string   `json:"ref_table"`
	FromColumns []string `json:"columns"`
	ToColumns   []string `json:"ref_columns"`
	// By is what showed it: "declared", "names", "values" or "given".
	By string `json:"by"`
}

// RelatedResult is what Learn adds when a table comes with others, or from a database.
type RelatedResult struct {
	Joins []Join `json:"joins"`
	// Unused lists the tables that no rule could reach.
	Unused []string `json:"unused,omitempty"`
	// AsOf is the column that dates each prediction, and DatedBy has TABLE.COLUMN for each table that is held to it.
	AsOf    string   `json:"as_of,omitempty"`
	DatedBy []string `json:"dated_by,omitempty"`
	// Sample counts the target rows that were learned from, if not all were. Result.Train then
	// comes from the engine, and Errors has its count of wrong rows in each round.
	Sample int   `json:"sample,omitempty"`
	Errors []int `json:"errors_by_round,omitempty"`
}

// relatedKind learns the rules of a table that has others around it. The model is of TableKind.
func relatedKind() kind {
	return kind{
		learns: func(t *Task, opts Options) bool {
			return t.around != nil && (t.around.scope.Paths != nil || t.around.window != nil || !forestKind().learns(t, opts))
		},
		learn: learnRelated,
		split: splitRelated,
		open:  func(string, []byte) (model, error) { return nil, nil },
	}
}

func learnRelated(_ context.Context, t *Task, opts Options, work fit.Options) (*Result, error) {
	if opts.Method != learn.Auto && opts.Method != rulesMethod || forestKind().learns(t, opts) {
		return nil, errors.New("only rules can be learned from several tables, or from a sample of a database; leave out --method, or give one table")
	}
	a, settings := t.around, opts.ruleSettings(t)
	out := &warehouse.Outcome{Task: t.task, Scope: a.scope}
	var err error
	if a.window != nil {
		out, err = a.window.Learn(settings, work)
	} else {
		out.Outcome, err = relational.FromTask(t.task.Table, a.scope, settings, work)
	}
	if err != nil {
		return nil, err
	}
	learned, data := *out.Task, *out.Task.Table
	if learned.Table, data.Features = &data, out.Scope.Extend(data.Features, out.Model.Schema); out.Leak != nil {
		data.Features = out.Scope.Extend(data.Features, out.Leak.Without.Schema)
	}
	r := rulesResult(&learned, out.Outcome)
	r.Size, r.Table.Conditions = relate.Program(out.Model).Size(), relate.Conditions(out.List, out.Model.Schema)
	if a.source != nil {
		r.Table.Related = describeRelated(a.source, out.Scope.Layout)
	}
	if out.Tally != nil {
		r.Train = tableRules{out.Model}.scoreOf(out.Tally, true)
		r.Table.Related.Sample, r.Table.Related.Errors = data.Features.Rows, out.Errors
	}
	return r, nil
}

func describeRelated(s *related.Source, l *relate.Layout) *RelatedResult {
	r := &RelatedResult{Joins: []Join{}, Unused: s.Unreached()}
	for _, j := range s.Joins {
		r.Joins = append(r.Joins, Join(j))
	}
	for _, t := range l.Tables {
		if t.Dated != nil {
			r.AsOf, r.DatedBy = l.AsOf.Name, append(r.DatedBy, t.Name+"."+t.Dated.Name)
		}
	}
	return r
}

func splitRelated(t *Task, k int, seed uint64) (iter.Seq2[*Task, *Task], error) {
	if t.around.window != nil {
		return nil, errors.New("a database that is sampled needs no --folds: the engine scores the rules on all its rows")
	}
	folds, err := splitRows(t, k, seed)
	return func(yield func(train, test *Task) bool) {
		foldOf, _ := t.task.Table.Folds(k, seed)
		fold := 0
		for train, test := range folds {
			inTrain, inTest := task.Split(foldOf, fold)
			train.around, test.around = &around{scope: t.around.scope.Select(inTrain)}, &around{scope: t.around.scope.Select(inTest)}
			if fold++; !yield(train, test) {
				return
			}
		}
	}, err
}

// features returns the columns of a fold that a model reads.
func (t *Task) features(schema table.Schema) *table.Table {
	if t.around == nil {
		return t.task.Table.Features
	}
	return t.around.scope.Extend(t.task.Table.Features, schema)
}
