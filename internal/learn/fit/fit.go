// Package fit holds what all learners share: their options, budget and result.
package fit

import (
	"context"
	"sync/atomic"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Cost names what a learner minimises.
type Cost uint8

const (
	// DescriptionLength weighs an exact fit against a shorter program with exceptions, in bits.
	DescriptionLength Cost = iota
	// Exact covers no negative and as many positives as can be, then is smallest.
	Exact
	// Noisy minimises size + false negatives + false positives.
	Noisy
)

// Options are the settings that every learner follows.
type Options struct {
	Cost Cost
	// Strict keeps to the space that Popper would search.
	Strict   bool
	Seed     uint64
	Threads  int   // at least 1; the result does not depend on it
	MaxSteps int64 // for one proof
	Budget   *Budget
	// Memory is the cap on the whole process, if the user set one.
	Memory int64
	// Comprehensible chooses, among the programs that fit equally well, the one of least Burden.
	Comprehensible bool
	// Alternatives asks for so many other programs that fit as well.
	Alternatives int
	// Spell gives a program the form in which the user will see it, for a learner that quotes one in a message.
	Spell func(logic.Program) logic.Program
	// Library is earlier programs that a learner may call, and then copies into its program's Library.
	Library logic.Program
	// Progress, if not nil, is told of each better program, from one goroutine at a time.
	Progress func(Result)
}

// Status says how much is known of a learner's program.
type Status string

// A program is Optimal only if that was proved.
const (
	Optimal   Status = "optimal"
	BestSoFar Status = "best-so-far"
	None      Status = "none"
)

// Result is what a learner found. Its counts on the examples come later, from the prover.
type Result struct {
	Program logic.Program
	Status  Status
	// Cost is the program's, and LowerBound what any program must cost, in the
	// units of Options.Cost: literals for Exact, literals and errors for Noisy, else bits.
	Cost, LowerBound float64
	Tested           int64 // candidates tried
	// Errors is how many examples the learner believes that the program gets wrong.
	Errors   int
	Warnings []diag.Message
	Figures  []Figure
}

// Figure is a measure that only some methods give.
type Figure struct {
	Key   string // its field in JSON, or "" if it is text only
	Value any
	Text  string // a line that states it, or "" if it is for JSON only
}

// WorkPerSecond is roughly the work that a desktop computer does in a second.
// A unit is about one indexed lookup; a learner scales its own counts to that.
const WorkPerSecond = 100_000_000

// DefaultEffort is the work of a run with no timeout.
const DefaultEffort = 10 * WorkPerSecond

// Budget bounds a run by work done, and ends it early when its context does:
// at a deadline, a signal or the memory cap. Goroutines may share it.
//
// So that the result is the same on any number of threads, ask Spent only
// where all workers have met. A worker may ask Stopped at any time.
type Budget struct {
	ctx    context.Context
	parent *Budget
	limit  int64
	used   atomic.Int64
}

// NewBudget allows limit units of work.
func NewBudget(ctx context.Context, limit int64) *Budget { return &Budget{ctx: ctx, limit: limit} }

// Share returns a budget of at most limit units, whose work is also charged to b.
func (b *Budget) Share(limit int64) *Budget {
	return &Budget{ctx: b.ctx, parent: b, limit: min(limit, b.Left())}
}

// Charge records work done.
func (b *Budget) Charge(work int64) {
	for ; b != nil; b = b.parent {
		b.used.Add(work)
	}
}

// Used returns the work charged so far.
func (b *Budget) Used() int64 { return b.used.Load() }

// Left returns the work that may still be done.
func (b *Budget) Left() int64 { return max(0, b.limit-b.Used()) }

// Context returns the context that ends the run.
func (b *Budget) Context() context.Context { return b.ctx }

// Stopped reports whether the run was ended from outside.
func (b *Budget) Stopped() bool { return b.ctx.Err() != nil }

// Spent reports whether the learner should return what it has.
func (b *Budget) Spent() bool { return b.Left() == 0 || b.Stopped() }
