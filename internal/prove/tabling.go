package prove

import (
	"math"
	"slices"
)

// Tabling is by variants, and linear: a call that meets a variant of itself
// reads the answers found so far, and the oldest call of such a loop runs again
// until no reader misses an answer (Zhou, Sato and Shen, 2008). Loops are found as
// Tarjan finds strongly connected components. The control is '$tabled'/1 in the
// library. Tables last for one proof, so its steps do not depend on earlier proofs.
type tabling struct {
	tables  []*answerTable
	tableOf map[Value]int
	known   map[tabledAnswer]struct{}
	running []*answerTable // those whose clauses are being run, the innermost last
	open    []*answerTable // those, and the ones that wait for them to complete
}

type tabledAnswer struct {
	table  int32
	answer Value
}

type answerTable struct {
	answers  []Value
	ground   bool // one answer is all there can be
	complete bool
	isOpen   bool
	index    int // in tabling.open
	low      int // the least index that this round has read from
	ranOutAt int // the fewest answers that a reader has run out at in this round
	choice   int // the choice point that ends the round
}

func tablingBuiltin(indicator string) builtin {
	switch indicator {
	case "$table/3":
		return (*Machine).findTable
	case "$untabled/1":
		return func(m *Machine, a []cell) bool {
			s := m.symbol(m.functor(a[0]), false)
			return m.callClauses(s, m.procedure(s), m.appendArgs(nil, a[0]))
		}
	case "$round/1":
		return func(m *Machine, a []cell) bool {
			t := m.state.tables[a[0].int()]
			t.low, t.ranOutAt, t.choice = math.MaxInt, math.MaxInt, len(m.choices)
			return true
		}
	case "$add_last_answer/2":
		return func(m *Machine, a []cell) bool {
			t := m.state.tables[a[0].int()]
			m.refuseUnsettled(t.choice)
			key := tabledAnswer{int32(a[0].int()), m.intern(a[1])}
			if _, ok := m.state.known[key]; !ok {
				m.state.known[key], t.answers = struct{}{}, append(t.answers, key.answer)
				m.state.held += answerBytes
			}
			return t.ground
		}
	case "$settled/0":
		return func(m *Machine, _ []cell) bool { return m.state.endRound() }
	case "$abandon/0":
		return func(m *Machine, _ []cell) bool {
			s := m.state
			s.close(s.running[len(s.running)-1].index, false)
			s.running = s.running[:len(s.running)-1]
			return true
		}
	case "$answer/4":
		return func(m *Machine, a []cell) bool {
			t, i := m.state.tables[a[0].int()], int(a[1].int())
			if i == len(t.answers) {
				t.ranOutAt = min(t.ranOutAt, i)
				return false
			}
			return m.unify(a[2], m.load(t.answers[i])) && m.unify(a[3], truth(t.complete && i+1 == len(t.answers)))
		}
	}
	return nil
}

// truth is how a built-in tells the library yes or no: true or [].
func truth(b bool) cell {
	if b {
		return trueCell
	}
	return nilCell
}

// findTable is '$table'(Goal, Table, MustRun).
func (m *Machine) findTable(a []cell) bool {
	s, goal := m.side(), m.intern(a[0])
	if s.tableOf == nil {
		s.tableOf, s.known = map[Value]int{}, map[tabledAnswer]struct{}{}
	}
	id, ok := s.tableOf[goal]
	if !ok {
		id, s.held = len(s.tables), s.held+2*answerBytes
		s.tableOf[goal], s.tables = id, append(s.tables, &answerTable{ground: m.values.Ground(goal)})
	}
	t := s.tables[id]
	mustRun := !t.complete && !t.isOpen
	switch {
	case mustRun:
		t.isOpen, t.index = true, len(s.open)
		s.open, s.running = append(s.open, t), append(s.running, t)
	case !t.complete:
		caller := s.running[len(s.running)-1]
		caller.low = min(caller.low, t.index)
	}
	return m.unify(a[1], intCell(id)) && m.unify(a[2], truth(mustRun))
}

// endRound reports whether the innermost running table is done for now, or must run again.
func (s *tabling) endRound() bool {
	t := s.running[len(s.running)-1]
	t.complete = t.ground && len(t.answers) > 0
	missed := func(t *answerTable) bool { return t.ranOutAt < len(t.answers) }
	switch {
	case t.low < t.index:
		caller := s.running[len(s.running)-2]
		caller.low = min(caller.low, t.low)
	case !slices.ContainsFunc(s.open[t.index:], missed):
		s.close(t.index, true)
	case t.complete:
		s.close(t.index, false)
	default:
		s.close(t.index+1, false)
		return false
	}
	s.running = s.running[:len(s.running)-1]
	return true
}

// close takes the open tables from index on off the stack. Unless complete, they run again when next called.
func (s *tabling) close(index int, complete bool) {
	for _, t := range s.open[index:] {
		t.isOpen, t.complete = false, t.complete || complete
	}
	s.open = s.open[:index]
}
