package search

// Aleph's minpos, noise and minacc say what each rule must achieve. The searches weigh whole programs,
// so a rule that falls short is struck out of what they find, and a covered negative then weighs more.

import "slices"

// mostSeverity bounds the factor on the weight of a covered negative.
const mostSeverity = 16

// acceptable returns c without the rules that fall short.
func (l *learner) acceptable(c candidate) candidate {
	demands, loose := l.Bias.Acceptance, false
	if demands == nil {
		return c
	}
	rules := slices.DeleteFunc(slices.Clone(c.rules), func(r rule) bool {
		right, wrong := l.coverage(r, l.Pos).Count(), 0
		if !l.madeNegatives {
			wrong = l.coverage(r, l.Neg).Count()
		}
		inaccurate := wrong > demands.Noise || float64(right) < demands.MinAccuracy*float64(right+wrong)
		loose = loose || inaccurate
		return inaccurate || right < demands.MinPositives
	})
	if len(rules) == len(c.rules) {
		return c
	}
	if l.struck = true; loose {
		l.severity = min(mostSeverity, 1.25*max(1, l.severity))
	}
	return flatCandidate(rules, len(l.uncovered(rules, -1, l.Pos)), len(l.Neg)-len(l.uncovered(rules, -1, l.Neg)), c.from)
}
