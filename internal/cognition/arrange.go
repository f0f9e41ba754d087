package cognition

import (
	"slices"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// Arrange puts the literals and clauses of a learned program in the order that
// lowers its cost, by swapping neighbours while that helps. No swap changes what
// is bound when a literal is called, so the program keeps its answers.
func Arrange(t *task.Task, p logic.Program, cost func(logic.Program) float64) logic.Program {
	outline, least := derive.NewOutline(p), cost(p)
	if slices.ContainsFunc(p.Clauses, derive.Cuts) {
		return p
	}
	for improved := true; improved; {
		improved = false
		try := func(change func(clauses []logic.Clause)) {
			changed := p
			changed.Clauses = slices.Clone(p.Clauses)
			change(changed.Clauses)
			if c := cost(changed); c < least {
				p, least, improved = changed, c, true
			}
		}
		for i := range p.Clauses {
			if outline.Recursive(p.Clauses[i].Pred()) {
				continue // its order may be what makes it end
			}
			for k := 1; k < len(p.Clauses[i].Body); k++ {
				if independent(t, outline, p.Clauses[i], k) {
					try(func(clauses []logic.Clause) {
						body := slices.Clone(clauses[i].Body)
						body[k-1], body[k], clauses[i].Body = body[k], body[k-1], body
					})
				}
			}
			if i > 0 && p.Clauses[i-1].Pred() == p.Clauses[i].Pred() {
				try(func(clauses []logic.Clause) { clauses[i-1], clauses[i] = clauses[i], clauses[i-1] })
			}
		}
	}
	return p
}

// independent reports whether every variable that literal k of c shares with the one before it is bound before both.
func independent(t *task.Task, outline *derive.Outline, c logic.Clause, k int) bool {
	holds := func(goal logic.Term, v logic.Var) bool {
		return slices.Contains(slices.Collect(logic.Subterms(goal)), logic.Term(v))
	}
	binders := slices.DeleteFunc(slices.Clone(c.Body[:k-1]), func(goal logic.Term) bool { _, negation := derive.Negated(goal); return negation })
	for i, arg := range logic.Args(c.Head) {
		// Only the last argument of a target is ever left open, unless the bias says otherwise.
		if d := direction(t, c.Pred(), i); d == task.In || d == task.Undirected && (i == 0 || i < c.Pred().Arity-1 && !outline.Invented(c.Pred())) {
			binders = append(binders, arg)
		}
	}
	for part := range logic.Subterms(c.Body[k]) {
		if v, ok := part.(logic.Var); ok && v != logic.Anonymous && holds(c.Body[k-1], v) && !holds(logic.Conjunction(binders...), v) {
			return false
		}
	}
	return true
}
