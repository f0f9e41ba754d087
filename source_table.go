package educe

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/source/tabular"
	"github.com/educe-ilp/educe/internal/table"
)

// TableOptions say how to read a table. The zero value leaves all to the data.
type TableOptions struct {
	// Ignore names columns to leave out.
	Ignore []string
	// Types sets the type of the named columns: number, date, category, boolean,
	// or exact for a category in which letter case counts.
	Types map[string]string
	// SplitBy names a column whose values each stay on one side of the held-out
	// split. If it holds dates, the latest rows are held out.
	SplitBy string
	// Decimal is "point" or "comma", and Dates "dmy" or "mdy". They settle cells such as 1.234 and 03/04/2024.
	Decimal, Dates string
	// Encoding is that of a text file with no byte-order mark, if it is not UTF-8.
	Encoding string
	// Sheet names the worksheet of an XLSX file, if it is not the first.
	Sheet string
}

func (o TableOptions) styles() table.Styles {
	return table.Styles{Decimal: table.Style(o.Decimal), Dates: table.Style(o.Dates)}
}

// rows is a table that can be read again from its start, as a model needs it read.
type rows struct {
	open   func() (*table.Reader, error)
	target string // if the user named it
	styles table.Styles
	// ignore and ensemble say which columns are an ensemble's features.
	ignore   []string
	ensemble EnsembleOptions
	// related is nil unless the table has others around it, or is in a database.
	related *related.Source
}

func tableSource() source {
	return source{
		described: "a table: a .csv, .tsv, .xlsx or .parquet file, with --target COLUMN",
		recognises: func(path string, opts LoadOptions) bool {
			return table.IsFile(path) || path == "-" || isPlainFile(path) && (opts.Target != "" || opts.For != nil && slices.Contains([]string{TableKind, ForestKind, FunctionKind}, opts.For.Kind()))
		},
		load: func(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
			return loadTable(ctx, []string{path}, opts, table.Opener(path, table.Options{Encoding: opts.Table.Encoding, Sheet: opts.Table.Sheet}))
		},
	}
}

func isPlainFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && filepath.Ext(path) != ".pl"
}

// FromRows is Load for a table in memory. The cells are read as those of a CSV file
// are, and must not change while the task is in use.
func FromRows(ctx context.Context, header []string, cells [][]string, opts LoadOptions) (*Task, error) {
	return loadTable(ctx, nil, opts, func() (*table.Reader, error) { return table.FromRows("rows", header, cells), nil })
}

// loadTable reads the table for learning. For a model, it leaves the reading to that model, which streams.
func loadTable(ctx context.Context, files []string, opts LoadOptions, open func() (*table.Reader, error)) (*Task, error) {
	t := &Task{files: files, rows: opts.rows(open)}
	if opts.For != nil {
		return t, nil
	}
	r, err := open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if t.task, err = tabular.Read(ctx, r, opts.tabular()); err != nil {
		return nil, err
	}
	return t, nil
}

func (o LoadOptions) rows(open func() (*table.Reader, error)) *rows {
	return &rows{open: open, target: o.Target, styles: o.Table.styles(), ignore: o.Table.Ignore, ensemble: o.Ensemble}
}

func (o LoadOptions) tabular() tabular.Options {
	types := map[string]table.Kind{}
	for name, kind := range o.Table.Types {
		types[name] = table.Kind(kind)
	}
	return tabular.Options{
		Target: o.Target, SplitBy: o.Table.SplitBy, Ignore: o.Table.Ignore, Types: types,
		Styles: o.Table.styles(), Threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)),
	}
}

// Column tells how a column of a table was taken.
type Column struct {
	Name string `json:"name"`
	// Type is that of a column that is learned from. For any other, SetAside says why it is not.
	Type     string `json:"type,omitempty"`
	SetAside string `json:"set_aside,omitempty"`
}

// Columns describes the columns of a table that was loaded for learning, the target aside.
func (t *Task) Columns() []Column {
	if !t.isTable() {
		return nil
	}
	var columns []Column
	for _, c := range t.task.Table.Features.Columns {
		columns = append(columns, Column{Name: c.Name, Type: c.Describe()})
	}
	for _, a := range t.task.Table.Aside {
		columns = append(columns, Column{Name: a.Name, SetAside: a.Reason})
	}
	return columns
}

// stream reads the rows by a schema, a batch at a time, and returns the warnings.
// The first call of each comes even if there are no rows.
func (r *rows) stream(ctx context.Context, schema table.Schema, each func(*table.Sheet, *table.Table) error) ([]Message, error) {
	if r.related != nil {
		return r.streamRelated(ctx, schema, each)
	}
	reader, err := r.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if err := checkDerived(schema, reader); err != nil {
		return nil, err
	}
	binder, err := schema.Bind(reader, r.styles)
	if err != nil {
		return nil, err
	}
	binder.SetAsideMargins()
	for {
		sheet, err := reader.Batch()
		if err != nil {
			return nil, err
		}
		typed, err := binder.Read(sheet)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(each(sheet, typed), ctx.Err()); err != nil {
			return nil, err
		}
		if sheet.Rows() < table.BatchRows {
			return append(reader.Warnings, binder.Warnings()...), nil
		}
	}
}
