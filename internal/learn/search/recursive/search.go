// Package recursive searches for programs whose clauses call each other:
// recursive ones, those with invented predicates, and targets built on other targets.
//
// The search is led by proofs. It takes a positive example that the program so
// far does not cover, runs it, and notes the goals that are called. Any larger
// program that covers the example has a new clause that fits one of those goals,
// so only such clauses are tried (library.go). Programs are visited in order of
// size (walk.go) and run top-down with a table of answers (eval.go).
package recursive

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// Problem is what a Search is asked.
type Problem struct {
	Spaces   []*space.Space // one for each target
	Memo     *prove.Memo
	Pos, Neg []prove.Value
	// MaxSteps is what the Prolog machine may take to run a program on one example.
	MaxSteps int64

	Recursion, Invention bool
	// MaxClauses bounds the clauses that the proof of one example needs, and
	// those that define or call invented predicates. It is 0 if not declared.
	MaxClauses int
	// Strict keeps to the shapes of recursion and invention that Popper allows.
	Strict bool

	// The weights of a literal, a missed positive and a covered negative. With the
	// last two 0, a program covers no negative, then most positives, then is smallest.
	Literal, Miss, FalsePositive int64
	// Memory bounds the bytes that the search keeps, roughly. It is 0 for a default.
	Memory int64
	// Improved is told of each better program. It may be told of one that is as
	// good as the last and reads or runs better.
	Improved func(Found)
}

// Bound is how good a program is. The empty program has Missed == len(Pos).
type Bound struct{ Missed, FalsePositives, Size int }

// Found is a program, with the errors that the Prolog machine makes with it.
type Found struct {
	Program logic.Program
	Bound
}

const (
	// smallest is the size of two clauses of one literal each, the least that can hold a call.
	smallest = 4
	// quantum is the work that a strategy does before another may have a turn.
	quantum = 10_000
	// workScale is the units of a budget in one unit of work as counted here.
	workScale = 2
	// cleanWork is enough to find most programs that make no error.
	cleanWork     = 3_000_000
	defaultMemory = 300 << 20
	// Weights that order programs by false positives, then misses, then size.
	exactMiss, exactFalsePositive = 1 << 16, 1 << 42
)

// Search is a search in progress. It belongs to one goroutine.
type Search struct {
	Problem
	exact bool
	group int // the clauses that one example's proof may need

	*evaluator // nil until there is something to do
	strategies []*strategy
	running    *strategy
	until      int64 // the work at which the running strategy must pause

	best     int64  // the cost to beat
	flawed   bool   // whether the best program makes errors
	blemish  int    // of the best program, if it is ours
	tieUntil int64  // the work up to which a program as good, with less blemish, is wanted
	hopeless []bool // the positives that no program covers
	floor    int64  // what every program pays for them
	stuck    bool
	tested   int64
}

