package decision

import (
	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/table"
)

// Rows returns the rows of t that c holds of. The table must have its column.
func (c Condition) Rows(t *table.Table) bitset.Set {
	rows, holds := bitset.New(t.Rows), c.Test(t.Column(c.Column))
	for row := range t.Rows {
		if holds(row) {
			rows.Add(row)
		}
	}
	return rows
}
