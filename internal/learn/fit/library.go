package fit

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
)

// Carrying returns p with the clauses of library that it calls, and their table directives.
func Carrying(p, library logic.Program) logic.Program {
	p.Library = needed(p.Clauses, slices.DeleteFunc(slices.Concat(library.Clauses, library.Library), func(c logic.Clause) bool {
		return slices.ContainsFunc(p.Clauses, func(own logic.Clause) bool { return own.Pred() == c.Pred() })
	}))
	for _, pred := range library.Tabled {
		if slices.ContainsFunc(p.Library, func(c logic.Clause) bool { return c.Pred() == pred }) {
			p.Tabled = append(slices.Clip(p.Tabled), pred)
		}
	}
	return p
}

// needed returns the clauses of library that clauses lead to. Unlike logic.Needed it
// goes by name alone, since a predicate may be passed as an argument.
func needed(clauses, library []logic.Clause) []logic.Clause {
	named := map[logic.Atom]bool{}
	for todo := slices.Clone(clauses); len(todo) > 0; todo = todo[1:] {
		for term := range logic.Subterms(todo[0].Term()) {
			if p, ok := logic.PredOf(term); ok && !named[p.Name] {
				named[p.Name] = true
				for _, c := range library {
					if c.Pred().Name == p.Name {
						todo = append(todo, c)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(library), func(c logic.Clause) bool { return !named[c.Pred().Name] })
}
