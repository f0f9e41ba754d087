package prove

// A join answers a conjunction by nested index lookups, in an order planned
// from the sizes of its relations. When a goal fails, the search jumps back to
// the latest goal that bound one of the variables to blame, so goals that do
// not depend on each other are not retried in each other's loops.

import (
	"math/bits"
	"strconv"

	"github.com/educe-ilp/educe/internal/logic"
)

// MaxRegisters is the most variables that a Join may have.
const MaxRegisters = 63

// Goal is a Source with a register for each of its parameters. No register stands twice.
type Goal struct {
	*Source
	Registers [MaxParams]uint8
	// Opposite turns the goal's truth round. All its registers must then be bound when it runs.
	Opposite bool
}

// bound returns which parameters of g are among the registers given.
func (g *Goal) bound(registers uint64) (params uint16) {
	for i, r := range g.Registers[:g.params] {
		params |= uint16(registers>>r&1) << i
	}
	return params
}

type step struct {
	Goal
	index *Index
	key   uint16 // parameters bound on entry
	reads uint64 // their registers
	binds uint64 // the other registers
	// The registers of the key and then the others, and the parameter of each of those.
	places, free [MaxParams]uint8
	keyed        int
	// idle means that no later step reads what this one binds.
	idle   bool
	denied bool
	from   int // its place among the goals given to Plan
}

// Join runs one planned conjunction on many bindings. It belongs to one goroutine, and may be planned again.
type Join struct {
	*Caller
	// Registers hold the variables. Set those that Plan was told are bound before each run.
	Registers [MaxRegisters + 1]Value
	// Errored reports whether the last run met an error in the background. The
	// run went on as if that call had failed, where Prolog would have given up.
	Errored bool

	steps     []step
	given     uint64
	yield     func() bool
	left      int64 // steps that this run may still take
	undecided bool
	open      bool // a term with variables turned up, which only a Machine can handle
	halted    bool // the memo's context has ended
	call      []Value
}

// NewJoin returns a join that calls the background through m.
func (m *Memo) NewJoin() *Join { return &Join{Caller: m.Caller()} }

// Plan orders goals, given the set of registers that will be bound. It leaves
// out any goal whose inputs nothing binds, and reports whether it kept them all.
func (j *Join) Plan(goals []Goal, bound uint64) bool {
	j.steps, j.given = j.steps[:0], bound
	j.Work += int64(2 * len(goals))
	defer j.markIdle()
	fresh := bound
	for rest := uint64(1)<<len(goals) - 1; rest != 0; {
		best, least := -1, float32(0)
		for r := rest; r != 0; r &= r - 1 {
			i := bits.TrailingZeros64(r)
			g := &goals[i]
			key := g.bound(bound)
			if !g.Runs(key) || g.Opposite && key != 1<<g.params-1 {
				continue
			}
			rows := g.fanout(key)
			if g.bound(fresh) != 0 {
				rows *= 0.99 // of equals, follow up the latest bindings, which fail nearest to their cause
			}
			if best < 0 || rows < least {
				best, least = i, rows
			}
		}
		if best < 0 {
			return false
		}
		rest &^= 1 << best
		j.steps = append(j.steps, step{Goal: goals[best], from: best})
		s := &j.steps[len(j.steps)-1]
		s.prepare(bound)
		if bound |= s.binds; s.binds != 0 {
			fresh = s.binds
		}
	}
	return true
}

func (s *step) prepare(bound uint64) {
	s.key = s.bound(bound)
	s.keyed = bits.OnesCount16(s.key)
	keyed, free := 0, s.keyed
	for p, r := range s.Registers[:s.params] {
		if bound>>r&1 != 0 {
			s.reads, s.places[keyed] = s.reads|1<<r, r
			keyed++
		} else {
			s.binds, s.places[free], s.free[free] = s.binds|1<<r, r, uint8(p)
			free++
		}
	}
	s.denied = s.Negated != s.Opposite
	if s.facts != nil && s.params > 0 {
		s.index = s.facts.Index(uint64(s.key))
	}
}

func (j *Join) markIdle() {
	read := uint64(0)
	for i := len(j.steps) - 1; i >= 0; i-- {
		s := &j.steps[i]
		s.idle, read = s.binds&read == 0, read|s.reads
	}
}

// Order returns the places of the goals given to Plan, in the order in which they run.
func (j *Join) Order() []int {
	order := make([]int, len(j.steps))
	for i := range j.steps {
		order[i] = j.steps[i].from
	}
	return order
}

// Exists reports whether the conjunction has a solution.
func (j *Join) Exists() Outcome { return j.Each(nil) }

// Each calls yield, with the Registers set, for each solution until it returns
// false, and then answers True. Otherwise it answers Undecided if there may be
// solutions that it missed, and False if there are no more.
func (j *Join) Each(yield func() bool) Outcome {
	if j.halted {
		return Undecided
	}
	j.yield, j.left = yield, j.memo.maxSteps
	j.undecided, j.open, j.Errored = false, false, false
	blame := j.solve(0)
	taken := j.memo.maxSteps - j.left
	if j.Work += 1 + taken; taken > longRun {
		j.halted = j.memo.ctx.Err() != nil
	}
	switch {
	case j.open:
		return j.onMachine()
	case blame == ended && j.left >= 0:
		return True
	case j.undecided || j.left < 0:
		return Undecided
	}
	return False
}

