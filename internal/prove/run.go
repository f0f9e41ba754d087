package prove

// frame is one running clause. Frames form a stack, and so do their slots.
type frame struct {
	next      *instruction // where the caller goes on
	parent    int32
	cut       int32 // the number of choice points when the clause's predicate was called
	base, top int32 // its slots
}

// choicePoint is a state to go back to, and what to try there.
type choicePoint struct {
	kind        choiceKind
	frame       int32
	frames      int32 // frames below this must be kept
	saved       int32 // where the call's arguments start in Machine.saved
	heap, trail int32
	delayed     cell
	next        *instruction
	clauses     []*compiledClause
	rows        []Value
}

type choiceKind uint8

const (
	bottomChoice choiceKind = iota // the start of a proof
	branchChoice                   // the other branch of a disjunction
	clauseChoice
	rowChoice
	catchChoice // a running catch/3; its arguments are the catcher and the recovery
	deadChoice
)

// run goes on from a step that succeeded or failed, to the next solution if there is one.
func (m *Machine) run(ok bool) bool {
	for ok || m.backtrack() {
		if m.delayed != noCell {
			if goal := m.woken(); goal != noCell {
				ok = m.callGoal(goal, nil)
				continue
			}
		}
		in, f := m.next, &m.frames[m.frame]
		vars := m.slots[f.base:f.top]
		if in.origin != nil {
			m.site = in
		}
		m.next, ok = in.next, true
		switch in.op {
		case opCall:
			args := m.registers(len(in.args))
			for i := range args {
				if p := &in.args[i]; p.kind == knownSlot {
					args[i] = vars[p.slot]
				} else {
					args[i] = m.build(p, vars)
				}
			}
			if in.next.op == opExit {
				m.next, m.frame = f.next, f.parent
			}
			ok = m.call(in.callee, args)
		case opExit:
			m.spend(1)
			m.next, m.frame = f.next, f.parent
		case opUnify:
			m.spend(ticksPerStep)
			ok = m.match(&in.args[1], m.build(&in.args[0], vars), vars)
		case opIs:
			m.spend(ticksPerStep)
			ok = m.match(&in.args[1], m.evalPattern(&in.args[0], vars), vars)
		case opCompare:
			m.spend(ticksPerStep)
			ok = m.holds(in.orders, m.evalPattern(&in.args[0], vars), m.evalPattern(&in.args[1], vars))
		case opFresh:
			for i := range in.args {
				vars[in.args[i].slot] = m.newVar()
			}
		case opTry:
			m.spend(2)
			vars[in.slot] = cell(len(m.choices))
			m.push(branchChoice, nil).next = in.alt
		case opCut:
			m.commit(int(f.cut))
		case opCutTo:
			m.commit(int(vars[in.slot]) + int(in.skip))
		case opSoftCut:
			m.refuseUnsettled(int(vars[in.slot]))
			m.choices[vars[in.slot]].kind = deadChoice
		case opFail:
			ok = false
		case opSolved:
			return true
		}
	}
	return false
}

// registers returns room for the arguments of the next call.
func (m *Machine) registers(n int) []cell {
	if n > len(m.args) {
		m.args = make([]cell, n+8)
	}
	return m.args[:n]
}

// call starts a predicate. It returns once a clause is entered, with m.next set to go on in its body.
func (m *Machine) call(s *symbol, args []cell) bool {
	m.spend(ticksPerStep)
	p := m.procedure(s)
	switch {
	case p.scan != nil && (m.state == nil || m.state.asserted == nil) && len(p.scan) == len(p.def.Clauses):
		return m.resolve(p.scan, args)
	case p.builtin != nil:
		for i, c := range args {
			args[i] = m.deref(c)
		}
		return p.builtin(m, args)
	case p.def != nil && p.def.Tabled:
		goal := m.apply(s.functor.name(), args)
		return m.callStock("$tabled", goal)
	}
	return m.callClauses(s, p, args)
}

