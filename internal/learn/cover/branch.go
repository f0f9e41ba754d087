package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

// column is a rule at one node of the tree: the classes that it would newly cover.
type column struct {
	rule     int
	cost     float64
	pos, neg []int32
	reduced  float64 // its cost less the prices of what it covers, at the best bound
}

// tree is the state of the branch and bound.
type tree struct {
	*Problem
	budget *fit.Budget
	best   Solution
	// offset is the cost of the positives that no rule covers, which the tree leaves out.
	offset       int64
	miss, charge []float64 // the cost of missing a class of positives, and of covering one of negatives
	chosen       []int
	cut          bool // the budget ended the search
	// Scratch space of bound.
	gradient, left []float64
}

const (
	rootIterations = 300
	nodeIterations = 25
	// A proof is not tried among more than fewRules if the bound falls short by more than hopelessGap of the cheapest.
	fewRules, hopelessGap = 40, 8
	tolerance             = 1e-6
)

func branch(p *Problem, start Solution, budget *fit.Budget) Solution {
	t := &tree{Problem: p, budget: budget, best: start}
	pos, neg := make([]bitset.Set, len(p.Rules)), make([]bitset.Set, len(p.Rules))
	for r, rule := range p.Rules {
		pos[r], neg[r] = rule.Pos, rule.Neg
	}
	positives, posWork := classify(pos)
	negatives, negWork := classify(neg)
	posOf, miss, negOf, charge := positives.members, positives.sizes, negatives.members, negatives.sizes
	budget.Charge(posWork + negWork)
	t.offset = p.Miss * int64(p.Positives)
	for c := range miss {
		t.offset -= p.Miss * int64(miss[c])
		miss[c] *= float64(p.Miss)
	}
	for c := range charge {
		charge[c] *= float64(p.FalsePositive)
	}
	t.miss, t.charge = miss, charge
	t.gradient, t.left = make([]float64, len(miss)), make([]float64, len(charge))

	columns := make([]column, len(p.Rules))
	prices, rows := slices.Clone(miss), make([]int32, len(miss))
	for c := range rows {
		rows[c] = int32(c)
	}
	for r, rule := range p.Rules {
		columns[r] = column{rule: r, cost: float64(rule.Cost), pos: posOf[r], neg: negOf[r]}
		for _, c := range posOf[r] {
			prices[c] = min(prices[c], columns[r].cost/float64(len(posOf[r])))
		}
	}
	if p.FalsePositive > 0 {
		// Fractions of many like rules share the charge for a negative, so the bound is weak where these are many.
		cheapest := slices.MinFunc(p.Rules, func(a, b Rule) int { return cmp.Compare(a.Cost, b.Cost) }).Cost
		gap := t.room(0) - t.bound(columns, rows, prices, t.room(0), rootIterations/4)
		if len(columns) > fewRules && gap > float64(hopelessGap*cheapest) {
			return p.wander(start, budget)
		}
	}
	t.search(columns, rows, prices, 0, rootIterations)
	t.best.Optimal = !t.cut
	return t.best
}

// room returns how much more than spent a better choice may cost.
func (t *tree) room(spent float64) float64 {
	return float64(t.best.Cost-t.offset-1) - spent + tolerance
}

// search tries every way to add columns to the chosen rules, which cost spent and leave rows uncovered.
func (t *tree) search(columns []column, rows []int32, prices []float64, spent float64, iterations int) {
	missed := 0.0
	for _, c := range rows {
		missed += t.miss[c]
	}
	if missed <= t.room(spent) {
		t.best = Solution{Chosen: slices.Clone(t.chosen), Cost: t.Cost(t.chosen)}
	}
	prices = slices.Clone(prices)
	for len(columns) > 0 {
		if t.cut = t.cut || t.budget.Spent(); t.cut {
			return
		}
		slack := t.room(spent) - t.bound(columns, rows, prices, t.room(spent), iterations)
		if slack < 0 {
			return
		}
		columns = slices.DeleteFunc(columns, func(c column) bool { return c.reduced > slack })
		if len(columns) == 0 {
			return
		}
		i := t.pick(columns)
		taken := columns[i]
		columns = slices.Delete(columns, i, i+1)
		t.take(taken, columns, rows, prices, spent)
		iterations = nodeIterations
	}
}

