package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/rulelist"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/rulepage"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// TableKind is the Kind of rules that predict a column of a table.
const TableKind = "table"

// RuleOptions steer the learning of rules from a table. The zero value is the default for each.
type RuleOptions struct {
	// Positive names the class of interest. With two classes the default is "yes" in any spelling, or else the rarer.
	Positive string
	// Costs says how many ordinary errors it is worth to miss a row of a class. The key "" is the positive class.
	Costs map[string]float64
	// MaxRules and MaxConditions bound the whole model.
	MaxRules, MaxConditions int
	// Curve also learns shorter models, for the plot in Result.WriteHTML.
	Curve bool
	// NoHeldOut saves the time of the held-out score.
	NoHeldOut bool
}

// check refuses options that would otherwise be ignored in silence.
func (o RuleOptions) check(t *Task) error {
	if !t.isTable() && (o.Positive != "" || o.Costs != nil || o.MaxRules != 0 || o.MaxConditions != 0 || o.Curve) {
		return errors.New("--positive, --cost, --max-rules, --max-conditions and --html apply only to a table")
	}
	return nil
}

// TableResult is what Learn adds for the rules of a table.
type TableResult struct {
	// Rules and Conditions count what a reader sees. A set of k values is k conditions, and the default is no rule.
	Rules, Conditions int
	// HeldOut scores rows by rules that were learned without them, and HeldOutBy says which rows. It may be nil.
	HeldOut   *Score
	HeldOutBy string
	// Leaks are columns that each give the target away alone, and WithoutLeaks scores the best rules on the others.
	Leaks        []string
	WithoutLeaks *Score
	// Related is nil unless the table came with others, or from a database.
	Related *RelatedResult

	page rulepage.Page
}

// Confusion counts the rows of a table by their class and the one predicted.
type Confusion struct {
	Classes []string `json:"classes"`
	// Counts is indexed by the true class, then the predicted one.
	Counts [][]int `json:"counts"`
	// Positive is the class that TP, Precision and the like are about. If it is empty, they are 0.
	Positive string `json:"positive,omitempty"`
	// Baseline is the accuracy of always giving Guess, the commonest class.
	Guess    string  `json:"guess"`
	Baseline float64 `json:"baseline"`
}

// tableRules is a model of TableKind.
type tableRules struct{ *decision.Model }

const rulesMethod = "search"

func tableKind() kind {
	return kind{
		methods: []string{rulesMethod},
		learns:  func(t *Task, _ Options) bool { return t.isTable() },
		learn:   learnRules,
		split:   splitRows,
		open: func(path string, data []byte) (model, error) {
			if !decision.IsModel(data) {
				return nil, nil
			}
			m, err := relate.Parse(path, string(data))
			return tableRules{m}, err
		},
	}
}

func (tableRules) kind() string { return TableKind }

func (m tableRules) String() string { return relate.Program(m.Model).String() }

func learnRules(_ context.Context, t *Task, opts Options, work fit.Options) (*Result, error) {
	if opts.Method != learn.Auto && opts.Method != rulesMethod {
		return nil, fmt.Errorf("the method %s cannot learn from a table", opts.Method)
	}
	found, err := rulelist.FromTask(t.task.Table, opts.ruleSettings(t), work)
	if err != nil {
		return nil, err
	}
	return rulesResult(t.task, found), nil
}

func (opts Options) ruleSettings(t *Task) rulelist.Settings {
	o := opts.Rules
	return rulelist.Settings{
		Positive: o.Positive, Costs: o.Costs, MaxRules: max(o.MaxRules, 0), MaxConditions: max(o.MaxConditions, 0), MaxTests: max(opts.MaxBody, 0),
		Curve: o.Curve, NoHeldOut: o.NoHeldOut || t.rows == nil, // such a task is itself a fold
	}
}

