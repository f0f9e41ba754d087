package wording

import (
	"slices"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain/proof"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// fewClauses is the most that a predicate of the background may have, with those that it calls, and still be looked into.
const fewClauses = 8

// downToFacts returns n with the facts behind it, if it holds by a rule of the
// background that only joins and compares facts. Any other primitive is left closed: its code would tell a reader little.
func (t *telling) downToFacts(n *proof.Node) *proof.Node {
	if n.Outcome != prove.True || t.tracer.Own(n.Goal) {
		return n
	}
	pred := t.tracer.Pred(n.Goal)
	tracer, known := t.background[pred]
	if !known {
		if clauses := t.joins(pred); clauses != nil {
			tracer = proof.New(t.ctx, t.tracer.DB, logic.Program{Clauses: clauses}, t.maxSteps)
		}
		t.background[pred] = tracer
	}
	if tracer != nil {
		if opened, _ := tracer.Trace(n.Goal); opened.Outcome == prove.True && !opened.Unopened {
			return opened
		}
	}
	return n
}

// joins returns the rules of the background that define pred, or nil unless they are few and have no structured terms.
func (t *telling) joins(pred logic.Pred) (clauses []logic.Clause) {
	structured := func(goal logic.Term) bool {
		return slices.ContainsFunc(logic.Args(goal), func(arg logic.Term) bool { return logic.Args(arg) != nil })
	}
	for todo, next := []logic.Pred{pred}, 0; next < len(todo); next++ {
		def := t.tracer.Predicate(todo[next])
		if def == nil || def.Facts != nil || def.Dynamic {
			continue
		} else if clauses = append(clauses, def.Clauses...); len(clauses) > fewClauses {
			return nil
		}
		for _, c := range def.Clauses {
			for _, goal := range append(derive.Literals(c.Body...), c.Head) {
				callee, _ := logic.PredOf(goal)
				if structured(goal) || t.tracer.Predicate(callee) == nil && !vocabulary(` < > =< >= \= \== dif `).has(string(callee.Name)) {
					return nil
				} else if !slices.Contains(todo, callee) {
					todo = append(todo, callee)
				}
			}
		}
	}
	// A rule that only renames a comparison has no fact behind it.
	if !slices.ContainsFunc(clauses, func(c logic.Clause) bool {
		return slices.ContainsFunc(derive.Literals(c.Body...), func(goal logic.Term) bool { p, _ := logic.PredOf(goal); return t.tracer.Predicate(p) != nil })
	}) {
		return nil
	}
	return clauses
}

// warnOfSpelling suggests a constant for each argument of a failed goal that no fact has, if one is spelt much like it.
func (t *telling) warnOfSpelling(goal prove.Value) {
	db := t.task.Background
	cells := func(yield func(prove.Value) bool) {
		for _, pred := range db.Preds() {
			for facts, i := db.Predicate(pred).Facts, 0; facts != nil && i < facts.Len(); i++ {
				for _, cell := range facts.Row(i) {
					if !yield(cell) {
						return
					}
				}
			}
		}
	}
	_, args := db.Split(goal)
arguments:
	for _, arg := range args {
		if db.Kind(arg) != prove.AtomKind {
			continue
		}
		for cell := range cells {
			if cell == arg {
				continue arguments
			}
		}
		for _, c := range t.program.Clauses {
			if slices.Contains(slices.Collect(logic.Subterms(c.Term())), db.Term(arg)) {
				continue arguments
			}
		}
		var known []string
		seen := map[prove.Value]bool{}
		for cell := range cells {
			if db.Kind(cell) == prove.AtomKind && !seen[cell] {
				seen[cell], known = true, append(known, db.Text(cell))
			}
		}
		if near, ok := diag.Nearest(db.Text(arg), known); ok {
			t.e.Warnings = append(t.e.Warnings, diag.At(diag.Place{}, "no fact is about %s; did you mean %s?", logic.Format(db.Term(arg)), logic.Format(logic.Atom(near))))
		}
	}
}
