package educe

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/educe-ilp/educe/internal/database"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/table"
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

// around is what a Task knows of the tables around its own.
type around struct {
	source *related.Source // nil in a fold
	scope  *relate.Scope
	window *warehouse.Window // nil if all rows were read
}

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
		return database.IsAddress(path) || database.IsSQLite(path)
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
