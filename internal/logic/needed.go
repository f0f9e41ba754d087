package logic

import "slices"

// Needed returns the clauses of library that the given clauses call, directly or
// through one another, in their order there. It does not see a call that is put
// together at run time, such as one through maplist/3.
func Needed(clauses, library []Clause) []Clause {
	byPred := map[Pred][]Clause{}
	for _, c := range library {
		byPred[c.Pred()] = append(byPred[c.Pred()], c)
	}
	called := map[Pred]bool{}
	for todo := slices.Clone(clauses); len(todo) > 0; todo = todo[1:] {
		for t := range Subterms(Conjunction(todo[0].Body...)) {
			if p, ok := PredOf(t); ok && !called[p] {
				called[p], todo = true, append(todo, byPred[p]...)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(library), func(c Clause) bool { return !called[c.Pred()] })
}

// Extended returns p with later loaded after it: a predicate that both define keeps only later's clauses.
func (p Program) Extended(later Program) Program {
	defined := map[Pred]bool{}
	for _, c := range slices.Concat(later.Clauses, later.Library) {
		defined[c.Pred()] = true
	}
	kept := func(clauses []Clause) []Clause {
		return slices.DeleteFunc(slices.Clone(clauses), func(c Clause) bool { return defined[c.Pred()] })
	}
	tabled := slices.DeleteFunc(slices.Clone(p.Tabled), func(p Pred) bool { return defined[p] })
	return Program{
		Clauses: append(kept(p.Clauses), later.Clauses...),
		Library: append(kept(p.Library), later.Library...),
		Tabled:  append(tabled, later.Tabled...),
	}
}
