package table

import (
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
)

// margins finds the rows of a spreadsheet that are no cases: a row of units under the header, and rows of totals.
// A word alone never makes one, since a firm may be called Total: the row's numbers must also add up.
type margins struct {
	// all and since are by column: of every case so far, and of those since the last total.
	all, since []sum
	rows       int
	first      diag.Message
}

type sum struct{ value, count float64 }

// gives reports whether v is the sum or the mean, as a spreadsheet would round it.
func (s sum) gives(v float64) bool {
	near := func(exact float64) bool {
		return math.Abs(v-exact) <= 1e-3*math.Abs(exact) || v == math.Round(exact) && math.Abs(exact) >= 10
	}
	return s.count > 0 && (near(s.value) || near(s.value/s.count))
}

// setAside lists in s.Margins its rows that are no cases, and makes their cells in t missing.
// top says that s starts the file.
func (m *margins) setAside(s *Sheet, t *Table, columns []binding, top bool) {
	if top {
		m.all, m.since = make([]sum, len(columns)), make([]sum, len(columns))
	}
	s.Margins = nil
	added := 0
	addUpTo := func(end int) {
		for i, c := range t.Columns {
			if c.Kind != Number {
				continue
			}
			var more sum
			for _, v := range c.Numbers[added:end] {
				if !math.IsNaN(v) {
					more.value, more.count = more.value+v, more.count+1
				}
			}
			m.all[i] = sum{m.all[i].value + more.value, m.all[i].count + more.count}
			m.since[i] = sum{m.since[i].value + more.value, m.since[i].count + more.count}
		}
		added = end
	}
	for row := range t.Rows {
		holds := "totals"
		if top && row == 0 && t.Rows > 1 && givesUnits(s, t, columns) {
			holds = "units"
		} else if !namesTotal(s, row) {
			continue
		} else if addUpTo(row); !m.addsUp(s, t, columns, row) {
			continue
		}
		if m.rows++; m.rows == 1 {
			m.first = diag.At(s.Place(row), "this row holds %s, not a case, so it gets no prediction", holds)
		}
		clear(m.since)
		s.Margins = append(s.Margins, row)
		for _, c := range t.Columns {
			if c.Kind.Ordered() {
				c.Numbers[row] = math.NaN()
			} else {
				c.Codes[row] = Missing
			}
		}
	}
	addUpTo(t.Rows)
}

// namesTotal reports whether the first filled cell of a row is a word for a total.
func namesTotal(s *Sheet, row int) bool {
	for _, c := range s.Columns {
		cell := strings.Trim(c.At(row), " :")
		if cell == "" {
			continue
		} else if len(cell) < 3 || len(cell) > 16 || !strings.ContainsRune("tsg", rune(cell[0]|0x20)) {
			return false
		}
		return slices.ContainsFunc([]string{
			"total", "totals", "subtotal", "sub-total", "grand total", "sum", "summe", "gesamt", "gesamtergebnis", "total général", "totale", "totaal", "suma",
		}, func(word string) bool { return strings.EqualFold(cell, word) })
	}
	return false
}

// hasKnownLevel reports whether a row holds a value of a category that the model knows.
func hasKnownLevel(t *Table, columns []binding, row int) bool {
	for i, c := range t.Columns {
		if !c.Kind.Ordered() && c.Codes[row] != Missing && int(c.Codes[row]) < len(columns[i].Levels) {
			return true
		}
	}
	return false
}

// addsUp reports whether one of a row's numbers sums up those above it, or else the model reads none in it.
func (m *margins) addsUp(s *Sheet, t *Table, columns []binding, row int) bool {
	// One number may match by chance, so in a row that is as full as a case it must be the exact sum.
	gaps, numbers := slices.Contains(s.Row(nil, row), ""), false
	if hasKnownLevel(t, columns, row) {
		return false
	}
	for i, c := range t.Columns {
		if !c.Kind.Ordered() || c.IsMissing(row) {
			continue
		}
		v, all := c.Numbers[row], m.all[i]
		if gaps && (all.gives(v) || m.since[i].gives(v)) || all.count > 2 && math.Abs(v-all.value) < 1e-9*all.value {
			return true
		}
		numbers = true
	}
	return gaps && !numbers
}

// givesUnits reports whether the first row has no number or date, and has words where the model reads
// them: different words in two columns, or one in a row that has no name.
func givesUnits(s *Sheet, t *Table, columns []binding) bool {
	words := map[string]bool{}
	for i, c := range t.Columns {
		if cell := s.Columns[columns[i].index].At(0); c.Kind.Ordered() && !c.IsMissing(0) {
			return false
		} else if c.Kind.Ordered() && !isMissingQuantity(cell) {
			words[Fold(cell)] = true
		}
	}
	unnamed := slices.Contains([]string{"", "-", "unit", "units"}, Fold(s.Columns[0].At(0)))
	return (len(words) > 1 || len(words) == 1 && unnamed) && !hasKnownLevel(t, columns, 0) &&
		!slices.ContainsFunc(s.Row(nil, 0), func(cell string) bool { return looksLikeData([]byte(cell)) })
}

func (m *margins) warnings() []diag.Message {
	switch m.rows {
	case 0:
		return nil
	case 1:
		return []diag.Message{m.first}
	}
	return []diag.Message{diag.At(m.first.Place, "%s; nor do the later rows of totals (%d)", m.first.Text, m.rows-1)}
}
