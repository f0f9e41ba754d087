package relational

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// A view holds the matches of at most maxExamples examples, and stops early at maxMatches.
	maxExamples, maxMatches = 60_000, 1 << 19
	// An ordered column has up to orderedBins bins, and a category up to levelBins. One more holds the missing values.
	orderedBins, levelBins = 16, 250
	// nowhere is the bin of a match whose row does not exist, or has a level too rare to be tested.
	nowhere = 255
)

// view is the matches of a path that ends in a link to many rows, with all that can be looked up from them.
// It does not depend on the classes, so all folds share it.
type view struct {
	// steps has the path first, and then the look-ups.
	steps []relate.Step
	path  int
	// The matches of examples[i] are from starts[i] up to starts[i+1].
	examples, starts []int32
	rows             [][]int32 // by step, then match; -1 where a look-up finds nothing
	attributes       []*attribute
}

// attribute is a column of one step, put in bins.
type attribute struct {
	*table.Column
	step   int
	bins   []uint8   // by match
	size   int       // the bins that hold values; the next holds the missing ones
	starts []float64 // the least value in each bin of an ordered column
	exact  bool      // whether each such bin holds one whole number
	codes  []int32   // the level in each bin of a category
	blanks bool      // whether any value is missing
}

func isMany(link *relate.Link) bool { return link.Many }

// stepAlong follows a link, to earlier rows only if the table is dated.
func stepAlong(l *relate.Layout, link *relate.Link, from int) relate.Step {
	return relate.Step{Link: link, From: from, Earlier: l.AsOf != nil && l.Table(link.To).Dated != nil}
}

func stepsAlong(l *relate.Layout, path []*relate.Link) []relate.Step {
	var steps []relate.Step
	for i, link := range path {
		steps = append(steps, stepAlong(l, link, i-1))
	}
	return steps
}

// sampleOrder returns the examples that views are made of. Any prefix of them is a fair sample.
func sampleOrder(n int, seed uint64) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	rand.New(rand.NewPCG(seed, 2)).Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order[:min(n, maxExamples)]
}

func newView(s *relate.Scope, path []*relate.Link, order []int32) *view {
	v := &view{steps: stepsAlong(s.Layout, path), path: len(path), starts: []int32{0}, rows: make([][]int32, len(path))}
	matcher := (&relate.Feature{Layout: s.Layout, Steps: v.steps}).Matcher(s.Target, s.Data)
	for _, example := range order {
		whole := matcher.Each(s.Origin[example], func(match []int32) bool {
			for i, row := range match {
				v.rows[i] = append(v.rows[i], row)
			}
			return len(v.rows[0]) < maxMatches
		})
		if !whole {
			break
		}
		v.examples, v.starts = append(v.examples, example), append(v.starts, int32(len(v.rows[0])))
	}
	for i := range v.rows {
		v.rows[i] = v.rows[i][:v.starts[len(v.examples)]]
	}
	// The columns before the first link to many rows are the same for all matches of an example.
	first := slices.IndexFunc(path, isMany)
	for i := first; i < len(path); i++ {
		v.lookUp(s, i, path[:i+1], path)
	}
	for i := first; i < len(v.steps); i++ {
		for _, c := range s.Data[v.steps[i].Link.To].Typed.Columns {
			if a := newAttribute(c, i, v.rows[i]); a.size > 1 || a.size == 1 && (a.blanks || c.Kind == table.Number) {
				v.attributes = append(v.attributes, a)
			}
		}
	}
	return v
}

// lookUp adds the steps to single rows that leave the step from, at the end of prefix, and are off the view's path.
func (v *view) lookUp(s *relate.Scope, from int, prefix, own []*relate.Link) {
	for _, path := range s.Paths {
		n := len(prefix)
		if len(path) != n+1 || !slices.Equal(path[:n], prefix) || path[n].Many || len(own) > n && slices.Equal(path, own[:n+1]) {
			continue
		}
		step, to := stepAlong(s.Layout, path[n], from), s.Data[path[n].To]
		hop, rows := s.Data[path[n].From].Hop(path[n], s.Data), slices.Repeat([]int32{-1}, len(v.rows[0]))
		for i, example := range v.examples {
			for m := v.starts[i]; m < v.starts[i+1]; m++ {
				if row := v.rows[from][m]; row >= 0 && len(hop.From(row)) > 0 {
					if found := hop.From(row)[0]; !step.Earlier || to.Dates[found] < s.Target.Dates[s.Origin[example]] {
						rows[m] = found
					}
				}
			}
		}
		v.steps, v.rows = append(v.steps, step), append(v.rows, rows)
		v.lookUp(s, len(v.steps)-1, path, own)
	}
}

func newAttribute(c *table.Column, step int, rows []int32) *attribute {
	a := &attribute{Column: c, step: step, bins: make([]uint8, len(rows))}
	binOf := a.placeLevels
	if c.Kind.Ordered() {
		binOf = a.placeNumbers
	}
	bin := binOf(rows)
	for m, row := range rows {
		switch {
		case row < 0:
			a.bins[m] = nowhere
		case c.IsMissing(int(row)):
			a.bins[m], a.blanks = uint8(a.size), true
		default:
			a.bins[m] = bin(row)
		}
	}
	return a
}

// quantiles returns up to n of the values, spread evenly over them, and whether those are all that differ.
func quantiles(values []float64, n int) (starts []float64, all bool) {
	slices.Sort(values)
	if starts = slices.Compact(slices.Clone(values)); len(starts) <= n {
		return starts, true
	}
	starts = starts[:0]
	for i := 0; i < len(values); n-- {
		starts = append(starts, values[i])
		for i += (len(values) - i + n - 1) / n; i < len(values) && values[i] == values[i-1]; {
			i++
		}
	}
	return starts, false
}

// binAmong returns the last of starts that is at most v, or else the first.
func binAmong(starts []float64, v float64) int {
	i, found := slices.BinarySearch(starts, v)
	if found {
		return i
	}
	return max(i-1, 0)
}

func (a *attribute) placeNumbers(rows []int32) func(row int32) uint8 {
	const sampled = 1 << 13
	var values []float64
	for m := 0; m < len(rows); m += 1 + len(rows)/sampled {
		if rows[m] >= 0 && !a.IsMissing(int(rows[m])) {
			values = append(values, a.Numbers[rows[m]])
		}
	}
	a.starts, a.exact = quantiles(values, orderedBins)
	a.size = len(a.starts)
	a.exact = a.exact && a.Kind == table.Number && !slices.ContainsFunc(a.starts, func(v float64) bool { return v != math.Trunc(v) })
	return func(row int32) uint8 { return uint8(binAmong(a.starts, a.Numbers[row])) }
}

func (a *attribute) placeLevels(rows []int32) func(row int32) uint8 {
	counts := make([]int, len(a.Levels))
	for _, row := range rows {
		if row >= 0 && a.Codes[row] != table.Missing {
			if counts[a.Codes[row]]++; counts[a.Codes[row]] == 1 {
				a.codes = append(a.codes, a.Codes[row])
			}
		}
	}
	slices.SortStableFunc(a.codes, func(x, y int32) int { return counts[y] - counts[x] })
	a.size = min(len(a.codes), levelBins)
	bins := slices.Repeat([]uint8{nowhere}, len(a.Levels))
	for bin, code := range a.codes[:a.size] {
		bins[code] = uint8(bin)
	}
	return func(row int32) uint8 { return bins[a.Codes[row]] }
}
