package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/table"
)

// scorer is a model that gives each row of a table a probability for each class, or else one number.
type scorer interface {
	rowModel
	// stream is scan with the rows as they were typed, and with more fields read after the model's own.
	stream(ctx context.Context, t *Task, more table.Schema, each func(*table.Sheet, *table.Table) error) ([]Message, error)
	// target has the classes as its levels, and positive is the one of interest, or "".
	target() table.Field
	positive() string
	scores(ctx context.Context, rows *table.Table, opts Options) ([]float64, error)
	// answer turns one row's scores into its class, or its number as text.
	answer(scores []float64) string
}

// Classes lists those of a forest or a function, in the order of a Prediction's Probabilities. A regression has none.
func (m *Model) Classes() []string {
	if listed, ok := m.model.(interface{ classes() []string }); ok {
		return slices.Clone(listed.classes())
	}
	return nil
}

func widthOf(m scorer) int { return max(1, len(m.target().Levels)) }

// likeliest returns the first class with the highest score, or the score itself if there are no classes.
func likeliest(scores []float64, classes []string) string {
	if classes == nil {
		return table.FormatNumber(scores[0])
	}
	return classes[slices.Index(scores, slices.Max(scores))]
}

func answersOf(ctx context.Context, m scorer, rows *table.Table, opts Options) ([]string, error) {
	scores, err := m.scores(ctx, rows, opts)
	answers := make([]string, 0, rows.Rows)
	for row := range slices.Chunk(scores, widthOf(m)) {
		answers = append(answers, m.answer(row))
	}
	return answers, err
}

// targetName gives a sentence something to call a target that has no name.
func targetName(target table.Field) string {
	if target.Levels == nil {
		return cmp.Or(target.Name, "the target")
	}
	return cmp.Or(target.Name, "the class")
}

func predictScores(ctx context.Context, m scorer, t *Task, opts Options, each func(*table.Sheet, []Prediction) error) ([]Message, error) {
	var batch []Prediction
	return m.stream(ctx, t, nil, func(sheet *table.Sheet, typed *table.Table) error {
		scores, err := m.scores(ctx, typed, opts)
		if err != nil {
			return err
		}
		batch = batch[:0]
		for row := range slices.Chunk(scores, widthOf(m)) {
			batch = append(batch, Prediction{Class: m.answer(row), Probabilities: row[:len(m.target().Levels)]})
		}
		return each(sheet, batch)
	})
}

// predictionColumns names what Apply adds to each row, and returns what appends those cells.
func predictionColumns(m model) (names []string, cells func([]string, Prediction) []string) {
	s, ok := m.(scorer)
	if !ok {
		return []string{"prediction", "rule"}, func(row []string, p Prediction) []string { return append(row, p.Class, p.Rule) }
	}
	names = []string{"prediction"}
	for _, class := range s.target().Levels {
		names = append(names, "probability_"+class)
	}
	return names, func(row []string, p Prediction) []string {
		row = append(row, p.Class)
		for _, probability := range p.Probabilities {
			row = append(row, table.FormatNumber(math.Round(probability*1e12)/1e12))
		}
		return append(row, make([]string, len(names)-1-len(p.Probabilities))...)
	}
}

func tallyRows(ctx context.Context, m scorer, tally *decision.Tally, rows *table.Table, truth *table.Column, opts Options) error {
	answers, err := m.classify(ctx, rows, opts)
	verdicts := make([]decision.Verdict, len(answers))
	for row, class := range answers {
		verdicts[row].Class = class
	}
	tally.Add(verdicts, truth)
	return err
}

var errNoTarget = errors.New("this model does not say what it predicts; name the column that holds the truth with --target")

func testScorer(ctx context.Context, m scorer, t *Task, opts Options) (Score, error) {
	target := m.target()
	if t.rows != nil {
		target.Name = cmp.Or(t.rows.target, target.Name)
	}
	if target.Name == "" {
		return Score{}, errNoTarget
	}
	tally, regression, all := decision.NewTally(target), new(Regression), 0
	warnings, err := m.stream(ctx, t, table.Schema{target}, func(_ *table.Sheet, typed *table.Table) error {
		last := len(typed.Columns) - 1
		rows, truth := &table.Table{Columns: typed.Columns[:last], Rows: typed.Rows}, typed.Columns[last]
		if all += typed.Rows; target.Levels != nil {
			return tallyRows(ctx, m, tally, rows, truth, opts)
		}
		predicted, err := m.scores(ctx, rows, opts)
		if err == nil {
			regression.add(predicted, truth.Numbers)
		}
		return err
	})
	if err != nil {
		return Score{}, err
	}
	s := Score{Examples: int(regression.rows), Regression: regression}
	if target.Levels != nil {
		s = scoreOfTally(tally, m.positive())
	}
	// A class that never occurs, beside one that the model lacks, is most likely the same class under another name.
	absent := func(class string) bool { _, actual, _ := tally.Of(class); return actual == 0 }
	if strangers := tally.Classes[len(target.Levels):]; len(strangers) > 0 && slices.ContainsFunc(target.Levels, absent) {
		return Score{}, fmt.Errorf("the model's classes are %s, but %q holds %s; name the model's, in that order, with --classes A,B",
			table.Some(target.Levels, 8), target.Name, table.Some(strangers, 8))
	}
	return s.ofRows(all, target.Name, warnings)
}

// Regression is how the predictions of numbers fare: their root mean square error, their mean absolute error, and R².
type Regression struct {
	RMSE float64 `json:"rmse"`
	MAE  float64 `json:"mae"`
	R2   float64 `json:"r2"`

	rows, mean, spread, squares, sizes float64
}

// add takes in the rows whose truth is known, by Welford's method.
func (r *Regression) add(predicted, truth []float64) {
	for row, y := range truth {
		if math.IsNaN(y) {
			continue
		}
		miss, step := predicted[row]-y, y-r.mean
		r.rows++
		r.mean += step / r.rows
		r.spread, r.squares, r.sizes = r.spread+step*(y-r.mean), r.squares+miss*miss, r.sizes+math.Abs(miss)
	}
	if r.RMSE, r.MAE = math.Sqrt(r.squares/max(r.rows, 1)), r.sizes/max(r.rows, 1); r.spread > 0 {
		r.R2 = 1 - r.squares/r.spread
	}
}
