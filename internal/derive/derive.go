// Package derive walks through a program's clauses a literal at a time, in
// Prolog's order, with cut and negation. The prover answers each literal, so a
// walk only watches: it is how a proof is traced and how its cost is counted.
package derive

import (
	"context"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// ruleTable is the predicate through which the machine matches a goal with the heads of the rules.
const ruleTable = "$rule"

// Walker walks one program. It belongs to one goroutine.
type Walker struct {
	// DB is the background with the program loaded.
	*prove.DB
	Outline *Outline
	Machine *prove.Machine

	rules       []*Rule
	call, table prove.Value
}

// New returns a walker whose calls to the prover may each take maxSteps.
func New(ctx context.Context, background *prove.DB, p logic.Program, maxSteps int64) *Walker {
	w := &Walker{Outline: NewOutline(p), call: background.Atom("call"), table: background.Atom(ruleTable)}
	p.Library = slices.Clip(p.Library)
	for _, pred := range w.Outline.Preds {
		for i, c := range w.Outline.Clauses[pred] {
			r := newRule(c, i+1)
			instance := logic.New("instance", append([]logic.Term{logic.Var("$head")}, r.literals...)...)
			p.Library = append(p.Library, logic.Clause{
				Head: logic.New(ruleTable, logic.Var("$head"), logic.Int(len(w.rules)), instance),
				Body: []logic.Term{logic.New("=", logic.Var("$head"), c.Head)},
			})
			w.rules = append(w.rules, r)
		}
	}
	w.DB = background.With(p)
	w.Machine = prove.NewMachine(w.DB, maxSteps)
	w.Machine.SetContext(ctx)
	return w
}

// Own reports whether goal calls a predicate of the program, so that it can be walked.
func (w *Walker) Own(goal prove.Value) bool {
	kind := w.Kind(goal)
	return (kind == prove.AtomKind || kind == prove.CompoundKind) && w.Outline.Clauses[w.Pred(goal)] != nil
}

// Ask yields the prover's answers to a canonical goal until yield returns false. An error makes the outcome Undecided.
func (w *Walker) Ask(goal prove.Value, yield func(answer prove.Value) bool) prove.Outcome {
	outcome := w.Machine.Answers(w.call, []prove.Value{goal}, func(args []prove.Value) bool { return yield(args[0]) })
	if w.Machine.LastError() != nil {
		return prove.Undecided
	}
	return outcome
}

// Attempt is one way through a rule, as far as it has gone.
type Attempt struct {
	Rule *Rule
	// Committed means that it has passed a cut.
	Committed bool

	instance prove.Value // the head and the rule's literals, with the values found so far
	fresh    int         // the least number that no variable has
	last     *trail
}

// trail lists the literals passed, the latest first.
type trail struct {
	literal      int
	call, answer prove.Value
	before       *trail
}

// Step is a literal of an Attempt: as it was called, as it was answered, and as it stands now. All are canonical.
type Step struct{ Call, Answer, Goal prove.Value }

// Miss is an Attempt that has met a literal with no answer.
type Miss struct {
	Attempt
	Goal prove.Value
	// Because, if Goal is a negation, holds the literals that proved what it denies.
	Because []Step
	// Left lists the goals of the body after the one that holds Goal.
	Left []logic.Term
}

func (w *Walker) literal(a Attempt, i int) prove.Value {
	_, parts := w.Split(a.instance)
	return w.direct(parts[1+i])
}

// Head returns the head of a's rule as it stands now, canonical.
func (w *Walker) Head(a Attempt) prove.Value {
	_, parts := w.Split(a.instance)
	return w.Canonical(parts[0])
}

// Steps lists the literals that a has passed. A negation is given as it was called.
func (w *Walker) Steps(a Attempt) (steps []Step) {
	for t := a.last; t != nil; t = t.before {
		step := Step{t.call, t.answer, t.answer}
		if _, negation := Negated(a.Rule.literals[t.literal]); !negation {
			step.Goal = w.Canonical(w.literal(a, t.literal))
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}

// Flow says how a walk goes on.
type Flow uint8

const (
	// Next backtracks as Prolog would.
	Next Flow = iota
	// NextRule gives up the other ways through this rule.
	NextRule
	// Stop ends the walk.
	Stop
	// cut gives up the choices before a cut, and undecided ends a walk that cannot go on.
	cut
	undecided
)

// Visitor watches a walk. Only Proved must be set.
type Visitor struct {
	// Skips reports whether to pass over a rule whose head fits.
	Skips func(*Rule) bool
	// Solve answers a literal in place of Walker.Ask.
	Solve  func(goal prove.Value, yield func(answer prove.Value) bool) prove.Outcome
	Proved func(Attempt) Flow
	// Missed is not told of a literal that only chooses a branch, or that is inside a negation.
	Missed func(Miss) Flow
}

// Walk tries the rules for a canonical goal. It returns false if a literal was undecided, which ends the walk.
func (w *Walker) Walk(goal prove.Value, v Visitor) bool {
	if v.Solve == nil {
		v.Solve = w.Ask
	}
	var fitting []Attempt
	outcome := w.Machine.Answers(w.table, []prove.Value{goal, prove.Unbound, prove.Unbound}, func(args []prove.Value) bool {
		a := Attempt{Rule: w.rules[w.IntOf(args[1])], instance: args[2]}
		w.mapVars(a.instance, func(x prove.Value) prove.Value { a.fresh = max(a.fresh, int(w.IntOf(x))+1); return x })
		fitting = append(fitting, a)
		return true
	})
	for _, a := range fitting {
		if v.Skips != nil && v.Skips(a.Rule) {
			continue
		}
		switch (walk{w, &v, false, nil}).all(a.Rule.body.parts, a.Rule.Body, a, v.Proved) {
		case undecided:
			return false
		case Stop, cut:
			return true
		}
	}
	return outcome != prove.Undecided
}

// walk is a place in a body.
type walk struct {
	*Walker
	visitor *Visitor
	quiet   bool         // a failure here is not the rule's
	left    []logic.Term // see Miss
}

// all runs parts in turn, and then then. The goals are given only for the outermost conjunction.
func (w walk) all(parts []part, goals []logic.Term, a Attempt, then func(Attempt) Flow) Flow {
	if len(parts) == 0 {
		return then(a)
	} else if len(goals) > 0 {
		goals = goals[1:]
		w.left = goals
	}
	return w.run(parts[0], a, func(a Attempt) Flow { return w.all(parts[1:], goals, a, then) })
}

func (w walk) run(p part, a Attempt, then func(Attempt) Flow) Flow {
	switch p.kind {
	case cutPart:
		a.Committed = true
		if flow := then(a); flow >= Stop {
			return flow
		}
		return cut
	case andPart:
		return w.all(p.parts, nil, a, then)
	case orPart:
		if flow := w.run(p.parts[0], a, then); flow != Next {
			return flow
		}
		return w.run(p.parts[1], a, then)
	case ifPart, notPart:
		return w.test(p, a, then)
	}
	goal := w.literal(a, p.literal)
	call, flow := w.Canonical(goal), Next
	outcome := w.visitor.Solve(call, func(answer prove.Value) bool {
		passed := a
		passed.last = &trail{p.literal, call, answer, a.last}
		flow = then(w.bound(passed, goal, answer))
		return flow == Next
	})
	switch {
	case flow != Next:
		return flow
	case outcome == prove.Undecided:
		return undecided
	case outcome == prove.False:
		return w.miss(Miss{Attempt: a, Goal: call})
	}
	return Next
}

// test runs the first of p's parts to its first answer, and goes on as a negation or an if-then-else does.
func (w walk) test(p part, a Attempt, then func(Attempt) Flow) Flow {
	inner, start := w, a
	if p.kind == notPart {
		start.last = nil
	}
	inner.quiet = w.quiet || len(p.parts) != 2
	var first *Attempt
	flow := inner.run(p.parts[0], start, func(found Attempt) Flow {
		found.Committed, first = a.Committed, &found
		return cut
	})
	switch {
	case flow == Stop || flow == undecided:
		return flow
	case first != nil && p.kind == ifPart:
		return w.run(p.parts[1], *first, then)
	case len(p.parts) == 2:
		return Next
	}
	denial := w.Canonical(w.literal(a, p.literal))
	if first != nil {
		return w.miss(Miss{Attempt: a, Goal: denial, Because: w.Steps(*first)})
	}
	if a.last = (&trail{p.literal, denial, denial, a.last}); p.kind == notPart {
		return then(a)
	}
	return w.run(p.parts[2], a, then)
}

func (w walk) miss(m Miss) Flow {
	if w.quiet || w.visitor.Missed == nil {
		return Next
	}
	m.Left = w.left
	return w.visitor.Missed(m)
}
