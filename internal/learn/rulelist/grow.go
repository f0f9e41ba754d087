package rulelist

import (
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
)

// histogramRows bounds the rows, for and against, that are counted to propose a
// test. Whether the test is kept is decided on all rows.
const histogramRows = 1024

// maxSetSize is the most values that one test names.
const maxSetSize = 32

// stakes are the rows that a rule at some place in a list would mend, and those that it would spoil.
type stakes struct{ mend, spoil bitset.Set }

// gain returns the weight mended less that spoiled by covering these rows.
func (s *search) gain(rows bitset.Set, at stakes) int64 {
	s.work(len(rows))
	return s.weigh(rows, at.mend) - s.weigh(rows, at.spoil)
}

// tally adds factor times the weight of the rows in both sets to the histogram, by sampling words if they are many.
func (s *search) tally(a, b bitset.Set, factor float64) {
	stride := 1 + a.CountAnd(b)/histogramRows
	first, n, counted := s.rng.IntN(stride), len(s.features), 0
	if stride > 1 {
		sampled := int64(1)
		for i := first; i < len(a); i += stride {
			sampled += s.weights[i] * int64(bits.OnesCount64(a[i]&b[i]))
		}
		factor *= float64(s.weigh(a, b)) / float64(sampled)
	}
	histogram, offsets := s.histogram, s.offsets[:n]
	for i := first; i < len(a); i += stride {
		weight := int64(factor * float64(s.weights[i]))
		for word := a[i] & b[i]; word != 0; word &= word - 1 {
			slot := 64*i + bits.TrailingZeros64(word)
			for f, bin := range s.bins[slot*n:][:len(offsets)] {
				histogram[offsets[f]+int(bin)] += weight
			}
			counted++
		}
	}
	s.work(counted*(n+4) + 2*len(a))
}

// choice is the best test seen so far, and its gain less its price.
type choice struct {
	test
	value int64
	found bool
}

func (c *choice) offer(t test, value int64) {
	if value > c.value {
		*c = choice{t, value, true}
	}
}

// bestTest returns the test that adds most to a rule that covers rows, if a
// spoiled row counts strictness times a mended one. Its size is at most room.
func (s *search) bestTest(rows bitset.Set, at stakes, strictness float64, room int) (test, bool) {
	clear(s.histogram)
	s.tally(rows, at.mend, max(1, 1/strictness))
	s.tally(rows, at.spoil, -max(1, strictness))
	s.work(3 * len(s.histogram))
	s.tested++
	var best choice
	for i, f := range s.features {
		h, price := s.histogram[s.offsets[i]:s.offsets[i+1]], s.prices.test[i]
		// A test is worth the sum of the bins that it shuts out, negated.
		blanks, values := h[f.missing], h[:f.missing]
		var sum int64
		for _, v := range values {
			sum += v
		}
		if f.blanks {
			best.offer(test{feature: i, op: decision.Missing}, -sum-price)
			best.offer(test{feature: i, op: decision.Present}, -blanks-price)
		}
		if f.Kind.Ordered() {
			f.offerThresholds(&best, i, values, sum, blanks+price)
		} else {
			f.offerSets(&best, i, values, sum, blanks, price, room)
		}
	}
	return best.test, best.found
}

func (f *feature) offerThresholds(best *choice, i int, h []int64, sum, cost int64) {
	var below int64
	for bin := 1; bin < len(h); bin++ {
		below += h[bin-1]
		if -below-cost > best.value {
			best.offer(test{feature: i, op: decision.AtLeast, value: f.low[bin]}, -below-cost)
		}
		if below-sum-cost > best.value {
			best.offer(test{feature: i, op: decision.AtMost, value: f.high[bin-1]}, below-sum-cost)
		}
	}
	for bin := 1; f.equal && bin < len(h)-1; bin++ {
		best.offer(test{feature: i, op: decision.Equal, value: f.low[bin]}, h[bin]-sum-cost)
		best.offer(test{feature: i, op: decision.Unequal, value: f.low[bin]}, -h[bin]-cost-1)
	}
}

// offerSets offers the best set of values to let in, and the best to shut out.
func (f *feature) offerSets(best *choice, i int, h []int64, sum, blanks, price int64, room int) {
	in, gain := bestSet(h[:len(f.levels)], 1, price, room)
	best.offer(test{feature: i, op: decision.In, levels: in}, gain-sum-blanks)
	if f.missing > 2 {
		out, gain := bestSet(h[:len(f.levels)], -1, price, room)
		best.offer(test{feature: i, op: decision.NotIn, levels: out}, gain-blanks-1)
	}
}

