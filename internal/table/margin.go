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
	// index gives the place in the sheet of each typed column, and usual says whether cases have a level of it.
	index []int
	usual func(column int, code int32) bool
	// fate ends the warning, as in "so it is left out".
	fate string
	// all and since are by column: of every case so far, and of those since the last total.
	all, since []sum
	rows       int
	first      diag.Message
}

// SetAsideMargins makes Read list the rows of units and totals in Sheet.Margins, and give them no values.
func (b *Binder) SetAsideMargins() {
	b.margins = &margins{fate: "gets no prediction", usual: func(i int, code int32) bool { return int(code) < len(b.columns[i].Levels) }}
	for _, c := range b.columns {
		b.margins.index = append(b.margins.index, c.index)
	}
}

// InferCases is Infer, but it first empties the rows of units and totals, and lists them in s.Margins.
func (s *Sheet) InferCases(how Typing) (*Table, []diag.Message, error) {
	t, warnings, err := s.Infer(how)
	if err != nil {
		return nil, nil, err
	}
	counts := make([][]int, len(t.Columns))
	m := &margins{fate: "is left out", usual: func(i int, code int32) bool {
		if counts[i] == nil {
			counts[i] = t.Columns[i].Counts()
		}
		return counts[i][code] > 1
	}}
	for i := range s.Names {
		if !how.Skip[i] {
			m.index = append(m.index, i)
		}
	}
	if m.setAside(s, t, true); s.Margins == nil {
		return t, warnings, nil
	}
	for _, c := range s.Columns {
		for _, row := range s.Margins {
			c.empty(row)
		}
	}
	t, warnings, err = s.Infer(how)
	return t, append(m.warnings(), warnings...), err
}

func (c Cells) empty(row int) {
	k, i, size := &c.chunks[row/BatchRows], row%BatchRows, uint32(len(c.At(row)))
	k.text = k.text[:k.ends[i]-size] + k.text[k.ends[i]:]
	for ; i < len(k.ends); i++ {
		k.ends[i] -= size
	}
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
func (m *margins) setAside(s *Sheet, t *Table, top bool) {
	if top {
		m.all, m.since = make([]sum, len(t.Columns)), make([]sum, len(t.Columns))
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
		if top && row == 0 && t.Rows > 1 && m.givesUnits(s, t) {
			holds = "units"
		} else if !namesTotal(s, row) {
			continue
		} else if addUpTo(row); !m.addsUp(s, t, row) {
			continue
		}
		if m.rows++; m.rows == 1 {
			m.first = diag.At(s.Place(row), "this row holds %s, not a case, so it %s", holds, m.fate)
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

// hasUsualLevel reports whether a row holds a value of a category that cases have.
func (m *margins) hasUsualLevel(t *Table, row int) bool {
	for i, c := range t.Columns {
		if !c.Kind.Ordered() && c.Codes[row] != Missing && m.usual(i, c.Codes[row]) {
			return true
		}
	}
	return false
}

// addsUp reports whether one of a row's numbers sums up those above it, or else it has none.
func (m *margins) addsUp(s *Sheet, t *Table, row int) bool {
	if m.hasUsualLevel(t, row) {
		return false
	}
	// One number may match by chance, so in a row that is as full as a case it must be the exact sum.
	gaps, numbers := slices.Contains(s.Row(nil, row), ""), false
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

// givesUnits reports whether the first row has no number or date, and has words where those
// belong: different words in two columns, or one in a row that has no name.
func (m *margins) givesUnits(s *Sheet, t *Table) bool {
	words := map[string]bool{}
	for i, c := range t.Columns {
		if cell := s.Columns[m.index[i]].At(0); c.Kind.Ordered() && !c.IsMissing(0) {
			return false
		} else if c.Kind.Ordered() && !isMissingQuantity(cell) {
			words[Fold(cell)] = true
		}
	}
	unnamed := slices.Contains([]string{"", "-", "unit", "units"}, Fold(s.Columns[0].At(0)))
	return (len(words) > 1 || len(words) == 1 && unnamed) && !m.hasUsualLevel(t, 0) &&
		!slices.ContainsFunc(s.Row(nil, 0), func(cell string) bool { return looksLikeData([]byte(cell)) })
}

func (m *margins) warnings() []diag.Message {
	switch m.rows {
	case 0:
		return nil
	case 1:
		return []diag.Message{m.first}
	}
	return []diag.Message{diag.At(m.first.Place, "%s; likewise the later rows of totals (%d)", m.first.Text, m.rows-1)}
}
