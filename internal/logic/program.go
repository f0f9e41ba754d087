package logic

import "github.com/educe-ilp/educe/internal/diag"

// Clause is a fact or a rule. Body lists the goals of its outermost conjunction.
type Clause struct {
	Head  Term
	Body  []Term
	Place diag.Place // zero for a learned clause
}

// Pred returns the predicate that c defines.
func (c Clause) Pred() Pred {
	p, _ := PredOf(c.Head)
	return p
}

// Size counts the literals of c, head included.
func (c Clause) Size() int { return 1 + len(c.Body) }

// Program is what every learner returns. Its text, loaded beside the task's
// background, gives the same answers in SWI-Prolog as in educe.
type Program struct {
	Clauses []Clause
	// Library defines the stock primitives that Clauses call. It does not count in Size.
	Library []Clause
	// Tabled lists the predicates that terminate only under tabling.
	Tabled []Pred
	// Notes hold what educe needs beyond the clauses, such as a table's column
	// types. They are stored in comments, so the file stays plain Prolog.
	Notes []Term
}

// Size counts the literals of the clauses, heads included.
func (p Program) Size() int {
	size := 0
	for _, c := range p.Clauses {
		size += c.Size()
	}
	return size
}
