package goals

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/recommend"
	"github.com/educe-ilp/educe/internal/recommend/slate"
	"github.com/educe-ilp/educe/internal/table"
)

// space measures Gower's distance between the rows of a table, on the columns that were learned from.
type space struct {
	columns []*table.Column
	ranges  []float64
}

func newSpace(sheet *table.Sheet, learned []educe.Column) (*space, error) {
	skip := map[int]bool{}
	for i, name := range sheet.Names {
		skip[i] = !slices.ContainsFunc(learned, func(c educe.Column) bool { return c.Name == name && c.SetAside == "" })
	}
	typed, _, err := sheet.Infer(table.Typing{Skip: skip, Threads: 1})
	if err != nil {
		return nil, err
	}
	s := new(space)
	for _, c := range typed.Columns {
		if c == nil {
			continue
		}
		low, high := math.Inf(1), math.Inf(-1)
		for _, v := range c.Numbers {
			if !math.IsNaN(v) {
				low, high = min(low, v), max(high, v)
			}
		}
		s.columns, s.ranges = append(s.columns, c), append(s.ranges, high-low)
	}
	return s, nil
}

func (s *space) distance(a, b int) (sum float64) {
	for i, c := range s.columns {
		switch {
		case c.IsMissing(a) != c.IsMissing(b), !c.Kind.Ordered() && c.Codes[a] != c.Codes[b]:
			sum++
		case c.Kind.Ordered() && !c.IsMissing(a) && s.ranges[i] > 0:
			sum += math.Abs(c.Numbers[a]-c.Numbers[b]) / s.ranges[i]
		}
	}
	return sum / float64(len(s.columns))
}

// support is 1 less the mean distance from a row to its nearest few among a sample of the training rows.
func (s *space) support(row int, train []int) float64 {
	const neighbours, sample = 5, 2000
	near := slate.Largest(min(sample, len(train)), neighbours, func(i int) float64 { return -s.distance(row, train[i]) })
	support := 1.0
	for _, i := range near {
		support -= s.distance(row, train[i]) / float64(len(near))
	}
	return support
}

// nearest returns the place of the allowed row that is nearest to rows[from], or from if no other is allowed.
func (s *space) nearest(from int, rows []int, allowed func(place int) bool) int {
	best, least := from, math.Inf(1)
	for i, row := range rows {
		if d := s.distance(rows[from], row); i != from && d < least && allowed(i) {
			best, least = i, d
		}
	}
	return best
}

// overlap is the Jaccard index of what two explanations of one kind name: leading columns, changed columns, or conditions.
func overlap(a, b recommend.Candidate) float64 { return attribution.Jaccard(mentions(a), mentions(b)) }

func mentions(c recommend.Candidate) (names []string) {
	e := c.Explanation
	if e.Attribution != nil {
		for _, share := range e.Attribution.Shares[:min(c.Size, attribution.Leading)] {
			names = append(names, share.Column)
		}
	}
	if e.Foil != nil {
		for _, change := range e.Foil.Changes {
			names = append(names, change.Column)
		}
	}
	for _, rule := range e.Rules {
		names = append(names, rule.Conditions...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
