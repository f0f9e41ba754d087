package oneshot

import (
	"slices"
)

// This file is meta-compilation: it turns an example into the sequences of
// primitives that lead from its input to its output.

const (
	maxVisits     = 400_000 // in one compilation
	maxLoopLength = 4       // primitives in one round of a loop
	maxAuxiliary  = 16      // primitives in an auxiliary
	maxWindows    = 2000    // runs of one length that may become auxiliaries
)

// trace is an acyclic graph whose paths from point 0 to a goal are the ways to give an example.
type trace struct {
	points []point
	length int // of its shortest path
}

type point struct {
	arcs []arc
	goal bool
	// needs has bit o%64 set for each primitive o that lies on every path from here.
	needs uint64
	moves []clause // nil until needed
}

type arc struct {
	op op
	to int32
}

// reach says which sequences a compilation looks for.
type reach struct {
	// slack admits sequences so much longer than the shortest.
	slack int
	// loops counts a run of primitives that repeats for as long as it can as if it ran once.
	loops bool
	depth int // the greatest length, so counted
}

// visit is a state at one depth of the search.
type visit struct {
	state   state
	lastWay int32 // in compiler.ways; 0 for none
}

// way leads to a visit from an earlier one, by one primitive or by a loop.
type way struct {
	from, previous int32
	op             op
	loop           int32 // in compiler.loops; 0 for none
}

// compiler is a breadth-first search that remembers every way to each state.
type compiler struct {
	*world
	reach
	example
	visits []visit
	ways   []way
	loops  [][]op
	layers []int32 // where each depth starts in visits
	seen   map[state]sighting
	goals  []int32
}

type sighting struct {
	firstDepth int
	visit      int32 // the latest
}

// compile returns the trace of an example, or nil if the search finds none before its limits.
func (w *world) compile(e example, r reach) *trace {
	c := &compiler{
		world: w, reach: r, example: e, visits: []visit{{state: e.in}}, ways: []way{{}}, loops: [][]op{nil},
		layers: []int32{0}, seen: map[state]sighting{e.in: {}},
	}
	if e.in == e.out {
		c.goals, c.depth = []int32{0}, r.slack
	}
	for depth := 1; depth <= c.depth && !c.exhausted(); depth++ {
		c.layers = append(c.layers, int32(len(c.visits)))
		for from := c.layers[depth-1]; from < c.layers[depth] && !c.exhausted(); from++ {
			for _, e := range w.from(c.visits[from].state) {
				if e.to != c.visits[from].state {
					c.arrive(e.to, way{from: from, op: e.op})
				}
			}
		}
		for length := 1; r.loops && length <= min(depth, maxLoopLength); length++ {
			for from := c.layers[depth-length]; from < c.layers[depth-length+1] && !c.exhausted(); from++ {
				c.tryLoops(from, c.visits[from].state, make([]op, 0, length))
			}
		}
		if !r.loops && int(c.layers[depth]) == len(c.visits) {
			break
		}
	}
	if len(c.goals) == 0 {
		return nil
	}
	w.cutShort = w.cutShort || c.exhausted()
	return c.trace()
}

func (c *compiler) exhausted() bool { return len(c.visits) > maxVisits || c.budget.Spent() }

// arrive records a way to s at the current depth, and reports whether it was worth it.
func (c *compiler) arrive(s state, by way) bool {
	depth := len(c.layers) - 1
	if s == tooLarge || depth == c.depth && s != c.out {
		return false
	}
	c.budget.Charge(8)
	seen, ok := c.seen[s]
	if !ok {
		seen.firstDepth = depth
	} else if depth > seen.firstDepth+c.slack {
		return false
	}
	if !ok || seen.visit < c.layers[depth] {
		seen.visit = int32(len(c.visits))
		c.seen[s], c.visits = seen, append(c.visits, visit{state: s})
		if s == c.out {
			c.goals, c.depth = append(c.goals, seen.visit), min(c.depth, seen.firstDepth+c.slack)
		}
	}
	by.previous = c.visits[seen.visit].lastWay
	c.visits[seen.visit].lastWay, c.ways = int32(len(c.ways)), append(c.ways, by)
	return true
}

