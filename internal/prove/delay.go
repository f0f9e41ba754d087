package prove

// A goal that waits for a binding is a term delay(Watched, Goal, Satisfiable) in
// the list Machine.delayed, the latest first. Before each instruction the machine
// runs any whose watched variables have changed; it may then wait again.
//
// There is no propagation, so waiting goals may contradict one another unseen.
// Whatever would turn such a doubt into an answer ends the proof as Undecided.

func delayBuiltin(indicator string) builtin {
	switch indicator {
	case "$delay/3":
		return func(m *Machine, a []cell) bool {
			m.delay(a[0], a[1], a[2] == trueCell)
			return true
		}
	case "$delayed/1":
		return func(m *Machine, a []cell) bool {
			var goals []cell
			for list := m.delayed; list != noCell; list = m.nextDelayed(list) {
				goals = append(goals, m.arg(m.arg(list, 0), 1))
			}
			return m.unify(a[0], m.list(goals, nilCell))
		}
	}
	return nil
}

// delay makes goal wait for a variable of the term. A satisfiable goal casts no doubt while it waits.
func (m *Machine) delay(term, goal cell, satisfiable bool) {
	entry := m.compound("delay", m.apply(callAtom, m.variables(term)), goal, truth(satisfiable))
	m.delayed = m.newStruct(consFunctor, entry, m.delayed)
}

func (m *Machine) nextDelayed(list cell) cell { return m.heap[list.address()+2] }

// watched returns the variables that the first goal of the list waits on, as they were when it began to.
func (m *Machine) watched(list cell) []cell {
	vars := m.arg(m.arg(list, 0), 0)
	if vars.tag() != structTag {
		return nil
	}
	n := m.functor(vars).arity()
	m.spend(n)
	return m.heap[vars.address()+1:][:n]
}

// woken takes from the list a goal that can run, and returns it or noCell.
func (m *Machine) woken() cell {
	previous := noCell
	for list := m.delayed; list != noCell; previous, list = list, m.nextDelayed(list) {
		for _, v := range m.watched(list) {
			if m.heap[v.address()] == v {
				continue
			}
			if previous == noCell {
				m.delayed = m.nextDelayed(list)
			} else {
				m.set(previous.address()+2, m.nextDelayed(list))
			}
			return m.arg(m.arg(list, 0), 1)
		}
	}
	return noCell
}

// refuseUnsettled is called before relying on a success. It gives up if a
// constraint posted since choice point n still waits, since that might be false.
func (m *Machine) refuseUnsettled(n int) {
	for list := m.delayed; list != noCell && list.address() >= int(m.choices[n].heap); list = m.nextDelayed(list) {
		if m.spend(1); m.arg(m.arg(list, 0), 2) != trueCell {
			m.giveUp()
		}
	}
}

// refuseConstrained gives up if a goal waits on v, which is about to be copied without it.
func (m *Machine) refuseConstrained(v cell) {
	for list := m.delayed; list != noCell; list = m.nextDelayed(list) {
		for _, w := range m.watched(list) {
			if w == v {
				m.giveUp()
			}
		}
	}
}

func (m *Machine) giveUp() {
	vs := m.values
	m.record(vs.Compound(vs.Atom("error"), vs.Atom("undecided_constraint"), nilAtom))
	panic(exhausted)
}
