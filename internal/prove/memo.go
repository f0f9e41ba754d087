package prove

import (
	"context"
	"sync/atomic"

	"github.com/educe-ilp/educe/internal/diag"
)

// MaxAnswers is the most answers kept of one call. A call with more counts as undecided beyond them.
const MaxAnswers = 10_000

// Answers is what one call to the background gave.
type Answers struct {
	Cells []Value // the call's arguments, once for each answer
	Count int
	// Partial means that there may be more answers: steps ran out, or MaxAnswers was reached.
	Partial bool
	// Errored means that an error ended the call, after the answers given.
	Errored bool
	// Unready means that it was an instantiation error.
	Unready bool
	// Open means that some answer holds a variable.
	Open bool
}

const (
	memoPageBits = 14
	memoPages    = 1 << 14
	// tabledCallWork is charged for each new call when the background tables
	// anything, since the true steps then depend on what that thread proved before.
	tabledCallWork = 200
	// stepWork is the work of one step of a Machine, in lookups.
	stepWork = 3
)

type memoPage [1 << memoPageBits]atomic.Pointer[Answers]

// Memo remembers calls to the background. Goroutines share one, each through its own Caller.
type Memo struct {
	ctx      context.Context
	db       *DB
	maxSteps int64
	tabled   bool
	pages    atomic.Pointer[[memoPages]atomic.Pointer[memoPage]] // by the Value of the call
	none     Answers
}

// NewMemo returns an empty memo whose calls may each take maxSteps. Once ctx ends, they are undecided.
func NewMemo(ctx context.Context, db *DB, maxSteps int64) *Memo {
	m := &Memo{ctx: ctx, db: db, maxSteps: maxSteps}
	for _, p := range db.Preds() {
		m.tabled = m.tabled || db.Predicate(p).Tabled
	}
	return m
}

func (m *Memo) slot(call Value) *atomic.Pointer[Answers] {
	return &loadOrMake(&loadOrMake(&m.pages)[call>>memoPageBits])[call&(1<<memoPageBits-1)]
}

func loadOrMake[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

// Caller is one goroutine's way to a Memo.
type Caller struct {
	// Work counts lookups. A new call is charged to just one Caller, so the sum
	// over all of them does not depend on how goroutines were scheduled.
	Work    int64
	Machine *Machine
	memo    *Memo
	// recent spares short calls the shared tables. It is made once there have been enough to repay it.
	recent *[1 << recentBits]recentCall
	calls  int
}

const recentBits = 12

type recentCall struct {
	goal    [4]Value
	arity   int
	answers *Answers
}

// Caller returns a new Caller, with a Machine of its own.
func (m *Memo) Caller() *Caller { return &Caller{Machine: m.MachineFor(m.db), memo: m} }

// MachineFor returns a machine for db with the limits of m.
func (m *Memo) MachineFor(db *DB) *Machine {
	machine := NewMachine(db, m.maxSteps)
	machine.SetContext(m.ctx)
	return machine
}

// Errors returns the distinct errors that this Caller met in the background.
func (c *Caller) Errors() []diag.Message { return c.Machine.Errors() }

// Call returns the answers of name(args), where Unbound marks a free argument. They must not be changed.
func (c *Caller) Call(name Value, args []Value) *Answers {
	c.Work += 2
	var goal [4]Value
	if c.calls++; c.calls < 1<<recentBits || len(args) >= len(goal) {
		return c.lookUp(name, args)
	} else if c.recent == nil {
		c.recent = new([1 << recentBits]recentCall)
	}
	goal[0] = name
	hash := uint64(name)
	for i, v := range args {
		goal[i+1], hash = v, hash<<21+hash>>43+uint64(v)
	}
	known := &c.recent[hash*0x9e3779b97f4a7c15>>(64-recentBits)]
	if known.goal != goal || known.arity != len(args) {
		*known = recentCall{goal, len(args), c.lookUp(name, args)}
	}
	return known.answers
}

func (c *Caller) lookUp(name Value, args []Value) *Answers {
	slot := c.memo.slot(c.memo.db.Compound(name, args...))
	if known := slot.Load(); known != nil {
		return known
	}
	before := c.Machine.Steps()
	found := c.run(name, args)
	if slot.CompareAndSwap(nil, found) {
		if c.memo.tabled {
			c.Work += tabledCallWork
		} else {
			c.Work += 20 + stepWork*(c.Machine.Steps()-before) + 4*int64(len(found.Cells))
		}
	}
	return slot.Load()
}

func (c *Caller) run(name Value, args []Value) *Answers {
	var found Answers
	free := false
	for _, v := range args {
		free = free || v == Unbound || !c.memo.db.Ground(v)
	}
	outcome := c.Machine.Answers(name, args, func(answer []Value) bool {
		found.Cells = append(found.Cells, answer...)
		found.Count++
		for _, v := range answer {
			found.Open = found.Open || !c.memo.db.Ground(v)
		}
		return free && found.Count < MaxAnswers
	})
	found.Partial = outcome == Undecided || found.Count == MaxAnswers
	found.Errored = c.Machine.LastError() != nil
	found.Unready = found.Errored && c.Machine.LastError().Instantiation
	if found.Count == 0 && !found.Partial && !found.Errored {
		return &c.memo.none
	}
	kept := found
	return &kept
}
