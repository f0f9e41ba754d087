package oneshot

import (
	"math/bits"
	"slices"
)

// This file is meta-interpretation: it threads traces into the smallest program.
//
// A place is a predicate at a point of the trace. The search keeps the places that
// the clauses so far can reach, and adds a clause at one that the last clause
// opened up. Every program without an idle clause arises so, in the order in which
// some derivation first uses its clauses. The bound on size rises by one until a
// program fits, and all programs of that size are ranked.

const (
	maxSize = 63 // so that the predicates fit in a word
	// A run that reaches maxPlaces, or stockPlaces by stock primitives, is taken not to end.
	maxPlaces, stockPlaces = 200_000, 5_000
	maxRivals              = 3
)

type place struct {
	predicate int
	point     int32
}

// interpreter searches for a program that gives all the positives and no negative.
type interpreter struct {
	*learner
	reach reach
	// functional asks that the positives' inputs give no output but theirs.
	functional bool
	traces     map[example]*trace

	sizeBound, clauseBound int
	clauses                hypothesis
	best                   *ranked
	rivals                 []*ranked // as good as best
}

// thread is the state of threading one example.
type thread struct {
	*trace
	reached []uint64 // the predicates at each point
	places  []place  // the same, in the order reached
}

// search returns the best program of a size within the bounds, or nil.
func (in *interpreter) search(least, most int) *ranked {
	lead := in.traceOf(in.positives[0])
	if lead == nil {
		return nil
	}
	for in.sizeBound = least; in.sizeBound <= min(most, maxSize) && in.best == nil; in.sizeBound++ {
		// Fewer clauses rank higher, and only auxiliaries make them fewer than the size.
		in.clauseBound = in.sizeBound
		if len(in.operators) > len(in.names) {
			in.clauseBound = 1
		}
		for ; in.clauseBound <= in.sizeBound && in.best == nil; in.clauseBound++ {
			in.begin(lead, 0, 0)
		}
		if in.budget.Spent() {
			in.cutShort = true
			break
		}
	}
	return in.best
}

func (in *interpreter) traceOf(e example) *trace {
	t, ok := in.traces[e]
	if !ok {
		if t = in.compile(e, in.reach); t != nil && in.auxiliaries {
			t.addAuxiliaries(in.library)
		}
		in.traces[e] = t
	}
	return t
}

// begin threads a trace into the clauses so far, which have this size and use these primitives.
func (in *interpreter) begin(t *trace, size int, used uint64) {
	th := &thread{trace: t, reached: make([]uint64, len(t.points))}
	th.enter(place{0, 0})
	th.close(in.clauses, 0)
	in.extend(th, 0, size, used)
}

func (th *thread) enter(p place) {
	if th.reached[p.point]>>p.predicate&1 == 0 {
		th.reached[p.point] |= 1 << p.predicate
		th.places = append(th.places, p)
	}
}

// follow enters the places to which a step clause leads from p.
func (th *thread) follow(c clause, p place) {
	if c.head != p.predicate || c.next == exit {
		return
	}
	for _, a := range th.points[p.point].arcs {
		if a.op == c.first {
			th.enter(place{c.next, a.to})
		}
	}
}

// close enters all that the clauses reach from the places numbered from on.
func (th *thread) close(clauses hypothesis, from int) {
	for i := from; i < len(th.places); i++ {
		for _, c := range clauses {
			th.follow(c, th.places[i])
		}
	}
}

// retreat forgets the places numbered from on.
func (th *thread) retreat(from int) {
	for _, p := range th.places[from:] {
		th.reached[p.point] &^= 1 << p.predicate
	}
	th.places = th.places[:from]
}

// movesAt lists the clauses that predicate 0 could use at a point: exits in full,
// and steps with their next predicate left open.
func (t *trace) movesAt(i int32) []clause {
	p := &t.points[i]
	if p.moves != nil {
		return p.moves
	}
	if p.goal && i == 0 {
		p.moves = append(p.moves, clause{0, eq, eq, exit})
	}
	for _, a := range p.arcs {
		middle := &t.points[a.to]
		if middle.goal {
			p.moves = append(p.moves, clause{0, eq, a.op, exit})
		}
		for _, b := range middle.arcs {
			if t.points[b.to].goal {
				p.moves = append(p.moves, clause{0, a.op, b.op, exit})
			}
		}
		if len(middle.arcs) > 0 {
			p.moves = append(p.moves, clause{first: a.op})
		}
	}
	return p.moves
}

// moves lists the distinct new clauses that could be used at the places numbered
// from on, and reports whether an exit that is already there ends the thread.
func (in *interpreter) moves(th *thread, from, size int) (moves []clause, ends bool) {
	room := min(in.sizeBound-size, in.clauseBound-len(in.clauses))
	roomForStep := room > 1 || room == 1 && slices.ContainsFunc(in.clauses, func(c clause) bool { return c.next == exit })
	work := 0
	for _, p := range th.places[from:] {
		for _, c := range th.movesAt(p.point) {
			c.head, work = p.predicate, work+2+len(moves)/4
			if c.next == exit && slices.Contains(in.clauses, c) {
				ends = true
			} else if (roomForStep || room > 0 && c.next == exit) && !slices.Contains(moves, c) {
				moves = append(moves, c)
			}
		}
	}
	in.budget.Charge(int64(work))
	return moves, ends
}

