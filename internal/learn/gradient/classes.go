package gradient

import (
	"maps"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
)

// A classifier's output, such as colour(Thing,red), has few constants as its second
// argument. Each becomes a given predicate of one argument, so that clauses can name it.

// addClasses adds those predicates.
func (d *data) addClasses() {
	const several, ofExamples = -1, -2
	// user holds, for each constant, the one argument position in which it stands.
	user := make([]int, d.size)
	byGiven := make([][]fact, len(d.givens))
	for _, f := range d.facts {
		if byGiven[f.given] = append(byGiven[f.given], f); d.givens[f.given].test {
			continue
		}
		for arg, c := range [2]int{f.first, f.second} {
			if position := 1 + 2*f.given + arg; user[c] == 0 || user[c] == position {
				user[c] = position
			} else {
				user[c] = several
			}
		}
	}
	for _, l := range d.labels {
		user[l.first], user[l.second] = ofExamples, ofExamples
	}
	d.facts = d.facts[:0]
	room := sharedSize
	for g, facts := range byGiven {
		members := d.classesOf(g, facts)
		classes := slices.Sorted(maps.Keys(members))
		if slices.ContainsFunc(classes, func(c int) bool { return user[c] == ofExamples }) {
			classes = nil
		} else if len(d.givens)+len(classes) > maxGivens {
			d.warn(d.givens[g].Pred, "the %d constants of %s are too many for --method gradient to name in rules", len(classes), d.givens[g].Pred)
			classes = nil
		}
		for _, class := range classes {
			d.givens = append(d.givens, given{Pred: logic.Pred{Name: d.givens[g].Name, Arity: 1}, class: d.db.Term(d.constants[class])})
			for _, f := range members[class] {
				f.given, f.second = len(d.givens)-1, f.first
				d.facts = append(d.facts, f)
			}
		}
		// Classes link all their members into one world, unless they are few enough to be copied into each.
		if len(classes) <= room || slices.ContainsFunc(classes, func(c int) bool { return user[c] == several }) {
			d.facts, room = append(d.facts, facts...), max(0, room-len(classes))
		}
	}
}

// classesOf returns the facts of a given predicate by their second argument, if that is a class of the first.
func (d *data) classesOf(g int, facts []fact) map[int][]fact {
	if d.givens[g].Arity != 2 || d.givens[g].test {
		return nil
	}
	members, things := map[int][]fact{}, map[int]bool{}
	for _, f := range facts {
		members[f.second], things[f.first] = append(members[f.second], f), true
	}
	if 3*len(members) > len(facts) || 2*len(members) > len(things) || slices.ContainsFunc(facts, func(f fact) bool { return things[f.second] }) {
		return nil
	}
	return members
}