// tryLoops extends a round that has led from a visit to s until it is full, and then repeats it.
func (c *compiler) tryLoops(from int32, s state, round []op) {
	if len(round) < cap(round) {
		for _, e := range c.from(s) {
			if e.to != s && e.to != tooLarge && !c.exhausted() {
				c.tryLoops(from, e.to, append(round, e.op))
			}
		}
		return
	}
	for rounds := 1; rounds <= c.maxSize/2; rounds++ {
		next := s
		for _, o := range round {
			edges := c.by(next, o)
			if len(edges) == 0 && rounds > 1 && c.arrive(s, way{from: from, loop: int32(len(c.loops))}) {
				c.loops = append(c.loops, slices.Repeat(round, rounds))
			}
			if len(edges) != 1 || edges[0].to == tooLarge {
				return
			}
			next = edges[0].to
		}
		if next == s || next == c.visits[from].state {
			return
		}
		s = next
	}
}

// trace walks back from the goals, and keeps the visits that lead to one.
func (c *compiler) trace() *trace {
	t := &trace{points: []point{{}}}
	points := map[int32]int32{0: 0}
	add := func() int32 {
		t.points = append(t.points, point{})
		return int32(len(t.points) - 1)
	}
	var keep func(v int32) int32
	keep = func(v int32) int32 {
		if p, ok := points[v]; ok {
			return p
		}
		here := add()
		points[v] = here
		for i := c.visits[v].lastWay; i != 0; i = c.ways[i].previous {
			at, ops := keep(c.ways[i].from), c.loops[c.ways[i].loop]
			if ops == nil {
				ops = []op{c.ways[i].op}
			}
			for j, o := range ops {
				next := here
				if j < len(ops)-1 {
					next = add()
				}
				t.points[at].arcs, at = append(t.points[at].arcs, arc{o, next}), next
			}
		}
		return here
	}
	for _, goal := range c.goals {
		p := keep(goal)
		t.points[p].goal = true
	}
	t.measure()
	return t
}

// measure sorts the arcs and works out the length and each point's needs.
func (t *trace) measure() {
	distances := make([]int, len(t.points)) // plus one, so that 0 is unknown
	var from func(i int32) int
	from = func(i int32) int {
		if p := &t.points[i]; distances[i] == 0 {
			slices.SortStableFunc(p.arcs, func(a, b arc) int { return int(a.op - b.op) })
			p.needs, distances[i] = ^uint64(0), len(t.points)+1
			for _, a := range p.arcs {
				distances[i] = min(distances[i], from(a.to)+1)
				p.needs &= t.points[a.to].needs | bit(a.op)
			}
			if p.goal {
				p.needs, distances[i] = 0, 1
			}
		}
		return distances[i]
	}
	t.length = from(0) - 1
}

func bit(o op) uint64 { return 1 << (o % 64) }

// firstPath returns the primitives of the path that always takes the first arc.
func (t *trace) firstPath() []op {
	var path []op
	for p := t.points[0]; !p.goal; p = t.points[p.arcs[0].to] {
		path = append(path, p.arcs[0].op)
	}
	return path
}

// addAuxiliaries adds an arc for each run of 2, 4, 8 or 16 primitives that occurs at two places.
func (t *trace) addAuxiliaries(l *library) {
	type run struct{ from, to int32 }
	level := make([][]arc, len(t.points))
	for i, p := range t.points {
		level[i] = p.arcs
	}
	for length := 2; length <= maxAuxiliary; length *= 2 {
		runs := map[[2]op][]run{}
		var order [][2]op
		for i, arcs := range level {
			for _, a := range arcs {
				for _, b := range level[a.to] {
					halves := [2]op{a.op, b.op}
					if runs[halves] == nil {
						order = append(order, halves)
					}
					if r := (run{int32(i), b.to}); !slices.Contains(runs[halves], r) {
						runs[halves] = append(runs[halves], r)
					}
				}
			}
		}
		if len(order) > maxWindows {
			return
		}
		level = make([][]arc, len(t.points))
		for _, halves := range order {
			found := runs[halves]
			if !slices.ContainsFunc(found, func(r run) bool { return r.from != found[0].from && r.to != found[0].to }) {
				continue
			}
			o := l.auxiliary(halves[0], halves[1])
			for _, r := range found {
				level[r.from] = append(level[r.from], arc{o, r.to})
				t.points[r.from].arcs = append(slices.Clip(t.points[r.from].arcs), arc{o, r.to})
			}
		}
	}
}
