package flat

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/cover"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

const (
	// A round of improvement makes up to passes searches, and keeps perPass rules of each.
	passes  = 12
	perPass = 4
	// mostAtOnce bounds the rules that one round of conclude adds.
	mostAtOnce = 20_000
)

// propose returns the best rules that g wants, and whether there are no others.
func (s *Search) propose(w *worker, items []item, g *goal, most int, limit int64) ([]proposal, bool) {
	c := combiner{lattice: s.lattice, goal: *g, most: most, tried: s.tried, limit: limit}
	if g.counted == nil {
		c.checked = s.smallest
	}
	defer func() { w.Work += c.work }()
	return c.combine(items)
}

// improve proposes a few good rules for little work, and reports whether there were any.
func (s *Search) improve() bool {
	items := s.items(s.goal)
	limit := minRound + s.work/16
	var proposals []proposal
	if s.exact() {
		proposals = s.proposeByPrice(items, limit)
	} else {
		proposals = s.proposeSwaps(items, limit)
	}
	s.adopt(proposals)
	return len(proposals) > 0
}

// proposeByPrice finds the rules with the most gain, then does so again on the
// positives that the best of them misses, so that the rules differ.
func (s *Search) proposeByPrice(items []item, limit int64) (proposals []proposal) {
	w, g := s.workers[0], *s.goal
	wanted := bitset.Full(len(s.pos.sample))
	for range passes + len(s.sampleBest) {
		before := w.Work
		found, _ := s.propose(w, items, g.only(wanted), perPass, limit)
		if len(found) == 0 {
			break
		}
		proposals = appendNew(proposals, found)
		wanted.AndNot(wanted, found[0].pos)
		if limit -= w.Work - before; limit < 0 {
			break
		}
	}
	return proposals
}

func appendNew(proposals, found []proposal) []proposal {
	for _, p := range found {
		if !slices.ContainsFunc(proposals, func(q proposal) bool { return q.key == p.key }) {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// proposeSwaps finds the rules that would most improve the best program if added, or put in place of one of its rules.
func (s *Search) proposeSwaps(items []item, limit int64) (proposals []proposal) {
	all := s.problem(false)
	miss, charge := s.scaled()
	found := make([][]proposal, len(s.best)+1)
	s.each(len(found), 2, func(w *worker, out int) {
		kept := s.best
		if out < len(kept) {
			kept = slices.Delete(slices.Clone(kept), out, out+1)
		}
		pos, neg := all.Union(kept)
		g := s.newGoal()
		g.dear.AndNot(g.dear, s.pos.project(pos, nil, 0))
		if len(kept) > 0 {
			g.counted = bitset.Full(len(s.neg.sample))
			g.counted.AndNot(g.counted, s.neg.project(neg, nil, 0))
		}
		g.dearPrice, g.charge, g.floor = miss, charge, (all.Cost(kept)-s.bestCost)*unit+1
		found[out], _ = s.propose(w, items, g, perPass, 2*limit/int64(len(found)))
	})
	for _, f := range found {
		proposals = appendNew(proposals, f)
	}
	return proposals
}

// conclude is called with no part awake. It adds every rule that could be in a
// better program, or, if there are no more, solves the cover exactly. If that
// changes nothing, the search is over.
func (s *Search) conclude() {
	if !s.exact() && (!s.pos.complete() || !s.neg.complete()) && !s.full() {
		s.pos.draw(bitset.Full(len(s.Pos)), math.MaxInt)
		s.neg.draw(bitset.Full(len(s.Neg)), math.MaxInt)
		s.stale = true
		return
	}
	most := mostAtOnce
	if s.goal.unpriced {
		// Very many rules pay for themselves, so choose again each time that the pool has grown.
		most = min(most, 256+2*len(s.pool))
	}
	proposals, all := s.propose(s.workers[0], s.items(s.goal), s.goal, most, s.budget.Left())
	s.settle()
	if len(proposals) > 0 && !(s.full() && s.bytes > 2*s.Memory) {
		// Small rules first, so that the pool can turn away the larger ones that they outdo.
		slices.SortStableFunc(proposals, func(a, b proposal) int { return a.size - b.size })
		s.adopt(proposals)
		return
	}
	start := s.best
	if s.exact() {
		start = s.sampleBest
	}
	problem := s.problem(s.exact())
	solution := cover.Solution{Chosen: start, Cost: problem.Cost(start), Optimal: true}
	if s.goal.floor <= 0 || s.goal.unpriced {
		s.share(math.MaxInt64, func(b *fit.Budget) { solution = problem.Solve(start, b) })
	}
	switch {
	case solution.Cost < problem.Cost(start):
		s.record(solution.Chosen)
		s.sampleBest, s.stale = solution.Chosen, true
	case s.exact() && s.bestCost > solution.Cost && s.drawMissed(solution.Chosen, 8+len(s.pos.sample)/2) > 0:
	case s.budget.Spent():
	case all && solution.Optimal && !s.doubted && !s.full():
		s.state = Proved
	default:
		s.state = Exhausted
	}
}
