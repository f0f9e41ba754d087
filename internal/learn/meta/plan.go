package meta

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// Where every metarule leads from its first argument to its second by a chain of
// calls, a proof of f(A,B) is a plan: primitives that take state A to state B.
// This file finds how far each state is from B, and drops a proof as soon as the
// literals left in it cannot go that far, whatever they are filled with.

// endless is a distance that no plan covers, and the length of a recursion.
const endless = 1 << 30

// The distances are sought after firstTry steps of search, and each time that those
// double, with no more work than the search has had, up to mostWork.
const firstTry, mostWork = 1 << 14, 1 << 25

// markPath marks the literals that lead from A to B in a rule P(A,B), each
// called with an output that nothing has touched, and reports whether they get there.
func (r *rule) markPath() bool {
	plain := func(arg ref) bool { return arg.isVar() && arg.env >= r.subs }
	at, goal := r.head.args[0], r.head.args[1]
	if !plain(at) || !plain(goal) || at == goal {
		return false
	}
	touched := []ref{at}
	for i := range r.body {
		l := &r.body[i]
		if at != goal && !l.side && len(l.args) == 2 && l.args[0] == at && plain(l.args[1]) && !slices.Contains(touched, l.args[1]) {
			l.step, at = true, l.args[1]
		}
		if at != goal && slices.ContainsFunc(l.args, func(arg ref) bool { return !arg.ground() && !arg.isVar() }) {
			return false
		}
		touched = append(touched, l.args...)
	}
	return at == goal
}

// planner holds what the bound needs of the task.
type planner struct {
	moves     []prove.Value // the predicates that can be a step
	width     int           // the most steps in a metarule
	recursive bool          // some metarule is

	nextTry int64 // the count of steps at which to look for distances again

	// These hold for the program with this hash and spare room, by symbol.
	hash          uint64
	length, below []int
}

// newPlanner returns nil if proofs are not plans.
func (s *search) newPlanner() *planner {
	pl := &planner{width: 1, nextTry: firstTry}
	for _, g := range s.given(2) {
		if g.clauses != nil {
			return nil
		}
		pl.moves = append(pl.moves, g.name)
	}
	for _, r := range s.metarules {
		if len(r.head.args) != 2 {
			continue
		}
		if !r.markPath() {
			return nil
		}
		steps := 0
		for _, l := range r.body {
			// A side condition could fill a hole with any predicate at all.
			if l.side && slices.ContainsFunc(l.args, func(arg ref) bool { return !arg.ground() && arg.env < r.subs }) {
				return nil
			}
			if !l.step {
				continue
			}
			steps++
			if l.pred.ground() && !slices.Contains(s.names, l.pred.value) && !slices.Contains(pl.moves, l.pred.value) {
				pl.moves = append(pl.moves, l.pred.value)
			}
		}
		pl.width, pl.recursive = max(pl.width, steps), pl.recursive || r.cyclic()
	}
	return pl
}

// plan finds the distances of as many examples as it can afford.
func (s *search) plan() {
	if s.planner == nil || s.steps < s.planner.nextTry || s.planner.nextTry*stepWork > mostWork {
		return
	}
	s.planner.nextTry *= 2
	limit := s.caller.Work + s.steps*stepWork
	for _, e := range s.pos {
		if e.distance == nil {
			if e.distance = s.distances(e.atom, limit); e.distance == nil {
				return
			}
		}
		if _, ends := s.values.Split(e.atom); e.distance[ends[0]] == endless {
			s.stranded = e
		}
	}
}

// distances gives the fewest steps, at least one, from each state that the
// example's input leads to. It returns nil if it cannot list them before its work reaches limit.
func (s *search) distances(example prove.Value, limit int64) map[prove.Value]int {
	_, ends := s.values.Split(example)
	if len(ends) != 2 || !s.values.Ground(ends[0]) {
		return nil
	}
	free := s.values.Var(0)
	sources := map[prove.Value][]prove.Value{ends[0]: nil}
	distance := map[prove.Value]int{}
	var near []prove.Value
	for states := []prove.Value{ends[0]}; len(states) > 0; states = states[1:] {
		from := states[0]
		distance[from] = endless
		for _, move := range s.planner.moves {
			onward := s.caller.Call(move, []prove.Value{from, free})
			last := s.caller.Call(move, []prove.Value{from, ends[1]})
			if onward.Partial || onward.Open || last.Partial || s.caller.Work > limit || s.opts.Budget.Stopped() {
				return nil
			}
			if last.Count > 0 && distance[from] == endless {
				distance[from], near = 1, append(near, from)
			}
			for i := range onward.Count {
				to := onward.Cells[2*i+1]
				if _, met := sources[to]; !met {
					states = append(states, to)
				}
				sources[to] = append(sources[to], from)
			}
		}
	}
	for ; len(near) > 0; near = near[1:] {
		for _, from := range sources[near[0]] {
			if distance[from] == endless {
				distance[from], near = distance[near[0]]+1, append(near, from)
			}
		}
	}
	return distance
}

