// Package cognition measures what a program costs a person to run, after Ai,
// Muggleton, Hocquette, Gromowski and Schmid (2021): the symbols in all the
// atoms that pass through the mind on the way to the first answer.
package cognition

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Convention states how cost is counted.
const Convention = "An atom costs 1 and its arguments. A variable costs 1, a constant its characters, and a compound term 1 and its arguments. " +
	"Goals run in Prolog's order up to the first answer. Each call and each answer adds its atom, and running out of answers adds 1. " +
	"Primitives are not looked into, and negation adds nothing of its own."

// Capacity is the most clauses that people took in at once in the Island Game.
const Capacity = 4

const (
	// maxCalls bounds the calls counted for one query, and maxNesting those that are open at once.
	maxCalls, maxNesting = 100_000, 5_000
	// maxQueries is how many examples a mean is taken over.
	maxQueries = 64
	// dearest keeps the cost of a term with many shared parts from overflowing.
	dearest = 1 << 40
)

// Meter measures one program. It belongs to one goroutine.
type Meter struct {
	*derive.Walker
	// Declared gives the cost of every term of some name and arity, in place of the count.
	Declared map[logic.Pred]int64
	// Calls counts those of all queries so far.
	Calls int64

	tabled []logic.Pred
	terms  map[prove.Value]int64

	cost, limit int64
	nesting     int
	// remembered holds the calls to tabled predicates so far, and open those that are being worked out.
	remembered, open map[prove.Value]bool
	// circles says that an open call is looked up. Otherwise it fails, as going round in a circle.
	circles bool
}

// New returns a meter for p beside a background. Each call to a primitive may take maxSteps.
func New(ctx context.Context, background *prove.DB, p logic.Program, maxSteps int64) *Meter {
	return &Meter{Walker: derive.New(ctx, background, p, maxSteps), tabled: p.Tabled, terms: map[prove.Value]int64{}}
}

// Atom returns the cost of one atom.
func (m *Meter) Atom(atom prove.Value) int64 {
	_, args := m.Split(atom)
	cost := int64(1)
	for _, arg := range args {
		cost = min(cost+m.term(arg), dearest)
	}
	return cost
}

func (m *Meter) term(v prove.Value) int64 {
	cost, known := m.terms[v]
	if known {
		return cost
	}
	switch m.Kind(v) {
	case prove.VarKind:
		cost = 1
	case prove.CompoundKind:
		if cost, known = m.Declared[m.Pred(v)]; !known {
			cost = m.Atom(v)
		}
	default:
		cost = int64(utf8.RuneCountInString(logic.Style{}.Format(m.Term(v))))
	}
	m.terms[v] = cost
	return cost
}

// Cost returns what it costs to find the first answer to a query, or that there
// is none. If the count had to be given up, it is false, and the cost is a lower bound.
func (m *Meter) Cost(query prove.Value) (int64, bool) {
	m.cost, m.limit = 0, m.Calls+maxCalls
	run := func(circles bool) prove.Outcome {
		m.remembered, m.open, m.circles = map[prove.Value]bool{}, map[prove.Value]bool{}, circles
		return m.solve(query, func(prove.Value) bool { return false })
	}
	outcome := run(false)
	// Only left recursion needs the answers of a call from within itself.
	if outcome == prove.False && m.tabled != nil && m.Ask(query, func(prove.Value) bool { return false }) == prove.True {
		outcome = run(true)
	}
	return m.cost, outcome != prove.Undecided
}

// Mean returns the mean cost of some queries. If it is false, that is a lower bound.
func (m *Meter) Mean(queries []prove.Value) (float64, bool) {
	var sum float64
	complete := true
	for i := 0; i < len(queries) && complete; i++ {
		var cost int64
		cost, complete = m.Cost(queries[i])
		sum += float64(cost)
	}
	return sum / float64(max(1, len(queries))), complete
}

// solve runs a goal and counts its cost. A call to a tabled predicate is worked out once, and after that looked up like a primitive.
func (m *Meter) solve(goal prove.Value, yield func(prove.Value) bool) prove.Outcome {
	if m.Calls++; m.Calls > m.limit || m.nesting > maxNesting {
		return prove.Undecided
	}
	m.cost += m.Atom(goal)
	m.nesting++
	defer func() { m.nesting-- }()
	outcome, wanted := prove.False, true
	answered := func(answer prove.Value) bool {
		m.cost += m.Atom(answer)
		outcome, wanted = prove.True, yield(answer)
		return wanted
	}
	switch {
	case m.open[goal] && !m.circles:
	case !m.Own(goal) || m.remembered[goal]:
		outcome = m.Ask(goal, answered)
	default:
		tabled := slices.Contains(m.tabled, m.Pred(goal))
		m.remembered[goal], m.open[goal] = tabled, tabled
		decided := m.Walk(goal, derive.Visitor{Solve: m.solve, Proved: func(a derive.Attempt) derive.Flow {
			if m.open[goal] = false; !answered(m.Head(a)) {
				return derive.Stop
			}
			m.open[goal] = tabled
			return derive.Next
		}})
		if m.open[goal] = false; !decided {
			return prove.Undecided
		}
	}
	if wanted {
		m.cost++
	}
	return outcome
}

// Queries returns the questions that a person would be asked about a predicate, from the
// examples of t. Where the last argument is a result to be found, such as the position
// after a move, it is left open. Otherwise the question is whether an example holds.
func (m *Meter) Queries(t *task.Task, pred logic.Pred) (queries []prove.Value) {
	other := func(example prove.Value) bool { return m.Pred(example) != pred }
	examples := slices.DeleteFunc(slices.Clone(t.Pos), other)
	if last := pred.Arity - 1; last > 0 && len(examples) > 0 {
		if _, args := m.Split(examples[0]); m.Kind(args[last]) == prove.CompoundKind || direction(t, pred, last) == task.Out {
			for _, example := range Sample(examples) {
				if query := m.Opened(example); !slices.Contains(queries, query) {
					queries = append(queries, query)
				}
			}
			return queries
		}
	}
	return Sample(append(examples, slices.DeleteFunc(slices.Clone(t.Neg), other)...))
}

// Sample returns as many of the examples as a mean needs, evenly spaced.
func Sample(examples []prove.Value) []prove.Value {
	some := make([]prove.Value, min(len(examples), maxQueries))
	for i := range some {
		some[i] = examples[i*len(examples)/len(some)]
	}
	return some
}

// direction returns the one that the bias declares for an argument of a target.
func direction(t *task.Task, pred logic.Pred, arg int) task.Direction {
	for _, head := range t.Bias.Heads {
		if head.Pred == pred && arg < len(head.Args) {
			return head.Args[arg].Direction
		}
	}
	return task.Undirected
}
