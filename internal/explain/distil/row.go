package distil

// One rule for one row, in the manner of an anchor (Ribeiro, Singh and Guestrin, 2018): a conjunction
// that holds of the row, and under which the model nearly always gives the same answer. A beam search
// picks it from the tests that the rule learner chose and a few plain ones, and counts rows by bitsets.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/round"
	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// A number is cut into quantiles parts, and a test must hold of leastSupport rows.
	quantiles, leastSupport = 12, 8
	beamWidth, maxTests     = 8, 5
	// A rule's worth is the lower bound of its precision, up to enough, plus reachWorth × √coverage, less testPrice for each condition.
	enough, reachWorth, testPrice = 0.95, 0.05, 0.015
	// The best of many tests looks better than it is, so the bound counts this many rows as one.
	caution = 3
	// Below weak precision on the held-out rows, a rule gets a warning.
	weak = 0.75
)

// test is a condition, and the learned rows that it holds of.
type test struct {
	decision.Condition
	rows bitset.Set
}

// catalogue lists the tests for a row's rule. The learner's come first, each with its opposite, and so win ties.
func (t *trial) catalogue() (tests []test) {
	opposites := [...]decision.Op{
		decision.AtLeast: decision.Below, decision.Below: decision.AtLeast, decision.Above: decision.AtMost, decision.AtMost: decision.Above,
		decision.Equal: decision.Unequal, decision.Unequal: decision.Equal, decision.In: decision.NotIn, decision.NotIn: decision.In,
		decision.Missing: decision.Present, decision.Present: decision.Missing,
	}
	add := func(c decision.Condition, withOpposite bool) {
		for _, op := range [2]decision.Op{c.Op, opposites[c.Op]} {
			c.Op = op
			if rows := c.Rows(t.learned.Table); rows.Count() >= leastSupport && rows.Count() < t.learned.Rows {
				tests = append(tests, test{c, rows})
			}
			if !withOpposite {
				return
			}
		}
	}
	// The opposite of one of two levels is better said as the other.
	manyValued := func(c *table.Column) bool { return len(c.Levels) != 2 }
	for _, r := range t.list.Rules {
		for _, c := range r.Conditions {
			add(c, manyValued(t.learned.Column(c.Column)))
		}
	}
	for _, c := range t.learned.Columns {
		add(decision.Condition{Column: c.Name, Op: decision.Missing}, false)
		for _, cut := range cutsOf(c.Numbers) {
			add(decision.Condition{Column: c.Name, Op: decision.AtLeast, Value: cut}, true)
		}
		for code, n := range c.Counts() {
			if n >= max(leastSupport, t.learned.Rows/200) {
				add(decision.Condition{Column: c.Name, Op: decision.In, Levels: c.Levels[code : code+1]}, manyValued(c))
			}
		}
	}
	return tests
}

// cutsOf returns round numbers near the quantiles.
func cutsOf(numbers []float64) (cuts []float64) {
	sorted := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	slices.Sort(sorted)
	for part := 0; part < quantiles && len(sorted) > 0; part++ {
		at := part * len(sorted) / quantiles
		next, _ := slices.BinarySearch(sorted, math.Nextafter(sorted[at], math.Inf(1)))
		if next < len(sorted) {
			cuts = append(cuts, round.Between(sorted[at], sorted[min(next+len(sorted)/200, len(sorted)-1)]))
		}
	}
	return slices.Compact(cuts)
}

// candidate is a conjunction of tests.
type candidate struct {
	tests []*test
	rows  bitset.Set
	worth float64
}

