// Package decision holds the rules learned from a table: an ordered list in
// which the first rule that fits a row decides it. A Model is such a list with
// the types of its columns, and converts to and from plain Prolog.
//
// A missing value meets only the test "is missing". A value that the model never
// saw equals none of its values, so it meets every "is not".
package decision

import (
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/table"
)

// Op is the test that a condition makes.
type Op uint8

// The tests up to Unequal compare a number or a date with Condition.Value.
// In and NotIn look for a category among Condition.Levels.
const (
	AtLeast Op = iota
	Above
	AtMost
	Below
	Equal
	Unequal
	In
	NotIn
	Missing
	Present
)

// Holds reports whether a comparison holds of v, which is NaN if it is missing.
func (op Op) Holds(v, value float64) bool {
	switch op {
	case AtLeast:
		return v >= value
	case Above:
		return v > value
	case AtMost:
		return v <= value
	case Below:
		return v < value
	case Equal:
		return v == value
	}
	return v < value || v > value
}

// Condition is a test of one column.
type Condition struct {
	Column string
	Op     Op
	Value  float64
	Levels []string
}

// Size counts what a reader sees: one for a test, and k for a set of k values.
func (c Condition) Size() int { return max(1, len(c.Levels)) }

// Test returns the function that tells whether c holds of a row of column.
func (c Condition) Test(column *table.Column) func(row int) bool {
	switch c.Op {
	case Missing, Present:
		return func(row int) bool { return column.IsMissing(row) == (c.Op == Missing) }
	case In, NotIn:
		keys := make([]string, len(c.Levels))
		for i, level := range c.Levels {
			keys[i] = column.Key(level)
		}
		holds := make([]bool, 1+len(column.Levels))
		for code, level := range column.Levels {
			holds[1+code] = slices.Contains(keys, column.Key(level)) == (c.Op == In)
		}
		return func(row int) bool { return holds[1+column.Codes[row]] }
	}
	return func(row int) bool { return c.Op.Holds(column.Numbers[row], c.Value) }
}

// Rule gives Class to the rows that meet all its conditions.
type Rule struct {
	Conditions []Condition
	Class      string
}

// List is rules in the order that they are tried, and the class of the rows that none fits.
type List struct {
	Rules   []Rule
	Default string
}

// Size counts the conditions that a reader sees.
func (l List) Size() int {
	n := 0
	for _, r := range l.Rules {
		for _, c := range r.Conditions {
			n += c.Size()
		}
	}
	return n
}

// Columns returns the names of the columns that l tests, in order of first use.
func (l List) Columns() []string {
	var names []string
	for _, r := range l.Rules {
		for _, c := range r.Conditions {
			if !slices.Contains(names, c.Column) {
				names = append(names, c.Column)
			}
		}
	}
	return names
}

// Class returns the class that a rule gives. The default counts as the rule after the last.
func (l List) Class(rule int) string {
	if rule == len(l.Rules) {
		return l.Default
	}
	return l.Rules[rule].Class
}

// Fire returns, for each row, the index of the rule that decides it. The table
// must have the columns that l tests.
func (l List) Fire(t *table.Table) []int32 {
	fired := make([]int32, t.Rows)
	left, fits := bitset.Full(t.Rows), bitset.New(t.Rows)
	for i, r := range l.Rules {
		copy(fits, left)
		for _, c := range r.Conditions {
			holds := c.Test(t.Column(c.Column))
			for row := range fits.All() {
				if !holds(row) {
					fits.Remove(row)
				}
			}
		}
		for row := range fits.All() {
			fired[row] = int32(i)
		}
		left.AndNot(left, fits)
	}
	for row := range left.All() {
		fired[row] = int32(len(l.Rules))
	}
	return fired
}
