package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/table"
)

// ForestKind is the Kind of a tree ensemble: a forest from Learn, or a model of XGBoost, LightGBM or ONNX.
const ForestKind = "forest"

// ForestOptions steer the method "forest". The zero value is the default for each.
type ForestOptions struct {
	// Trees defaults to 100. They grow until their leaves are pure, unless MaxDepth or MinLeaf stops them.
	Trees, MaxDepth, MinLeaf int
}

// ForestResult is what Learn adds for a forest.
type ForestResult struct {
	Trees, Leaves int
	// OutOfBag scores each row by the trees that did not see it. It is nil if they all saw every row.
	OutOfBag *Score
}

// EnsembleOptions say how a tree ensemble reads a table, where its file does not.
type EnsembleOptions struct {
	// Features lists the table's columns in the order of the model's features.
	Features []string
	// Classes names the model's classes, in its order.
	Classes []string
	// Missing, if not nil, is a number that stands for a missing value, such as -999.
	Missing *float64
	// Threshold, if not nil, is the least probability at which a row gets the positive one of two classes.
	Threshold *float64
}

// ensemble is a model of ForestKind.
type ensemble struct {
	*forest.Ensemble
	// file is what it was read from, or nil if it was trained.
	file []byte
	// bound is set if it has been fitted to a table's columns, with these options.
	bound   bool
	options EnsembleOptions
	// knownCuts holds those of each column that a contrast has asked for. To find them takes a walk of every tree.
	knownCuts sync.Map
}

const forestMethod = "forest"

var errNeedsTable = errors.New("this model needs a table to run on")

func forestKind() kind {
	return kind{
		methods: []string{forestMethod},
		learns:  func(t *Task, opts Options) bool { return opts.Method == forestMethod || opts.Forest != ForestOptions{} },
		learn:   learnForest,
		split:   splitRows,
		open: func(path string, data []byte) (model, error) {
			e, err := forest.Read(path, data)
			if e == nil {
				return nil, err
			}
			return &ensemble{Ensemble: e, file: data}, nil
		},
	}
}

func (*ensemble) kind() string { return ForestKind }

func (m *ensemble) String() string {
	if m.file == nil {
		return string(m.Encode())
	}
	return string(m.file)
}

func checkForest(t *Task, opts Options) error {
	switch rules := opts.Rules; {
	case opts.Method != forestMethod:
		return errors.New("--trees, --max-depth and --min-leaf need --method forest")
	case !t.isTable():
		return errors.New("a forest is learned from a table; give one, with --target COLUMN")
	case rules.Costs != nil || rules.MaxRules != 0 || rules.MaxConditions != 0 || rules.Curve:
		return errors.New("--cost, --max-rules, --max-conditions and --html are for rules; with a forest, use apply --threshold and explain --html")
	case opts.Forest.MaxDepth < 0:
		return errors.New("a tree's depth cannot be negative")
	}
	return forest.CheckSize(t.task.Table.Features.Rows, len(t.task.Table.Target.Levels), cmp.Or(opts.Forest.Trees, forest.DefaultTrees))
}

func learnForest(_ context.Context, t *Task, opts Options, work fit.Options) (*Result, error) {
	if err := checkForest(t, opts); err != nil {
		return nil, err
	}
	data, trees := t.task.Table, cmp.Or(opts.Forest.Trees, forest.DefaultTrees)
	positive, err := data.PositiveClass(opts.Rules.Positive)
	if err != nil {
		return nil, err
	}
	e, votes := forest.Train(work.Budget.Context(), data.Features, data.Target, forest.Settings{
		Trees: trees, MaxDepth: opts.Forest.MaxDepth, MinLeaf: opts.Forest.MinLeaf, Seed: opts.Seed, Threads: opts.Threads,
		Grown: func() { work.Budget.Charge(fit.DefaultEffort / int64(trees)) },
	})
	e.Positive = max(positive, 0)
	m := &ensemble{Ensemble: e}
	r := &Result{
		Model: &Model{model: m}, Method: forestMethod, Status: BestSoFar, Size: e.Leaves(), Tested: int64(len(e.Trees)),
		Train: m.scoreVotes(votes.All, data.Target), Warnings: distinct(t.task.Warnings), Forest: &ForestResult{Trees: len(e.Trees), Leaves: e.Leaves()},
	}
	if s := m.scoreVotes(votes.OutOfBag, data.Target); s.Examples > 0 {
		r.Forest.OutOfBag = &s
	}
	if len(e.Trees) < trees {
		r.Warnings = append(r.Warnings, Message{Text: fmt.Sprintf("stopped after %d of %d trees", len(e.Trees), trees)})
	}
	if data.Groups != nil && opts.Folds == 0 {
		r.Warnings = append(r.Warnings, Message{Text: fmt.Sprintf("the out-of-bag score does not keep the groups of %q apart; --folds does", data.Groups.Name)})
	}
	return r, nil
}

