package meta

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// This file is the meta-interpreter. It proves a goal depth first, and builds the
// program as it goes: an unbound predicate variable takes each value in turn, and
// a call to a learned predicate tries its clauses, then a new one from each metarule.
//
// A function is passed where to go on, and calls that at each solution. It
// returns true to stop the search, and leaves the store as it found it.

// symbol is a predicate that the program defines.
type symbol struct {
	name  prove.Value
	arity int
	// callers is the set of symbols that lead to this one, itself included. A
	// predicate variable may not close a cycle: only a metarule brings recursion.
	callers uint64
	// bases and loops count its clauses without recursion and with it.
	bases, loops int
	// alias is set for an invented predicate whose one clause only renames another.
	alias bool
}

// owes is 1 if the predicate needs another clause to be of any use: a recursion with
// no base case proves nothing, and a program is smaller without an alias.
func (sym symbol) owes() int {
	if sym.alias || sym.bases == 0 && sym.loops > 0 {
		return 1
	}
	return 0
}

// clause is a metarule with its Subs in the slots from env on.
type clause struct {
	*rule
	symbol int
	env    int32
}

// frame is one use of a clause.
type frame struct {
	*rule
	env    int32
	symbol int // the learned predicate whose clause this is, or that called the interpreted one
	scope  *scope
	depth  int
	onPath bool // see markPath
}

// place is where a proof stands: before literal next of a frame.
type place struct {
	*frame
	next int
}

func (p place) after() place { return place{p.frame, p.next + 1} }
func (p place) last() bool   { return p.next+1 == len(p.body) }

// run proves the literals from p on.
func (s *search) run(p place) bool {
	if p.next == len(p.body) {
		return s.answer(p.scope)
	}
	if s.steps++; s.steps%pollSteps == 0 && s.poll() {
		return true
	}
	if s.fuel--; s.fuel < 0 || p.depth > s.maxDepth || s.height > maxHeight {
		return s.giveUp(p.scope)
	}
	l := &p.body[p.next]
	if l.side && s.ignoreSides {
		return s.run(p.after())
	}
	base := len(s.args)
	for _, arg := range l.args {
		s.args = append(s.args, s.deref(arg.in(p.env)))
	}
	s.height++
	stop := s.dispatch(p, l, s.args[base:len(s.args):len(s.args)])
	s.height--
	s.args = s.args[:base]
	return stop
}

func (s *search) dispatch(p place, l *literal, args []ref) bool {
	pred := s.deref(l.pred.in(p.env))
	switch {
	case pred.isVar() && s.slots[pred.env].hole != 0:
		return s.choose(p, pred.env, args)
	case !pred.ground() || s.tooFar(p, args):
		return false
	case l.side:
		return s.callBackground(p, pred.value, args)
	}
	for i := range s.symbols {
		if sym := &s.symbols[i]; sym.name == pred.value && sym.arity == len(args) {
			return s.callLearned(p, i, args)
		}
	}
	for _, g := range s.given(len(args)) {
		if g.name == pred.value {
			return s.callGiven(p, g, args)
		}
	}
	// A predicate that came in as data, or from a guard, may be anything.
	if l.pred.isVar() && !s.defined(pred.value, len(args)) {
		return false
	}
	return s.callBackground(p, pred.value, args)
}

// choose tries each predicate that may fill the hole in slot at.
func (s *search) choose(p place, at int32, args []ref) bool {
	if s.tooFar(p, args) {
		return false
	}
	m, fuel := s.mark(), s.fuel
	c := s.slots[at].clause()
	owner, anyRank := s.program[c].symbol, p.body[p.next].learned
	fill := func(name prove.Value) bool {
		s.undo(m)
		s.bind(at, constant(name))
		s.fuel = s.maxFuel
		return !s.repeats(c)
	}
	stop := false
	if !anyRank {
		for _, g := range s.given(len(args)) {
			if stop = fill(g.name) && s.callGiven(p, g, args); stop {
				break
			}
		}
	}
	for i := 0; !stop && i < len(s.symbols); i++ {
		if sym := &s.symbols[i]; sym.arity == len(args) && (anyRank || s.symbols[owner].callers>>i&1 == 0) {
			stop = fill(sym.name) && s.link(p, owner, i, args)
		}
	}
	if n := len(s.symbols); !stop && s.spare > s.owed && n < len(s.names) && fill(s.names[n]) {
		s.symbols = append(s.symbols, symbol{name: s.names[n], arity: len(args), callers: 1 << n})
		stop = s.link(p, owner, n, args)
		s.symbols = s.symbols[:n]
	}
	s.undo(m)
	s.fuel = fuel
	return stop
}

