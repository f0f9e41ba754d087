package relate

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/table"
)

// Rows are some or all of the rows of one table. Goroutines may share them.
type Rows struct {
	// Sheet holds the keys, and Typed the columns that are tested.
	Sheet *table.Sheet
	Typed *table.Table
	// Dates is nil unless the rows are dated.
	Dates []float64

	mu      sync.Mutex
	indexes map[string]*index
	hops    map[*Link]*Hop
}

// Data is the rows of the related tables, by name.
type Data map[string]*Rows

// Scope is what a learner may use beside the target table's own columns.
type Scope struct {
	Layout *Layout
	// Paths are the chains of links that may be followed. Each comes after its prefixes.
	Paths [][]*Link
	Data  Data
	// Origin gives each example its row in Target.
	Target *Rows
	Origin []int32
}

// Select returns the scope of some of the examples.
func (s *Scope) Select(examples []int32) *Scope {
	some := *s
	some.Origin = make([]int32, len(examples))
	for i, example := range examples {
		some.Origin[i] = s.Origin[example]
	}
	return &some
}

// Extend returns the examples' columns with those of the derived fields of a schema.
func (s *Scope) Extend(own *table.Table, schema table.Schema) *table.Table {
	t := &table.Table{Columns: slices.Clip(own.Columns), Rows: own.Rows}
	for _, f := range schema {
		if feature, ok := f.Derived.(*Feature); ok && t.Column(f.Name) == nil {
			c, _ := feature.Evaluate(s.Target, s.Origin, s.Data)
			t.Columns = append(t.Columns, c)
		}
	}
	return t
}

// Own returns the fields of a schema that are not derived.
func Own(schema table.Schema) table.Schema {
	return slices.DeleteFunc(slices.Clone(schema), func(f table.Field) bool { return f.Derived != nil })
}

