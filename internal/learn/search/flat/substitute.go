package flat

import (
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// mostSubstitutes bounds the rules that Substitutes returns.
const mostSubstitutes = 48

// Substitutes returns bodies, smallest first, of rules within size that cover
// all the positives given and few negatives: none, if wrong is 0. That is as
// far as the samples show, so the caller must check them.
func (s *Search) Substitutes(positives []prove.Value, size, wrong int, budget *fit.Budget) (bodies []space.Body) {
	wanted, given := bitset.New(len(s.Pos)), map[prove.Value]bool{}
	for _, atom := range positives {
		given[atom] = true
	}
	for i, atom := range s.Pos {
		if given[atom] {
			wanted.Add(i)
		}
	}
	s.pos.draw(slices.Clone(wanted), 8)
	s.budget, s.stopped, s.stale = budget, budget.Stopped, true
	g := &goal{dear: s.pos.project(wanted, nil, 0), dearPrice: priceless, literal: unit, maxSize: min(size, 1+s.MaxBody), ties: true}
	g.floor = (int64(g.dear.Count())-1)*priceless + priceless/2
	if wrong > 0 {
		g.charge = unit
	}
	for s.survey(g); !budget.Spent() && !s.full(); s.survey(g) {
		awake := s.awake(g)
		if len(awake) == 0 {
			break
		}
		s.grow(s.pick(awake, g), g)
		s.settle()
	}
	c := combiner{lattice: s.lattice, goal: *g, most: mostSubstitutes, limit: minRound + budget.Left()}
	proposals, _ := c.combine(s.items(g))
	for _, p := range proposals {
		bodies = append(bodies, s.bodyOf(p))
	}
	return bodies
}
