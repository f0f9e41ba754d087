// Package search learns the cheapest program that a bias allows.
//
// It completes the bias, and widens it by stages while nothing fits (stage.go).
// Each stage is searched for an exact fit and, where noise is allowed, for a
// shorter program with exceptions (attempt.go). The searches take turns
// (schedule.go), and one judge ranks all that they find (judge.go).
package search

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/infer"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// learner is one run of the search.
type learner struct {
	// Survey is the task with its bias completed. Where it had no negatives, random atoms may stand in for them.
	*infer.Survey
	opts  fit.Options
	memo  *prove.Memo
	judge judge
	// directed is the bias with directions for the targets that are functions, and building lists those that build a term.
	directed task.Bias
	building []logic.Pred
	// structured means that the examples hold lists or other compound terms, or are of a computed function, which usually calls for recursion.
	structured bool
	// graph means that a relation leads from one thing of a target's type to another, so that recursion could follow it.
	graph bool
	// declared means that the user listed the body predicates, and madeNegatives that the user gave no negative.
	declared, madeNegatives bool

	stages   []*stage
	attempts []*attempt
	best     candidate
	// runnersUp are the latest programs that were the best for a while.
	runnersUp []candidate
	// improvedAt is the work done when the best program last became clearly better.
	improvedAt int64
	patience   int64         // the work after which the bias is widened
	obstacle   *diag.Message // the limit that keeps out a program that fits
	unlisted   []prove.Value // see unlabelled
	// hopeless means that the background says nothing of the positives.
	hopeless bool
	// struck means that a rule fell short of the bias's Acceptance, and severity is the factor that this has put on covered negatives.
	struck   bool
	severity float64
}

// candidate is a program and how it does.
type candidate struct {
	tally
	program logic.Program
	// rules has the body of each clause if the program is flat.
	rules    []rule
	from     *attempt // nil for the empty program
	sharp    bool     // its thresholds have been moved to the best cuts
	repaired *stage   // whose literals have been tried on its rules
}

// rule is a clause in the terms of its space.
type rule struct {
	*space.Space
	body space.Body
}

// Learn returns the cheapest program that it finds for the targets of t.
func Learn(t *task.Task, opts fit.Options) (fit.Result, error) {
	if t.Percepts != nil {
		return fit.Result{}, errors.New("the method search cannot read images or vectors; use --method gradient")
	}
	if len(opts.Library.Clauses) > 0 {
		t = t.Knowing(opts.Library)
	}
	l := newLearner(t, opts)
	defer l.close()
	l.search()
	l.breakTies()
	result := l.result()
	result.Program = fit.Carrying(result.Program, opts.Library)
	result.Figures = append(result.Figures, l.assumptions(t)...)
	if opts.Alternatives > 0 && result.Status != fit.None {
		result.Figures = append(result.Figures, l.alternatives()...)
	}
	result.Warnings = slices.Concat(l.leftOut(), l.errors(), l.diagnose())
	return result, nil
}

func newLearner(t *task.Task, opts fit.Options) *learner {
	ctx := opts.Budget.Context()
	l := &learner{Survey: infer.Complete(ctx, t, opts.Strict, opts.MaxSteps), opts: opts}
	l.memo = prove.NewMemo(ctx, l.Background, opts.MaxSteps)
	l.declared, l.madeNegatives = len(t.Bias.Body) > 0, len(t.Neg) == 0
	l.judge = l.chooseJudge()
	l.best.missed = len(l.Pos)
	l.findFunctions()
	l.graph = slices.ContainsFunc(l.Bias.Body, func(m task.Mode) bool {
		ofType := func(a task.Arg) bool { return a.Type == m.Args[0].Type }
		return m.Arity == 2 && ofType(m.Args[1]) && slices.ContainsFunc(l.Bias.Heads[0].Args, ofType)
	})
	l.structured = l.structured || slices.ContainsFunc(l.Pos[:min(len(l.Pos), 16)], func(atom prove.Value) bool {
		_, args := l.Background.Split(atom)
		return slices.ContainsFunc(args, func(v prove.Value) bool { return l.Background.Kind(v) == prove.CompoundKind })
	})
	l.stages, l.patience = l.plan(), inferredPatience
	if l.declared {
		l.patience = declaredPatience
	}
	return l
}

