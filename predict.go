package educe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

// Prediction is what a model says of one row.
type Prediction struct {
	Class string `json:"prediction"`
	// Rule is the number of the rule that fired, counted from 1, or "default".
	// Both fields are empty if an edited model has no rule for the row, or the row holds a spreadsheet's units or totals.
	Rule string `json:"rule,omitempty"`
	// Probabilities has one for each of the model's Classes, if it is a forest or a function. For a regression, Class is the number.
	Probabilities []float64 `json:"probabilities,omitempty"`
}

// Predict returns a prediction for each row of a table, and warnings about values that m never saw.
func (m *Model) Predict(ctx context.Context, t *Task, opts Options) ([]Prediction, []Message, error) {
	all := []Prediction{}
	warnings, err := m.predict(ctx, t, opts, func(_ *table.Sheet, batch []Prediction) error {
		all = append(all, batch...)
		return nil
	})
	return all, warnings, err
}

// Apply writes the rows of a table as CSV, each with its Prediction, in constant
// memory. Unless raw is set, a cell that a spreadsheet would run gets a leading apostrophe.
func (m *Model) Apply(ctx context.Context, t *Task, opts Options, w io.Writer, raw bool) ([]Message, error) {
	m, err := m.boundTo(t)
	if err != nil {
		return nil, err
	}
	out := table.NewWriter(w, raw)
	added, appendCells := predictionColumns(m.model)
	var row []string
	var renamed []Message
	warnings, err := m.predict(ctx, t, opts, func(sheet *table.Sheet, batch []Prediction) error {
		if row == nil {
			row, renamed = besideOwn(sheet.Header, added...)
			out.Write(row)
		}
		for i, p := range batch {
			row = appendCells(sheet.Row(row[:0], i), p)
			out.Write(row)
		}
		return out.Flush()
	})
	return append(warnings, renamed...), err
}

// besideOwn returns a table's header with more names after it. A column that has one of those names is renamed.
func besideOwn(header []string, added ...string) (names []string, renamed []Message) {
	for _, name := range header {
		if slices.Contains(added, name) {
			renamed = append(renamed, Message{Text: fmt.Sprintf("the table's own column %q is written as %q", name, name+" (input)")})
			name += " (input)"
		}
		names = append(names, name)
	}
	return append(names, added...), renamed
}

// rulesFor returns the rules in m, if they can run on t.
func (m *Model) rulesFor(t *Task) (tableRules, error) {
	rules, ok := m.model.(tableRules)
	if !ok {
		return rules, errors.New("this model does not hold the rules of a table")
	} else if t.rows == nil {
		return rules, errNotTable
	}
	return rules, nil
}

func (m *Model) predict(ctx context.Context, t *Task, opts Options, each func(*table.Sheet, []Prediction) error) ([]Message, error) {
	m, err := m.boundTo(t)
	if err != nil {
		return nil, err
	}
	if f, ok := m.model.(filler); ok {
		return f.predict(ctx, t, opts, each)
	}
	each = blankMargins(each)
	if s, ok := m.model.(scorer); ok {
		return predictScores(ctx, s, t, opts.withDefaults(), each)
	}
	rules, err := m.rulesFor(t)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(rules.Sentences()))
	for i := range names {
		if names[i] = strconv.Itoa(i + 1); rules.List != nil && i == len(rules.List.Rules) {
			names[i] = "default"
		}
	}
	var batch []Prediction
	unanswered, maxSteps := 0, opts.withDefaults().MaxSteps
	warnings, err := t.rows.stream(ctx, rules.Needs(), func(sheet *table.Sheet, typed *table.Table) error {
		verdicts, err := rules.Predict(ctx, typed, maxSteps)
		if err != nil {
			return err
		}
		batch = batch[:0]
		for _, v := range verdicts {
			if v.Rule == decision.NoRule {
				batch, unanswered = append(batch, Prediction{}), unanswered+1
			} else {
				batch = append(batch, Prediction{Class: v.Class, Rule: names[v.Rule]})
			}
		}
		return each(sheet, batch)
	})
	if unanswered > 0 {
		warnings = append(warnings, Message{Text: fmt.Sprintf("rows that no rule fits (%d) have no prediction; a last clause prediction(_, CLASS) gives them one", unanswered)})
	}
	return warnings, err
}

// blankMargins takes away the predictions for rows of units and totals.
func blankMargins(each func(*table.Sheet, []Prediction) error) func(*table.Sheet, []Prediction) error {
	return func(sheet *table.Sheet, batch []Prediction) error {
		for _, row := range sheet.Margins {
			batch[row] = Prediction{}
		}
		return each(sheet, batch)
	}
}

// WriteFacts writes the cells that m reads as Prolog facts cell(Row, Column, Value).
// Beside them and m's file, any Prolog answers prediction(Row, Class) as Predict does. Rows count from 1.
func (m *Model) WriteFacts(ctx context.Context, t *Task, w io.Writer) ([]Message, error) {
	rules, err := m.rulesFor(t)
	if err != nil {
		return nil, err
	}
	relatedFacts, err := t.rows.relatedFacts(ctx, rules.Needs())
	if err != nil {
		return nil, err
	}
	next := 1
	return t.rows.stream(ctx, relate.Own(rules.Needs()), func(sheet *table.Sheet, typed *table.Table) error {
		var text []byte
		if next == 1 {
			text = append(text, ":- dynamic cell/3.\n"...)
		}
		for fact := range decision.Facts(typed, next) {
			text = append(append(text, fact.String()...), '\n')
		}
		text, err := relatedFacts(text, sheet, next)
		if err != nil {
			return err
		}
		next += typed.Rows
		_, err = w.Write(text)
		return err
	})
}
