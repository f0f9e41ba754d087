package prove

import (
	"cmp"
	"math"
	"strings"
)

// undo is a trail entry: what a heap cell held before it was changed.
type undo struct {
	at  int
	old cell
}

// set changes a heap cell so that backtracking restores it.
func (m *Machine) set(at int, c cell) {
	if at < m.trailBelow {
		m.trail = append(m.trail, undo{at, m.heap[at]})
	}
	m.heap[at] = c
}

func (m *Machine) undoTo(size int) {
	for i := len(m.trail) - 1; i >= size; i-- {
		m.heap[m.trail[i].at] = m.trail[i].old
	}
	m.trail = m.trail[:size]
}

// trial marks a point from which every binding can be undone.
type trial struct{ trail, trailBelow int }

func (m *Machine) beginTrial() trial {
	t := trial{len(m.trail), m.trailBelow}
	m.trailBelow = len(m.heap)
	return t
}

func (m *Machine) endTrial(t trial) {
	m.undoTo(t.trail)
	m.trailBelow = t.trailBelow
}

// unify has no occurs check. Like every walk over terms, it loops on the last
// argument and pays for each node, so long lists use no Go stack and cycles end.
func (m *Machine) unify(a, b cell) bool {
	for {
		a, b = m.deref(a), m.deref(b)
		switch {
		case a == b:
			return true
		case a.isVar() && (!b.isVar() || a > b):
			m.set(a.address(), b)
			return true
		case b.isVar():
			m.set(b.address(), a)
			return true
		case a.tag() != structTag && b.tag() != structTag:
			return false
		}
		f := m.functor(a)
		if f != m.functor(b) {
			return false
		}
		last := f.arity() - 1
		m.descend(1 + last)
		for i := range last {
			if !m.unify(m.arg(a, i), m.arg(b, i)) {
				m.depth--
				return false
			}
		}
		m.depth--
		a, b = m.arg(a, last), m.arg(b, last)
	}
}

// unifiable reports whether a and b unify, and binds nothing.
func (m *Machine) unifiable(a, b cell) bool {
	t := m.beginTrial()
	ok := m.unify(a, b)
	m.endTrial(t)
	return ok
}

// compare orders dereferenced terms in the standard order.
func (m *Machine) compare(a, b cell) int {
	for a != b {
		if a.tag() == intTag && b.tag() == intTag {
			return cmp.Compare(a.int(), b.int())
		}
		if !a.isCompound() || !b.isCompound() {
			return m.compareLeaves(a, b)
		}
		f, g := m.functor(a), m.functor(b)
		if f != g {
			return cmp.Or(cmp.Compare(f.arity(), g.arity()), m.compareText(f.name(), g.name()))
		}
		last, order := f.arity()-1, 0
		m.descend(1 + last)
		for i := 0; i < last && order == 0; i++ {
			order = m.compare(m.arg(a, i), m.arg(b, i))
		}
		m.depth--
		if order != 0 {
			return order
		}
		a, b = m.arg(a, last), m.arg(b, last)
	}
	return 0
}

func (m *Machine) compareLeaves(a, b cell) int {
	rank := [...]int{VarKind: 0, IntKind: 1, BigIntKind: 1, FloatKind: 1, StringKind: 2, AtomKind: 3, CompoundKind: 4}
	ka, kb := m.kind(a), m.kind(b)
	switch {
	case rank[ka] != rank[kb]:
		return cmp.Compare(rank[ka], rank[kb])
	case ka == VarKind:
		return cmp.Compare(a, b)
	case a == nilCell:
		return -1
	case b == nilCell:
		return 1
	case ka == AtomKind || ka == StringKind:
		return m.compareText(a.value(), b.value())
	}
	// Of equal numbers the float comes first, and -0.0 before 0.0.
	x, y := m.number(a), m.number(b)
	return cmp.Or(compareNumbers(x, y), cmp.Compare(kb, ka), cmp.Compare(int64(math.Float64bits(x.float)), int64(math.Float64bits(y.float))))
}

func (m *Machine) compareText(a, b Value) int {
	x, y := m.values.Text(a), m.values.Text(b)
	m.spend(min(len(x), len(y)) / 64)
	return strings.Compare(x, y)
}

// eachVar visits the variables in c from left to right, repeats included, until visit returns false.
func (m *Machine) eachVar(c cell, visit func(v cell) bool) bool {
	for c.tag() == structTag {
		last, more := m.functor(c).arity()-1, true
		m.descend(1 + last)
		for i := 0; i < last && more; i++ {
			more = m.eachVar(m.arg(c, i), visit)
		}
		m.depth--
		if !more {
			return false
		}
		c = m.arg(c, last)
	}
	return !c.isVar() || visit(c)
}

func (m *Machine) isGround(c cell) bool { return m.eachVar(c, func(cell) bool { return false }) }

// variables lists the distinct variables in c.
func (m *Machine) variables(c cell) []cell {
	var vars []cell
	t := m.beginTrial()
	m.eachVar(c, func(v cell) bool {
		vars = append(vars, v)
		m.set(v.address(), nilCell)
		return true
	})
	m.endTrial(t)
	return vars
}
