package educe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fill"
	"github.com/educe-ilp/educe/internal/table"
)

// ErrNoProgram marks the error from Fill when the cells are valid but no program gives them.
var ErrNoProgram = fill.ErrNoProgram

// Doubt is a row to which likely programs give different values: the Value that was filled in, and Others.
type Doubt = fill.Doubt

// Filling is a table with one column filled in. Its rows count from 1, below the header.
type Filling struct {
	Model *Model
	// Words describes the program.
	Words  string
	Target string
	// Cells is the column: those that were Given, unchanged, and those that were Filled.
	Cells         []string
	Given, Filled int
	// Unhandled rows stay blank, because the program cannot handle them.
	Unhandled []int
	// Doubts lists the rows that are most worth filling by hand next.
	Doubts   []Doubt
	Warnings []Message

	sheet  *table.Sheet
	column int
}

// Fill learns a program from the filled cells of one column of the table at path,
// and fills the blank ones. The column is load.Target, or else the last. It also
// follows Ignore, Encoding and Sheet in load.Table, and opts.Threads.
func Fill(ctx context.Context, path string, load LoadOptions, opts Options) (*Filling, error) {
	reader, err := table.Opener(path, table.Options{Encoding: load.Table.Encoding, Sheet: load.Table.Sheet, ShortRows: true})()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	sheet, err := reader.All()
	if err != nil {
		return nil, err
	}
	warnings := reader.Warnings
	target := len(sheet.Names) - 1
	if load.Target != "" {
		if target, err = sheet.Find(load.Target); err != nil {
			return nil, err
		}
	}
	ignored, err := findColumns(sheet, load.Table.Ignore)
	if err != nil {
		return nil, err
	}
	partial := fill.Sheet{File: path, Target: sheet.Names[target], Cells: make([]string, 0, sheet.Rows())}
	var inputs []int
	for i, name := range sheet.Names {
		if i != target && !slices.Contains(ignored, i) {
			inputs, partial.Columns = append(inputs, i), append(partial.Columns, name)
		}
	}
	partial.Rows = cellsOf(sheet, inputs)
	for _, cell := range sheet.Columns[target].All() {
		partial.Cells = append(partial.Cells, cell)
	}
	r, err := fill.Learn(ctx, partial, opts.withDefaults().Threads)
	hint := ""
	if load.Target == "" {
		hint = otherTarget(partial)
	}
	switch {
	case errors.Is(err, ErrNoProgram) && hint != "":
		return nil, fmt.Errorf("%w: %w", ErrNoProgram, append(diag.Messages(err), Message{Text: hint}))
	case err != nil:
		return nil, err
	case hint != "":
		warnings = append(warnings, Message{Text: hint})
	}
	return &Filling{
		Model: &Model{model: filler{fill.Open(r.Program.Prolog())}, inputs: []string{path}}, Words: r.Program.String(),
		Target: partial.Target, Cells: r.Cells, Given: r.Given, Filled: r.Filled, Unhandled: r.Unhandled, Doubts: r.Doubts,
		Warnings: append(warnings, r.Warnings...), sheet: sheet, column: target,
	}, nil
}

// otherTarget suggests the column to fill if the default has no blank cell and another has.
func otherTarget(s fill.Sheet) string {
	isBlank := func(cell string) bool { return strings.TrimSpace(cell) == "" }
	if slices.ContainsFunc(s.Cells, isBlank) {
		return ""
	}
	for i, name := range slices.Backward(s.Columns) {
		if slices.ContainsFunc(s.Rows, func(row []string) bool { return isBlank(row[i]) }) {
			return fmt.Sprintf("the last column, %q, has no blank cell; to fill %q, give --target %q", s.Target, name, name)
		}
	}
	return ""
}

func findColumns(sheet *table.Sheet, names []string) ([]int, error) {
	columns := make([]int, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = sheet.Find(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// cellsOf returns the rows of sheet, cut down to some columns.
func cellsOf(sheet *table.Sheet, columns []int) [][]string {
	rows, cells := make([][]string, sheet.Rows()), make([]string, sheet.Rows()*len(columns))
	for i := range rows {
		rows[i] = cells[i*len(columns):][:len(columns):len(columns)]
		for j, column := range columns {
			rows[i][j] = sheet.Columns[column].At(i)
		}
	}
	return rows
}

// WriteCSV writes the table with the column filled in. Unless raw is set, a
// cell that a spreadsheet would run gets a leading apostrophe.
func (f *Filling) WriteCSV(w io.Writer, raw bool) error {
	out := table.NewWriter(w, raw)
	out.Write(f.sheet.Header)
	var row []string
	for i, cell := range f.Cells {
		row = f.sheet.Row(row[:0], i)
		row[f.column] = cell
		out.Write(row)
	}
	return out.Flush()
}
