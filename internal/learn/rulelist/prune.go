package rulelist

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// The search prices every error alike. That overpays for errors among rows whose
// classes are mixed at random, where chance alone offers rules that mend many. So
// a rule among such rows must also pay in the entropy of the classes.
const (
	// mixedErrors is how many errors the rules that would take over a rule's rows must make already.
	mixedErrors = 10
	// entropyShare is the part of its bits that a rule must then save.
	entropyShare = 0.7
)

// census is the weight of each class, in rows, among those that one rule decides.
type census []float64

// bits returns the length of the classes under their own frequencies, plus what fitting those saves by chance.
func (c census) bits() float64 {
	sum, total := 0.0, 0.0
	for _, n := range c {
		if n > 0 {
			sum, total = sum-float64(n*math.Log2(n))+math.Log2E/2, total+n
		}
	}
	if total == 0 {
		return 0
	}
	return sum + float64(total*math.Log2(total))
}

func (c census) errors() float64 {
	total := 0.0
	for _, n := range c {
		total += n
	}
	return total - slices.Max(c)
}

// censuses shares the rows in s.scratch among rules and the default. It is nil for one that gets none.
func (s *search) censuses(rules []*rule) []census {
	all, left, taken := make([]census, len(rules)+1), s.scratch, s.at.mend
	for i := range all {
		if copy(taken, left); i < len(rules) {
			taken.And(taken, rules[i].rows)
		}
		left.AndNot(left, taken)
		for slot := range taken.All() {
			if all[i] == nil {
				all[i] = make(census, len(s.classes))
			}
			all[i][s.labels[slot]] += float64(s.weights[slot/64]) / unit
		}
	}
	return all
}

// prune deletes the rules that chance would explain, and a last rule that leaves the default no row.
func (s *search) prune(l *list) {
	copy(s.scratch, s.all)
	decided := s.censuses(l.rules)
	for i := len(l.rules) - 1; i >= 0 && s.code.kind == fit.DescriptionLength; i-- {
		r := l.rules[i]
		s.scratch.And(s.reaching(l.rules[:i]), r.rows)
		merged := s.censuses(l.rules[i+1:])
		saved, mixed := -decided[i].bits(), 0.0
		for k, c := range merged {
			old := decided[i+1+k]
			if c == nil {
				merged[k] = old
			} else if old != nil {
				for class, n := range old {
					c[class] += n
				}
				mixed += old.errors()
			}
			saved += merged[k].bits() - old.bits()
		}
		if mixed >= mixedErrors && saved < entropyShare*s.code.ruleBits(r) {
			l.rules, decided = slices.Delete(l.rules, i, i+1), append(decided[:i], merged...)
		}
	}
	if n := len(l.rules); n > 0 && decided[n] == nil && l.rules[n-1].class != s.code.positive {
		l.rules = l.rules[:n-1]
	}
	s.appraise(l)
}
