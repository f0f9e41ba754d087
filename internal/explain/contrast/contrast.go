// Package contrast finds the smallest change to a row that alters a model's
// answer: the fewest cells, and of those the shortest way. It knows a model only
// by its answers, so every change that it proposes has been run.
package contrast

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/table"
)

// Model is what a contrast needs of a model of a table.
type Model struct {
	// Target names the column that the classes are of.
	Target string
	// Classes lists the answers that the model can give, or is nil if they are not known.
	Classes []string
	// Classify returns the class of each row, or "" where the model has none.
	Classify func(ctx context.Context, rows *table.Table) ([]string, error)
	// Cuts returns the values of a number or a date at which the answer may
	// change, in any order. If it or its result is nil, usual values are tried.
	Cuts func(column string) []float64
}

// Options narrow the search. The zero value takes any other answer, by any change.
type Options struct {
	// Class is the answer wanted.
	Class string
	// Fixed names the columns to leave alone, as the row spells them. Other names are passed over.
	Fixed []string
}

// Row explains a case by the nearest row that gets another answer. If none is found, the Foil is nil.
func Row(ctx context.Context, m Model, c explain.Case, opts Options) (*explain.Explanation, error) {
	s := &search{ctx: ctx, model: m, row: c.Row}
	answers, err := m.Classify(ctx, c.Row)
	if err != nil {
		return nil, err
	}
	s.answer = answers[0]
	if s.wanted, err = ClassNamed(opts.Class, m.Classes); err != nil {
		return nil, err
	} else if s.wanted != "" && table.Fold(s.wanted) == table.Fold(s.answer) {
		return nil, fmt.Errorf("row %d already gets %s; name another --class", c.Number, s.answer)
	}
	for i, column := range c.Row.Columns {
		if !slices.Contains(opts.Fixed, column.Name) {
			s.axes = append(s.axes, newAxis(i, column, c.Reference, m.Cuts))
		}
	}
	s.axes = slices.DeleteFunc(s.axes, func(a *axis) bool { return len(a.moves) == 0 })
	best, err := s.run(c.Reference)
	if err != nil {
		return nil, err
	}
	return s.explanation(c.Number, best, opts.Fixed), nil
}

// ClassNamed returns the one of classes that a user means by name. An empty name, or any if classes is nil, stands for itself.
func ClassNamed(name string, classes []string) (string, error) {
	if name == "" || classes == nil || slices.Contains(classes, name) {
		return name, nil
	} else if i := slices.IndexFunc(classes, func(c string) bool { return table.Fold(c) == table.Fold(name) }); i >= 0 {
		return classes[i], nil
	} else if near, ok := diag.Nearest(name, classes); ok {
		return "", fmt.Errorf("the model has no class %q; did you mean %q?", name, near)
	}
	return "", fmt.Errorf("the model has no class %q; it has %s", name, table.Some(classes, 8))
}

func (s *search) explanation(number int, best *variant, fixed []string) *explain.Explanation {
	e := &explain.Explanation{Form: explain.AsContrast, Subject: fmt.Sprintf("row %d", number), Answer: s.answer,
		Quality: explain.Quality{Fidelity: 1, FidelityOf: "the changed row was put to the model", Stability: 1, Cost: int64(s.asked)}}
	now := fmt.Sprintf("For row %d, %s is %s.", number, s.model.Target, s.answer)
	if s.answer == "" {
		now = fmt.Sprintf("For row %d, the model has no answer.", number)
	}
	if len(fixed) > 0 {
		e.Notes = append(e.Notes, "Left alone: "+strings.Join(fixed, ", ")+".")
	}
	if best == nil {
		effect := "alters that"
		if s.wanted != "" {
			effect = "makes it " + s.wanted
		}
		if e.Headline = now + " No change was found that " + effect + "."; s.proved {
			e.Headline = now + " No change to the columns that may change " + effect + "."
		}
		e.Quality.FidelityOf = "every change tried was put to the model"
		return e
	}
	e.Foil = &explain.Foil{Answer: best.answer}
	changed := s.rowsOf([]variant{*best})
	var ifs []string
	for _, m := range best.moves {
		change := explain.Change{Column: s.row.Columns[m.column].Name, From: s.row.Columns[m.column].Text(0), To: changed.Columns[m.column].Text(0)}
		e.Foil.Changes = append(e.Foil.Changes, change)
		if change.To == "" {
			change.To = "missing"
		}
		if statement := s.row.Columns[m.column].Statement(change.To); statement != "" {
			ifs = append(ifs, strings.Replace(statement, "there is ", "there were ", 1))
		} else {
			ifs = append(ifs, change.Column+" were "+change.To)
		}
	}
	e.Headline = fmt.Sprintf("%s It would be %s if %s.", now, best.answer, english.Series(ifs, "and"))
	e.Quality.Size = len(ifs)
	if !s.proved && len(ifs) > 1 {
		e.Notes = append(e.Notes, "Each of these changes is needed, but a different set might be smaller.")
	}
	e.Notes = append(e.Notes, "This is what the model would say, not what would happen in the world.")
	return e
}
