package derive

import (
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
)

// Outline is which predicates a program defines, and how they call one another.
type Outline struct {
	// Preds are in the order of their first clauses. They include a library
	// predicate that calls one of its arguments, since the program runs through it.
	Preds   []logic.Pred
	Clauses map[logic.Pred][]logic.Clause
	// Calls lists those of Preds that a predicate's clauses name, as a goal or as an argument.
	Calls    map[logic.Pred][]logic.Pred
	invented map[logic.Pred]bool
	stock    map[logic.Pred]bool
}

// NewOutline reads the outline of p.
func NewOutline(p logic.Program) *Outline {
	o := &Outline{Clauses: map[logic.Pred][]logic.Clause{}, Calls: map[logic.Pred][]logic.Pred{}, invented: map[logic.Pred]bool{}, stock: map[logic.Pred]bool{}}
	for _, c := range p.Library {
		if slices.ContainsFunc(Literals(c.Body...), func(goal logic.Term) bool { p, _ := logic.PredOf(goal); return p.Name == "call" }) {
			o.stock[c.Pred()] = true
		}
	}
	named := map[logic.Atom][]logic.Pred{}
	for i, c := range slices.Concat(p.Clauses, p.Library) {
		if pred := c.Pred(); i < len(p.Clauses) || o.stock[pred] {
			if o.Clauses[pred] == nil {
				o.Preds, named[pred.Name] = append(o.Preds, pred), append(named[pred.Name], pred)
			}
			o.Clauses[pred] = append(o.Clauses[pred], c)
		}
	}
	for _, pred := range o.Preds {
		for _, c := range o.Clauses[pred] {
			for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
				goal, _ := logic.PredOf(t)
				for _, callee := range named[goal.Name] {
					invented := isInventedName(string(callee.Name), named)
					if (callee == goal || invented && goal.Arity == 0) && !slices.Contains(o.Calls[pred], callee) {
						o.Calls[pred] = append(o.Calls[pred], callee)
						o.invented[callee] = o.invented[callee] || invented && callee != pred
					}
				}
			}
		}
	}
	return o
}

// isInventedName reports whether a name is a learner's: inv1, or another predicate's with a number added.
func isInventedName(name string, named map[logic.Atom][]logic.Pred) bool {
	stem := strings.TrimRight(name, "0123456789")
	if stem == "inv" || stem == "inv_" {
		return true
	}
	parent, numbered := strings.CutSuffix(stem, "_")
	return numbered && stem != name && named[logic.Atom(parent)] != nil
}

// Invented reports whether pred is a helper whose name tells a reader nothing.
func (o *Outline) Invented(pred logic.Pred) bool { return o.invented[pred] }

// Stock reports whether pred is from the program's library.
func (o *Outline) Stock(pred logic.Pred) bool { return o.stock[pred] }

// Reach lists the predicates that pred calls, directly or not. It goes on only through those that pass, if that is not nil.
func (o *Outline) Reach(pred logic.Pred, through func(logic.Pred) bool) []logic.Pred {
	var reached []logic.Pred
	seen := map[logic.Pred]bool{}
	for todo := slices.Clone(o.Calls[pred]); len(todo) > 0; todo = todo[1:] {
		if p := todo[0]; !seen[p] {
			if seen[p], reached = true, append(reached, p); through == nil || through(p) {
				todo = append(todo, o.Calls[p]...)
			}
		}
	}
	return reached
}

// Recursive reports whether pred can call itself.
func (o *Outline) Recursive(pred logic.Pred) bool { return slices.Contains(o.Reach(pred, nil), pred) }

// Negated returns the goal that t denies, if it is a negation.
func Negated(t logic.Term) (logic.Term, bool) {
	if p, _ := logic.PredOf(t); p.Arity == 1 && (p.Name == `\+` || p.Name == "not") {
		return logic.Args(t)[0], true
	}
	return nil, false
}

// Cuts reports whether the body of c holds a cut.
func Cuts(c logic.Clause) bool {
	return slices.Contains(Literals(c.Body...), logic.Term(logic.Atom("!")))
}

// Forbids reports whether c ends in a cut and fail, and so says when its head does not hold.
func Forbids(c logic.Clause) bool {
	n := len(c.Body)
	return n >= 2 && c.Body[n-2] == logic.Atom("!") && (c.Body[n-1] == logic.Atom("fail") || c.Body[n-1] == logic.Atom("false"))
}

// Literals lists the simple goals within some goals, looking inside negation and the control constructs.
func Literals(goals ...logic.Term) (literals []logic.Term) {
	for _, goal := range goals {
		p, _ := logic.PredOf(goal)
		if _, negated := Negated(goal); negated || p == (logic.Pred{Name: "once", Arity: 1}) || p.Arity == 2 && (p.Name == "," || p.Name == ";" || p.Name == "->") {
			literals = append(literals, Literals(logic.Args(goal)...)...)
		} else {
			literals = append(literals, goal)
		}
	}
	return literals
}
