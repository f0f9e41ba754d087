package task

import (
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Meta is the part of a Bias that meta-interpretive learning follows. Beside it,
// Bias.Body lists the primitives and Bias.MaxClauses bounds the whole program.
type Meta struct {
	Metarules []Metarule
	// Interpreted clauses are background whose calls go through the learner, so
	// that a predicate passed to them can be invented. They have no Subs.
	Interpreted []Metarule
	// Helpers are the clauses of the background that a bias file gave. A program that calls one carries it.
	Helpers []logic.Clause

	MinClauses  int
	MaxInvented *int // nil for no bound

	// Functional, if not nil, asks that a program give no wrong output. Its
	// arguments are those of func_test/3: a positive example as a list, another
	// atom as a list, and what must hold of each proof of that atom.
	Functional []logic.Clause
	// Cheapest prefers the program that is cheapest to run to the one with fewest clauses.
	Cheapest bool
}

// Metarule is a clause in which predicates and constants are left to be found.
type Metarule struct {
	// Subs are fixed once for each clause made from the metarule.
	Subs []logic.Var
	// Learned lists the Subs that must be predicates of the program, of any rank.
	Learned []logic.Var
	Head    Atom
	Body    []Atom
	Place   diag.Place
}

// Atom is a literal of a Metarule.
type Atom struct {
	Pred logic.Term // an Atom or a Var
	Args []logic.Term
	// Side marks a side condition, such as an ordering that ends a recursion.
	// It is a background goal that guides the search, and not part of the clause.
	Side bool
}