// link records that owner calls callee, and makes the call.
func (s *search) link(p place, owner, callee int, args []ref) bool {
	base, callers := len(s.ranks), s.symbols[owner].callers
	for i := range s.symbols {
		sym := &s.symbols[i]
		s.ranks = append(s.ranks, sym.callers)
		if sym.callers>>callee&1 != 0 {
			sym.callers |= callers
		}
	}
	stop := s.callLearned(p, callee, args)
	for i, old := range s.ranks[base:] {
		s.symbols[i].callers = old
	}
	s.ranks = s.ranks[:base]
	return stop
}

// repeats reports whether the program holds clause c twice.
func (s *search) repeats(c int) bool {
	mine := s.program[c]
	for i, other := range s.program {
		same := i != c && other.rule == mine.rule && other.symbol == mine.symbol
		for k := int32(0); same && k < mine.subs; k++ {
			same = s.deref(variable(mine.env+k)) == s.deref(variable(other.env+k))
		}
		if same {
			return true
		}
	}
	return false
}

func (s *search) callGiven(p place, g *given, args []ref) bool {
	switch {
	case g.clauses == nil:
		return s.callBackground(p, g.name, args)
	case p.last():
		// A clause that takes its arguments apart, as map's does, is on its way to an end.
		if !s.vague && !slices.Contains(p.first, false) && !s.firstVisit(p, ^uint64(g.name), args) {
			return false
		}
		return s.interpret(g, args, p.child(p.scope))
	}
	sc := s.open(p, args)
	return s.close(sc, s.interpret(g, args, p.child(sc)))
}

func (s *search) interpret(g *given, args []ref, f frame) bool {
	f.onPath = false
	for _, r := range g.clauses {
		if s.resolve(clause{r, f.symbol, 0}, args, f) {
			return true
		}
	}
	return false
}

// child starts the frame of a call made at p.
func (p place) child(sc *scope) frame {
	return frame{symbol: p.symbol, scope: sc, depth: p.depth + 1, onPath: p.onPath && p.body[p.next].step}
}

// callBackground goes on with each answer of a primitive or a side condition.
func (s *search) callBackground(p place, name prove.Value, args []ref) bool {
	s.frozen = s.freeze(s.frozen[:0], args...)
	before := s.caller.Work
	answers := s.caller.Call(name, s.frozen)
	if s.caller.Work-before > pollSteps*stepWork && s.poll() || s.replay(p, args, answers) {
		return true
	}
	return answers.Partial && s.giveUp(p.scope)
}

// replay goes on from the call at p with each of its answers.
func (s *search) replay(p place, args []ref, answers *prove.Answers) bool {
	m := s.mark()
	for i := 0; i < answers.Count; i++ {
		s.visited++
		row, env := answers.Cells[i*len(args):][:len(args)], int32(-1)
		if answers.Open {
			env = s.fresh(row...)
		}
		ok := true
		for k, arg := range args {
			ok = ok && (arg.ground() || s.unify(arg, s.at(row[k], env)))
		}
		stop := ok && s.run(p.after())
		if s.undo(m); stop {
			return true
		}
	}
	return false
}

