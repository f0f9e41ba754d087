package educe

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/study/compose"
	"github.com/educe-ilp/educe/internal/table"
)

// StudyOptions steer the making of a study. The zero value is the default for each.
type StudyOptions = compose.Options

// Study is a comprehension study, with Warnings for its maker. Its Write method writes the file that educe study serve runs.
type Study = compose.Result

// Study makes a study of whether explanations of m help people. The true labels of t give its answer keys.
// Load t with For and WithBias, as for Window, whose predictions the study records.
func (m *Model) Study(ctx context.Context, t *Task, o StudyOptions, opts Options) (*Study, error) {
	m, err := m.boundTo(t)
	if err != nil {
		return nil, err
	}
	study, err := m.compose(ctx, t, o, opts.withDefaults())
	if err != nil {
		return nil, err
	}
	if _, isList := listOf(m.model); isList || m.Kind() == PrologKind {
		if w, err := m.Window(ctx, t, WindowOptions{}, opts); err == nil {
			study.Predict(w)
		} else {
			study.Warnings = append(study.Warnings, Message{Text: "the cognitive window makes no prediction: " + err.Error()})
		}
	}
	return study, nil
}

func (m *Model) compose(ctx context.Context, t *Task, o StudyOptions, opts Options) (*Study, error) {
	switch model := m.model.(type) {
	case program:
		if !t.isProlog() {
			return nil, errNotProlog
		}
		return compose.FromProgram(ctx, compose.Program{
			Program: model.Program, Task: t.task, MaxSteps: opts.MaxSteps,
			Explain: func(form, goal string) (*Explanation, error) {
				return m.Explain(ctx, t, Question{As: form, Query: goal}, opts)
			},
		}, o)
	case rowModel:
		rows, err := m.studyRows(ctx, model, t, opts)
		if err != nil {
			return nil, err
		}
		return compose.FromRows(rows, o)
	}
	return nil, fmt.Errorf("a model of kind %s cannot be made into a study", m.Kind())
}

func (m *Model) studyRows(ctx context.Context, model rowModel, t *Task, opts Options) (compose.Rows, error) {
	if t.rows == nil {
		return compose.Rows{}, errNotTable
	}
	r := compose.Rows{Classify: func(rows *table.Table) ([]string, error) { return model.classify(ctx, rows, opts) }}
	target := table.Field{Name: model.predicts(), Kind: table.Category}
	if rules, ok := model.(tableRules); ok {
		target, r.List = rules.Target, rules.List
	}
	target.Name = cmp.Or(t.rows.target, target.Name)
	r.Target = target.Name
	// inMemory is a table of cells in their standard spelling.
	inMemory := func(header []string, cells [][]string) (*Task, error) {
		return FromRows(ctx, header, cells, LoadOptions{For: m, Table: TableOptions{Decimal: string(table.Point)}})
	}
	r.Explainer = func(shown *table.Table) (func(string, int) (*Explanation, error), error) {
		cells := make([][]string, shown.Rows)
		for row := range cells {
			cells[row] = standardCells(shown, row)
		}
		only, err := inMemory(standardHeader(shown), cells)
		return func(form string, row int) (*Explanation, error) {
			return m.Explain(ctx, only, Question{As: form, Row: row}, opts)
		}, err
	}
	header, cells, labels, err := sampleRows(ctx, model, t, target, opts.Seed)
	if err != nil {
		return r, err
	}
	sample, err := inMemory(header, cells)
	if err == nil {
		_, err = model.scan(ctx, sample, func(all *table.Table) error {
			r.Sample, r.Labels = all, labels
			return nil
		})
	}
	return r, err
}

// sampleRows draws less than one batch from the rows of t that have a label, in the columns that the model reads.
func sampleRows(ctx context.Context, model rowModel, t *Task, target table.Field, seed uint64) (header []string, cells [][]string, labels []string, err error) {
	var numbers []int
	random, passed, labelled := rand.New(rand.NewPCG(seed, 0)), 0, 0
	if _, err = t.rows.stream(ctx, table.Schema{target}, func(_ *table.Sheet, typed *table.Table) error {
		for row := range typed.Rows {
			if truth := typed.Columns[0]; truth.IsMissing(row) {
				continue
			} else if labelled++; len(numbers) < table.BatchRows-1 {
				numbers, labels = append(numbers, passed+row), append(labels, truth.Text(row))
			} else if slot := random.IntN(labelled); slot < len(numbers) {
				numbers[slot], labels[slot] = passed+row, truth.Text(row)
			}
		}
		passed += typed.Rows
		return nil
	}); err != nil {
		return nil, nil, nil, append(diag.Messages(err), Message{Text: "a study takes its answer keys from the true labels; --target names their column"})
	} else if labelled == 0 {
		return nil, nil, nil, fmt.Errorf("no row has a value for %q, so there are no answer keys", target.Name)
	}
	slots := map[int]int{}
	for slot, number := range numbers {
		slots[number] = slot
	}
	cells, passed = make([][]string, len(numbers)), 0
	_, err = model.scan(ctx, t, func(batch *table.Table) error {
		header = standardHeader(batch)
		for row := range batch.Rows {
			if slot, drawn := slots[passed+row]; drawn {
				cells[slot] = standardCells(batch, row)
			}
		}
		passed += batch.Rows
		return nil
	})
	return header, cells, labels, err
}

// A table in memory starts with a column of numbers, so that none of its rows is blank or like the header.

func standardHeader(t *table.Table) []string {
	names := []string{"(row)"}
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

func standardCells(t *table.Table, row int) []string {
	cells := []string{"0"}
	for _, c := range t.Columns {
		cells = append(cells, c.Text(row))
	}
	return cells
}