// pick returns the column to branch on: the most promising one for the dearest-to-miss
// class with the fewest columns, or for any class if all may be missed.
func (t *tree) pick(columns []column) int {
	counts := t.gradient
	clear(counts)
	scarce := int32(-1)
	for _, column := range columns {
		for _, c := range column.pos {
			counts[c]++
		}
	}
	for c, n := range counts {
		if n > 0 && t.miss[c] >= Forbidden && (scarce < 0 || n < counts[scarce]) {
			scarce = int32(c)
		}
	}
	best := -1
	for i, column := range columns {
		if _, covers := slices.BinarySearch(column.pos, scarce); (covers || scarce < 0) && (best < 0 || column.reduced < columns[best].reduced) {
			best = i
		}
	}
	return best
}

// take searches below the choice of one more column.
func (t *tree) take(taken column, columns []column, rows []int32, prices []float64, spent float64) {
	covered, paid := bitset.New(len(t.miss)), bitset.New(len(t.charge))
	spent += taken.cost
	for _, c := range taken.pos {
		covered.Add(int(c))
	}
	for _, c := range taken.neg {
		paid.Add(int(c))
		spent += t.charge[c]
	}
	cells := len(rows)
	for _, column := range columns {
		cells += len(column.pos) + len(column.neg)
	}
	t.budget.Charge(int64(cells/2 + 20))
	store := make([]int32, 0, cells)
	without := func(list []int32, gone bitset.Set, weights []float64) (rest []int32, weight float64) {
		start := len(store)
		for _, c := range list {
			if !gone.Has(int(c)) {
				store, weight = append(store, c), weight+weights[c]
			}
		}
		return store[start:], weight
	}
	rest := make([]column, 0, len(columns))
	for _, column := range columns {
		var gain, charge float64
		column.pos, gain = without(column.pos, covered, t.miss)
		column.neg, charge = without(column.neg, paid, t.charge)
		if gain > column.cost && column.cost+charge <= t.room(spent) {
			rest = append(rest, column)
		}
	}
	rows, _ = without(rows, covered, t.miss)
	t.chosen = append(t.chosen, taken.rule)
	t.search(rest, rows, prices, spent, nodeIterations)
	t.chosen = t.chosen[:len(t.chosen)-1]
}

// bound returns a least cost of finishing the cover, by subgradient steps on
// prices, and sets the columns' reduced costs. It stops once the bound passes goal.
func (t *tree) bound(columns []column, rows []int32, prices []float64, goal float64, iterations int) float64 {
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(len(a.neg), len(b.neg)) })
	best, bestPrices := math.Inf(-1), slices.Clone(prices)
	for stride, stale := 1.0, 0; iterations > 0 && stride > 0.005 && !t.budget.Stopped(); iterations-- {
		value := t.evaluate(columns, rows, prices)
		if stale++; value > best {
			best, stale = value, 0
			copy(bestPrices, prices)
		} else if stale%5 == 0 {
			stride /= 2
		}
		if value > goal {
			return value
		}
		norm := 0.0
		for _, c := range rows {
			if g := t.gradient[c]; g > 0 && prices[c] < t.miss[c] || g < 0 && prices[c] > 0 {
				norm += g * g
			}
		}
		if norm == 0 {
			break
		}
		for _, c := range rows {
			prices[c] = min(t.miss[c], max(0, prices[c]+stride*(goal+1-value)/norm*t.gradient[c]))
		}
	}
	copy(prices, bestPrices)
	return t.evaluate(columns, rows, prices)
}

// evaluate returns the Lagrangian bound at these prices, and sets its gradient.
// A column that covers more than its cost in prices is charged for its negatives,
// as far as earlier columns have not used their charge up.
func (t *tree) evaluate(columns []column, rows []int32, prices []float64) float64 {
	value, cells := 0.0, len(rows)
	for _, c := range rows {
		value += prices[c]
		t.gradient[c] = 1
	}
	copy(t.left, t.charge)
	for i := range columns {
		column := &columns[i]
		column.reduced = column.cost
		for _, c := range column.pos {
			column.reduced -= prices[c]
		}
		cells += len(column.pos) + 2
		for _, c := range column.neg {
			if column.reduced >= 0 {
				break
			}
			share := min(t.left[c], -column.reduced)
			t.left[c] -= share
			column.reduced += share
		}
		if column.reduced < 0 {
			value += column.reduced
			for _, c := range column.pos {
				t.gradient[c]--
			}
		}
	}
	t.budget.Charge(int64(cells/8 + 1))
	return value
}