// tooFar reports that the state passed at p is further from the goal than the rest of the proof can go.
func (s *search) tooFar(p place, args []ref) bool {
	if s.deducing || s.current.distance == nil || !p.onPath || !p.body[p.next].step || !args[0].ground() {
		return false
	}
	need := s.current.distance[args[0].value]
	if need < endless {
		s.measure()
		for at := p; need > 0 && at.frame != nil; at = at.scope.caller.after() {
			for _, l := range at.body[at.next:] {
				if l.step {
					need -= s.stepLength(l.pred.in(at.env), at.symbol)
				}
			}
		}
	}
	if need <= 0 {
		return false
	}
	p.scope.spoil()
	return true
}

// measure forgets the lengths if the program has changed.
func (s *search) measure() {
	pl := s.planner
	if hash := s.hash + uint64(s.spare); hash != pl.hash || len(pl.length) != len(s.symbols) {
		pl.hash = hash
		pl.length = append(pl.length[:0], make([]int, len(s.symbols))...)
		pl.below = append(pl.below[:0], make([]int, len(s.symbols))...)
	}
}

// symbolOf returns the learned predicate that a step calls, or -1 for a primitive.
func (s *search) symbolOf(name prove.Value) int {
	for i := range s.symbols {
		if s.symbols[i].name == name && s.symbols[i].arity == 2 {
			return i
		}
	}
	return -1
}

// stepLength bounds the primitives that one step of a clause of owner can take, however the program grows.
func (s *search) stepLength(pred ref, owner int) int {
	pl := s.planner
	if pred = s.deref(pred); !pred.ground() {
		if pl.below[owner] == 0 {
			pl.below[owner] = s.longestBelow(owner, s.spare)
		}
		return pl.below[owner]
	}
	sym := s.symbolOf(pred.value)
	if sym < 0 {
		return 1
	}
	if pl.length[sym] == 0 {
		pl.length[sym] = endless // what a call finds that comes back to here
		longest := 1
		if s.spare > 0 {
			longest = pl.width * s.longestBelow(sym, s.spare-1)
		}
		for _, c := range s.program {
			length := 0
			for _, l := range c.body {
				if l.step && c.symbol == sym {
					length += s.stepLength(l.pred.in(c.env), sym)
				}
			}
			longest = max(longest, length)
		}
		if !pl.recursive || s.spare == 0 {
			pl.length[sym] = min(longest, endless)
		}
	}
	return pl.length[sym]
}

// longestBelow bounds the length of any predicate that owner may call, given spare
// more clauses. If the longest so far is n, a clause with a calls and b primitives
// makes it at most a*n+b, and the most is made by adding first and multiplying last.
func (s *search) longestBelow(owner, spare int) int {
	if s.mutual || s.planner.recursive && spare > 0 {
		return endless
	}
	start, added, factor := 1, 0, 1
	for _, c := range s.program {
		if s.symbols[owner].callers>>c.symbol&1 != 0 {
			continue
		}
		if c.recursive {
			return endless
		}
		calls, primitives := 0, 0
		for _, l := range c.body {
			if !l.step {
				continue
			}
			if pred := s.deref(l.pred.in(c.env)); pred.ground() && s.symbolOf(pred.value) < 0 {
				primitives++
			} else {
				calls++
			}
		}
		if calls == 0 {
			start = max(start, primitives)
		} else {
			added, factor = added+primitives, min(factor*calls, endless)
		}
	}
	for range spare {
		factor = min(factor*s.planner.width, endless)
	}
	return min((start+added)*factor, endless)
}
