package rulelist

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
)

// rule is never changed once made, so lists share it.
type rule struct {
	tests   []test
	class   int32
	rows    bitset.Set // those that meet all tests
	refined uint64     // the signature that it had when refine last found nothing to gain
}

func (r *rule) size() int {
	n := 0
	for _, t := range r.tests {
		n += t.size()
	}
	return n
}

type list struct {
	rules    []*rule
	fallback int32
	errors   float64 // as of the last sweep
	cost     float64
}

func (l *list) clone() *list {
	c := *l
	c.rules = slices.Clone(l.rules)
	return &c
}

func (l *list) size() int {
	n := 0
	for _, r := range l.rules {
		n += r.size()
	}
	return n
}

// maxCacheWords bounds the memory for the rows of tests.
const maxCacheWords = 4 << 20

func (s *search) rowsMeeting(t test) bitset.Set {
	rows, ok := s.cache[t]
	if !ok {
		if len(s.cache)*len(s.all) > maxCacheWords && len(s.cache) > 256 {
			clear(s.cache)
		}
		rows = s.rowsOf(t)
		s.cache[t] = rows
		s.work(len(s.rows))
	}
	return rows
}

// peek is rowsMeeting with no effect on the cache or the work done, and so none on the search.
func (s *search) peek(t test) bitset.Set {
	if rows, ok := s.cache[t]; ok {
		return rows
	}
	return s.rowsOf(t)
}

// intersect makes dst the rows that meet all tests but the one at skip.
func (s *search) intersect(dst bitset.Set, tests []test, skip int) bitset.Set {
	copy(dst, s.all)
	for i, t := range tests {
		if i != skip {
			dst.And(dst, s.rowsMeeting(t))
		}
	}
	s.work(len(tests) * (len(dst)/2 + 40))
	return dst
}

func (s *search) newRule(tests []test, class int32) *rule {
	return &rule{tests: tests, class: class, rows: s.intersect(s.newSet(), tests, -1)}
}

// suffixes returns, for each place in l and its end, the rows that the list from
// there on gets right. The sets are valid until the next call.
func (s *search) suffixes(l *list) []bitset.Set {
	for len(s.right) <= len(l.rules) {
		s.right = append(s.right, s.newSet())
	}
	right := s.right[:len(l.rules)+1]
	copy(right[len(l.rules)], s.classes[l.fallback])
	for i, r := range slices.Backward(l.rules) {
		class, later, dst := s.classes[r.class], right[i+1], right[i]
		for k, covered := range r.rows {
			dst[k] = covered&class[k] | later[k]&^covered
		}
	}
	s.work(len(right) * len(s.all))
	return right
}

// reaching returns the rows that none of rules fits. The set is valid until the next call.
func (s *search) reaching(rules []*rule) bitset.Set {
	copy(s.reach, s.all)
	for _, r := range rules {
		s.reach.AndNot(s.reach, r.rows)
	}
	s.work(len(rules) * len(s.all) / 2)
	return s.reach
}

// stakesOf returns the stakes of giving class to rows in reach, of which those in
// right are right already. They are valid until the next call.
func (s *search) stakesOf(class int32, reach, right bitset.Set) stakes {
	members := s.classes[class]
	for k, word := range reach {
		s.at.mend[k], s.at.spoil[k] = word&members[k]&^right[k], word&right[k]&^members[k]
	}
	s.work(len(reach))
	return s.at
}

// revise replaces each rule in turn by what change makes of it at its place, or deletes it if that is nil.
func (s *search) revise(l *list, change func(r *rule, at stakes) *rule) {
	right, reach := s.suffixes(l), s.reaching(nil)
	kept := l.rules[:0]
	for i, r := range l.rules {
		if r = change(r, s.stakesOf(r.class, reach, right[i+1])); r != nil {
			kept = append(kept, r)
			reach.AndNot(reach, r.rows)
		}
	}
	l.rules = kept
}

// sweep trims every rule, or refines it if deep is set, and deletes those that
// do not pay. It then brings l within the limits, and costs it.
func (s *search) sweep(l *list, deep bool) {
	spare := s.maxSize - l.size()
	s.revise(l, func(r *rule, at stakes) *rule {
		if deep && !s.budget.Stopped() {
			limit := spare + r.size()
			r = s.refine(r, at, limit)
			spare = limit - r.size()
		} else {
			r, _ = s.trim(r, at)
		}
		if s.value(r, at) <= 0 {
			return nil
		}
		return r
	})
	for len(l.rules) > s.maxRules || l.size() > s.maxSize {
		s.shrink(l)
	}
	s.appraise(l)
}

// appraise gives l the best default, and sets its errors and cost.
func (s *search) appraise(l *list) {
	left := s.reaching(l.rules)
	most := int64(math.MinInt64)
	for class, members := range s.classes {
		weight := s.weigh(left, members)
		if int32(class) == s.code.positive {
			weight -= int64(s.code.backward / s.code.rule * float64(s.prices.rule))
		}
		if weight > most {
			l.fallback, most = int32(class), weight
		}
	}
	l.errors = s.code.rows - float64(s.weigh(s.suffixes(l)[0], s.all))/unit
	l.cost = s.code.list(l) + s.code.errors(l.errors)
}

// shrink takes from l the rule, test or value that does least for its size.
func (s *search) shrink(l *list) {
	var victim, smaller *rule
	least := math.Inf(1)
	onlyRules := len(l.rules) > s.maxRules
	s.revise(l, func(r *rule, at stakes) *rule {
		gain := s.gain(r.rows, at)
		offer := func(next *rule, loss float64) {
			if loss < least {
				victim, smaller, least = r, next, loss
			}
		}
		if onlyRules {
			offer(nil, float64(gain))
			return r
		}
		offer(nil, float64(gain)/float64(r.size()))
		for i, t := range r.tests {
			for bin := range bitset.Set(t.levels[:]).All() {
				if tests := slices.Clone(r.tests); t.size() > 1 {
					bitset.Set(tests[i].levels[:]).Remove(bin)
					next := s.newRule(tests, r.class)
					offer(next, float64(gain-s.gain(next.rows, at)))
				}
			}
			if len(r.tests) > 1 {
				next := s.newRule(slices.Delete(slices.Clone(r.tests), i, i+1), r.class)
				offer(next, float64(gain-s.gain(next.rows, at))/float64(t.size()))
			}
		}
		return r
	})
	if i := slices.Index(l.rules, victim); smaller != nil {
		l.rules[i] = smaller
	} else {
		l.rules = slices.Delete(l.rules, i, i+1)
	}
}