// longRun is the steps after which a run looks whether its context has ended.
const longRun = 1000

const (
	// ended ends a run. It holds the one bit that no register has.
	ended = uint64(1) << MaxRegisters
	// everything is blamed when a solution is refused, so that each is visited.
	everything = ended - 1
)

// solve runs the steps from i on. It returns ended, or the registers to blame for the failure.
func (j *Join) solve(i int) uint64 {
	for ; i < len(j.steps); i++ {
		s := &j.steps[i]
		ix := s.index
		if j.left--; j.left < 0 {
			return ended
		}
		var rows run
		switch {
		case ix == nil:
			return j.solveCalled(i)
		case ix.hashes == nil:
			rows = ix.direct(j.Registers[s.places[0]&MaxRegisters])
		default:
			slot, _ := ix.probe(j.Registers[:], s.places[:s.keyed])
			rows = ix.runs[slot]
		}
		if (rows.end == 0) != s.denied {
			return s.reads
		}
		if s.binds == 0 || s.idle && j.yield == nil {
			continue
		}
		blame := s.reads
		for at := rows.start; at < rows.end; at += uint32(s.params) {
			j.bind(s, ix.cells[at:])
			below := j.solve(i + 1)
			if below&s.binds == 0 {
				return below
			}
			blame |= below
		}
		return blame &^ s.binds
	}
	if j.yield == nil || !j.yield() {
		return ended
	}
	return everything
}

// bind sets the registers of the free parameters of s from row.
func (j *Join) bind(s *step, row []Value) {
	for k := s.keyed; k < s.params; k++ {
		j.Registers[s.places[k]&MaxRegisters] = row[s.free[k]]
	}
}

// solveCalled is solve for a step that is no index lookup.
func (j *Join) solveCalled(i int) uint64 {
	s := &j.steps[i]
	var row [MaxParams]Value
	j.call = j.call[:0]
	for _, slot := range s.Slots {
		if slot.Param > 0 && s.key>>(slot.Param-1)&1 != 0 {
			slot.Constant = j.Registers[s.Registers[slot.Param-1]]
		}
		j.call = append(j.call, slot.Constant)
	}
	if outcome := s.decide(j.call); outcome != Undecided {
		return j.test(i, outcome == True)
	}
	answers := j.Call(s.name, j.call)
	if answers.Open {
		j.open = true
		return ended
	}
	blame, width := s.reads, len(s.Slots)
	for n := range answers.Count {
		if !s.match(answers.Cells[n*width:], row[:]) {
			continue
		}
		if s.binds == 0 {
			return j.test(i, true)
		}
		j.bind(s, row[:])
		below := j.solve(i + 1)
		if below&s.binds == 0 {
			return below
		}
		blame |= below
	}
	j.undecided = j.undecided || answers.Partial
	j.Errored = j.Errored || answers.Errored
	if s.denied && !answers.Partial && (s.Opposite || !answers.Errored) {
		return j.solve(i + 1)
	}
	return blame &^ s.binds
}

// decide answers a goal that needs no call, and is Undecided on any other.
func (s *step) decide(args []Value) Outcome {
	switch {
	case s.compare != nil:
		return s.compare(args[0], args[1])
	case s.facts == nil:
		return Undecided
	case s.facts.Len() > 0:
		return True
	}
	return False
}

func (j *Join) test(i int, holds bool) uint64 {
	if holds == j.steps[i].denied {
		return j.steps[i].reads
	}
	return j.solve(i + 1)
}

// Holds is Exists with the arguments of atom in the first registers.
func (j *Join) Holds(atom Value) Outcome {
	_, args := j.memo.db.Split(atom)
	copy(j.Registers[:], args)
	if j.memo.db.Ground(atom) {
		return j.Exists()
	}
	j.yield = nil
	return j.onMachine()
}

// onMachine runs the plan as Prolog. It cannot fill the registers, so under Each it is Undecided.
func (j *Join) onMachine() Outcome {
	if j.yield != nil {
		return Undecided
	}
	vs := j.memo.db.Values
	var body logic.Term = logic.Atom("true")
	for i := len(j.steps) - 1; i >= 0; i-- {
		s := &j.steps[i]
		args := make([]logic.Term, s.params)
		for p, r := range s.Registers[:s.params] {
			if args[p] = logic.Var("R" + strconv.Itoa(int(r))); j.given>>r&1 != 0 {
				args[p] = vs.Term(j.Registers[r])
			}
		}
		goal := s.Pattern.Goal(vs, args)
		if s.Opposite {
			goal = logic.New(`\+`, goal)
		}
		body = logic.New(",", goal, body)
	}
	before := j.Machine.Steps()
	outcome := j.Machine.Solve(body, func(logic.Term) bool { return false })
	j.Work += 100*int64(len(j.steps)) + stepWork*(j.Machine.Steps()-before)
	j.Errored = j.Machine.LastError() != nil
	return outcome
}
