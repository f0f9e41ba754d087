package table

import (
	"math"
	"slices"
)

// Kind is the type of a column.
type Kind string

// Number and Date are ordered. The others hold levels.
const (
	Number   Kind = "number"
	Date     Kind = "date"
	Category Kind = "category" // text, compared by Fold
	Boolean  Kind = "boolean"  // a category in which all spellings of yes are one level, and of no another
	Exact    Kind = "exact"    // a category in which letter case counts, and only a blank is missing
)

// Kinds lists every Kind.
func Kinds() []Kind { return []Kind{Number, Date, Category, Boolean, Exact} }

// Ordered reports whether values of the kind are held as numbers.
func (k Kind) Ordered() bool { return k == Number || k == Date }

// Field says how the cells of a column are read.
type Field struct {
	Name string
	Kind Kind
	// Style is the decimal mark or the order of dates, if any cell showed it.
	Style Style
	// Unit is the currency or unit that stands beside the numbers.
	Unit string
	// Levels are the values of a kind that is not ordered.
	Levels []string
	// Spellings are the unusual ways in which the cells that were learned from wrote their values.
	Spellings []Spelling
	// Derived is nil unless the column is worked out from the rows of other tables.
	Derived Derivation
}

// Derivation is how a column is worked out from related rows.
type Derivation interface {
	// Tests counts the conditions that are put on those rows.
	Tests() int
	// Denial is empty unless the column's name is a statement, of which it gives the opposite.
	Denial() string
}

// Statement says what it means that a derived column of yes and no has this value. It is empty for any other column.
func (f *Field) Statement(value string) string {
	if f.Derived == nil || f.Derived.Denial() == "" {
		return ""
	} else if holds, _ := Truth(value); holds {
		return f.Name
	}
	return f.Derived.Denial()
}

// Format writes a value of an ordered field.
func (f *Field) Format(v float64) string {
	if f.Kind == Date {
		return FormatDate(v)
	}
	return FormatNumber(v)
}

// Missing is the code of a cell with no value.
const Missing = -1

// Column holds Numbers if its kind is ordered, and else Codes.
type Column struct {
	Field
	Numbers []float64 // NaN where missing
	Codes   []int32   // indexes into Levels, or Missing
}

// Len returns the number of rows.
func (c *Column) Len() int { return max(len(c.Numbers), len(c.Codes)) }

// IsMissing reports whether a row has no value.
func (c *Column) IsMissing(row int) bool {
	if c.Kind.Ordered() {
		return math.IsNaN(c.Numbers[row])
	}
	return c.Codes[row] == Missing
}

// Text returns a row's value in its standard spelling, or "" if it is missing.
func (c *Column) Text(row int) string {
	switch {
	case c.IsMissing(row):
		return ""
	case c.Kind.Ordered():
		return c.Format(c.Numbers[row])
	}
	return c.Levels[c.Codes[row]]
}

// Counts returns how many rows have each level.
func (c *Column) Counts() []int {
	counts := make([]int, len(c.Levels))
	for _, code := range c.Codes {
		if code != Missing {
			counts[code]++
		}
	}
	return counts
}

// Select returns a column of the given rows.
func (c *Column) Select(rows []int32) *Column {
	return &Column{c.Field, gather(c.Numbers, rows), gather(c.Codes, rows)}
}

func gather[T any](values []T, rows []int32) []T {
	if values == nil {
		return nil
	}
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = values[row]
	}
	return out
}

// Table is typed columns of one length.
type Table struct {
	Columns []*Column
	Rows    int
}

// Column returns the column with exactly this name, or nil.
func (t *Table) Column(name string) *Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Select returns a table of the given rows.
func (t *Table) Select(rows []int32) *Table {
	out := &Table{Rows: len(rows)}
	for _, c := range t.Columns {
		out.Columns = append(out.Columns, c.Select(rows))
	}
	return out
}

// Schema returns the fields of the columns.
func (t *Table) Schema() Schema {
	s := make(Schema, len(t.Columns))
	for i, c := range t.Columns {
		s[i] = c.Field
	}
	return s
}
