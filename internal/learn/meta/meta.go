// Package meta learns by meta-interpretation (Muggleton, Lin and Tamaddoni-Nezhad,
// 2015): it proves the positive examples, and makes the clauses that the proofs
// need from metarules, inventing predicates on the way.
//
// Programs are tried by number of clauses, so the first that fits has the fewest.
// The cost is exponential in that number. It is kept down by never doing the same
// thing twice: states are interned, each call to the background is made once, no
// proof goes on from where another has been (scope.go), and a proof is dropped
// when it can no longer reach its goal (plan.go).
package meta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/cognition"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	defaultMaxClauses = 10
	// maxSymbols bounds the targets and invented predicates, so that a set of them is one word.
	maxSymbols = 64
	// maxHeight bounds the literals in the proofs that build a program, and in one that tests it, and so the Go stack.
	maxHeight = 100_000
	// pollSteps is the literals tried between two looks at the budget, and stepWork the work of each.
	pollSteps, stepWork = 1 << 10, 12
	// nodeWork is that of one node of a term. A new term is kept for good, so valueWork also bounds the memory.
	nodeWork, valueWork = 2, 150
)

// search is the state of one run.
type search struct {
	store
	task *task.Task
	opts fit.Options
	// library is the clauses that a program carries with it if it needs them.
	library []logic.Clause
	caller  *prove.Caller

	metarules []*rule
	byArity   [][]*given
	names     []prove.Value // of the targets, then for invented predicates
	targets   int
	mutual    bool     // some metarule is
	planner   *planner // nil if proofs are not plans
	pos, neg  []*example
	outputs   []prove.Value // see functionalTests

	symbols []symbol
	program []clause
	spare   int // clauses that may still be added
	owed    int // those of them that symbols are owed

	// deducing proves with the finished clauses alone, and changes nothing.
	deducing    bool
	ignoreSides bool
	current     *example // the positive that the program is being extended for
	height      int
	maxDepth    int
	// fuel is the literals that the present program may still try, so that an endless one leaves time for the rest.
	fuel, maxFuel int64
	settled       *scope // the call that a stop is meant for, if not the whole search

	args      []ref
	frozen    []prove.Value
	shortcuts []shortcut
	ranks     []uint64
	frames    stack[frame]
	scopes    stack[scope]
	tables    map[uint64]*table
	tried     set      // programs, at this number of clauses
	hardest   *example // the latest positive that a full program missed

	steps, charged int64
	stranded       *example // one whose output no plan reaches
	spent          bool     // the budget is
	cutShort       bool     // a limit may have hidden a program
	tested         int64
	best           *candidate
}

// Suits reports whether t has metarules.
func Suits(t *task.Task, _ fit.Options) bool { return len(t.Bias.Meta.Metarules) > 0 }

// Learn returns a program that proves every positive example and no negative one.
// It has the fewest clauses, or is the cheapest to run if the bias prefers that.
// The result's cost and lower bound count clauses.
func Learn(t *task.Task, opts fit.Options) (fit.Result, error) {
	if !Suits(t, opts) {
		return fit.Result{}, errors.New("the method meta needs metarules, and this task has none")
	}
	s, err := newSearch(t, opts)
	if err != nil {
		return fit.Result{}, err
	}
	r := s.learn()
	if opts.Cost == fit.Noisy {
		r.Warnings = append(r.Warnings, diag.Message{Text: "the method meta allows for no noise; --method search does, but ignores the metarules"})
	}
	return r, nil
}

func (s *search) learn() fit.Result {
	bias := s.task.Bias
	size, most := max(1, bias.Meta.MinClauses), cmp.Or(bias.MaxClauses, defaultMaxClauses)
	floor, exact := size, true
	negative := map[prove.Value]bool{}
	for _, e := range s.neg {
		negative[e.atom] = true
	}
	if slices.ContainsFunc(s.pos, func(e *example) bool { return negative[e.atom] }) {
		return s.result(false, floor, diag.Message{Text: "no program can both prove and refuse one example"})
	}
	for ; size <= most && s.stranded == nil; size++ {
		s.spare = size
		s.tried.reset()
		s.cover(0)
		if s.best != nil && !bias.Meta.Cheapest && !s.opts.Comprehensible {
			return s.result(exact, floor)
		}
		if exact = !s.cutShort && !s.spent; s.spent {
			break
		}
		if s.best == nil && exact {
			floor = size + 1
		} else if s.best != nil && s.opts.Comprehensible {
			most = min(most, size+1, cognition.Capacity)
		} else if s.best != nil && bias.MaxClauses == 0 {
			most = min(most, len(s.best.Clauses)+1)
		}
	}
	if s.best == nil {
		return s.result(false, floor, append(s.caller.Errors(), s.whyNone(size))...)
	}
	return s.result(exact, floor)
}

func (s *search) result(optimal bool, floor int, warnings ...diag.Message) fit.Result {
	s.charge()
	r := fit.Result{Status: fit.None, LowerBound: float64(floor), Tested: s.tested, Warnings: warnings}
	if s.best == nil {
		return r
	}
	r.Program, r.Cost, r.Status = s.best.Program, float64(len(s.best.Clauses)), fit.BestSoFar
	if optimal {
		r.Status = fit.Optimal
	}
	return r
}

