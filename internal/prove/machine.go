package prove

import (
	"context"
	"unsafe"

	"github.com/educe-ilp/educe/internal/logic"
)

// DefaultMaxSteps bounds one proof unless the user says otherwise.
const DefaultMaxSteps = 1_000_000

const (
	// ticksPerStep prices a call. A tick is about the work of visiting one node of a term.
	ticksPerStep = 16
	// pollTicks is the work between two looks at the context and at memory.
	pollTicks = 1 << 14
	// maxDepth bounds the nesting of a term, not counting last arguments such as a list's tail.
	maxDepth = 100_000
	// A proof's stacks may take bytesPerStep for each step allowed, within these bounds.
	bytesPerStep       = 64
	minBytes, maxBytes = 64 << 20, 512 << 20
	// The bytes that a stored answer and an asserted clause are taken to hold.
	answerBytes, clauseBytes = 64, 512
)

// Machine runs Prolog over a DB, depth first. Terms are cells on a heap that
// backtracking shrinks, and a cell can stand for an interned ground term of any
// size. Use one Machine on each goroutine. A yield function may call it again.
type Machine struct {
	proofState
	heap       []cell
	trail      []undo
	frames     []frame
	slots      []cell
	choices    []choicePoint
	saved      []cell // the arguments of the choice points' calls
	args       []cell // those of the call being made
	trailBelow int    // cells below this address are older than the latest choice point
	keepFrames int32  // frames below this belong to a choice point

	pending []Value // a stack of rows and of compounds being interned
	loaded  []cell  // the variables of the term being loaded, by number

	db         *DB
	values     *Values
	procedures []procedure // by symbol
	linkedWith int         // how many predicates db had when they were linked
	symbols    [1 << symbolCacheBits]*symbol

	ctx       context.Context
	maxSteps  int64
	steps     int64
	errors    []*Error
	errorOf   map[errorKey]*Error
	lastError *Error
}

// proofState belongs to one call of Prove, Answers or Solve.
type proofState struct {
	next    *instruction
	frame   int32
	fuel    int   // ticks until the next poll
	tank    int64 // ticks left after those
	depth   int
	bottom  int  // the proof's first choice point
	delayed cell // the list of goals that wait for a binding, or noCell
	ball    Value
	goal    cell         // the functor of the proof's goal
	site    *instruction // the latest instruction of a user's clause
	failure *Error
	state   *sideState // nil until needed
}

// sideState is what backtracking does not undo. It ends with the proof.
type sideState struct {
	bags     []bag
	asserted map[cell]*clauseSet
	reading  [][]*compiledClause // the clauses that each clause/2 or retract/1 started with
	changed  []cell              // the keys of asserted, the earliest first
	globals  map[Value]Value
	held     int // bytes in bags, tables and asserted clauses
	random   uint64
	tabling
}

func (m *Machine) side() *sideState {
	if m.state == nil {
		m.state = &sideState{}
	}
	return m.state
}

// signal is the panic that leaves a built-in, however deep in a term it is.
type signal uint8

const (
	finished signal = iota
	thrown          // m.ball is looking for a catch/3
	exhausted
)

// NewMachine returns a machine that gives each proof maxSteps steps.
func NewMachine(db *DB, maxSteps int64) *Machine {
	return &Machine{
		db: db, values: db.Values, maxSteps: maxSteps,
		heap: make([]cell, 1, 64), frames: make([]frame, 1), choices: make([]choicePoint, 1, 4),
	}
}

// Steps returns the steps that all finished proofs took.
func (m *Machine) Steps() int64 { return m.steps }

// SetMaxSteps changes the steps that each later proof may take.
func (m *Machine) SetMaxSteps(n int64) { m.maxSteps = n }

// SetContext makes proofs Undecided once ctx is done.
func (m *Machine) SetContext(ctx context.Context) { m.ctx = ctx }

// Prove reports whether goal has a solution.
func (m *Machine) Prove(goal Value) Outcome {
	return m.solve(func() bool { return m.start(m.load(goal)) }, func() bool { return false })
}

// Answers calls the predicate name, with Unbound at the free arguments, and yields
// each answer until yield returns false. Yield must not keep args. Variables in
// an answer, and in the call, are numbered across all the arguments. The outcome is
// False if there was no answer, and Undecided if the steps ran out first, even after some.
func (m *Machine) Answers(name Value, args []Value, yield func(args []Value) bool) Outcome {
	var at int
	start := func() bool {
		m.goal, m.loaded = functorCell(name, len(args)), m.loaded[:0]
		at = m.alloc(len(args))
		for i, v := range args {
			c := refCell(at + i)
			if v != Unbound {
				c = m.loadSharing(v)
			}
			m.heap[at+i] = c
		}
		regs := m.registers(len(args))
		copy(regs, m.heap[at:])
		return m.call(m.symbol(m.goal, false), regs)
	}
	return m.solve(start, func() bool {
		base, t := len(m.pending), m.beginTrial()
		for i, v := range args {
			if v == Unbound || !m.values.Ground(v) {
				v = m.internNumbering(m.deref(m.heap[at+i]), t)
			}
			m.pending = append(m.pending, v)
		}
		m.endTrial(t)
		more := yield(m.pending[base:len(m.pending):len(m.pending)])
		m.pending = m.pending[:base]
		return more
	})
}

