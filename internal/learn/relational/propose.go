package relational

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/round"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// The search keeps beamWidth sets of filters, and stops at maxFilters.
	beamWidth, maxFilters = 3, 4
	// Counts of matches fall in countBins bins. Up to exactCounts, each has its own.
	countBins, exactCounts = 32, 16
	// thresholdBits is the price of the threshold on a count, a sum or an extreme.
	thresholdBits = 3
	// roundBits is what a rounder threshold is worth.
	roundBits = 2
	// fewBins is the most that a category may have to be tested by "is not".
	fewBins = 16
)

// filter is a condition on the matches of a view.
type filter struct {
	*attribute
	decision.Condition
}

// proposal is a feature of a view, and the bits that it saves less those that it costs.
type proposal struct {
	view      *view
	filters   []filter
	aggregate relate.Aggregate
	of        *attribute
	least     int // the count of matches that divides the examples best
	worth     float64
}

func byWorth(a, b proposal) int { return cmp.Compare(b.worth, a.worth) }

// selection is the matches that pass some filters, example by example.
type selection struct {
	members []member
	matches []int32
}

// member is an example with matches. They end at end in selection.matches, and start where those of the last end.
type member struct {
	weight float64
	end    int32
	group  uint8
}

// each calls visit for every member and its matches.
func (s selection) each(visit func(m member, matches []int32)) {
	start := int32(0)
	for _, m := range s.members {
		visit(m, s.matches[start:m.end])
		start = m.end
	}
}

// proposer searches one view for the features that divide one region best.
type proposer struct {
	*view
	whole
	all       selection
	price     float64 // of a filter, in bits
	histogram []mass
	work      int64
}

func newProposer(v *view, r region) *proposer {
	p := &proposer{view: v, price: math.Log2(float64(1+len(v.attributes))) + 4}
	for i, example := range v.examples {
		weight, group := r.weights[example], r.groups[example]
		if p.mass[group] += weight; weight > 0 && v.starts[i] < v.starts[i+1] {
			for m := v.starts[i]; m < v.starts[i+1]; m++ {
				p.all.matches = append(p.all.matches, m)
			}
			p.all.members = append(p.all.members, member{weight, int32(len(p.all.matches)), group})
		}
	}
	p.before = p.mass.bits()
	return p
}

// passing returns the matches that pass all filters but the one at skip.
func (p *proposer) passing(filters []filter, skip int) selection {
	s := p.all
	for i, f := range filters {
		if i == skip {
			continue
		}
		var next selection
		holds, rows := f.Test(f.attribute.Column), p.rows[f.step]
		s.each(func(m member, matches []int32) {
			before := len(next.matches)
			for _, match := range matches {
				if rows[match] >= 0 && holds(int(rows[match])) {
					next.matches = append(next.matches, match)
				}
			}
			if m.end = int32(len(next.matches)); len(next.matches) > before {
				next.members = append(next.members, m)
			}
		})
		p.work, s = p.work+int64(len(s.matches)), next
	}
	return s
}

// countBin returns the bin of a count above zero. Beyond exactCounts, the bins grow by half.
func countBin(n int32) int {
	if n <= exactCounts {
		return int(n - 1)
	}
	bin := exactCounts - 1
	for start := int32(exactCounts * 3 / 2); start <= n && bin < countBins-1; start += start / 2 {
		bin++
	}
	return bin
}

// judge returns the proposal that counts matches, given how the examples fall in the bins of counts.
func (p *proposer) judge(filters []filter, bins []mass) proposal {
	bin, gain := p.bestTail(bins, thresholdBits)
	found := proposal{view: p.view, filters: filters, aggregate: relate.Count, worth: gain - float64(p.price*float64(len(filters)))}
	if found.least = min(bin+1, exactCounts); bin == 0 {
		found.aggregate = relate.Exists
	}
	for range bin + 1 - exactCounts {
		found.least += found.least / 2
	}
	return found
}

// count judges the filters as they are.
func (p *proposer) count(filters []filter) proposal {
	var bins [countBins]mass
	p.passing(filters, -1).each(func(m member, matches []int32) { bins[countBin(int32(len(matches)))][m.group] += m.weight })
	return p.judge(filters, bins[:])
}

// The tests of a bin: that a value is in it, is in another, is in it or below, and is in it or above.
const (
	within = iota
	outside
	upTo
	from
	testsPerBin
)