// extend tries each clause that could come next, where the places numbered from on are new.
func (in *interpreter) extend(th *thread, from, size int, used uint64) {
	in.budget.Charge(int64(20 + 4*len(in.clauses)*(len(th.places)-from)))
	if in.budget.Left() == 0 || in.tested%256 == 0 && in.budget.Stopped() {
		return
	}
	in.tested++
	// A clause brings in one primitive for each unit of its size, and an exit one more.
	missing := 64
	for _, p := range th.places[from:] {
		missing = min(missing, bits.OnesCount64(th.points[p.point].needs&^used))
	}
	if size+missing-1 > in.sizeBound {
		return
	}
	moves, ends := in.moves(th, from, size)
	if ends {
		in.threaded(size, used)
		return
	}
	fresh, end := in.clauses.predicates(), len(th.places)
	for _, c := range moves {
		size, used := in.charge(c, size, used)
		if in.budget.Charge(int64(4 + len(in.clauses))); size > in.sizeBound || in.budget.Left() == 0 {
			continue
		}
		in.clauses = append(in.clauses, c)
		last := len(in.clauses) - 1
		if c.next == exit {
			in.threaded(size, used)
		}
		for next := fresh; c.next != exit && next >= 0; next-- {
			in.budget.Charge(int64(4 + end))
			in.clauses[last].next = next
			for _, p := range th.places[:end] {
				th.follow(in.clauses[last], p)
			}
			if th.close(in.clauses, end); len(th.places) > end {
				in.extend(th, end, size, used)
				th.retreat(end)
			}
		}
		in.clauses = in.clauses[:last]
	}
}

// charge returns the size and the primitives used once c is added.
func (in *interpreter) charge(c clause, size int, used uint64) (int, uint64) {
	size++
	for i, o := range [...]op{c.first, c.second} {
		if in.operators[o].length == 1 {
			used |= bit(o)
		} else if (i == 0 || o != c.first) && !slices.ContainsFunc(in.clauses, func(old clause) bool { return old.first == o || old.second == o }) {
			size += in.operators[o].length - 1
			for _, primitive := range in.primitives(nil, o) {
				used |= bit(primitive)
			}
		}
	}
	return size, used
}

// threaded judges clauses that give the examples threaded so far, and goes on to the first that they miss.
func (in *interpreter) threaded(size int, used uint64) {
	in.budget.Charge(100)
	candidate := in.rank(in.clauses)
	order := -1
	if in.best != nil {
		in.budget.Charge(2000)
		if order = candidate.compare(in.best); order > 0 {
			return
		}
	}
	v := in.judge(in.clauses, in.functional)
	switch {
	case v.refuted:
	case v.missed != nil:
		if size < in.sizeBound && len(in.clauses) < in.clauseBound {
			if t := in.traceOf(*v.missed); t != nil {
				in.begin(t, size, used)
			}
		}
	case order < 0:
		in.best, in.rivals = candidate, nil
	case len(in.rivals) < maxRivals && !slices.Equal(candidate.operators, in.best.operators):
		in.rivals = append(in.rivals, candidate)
	}
}

// verdict is what running a program on the examples shows.
type verdict struct {
	refuted bool     // it gives a negative or a forbidden output, or does not end; no further clause mends that
	missed  *example // the first positive that it does not give
	// stray is set if a positive's input has an output that is no positive, and
	// branches if an operator gave several results on the way.
	stray, branches bool
	revisits        bool // some run came to one predicate and state twice
}

func (l *learner) judge(h hypothesis, functional bool) (v verdict) {
	for i, e := range l.positives {
		given := false
		ended := l.run(h, e.in, &v, func(out state) bool {
			given = given || out == e.out
			v.stray = v.stray || !l.isPositive[example{e.in, out}]
			return !(functional && v.stray)
		})
		if !given && v.missed == nil {
			v.missed = &l.positives[i]
		}
		if v.refuted = !ended; v.refuted {
			return v
		}
	}
	for _, e := range l.negatives {
		if v.refuted = !l.run(h, e.in, &v, func(out state) bool { return out != e.out }); v.refuted {
			break
		}
	}
	return v
}

// run yields the outputs of h on an input, and reports whether it came to the end of them.
func (w *world) run(h hypothesis, input state, v *verdict, yield func(state) bool) bool {
	type frame struct {
		predicate int
		state     state
	}
	todo, seen, byStock := []frame{{0, input}}, map[frame]bool{{0, input}: true}, 0
	for ; len(todo) > 0; todo = todo[1:] {
		if w.budget.Charge(10); len(seen) > maxPlaces || byStock > stockPlaces+w.maxSize || w.budget.Left() == 0 {
			return false
		}
		for _, c := range h {
			if c.head != todo[0].predicate {
				continue
			}
			edges := w.by(todo[0].state, c.first)
			v.branches = v.branches || len(edges) > 1
			for _, e := range edges {
				switch next := (frame{c.next, e.to}); {
				case e.to == tooLarge:
					return false
				case c.next == exit:
					outputs := w.by(e.to, c.second)
					v.branches = v.branches || len(outputs) > 1
					if slices.ContainsFunc(outputs, func(out edge) bool { return !yield(out.to) }) {
						return false
					}
				case seen[next]:
					v.revisits = true
				default:
					if seen[next], todo = true, append(todo, next); w.operators[c.first].stock {
						byStock++
					}
				}
			}
		}
	}
	return true
}