// anchor returns the worthiest rule that holds of the row and gives the class.
func (t *trial) anchor(row *table.Table, class string) decision.Rule {
	same := t.learned.giving(class)
	var usable []*test
	for i, c := range t.tests {
		if c.Test(row.Column(c.Column))(0) {
			usable = append(usable, &t.tests[i])
		}
	}
	appraise := func(tests []*test, rows bitset.Set) float64 {
		covered, wrong := (rows.Count()+caution-1)/caution, (rows.CountAndNot(same)+caution-1)/caution
		precision, _ := stats.Wilson(covered-wrong, covered)
		worth := min(precision, enough) + reachWorth*math.Sqrt(float64(rows.Count())/float64(t.learned.Rows))
		for _, c := range tests {
			worth -= testPrice * float64(c.Size())
		}
		return worth
	}
	best, rows := candidate{rows: bitset.Full(t.learned.Rows)}, bitset.New(t.learned.Rows)
	best.worth = appraise(nil, best.rows)
	for beam, size := []candidate{best}, 0; size < maxTests && len(beam) > 0; size++ {
		var next []candidate
		for _, parent := range beam {
			for _, c := range usable {
				if rows.And(parent.rows, c.rows); rows.Count() < leastSupport || parent.rows.SubsetOf(c.rows) {
					continue
				}
				tests := append(slices.Clip(parent.tests), c)
				worth := appraise(tests, rows)
				at, repeated := slices.BinarySearchFunc(next, worth, func(c candidate, worth float64) int { return cmp.Compare(worth, c.worth) })
				if at < beamWidth && !repeated {
					next = slices.Insert(next[:min(len(next), beamWidth-1)], at, candidate{tests, slices.Clone(rows), worth})
				}
			}
		}
		if beam = next; len(beam) > 0 && beam[0].worth > best.worth {
			best = beam[0]
		}
	}
	rule := decision.Rule{Class: class}
	for _, c := range best.tests {
		implies := func(other *test) bool { return other != c && other.Column == c.Column && other.rows.SubsetOf(c.rows) }
		if !slices.ContainsFunc(best.tests, implies) {
			rule.Conditions = append(rule.Conditions, c.Condition)
		}
	}
	return rule
}

// giving returns the rows to which the model gives a class.
func (l labelled) giving(class string) bitset.Set {
	rows, code := bitset.New(l.Rows), int32(slices.Index(l.classes.Levels, class))
	for row, c := range l.classes.Codes {
		if c == code {
			rows.Add(row)
		}
	}
	return rows
}

// Row returns one rule that holds of a case and gives the model's answer.
func (s *Surrogate) Row(ctx context.Context, c explain.Case) (*explain.Explanation, error) {
	answers, err := s.Classify(ctx, c.Row)
	if err != nil {
		return nil, err
	}
	t, class := &s.trials[0], answers[0]
	rule, again := t.anchor(c.Row, class), s.trials[1].anchor(c.Row, class)
	under, same := bitset.Full(t.heldOut.Rows), t.heldOut.giving(class)
	for _, condition := range rule.Conditions {
		under.And(under, condition.Rows(t.heldOut.Table))
	}
	right, covered, list := under.CountAnd(same), under.Count(), decision.List{Rules: []decision.Rule{rule}}
	e := &explain.Explanation{
		Form: explain.AsRules, Subject: fmt.Sprintf("row %d", c.Number), Answer: class,
		Headline: fmt.Sprintf("For row %d the model says that %s is %s", c.Number, s.Target, class),
		Notes: []string{fmt.Sprintf("A rule describes the model, not the truth. Of all %d held-out rows, the model gives this answer to %s.",
			t.heldOut.Rows, english.Percent(float64(same.Count())/float64(t.heldOut.Rows)))},
		Quality: explain.Quality{
			Fidelity: float64(right) / float64(max(covered, 1)), FidelityOf: "held-out rows under the rule on which the model agrees", Size: list.Size(),
			Stability: attribution.Jaccard(list.Columns(), decision.List{Rules: []decision.Rule{again}}.Columns()), Cost: s.cost(),
		},
	}
	if len(rule.Conditions) == 0 {
		e.Headline += ", and nothing about this row makes that clearly more likely."
	} else {
		e.Headline, e.Rules = e.Headline+"; this rule sums up why.", []explain.Rule{s.words(rule, right, covered)}
	}
	if e.Quality.Fidelity < weak {
		e.Warnings = []diag.Message{{Text: "no short rule sums the model up well at this row; try --as shap or --as contrast"}}
	}
	return e, nil
}
