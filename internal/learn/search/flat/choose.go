package flat

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/cover"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

// problem returns the cover of all examples by the pool, or that of the sampled positives.
func (s *Search) problem(sampled bool) *cover.Problem {
	p := &cover.Problem{Positives: len(s.Pos), Miss: s.Miss, FalsePositive: s.FalsePositive}
	if s.exact() {
		p.Miss = cover.Forbidden
	}
	if sampled {
		p.Positives = len(s.pos.sample)
	}
	for _, r := range s.pool {
		column := cover.Rule{Cost: s.Literal * int64(r.size), Pos: r.pos, Neg: r.neg}
		if r.projected < len(s.pos.sample) {
			r.samplePos, r.projected = s.pos.project(r.pos, r.samplePos, r.projected), len(s.pos.sample)
		}
		if sampled {
			column.Pos = r.samplePos
		}
		p.Rules = append(p.Rules, column)
	}
	return p
}

// solve returns a good choice, for work in proportion to that done so far.
func (s *Search) solve(p *cover.Problem, start []int) (solution cover.Solution) {
	s.share(minRound/4+s.work/64, func(b *fit.Budget) { solution = p.Solve(start, b) })
	return solution
}

// choose picks the best rules of the pool, and sets the goal that better ones must meet.
func (s *Search) choose() {
	if s.exact() {
		s.chooseExact()
	} else {
		s.record(s.solve(s.problem(false), s.best).Chosen)
		if s.stopped() && s.goal != nil {
			return
		}
		s.goal = s.noisyGoal()
	}
	s.stale = false
}

func (s *Search) chooseExact() {
	all := s.problem(false)
	for {
		sampled := s.problem(true)
		solution := s.solve(sampled, s.sampleBest)
		s.sampleBest = solution.Chosen
		// While some of the sample is uncovered, the rules so far are no guide to which positives matter.
		if solution.Cost >= cover.Forbidden || s.drawMissed(solution.Chosen, 8+len(s.pos.sample)/8) == 0 {
			s.goal = s.exactGoal(sampled, solution)
			break
		}
	}
	if s.record(s.sampleBest); !s.pos.complete() {
		s.share(minRound/4+s.work/64, func(b *fit.Budget) { s.record(all.Improve(s.best, b).Chosen) })
	}
}

// drawMissed samples at most n positives that the chosen rules miss, and returns how many.
func (s *Search) drawMissed(chosen []int, n int) int {
	missed := bitset.Full(len(s.Pos))
	for _, r := range chosen {
		missed.AndNot(missed, s.pool[r].pos)
	}
	drawn := s.pos.draw(missed, n)
	s.stale = s.stale || drawn > 0
	return drawn
}

// record keeps chosen if it is the best program yet.
func (s *Search) record(chosen []int) {
	if cost := s.problem(false).Cost(chosen); cost < s.bestCost {
		s.best, s.bestCost, s.improvedAt = slices.Clone(chosen), cost, s.work
		if found := s.Best(); s.Improved != nil && len(found.Bodies) > 0 {
			s.Improved(found)
		}
	}
}

// Best returns the best program. It has no rules if there is none, or none better than a rival.
func (s *Search) Best() Found {
	rules := make([]*rule, 0, len(s.best))
	for _, r := range s.best {
		if s.pool[r].body == nil {
			return s.found(nil)
		}
		rules = append(rules, s.pool[r])
	}
	return s.found(rules)
}

// found lists rules with the widest first. One that may raise an error comes last, since that ends the whole proof.
func (s *Search) found(rules []*rule) Found {
	rank := func(r *rule) int {
		if r.shaky {
			return len(s.Pos) - r.pos.Count()
		}
		return -r.pos.Count()
	}
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(rank(a), rank(b)) })
	var f Found
	pos, neg := bitset.New(len(s.Pos)), bitset.New(len(s.Neg))
	for _, r := range rules {
		f.Bodies, f.Size = append(f.Bodies, r.body), f.Size+r.size
		pos.Or(pos, r.pos)
		neg[:len(r.neg)].Or(neg, r.neg)
	}
	f.Missed, f.FalsePositives = len(s.Pos)-pos.Count(), neg.Count()
	for i := 0; s.copies != nil && i < len(s.Pos); i++ {
		if !pos.Has(i) {
			f.Missed += s.copies[s.Pos[i]] - 1
		}
	}
	return f
}

