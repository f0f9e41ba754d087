package educe

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// FunctionKind is the Kind of a model that FromFunction made.
const FunctionKind = "function"

// Function is a model written in Go.
type Function struct {
	// Numbers and Categories name the columns that it reads.
	Numbers, Categories []string
	// Target names what it predicts. Classes has two or more, or none if that is a number. Of two, the second is the positive one.
	Target  string
	Classes []string
	// Predict returns the probability of each class, or the one number. A missing number is NaN, and a missing
	// category is empty. It must not keep its arguments. One call of a Model's method calls it from one goroutine.
	Predict func(numbers []float64, categories []string) []float64
}

// function is a model of FunctionKind.
type function struct {
	Function
	schema table.Schema
}

// FromFunction makes a model that can be tested, applied and explained as a forest can, but not saved.
func FromFunction(f Function) (*Model, error) {
	if f.Predict == nil || len(f.Classes) == 1 || len(f.Numbers)+len(f.Categories) == 0 {
		return nil, errors.New("a function needs Predict, a column to read, and either no classes or at least two")
	}
	m := &function{Function: f}
	m.Classes = append([]string(nil), f.Classes...)
	for _, name := range f.Numbers {
		m.schema = append(m.schema, table.Field{Name: name, Kind: table.Number})
	}
	for _, name := range f.Categories {
		m.schema = append(m.schema, table.Field{Name: name, Kind: table.Exact})
	}
	return &Model{model: m}, nil
}

func (*function) kind() string          { return FunctionKind }
func (*function) String() string        { return "" }
func (*function) cuts(string) []float64 { return nil }

func (m *function) predicts() string               { return targetName(m.target()) }
func (m *function) classes() []string              { return m.Classes }
func (m *function) answer(scores []float64) string { return likeliest(scores, m.Classes) }

func (m *function) target() table.Field {
	if m.Classes == nil {
		return table.Field{Name: m.Target, Kind: table.Number}
	}
	return table.Field{Name: m.Target, Kind: table.Category, Levels: m.Classes}
}

func (m *function) positive() string {
	if len(m.Classes) != 2 {
		return ""
	}
	return m.Classes[1]
}

func (m *function) stream(ctx context.Context, t *Task, more table.Schema, each func(*table.Sheet, *table.Table) error) ([]Message, error) {
	if t.rows == nil {
		return nil, errNeedsTable
	}
	return t.rows.stream(ctx, slices.Concat(m.schema, more), each)
}

func (m *function) scan(ctx context.Context, t *Task, each func(*table.Table) error) ([]Message, error) {
	return m.stream(ctx, t, nil, func(_ *table.Sheet, typed *table.Table) error { return each(typed) })
}

func (m *function) scores(ctx context.Context, rows *table.Table, _ Options) ([]float64, error) {
	numbers, categories, width := make([]float64, len(m.Numbers)), make([]string, len(m.Categories)), widthOf(m)
	all := make([]float64, 0, rows.Rows*width)
	for row := 0; row < rows.Rows && ctx.Err() == nil; row++ {
		for i := range numbers {
			numbers[i] = rows.Columns[i].Numbers[row]
		}
		for i := range categories {
			categories[i] = rows.Columns[len(numbers)+i].Text(row)
		}
		scores := m.Predict(numbers, categories)
		if len(scores) != width || slices.ContainsFunc(scores, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			return nil, fmt.Errorf("the function must return %d finite numbers, but for %v and %q it returned %v", width, numbers, categories, scores)
		}
		all = append(all, scores...)
	}
	return all, ctx.Err()
}

func (m *function) classify(ctx context.Context, rows *table.Table, opts Options) ([]string, error) {
	return answersOf(ctx, m, rows, opts)
}

func (m *function) test(ctx context.Context, t *Task, opts Options) (Score, error) {
	return testScorer(ctx, m, t, opts)
}
