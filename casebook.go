package educe

import (
	"context"
	"errors"
	"fmt"

	"github.com/educe-ilp/educe/internal/table"
)

// Casebook is a table held in memory beside a model, so that any row is quick
// to explain. Rows count from 1. Goroutines may share it.
type Casebook struct {
	// Warnings tell of cells that could not be read, and of values that the model never saw.
	Warnings []Message

	model *Model
	rows  rowModel
	task  *Task
	cells *table.Sheet
	opts  Options
}

// Casebook reads all of the table t, for a model of a table.
func (m *Model) Casebook(ctx context.Context, t *Task, opts Options) (*Casebook, error) {
	m, err := m.boundTo(t)
	if err != nil {
		return nil, err
	}
	rows, ok := m.model.(rowModel)
	if !ok {
		return nil, fmt.Errorf("a model of kind %s does not explain the rows of a table; give rules or a forest that were learned from one", m.Kind())
	}
	b := &Casebook{model: m, rows: rows, task: &Task{files: t.files, rows: t.rows}, opts: opts.withDefaults()}
	var held []*table.Table
	if b.Warnings, err = rows.scan(ctx, b.task, func(batch *table.Table) error { held = append(held, batch); return nil }); err != nil {
		return nil, err
	}
	b.task.held = held
	reader, err := t.rows.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if b.cells, err = reader.All(); err != nil {
		return nil, err
	} else if b.Rows() == 0 {
		return nil, errors.New("the table has no rows")
	}
	return b, nil
}

// batches is m.scan, which it spares a task that is held in memory.
func (t *Task) batches(ctx context.Context, m rowModel, each func(*table.Table) error) ([]Message, error) {
	if t.held == nil {
		return m.scan(ctx, t, each)
	}
	for _, batch := range t.held {
		if err := each(batch); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// Header returns the names of the table's columns.
func (b *Casebook) Header() []string { return b.cells.Names }

// Rows returns the number of rows.
func (b *Casebook) Rows() int { return b.cells.Rows() }

// Cells returns a row, which must exist, as it was typed.
func (b *Casebook) Cells(row int) []string { return b.cells.Row(nil, row-1) }

// Answer returns the class that the model gives to a row, or "" if it gives none.
func (b *Casebook) Answer(ctx context.Context, row int) (string, error) {
	c, err := caseOf(ctx, b.rows, b.task, row)
	if err != nil {
		return "", err
	}
	classes, err := b.rows.classify(ctx, c.Row, b.opts)
	if err != nil {
		return "", err
	}
	return classes[0], nil
}

// Explain answers a question about the model and this table.
func (b *Casebook) Explain(ctx context.Context, q Question) (*Explanation, error) {
	return b.model.Explain(ctx, b.task, q, b.opts)
}

// Explanations explains a row in each form that the model has.
func (b *Casebook) Explanations(ctx context.Context, row int) ([]*Explanation, error) {
	return b.model.explainAll(ctx, b.task, Question{Row: row}, b.opts)
}