// scoreVotes scores the rows that were given a class.
func (m *ensemble) scoreVotes(classes []int32, truth *table.Column) Score {
	var rows []int32
	var verdicts []decision.Verdict
	for row, class := range classes {
		if class != table.Missing {
			rows, verdicts = append(rows, int32(row)), append(verdicts, decision.Verdict{Class: m.Classes()[class]})
		}
	}
	tally := decision.NewTally(m.Target)
	tally.Add(verdicts, truth.Select(rows))
	return scoreOfTally(tally, m.positive())
}

// boundTo returns m as it reads the table of t. Only an ensemble changes.
func (m *Model) boundTo(t *Task) (*Model, error) {
	e, isEnsemble := m.model.(*ensemble)
	switch {
	case t == nil || t.rows == nil || isEnsemble && e.bound:
		return m, nil
	case isEnsemble:
		return remember(t, e, func() (*Model, error) {
			bound, err := e.bind(t.rows)
			return &Model{model: bound, inputs: m.inputs}, err
		})
	}
	if o := t.rows.ensemble; o.Features != nil || o.Classes != nil || o.Missing != nil || o.Threshold != nil {
		return nil, errors.New("--features, --classes, --missing and --threshold are for a forest, or a model of XGBoost, LightGBM or ONNX")
	}
	return m, nil
}

func (m *ensemble) bind(source *rows) (*ensemble, error) {
	o, e := source.ensemble, m.Ensemble
	switch classes := len(e.Classes()); {
	case o.Classes != nil && len(o.Classes) != classes:
		return nil, fmt.Errorf("--classes lists %d names, and the model has %d classes", len(o.Classes), classes)
	case len(slices.Compact(slices.Sorted(slices.Values(o.Classes)))) < len(o.Classes) || slices.Contains(o.Classes, ""):
		return nil, errors.New("--classes needs a different name for each class")
	case o.Threshold != nil && (classes != 2 || !(*o.Threshold >= 0 && *o.Threshold <= 1)):
		return nil, errors.New("--threshold is a probability from 0 to 1, for a model of two classes")
	case o.Classes != nil:
		e = e.Named(o.Classes)
	}
	bound := &ensemble{Ensemble: e, file: m.file, bound: true, options: o}
	if e.Trainer == forest.Educe && o.Features == nil {
		return bound, nil
	}
	reader, err := source.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	sheet, err := reader.Batch()
	if err != nil {
		return nil, err
	}
	others := append(slices.Clip(source.ignore), source.target)
	if bound.Ensemble, err = e.Bind(sheet, forest.Naming{Features: o.Features, Others: slices.DeleteFunc(others, func(name string) bool { return name == "" })}); err != nil {
		return nil, append(diag.List{diag.At(diag.Place{File: sheet.File}, "%v", err)}, reader.Warnings...)
	}
	bound.Target.Name = cmp.Or(source.target, bound.Target.Name)
	return bound, nil
}

