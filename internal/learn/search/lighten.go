package search

import "slices"

// burden is what a candidate costs a person.
func (l *learner) burden(c candidate) float64 { return l.opts.Burden(&l.Task, c.program) }

// lighten replaces each rule of the best program by the one, of no more literals
// and with the same errors, that makes the program cheapest for a person.
func (l *learner) lighten() {
	const mostCompared = 64
	if l.best.rules == nil {
		return
	}
	work, least := (50*millisecond+l.opts.Budget.Used()/4)/int64(len(l.best.rules)), l.burden(l.best)
	for i := range l.best.rules {
		others := l.substitutes(i, 0, work)
		for _, r := range others[:min(len(others), mostCompared)] {
			rules := slices.Clone(l.best.rules)
			rules[i] = r
			c := flatCandidate(rules, l.best.missed, l.best.wrong, l.best.from)
			if burden := l.burden(c); burden < least && l.rank(c) <= l.rank(l.best) {
				l.best, least = c, burden
			}
		}
	}
}
