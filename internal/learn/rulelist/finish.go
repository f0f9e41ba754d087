package rulelist

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/round"
	"github.com/educe-ilp/educe/internal/table"
)

// finish moves each threshold off the edge of its bin to a round number in the
// best gap between the values themselves, and drops what that makes needless.
func (s *search) finish(l *list) {
	for range 2 {
		s.prune(l)
		s.revise(l, func(r *rule, at stakes) *rule {
			tests := slices.Clone(r.tests)
			for i, t := range tests {
				if t.op == decision.AtLeast || t.op == decision.AtMost {
					tests[i].value = s.threshold(t, s.intersect(s.scratch, tests, i), at)
				}
			}
			return s.newRule(tests, r.class)
		})
		s.prices.set(s.code, l.errors)
		s.sweep(l, false)
	}
	// Neighbours that give the same class can stand in any order. The widest go first.
	for i, r := range l.rules {
		left, widest := s.reaching(l.rules[:i]), i
		for k := i + 1; k < len(l.rules) && l.rules[k].class == r.class; k++ {
			if s.weigh(l.rules[k].rows, left) > s.weigh(l.rules[widest].rows, left) {
				widest = k
			}
		}
		l.rules[i], l.rules[widest] = l.rules[widest], r
	}
}

// nearBins is how far a threshold may move.
const nearBins = 24

// threshold returns the best value for t in a rule whose other tests leave these rows.
func (s *search) threshold(t test, rows bitset.Set, at stakes) float64 {
	f := s.features[t.feature]
	// AtMost is AtLeast with the values negated.
	sign := 1.0
	if t.op == decision.AtMost {
		sign = -1
	}
	type point struct {
		value float64
		gain  int64
	}
	var points []point
	here, reach := f.binOf(t.value), max(2, min(nearBins, (nearBins<<14)/len(s.rows)))
	first, last := max(0, here-reach), min(f.missing-1, here+reach)
	for slot := range rows.All() {
		if bin := int(f.bins[slot]); first <= bin && bin <= last {
			if v := sign * f.Numbers[s.rows[slot]]; at.mend.Has(slot) {
				points = append(points, point{v, s.weights[slot/64]})
			} else if at.spoil.Has(slot) {
				points = append(points, point{v, -s.weights[slot/64]})
			}
		}
	}
	// Both ends are weightless points, which bound the outermost gaps.
	points = append(points, point{sign * f.low[first], 0}, point{sign * f.high[last], 0})
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.value, b.value) })
	// shut[i] is the gain of shutting out the first i points.
	shut, best := make([]int64, len(points)+1), 0
	gap := func(i int) float64 { return points[i].value - points[i-1].value }
	for i := 1; i <= len(points); i++ {
		shut[i] = shut[i-1] - points[i-1].gain
		if i < len(points) && gap(i) > 0 && (best == 0 || shut[i] > shut[best] || shut[i] == shut[best] && gap(i) > gap(best)) {
			best = i
		}
	}
	below := func(v float64) int {
		return sort.Search(len(points), func(i int) bool { return points[i].value >= v })
	}
	if best == 0 || shut[best] < shut[below(sign*t.value)] {
		return t.value
	}
	// A rounder number is worth a small part of the price of a test.
	slack := s.prices.test[t.feature] / 5
	low, high := points[best-1].value, points[best].value
	candidates := round.Near(low/2 + high/2)
	if f.Kind == table.Date {
		candidates = round.Multiples(low/2+high/2, table.Day, 3600, 60, 1)
	}
	for v := range candidates {
		if i := below(v); i == best || i > 0 && i < len(points) && shut[i] >= shut[best]-slack && !f.equal {
			return sign * v
		}
	}
	return sign * high
}

// export names the columns and values of l. Tests of one column stand together, and the most selective column first.
func (s *search) export(l *list, classes []string) decision.List {
	out := decision.List{Default: classes[l.fallback]}
	for _, r := range l.rules {
		rows := map[int]int{}
		for _, t := range r.tests {
			rows[t.feature] = min(cmp.Or(rows[t.feature], math.MaxInt), s.peek(t).Count())
		}
		tests := slices.SortedFunc(slices.Values(r.tests), func(a, b test) int {
			return cmp.Or(rows[a.feature]-rows[b.feature], a.feature-b.feature, int(a.op)-int(b.op), cmp.Compare(a.value, b.value))
		})
		var conditions []decision.Condition
		for _, t := range tests {
			c := s.features[t.feature].condition(t)
			if n := len(conditions) - 1; n >= 0 && c.Op == decision.NotIn && conditions[n].Op == c.Op && conditions[n].Column == c.Column {
				c.Levels, conditions = append(c.Levels, conditions[n].Levels...), conditions[:n]
			}
			slices.SortFunc(c.Levels, func(a, b string) int { return cmp.Compare(table.Fold(a), table.Fold(b)) })
			conditions = append(conditions, c)
		}
		out.Rules = append(out.Rules, decision.Rule{Conditions: conditions, Class: classes[r.class]})
	}
	return out
}

func (f *feature) condition(t test) decision.Condition {
	c := decision.Condition{Column: f.Name, Op: t.op, Value: t.value + 0} // adding zero turns -0 into 0
	for bin := range bitset.Set(t.levels[:]).All() {
		c.Levels = append(c.Levels, f.Levels[f.levels[bin]])
	}
	// A column of 0 and 1 is a flag, and reads better so.
	if f.equal && slices.Equal(f.low, []float64{0, 1}) && (t.op == decision.AtLeast || t.op == decision.AtMost) {
		c.Op = decision.Equal
	}
	return c
}
