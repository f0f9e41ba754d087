// Package table reads CSV, TSV, XLSX and Parquet files in two steps. A Reader
// gives Sheets, which hold cells exactly as they were typed. Sheet.Infer then
// chooses a type for each column, or a Binder reads them by a stored Schema.
package table

import (
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/diag"
)

// BatchRows is a number of rows that is quick to stream and small to hold.
const BatchRows = 4096

// Cells is a column of text. It is stored in chunks of BatchRows cells, so that
// it holds few pointers and never moves as it grows.
type Cells struct{ chunks []chunk }

type chunk struct {
	text string
	ends []uint32
}

// At returns the cell of a row, counted from 0.
func (c Cells) At(row int) string {
	k, i := &c.chunks[row/BatchRows], row%BatchRows
	if i == 0 {
		return k.text[:k.ends[0]]
	}
	return k.text[k.ends[i-1]:k.ends[i]]
}

// All yields each row and its cell.
func (c Cells) All() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n, k := range c.chunks {
			start := uint32(0)
			for i, end := range k.ends {
				if !yield(n*BatchRows+i, k.text[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// Sheet is some or all of the rows of a file, as typed.
type Sheet struct {
	File string
	// Header holds the first row as typed. Names holds the same trimmed, with a
	// name made up for a blank and a number added to a repeat.
	Header, Names []string
	Columns       []Cells
	// Separator is the one that a text file used, and else zero.
	Separator byte
	// Margins lists the rows that a Binder or InferCases found to be no cases: those of units or totals.
	Margins []int
	lines   []int32
}

// Rows returns the number of rows, the header aside.
func (s *Sheet) Rows() int { return len(s.lines) }

// Place returns where a row stands in its file.
func (s *Sheet) Place(row int) diag.Place { return diag.Place{File: s.File, Line: int(s.lines[row])} }

// Row appends the cells of a row to dst.
func (s *Sheet) Row(dst []string, row int) []string {
	for _, c := range s.Columns {
		dst = append(dst, c.At(row))
	}
	return dst
}

// Find returns the index of the name that a person means by name: the same
// text, or else the only one that differs in case, spacing or underscores. If
// there is none, the error suggests the nearest.
func Find(names []string, name string) (int, error) {
	for _, key := range []func(string) string{strings.TrimSpace, Fold, lettersOf} {
		want, found, count := key(name), 0, 0
		for i, n := range names {
			if key(n) == want {
				found, count = i, count+1
			}
		}
		if count == 1 {
			return found, nil
		}
	}
	if near, ok := diag.Nearest(name, names); ok {
		return 0, diag.At(diag.Place{}, "no column is named %q; did you mean %q?", name, near)
	}
	return 0, diag.At(diag.Place{}, "no column is named %q; the columns are %s", name, Some(names, 20))
}

// Find is the function Find on the sheet's names, with the file named in its error.
func (s *Sheet) Find(name string) (int, error) {
	i, err := Find(s.Names, name)
	if err != nil {
		return 0, diag.At(diag.Place{File: s.File}, "%v", err)
	}
	return i, nil
}

func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, Fold(name))
}

// Some quotes up to limit of the values for a message, and counts the others.
func Some(values []string, limit int) string {
	var quoted []string
	for _, v := range values[:min(limit, len(values))] {
		quoted = append(quoted, quote(v))
	}
	if len(values) > limit {
		return strings.Join(quoted, ", ") + " and " + strconv.Itoa(len(values)-limit) + " more"
	}
	return strings.Join(quoted, ", ")
}

// quote shows a cell in a message, cut short if it is long.
func quote(cell string) string {
	if r := []rune(cell); len(r) > 60 {
		cell = string(r[:60]) + "…"
	}
	return strconv.Quote(cell)
}

// uniqueNames gives each header cell a name by which it can be called.
func uniqueNames(header []string) []string {
	names, taken := make([]string, len(header)), map[string]int{}
	for i, cell := range header {
		base := tidy(cell)
		if base == "" {
			base = "column " + strconv.Itoa(i+1)
		}
		name := base
		for taken[name] > 0 {
			taken[base]++
			name = base + " (" + strconv.Itoa(taken[base]) + ")"
		}
		names[i], taken[name] = name, 1
	}
	return names
}