// bestSet picks from one to room bins so that their sum times sign, less a price for each, is greatest.
func bestSet(h []int64, sign, price int64, room int) (levels [4]uint64, value int64) {
	set := bitset.Set(levels[:])
	for size := range min(room, maxSetSize, len(h)) {
		top := -1
		for bin, v := range h {
			if !set.Has(bin) && (top < 0 || sign*v > sign*h[top]) {
				top = bin
			}
		}
		if size > 0 && sign*h[top] <= price {
			break
		}
		set.Add(top)
		value += sign*h[top] - price
	}
	return levels, value
}

// testOf returns a random test that the row in a slot meets. It starts rules in
// which no test gains alone.
func (s *search) testOf(slot int) test {
	t := test{feature: s.rng.IntN(len(s.features))}
	f := s.features[t.feature]
	switch bin := int(f.bins[slot]); {
	case bin == f.missing:
		t.op = decision.Missing
	case !f.Kind.Ordered() && bin < len(f.levels):
		t.op = decision.In
		bitset.Set(t.levels[:]).Add(bin)
	case !f.Kind.Ordered() || f.missing == 1:
		t.op = decision.Present
	case bin == f.missing-1 || bin > 0 && s.rng.IntN(2) == 0:
		t.op, t.value = decision.AtLeast, f.low[1+s.rng.IntN(bin)]
	default:
		t.op, t.value = decision.AtMost, f.high[bin+s.rng.IntN(f.missing-1-bin)]
	}
	return t
}

// grow makes a rule from the given first tests, adding one at a time. While
// spoiled rows outnumber mended ones it weighs the two sides about equally, and so keeps
// the rule wide; it ends at the given strictness.
func (s *search) grow(tests []test, class int32, at stakes, strictness float64) *rule {
	rows := s.intersect(s.scratch, tests, -1)
	haste := 1 + 2*s.rng.Float64()
	for len(tests) < s.maxTests {
		mend, spoil := s.weigh(rows, at.mend), s.weigh(rows, at.spoil)
		if mend == 0 || spoil == 0 {
			break
		}
		now := min(strictness, haste*float64(mend)/float64(spoil))
		t, ok := s.bestTest(rows, at, now, s.maxSize)
		if !ok && now < strictness {
			t, ok = s.bestTest(rows, at, strictness, s.maxSize)
		}
		if !ok {
			break
		}
		tests = append(tests, t)
		rows.And(rows, s.rowsMeeting(t))
	}
	return s.newRule(tests, class)
}

// value returns what a rule gains at its place, less its price.
func (s *search) value(r *rule, at stakes) int64 {
	v := s.gain(r.rows, at) - s.prices.rule
	for _, t := range r.tests {
		v -= s.prices.of(t)
	}
	return v
}

// trim drops tests that do not pay their price. The
// signature that it returns changes when the rows near the rule's edges do.
func (s *search) trim(r *rule, at stakes) (trimmed *rule, signature uint64) {
	for {
		gain := s.gain(r.rows, at)
		signature = uint64(gain)
		drop, most := -1, int64(-1)
		for i, t := range r.tests {
			without := s.gain(s.intersect(s.scratch, r.tests, i), at)
			signature = signature*0x9e3779b97f4a7c15 + uint64(without)
			if saved := without - gain + s.prices.of(t); saved > most {
				drop, most = i, saved
			}
		}
		if drop < 0 || len(r.tests) == 1 {
			return r, signature
		}
		r = s.newRule(slices.Delete(slices.Clone(r.tests), drop, drop+1), r.class)
	}
}

// refine improves a rule at its place until no one test can be dropped, swapped or added with profit.
// It does not grow past a size of limit.
func (s *search) refine(r *rule, at stakes, limit int) *rule {
	r, signature := s.trim(r, at)
	if signature == r.refined && r.size() < limit {
		return r
	}
	value := s.value(r, at)
	for i, idle := len(r.tests), 0; idle <= len(r.tests) && !s.budget.Stopped(); i, idle = i+1, idle+1 {
		i %= len(r.tests) + 1
		room := limit - r.size()
		if i < len(r.tests) {
			room = max(room, 0) + r.tests[i].size()
		}
		if i == s.maxTests || room <= 0 {
			continue
		}
		t, ok := s.bestTest(s.intersect(s.scratch, r.tests, i), at, 1, room)
		if !ok || i < len(r.tests) && t == r.tests[i] {
			continue
		}
		tests := slices.Replace(slices.Clone(r.tests), i, min(i+1, len(r.tests)), t)
		if next := s.newRule(tests, r.class); s.value(next, at) > value {
			r, signature = s.trim(next, at)
			value, idle = s.value(r, at), 0
		}
	}
	return &rule{r.tests, r.class, r.rows, signature}
}
