package compose

import (
	"context"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Program is a Prolog program with its task.
type Program struct {
	logic.Program
	Task     *task.Task
	MaxSteps int64
	// Explain explains a goal in some form, or the whole program if the goal is empty.
	Explain func(form, goal string) (*explain.Explanation, error)
}

// FromProgram makes a study of a Prolog program.
func FromProgram(ctx context.Context, p Program, o Options) (*Result, error) {
	m, err := newMaker(o)
	if err != nil {
		return nil, err
	}
	r := runner{ctx, p}
	switch o.Display {
	case "":
		return m.inWords(r)
	case "island":
		return m.island(r)
	case "fruit":
		return m.fruit(r)
	}
	return nil, fmt.Errorf("there is no display %q; choose island or fruit", o.Display)
}

// runner runs a program, and variants of it, on its background.
type runner struct {
	ctx context.Context
	Program
}

func (r runner) machine(p logic.Program) *prove.Machine {
	m := prove.NewMachine(r.Task.Background.With(p), r.MaxSteps)
	m.SetContext(r.ctx)
	return m
}

func (r runner) defines(p logic.Pred) bool {
	return slices.ContainsFunc(r.Clauses, func(c logic.Clause) bool { return c.Pred() == p })
}

// condition is a test of the background in the body of a clause.
type condition struct {
	logic.Term
	clause, literal int
}

// conditions lists those that a target depends on. A literal that finds a value for a later one is no test.
func (r runner) conditions(target logic.Pred) []condition {
	var found []condition
	seen := map[logic.Pred]bool{}
	var visit func(logic.Pred)
	visit = func(p logic.Pred) {
		if seen[p] {
			return
		}
		seen[p] = true
		for i, c := range r.Clauses {
			for j, goal := range c.Body {
				if called, _ := logic.PredOf(goal); c.Pred() != p || called.Name == "!" {
					continue
				} else if r.defines(called) {
					visit(called)
				} else if !feeds(c, j) {
					found = append(found, condition{goal, i, j})
				}
			}
		}
	}
	visit(target)
	return found
}

// feeds reports whether a literal of c brings in a variable that a later one uses.
func feeds(c logic.Clause, literal int) bool {
	before := slices.Collect(logic.Subterms(logic.Conjunction(append(slices.Clone(c.Body[:literal]), c.Head)...)))
	after := slices.Collect(logic.Subterms(logic.Conjunction(c.Body[literal+1:]...)))
	for t := range logic.Subterms(c.Body[literal]) {
		if v, ok := t.(logic.Var); ok && v != logic.Anonymous && !slices.Contains(before, t) && slices.Contains(after, t) {
			return true
		}
	}
	return false
}

// without returns the program of someone who ignores a condition.
func (r runner) without(c condition) *prove.Machine {
	weaker := r.Program.Program
	weaker.Clauses = slices.Clone(weaker.Clauses)
	clause := &weaker.Clauses[c.clause]
	clause.Body = slices.Delete(slices.Clone(clause.Body), c.literal, c.literal+1)
	return r.machine(weaker)
}

// stepper lists the calls to the background that a proof makes, up to the first that fails.
const stepper = `
'$steps'([], [], holds).
'$steps'([G|Gs], Calls, End) :- \+ \+ '$rule'(G, _), !, '$rule'(G, Body), append(Body, Gs, Next), '$steps'(Next, Calls, End).
'$steps'([G|Gs], [G|Calls], End) :- ( \+ G -> Calls = [], End = fails ; call(G), '$steps'(Gs, Calls, End) ).`

// walker returns a function that gives the calls to the background in the first proof of
// a goal. If there is none, it gives those of the attempt that got furthest, of which the last fails.
func (r runner) walker() func(goal logic.Term) (calls []logic.Term, holds bool) {
	extended := r.Program.Program
	extended.Clauses, _ = logic.ParseClauses("", stepper) // the text is fixed
	for _, c := range r.Clauses {
		extended.Clauses = append(extended.Clauses, logic.Clause{Head: logic.New("$rule", c.Head, logic.List(c.Body...))})
	}
	machine := r.machine(extended)
	return func(goal logic.Term) (calls []logic.Term, holds bool) {
		machine.Solve(logic.New("$steps", logic.List(goal), logic.Var("Calls"), logic.Var("End")), func(answer logic.Term) bool {
			attempt, _ := logic.Items(logic.Args(answer)[1])
			if holds = logic.Args(answer)[2] == logic.Atom("holds"); holds || len(attempt) > len(calls) {
				calls = attempt
			}
			return !holds
		})
		return calls, holds
	}
}