func (s *Search) newGoal() *goal {
	return &goal{dear: bitset.Full(len(s.pos.sample)), literal: s.Literal * unit, maxSize: 1 + s.MaxBody}
}

// exactGoal wants the rules that could be in a program better on the sample than solution.
func (s *Search) exactGoal(sampled *cover.Problem, solution cover.Solution) *goal {
	g := s.newGoal()
	covered, _ := sampled.Union(solution.Chosen)
	g.dear.AndNot(g.dear, covered)
	g.dearPrice = priceless
	costs := make([]float64, len(s.pool))
	for i, r := range sampled.Rules {
		costs[i] = float64(r.Cost)
	}
	s.setPrices(g, costs, cover.Forbidden, solution.Cost%cover.Forbidden)
	if g.floor <= 0 {
		g.rivals = s.flawless()
	}
	return g
}

// flawless returns the rules of the pool that cover no negative, smallest first.
func (s *Search) flawless() []*rule {
	rules := slices.DeleteFunc(slices.Clone(s.pool), func(r *rule) bool { return !r.neg.Empty() })
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(a.size, b.size) })
	return rules
}

// setPrices prices the positives that the pool covers, at these costs of its rules, and sets the
// floor that a rule must reach to be in a cover of them for less than cost.
func (s *Search) setPrices(g *goal, costs []float64, ceiling float64, cost int64) {
	sets := make([]bitset.Set, len(s.pool))
	for i, r := range s.pool {
		sets[i] = r.samplePos
	}
	// Any sum above the next cheaper cost will do, and the lower the prices the more parts sleep.
	step := s.Literal
	if !s.exact() {
		step = 1
	}
	next := float64(cost - step)
	enough := next + 0.01 + float64(len(s.pos.sample))/unit
	var prices []float64
	s.share(math.MaxInt64, func(b *fit.Budget) {
		prices = cover.Prices(sets, costs, len(s.pos.sample), ceiling, next+0.9*float64(step), b)
	})
	sum := 0.0
	for _, p := range prices {
		sum += p
	}
	for i := range prices {
		prices[i] *= min(1, max(0, enough)/max(sum, 1e-9))
	}
	g.setPrices(prices)
	g.floor = min(1, g.tableSum-(cost-step)*unit)
}

// noisyGoal wants the rules that could be in a better program where errors have a cost.
func (s *Search) noisyGoal() *goal {
	g := s.newGoal()
	miss, charge := s.scaled()
	g.charge, g.total, g.fewest = charge, (s.bestCost-1)*unit, float64(g.literal)/float64(miss)
	g.maxSize = min(g.maxSize, int((s.bestCost-1)/s.Literal))
	all := s.problem(false)
	_, wrong := all.Union(s.best)
	if !s.pos.complete() || !s.neg.complete() || 4*s.FalsePositive*int64(wrong.Count()) > s.bestCost {
		// Prices would prove nothing, so want any rule that pays for its literals.
		g.dearPrice, g.floor, g.unpriced = miss, 1, true
		if s.pos.complete() && s.neg.complete() {
			g.rivals = s.flawless()
		}
		return g
	}
	costs, uncovered := make([]float64, len(s.pool)), g.dear
	for i, r := range all.Rules {
		costs[i] = float64(r.Cost) * (1 + float64(s.FalsePositive)*float64(r.Neg.Count())/float64(max(1, s.bestCost-1)))
		uncovered.AndNot(uncovered, s.pool[i].samplePos)
	}
	g.dearPrice, g.rivals = miss, s.flawless()
	s.setPrices(g, costs, float64(s.Miss), s.bestCost-s.Miss*int64(uncovered.Count()))
	return g
}

// scaled returns the cost, in units, of an error on each sample, which stands for all examples of its sign.
func (s *Search) scaled() (miss, charge int64) {
	scale := func(cost int64, e *examples) int64 {
		return cost * unit * int64(max(1, len(e.atoms))) / int64(max(1, len(e.sample)))
	}
	return scale(s.Miss, s.pos), scale(s.FalsePositive, s.neg)
}