func (l *learner) close() {
	for _, a := range l.attempts {
		a.close()
	}
}

// offer keeps c if it is the best program yet.
func (l *learner) offer(c candidate) {
	c = l.acceptable(c)
	gain := l.rank(l.best) - l.rank(c)
	switch {
	case len(c.program.Clauses) == 0:
		return
	case l.best.from == nil && l.judge.showsAny():
	case gain == 0 && l.opts.Comprehensible && l.burden(c) >= l.burden(l.best):
		return
	case gain < 0, gain == 0 && c.from != l.best.from:
		return
	}
	if gain > l.judge.step() || l.best.from == nil {
		l.improvedAt = l.opts.Budget.Used()
	}
	if l.opts.Alternatives > 0 && l.best.from != nil {
		l.runnersUp = append([]candidate{l.best}, l.runnersUp[:min(len(l.runnersUp), 15)]...)
	}
	l.best = c
	if l.opts.Progress != nil {
		l.opts.Progress(fit.Result{Program: c.program, Status: fit.BestSoFar, Cost: l.judge.reported(c.tally)})
	}
}

// rank is the cost of c with its handicaps.
func (l *learner) rank(c candidate) float64 {
	rank := l.judge.cost(c.tally) + l.outputBits(c)
	if c.from != nil && c.from.stage != l.stages[0] {
		rank += l.judge.handicap()
	}
	return rank
}

// flatCandidate returns the program of these rules.
func flatCandidate(rules []rule, missed, wrong int, from *attempt) candidate {
	c := candidate{tally: tally{missed: missed, wrong: wrong}, rules: rules, from: from}
	for _, r := range rules {
		c.program.Clauses = append(c.program.Clauses, r.Clause(r.body))
		c.size += 1 + len(r.body)
		for _, literal := range r.body {
			c.constants += r.Symbol(literal).Bits
		}
	}
	return c
}

func (l *learner) result() fit.Result {
	r := fit.Result{Program: l.best.program, Status: fit.BestSoFar, Cost: l.judge.reported(l.best.tally)}
	if r.Errors = l.best.missed; !l.madeNegatives {
		r.Errors += l.best.wrong
	}
	r.LowerBound = min(r.Cost, l.judge.reported(tally{size: 2}))
	switch {
	case l.best.from == nil:
		r.Status = fit.None
	case l.optimal() && len(l.Slow) == 0 && !l.struck:
		r.Status, r.LowerBound = fit.Optimal, r.Cost
	}
	for _, a := range l.attempts {
		r.Tested += a.tested()
	}
	return r
}

// errors returns one error that the background raised for each place in it.
func (l *learner) errors() (messages []diag.Message) {
	for _, a := range l.attempts {
		for _, f := range a.flats {
			messages = append(messages, f.Errors()...)
		}
		if a.calls != nil {
			messages = append(messages, a.calls.Errors()...)
		}
	}
	// A comparison that the search added itself may meet a term that is no number, through a predicate with no types.
	messages = slices.DeleteFunc(messages, func(m diag.Message) bool { return m.Place.File == "" && len(l.stages) > 1 && l.stages[1].opened })
	// Types that were guessed let through calls that the user would never make.
	if !l.declared && l.best.from != nil && l.fits() {
		messages = slices.DeleteFunc(messages, func(m diag.Message) bool { return strings.Contains(m.Text, ", which expected ") })
	}
	slices.SortFunc(messages, func(a, b diag.Message) int { return cmp.Compare(a.Error(), b.Error()) })
	return slices.CompactFunc(messages, func(a, b diag.Message) bool { return a.Place == b.Place })
}