// stream reads the rows of t as the features of m, followed by any more fields.
func (m *ensemble) stream(ctx context.Context, t *Task, more table.Schema, each func(*table.Sheet, *table.Table) error) ([]Message, error) {
	if t.rows == nil {
		return nil, errNeedsTable
	}
	checked, doubted := false, false
	warnings, err := t.rows.stream(ctx, slices.Concat(m.Schema, more), func(sheet *table.Sheet, typed *table.Table) error {
		if !checked {
			if err := m.Check(sheet, typed); err != nil {
				return diag.At(diag.Place{File: sheet.File}, "%v", err)
			}
		}
		if checked = true; m.options.Missing != nil {
			forest.Blank(typed.Columns[:len(m.Schema)], *m.options.Missing)
		}
		doubted = doubted || m.Doubts(typed)
		return each(sheet, typed)
	})
	return append(warnings, m.warnings(doubted)...), err
}

// warnings tell of choices made in reading the model's file, and of missing values that it may send the wrong way.
func (m *ensemble) warnings(doubted bool) (warnings []Message) {
	for _, text := range m.Warnings {
		warnings = append(warnings, Message{Text: text})
	}
	if doubted {
		warnings = append(warnings, Message{Text: "there are missing values, and this file may have lost where they go; " +
			"add the trainer's own predictions as a column, and check them with educe test --target COLUMN"})
	}
	return warnings
}

func (m *ensemble) scan(ctx context.Context, t *Task, each func(*table.Table) error) ([]Message, error) {
	return m.stream(ctx, t, nil, func(_ *table.Sheet, typed *table.Table) error { return each(typed) })
}

func (m *ensemble) scores(_ context.Context, rows *table.Table, opts Options) ([]float64, error) {
	return m.Scores(m.Inputs(rows), opts.Threads), nil
}

func (m *ensemble) answer(scores []float64) string {
	if threshold := m.options.Threshold; threshold == nil {
		return likeliest(scores, m.Classes())
	} else if scores[m.Positive] >= *threshold {
		return m.Classes()[m.Positive]
	}
	return m.Classes()[1-m.Positive]
}

func (m *ensemble) classify(ctx context.Context, rows *table.Table, opts Options) ([]string, error) {
	return answersOf(ctx, m, rows, opts)
}

func (m *ensemble) cuts(column string) []float64 {
	cuts, known := m.knownCuts.Load(column)
	if !known {
		cuts = m.Cuts(slices.IndexFunc(m.Schema, func(f table.Field) bool { return f.Name == column }))
		m.knownCuts.Store(column, cuts)
	}
	return cuts.([]float64)
}

func (m *ensemble) predicts() string    { return targetName(m.Target) }
func (m *ensemble) classes() []string   { return m.Classes() }
func (m *ensemble) target() table.Field { return m.Target }

func (m *ensemble) positive() string {
	if len(m.Classes()) != 2 {
		return ""
	}
	return m.Classes()[m.Positive]
}

func (m *ensemble) test(ctx context.Context, t *Task, opts Options) (Score, error) {
	if t.rows == nil && t.isTable() { // a fold of the table that m was learned from
		tally := decision.NewTally(m.Target)
		err := tallyRows(ctx, m, tally, t.task.Table.Features, t.task.Table.Target, opts)
		return scoreOfTally(tally, m.positive()), err
	}
	if m.Target.Name != "" || t.rows == nil {
		return testScorer(ctx, m, t, opts)
	}
	// The file does not name its target, but a table with just one column to spare does.
	reader, err := t.rows.open()
	if err != nil {
		return Score{}, err
	}
	reader.Close()
	spare := slices.DeleteFunc(slices.Clone(reader.Names), func(name string) bool { return m.Schema.Field(name) != nil })
	if len(spare) != 1 {
		return Score{}, errNoTarget
	}
	named := *m.Ensemble
	named.Target.Name = spare[0]
	s, err := testScorer(ctx, &ensemble{Ensemble: &named, bound: true, options: m.options}, t, opts)
	s.Warnings = append(s.Warnings, Message{Text: fmt.Sprintf("%q is taken as the truth, since the model reads every other column; --target names it", spare[0])})
	return s, err
}
