package prove

import "slices"

// A proof that changes a dynamic predicate works on its own copy, which ends with the proof.

func databaseBuiltin(indicator string) builtin {
	switch indicator {
	case "assert/1", "assertz/1":
		return func(m *Machine, a []cell) bool { return m.assert(a[0], false) }
	case "asserta/1":
		return func(m *Machine, a []cell) bool { return m.assert(a[0], true) }
	case "$dynamic/1":
		return func(m *Machine, a []cell) bool { m.ownClauses(m.callable(a[0])); return true }
	case "$clauses/3":
		return (*Machine).readClauses
	case "$clause/3":
		return func(m *Machine, a []cell) bool {
			return m.unify(a[2], m.load(m.state.reading[a[0].int()][a[1].int()].source))
		}
	case "$erase/3":
		return func(m *Machine, a []cell) bool {
			return m.erase(m.ownClauses(m.functor(a[0])), m.state.reading[a[1].int()][a[2].int()])
		}
	case "$has_facts/1":
		return func(m *Machine, a []cell) bool {
			f := m.callable(a[0])
			def := m.db.Predicate(m.values.predOf(f))
			return def != nil && def.Facts != nil && m.side().asserted[f] == nil
		}
	case "$predicates/1":
		return func(m *Machine, a []cell) bool {
			var indicators []cell
			for _, p := range m.db.Preds() {
				if f := functorCell(m.values.Atom(string(p.Name)), p.Arity); m.side().asserted[f] == nil {
					indicators = append(indicators, m.indicator(f))
				}
			}
			for _, f := range m.side().changed {
				indicators = append(indicators, m.indicator(f))
			}
			return m.unify(a[0], m.list(indicators, nilCell))
		}
	case "nb_setval/2":
		return func(m *Machine, a []cell) bool {
			if m.side().globals == nil {
				m.state.globals = map[Value]Value{}
			}
			m.state.globals[m.intern(m.need(a[0]))] = m.intern(a[1])
			return true
		}
	case "$global/2":
		return func(m *Machine, a []cell) bool {
			v, ok := m.side().globals[m.intern(m.need(a[0]))]
			return ok && m.unify(a[1], m.load(v))
		}
	case "$seed/1":
		return func(m *Machine, a []cell) bool { m.side().random = uint64(m.integer(a[0])); return true }
	}
	return nil
}

// compileTicks is the cost of compiling a clause, which takes as long as many calls.
const compileTicks = 8 * ticksPerStep

// ownClauses returns this proof's copy of a dynamic predicate, which it makes if need be.
func (m *Machine) ownClauses(functor cell) *clauseSet {
	s := m.side()
	if set := s.asserted[functor]; set != nil {
		return set
	}
	p := m.values.predOf(functor)
	def, set := m.db.Predicate(p), &clauseSet{}
	if def != nil && !def.Dynamic || def == nil && (builtinFor(p) != nil || Protected(p)) {
		m.raise(m.compound("permission_error", m.atom("modify"), m.atom("static_procedure"), m.indicator(functor)))
	}
	switch {
	case def == nil:
	case def.Facts != nil:
		for i := range def.Facts.Len() {
			m.spend(compileTicks)
			fact := m.values.Compound(neckAtom, m.values.Compound(functor.name(), def.Facts.Row(i)...), trueAtom)
			set.all = append(set.all, compiler{values: m.values}.compile(fact))
		}
	default:
		for _, shared := range m.values.clauses(def, false).all {
			m.spend(ticksPerStep)
			set.all = append(set.all, new(*shared))
		}
	}
	set.index()
	if s.asserted == nil {
		s.asserted = map[cell]*clauseSet{}
	}
	s.asserted[functor], s.changed = set, append(s.changed, functor)
	return set
}

func (m *Machine) assert(clause cell, first bool) bool {
	head, body := m.unqualified(clause), trueCell
	if m.functor(head) == neckFunctor {
		head, body = m.unqualified(m.arg(head, 0)), m.arg(head, 1)
	}
	set := m.ownClauses(m.callable(head))
	m.outline(body, new([]cell)) // checks the goals, and bounds the compiler's work on them
	m.spend(compileTicks)
	c := compiler{values: m.values}.compile(m.intern(m.newStruct(neckFunctor, head, body)))
	m.state.held += clauseBytes
	if first {
		set.all = slices.Concat([]*compiledClause{c}, set.all)
	} else {
		set.all = append(set.all, c)
		set.file(c)
	}
	if first || len(set.all) == scanned+1 {
		m.spend(len(set.all))
		set.index()
	}
	return true
}

// erase removes c. Goals that are running keep the lists they started with, so none is changed in place.
func (m *Machine) erase(set *clauseSet, c *compiledClause) bool {
	if c.erased {
		return true
	}
	without := func(clauses []*compiledClause) []*compiledClause {
		i := slices.Index(clauses, c)
		if i == 0 {
			return clauses[1:]
		}
		m.spend(len(clauses) / 4)
		return slices.Concat(clauses[:i], clauses[i+1:])
	}
	c.erased, set.all = true, without(set.all)
	m.state.held -= clauseBytes
	if c.key == noCell {
		m.spend(len(set.all))
		set.index()
	} else if set.byKey != nil {
		set.byKey[c.key] = without(set.byKey[c.key])
	}
	return true
}

// readClauses is '$clauses'(Head, Reading, Last): the clauses that may match are numbered from 0 to Last.
func (m *Machine) readClauses(a []cell) bool {
	f, s := m.callable(a[0]), m.side()
	set := s.asserted[f]
	if def := m.db.Predicate(m.values.predOf(f)); set == nil && def != nil {
		set = m.values.clauses(def, false)
	}
	if set == nil {
		return false
	}
	clauses := m.candidates(set, m.appendArgs(nil, a[0]))
	s.reading = append(s.reading, clauses)
	return m.unify(a[1], intCell(len(s.reading)-1)) && m.unify(a[2], intCell(len(clauses)-1))
}
