package space

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
)

// Order returns body in an order that runs as the bias directs and reads well:
// each test comes as soon as its variables are bound, and each lookup follows up the one before.
func (s *Space) Order(body Body) Body {
	rest, bound, latest := slices.Clone(body), s.Given, s.Given
	ordered := make(Body, 0, len(body))
	rank := func(l Literal) int {
		symbol, vars := s.Symbol(l), l.Vars()
		r := 0
		for _, worse := range []bool{
			!symbol.Ready(l.Among(bound)),
			vars&^bound != 0,
			vars&bound == 0,
			symbol.Tests(),
			vars&latest == 0,
			l.Arity() > 0 && !bound.Has(l.Var(0)),
		} {
			if r *= 2; worse {
				r++
			}
		}
		return r*(MaxVars+1) + (vars & bound).Lowest()
	}
	for len(rest) > 0 {
		next := slices.MinFunc(rest, func(a, b Literal) int { return rank(a) - rank(b) })
		rest = slices.DeleteFunc(rest, func(l Literal) bool { return l == next })
		ordered = append(ordered, next)
		if fresh := next.Vars() &^ bound; fresh != 0 {
			bound, latest = bound|fresh, fresh
		}
	}
	return ordered
}

// Clause returns the clause with this body, in the order given. Variables are
// named A, B, C as they first appear, and a head variable that is set equal to a constant becomes it.
func (s *Space) Clause(body Body) logic.Clause {
	var terms [MaxVars]logic.Term
	body = slices.DeleteFunc(slices.Clone(body), func(l Literal) bool {
		symbol := s.Symbol(l)
		equation := symbol.Name == "=" && l.Arity() == 1 && symbol.Facts() != nil && terms[l.Var(0)] == nil
		if equation {
			terms[l.Var(0)] = s.DB.Term(symbol.Slots[1].Constant)
		}
		return equation
	})
	named := 0
	args := func(l Literal) []logic.Term {
		args := make([]logic.Term, l.Arity())
		for i := range args {
			if terms[l.Var(i)] == nil {
				terms[l.Var(i)] = logic.Var(rune('A' + named))
				named++
			}
			args[i] = terms[l.Var(i)]
		}
		return args
	}
	clause := logic.Clause{Head: logic.New(s.Head.Name, args(NewLiteral(0, s.Rule(nil).Head.Vars...))...)}
	for _, l := range body {
		for _, goal := range logic.Conjuncts(s.Symbol(l).Goal(s.DB.Values, args(l))) {
			// Two comparisons of one variable share its guard.
			if !s.Symbol(l).Guarded || !slices.ContainsFunc(clause.Body, func(t logic.Term) bool { return logic.Format(t) == logic.Format(goal) }) {
				clause.Body = append(clause.Body, goal)
			}
		}
	}
	return clause
}

// Oddness is lower for the body that a person would sooner write: one with no dangling variables, then with fewer constants.
func (s *Space) Oddness(body Body) float64 {
	odd := 64 * float64((body.Singletons()&^s.HeadVars() | s.HeadVars()&^body.Vars()).Count())
	for _, literal := range body {
		odd += s.Symbol(literal).Bits
	}
	return odd
}
