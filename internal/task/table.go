package task

import "github.com/educe-ilp/educe/internal/table"

// Table is the examples of a task that are rows of a table.
type Table struct {
	// Features are the columns to predict from.
	Features *table.Table
	// Target has two or more levels, and a value in every row.
	Target *table.Column
	// Groups, if not nil, is a column whose values must each stay on one side of a held-out split.
	Groups *table.Column
	// Aside lists the columns that were read but are no features.
	Aside []Aside
}

// Aside is a column that is not learned from, and the reason in a few words.
type Aside struct{ Name, Reason string }

// Select returns the task with only the given rows.
func (t *Table) Select(rows []int32) *Table {
	out := &Table{Features: t.Features.Select(rows), Target: t.Target.Select(rows), Aside: t.Aside}
	if t.Groups != nil {
		out.Groups = t.Groups.Select(rows)
	}
	return out
}