func rulesResult(t *task.Task, found *rulelist.Outcome) *Result {
	m, data := tableRules{found.Model}, t.Table
	train := m.List.Tally(data.Features, data.Target)
	r := &Result{
		Model: &Model{model: m}, Method: rulesMethod, Status: BestSoFar, Size: m.Program.Size(),
		Cost: found.Cost, Tested: found.Tested, Train: m.scoreOf(train, true), Warnings: distinct(t.Warnings, found.Warnings),
		Table: &TableResult{Rules: len(found.Rules), Conditions: found.Size()},
	}
	if found.HeldOut != nil {
		r.Table.HeldOut, r.Table.HeldOutBy = new(m.scoreOf(found.HeldOut, false)), found.HeldOutBy
	}
	if leak := found.Leak; leak != nil {
		without := tableRules{leak.Without}
		r.Table.Leaks, r.Table.WithoutLeaks = leak.Columns, new(without.scoreOf(without.List.Tally(data.Features, data.Target), true))
	}
	r.Table.page = rulepage.Page{Task: t, Outcome: found, Warnings: r.Warnings}
	return r
}

// WriteHTML writes a self-contained page about the rules of a table.
func (r *Result) WriteHTML(w io.Writer) error {
	if r.Table == nil {
		return errors.New("only the rules of a table have an HTML report")
	}
	return r.Table.page.Write(w)
}

func splitRows(t *Task, k int, seed uint64) (iter.Seq2[*Task, *Task], error) {
	data := t.task.Table
	foldOf, folds := data.Folds(k, seed)
	if folds < k {
		return nil, fmt.Errorf("%d folds need as many rows, or groups of rows; there are %d", k, folds)
	}
	return func(yield func(train, test *Task) bool) {
		for fold := range k {
			train, test := task.Split(foldOf, fold)
			if !yield(&Task{task: &task.Task{Table: data.Select(train)}}, &Task{task: &task.Task{Table: data.Select(test)}}) {
				return
			}
		}
	}, nil
}

var errNotTable = errors.New("this model holds the rules of a table, so it needs a table to run on")

func (m tableRules) test(ctx context.Context, t *Task, opts Options) (Score, error) {
	if t.rows == nil && t.isTable() { // a fold of the table that m was learned from
		return m.scoreOf(m.List.Tally(t.features(m.Schema), t.task.Table.Target), true), nil
	} else if t.rows == nil {
		return Score{}, errNotTable
	}
	target := m.Target
	target.Name = cmp.Or(t.rows.target, target.Name)
	if s, done, err := m.testInEngine(ctx, t.rows, target); done || err != nil {
		return s, err
	}
	tally, needs, all := decision.NewTally(target), m.Needs(), 0
	warnings, err := t.rows.stream(ctx, append(slices.Clip(needs), target), func(_ *table.Sheet, typed *table.Table) error {
		truth := typed.Columns[len(needs)]
		verdicts, err := m.Predict(ctx, &table.Table{Columns: typed.Columns[:len(needs)], Rows: typed.Rows}, opts.MaxSteps)
		tally.Add(verdicts, truth)
		all += typed.Rows
		return err
	})
	if err != nil {
		return Score{}, err
	}
	return m.scoreOf(tally, true).ofRows(all, target.Name, warnings)
}

// ofRows gives the score of a table its warnings, and refuses it if none of all its rows had a value for the target.
func (s Score) ofRows(all int, target string, warnings []Message) (Score, error) {
	if s.Warnings = warnings; s.Examples == 0 {
		return Score{}, fmt.Errorf("no row has a value for %q, so there is nothing to test on; educe apply predicts it", target)
	} else if s.Examples < all {
		s.Warnings = append(s.Warnings, Message{Text: fmt.Sprintf("rows with no value for %q (%d) are left out", target, all-s.Examples)})
	}
	return s, nil
}

// scoreOf puts a tally in its public form, with each rule's counts if the tally is of m's own rules.
func (m tableRules) scoreOf(tally *decision.Tally, own bool) Score {
	s := scoreOfTally(tally, m.Positive)
	for i, text := range m.Sentences() {
		if right, wrong := tally.OfRule(i); own {
			s.Rules = append(s.Rules, RuleScore{Text: text, Right: right, Wrong: wrong})
		}
	}
	return s
}

func scoreOfTally(tally *decision.Tally, positive string) Score {
	s := Score{Undecided: tally.Unanswered}
	s.Right, s.Examples = tally.Totals()
	if positive != "" {
		both, actual, predicted := tally.Of(positive)
		s.TP, s.FN, s.FP, s.TN = both, actual-both, predicted-both, s.Examples-s.Undecided-actual-predicted+both
	}
	guess, baseline := tally.Baseline()
	s.Confusion = &Confusion{tally.Classes, tally.Counts, positive, guess, baseline}
	return s.rated()
}