// refine returns the best proposal that adds a filter on a to those which select s.
func (p *proposer) refine(filters []filter, s selection, a *attribute) proposal {
	size := (a.size + 1) * testsPerBin * countBins
	p.histogram = slices.Grow(p.histogram[:0], size)[:size]
	clear(p.histogram)
	bins := func(bin, test int) []mass { return p.histogram[(bin*testsPerBin+test)*countBins:][:countBins] }
	ordered := a.Kind.Ordered()
	var counts [nowhere + 1]int32
	s.each(func(m member, matches []int32) {
		note := func(bin, test int, n int32) {
			if n > 0 {
				p.histogram[(bin*testsPerBin+test)*countBins+countBin(n)][m.group] += m.weight
			}
		}
		for _, match := range matches {
			counts[a.bins[match]]++
		}
		valued := int32(len(matches)) - counts[a.size] - counts[nowhere]
		if a.blanks {
			note(a.size, outside, valued)
		}
		for bin, below := 0, int32(0); a.size <= fewBins && bin < a.size; bin++ {
			if ordered {
				note(bin, from, valued-below)
				below += counts[bin]
				note(bin, upTo, below)
			} else {
				note(bin, outside, valued-counts[bin])
			}
		}
		for _, match := range matches {
			if bin := int(a.bins[match]); counts[bin] > 0 {
				if bin != nowhere {
					note(bin, within, counts[bin])
				}
				counts[bin] = 0
			}
		}
	})
	p.work += int64(len(s.matches)+len(s.members)*min(a.size, fewBins))/2 + int64(size)
	best, chosen := proposal{worth: math.Inf(-1)}, decision.Condition{}
	for bin := range a.size + 1 {
		for test := range testsPerBin {
			c, ok := a.condition(bin, test)
			if ok = ok && !slices.ContainsFunc(filters, func(f filter) bool { return f.attribute == a && overlaps(f.Op, c.Op) }); !ok {
				continue
			}
			// A threshold can still be tuned, so it wins a tie with an equality.
			if found := p.judge(filters, bins(bin, test)); found.worth > best.worth+1e-6 || found.worth > best.worth-1e-6 && chosen.Op == decision.Equal {
				best, chosen = found, c
			}
		}
	}
	best.filters, best.worth = append(slices.Clip(filters), filter{a, chosen}), best.worth-p.price
	return best
}

// overlaps reports whether two tests of one column could be said as one.
func overlaps(a, b decision.Op) bool {
	isRange := a == decision.AtLeast && b == decision.AtMost || a == decision.AtMost && b == decision.AtLeast
	return !isRange && (a != decision.NotIn || b != decision.NotIn)
}

// condition returns a test of a bin, if it is one that makes sense.
func (a *attribute) condition(bin, test int) (decision.Condition, bool) {
	c := decision.Condition{Column: a.Name}
	switch {
	case bin == a.size:
		c.Op = [testsPerBin]decision.Op{within: decision.Missing, outside: decision.Present}[test]
		return c, a.blanks && test <= outside
	case !a.Kind.Ordered():
		c.Op, c.Levels = [testsPerBin]decision.Op{within: decision.In, outside: decision.NotIn}[test], a.Levels[a.codes[bin]:][:1]
		return c, test == within || test == outside && a.size > 2 && a.size <= fewBins
	case test == upTo && bin < a.size-1:
		c.Op, c.Value = decision.AtMost, math.Nextafter(a.starts[bin+1], math.Inf(-1))
		return c, true
	case test == from:
		c.Op, c.Value = decision.AtLeast, a.starts[bin]
		return c, bin > 0
	}
	c.Op, c.Value = decision.Equal, a.starts[bin]
	return c, test == within && a.exact && bin > 0 && bin < a.size-1
}

// tune moves the threshold of a filter to a round number in the best gap between the values themselves.
// It returns a proposal of no worth if there is no gap.
func (p *proposer) tune(found proposal, i int) proposal {
	f := found.filters[i]
	if f.Op != decision.AtLeast && f.Op != decision.AtMost {
		return found
	}
	sign := 1.0 // AtMost is AtLeast with the values negated
	if f.Op == decision.AtMost {
		sign = -1
	}
	// An example has enough matches just while the threshold is at most its point.
	type point struct {
		value float64
		member
	}
	var points []point
	var values []float64
	lowest, s := math.Inf(1), p.passing(found.filters, i)
	s.each(func(m member, matches []int32) {
		values = values[:0]
		for _, match := range matches {
			if row := p.rows[f.step][match]; row >= 0 && !f.IsMissing(int(row)) {
				values, lowest = append(values, sign*f.Numbers[row]), min(lowest, sign*f.Numbers[row])
			}
		}
		if len(values) >= found.least {
			slices.Sort(values)
			points = append(points, point{values[len(values)-found.least], m})
		}
	})
	p.work += 2*int64(len(s.matches)) + 20*int64(len(points))
	points = append(points, point{value: lowest})
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(b.value, a.value) })
	// gains[n] is that of letting in the first n points.
	gains, best := slices.Repeat([]float64{math.Inf(-1)}, len(points)+1), 0
	var above mass
	for n := 1; n < len(points); n++ {
		if above[points[n-1].group] += points[n-1].weight; points[n].value < points[n-1].value {
			if gains[n] = p.gain(&above); gains[n] > gains[best] {
				best = n
			}
		}
	}
	if best == 0 {
		found.worth = math.Inf(-1)
		return found
	}
	low, high := points[best].value, points[best-1].value
	candidates := round.Near(low/2 + high/2)
	if f.Kind == table.Date {
		candidates = round.Multiples(low/2+high/2, table.Day, 3600, 60, 1)
	}
	for v := range candidates {
		if n := sort.Search(len(points), func(n int) bool { return points[n].value < v }); n == best || gains[n] >= gains[best]-roundBits && !f.exact {
			high = v
			break
		}
	}
	filters := slices.Clone(found.filters)
	filters[i].Value = sign*high + 0 // adding zero turns -0 into 0
	return p.count(filters)
}

