package asp

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/prove"
)

// Limits on one evaluation.
const (
	maxSteps = 50_000_000
	maxAtoms = 500_000 // of one predicate
)

// table is a set of values in order of arrival.
type table struct {
	atoms []prove.Value
	set   map[prove.Value]bool // made once a scan would be slow
}

func (t *table) add(v prove.Value) bool {
	const scanned = 32
	if t.set == nil && len(t.atoms) >= scanned {
		t.set = map[prove.Value]bool{}
		for _, atom := range t.atoms {
			t.set[atom] = true
		}
	}
	if t.set[v] || t.set == nil && slices.Contains(t.atoms, v) {
		return false
	}
	if t.atoms = append(t.atoms, v); t.set != nil {
		t.set[v] = true
	}
	return true
}

func (t *table) clear() { t.atoms, t.set = t.atoms[:0], nil }

// Model holds the inputs of one evaluation and what follows from them. It is for one goroutine.
type Model struct {
	program *Program
	tables  []table
	tuple   prove.Value   // the name under which atoms are interned
	vars    []prove.Value // of the rule being run
	stack   []prove.Value // the arguments of terms being built
	counted []table       // for the aggregates being run, innermost last
	steps   int
	derived int
}

// NewModel returns a model with no inputs.
func (p *Program) NewModel() *Model {
	return &Model{program: p, tables: make([]table, p.varying), tuple: p.Atom(string(Tuple))}
}

// Reset removes the inputs and what followed from them.
func (m *Model) Reset() {
	for i := range m.tables {
		m.tables[i].clear()
	}
	m.steps, m.stack, m.counted = 0, m.stack[:0], m.counted[:0]
}

// Tuple interns a tuple.
func (m *Model) Tuple(args ...prove.Value) prove.Value { return m.program.Compound(m.tuple, args...) }

// Add adds an atom of an input predicate.
func (m *Model) Add(in Input, args ...prove.Value) { m.tables[in.relation.slot].add(m.Tuple(args...)) }

// Violates reports whether the inputs break a constraint of q. An evaluation
// that passes the limits breaks none.
func (m *Model) Violates(q *Query) bool {
	var limit error
	defer catch(&limit)
	for _, s := range q.strata {
		m.derive(s)
	}
	m.reserve()
	return slices.ContainsFunc(q.constraints, func(g goal) bool { return g(m) })
}

func (m *Model) reserve() {
	if len(m.vars) < m.program.slots {
		m.vars = make([]prove.Value, m.program.slots)
	}
}

// derive runs the rules of s until nothing new follows.
func (m *Model) derive(s stratum) {
	m.reserve()
	for {
		before := m.derived
		for _, rule := range s.rules {
			rule(m)
		}
		if !s.recursive || m.derived == before {
			return
		}
	}
}

func (m *Model) table(r *relation) *table {
	if r.slot < 0 {
		return &r.fixed
	}
	return &m.tables[r.slot]
}

func (m *Model) conclude(r *relation, atom prove.Value, at diag.Place) {
	t := m.table(r)
	if atom == prove.Unbound || !t.add(atom) {
		return
	}
	if m.derived++; r.slot < 0 {
		r.places = append(r.places, at)
	}
	if len(t.atoms) > maxAtoms {
		panic(diag.At(at, "this rule derives more than %d facts", maxAtoms))
	}
}

func (m *Model) spend(steps int, at *diag.Place) {
	if m.steps += steps; m.steps > maxSteps {
		panic(diag.At(*at, "the rules take more than %d steps to evaluate", maxSteps))
	}
}