func (s *search) whyNone(size int) diag.Message {
	target := s.values.Pred(s.pos[0].atom)
	switch {
	case s.stranded != nil:
		return diag.Message{Text: fmt.Sprintf("no sequence of the primitives leads from the input of %.200s to its output", logic.Format(s.values.Term(s.stranded.atom)))}
	case s.spent:
		return diag.Message{Text: fmt.Sprintf("stopped while trying programs of %d clauses for %s; allow more with --timeout, or learn its parts first in a curriculum", size, target)}
	case s.cutShort:
		return diag.Message{Text: fmt.Sprintf("no program of up to %d clauses was found for %s, and some proofs did not end; look for a primitive that loops, or order the recursion with a side condition", size-1, target)}
	}
	return diag.Message{Text: fmt.Sprintf("no program of up to %d clauses from these metarules fits all the examples of %s", size-1, target)}
}

// poll reports whether to stop.
func (s *search) poll() bool {
	s.plan()
	s.charge()
	s.spent = s.opts.Budget.Spent() || s.stranded != nil
	return s.spent
}

func (s *search) charge() {
	work := s.steps*stepWork + s.visited*nodeWork + int64(s.values.Len())*valueWork + s.caller.Work
	s.opts.Budget.Charge(work - s.charged)
	s.charged = work
}

// cover extends the program to the positives from next on.
func (s *search) cover(next int) bool {
	if s.spent {
		return true
	}
	if s.holes == 0 && !s.vague && !s.tried.add(s.fingerprint()) {
		return false
	}
	s.tested++
	// A program that can grow is worth the harder test first. One that cannot will most likely miss a positive.
	full := s.spare == 0 && s.holes == 0 && !s.vague
	if full && s.hardest != nil && !s.proves(s.hardest) || !full && !s.safe() {
		return s.spent
	}
	for next < len(s.pos) && s.proves(s.pos[next]) {
		next++
	}
	switch {
	case next == len(s.pos):
		return (!full || s.safe()) && s.accept() || s.spent
	case full:
		s.hardest = s.pos[next]
		return s.spent
	}
	e, outer := s.pos[next], s.current
	s.current = e
	stop := s.prove(s.at(e.atom, s.fresh(e.atom)), func() bool { return s.cover(next + 1) })
	s.current = outer
	return stop
}

// fingerprint hashes a program without holes, whatever the order of its clauses.
func (s *search) fingerprint() (sum uint64) {
	for _, c := range s.program {
		hash := mix(uint64(c.id), uint64(c.symbol))
		for k := range c.subs {
			hash = mix(hash, uint64(s.deref(variable(c.env+k)).value))
		}
		sum += hash
	}
	return sum
}

// prove calls then at each distinct proof of an atom of a target.
func (s *search) prove(atom ref, then func() bool) bool {
	name, values := s.values.Split(atom.value)
	sym := slices.IndexFunc(s.symbols, func(sym symbol) bool { return sym.name == name && sym.arity == len(values) })
	if sym < 0 {
		return false
	}
	base, fuel := len(s.args), s.fuel
	for _, v := range values {
		s.args = append(s.args, s.deref(s.at(v, atom.env)))
	}
	args := s.args[base:len(s.args):len(s.args)]
	sc := s.open(place{}, args)
	sc.then, s.fuel = then, s.maxFuel
	stop := s.close(sc, s.expand(sym, args, frame{scope: sc, onPath: true}))
	s.args, s.fuel = s.args[:base], fuel
	return stop
}

// deduce reports whether the finished clauses give atom a proof that passes test.
func (s *search) deduce(atom ref, test func() bool) prove.Outcome {
	outcome, spare, height := prove.False, s.spare, s.height
	s.deducing, s.spare, s.height = true, 0, 0
	stopped := s.prove(atom, func() bool {
		if test == nil || test() {
			outcome = prove.True
		}
		return outcome == prove.True
	})
	s.deducing, s.spare, s.height = false, spare, height
	if stopped && outcome != prove.True {
		return prove.Undecided
	}
	return outcome
}

func (s *search) outcome(e *example) prove.Outcome {
	defer s.undo(s.mark())
	return s.deduce(s.at(e.atom, s.fresh(e.atom)), nil)
}

func (s *search) proves(e *example) bool { return s.outcome(e) == prove.True }

// safe reports that the program proves no negative and gives no wrong output.
// More clauses cannot mend either fault. A test that fails is tried first next time.
func (s *search) safe() bool {
	if len(s.program) == 0 {
		return true
	}
	return allPass(s.neg, func(e *example) bool { return s.outcome(e) == prove.False }) && allPass(s.outputs, s.functional)
}

func allPass[T any](tests []T, passes func(T) bool) bool {
	for i, test := range tests {
		if !passes(test) {
			copy(tests[1:], tests[:i])
			tests[0] = test
			return false
		}
	}
	return true
}

// functional reports whether each proof of a test's atom meets its condition.
func (s *search) functional(test prove.Value) bool {
	defer s.undo(s.mark())
	env := s.fresh(test)
	call, parts := s.values.Split(test)
	wrong := func() bool {
		s.frozen = s.freeze(s.frozen[:0], s.at(parts[1], env))
		return s.caller.Call(call, s.frozen).Count == 0
	}
	return s.deduce(s.at(parts[0], env), wrong) == prove.False
}
