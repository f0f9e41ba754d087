package recursive

// Large programs are out of reach of a walk that visits all smaller ones first.
// So one strategy grows a program greedily: it adds the best chain for one
// example at a time, and drops the rules that are then of no use. Each round
// starts from nothing, and allows longer chains than the last.

import "slices"

const (
	// firstStride is the size of a base case and a short recursive rule.
	firstStride = 5
	// seeds is how many examples offer chains for one step.
	seeds = 3
	// patience is how many examples in a row may yield no chain before a round ends.
	patience = 8
)

// growth is the state of a greedy walker.
type growth struct {
	stride     int // the most literals that one step adds
	chosen     program
	chosenCost int64
}

func (w *walker) grow() {
	w.leastBase = w.smallestBase()
	for w.stride, w.cut = firstStride, true; w.cut; w.stride++ {
		w.cut = false
		w.growOnce()
		w.rest()
	}
	w.limit = endless
}

func (w *walker) growOnce() {
	for _, x := range w.examples {
		x.deadEnds = 0
	}
	w.chosen, w.chosenCost = nil, w.cost(Bound{Missed: len(w.Pos)})+1
	for failures := 0; failures < patience; {
		w.adopt(w.chosen)
		w.chosenCost++
		w.advance()
		// No chain is sought twice for an example in vain, and each step takes its seeds from all over the list.
		open := slices.DeleteFunc(w.uncovered(), func(x *example) bool { return x.deadEnds > 0 })
		if len(open) == 0 {
			return
		}
		before := w.chosenCost
		for i := 0; i < len(open); i += (len(open) + seeds - 1) / seeds {
			cost := w.chosenCost
			w.cover(open[i], w.floor)
			w.lift(0)
			if w.chosenCost == cost && cost == before {
				open[i].deadEnds++
				failures++
			}
		}
		if w.chosenCost < before {
			failures = 0
			w.prune()
		}
	}
}

func (w *walker) adopt(p program) {
	w.program, w.size = slices.Clone(p), p.size()
	w.limit = w.size + w.stride
}

// prune drops from the chosen program each rule that it is better without.
func (w *walker) prune() {
	for i := 0; i < len(w.chosen); {
		n := len(w.chosen)
		w.adopt(slices.Delete(slices.Clone(w.chosen), i, i+1))
		if w.advance(); len(w.chosen) == n {
			i++
		}
	}
}
