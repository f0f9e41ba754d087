// Package window predicts whether teaching a program may help a person, by the
// cognitive window of Ai, Muggleton, Hocquette, Gromowski and Schmid (2021): a
// program must be small enough to take in, and cheaper to run than a solution
// from the primitives alone. It also proposes an order of lessons (lessons.go).
package window

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/cognition"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain/wording"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// Prediction is the effect expected of teaching a concept, against letting people study examples.
type Prediction string

// The two conditions are necessary for a benefit, and do not promise one.
const (
	MayHelp  Prediction = "may help"
	NoEffect Prediction = "no effect expected"
	MayHarm  Prediction = "may harm"
)

// These limits are far beyond what could be taught.
const maxClauses, maxPreds = 1000, 200

// Options steer an assessment. Only MaxSteps must be set.
type Options struct {
	// Capacity is the most clauses that the people to be taught can take in at once.
	Capacity int
	// Baseline, if not nil, solves the task from primitives alone. Otherwise such a program is learned.
	Baseline *logic.Program
	// Primitives, if not nil, are those that a learned baseline may use. Otherwise it uses as few as will do.
	Primitives []string
	MaxSteps   int64
	Threads    int
}

// Report is the window's verdict on a program.
type Report struct {
	Concepts []Concept `json:"concepts"`
	Capacity int       `json:"capacity"`
	Space    Space     `json:"space"`
	// Baseline is nil if there was no task to run on.
	Baseline   *Baseline  `json:"baseline,omitempty"`
	Lessons    []Lesson   `json:"lessons"`
	Sequences  []Sequence `json:"sequences"`
	Convention string     `json:"convention"`
	Caveat     string     `json:"caveat"`
}

// Space bounds the programs of n clauses by Metarules^n × Symbols^((1+BodyLiterals) n).
type Space struct {
	// Metarules counts those of the task, or else the shapes of the program's clauses.
	Metarules    int `json:"metarules"`
	Symbols      int `json:"symbols"`
	BodyLiterals int `json:"body_literals"`
	// Bound is the base-10 logarithm of that number where n is the capacity.
	Bound float64 `json:"log10_bound"`
}

func (s Space) log10(clauses int) float64 {
	return rounded(float64(clauses) * (math.Log10(float64(s.Metarules)) + float64(1+s.BodyLiterals)*math.Log10(float64(s.Symbols))))
}

func rounded(v float64) float64 { return math.Round(100*v) / 100 }

// Concept is the verdict on one named predicate.
type Concept struct {
	Predicate string `json:"predicate"`
	// Clauses counts its own and those of all that it calls, and Space is the base-10 logarithm of the programs of that size.
	Clauses int     `json:"clauses"`
	Space   float64 `json:"log10_space"`
	// Cost and BaselineCost are means over Queries questions. They are 0 where they were not measured.
	Cost         float64 `json:"cost"`
	BaselineCost float64 `json:"baseline_cost"`
	Queries      int     `json:"queries"`
	// AtLeast means that a count was given up, so that a cost is a lower bound.
	AtLeast    bool       `json:"at_least,omitempty"`
	Prediction Prediction `json:"prediction"`
	Because    string     `json:"because"`
}

// Assess judges each named predicate of p. Without a task, p is taken to use primitives alone.
func Assess(ctx context.Context, p logic.Program, t *task.Task, opts Options) (*Report, error) {
	s := newSyllabus(p, t, cmp.Or(opts.Capacity, cognition.Capacity))
	if t != nil && (len(p.Clauses) > maxClauses || len(s.Preds) > maxPreds) {
		return nil, fmt.Errorf("the window takes up to %d clauses and %d predicates; give it just the part that is to be taught", maxClauses, maxPreds)
	}
	r := &Report{Concepts: []Concept{}, Capacity: s.capacity, Space: s.space(t), Convention: cognition.Convention,
		Caveat: "Both conditions are necessary for a benefit, and not sufficient. They are a conjecture with thin evidence: only a study with people can show an effect."}
	r.Lessons, r.Sequences = s.plan()
	var own, base *cognition.Meter
	if t != nil {
		declared, err := declaredCosts(p, t)
		if err != nil {
			return nil, err
		}
		if r.Baseline, err = findBaseline(ctx, p, t, opts); err != nil {
			return nil, err
		}
		own, base = cognition.New(ctx, t.Background, p, opts.MaxSteps), cognition.New(ctx, t.Background, r.Baseline.program, opts.MaxSteps)
		own.Declared, base.Declared = declared, declared
	}
	for _, pred := range s.concepts {
		c := Concept{Predicate: pred.String(), Clauses: s.clausesOf(s.needs(pred)), Prediction: NoEffect,
			Because: "it tests the primitives directly, so it offers no shortcut"}
		c.Space = r.Space.log10(c.Clauses)
		if t != nil {
			c.compare(pred, t, own, base)
		}
		if c.Clauses > r.Capacity {
			c.Prediction, c.Because = MayHarm, fmt.Sprintf("it takes %d clauses, and people are taken to manage %d at once", c.Clauses, r.Capacity)
		}
		r.Concepts = append(r.Concepts, c)
	}
	return r, ctx.Err()
}

