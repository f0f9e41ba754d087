package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/sqltext"
)

// SQLOptions say where the query of Model.SQL is to run.
type SQLOptions struct {
	// Dialect is sqlite, postgres or trino.
	Dialect string
	// Table is the one whose rows get a prediction, perhaps as SCHEMA.TABLE. For the rules of a table the default
	// is the one that they were learned from. For a Prolog program the default is to list all the answers instead.
	Table string
	// Source may be nil. For the rules of a table it is the database, whose types and names make
	// the query plainer and faster. For a Prolog program it is the task, whose background rules are taken in.
	Source *Task
}

// SQL returns one SELECT that gives each row of a table with its prediction, as Apply would.
//
// For a Prolog program, a predicate of the background is the table of that name, with a
// column for each argument, and the prediction is whether the program holds of a row.
func (m *Model) SQL(ctx context.Context, o SQLOptions) (string, error) {
	var source *related.Source
	if t := o.Source; t != nil && t.rows != nil && t.rows.related != nil && t.rows.related.DB != nil {
		source = t.rows.related
		o.Dialect = cmp.Or(o.Dialect, string(source.DB.Dialect))
	}
	if o.Dialect == "" {
		return "", errors.New("name the engine with --dialect sqlite, postgres or trino")
	}
	d, err := sqltext.DialectNamed(o.Dialect)
	if err != nil {
		return "", err
	}
	switch model := m.model.(type) {
	case program:
		return model.sql(d, o)
	case tableRules:
		if model.List == nil {
			return "", errors.New("these rules were edited beyond a list of conditions with a default, so they have no form in SQL; educe apply runs them")
		} else if source != nil && source.DB.Dialect != d {
			return "", fmt.Errorf("the database speaks %s, not %s; leave one of them out", source.DB.Dialect, d)
		} else if source != nil {
			return source.Query(ctx).Predictions(model.Model)
		}
		return model.sql(d, o)
	}
	return "", fmt.Errorf("only rules can be written as SQL, and this model is of kind %s", m.Kind())
}

func (m tableRules) sql(d sqltext.Dialect, o SQLOptions) (string, error) {
	named := func(name string) (sqltext.Table, error) { return sqltext.Table{From: d.Name(d.Split(name)...)}, nil }
	name := cmp.Or(o.Table, relate.TargetOf(m.Program))
	if name == "" {
		return "", errors.New("name the table that holds the rows with --table")
	}
	target, _ := named(name)
	if t := o.Source; t != nil && t.rows == nil {
		return "", errNotTable
	} else if t != nil { // a file, whose header is taken to be the table's
		reader, err := t.rows.open()
		if err != nil {
			return "", err
		}
		defer reader.Close()
		for _, name := range reader.Header {
			target.Columns = append(target.Columns, sqltext.Column{Name: name})
		}
	}
	return d.NewQuery(target, named).Predictions(m.Model)
}

func (p program) sql(d sqltext.Dialect, o SQLOptions) (string, error) {
	clauses, background := slices.Concat(p.Clauses, p.Library), prove.NewDB()
	if t := o.Source; t != nil && !t.isProlog() {
		return "", errNotProlog
	} else if t != nil {
		background = t.task.Background
		for _, pred := range background.Preds() {
			if !slices.ContainsFunc(p.Clauses, func(c logic.Clause) bool { return c.Pred() == pred }) {
				clauses = append(clauses, background.Predicate(pred).Clauses...)
			}
		}
	}
	cases := ""
	if o.Table != "" {
		cases = d.Name(d.Split(o.Table)...)
	}
	return d.Program(clauses, p.Clauses[0].Pred(), cases, func(pred logic.Pred) bool {
		return background.Predicate(pred) == nil && background.Defines(pred)
	})
}
