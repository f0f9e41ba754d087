package derive

// A negation or a comparison means what it says only once its variables are bound.
// Examples bind all of a head, so they cannot show that one comes too early. A query can.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// isTest reports whether goal binds nothing.
func isTest(goal logic.Term) bool {
	p, _ := logic.PredOf(goal)
	_, negated := Negated(goal)
	return negated || p == logic.Pred{Name: "number", Arity: 1} ||
		p.Arity == 2 && slices.Contains([]logic.Atom{"==", `\==`, `\=`, "<", "=<", ">", ">=", "=:=", `=\=`}, p.Name)
}

func holds(t, part logic.Term) bool {
	return slices.Contains(slices.Collect(logic.Subterms(t)), part)
}

// unbound lists the head's variables that body goal i tests before any goal could bind them.
func unbound(c logic.Clause, i int) (vars []logic.Term) {
	if !isTest(c.Body[i]) {
		return nil
	}
	for v := range logic.Subterms(c.Body[i]) {
		binds := func(goal logic.Term) bool { return !isTest(goal) && holds(goal, v) }
		if name, ok := v.(logic.Var); ok && name != logic.Anonymous && holds(c.Head, v) && !slices.ContainsFunc(c.Body[:i], binds) {
			vars = append(vars, v)
		}
	}
	return vars
}

// Flounders returns a test that c would run with a variable of goal still unbound, or nil.
func Flounders(c logic.Clause, goal logic.Term) logic.Term {
	if p, _ := logic.PredOf(goal); p != c.Pred() {
		return nil
	}
	for i, test := range c.Body {
		for k, arg := range logic.Args(goal) {
			if _, open := arg.(logic.Var); open && slices.Contains(unbound(c, i), logic.Args(c.Head)[k]) {
				return test
			}
		}
	}
	return nil
}

// DeferTests returns c with each test after the lookups in db that bind its variables.
// It passes no goal that it may be guarding, so a ground query keeps its answer.
func DeferTests(db *prove.DB, c logic.Clause) logic.Clause {
	for i := len(c.Body) - 2; i >= 0; i-- {
		moved := logic.Clause{Head: c.Head, Body: slices.Clone(c.Body), Place: c.Place}
		for at, left := i, len(unbound(c, i)); left > 0 && at+1 < len(c.Body) && harmless(db, moved.Body[at+1], 4); at++ {
			moved.Body[at], moved.Body[at+1] = moved.Body[at+1], moved.Body[at]
			if now := len(unbound(moved, at+1)); now < left {
				left, c.Body = now, slices.Clone(moved.Body)
			}
		}
	}
	return c
}

// harmless reports whether goal only looks up facts, through so many levels of rules, so that it ends and raises no error.
func harmless(db *prove.DB, goal logic.Term, levels int) bool {
	if inner, ok := Negated(goal); ok {
		goal = inner
	}
	p, _ := logic.PredOf(goal)
	def := db.Predicate(p)
	if def == nil {
		return p.Arity == 2 && slices.Contains([]logic.Atom{"=", "==", `\==`, `\=`}, p.Name)
	}
	return def.Facts != nil || levels > 0 && !slices.ContainsFunc(def.Clauses, func(c logic.Clause) bool {
		return slices.ContainsFunc(c.Body, func(inner logic.Term) bool { return !harmless(db, inner, levels-1) })
	})
}