// compare measures both programs on the questions about pred, and predicts from their costs.
func (c *Concept) compare(pred logic.Pred, t *task.Task, own, base *cognition.Meter) {
	queries := own.Queries(t, pred)
	if c.Queries = len(queries); c.Queries == 0 {
		c.Because = "the task has no examples of it, so no shortcut can be shown"
		return
	}
	cost, complete := own.Mean(queries)
	if c.Cost, c.AtLeast = rounded(cost), !complete; !complete {
		c.Because = "running it by hand is too long to count, or does not end"
		return
	} else if base.Outline.Clauses[pred] == nil {
		c.Because = "the baseline does not define it, so no shortcut can be shown"
		return
	}
	baseline, complete := base.Mean(queries)
	c.BaselineCost, c.AtLeast = rounded(baseline), !complete
	if c.Because = "it is no cheaper to run than a solution from the primitives, so it offers no shortcut"; cost < baseline {
		c.Prediction, c.Because = MayHelp, fmt.Sprintf("it takes %s, and costs %s of what a solution from the primitives does", english.Count(c.Clauses, "clause"), english.Percent(cost/baseline))
	}
}

// declaredCosts reads the notes costs(Name/Arity, N).
func declaredCosts(p logic.Program, t *task.Task) (map[logic.Pred]int64, error) {
	notes, err := wording.Notes(p, t)
	costs := map[logic.Pred]int64{}
	for _, note := range slices.Backward(notes) {
		if args, ok := logic.Match(note.Term, "costs", 2); ok {
			shape, named := logic.Indicator(args[0])
			cost, _ := args[1].(logic.Int)
			if !named || cost < 1 || cost > math.MaxInt32 {
				return nil, diag.At(note.Place, "cannot read the note %.60s; write costs(board/9, 9)", logic.Format(note.Term))
			}
			costs[shape] = int64(cost)
		}
	}
	return costs, err
}

// primitivesOf lists what the clauses of a program call and do not define, control aside.
func primitivesOf(p logic.Program) (used []logic.Pred) {
	outline := derive.NewOutline(p)
	for _, c := range p.Clauses {
		for _, goal := range derive.Literals(c.Body...) {
			pred, ok := logic.PredOf(goal)
			control := pred.Arity == 0 && slices.Contains([]logic.Atom{"!", "true", "fail", "false"}, pred.Name)
			if ok && !control && (outline.Clauses[pred] == nil || outline.Stock(pred)) && !slices.Contains(used, pred) {
				used = append(used, pred)
			}
		}
	}
	return used
}

// vocabularyOf lists the primitives that the task offers, then any others that p uses. The task may be nil.
func vocabularyOf(p logic.Program, t *task.Task) (all []logic.Pred) {
	var offered []logic.Pred
	if t != nil {
		for _, m := range slices.Concat(t.Bias.Body, t.Bias.Primitives) {
			offered = append(offered, m.Pred)
		}
	}
	defined := derive.NewOutline(logic.Program{Clauses: p.Clauses}).Clauses
	for _, pred := range append(offered, primitivesOf(p)...) {
		if defined[pred] == nil && !slices.Contains(all, pred) {
			all = append(all, pred)
		}
	}
	return all
}

// AssessList judges the rule list of a table. Its closing default counts as no clause.
func AssessList(m *decision.Model, opts Options) *Report {
	var p logic.Program
	for _, r := range m.List.Rules {
		c := logic.Clause{Head: logic.New(logic.Atom(m.Target.Name), table.LevelTerm(r.Class))}
		for _, phrase := range r.Words(m.Schema) {
			c.Body = append(c.Body, logic.Atom(phrase))
		}
		p.Clauses = append(p.Clauses, c)
	}
	if p.Clauses == nil {
		p.Clauses = []logic.Clause{{Head: logic.New(logic.Atom(m.Target.Name), table.LevelTerm(m.List.Default))}}
	}
	r, _ := Assess(context.Background(), p, nil, opts) // without a task nothing can fail
	return r
}