func (m *Machine) callClauses(s *symbol, p *procedure, args []cell) bool {
	if m.state != nil && !s.stock {
		if set := m.state.asserted[s.functor]; set != nil {
			return m.resolve(m.candidates(set, args), args)
		}
	}
	switch {
	case p.def == nil:
		m.raise(m.compound("existence_error", m.atom("procedure"), m.indicator(s.functor)))
	case p.def.Facts != nil:
		return m.callFacts(p.def.Facts, args)
	}
	set := m.values.clauses(p.def, p.stock)
	if set.byKey == nil && !p.def.Tabled {
		p.scan = set.all
	}
	return m.resolve(m.candidates(set, args), args)
}

// callStock calls a library predicate in place of the running built-in.
func (m *Machine) callStock(name string, args ...cell) bool {
	return m.call(m.symbol(functorCell(m.values.Atom(name), len(args)), true), args)
}

// callGoal is call/N. Extra may be the tail of the registers.
func (m *Machine) callGoal(goal cell, extra []cell) bool {
	goal = m.unqualified(m.deref(goal))
	f := m.callable(goal)
	n := f.arity()
	args := m.registers(n + len(extra))
	copy(args[n:], extra)
	m.appendArgs(args[:0], goal)
	m.descend(0)
	ok := m.call(m.symbol(functorCell(f.name(), len(args)), false), args)
	m.depth--
	return ok
}

func (m *Machine) apply(name Value, args []cell) cell {
	if len(args) == 0 {
		return atomCell(name)
	}
	return m.newStruct(functorCell(name, len(args)), args...)
}

// resolve enters the first of the clauses that may match, and leaves a choice point if another may.
func (m *Machine) resolve(clauses []*compiledClause, args []cell) bool {
	key, cut := m.firstKey(args), len(m.choices)
	var c *compiledClause
	for i, other := range clauses {
		switch {
		case other.key != key && other.key != noCell && key != noCell:
			m.fuel--
			continue
		case c == nil:
			c = other
			continue
		}
		m.push(clauseChoice, args).clauses = clauses[i:]
		break
	}
	if c == nil {
		return false
	}
	m.fuel -= c.ticks
	at := m.framesInUse()
	base := m.frames[at-1].top
	top := base + int32(c.slots)
	if int(top) > len(m.slots) {
		m.slots = append(m.slots, make([]cell, int(top)+8)...)
	}
	vars := m.slots[base:top]
	for i := range c.head {
		if p := &c.head[i]; p.kind == firstSlot {
			vars[p.slot] = args[i]
		} else if !m.match(p, args[i], vars) {
			return false
		}
	}
	if c.body != nil {
		if int(at) == len(m.frames) {
			m.frames = append(m.frames, make([]frame, at+8)...)
		}
		// Field by field: copying a composite literal in stalls on its narrow stores.
		f := &m.frames[at]
		f.next, f.parent, f.cut, f.base, f.top = m.next, m.frame, int32(cut), base, top
		m.next, m.frame = c.body, at
	}
	return true
}

func (m *Machine) framesInUse() int32 { return max(m.frame+1, m.keepFrames) }

