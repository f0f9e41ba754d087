package recursive

// Large programs are out of reach of a walk that visits all smaller ones first.
// The two strategies here get to them in steps, and prove nothing.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// firstStride is the size of a base case and a short recursive rule.
	firstStride = 5
	// seeds is how many examples offer chains for one step.
	seeds = 3
	// patience is how many examples in a row may yield no chain before growth ends.
	patience = 8
	// sampled is how many positives a chain is first tried on, if there are several times as many.
	sampled = 12
)

// finish takes each small program that covers an easy example and no negative,
// and looks for one more rule that covers all the others.
func finish(w *walker) {
	last := func() bool {
		_, _, ok := w.judge(true)
		return ok
	}
	var first func() bool
	first = func() bool {
		if _, _, ok := w.judge(false); !ok || !w.belongs(w.program) || len(w.uncovered()) == 0 {
			return ok
		}
		limit, length, bans := w.limit, w.chainLength, len(w.bans)
		w.limit, w.chainLength, w.next = w.size+w.mostCall, 1, last
		w.cover(w.uncovered()[0], w.floor)
		w.limit, w.chainLength, w.next = limit, length, first
		w.lift(bans)
		return true
	}
	w.next = first
	for w.limit, w.cut = firstStride, true; ; w.limit++ {
		w.mostBase, w.mostCall = 1+w.limit/4, w.limit-3
		w.unseen, w.began, w.cut = w.limit+2, w.floor, false
		w.judge(false)
		open := w.uncovered()
		for _, x := range open[:min(seeds, len(open))] {
			w.cover(x, w.floor)
			w.lift(0)
		}
		if !w.cut {
			w.unseen = endless
		}
		w.rest()
	}
}

// grower improves one program greedily.
type grower struct {
	*walker
	stride int // the most literals that one step adds
	// chosen is the best program of the round, and costs own.
	chosen program
	// sample has some of the positives that a step might gain, and one of them must be.
	sample []*example
}

// grow adds the best chain for one example at a time, then drops or replaces
// rules while that helps. Each round starts from nothing, with longer chains than the last.
func grow(w *walker) {
	g := grower{walker: w}
	w.next, w.leastCall = g.consider, 0
	for g.stride, w.cut = firstStride, true; w.cut; g.stride++ {
		w.mostBase, w.mostCall = 2+g.stride/4, 3+g.stride/3
		w.unseen, w.cut = g.stride+2, false
		g.chosen, w.own = nil, w.cost(Bound{Missed: len(w.Pos)})
		for _, x := range w.examples {
			x.deadEnds = 0
		}
		for g.add(); g.replace(); {
			g.add()
		}
		w.rest()
	}
	w.unseen = endless
}

// consider chooses the program if it is the best of the round.
func (g *grower) consider() bool {
	if len(g.sample) > 0 && !slices.ContainsFunc(g.sample, func(x *example) bool { return g.prove(x) == prove.True }) {
		return false
	}
	_, cost, ok := g.judge(true)
	if ok {
		g.chosen, g.own = slices.Clone(g.program), cost
	}
	return ok
}

// from makes p the program to add to, and returns the positives that it misses.
func (g *grower) from(p program, stride int) []*example {
	g.program, g.size, g.sample = slices.Clone(p), p.size(), nil
	g.limit = g.size + stride
	g.consider()
	own := g.own
	g.own = endless
	g.score(true, true)
	g.own = own
	return g.uncovered()
}

// step tries the chains for the first few of the open examples, and reports whether one gave a better program.
func (g *grower) step(open []*example) bool {
	before := g.own
	if len(open) > 3*sampled {
		for i := range sampled {
			g.sample = append(g.sample, open[(i+1)*len(open)/(sampled+1)])
		}
	}
	for _, x := range open[:min(seeds, len(open))] {
		g.cover(x, g.floor)
		g.lift(0)
	}
	return g.own < before
}

func (g *grower) add() {
	for failures := 0; failures < patience; {
		open := slices.DeleteFunc(g.from(g.chosen, g.stride), func(x *example) bool { return x.deadEnds > 0 })
		if len(open) == 0 {
			return
		}
		if g.step(open) {
			failures = 0
			continue
		}
		for _, x := range open[:min(seeds, len(open))] {
			x.deadEnds++
			failures++
		}
	}
}

// replace drops each rule in turn, tries another in its place, and reports whether that helped.
func (g *grower) replace() bool {
	before, length, most := g.own, g.chainLength, g.mostCall
	g.chainLength = 1
	for _, r := range slices.Clone(g.chosen) {
		if at := slices.Index(g.chosen, r); at >= 0 {
			g.mostCall = max(most, r.size()+1)
			open := g.from(slices.Delete(slices.Clone(g.chosen), at, at+1), max(r.size()+1, g.stride-2))
			g.step(slices.DeleteFunc(open, func(x *example) bool { return x.deadEnds > 0 }))
		}
	}
	g.chainLength, g.mostCall = length, most
	return g.own < before
}
