package educe

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/educe-ilp/educe/internal/database"
	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/relational"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
	"github.com/educe-ilp/educe/internal/warehouse"
)

// RelatedOptions say how to read a table with others around it. In a folder or a database,
// LoadOptions.Target is TABLE.COLUMN, and TableOptions.Ignore and Types take TABLE.COLUMN too.
type RelatedOptions struct {
	// Tables names the files of related tables or, in a database, tables of other schemas.
	Tables []string
	// Table names the target table, if LoadOptions.Target does not. For a model, the default is the one that it was learned from.
	Table string
	// Joins are as TABLE.COLUMN=TABLE.COLUMN. Each replaces any that would be found for the column on its left.
	Joins []string
	// AsOf names the column that says when each prediction is made. Rules see only related rows
	// dated before it. A further TABLE.COLUMN says which column dates that table; "none" turns this off.
	AsOf []string
	// Where is a condition in SQL on the rows of the target table.
	Where string
	// Sample, if not 0, learns from a database by a sample of about so many target rows. A large one is sampled anyway.
	Sample int
}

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

// around is what a Task knows of the tables around its own.
type around struct {
	source *related.Source // nil in a fold
	scope  *relate.Scope
	window *warehouse.Window // nil if all rows were read
}

// IsAddress reports whether a source is the address of a server.
func IsAddress(source string) bool { return database.IsAddress(source) }

// Redact gives an address without its password and options.
func Redact(address string) string { return database.Redact(address) }

func relatedSource() source {
	return source{
		described: "a folder of tables, an SQLite file, or a postgres:// or trino:// address, with --target TABLE.COLUMN",
		recognises: func(path string, opts LoadOptions) bool {
			o := opts.Related
			return isDatabase(path, opts) || o.Tables != nil || o.Joins != nil || o.AsOf != nil || o.Where != "" || o.Sample != 0
		},
		load: loadRelated,
	}
}

// isDatabase reports whether a source holds several tables. A folder may hold a Prolog task instead.
func isDatabase(path string, opts LoadOptions) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return IsAddress(path) || database.IsSQLite(path)
	}
	prolog, _ := filepath.Glob(filepath.Join(path, "*.pl"))
	forTable := opts.Target != "" || opts.For != nil && opts.For.Kind() != PrologKind
	return (forTable || opts.For == nil && prolog == nil && opts.Examples == "") && related.FilesIn(path) != nil
}

func loadRelated(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
	if _, err := os.Stat(path); err == nil && !isDatabase(path, opts) && !tableSource().recognises(path, opts) {
		return nil, errors.New("--related, --join, --as-of, --where and --sample apply only to tables")
	}
	o := opts.Related
	if table.IsPipe(path) || slices.ContainsFunc(o.Tables, table.IsPipe) {
		return nil, errors.New("a table that is joined or filtered cannot come from a pipe; save it as a file")
	}
	how := related.Options{
		Options: opts.tabular(), File: table.Options{Encoding: opts.Table.Encoding, Sheet: opts.Table.Sheet},
		Tables: o.Tables, Table: o.Table, Joins: o.Joins, AsOf: o.AsOf, Where: o.Where,
	}
	if opts.For != nil {
		if rules, ok := opts.For.model.(tableRules); ok {
			how.Learned = relate.TargetOf(rules.Program)
		}
	}
	s, err := related.Open(ctx, path, how)
	if err != nil {
		return nil, err
	}
	// The rows are opened again later, when the loading's deadline has passed.
	lasting := context.WithoutCancel(ctx)
	t := &Task{files: s.Files, rows: opts.rows(func() (*table.Reader, error) { return s.OpenTarget(lasting) })}
	if t.rows.related, t.rows.target = s, s.Column; opts.For != nil {
		return t, nil
	}
	if o.Sample != 0 && s.DB == nil {
		return nil, errors.New("--sample needs a database to count the errors in; files are read whole")
	}
	if err := s.Survey(ctx); err != nil {
		return nil, err
	}
	t.around = &around{source: s}
	if t.around.window, err = warehouse.Start(ctx, s, o.Sample, opts.Seed); err != nil {
		return nil, err
	} else if w := t.around.window; w != nil {
		t.task, t.around.scope = w.Task, w.Scope
		return t, nil
	}
	if err := s.ReadWhole(ctx, append(slices.Clip(s.Reached), s.Target)...); err != nil {
		return nil, err
	}
	t.task, t.around.scope, err = s.Task()
	return t, err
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
