package educe

import (
	"bytes"
	"cmp"
	"context"
	"strconv"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fill"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
)

// FillKind is the Kind of a program that computes a column of text from the others.
const FillKind = "fill"

// filler is a model of FillKind.
type filler struct{ *fill.Saved }

func fillKind() kind {
	return kind{open: func(path string, data []byte) (model, error) {
		if !bytes.Contains(data, []byte(fill.Mark)) {
			return nil, nil
		}
		p, err := logic.ParseProgram(path, string(data))
		if saved := fill.Open(p); saved != nil {
			return filler{saved}, nil
		}
		return nil, err
	}}
}

func (filler) kind() string { return FillKind }

// predict runs the program on a table, a batch of rows at a time.
func (f filler) predict(ctx context.Context, t *Task, opts Options, each func(*table.Sheet, []Prediction) error) ([]Message, error) {
	if t.rows == nil {
		return nil, errNotTable
	}
	reader, err := t.rows.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	opts = opts.withDefaults()
	var warnings []Message
	var unhandled []int
	for done := 0; ; done += table.BatchRows {
		sheet, err := reader.Batch()
		if err != nil {
			return nil, err
		}
		columns, err := findColumns(sheet, f.Columns)
		if err != nil {
			return nil, err
		}
		answers, problems := f.Run(ctx, cellsOf(sheet, columns), opts.Threads, opts.MaxSteps)
		batch := make([]Prediction, len(answers))
		for i, a := range answers {
			if a.Clause == 0 {
				unhandled = append(unhandled, done+i+1)
			} else {
				batch[i] = Prediction{Class: a.Value, Rule: strconv.Itoa(a.Clause)}
			}
		}
		if err := cmp.Or(ctx.Err(), each(sheet, batch)); err != nil {
			return nil, err
		}
		if warnings = distinct(warnings, problems); sheet.Rows() < table.BatchRows {
			return distinct(reader.Warnings, warnings, fill.LeftBlank(unhandled)), nil
		}
	}
}

// test counts the filled cells of the target column that the program gives.
func (f filler) test(ctx context.Context, t *Task, opts Options) (Score, error) {
	var s Score
	var err error
	s.Warnings, err = f.predict(ctx, t, opts, func(sheet *table.Sheet, batch []Prediction) error {
		target, err := sheet.Find(cmp.Or(t.rows.target, f.Target))
		for i := 0; i < len(batch) && err == nil; i++ {
			if cell := sheet.Columns[target].At(i); cell != "" {
				if s.Examples++; cell == batch[i].Class {
					s.Right++
				}
			}
		}
		return err
	})
	if err == nil && s.Examples == 0 {
		err = diag.At(diag.Place{}, "there is no filled cell of %q to test on", f.Target)
	}
	return s.rated(), err
}