// strategy is one way to look for programs. Strategies take turns, as coroutines.
type strategy struct {
	*walker
	share  int64 // of the work, against the other strategies'
	work   int64
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

// closed is the panic that unwinds a strategy whose search was closed.
type closed struct{}

// New returns a search that has done no work yet. Close it after use.
func New(p Problem) *Search {
	s := &Search{Problem: p, exact: p.Miss == 0 && p.FalsePositive == 0, group: p.MaxClauses}
	s.Memory = cmp.Or(p.Memory, defaultMemory)
	if s.exact {
		s.Literal, s.Miss, s.FalsePositive = 1, exactMiss, exactFalsePositive
	}
	switch {
	case s.group > 0:
	case p.Strict:
		s.group = space.DefaultMaxClauses
	case p.Invention:
		s.group = 4
	default:
		s.group = 3
	}
	s.settle(Bound{Missed: len(p.Pos)}, 0)
	return s
}

func (s *Search) cost(b Bound) int64 {
	return s.Literal*int64(b.Size) + s.Miss*int64(b.Missed) + s.FalsePositive*int64(b.FalsePositives)
}

// settle makes b the bound to beat.
func (s *Search) settle(b Bound, blemish int) {
	s.best, s.flawed, s.blemish = s.cost(b), b.Missed+b.FalsePositives > 0, blemish
}

// ceiling returns the cost that a program must be below to be of interest.
func (s *Search) ceiling() int64 {
	if s.blemish > 0 && s.work < s.tieUntil {
		return s.best + 1
	}
	return s.best
}

// Run searches until budget is spent, and reports whether it has proved that no
// program with a call beats the best known. That is the better of toBeat and
// what it found itself. A later Run goes on from where this one stopped.
func (s *Search) Run(budget *fit.Budget, toBeat Bound) (proved bool) {
	if s.cost(toBeat) < s.best {
		s.settle(toBeat, 0)
	}
	if s.best <= smallest*s.Literal || s.group < 2 {
		return true
	}
	if s.evaluator == nil {
		s.evaluator = newEvaluator(&s.Problem)
		s.stale = true
	}
	s.ctx = budget.Context()
	for !budget.Stopped() {
		if s.stale {
			s.start()
		}
		open := slices.ContainsFunc(s.strategies, func(t *strategy) bool { return t.proves && s.useful(t) })
		if !open && !s.unsure {
			return true
		}
		if s.stuck = !open || s.held > s.Memory; s.stuck || budget.Spent() {
			break
		}
		budget.Charge(workScale * s.turn(s.due()))
	}
	return false
}

// start begins all strategies afresh. In each language one walk visits the
// programs that make no avoidable error, and another all programs. Between them
// they give the proof. The others only look for a good program sooner.
func (s *Search) start() {
	s.Close()
	s.forget()
	s.strategies, s.hopeless, s.floor = nil, make([]bool, len(s.Pos)+len(s.Neg)), 0
	var quick []*language
	if s.Recursion || len(s.Spaces) > 1 {
		quick = append(quick, s.newLanguage(0))
	}
	whole := slices.Clone(quick)
	if s.Invention {
		target, all := s.arities()
		if target < all {
			quick = append(quick, s.newLanguage(target))
		}
		l := s.newLanguage(all)
		quick, whole = append(quick, l), append(whole, l)
	}
	for i, l := range quick {
		length := min(s.group, 2+2*min(len(l.signatures), 1))
		s.add(l, 4, manner{chainLength: length, tidy: true}, (*walker).deepen)
		if i > 0 {
			continue
		}
		s.add(l, 2, manner{chainLength: length, tidy: true, errs: true}, grow)
		if s.group > length {
			s.add(l, 4, manner{chainLength: length, tidy: true}, finish)
		}
	}
	for _, l := range whole {
		s.add(l, 4, manner{chainLength: s.group, proves: true}, (*walker).deepen)
		s.add(l, 1, manner{chainLength: s.group, proves: true, errs: true}, (*walker).deepen)
	}
}

func (s *Search) add(l *language, share int64, m manner, run func(*walker)) {
	t := &strategy{walker: l.newWalker(m, len(s.strategies)), share: share}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (closed{}) {
				panic(r)
			}
		}()
		t.yield = yield
		t.leastBase = t.smallestBase()
		run(t.walker)
	})
	s.strategies = append(s.strategies, t)
}

// useful reports whether t may yet find a better program.
func (s *Search) useful(t *strategy) bool {
	size, errors := t.unseen, s.floor
	switch {
	case t.outdated():
		size = smallest
	case size == endless:
		return false
	case t.errs && t.proves:
		errors += min(s.Miss, s.FalsePositive)
	}
	return errors+s.Literal*int64(size) < s.ceiling()
}

// due returns the useful strategy that has had least of its share.
func (s *Search) due() (next *strategy) {
	least := int64(math.MaxInt64)
	for _, t := range s.strategies {
		if had := t.work / s.shareOf(t); had < least && s.useful(t) {
			next, least = t, had
		}
	}
	return next
}

// shareOf returns the share of t. Once no flawless program has turned up for a while, the labels may be noisy.
func (s *Search) shareOf(t *strategy) int64 {
	if t.errs && s.flawed && !s.exact && s.work > cleanWork {
		return 4 * t.share
	}
	return t.share
}

// turn lets t run for a while, and returns the work that it did.
func (s *Search) turn(t *strategy) int64 {
	before := s.work
	s.running, s.until = t, before+quantum
	t.resume()
	t.work += s.work - before
	return s.work - before
}

// pause ends the running strategy's turn if it is over, and reports whether it
// did. Another program may then have been loaded.
func (s *Search) pause() bool {
	if s.work < s.until {
		return false
	}
	s.rest()
	return true
}

// rest ends the running strategy's turn.
func (s *Search) rest() {
	if !s.running.yield(struct{}{}) {
		panic(closed{})
	}
}

// Stuck reports whether the latest Run could go no further, and had no proof.
// Its memory was full, or it could not tell how some programs behave.
func (s *Search) Stuck() bool { return s.stuck }

// Errors returns the distinct errors that it met in the background.
func (s *Search) Errors() []diag.Message {
	if s.evaluator == nil {
		return nil
	}
	return s.join.Errors()
}

// Tested returns the number of programs that were run.
func (s *Search) Tested() int64 { return s.tested }

// Close frees the search, which must not be run again.
func (s *Search) Close() {
	for _, t := range s.strategies {
		t.stop()
	}
}
