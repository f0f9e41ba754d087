// Package cover chooses among rules: weighted set cover in which a positive may
// be missed at a price, and a negative is paid for once however many rules cover it.
//
// Local search finds a good choice. Branch and bound, on a Lagrangian bound with
// reduced-cost fixing, then improves it or proves it best.
package cover

import (
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

// Rule is what the cover needs to know of a rule.
type Rule struct {
	Cost     int64 // above zero
	Pos, Neg bitset.Set
}

// Problem asks for the rules that minimise their own cost, plus Miss for each
// positive that none covers, plus FalsePositive for each negative that any covers.
// All Pos sets have one length, and so have all Neg sets.
type Problem struct {
	Rules               []Rule
	Positives           int
	Miss, FalsePositive int64
}

// Forbidden, as Miss, makes covering one more positive worth any number of rules.
const Forbidden = 1 << 32

// Solution is a choice of rules.
type Solution struct {
	Chosen  []int // places in Rules, rising
	Cost    int64
	Optimal bool
}

// Cost returns the cost of choosing these rules.
func (p *Problem) Cost(chosen []int) int64 {
	pos, neg := p.Union(chosen)
	cost := p.Miss*int64(p.Positives-pos.Count()) + p.FalsePositive*int64(neg.Count())
	for _, r := range chosen {
		cost += p.Rules[r].Cost
	}
	return cost
}

// Union returns the examples that these rules cover.
func (p *Problem) Union(chosen []int) (pos, neg bitset.Set) {
	pos = bitset.New(p.Positives)
	if len(p.Rules) > 0 {
		neg = make(bitset.Set, len(p.Rules[0].Neg))
	}
	for _, r := range chosen {
		pos.Or(pos, p.Rules[r].Pos)
		neg.Or(neg, p.Rules[r].Neg)
	}
	return pos, neg
}

// Solve returns the best choice that it finds within the budget. It returns
// start, which may be empty, unless it finds a cheaper one. Where the bound is
// too weak for a proof ever to end, it returns when local search has settled.
func (p *Problem) Solve(start []int, budget *fit.Budget) Solution {
	best := p.Improve(start, budget)
	if best.Optimal = len(p.Rules) == 0; !best.Optimal && !budget.Spent() {
		best = branch(p, best, budget)
	}
	slices.Sort(best.Chosen)
	return best
}