// Derive returns the columns of a schema for all the rows of target, given those of Own(schema).
func Derive(schema table.Schema, own *table.Table, target *Rows, data Data) *table.Table {
	t, next := &table.Table{Rows: own.Rows}, own.Columns
	for _, f := range schema {
		var c *table.Column
		if feature, ok := f.Derived.(*Feature); ok {
			c, _ = feature.Evaluate(target, nil, data)
			c.Name = f.Name
		} else {
			c, next = next[0], next[1:]
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// Read types what is needed of a sheet.
func (n *Need) Read(sheet *table.Sheet, styles table.Styles) (*Rows, []diag.Message, error) {
	for _, key := range n.Keys {
		if _, err := table.Find(sheet.Names, key); err != nil {
			return nil, nil, diag.At(diag.Place{File: sheet.File}, "the model joins on a column that is not here: %v", err)
		}
	}
	schema := n.Schema
	if n.Date != nil {
		schema = append(slices.Clip(schema), *n.Date)
	}
	typed, warnings, err := schema.Read(sheet, styles)
	if err != nil {
		return nil, nil, err
	}
	rows := &Rows{Sheet: sheet, Typed: typed}
	if n.Date != nil {
		rows.Dates = typed.Columns[len(n.Schema)].Numbers
	}
	return rows, warnings, nil
}

// Keys returns the function that gives the key of a row in some columns, which the sheet must have.
func Keys(sheet *table.Sheet, columns []string) func(row int) string {
	var cells []table.Cells
	for _, name := range columns {
		i, _ := table.Find(sheet.Names, name)
		cells = append(cells, sheet.Columns[i])
	}
	if len(cells) == 1 {
		return func(row int) string { return Key(cells[0].At(row)) }
	}
	return func(row int) string {
		parts := make([]string, len(cells))
		for i, c := range cells {
			if parts[i] = Key(c.At(row)); parts[i] == "" {
				return ""
			}
		}
		return strings.Join(parts, "\x00")
	}
}

// index groups rows by key. Group 0 is empty, and stands for a key that no row has.
type index struct {
	groups map[string]int32
	starts []int32 // by group, into rows
	rows   []int32
}

func (r *Rows) index(columns []string) *index {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := strings.Join(columns, "\x00")
	if x := r.indexes[name]; x != nil {
		return x
	}
	x := &index{groups: map[string]int32{}, starts: []int32{0}}
	keyOf, groupOf := Keys(r.Sheet, columns), make([]int32, r.Sheet.Rows())
	previous, group := "", int32(0)
	for row := range groupOf {
		if key := keyOf(row); key != previous { // the rows of one key often stand together
			if previous, group = key, x.groups[key]; group == 0 && key != "" {
				group = int32(len(x.starts))
				x.groups[key], x.starts = group, append(x.starts, 0)
			}
		}
		if groupOf[row] = group; group != 0 {
			x.starts[group]++
		}
	}
	x.starts = append(x.starts, 0)
	for g := 1; g < len(x.starts); g++ {
		x.starts[g] += x.starts[g-1]
	}
	x.rows = make([]int32, x.starts[len(x.starts)-1])
	for row, g := range slices.Backward(groupOf) {
		if g != 0 {
			x.starts[g]--
			x.rows[x.starts[g]] = int32(row)
		}
	}
	if r.indexes == nil {
		r.indexes = map[string]*index{}
	}
	r.indexes[name] = x
	return x
}

// Hop is a link, worked out for every row that it leaves.
type Hop struct {
	*index
	groupOf []int32
}

// From returns the rows that a row leads to, in their order.
func (h *Hop) From(row int32) []int32 {
	g := h.groupOf[row]
	return h.rows[h.starts[g]:h.starts[g+1]]
}

// Hop follows a link from r.
func (r *Rows) Hop(link *Link, data Data) *Hop {
	to := data[link.To].index(link.ToColumns)
	r.mu.Lock()
	defer r.mu.Unlock()
	if h := r.hops[link]; h != nil && h.index == to {
		return h
	}
	h, keyOf := &Hop{to, make([]int32, r.Sheet.Rows())}, Keys(r.Sheet, link.FromColumns)
	for row := range h.groupOf {
		h.groupOf[row] = to.groups[keyOf(row)]
	}
	if r.hops == nil {
		r.hops = map[*Link]*Hop{}
	}
	r.hops[link] = h
	return h
}

// Joins reports whether any row of target has a related row, at the first step of any feature.
func Joins(features []*Feature, target *Rows, data Data) bool {
	return slices.ContainsFunc(features, func(f *Feature) bool {
		return slices.ContainsFunc(target.Hop(f.Steps[0].Link, data).groupOf, func(group int32) bool { return group != 0 })
	})
}

// Matcher finds the matches of a feature by nested loops. It serves one goroutine.
type Matcher struct {
	steps []matchStep
	asOf  []float64
	root  int32
	match []int32
	// Work counts the rows that were looked at.
	Work int64
}

type matchStep struct {
	from  int
	hop   *Hop
	dates []float64 // nil unless only earlier rows will do
	tests []func(row int) bool
}

// Matcher readies f for the rows of a target table.
func (f *Feature) Matcher(target *Rows, data Data) *Matcher {
	m := &Matcher{asOf: target.Dates, match: make([]int32, len(f.Steps))}
	for _, s := range f.Steps {
		from, to := target, data[s.Link.To]
		if s.From != Root {
			from = data[s.Link.From]
		}
		step := matchStep{from: s.From, hop: from.Hop(s.Link, data)}
		if s.Earlier {
			step.dates = to.Dates
		}
		for _, c := range s.Conditions {
			step.tests = append(step.tests, c.Test(to.Typed.Column(c.Column)))
		}
		m.steps = append(m.steps, step)
	}
	return m
}

// Each calls yield with the row of each step, for each match of a target row. It reports whether yield never returned false.
func (m *Matcher) Each(row int32, yield func(match []int32) bool) bool {
	m.root = row
	return m.extend(0, yield)
}

func (m *Matcher) extend(i int, yield func([]int32) bool) bool {
	if i == len(m.steps) {
		return yield(m.match)
	}
	s, from := &m.steps[i], m.root
	if s.from != Root {
		from = m.match[s.from]
	}
	candidates := s.hop.From(from)
	m.Work += int64(1 + len(candidates))
next:
	for _, row := range candidates {
		if s.dates != nil && !(s.dates[row] < m.asOf[m.root]) {
			continue
		}
		for _, holds := range s.tests {
			if !holds(int(row)) {
				continue next
			}
		}
		if m.match[i] = row; !m.extend(i+1, yield) {
			return false
		}
	}
	return true
}

// Evaluate returns the column of f for some rows of target, or for all if rows is nil, and the work that it took.
func (f *Feature) Evaluate(target *Rows, rows []int32, data Data) (*table.Column, int64) {
	c, m := &table.Column{Field: f.Field()}, f.Matcher(target, data)
	n, rowAt := len(rows), func(i int) int32 { return rows[i] }
	if rows == nil {
		n, rowAt = target.Sheet.Rows(), func(i int) int32 { return int32(i) }
	}
	if f.Aggregate == Exists {
		c.Codes = make([]int32, n)
		for i := range c.Codes {
			if !m.Each(rowAt(i), func([]int32) bool { return false }) {
				c.Codes[i] = 1
			}
		}
		return c, m.Work
	}
	var values []float64
	if f.Column != "" {
		values = data[f.Steps[f.Of].Link.To].Typed.Column(f.Column).Numbers
	}
	var total float64
	add := func(match []int32) bool {
		if values == nil {
			total++
		} else {
			total = f.Aggregate.Add(total, values[match[f.Of]])
		}
		return true
	}
	c.Numbers = make([]float64, n)
	for i := range c.Numbers {
		total = f.Aggregate.Empty()
		if m.Each(rowAt(i), add); f.Aggregate == Sum && math.Abs(total) < 1e15 {
			total = math.Round(total*sumScale) / sumScale
		}
		c.Numbers[i] = total
	}
	return c, m.Work
}

// sumScale is ten to the power of SumDecimals.
const sumScale = 1_000_000

// Empty returns the value for no matches.
func (a Aggregate) Empty() float64 {
	if a == Max || a == Min {
		return math.NaN()
	}
	return 0
}

// Add takes one more value into a Sum, Max or Min. A missing one is passed over.
func (a Aggregate) Add(total, v float64) float64 {
	switch {
	case math.IsNaN(v):
		return total
	case a == Sum:
		return total + v
	case a == Max && total >= v, a == Min && total <= v:
		return total
	}
	return v
}
