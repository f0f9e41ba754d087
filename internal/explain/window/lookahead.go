package window

// Looking ahead is how one plays a game knowing only its rules, and it needs a
// negation that the other learners do not put on invented predicates. This file
// searches the programs of MIGO's two metarules (Muggleton and Hocquette, 2019):
//
//	P(A, B) :- Q(A, B), R(B).
//	P(A, B) :- Q(A, B), \+ R(B, _).
//
// Each clause defines a new relation from earlier ones, whose results are remembered for each state.

import (
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// maxNewClauses bounds the clauses added for one target.
	maxNewClauses = 3
	// stateWork is the work of finding the results of one relation for one state.
	stateWork = 40
)

// relation is a primitive of one or two arguments, or else those results of move that pass: that have test, or have no result under reply.
type relation struct {
	name              logic.Atom
	arity             int
	move, test, reply *relation
	results           map[prove.Value][]prove.Value
}

type game struct {
	*task.Task
	machine      *prove.Machine
	budget       *fit.Budget
	moves, tests []*relation
}

// lookAhead returns a program that fits every example of t, a lesson at a time.
func lookAhead(t *task.Task, primitives []logic.Pred, budget *fit.Budget, maxSteps int64) (p logic.Program, ok bool) {
	g := &game{Task: t, machine: prove.NewMachine(t.Background, maxSteps), budget: budget}
	g.machine.SetContext(budget.Context())
	unfit := func(atom prove.Value) bool { return t.Background.Pred(atom).Arity != 2 || !t.Background.Ground(atom) }
	if len(t.Neg) == 0 || slices.ContainsFunc(t.Pos, unfit) || slices.ContainsFunc(t.Neg, unfit) {
		return p, false
	}
	for _, pred := range primitives {
		r := &relation{name: pred.Name, arity: pred.Arity, results: map[prove.Value][]prove.Value{}}
		if pred.Arity == 1 {
			g.tests = append(g.tests, r)
		} else if pred.Arity == 2 {
			g.moves = append(g.moves, r)
		}
	}
	for _, lesson := range t.Curriculum {
		known, found := len(g.moves), false
		for clauses := 1; clauses <= maxNewClauses && !found; clauses++ {
			found = g.extend(lesson[0], clauses)
		}
		if !found {
			return p, false
		}
		fresh := g.moves[known:]
		for i, r := range fresh {
			r.name = logic.Atom(fmt.Sprintf("%s_%d", lesson[0].Name, len(fresh)-1-i))
		}
		fresh[len(fresh)-1].name = lesson[0].Name
		for _, r := range slices.Backward(fresh) {
			p.Clauses = append(p.Clauses, r.clause())
		}
	}
	return p, true
}

// extend adds so many relations, of which the last fits the examples of target.
func (g *game) extend(target logic.Pred, clauses int) bool {
	known := slices.Clip(g.moves)
	for _, move := range slices.Backward(known) {
		for _, check := range slices.Concat(g.tests, known) {
			r := &relation{arity: 2, move: move, test: check, results: map[prove.Value][]prove.Value{}}
			if check.arity == 2 {
				r.test, r.reply = nil, check
			}
			if g.moves = append(known, r); g.budget.Spent() {
				break
			} else if clauses == 1 && g.fits(r, target) || clauses > 1 && g.extend(target, clauses-1) {
				return !g.budget.Spent()
			}
		}
	}
	g.moves = known
	return false
}

func (g *game) fits(r *relation, target logic.Pred) bool {
	all := func(examples []prove.Value, wanted bool) bool {
		return !slices.ContainsFunc(examples, func(atom prove.Value) bool {
			_, args := g.Background.Split(atom)
			return g.Background.Pred(atom) == target && slices.Contains(g.resultsOf(r, args[0]), args[1]) != wanted
		})
	}
	return all(g.Pos, true) && all(g.Neg, false)
}

// resultsOf returns the states that r leads to from one state. A test that holds leads to the state itself.
func (g *game) resultsOf(r *relation, state prove.Value) []prove.Value {
	results, known := r.results[state]
	if known || g.budget.Spent() {
		return results
	}
	before := g.machine.Steps()
	if r.move == nil {
		g.machine.Answers(g.Background.Atom(string(r.name)), []prove.Value{state, prove.Unbound}[:r.arity], func(args []prove.Value) bool {
			results = append(results, args[r.arity-1])
			return len(results) < prove.MaxAnswers
		})
		g.budget.Charge(g.machine.Steps() - before)
	} else {
		for _, next := range g.resultsOf(r.move, state) {
			if r.test != nil && g.resultsOf(r.test, next) != nil || r.reply != nil && g.resultsOf(r.reply, next) == nil {
				results = append(results, next)
			}
		}
	}
	g.budget.Charge(stateWork)
	r.results[state] = results
	return results
}

func (r *relation) clause() logic.Clause {
	a, b := logic.Var("A"), logic.Var("B")
	c := logic.Clause{Head: logic.New(r.name, a, b), Body: []logic.Term{logic.New(r.move.name, a, b), nil}}
	if r.test != nil {
		c.Body[1] = logic.New(r.test.name, b)
	} else {
		c.Body[1] = logic.New(`\+`, logic.New(r.reply.name, b, logic.Anonymous))
	}
	return c
}