// Solve yields each solution of any goal, as the instantiated goal, until yield
// returns false. Its outcome is that of Answers.
func (m *Machine) Solve(goal logic.Term, yield func(answer logic.Term) bool) Outcome {
	var root cell
	start := func() bool {
		root = m.load(m.values.Intern(goal))
		return m.start(root)
	}
	return m.solve(start, func() bool {
		if m.delayed != noCell {
			m.intern(m.deref(root)) // refuses an answer that holds only under a constraint
		}
		return yield(m.term(m.deref(root)))
	})
}

func (m *Machine) start(goal cell) bool {
	m.goal = m.functor(goal)
	return m.callGoal(goal, nil)
}

// solved is what a proof's goal returns to.
var solved = instruction{op: opSolved}

// solve runs the proof that start begins, and calls more at each solution.
func (m *Machine) solve(start, more func() bool) Outcome {
	if m.ctx != nil && m.ctx.Err() != nil {
		m.lastError = nil
		return Undecided
	}
	if m.linkedWith != len(m.db.order) {
		clear(m.procedures)
		m.linkedWith = len(m.db.order)
	}
	outer, pending := m.proofState, len(m.pending)
	budget := min(m.maxSteps, 1<<56) * ticksPerStep
	fuel := min(budget, pollTicks)
	m.proofState = proofState{}
	m.next, m.frame, m.bottom = &solved, outer.frame, len(m.choices)
	m.fuel, m.tank = int(fuel), budget-fuel
	m.push(bottomChoice, nil)

	outcome := False
	stop := m.attempt(start, more, &outcome)
	for stop == thrown {
		m.depth, m.pending = 0, m.pending[:pending]
		stop = m.attempt(m.unwind, more, &outcome)
	}
	if stop == exhausted {
		outcome = Undecided
	}

	m.restore(m.bottom)
	m.steps += (budget - max(0, m.tank+int64(m.fuel)) + ticksPerStep - 1) / ticksPerStep
	m.lastError, m.proofState, m.pending = m.failure, outer, m.pending[:pending]
	return outcome
}

func (m *Machine) attempt(start, more func() bool, outcome *Outcome) (stop signal) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case signal:
			stop = r
		default:
			panic(r)
		}
	}()
	for ok := start(); m.run(ok); ok = false {
		m.refuseUnsettled(m.bottom)
		if *outcome = True; !more() {
			break
		}
	}
	return finished
}

// spend pays for work, and ends the proof if it cannot.
func (m *Machine) spend(ticks int) {
	if m.fuel -= ticks; m.fuel < 0 {
		m.poll()
	}
}

func (m *Machine) poll() {
	left := m.tank + int64(m.fuel)
	if left < 0 || m.ctx != nil && m.ctx.Err() != nil {
		panic(exhausted)
	}
	m.fuel = int(min(left, pollTicks))
	m.tank = left - int64(m.fuel)
	m.needRoom(0)
}

// reserve pays for n cells before they are allocated.
func (m *Machine) reserve(n int) {
	if m.spend(n); n > pollTicks {
		m.needRoom(n)
	}
}

func (m *Machine) needRoom(cells int) {
	bottom, frames := &m.choices[m.bottom], m.framesInUse()
	cells += len(m.heap) - int(bottom.heap) + len(m.saved) - int(bottom.saved) +
		int(m.frames[frames-1].top-m.frames[bottom.frames-1].top)
	bytes := cells*int(unsafe.Sizeof(noCell)) +
		(len(m.trail)-int(bottom.trail))*int(unsafe.Sizeof(undo{})) +
		int(frames-bottom.frames)*int(unsafe.Sizeof(frame{})) +
		(len(m.choices)-m.bottom)*int(unsafe.Sizeof(choicePoint{}))
	if m.state != nil {
		bytes += m.state.held
	}
	if int64(bytes) > max(minBytes, min(m.maxSteps, maxBytes/bytesPerStep)*bytesPerStep) {
		panic(exhausted)
	}
}

// descend pays for a node and counts one level of Go recursion, which m.depth-- ends.
func (m *Machine) descend(ticks int) {
	m.spend(ticks)
	if m.depth++; m.depth > maxDepth {
		panic(exhausted)
	}
}
