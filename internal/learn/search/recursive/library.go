package recursive

// Clause bodies form a graph in which an edge adds one literal. It is built on
// demand: a body gets its edges only once it has fitted some goal. A body fits
// a goal if it can succeed on it when every call to the program is taken to
// succeed, with answers that are not known. A body that does not fit has no
// longer body that does, so the bodies that fit are found one length at a time.

import (
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// clause is a body, up to the names of its own variables.
type clause struct {
	body     space.Body // in an order that can run
	calls    int        // literals that call the program
	repeats  int
	usable   bool // as it stands; else it may become so with more literals
	expanded bool
	// edges are in order of the class that they lead to, and ends has where each class ends.
	edges []edge
	ends  [unfinished + 1]int32
	rules []*rule
	// listed is the latest list to take it in.
	listed *list
}

type edge struct {
	literal space.Literal
	to      *clause // nil until needed
}

// fits holds the bodies that fit one goal.
type fits struct {
	kind *kind
	args []prove.Value
	// levels has, by length less one, the usable bodies of each class and then those that may be made longer.
	levels []*[classes + 1]list
}

// list is built in steps, since the strategy that asks for it may have to pause.
type list struct {
	clauses []*clause
	read    int // how many of the shorter bodies have been extended
	done    bool
}

// class sorts the usable clauses.
type class uint8

const (
	// dangling marks a clause in which a variable outside the head stands just once.
	dangling class = 1 << iota
	calling
	classes
	// unfinished is the class of a body that lacks a head variable, and every stands for all classes.
	unfinished, every = classes, classes
)

const (
	// unknown is the value of a variable that a call to the program binds.
	unknown = ^prove.Value(0)
	// maxProbes bounds the steps spent on the solutions of one body. Beyond it, all its edges are taken to fit.
	maxProbes = 2000
	// maxProbeWork does the same for slow calls to the background.
	maxProbeWork = 1_000_000
	// longTable is the most rows that a probe visits of a table none of whose arguments is known.
	longTable = 64
	// maxCalls bounds the calls in one clause.
	maxCalls = 4
)

func (s *language) fitsOf(g *goal) *fits {
	if g.fits == nil {
		var args row
		copy(args[:], g.args)
		k := g.pred.kind
		place := k.fits.at(keyOf(s.values, 1, &args, len(g.args)))
		if *place == nil {
			*place = &fits{kind: k, args: g.args}
		}
		g.fits = *place
	}
	return g.fits
}

// fitting returns the bodies of a length and class that fit.
func (s *language) fitting(f *fits, length int, want class) []*clause {
	if length == 0 {
		return f.kind.roots
	}
	for len(f.levels) < length {
		f.levels = append(f.levels, new([classes + 1]list))
		s.held += 220
	}
	to := &f.levels[length-1][want]
	if to.done {
		return to.clauses
	}
	shorter := s.fitting(f, length-1, every)
	for to.read < len(shorter) {
		to.read++
		s.extend(f, shorter[to.read-1], want, to)
		s.pause()
	}
	to.done = true
	return to.clauses
}

// follow returns the clause that an edge of from leads to.
func (s *language) follow(k *kind, from *clause, e *edge) *clause {
	if e.to != nil {
		return e.to
	}
	var buffer [8]space.Literal
	s.scratch = append(append(s.scratch[:0], from.body...), e.literal)
	hash := s.canoniser.Form(s.scratch, k.Head.Arity).Hash()
	s.work += int64(10 + 6*len(s.scratch))
	if e.to = k.clauses[hash]; e.to != nil {
		return e.to
	}
	c := &clause{body: slices.Clone(s.scratch), calls: from.calls, repeats: k.repeats(s.scratch)}
	if k.callee(e.literal) != nil {
		c.calls++
	}
	c.usable = c.repeats == 0 && s.complete(k, c.body)
	if len(s.Neg) == 0 && k.unconstrained() {
		// With no negatives, a clause is never better than a usable part of it.
		// One literal alone does not define an invented predicate.
		shortest := 1
		if k.invented {
			shortest = 2
		}
		for i := range c.body {
			if part := c.body.Without(i, buffer[:0]); len(part) >= shortest && k.Stuck(part) == 0 && s.complete(k, part) {
				c.usable, c.expanded = false, true
			}
		}
		c.expanded = c.expanded || c.usable && len(c.body) >= shortest
	}
	if other := k.Constraints.Other; other != nil && len(s.signatures) == 0 {
		s.work += checkWork
		if other.Hopeless([]task.Rule{k.Rule(c.body)}) {
			c.usable, c.expanded = false, true
		}
	}
	s.work += 30
	s.held += 200
	e.to, k.clauses[hash] = c, c
	return c
}

// unconstrained reports whether a clause may always be replaced by a smaller one.
func (k *kind) unconstrained() bool {
	return k.Constraints.Other == nil && k.Constraints.Bans == nil && len(k.Constraints.Required) == 0
}

// complete reports whether body has the head variables that it needs, and links all others to them.
func (s *language) complete(k *kind, body space.Body) bool {
	vars := body.Vars()
	if s.Strict && len(body) == 1 && k.callee(body[0]) == k && !k.invented {
		return false
	}
	return k.Needed&^vars == 0 && vars&^body.Reach(k.HeadVars(), vars|k.HeadVars()) == 0
}

// repeats counts the pairs of literals that look up the same function on the
// same arguments, and whose results could be one variable.
func (k *kind) repeats(body space.Body) (pairs int) {
	if k.invented && len(body) == 2 {
		return 0 // the two would become one literal, which alone defines nothing
	}
	for i, a := range body {
		for _, b := range body[:i] {
			if a.Symbol() == b.Symbol() && k.callee(a) == nil && k.unconstrained() && k.repeated(body, a, b) {
				pairs++
			}
		}
	}
	return pairs
}

func (k *kind) repeated(body space.Body, a, b space.Literal) bool {
	var shared uint16
	for i := range a.Arity() {
		if a.Var(i) == b.Var(i) {
			shared |= 1 << i
		}
	}
	differ := ^shared & uint16(space.First(a.Arity()))
	if bits.OnesCount16(differ) != 1 || !k.sources[a.Symbol()].functional(shared) {
		return false
	}
	at := bits.TrailingZeros16(differ)
	pair := space.Vars(1)<<a.Var(at) | 1<<b.Var(at)
	own := pair &^ k.HeadVars()
	apart := func(l space.Literal) bool {
		// A call may be allowed with a variable of the body and not with one of the head.
		return l.Vars()&pair == pair || own != pair && l.Vars()&own != 0 && k.callee(l) != nil
	}
	return own != 0 && !slices.ContainsFunc(body, apart)
}

// expand gives c its edges.
func (s *language) expand(k *kind, c *clause) {
	c.expanded = true
	k.refiner.Start(c.body)
	literals := s.literals[:0]
	for symbol := range k.Symbols {
		literals = k.refiner.Literals(symbol, literals)
	}
	recursions := 0
	for _, l := range c.body {
		if callee := k.callee(l); callee != nil && callee.invented {
			literals = append(literals, l) // for another predicate of that kind
		} else if callee == k {
			recursions++
		}
	}
	s.literals = literals
	s.work += int64(2*len(k.Symbols) + 3*len(literals))
	vars, kinds := c.body.Vars(), k.inventedKinds(c.body)
	literals = slices.DeleteFunc(literals, func(l space.Literal) bool {
		callee := k.callee(l)
		switch {
		case !k.Symbol(l).Ready(l.Among(k.Given | vars)),
			// Only to bind an input need a literal come before those that link it to the head.
			l.Arity() > 0 && l.Vars()&(k.HeadVars()|vars) == 0 && !s.directed,
			callee != nil && c.calls == maxCalls,
			// Each invented predicate takes a rule of the group.
			callee != nil && callee.invented && len(kinds) == s.group-1 && !slices.Contains(kinds, callee),
			callee == k && !k.invented && (recursions == s.maxRecursiveCalls() || !s.mayRecurse(k, l)):
			return true
		case c.repeats > 0:
			s.scratch = append(append(s.scratch[:0], c.body...), l)
			return k.repeats(s.scratch) >= c.repeats
		}
		return false
	})
	var sorted [unfinished + 1]int32
	lone := c.body.Singletons()
	classOf := func(l space.Literal) (to class) {
		added := l.Vars()
		if k.Needed&^(vars|added) != 0 {
			return unfinished
		}
		if (lone&^added|added&^vars)&^k.HeadVars() != 0 {
			to |= dangling
		}
		if c.calls > 0 || k.callee(l) != nil {
			to |= calling
		}
		return to
	}
	for _, l := range literals {
		c.ends[classOf(l)]++
	}
	for to := range unfinished {
		sorted[to+1] = c.ends[to]
		c.ends[to+1] += c.ends[to]
	}
	c.edges = make([]edge, len(literals))
	for _, l := range literals {
		at := &sorted[classOf(l)]
		c.edges[*at].literal = l
		*at++
	}
	s.held += int64(16 * len(literals))
}

// inventedKinds returns those of the head and of the calls in body.
func (k *kind) inventedKinds(body space.Body) (kinds []*kind) {
	if k.invented {
		kinds = append(kinds, k)
	}
	for _, l := range body {
		if callee := k.callee(l); callee != nil && callee.invented && !slices.Contains(kinds, callee) {
			kinds = append(kinds, callee)
		}
	}
	return kinds
}

// probe finds which edges of one clause fit a goal.
type probe struct {
	*background
	kind    *kind
	edges   []edge
	pending []int // edges that fit none of the solutions so far
	tried   row   // the latest of those solutions
	first   bool
	left    int
	until   int64 // work
}

// extend adds to a list the bodies of that class which fit, and are c with one more literal.
func (s *language) extend(f *fits, c *clause, want class, to *list) {
	k := f.kind
	s.work += 2
	if want != every && !k.mayLeadTo(c, want) {
		return
	}
	if !c.expanded {
		s.expand(k, c)
	}
	edges := c.edges
	if want != every {
		if edges = edges[:c.ends[want]]; want > 0 {
			edges = edges[c.ends[want-1]:]
		}
	}
	if len(edges) == 0 {
		return
	}
	p := probe{background: &s.background, kind: k, edges: edges, pending: s.pending[:0], first: true, left: maxProbes, until: s.work + maxProbeWork}
	for i := range edges {
		p.pending = append(p.pending, i)
	}
	var vars row
	copy(vars[:], f.args)
	p.visit(c.body, vars)
	s.pending = p.pending
	s.work += int64(len(edges))
	for i := range edges {
		if len(p.pending) > 0 && p.pending[0] == i {
			p.pending = p.pending[1:]
		} else if longer := s.follow(k, c, &edges[i]); longer.listed != to && (longer.usable || want == every) {
			longer.listed, to.clauses = to, append(to.clauses, longer)
			s.held += 12
		}
	}
}

// mayLeadTo reports whether one more literal might make c a usable clause of that class.
func (k *kind) mayLeadTo(c *clause, want class) bool {
	missing := k.Needed &^ c.body.Vars()
	if want&dangling == 0 {
		missing |= c.body.Singletons() &^ k.HeadVars()
	}
	return missing.Count() <= k.widest && (c.calls == 0 || want&calling != 0)
}

// visit tries the pending edges on each solution of the rest of the body.
func (p *probe) visit(rest space.Body, vars row) {
	if p.left--; p.left < 0 {
		p.pending = p.pending[:0]
		return
	}
	if len(rest) == 0 {
		p.try(&vars)
		return
	}
	l := rest[0]
	cells, vague, holds := p.look(l, &vars)
	switch {
	case vague:
		for i := range l.Arity() {
			if vars[l.Var(i)] == prove.Unbound {
				vars[l.Var(i)] = unknown
			}
		}
		p.visit(rest[1:], vars)
	case holds && len(cells) == 0:
		p.visit(rest[1:], vars)
	default:
		for ; len(cells) > 0 && len(p.pending) > 0; cells = cells[l.Arity():] {
			for i := range l.Arity() {
				vars[l.Var(i)] = cells[i]
			}
			p.visit(rest[1:], vars)
		}
	}
}

// try drops from pending the edges that fit one solution.
func (p *probe) try(vars *row) {
	var changed space.Vars
	for v := range vars {
		if vars[v] != p.tried[v] {
			changed |= 1 << v
		}
	}
	kept := p.pending[:0]
	for _, i := range p.pending {
		if l := p.edges[i].literal; p.first || l.Vars()&changed != 0 {
			if _, _, holds := p.look(l, vars); holds {
				continue
			}
		}
		kept = append(kept, i)
	}
	p.work += int64(len(p.pending) / 2)
	p.pending, p.tried, p.first = kept, *vars, false
}

// look returns the answers of l. If they are vague, it may hold with any values.
func (p *probe) look(l space.Literal, vars *row) (cells []prove.Value, vague, holds bool) {
	p.work += 2
	if p.kind.callee(l) != nil || p.work > p.until {
		return nil, true, true
	}
	s := p.kind.sources[l.Symbol()]
	var args row
	bound, _ := gather(l, vars, &args)
	for i, v := range args[:s.arity] {
		if v == unknown && s.facts == nil {
			return nil, true, true
		} else if v == unknown {
			bound &^= 1 << i
		}
	}
	if s.facts != nil {
		cells = s.index(bound).Lookup(args[:])
		return cells, bound == 0 && s.facts.Len() > longTable, len(cells) > 0
	}
	found := p.call(s, &args, bound)
	return found.cells, found.partial, found.partial || found.count > 0
}
