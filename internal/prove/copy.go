package prove

import (
	"strconv"

	"github.com/educe-ilp/educe/internal/logic"
)

// A term leaves the heap by being interned. That one kind of copy serves
// answers, findall/3, exceptions, tables and asserted clauses.

// intern returns the Value of a dereferenced cell, its variables numbered from 0.
func (m *Machine) intern(c cell) Value {
	t := m.beginTrial()
	v := m.internNumbering(c, t)
	m.endTrial(t)
	return v
}

// internNumbering binds each variable to its number for the length of the trial.
func (m *Machine) internNumbering(c cell, t trial) Value {
	// Each compound on the chain of last arguments waits as its name, its other arguments and its arity.
	base := len(m.pending)
	for c.tag() == structTag {
		f := m.functor(c)
		last := f.arity() - 1
		m.descend(ticksPerStep + last)
		m.pending = append(m.pending, f.name())
		for i := range last {
			v := m.internNumbering(m.arg(c, i), t)
			m.pending = append(m.pending, v)
		}
		m.depth--
		m.pending = append(m.pending, Value(f.arity()))
		c = m.arg(c, last)
	}
	v := c.value()
	switch c.tag() {
	case intTag:
		v = m.values.Int(c.int())
	case refTag:
		if m.delayed != noCell {
			m.refuseConstrained(c)
		}
		v = m.values.Var(len(m.trail) - t.trail)
		m.set(c.address(), atomCell(v))
	}
	for end := len(m.pending); end > base; end = len(m.pending) {
		at := end - 1 - int(m.pending[end-1])
		m.pending[end-1] = v
		v = m.values.Compound(m.pending[at], m.pending[at+1:]...)
		m.pending = m.pending[:at]
	}
	return v
}

// load returns a copy of v with fresh variables.
func (m *Machine) load(v Value) cell {
	m.loaded = m.loaded[:0]
	return m.loadSharing(v)
}

// loadSharing is load with the variables that the loads before it made.
func (m *Machine) loadSharing(v Value) cell {
	if m.values.Ground(v) {
		return m.values.cellOf(v)
	}
	root := m.alloc(1)
	hole := root
	for !m.values.Ground(v) && m.values.Kind(v) == CompoundKind {
		name, args := m.values.Split(v)
		last := len(args) - 1
		m.descend(1 + last)
		at := m.alloc(1 + len(args))
		m.heap[hole], m.heap[at] = structCell(at), functorCell(name, len(args))
		for i, arg := range args[:last] {
			c := m.loadSharing(arg)
			m.heap[at+1+i] = c
		}
		m.depth--
		hole, v = at+1+last, args[last]
	}
	if m.values.Ground(v) {
		m.heap[hole] = m.values.cellOf(v)
		return m.heap[root]
	}
	n := int(m.values.IntOf(v))
	for len(m.loaded) <= n {
		m.loaded = append(m.loaded, noCell)
	}
	if m.loaded[n] == noCell {
		m.loaded[n] = refCell(hole)
	}
	m.heap[hole] = m.loaded[n]
	return m.heap[root]
}

// term returns a dereferenced cell as a tree. Its variables are named _0, _1 and so on.
func (m *Machine) term(c cell) logic.Term { return m.termNaming(c, map[cell]logic.Var{}) }

func (m *Machine) termNaming(c cell, names map[cell]logic.Var) logic.Term {
	var root logic.Term
	hole := &root
	for c.isCompound() {
		p := m.values.predOf(m.functor(c))
		last := p.Arity - 1
		m.descend(4 * p.Arity)
		args := make([]logic.Term, p.Arity)
		for i := range last {
			args[i] = m.termNaming(m.arg(c, i), names)
		}
		m.depth--
		*hole = &logic.Compound{Name: p.Name, Args: args}
		hole, c = &args[last], m.arg(c, last)
	}
	switch c.tag() {
	case intTag:
		*hole = logic.Int(c.int())
	case refTag:
		if names[c] == "" {
			names[c] = logic.Var("_" + strconv.Itoa(len(names)))
		}
		*hole = names[c]
	default:
		if m.kind(c) != FloatKind && m.kind(c) != IntKind {
			m.spend(len(m.values.Text(c.value())) / 8)
		}
		*hole = m.values.Term(c.value())
	}
	return root
}