// match unifies a clause's pattern with a term.
func (m *Machine) match(p *pattern, c cell, vars []cell) bool {
	switch p.kind {
	case firstSlot:
		vars[p.slot] = c
		return true
	case knownSlot:
		return m.unify(vars[p.slot], c)
	case constantPattern:
		return p.cell == c || m.unify(p.cell, c)
	}
	switch c = m.deref(c); c.tag() {
	case refTag:
		m.set(c.address(), m.buildStruct(p, vars))
	case structTag:
		at := c.address()
		if m.heap[at] != p.cell {
			return false
		}
		for i := range p.args {
			if q := &p.args[i]; q.kind == firstSlot {
				vars[q.slot] = m.heap[at+1+i]
			} else if !m.match(q, m.heap[at+1+i], vars) {
				return false
			}
		}
	case groundTag:
		name, args := m.values.Split(c.value())
		if functorCell(name, len(args)) != p.cell {
			return false
		}
		for i, v := range args {
			if !m.match(&p.args[i], m.values.cellOf(v), vars) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

// build makes the term of a clause's pattern.
func (m *Machine) build(p *pattern, vars []cell) cell {
	switch p.kind {
	case firstSlot:
		vars[p.slot] = m.newVar()
		return vars[p.slot]
	case knownSlot:
		return vars[p.slot]
	case constantPattern:
		return p.cell
	}
	return m.buildStruct(p, vars)
}

func (m *Machine) buildStruct(p *pattern, vars []cell) cell {
	at := m.alloc(1 + len(p.args))
	m.heap[at] = p.cell
	for i := range p.args {
		var c cell
		switch q := &p.args[i]; q.kind {
		case firstSlot:
			c = refCell(at + 1 + i)
			vars[q.slot] = c
		case knownSlot:
			c = vars[q.slot]
		default:
			c = m.build(q, vars)
		}
		m.heap[at+1+i] = c
	}
	return structCell(at)
}

// callFacts looks ground facts up by every argument that is ground.
func (m *Machine) callFacts(facts *Relation, args []cell) bool {
	if len(args) == 0 {
		return facts.Len() > 0 && (facts.Len() == 1 || m.callStock("$between", intCell(1), intCell(facts.Len()), m.newVar()))
	}
	columns, base := uint64(0), len(m.pending)
	for i, c := range args {
		v := Unbound
		if c = m.deref(c); i < 64 && !c.isVar() && (c.tag() != structTag || m.isGround(c)) {
			v, columns = m.intern(c), columns|1<<i
			c = noCell // the index matches it
		}
		args[i], m.pending = c, append(m.pending, v)
	}
	rows := facts.cells
	if columns != 0 {
		rows = facts.Index(columns).Lookup(m.pending[base:])
	}
	m.pending = m.pending[:base]
	return len(rows) > 0 && m.matchRow(rows, args)
}

// matchRow unifies args with the first of the rows, and leaves a choice point for the rest.
func (m *Machine) matchRow(rows []Value, args []cell) bool {
	if len(rows) > len(args) {
		m.push(rowChoice, args).rows = rows[len(args):]
	}
	for i, c := range args {
		if c != noCell && !m.unify(c, m.values.cellOf(rows[i])) {
			return false
		}
	}
	return true
}

// push leaves a choice point, which the caller completes.
func (m *Machine) push(kind choiceKind, args []cell) *choicePoint {
	n := len(m.choices)
	if n == cap(m.choices) {
		m.choices = append(make([]choicePoint, 0, 2*n+4), m.choices...)
	}
	m.choices = m.choices[:n+1]
	m.keepFrames, m.trailBelow = m.framesInUse(), len(m.heap)
	c := &m.choices[n]
	c.kind, c.frame, c.frames, c.next, c.delayed = kind, m.frame, m.keepFrames, m.next, m.delayed
	c.saved, c.heap, c.trail = int32(len(m.saved)), int32(len(m.heap)), int32(len(m.trail))
	m.saved = append(m.saved, args...)
	return c
}

// commit is the cut: it keeps the oldest n choice points.
func (m *Machine) commit(n int) {
	if n < len(m.choices) {
		m.refuseUnsettled(n)
		m.dropChoices(n)
	}
}

func (m *Machine) dropChoices(n int) {
	m.saved = m.saved[:m.choices[n].saved]
	m.choices = m.choices[:n]
	top := &m.choices[n-1]
	m.keepFrames, m.trailBelow = top.frames, int(top.heap)
}

// restore returns to the state of choice point n and drops it, with all above it. It returns the saved arguments.
func (m *Machine) restore(n int) []cell {
	c := &m.choices[n]
	m.undoTo(int(c.trail))
	m.heap, m.frame, m.next, m.delayed = m.heap[:c.heap], c.frame, c.next, c.delayed
	saved := m.saved[c.saved:]
	if n+1 < len(m.choices) {
		saved = m.saved[c.saved:m.choices[n+1].saved]
	}
	args := m.registers(len(saved))
	copy(args, saved)
	m.dropChoices(n)
	return args
}

// backtrack takes the latest alternative that gets as far as entering a clause or branch.
func (m *Machine) backtrack() bool {
	for {
		n := len(m.choices) - 1
		c := &m.choices[n]
		if c.kind == bottomChoice {
			return false
		}
		switch args := m.restore(n); c.kind {
		case branchChoice:
			return true
		case clauseChoice:
			if m.spend(ticksPerStep / 2); m.resolve(c.clauses, args) {
				return true
			}
		case rowChoice:
			if m.spend(ticksPerStep); m.matchRow(c.rows, args) {
				return true
			}
		}
	}
}
