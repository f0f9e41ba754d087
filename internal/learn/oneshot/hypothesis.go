package oneshot

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
)

// clause is head :- first, then predicate next; or, for an exit, head :- first, second.
// Predicates are numbered from 0, the target.
type clause struct {
	head          int
	first, second op
	next          int
}

// exit is the next of a clause that calls no predicate.
const exit = -1

// hypothesis is a program: a finite automaton over the operators, whose states are its predicates.
type hypothesis []clause

func (h hypothesis) predicates() int {
	n := 1
	for _, c := range h {
		n = max(n, c.next+1)
	}
	return n
}

// operators lists those that the clauses call, each once.
func (h hypothesis) operators() []op {
	ops := make([]op, 0, len(h)+1)
	for _, c := range h {
		if ops = append(ops, c.first); c.next == exit {
			ops = append(ops, c.second)
		}
	}
	slices.Sort(ops)
	return slices.Compact(ops)
}

// recursive reports whether some predicate can call itself.
func (h hypothesis) recursive() bool {
	reached := uint64(1)
	for range h.predicates() {
		var next uint64
		for _, c := range h {
			if c.next != exit && reached>>c.head&1 != 0 {
				next |= 1 << c.next
			}
		}
		reached = next
	}
	return reached != 0
}

// generality returns g(H): the chance that operators drawn at random, with one
// more symbol for the end, spell a derivation. It is capped at 1.
func (h hypothesis) generality() *big.Rat {
	k, n := h.predicates(), int64(len(h.operators())+1)
	// Row p is n²·g(p) − n·Σ g(next) = the number of p's exits.
	rows := make([][]big.Rat, k)
	for p := range rows {
		rows[p] = make([]big.Rat, k+1)
		rows[p][p].SetInt64(n * n)
	}
	for _, c := range h {
		if row := rows[c.head]; c.next == exit {
			row[k].Add(&row[k], big.NewRat(1, 1))
		} else {
			row[c.next].Sub(&row[c.next], big.NewRat(n, 1))
		}
	}
	one := big.NewRat(1, 1)
	var factor, product big.Rat
	for p := k - 1; p >= 0; p-- {
		if rows[p][p].Sign() <= 0 { // the sum over derivations diverges
			return one
		}
		for _, row := range rows[:p] {
			factor.Quo(&row[p], &rows[p][p])
			for i := 0; i <= k && factor.Sign() != 0; i++ {
				row[i].Sub(&row[i], product.Mul(&factor, &rows[p][i]))
			}
		}
	}
	if g := new(big.Rat).Quo(&rows[0][k], &rows[0][0]); g.Cmp(one) < 0 {
		return g
	}
	return one
}

// sz returns sz(H) in nats: three symbols a clause, each one of the predicates and operators.
func (h hypothesis) sz() float64 {
	return 3 * float64(len(h)) * math.Log(float64(h.predicates()+len(h.operators())))
}

// ranked is a hypothesis with what orders it among others. Less is better, field by field.
type ranked struct {
	hypothesis
	size      int // clauses, those of the auxiliaries too
	letters   int // distinct primitives that match one given letter
	operators []op
	g         *big.Rat // nil until needed
}

func (l *library) rank(h hypothesis) *ranked {
	r := &ranked{hypothesis: slices.Clone(h), size: len(h), operators: h.operators()}
	var primitives []op
	for _, o := range r.operators {
		r.size += l.operators[o].length - 1
		primitives = l.primitives(primitives, o)
	}
	slices.Sort(primitives)
	for _, o := range slices.Compact(primitives) {
		if l.operators[o].literal {
			r.letters++
		}
	}
	return r
}

// compare orders by size, then clauses, letters, operators and generality.
func (r *ranked) compare(other *ranked) int {
	if c := cmp.Or(r.size-other.size, len(r.hypothesis)-len(other.hypothesis), r.letters-other.letters, len(r.operators)-len(other.operators)); c != 0 {
		return c
	}
	for _, x := range []*ranked{r, other} {
		if x.g == nil {
			x.g = x.generality()
		}
	}
	return r.g.Cmp(other.g)
}

// unrolled returns the program that runs path and does nothing else.
func unrolled(path []op) hypothesis {
	for len(path) < 2 {
		path = slices.Insert(path, 0, eq)
	}
	h := make(hypothesis, len(path)-1)
	for i := range h {
		h[i] = clause{head: i, first: path[i], next: i + 1}
	}
	h[len(h)-1].second, h[len(h)-1].next = path[len(h)], exit
	return h
}

// program writes h as Prolog. Its goals leave eq out.
func (l *library) program(h hypothesis, output int, tabled bool) logic.Program {
	var p logic.Program
	names := []logic.Atom{l.target.Name}
	x, y, z := logic.Var("X"), logic.Var("Y"), logic.Var("Z")
	define := func(name, first, second logic.Atom) {
		body := []logic.Term{logic.New(first, x, z), logic.New(second, z, y)}
		if first == l.operators[eq].name {
			body = []logic.Term{logic.New(second, x, y)}
		}
		p.Clauses = append(p.Clauses, logic.Clause{Head: logic.New(name, x, y), Body: body})
	}
	if l.target.Arity != 2 || output != 1 {
		names[0] = l.fresh(l.target.Name + "_0")
		p.Clauses = append(p.Clauses, l.entry(names[0], output))
	}
	for i := 1; i < h.predicates(); i++ {
		names = append(names, l.fresh(l.target.Name+"_"+logic.Atom(logic.Format(logic.Int(i)))))
	}
	// Exits come first, so that a query for one answer ends early.
	h = slices.Clone(h)
	slices.SortStableFunc(h, func(a, b clause) int { return cmp.Or(a.head-b.head, min(a.next, 0)-min(b.next, 0)) })
	for _, c := range h {
		second := l.operators[c.second].name
		if c.next != exit {
			second = names[c.next]
		}
		define(names[c.head], l.operators[c.first].name, second)
	}
	for todo, i := h.operators(), 0; i < len(todo); i++ {
		if o := l.operators[todo[i]]; o.length > 1 && !slices.Contains(todo[:i], todo[i]) {
			define(o.name, l.operators[o.halves[0]].name, l.operators[o.halves[1]].name)
			todo = append(todo, o.halves[:]...)
		}
	}
	for i := 0; tabled && i < len(names); i++ {
		p.Tabled = append(p.Tabled, binary(names[i]))
	}
	p.Library = logic.Needed(p.Clauses, l.clauses)
	// An earlier model may be of the user's writing, and call what Needed cannot see.
	if earlier := slices.Concat(l.earlier.Clauses, l.earlier.Library); len(logic.Needed(slices.Concat(p.Clauses, p.Library), earlier)) > 0 {
		p.Library, p.Tabled = append(earlier, p.Library...), append(p.Tabled, l.earlier.Tabled...)
	}
	return p
}

// entry returns the clause that hands the target's inputs to root, as one pair if there are several.
func (l *library) entry(root logic.Atom, output int) logic.Clause {
	args := make([]logic.Term, l.target.Arity)
	var input logic.Term
	for i := len(args) - 1; i >= 0; i-- {
		if args[i] = logic.VarName(i); i != output && input == nil {
			input = args[i]
		} else if i != output {
			input = logic.New("-", args[i], input)
		}
	}
	return logic.Clause{Head: logic.New(l.target.Name, args...), Body: []logic.Term{logic.New(root, input, args[output])}}
}
