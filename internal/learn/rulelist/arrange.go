package rulelist

import (
	"slices"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/table"
)

// arranged returns a list that gives every row the same class as l, and that a
// person runs with fewer tests on these rows. Among neighbouring rules of one
// class, the one that fits most rows for each test comes first. Within a rule,
// the column that rules out most rows comes first. Both choices are greedy.
func arranged(l decision.List, t *table.Table) decision.List {
	rows := make([]int, t.Rows)
	for i := range rows {
		rows[i] = i
	}
	l.Rules = slices.Clone(l.Rules)
	for i := range l.Rules {
		best, bestRate := i, -1.0
		var decided []int
		for k := i; k < len(l.Rules) && l.Rules[k].Class == l.Rules[i].Class; k++ {
			var fitting []int
			var tests int
			l.Rules[k].Conditions, fitting, tests = sternestFirst(l.Rules[k].Conditions, t, rows)
			if rate := float64(len(fitting)) / float64(max(1, tests)); rate > bestRate {
				best, bestRate, decided = k, rate, fitting
			}
		}
		l.Rules[i], l.Rules[best] = l.Rules[best], l.Rules[i]
		rows = slices.DeleteFunc(rows, func(row int) bool { _, found := slices.BinarySearch(decided, row); return found })
	}
	return l
}

// sternestFirst orders conditions, keeping those on one column together. It also
// returns the rows that meet them all, and how many cells a person looks at to find that out.
func sternestFirst(conditions []decision.Condition, t *table.Table, rows []int) (ordered []decision.Condition, fitting []int, tests int) {
	for left := slices.Clone(conditions); len(left) > 0; {
		var column string
		var fewest []int
		for i, candidate := range left {
			passing := slices.Clone(rows)
			for _, c := range left {
				if holds := c.Test(t.Column(c.Column)); c.Column == candidate.Column {
					passing = slices.DeleteFunc(passing, func(row int) bool { return !holds(row) })
				}
			}
			if i == 0 || len(passing) < len(fewest) {
				column, fewest = candidate.Column, passing
			}
		}
		tests, rows = tests+len(rows), fewest
		left = slices.DeleteFunc(left, func(c decision.Condition) bool {
			if c.Column == column {
				ordered = append(ordered, c)
			}
			return c.Column == column
		})
	}
	return ordered, rows, tests
}