// expand proves a call to a learned predicate with each clause that it has, then with each new one.
func (s *search) expand(sym int, args []ref, f frame) bool {
	for _, recursive := range [...]bool{false, true} {
		for i := range len(s.program) {
			c := s.program[i]
			if c.symbol == sym && c.cyclic() == recursive && (!s.deducing || s.finished(c)) && s.resolve(c, args, f) {
				return true
			}
		}
	}
	if s.spare > 0 {
		for _, r := range s.metarules {
			if len(r.head.args) == len(args) && s.add(r, sym, args, f) {
				return true
			}
		}
	}
	return false
}

// finished reports whether c has no hole left.
func (s *search) finished(c clause) bool {
	if s.holes == 0 && !s.vague {
		return true
	}
	for k := range c.subs {
		if s.frozen = s.freeze(s.frozen[:0], variable(c.env+k)); len(s.numbered) > 0 {
			return false
		}
	}
	return true
}

// add gives a predicate a new clause and proves the call with it, if that leaves room for the clauses owed.
func (s *search) add(r *rule, sym int, args []ref, f frame) bool {
	old, owed, fuel := s.symbols[sym], s.owed, s.fuel
	grown := old
	if r.recursive {
		grown.loops++
	} else {
		grown.bases++
	}
	grown.alias = r.alias && old.bases+old.loops == 0 && sym >= s.targets && !s.mutual
	owes := owed - old.owes() + grown.owes()
	if owes >= s.spare || r.head.pred.ground() && r.head.pred.value != old.name {
		return false
	}
	s.symbols[sym] = grown

	m, n := s.mark(), len(s.program)
	c := clause{r, sym, s.alloc(r.subs)}
	for k := range r.subs {
		s.slots[c.env+k].hole = int32(n+1)<<holeBits | k
	}
	s.holes += r.subs
	s.hash += mix(uint64(n)<<32|uint64(r.id), ^uint64(sym))
	if !r.head.pred.ground() {
		s.bind(c.env+r.head.pred.env, constant(old.name))
	}
	s.program, s.owed, s.fuel = append(s.program, c), owes, s.maxFuel
	s.spare--

	stop := !s.repeats(n) && s.resolve(c, args, f)

	s.spare++
	s.program, s.owed, s.fuel, s.symbols[sym] = s.program[:n], owed, fuel, old
	s.undo(m)
	return stop
}

// resolve proves a call with one clause.
func (s *search) resolve(c clause, args []ref, f frame) bool {
	m := s.mark()
	f.rule, f.symbol, f.env = c.rule, c.symbol, s.alloc(c.vars)
	for k := range c.subs {
		s.slots[f.env+k].ref = s.slots[c.env+k].ref
	}
	ok := true
	for i, arg := range c.head.args {
		if c.first[i] {
			s.slots[f.env+arg.env].ref = args[i]
		} else {
			ok = ok && s.unify(arg.in(f.env), args[i])
		}
	}
	stop := false
	if ok {
		kept := s.frames.push()
		*kept = f
		stop = s.run(place{kept, 0})
		s.frames.pop()
	}
	s.undo(m)
	return stop
}

// given is a predicate that a hole may take without defining it: a primitive, or one with interpreted clauses.
type given struct {
	name    prove.Value
	clauses []*rule
}

func (s *search) given(arity int) []*given {
	if arity < len(s.byArity) {
		return s.byArity[arity]
	}
	return nil
}

// declare returns the given predicate name/arity, which it adds if need be.
func (s *search) declare(name prove.Value, arity int) *given {
	for len(s.byArity) <= arity {
		s.byArity = append(s.byArity, nil)
	}
	if i := slices.IndexFunc(s.byArity[arity], func(g *given) bool { return g.name == name }); i >= 0 {
		return s.byArity[arity][i]
	}
	g := &given{name: name}
	s.byArity[arity] = append(s.byArity[arity], g)
	return g
}

// stack reuses values whose lives nest, so that a proof allocates nothing.
type stack[T any] struct {
	items []*T
	used  int
}

func (s *stack[T]) push() *T {
	if s.used == len(s.items) {
		s.items = append(s.items, new(T))
	}
	s.used++
	return s.items[s.used-1]
}

func (s *stack[T]) pop() { s.used-- }