// summaries proposes the sum and the extremes of each column of numbers, over the matches that pass the filters.
func (p *proposer) summaries(filters []filter) []proposal {
	const size, sampled = 64, 512
	var all []proposal
	s := p.passing(filters, -1)
	totals := make([]float64, 0, len(s.members))
	for _, a := range p.attributes {
		if a.Kind != table.Number || slices.ContainsFunc(filters, func(f filter) bool { return f.attribute == a }) {
			continue
		}
		for _, aggregate := range []relate.Aggregate{relate.Sum, relate.Max, relate.Min} {
			var sample []float64
			totals = totals[:0]
			s.each(func(_ member, matches []int32) {
				total := aggregate.Empty()
				for _, match := range matches {
					if row := p.rows[a.step][match]; row >= 0 {
						total = aggregate.Add(total, a.Numbers[row])
					}
				}
				if totals = append(totals, total); len(totals)%(1+len(s.members)/sampled) == 0 && !math.IsNaN(total) {
					sample = append(sample, total)
				}
			})
			starts, _ := quantiles(sample, size)
			var bins [size]mass
			for i, total := range totals {
				if !math.IsNaN(total) {
					bins[binAmong(starts, total)][s.members[i].group] += s.members[i].weight
				}
			}
			_, rising := p.bestTail(bins[:], 0)
			slices.Reverse(bins[:])
			_, falling := p.bestTail(bins[:], 0)
			p.work += int64(len(s.matches) + 3*len(s.members) + 4*len(sample))
			all = append(all, proposal{view: p.view, filters: filters, aggregate: aggregate, of: a,
				worth: max(rising, falling) - float64(p.price*float64(len(filters)+1))})
		}
	}
	return all
}

// propose grows filters by beam search, judging each set by the best threshold on its count of matches.
// It returns the best counts, and then the best sums and extremes.
func (p *proposer) propose() (counts, summaries []proposal) {
	beam := []proposal{p.count(nil)}
	counts, summaries = beam, p.summaries(nil)
	for depth, best := 1, math.Inf(-1); depth <= maxFilters; depth++ {
		var next []proposal
		for _, parent := range beam {
			s := p.passing(parent.filters, -1)
			for _, a := range p.attributes {
				next = append(next, p.refine(parent.filters, s, a))
			}
		}
		slices.SortStableFunc(next, byWorth)
		// Proposals of the same worth are nearly always the same filters in another order.
		next = slices.CompactFunc(next, func(a, b proposal) bool { return math.Abs(a.worth-b.worth) < 1e-9 })
		beam = nil
		for _, found := range next[:min(len(next), beamWidth)] {
			for i := depth - 1; i >= 0 && !math.IsInf(found.worth, -1); i-- {
				found = p.tune(found, i)
			}
			if !math.IsInf(found.worth, -1) {
				beam = append(beam, found)
			}
		}
		slices.SortStableFunc(beam, byWorth)
		if counts = append(counts, beam...); len(beam) == 0 || beam[0].worth <= best {
			break
		}
		best = beam[0].worth
		for _, found := range beam[:min(len(beam), beamWidth/depth)] {
			summaries = append(summaries, p.summaries(found.filters)...)
		}
	}
	return counts, summaries
}

// feature keeps the view's path, and those look-ups that the proposal needs.
func (found proposal) feature(l *relate.Layout) *relate.Feature {
	f := &relate.Feature{Layout: l, Aggregate: found.aggregate, Steps: slices.Clone(found.view.steps[:found.view.path])}
	added := map[int]int{}
	var place func(step int) int
	place = func(step int) int {
		if step < found.view.path {
			return step
		} else if added[step] == 0 {
			s := found.view.steps[step]
			s.From = place(s.From)
			added[step], f.Steps = len(f.Steps), append(f.Steps, s)
		}
		return added[step]
	}
	for _, filter := range slices.SortedStableFunc(slices.Values(found.filters), func(a, b filter) int {
		return cmp.Or(a.step-b.step, cmp.Compare(a.Name, b.Name), int(a.Op)-int(b.Op), slices.Compare(a.Condition.Levels, b.Condition.Levels))
	}) {
		i := place(filter.step)
		f.Steps[i].Conditions = append(f.Steps[i].Conditions, filter.Condition)
	}
	if found.of != nil {
		f.Of, f.Column = place(found.of.step), found.of.Name
	}
	return f
}
