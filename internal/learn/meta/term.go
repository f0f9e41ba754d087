package meta

import "github.com/educe-ilp/educe/internal/prove"

// ref is a term, held by structure sharing: an interned Value whose variable
// number n is slot env+n of the store. Nothing is copied to use a clause or an
// answer, and ground terms of any size are compared as two integers.
type ref struct {
	value prove.Value // Unbound for the lone variable in slot env
	env   int32       // negative for a ground term
}

func constant(v prove.Value) ref { return ref{v, -1} }
func variable(slot int32) ref    { return ref{prove.Unbound, slot} }

func (r ref) ground() bool { return r.env < 0 }
func (r ref) isVar() bool  { return r.value == prove.Unbound }

// in moves a term whose variables count from slot 0 to env.
func (r ref) in(env int32) ref {
	if r.ground() {
		return r
	}
	return ref{r.value, r.env + env}
}

// slot is a variable, which refers to itself until it is bound.
type slot struct {
	ref
	// hole is nonzero where the variable is part of the program: a predicate or a
	// constant of one clause. It holds the clause's number above the variable's.
	hole int32
}

const holeBits = 16

func (s slot) clause() int { return int(s.hole>>holeBits) - 1 }

// version identifies the program that has been built so far.
type version struct {
	hash  uint64
	holes int32 // those that are still unbound
	// vague is set once a hole holds a term with variables, which hash cannot follow.
	vague bool
}

// store holds variables, and takes bindings back.
type store struct {
	values *prove.Values
	slots  []slot
	trail  []int32
	version

	visited  int64         // nodes of terms, as a measure of work
	numbered []int32       // the slots that freeze has met, by the number that it gave them
	building []prove.Value // arguments of the compounds that freeze is making
	shapes   map[prove.Value]shape
}

// mark is a point to go back to.
type mark struct {
	slots, trail int32
	version
}

func (s *store) mark() mark { return mark{int32(len(s.slots)), int32(len(s.trail)), s.version} }

func (s *store) undo(m mark) {
	for _, at := range s.trail[m.trail:] {
		s.slots[at].ref = variable(at)
	}
	s.slots, s.trail, s.version = s.slots[:m.slots], s.trail[:m.trail], m.version
}

// alloc makes n variables and returns the slot of the first.
func (s *store) alloc(n int32) int32 {
	env := int32(len(s.slots))
	for i := range n {
		s.slots = append(s.slots, slot{ref: variable(env + i)})
	}
	return env
}

// at returns v with its variables in env.
func (s *store) at(v prove.Value, env int32) ref {
	switch {
	case env < 0 || s.values.Ground(v):
		return constant(v)
	case s.values.Kind(v) == prove.VarKind:
		return variable(env + int32(s.values.IntOf(v)))
	}
	return ref{v, env}
}

// fresh makes new variables for terms that number theirs together, and returns their env.
func (s *store) fresh(terms ...prove.Value) int32 {
	var width int32
	for _, v := range terms {
		width = max(width, s.shape(v).width)
	}
	return s.alloc(width)
}

func (s *store) deref(r ref) ref {
	for r.isVar() {
		next := s.slots[r.env].ref
		if next == r {
			break
		}
		r = next
	}
	return r
}

// bind sets the unbound variable in slot at to r.
func (s *store) bind(at int32, r ref) {
	if hole := s.slots[at].hole; hole != 0 {
		s.holes--
		s.hash += mix(uint64(hole), uint64(r.value))
		s.vague = s.vague || !r.ground()
	}
	s.slots[at].ref = r
	s.trail = append(s.trail, at)
}

// unify has the occurs check, so that every term can be frozen.
func (s *store) unify(a, b ref) bool {
	a, b = s.deref(a), s.deref(b)
	if b.isVar() && (!a.isVar() || s.slots[a.env].hole != 0) {
		a, b = b, a
	}
	switch {
	case a == b:
		return true
	case a.isVar():
		if !b.ground() && s.occurs(a, b) {
			return false
		}
		s.bind(a.env, b)
		return true
	case a.ground() && b.ground():
		return false
	}
	aName, aArgs := s.values.Split(a.value)
	bName, bArgs := s.values.Split(b.value)
	s.visited++
	if aName != bName || len(aArgs) != len(bArgs) {
		return false
	}
	for i := range aArgs {
		if !s.unify(s.at(aArgs[i], a.env), s.at(bArgs[i], b.env)) {
			return false
		}
	}
	return true
}

func (s *store) occurs(v, r ref) bool {
	if r = s.deref(r); r.ground() || r.isVar() {
		return r == v
	}
	_, args := s.values.Split(r.value)
	s.visited++
	for _, arg := range args {
		if s.occurs(v, s.at(arg, r.env)) {
			return true
		}
	}
	return false
}

// freeze appends the interned terms to out, with their variables numbered together.
// Afterwards numbered lists those variables.
func (s *store) freeze(out []prove.Value, terms ...ref) []prove.Value {
	s.numbered = s.numbered[:0]
	for _, r := range terms {
		out = append(out, s.intern(r))
	}
	return out
}

// intern returns r as it is bound now, and goes on with the numbering of the latest freeze.
func (s *store) intern(r ref) prove.Value {
	switch r = s.deref(r); {
	case r.ground():
		return r.value
	case r.isVar():
		for n, at := range s.numbered {
			if at == r.env {
				return s.values.Var(n)
			}
		}
		s.numbered = append(s.numbered, r.env)
		return s.values.Var(len(s.numbered) - 1)
	case len(s.numbered) == 0 && s.numberUntouched(r):
		return r.value
	}
	name, args := s.values.Split(r.value)
	base := len(s.building)
	s.visited += 2 + int64(len(args))
	for _, arg := range args {
		v := s.intern(s.at(arg, r.env))
		s.building = append(s.building, v)
	}
	v := s.values.Compound(name, s.building[base:]...)
	s.building = s.building[:base]
	return v
}

// numberUntouched numbers the variables of r if that leaves its Value as it is. An
// example's output is often such a pattern, and is passed to call after call.
func (s *store) numberUntouched(r ref) bool {
	sh := s.shape(r.value)
	if !sh.inOrder {
		return false
	}
	for at := r.env; at < r.env+sh.width; at++ {
		if s.slots[at].ref != variable(at) {
			s.numbered = s.numbered[:0]
			return false
		}
		s.numbered = append(s.numbered, at)
	}
	return true
}

// shape describes the variables of a Value.
type shape struct {
	width   int32 // one more than the greatest
	inOrder bool  // they first occur as 0, 1, 2 and so on
}

func (s *store) shape(v prove.Value) shape {
	if s.values.Ground(v) {
		return shape{inOrder: true}
	}
	sh, known := s.shapes[v]
	if !known {
		sh = s.widen(shape{inOrder: true}, v)
		s.shapes[v] = sh
	}
	return sh
}

func (s *store) widen(sh shape, v prove.Value) shape {
	if r := s.at(v, 0); r.ground() {
		return sh
	} else if r.isVar() {
		return shape{max(sh.width, r.env+1), sh.inOrder && r.env <= sh.width}
	}
	_, args := s.values.Split(v)
	for _, arg := range args {
		sh = s.widen(sh, arg)
	}
	return sh
}

// mix hashes two words. Programs and calls are known by such 64-bit hashes.
func mix(a, b uint64) uint64 {
	h := (a ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>31 + b) * 0x94d049bb133111eb
	return h ^ h>>29
}
