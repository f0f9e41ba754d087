package meta

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// runCost is the predicate by which a background declares the cost of a proved example.
const runCost = "run_cost"

// probeSteps bounds the search for every output of an example, which shows whether a program needs tabling.
const probeSteps = 50_000

// candidate is a program that the prover has confirmed.
type candidate struct {
	logic.Program
	cost float64 // to run, if the bias cares
}

// accept keeps the program if it is the best so far, and reports whether the search is over.
func (s *search) accept() bool {
	if slices.ContainsFunc(s.program, func(c clause) bool { return !s.finished(c) }) {
		return false
	}
	cheapest, bound := s.task.Bias.Meta.Cheapest, math.Inf(1)
	if s.best != nil {
		bound = s.best.cost
	}
	var cost float64
	declared := cheapest && s.declaresCost()
	if declared {
		if cost = s.declaredCost(); s.best != nil && cost >= bound {
			return false
		}
	}
	if declared || s.opts.Comprehensible {
		bound = math.Inf(1)
	}
	program, steps, ok := s.runnable(bound)
	if !ok {
		return false
	}
	if s.opts.Comprehensible {
		if cost = s.opts.Burden(s.task, program); s.best != nil && cost >= s.best.cost {
			return false
		}
	} else if !declared {
		cost = float64(steps)
	}
	s.best = &candidate{program, cost}
	if s.opts.Progress != nil {
		s.opts.Progress(s.result(false, 0))
	}
	return !cheapest && !s.opts.Comprehensible
}

func (s *search) declaresCost() bool { return s.defined(s.values.Atom(runCost), 2) }

// declaredCost returns the greatest cost of a positive's first answer. One without a cost is infinitely dear.
func (s *search) declaredCost() float64 {
	worst := math.Inf(-1)
	for _, e := range s.pos {
		m, cost := s.mark(), math.Inf(1)
		atom := s.at(e.atom, s.fresh(e.atom))
		s.deduce(atom, func() bool {
			s.frozen = s.freeze(s.frozen[:0], atom, variable(s.alloc(1)))
			if answers := s.caller.Call(s.values.Atom(runCost), s.frozen); answers.Count > 0 {
				if n, ok := s.values.Number(answers.Cells[1]); ok {
					cost = n
				}
			}
			return true
		})
		s.undo(m)
		worst = max(worst, cost)
	}
	return worst
}

// runnable returns the plainest form of the program that the prover confirms,
// and the steps that it takes on the positives, which must be under bound. Side
// conditions stay only if it goes wrong without them.
func (s *search) runnable(bound float64) (logic.Program, int64, bool) {
	hasSides := slices.ContainsFunc(s.program, func(c clause) bool {
		return slices.ContainsFunc(c.body, func(l literal) bool { return l.side })
	})
	forms := []bool{true}
	if hasSides && s.fitsWithoutSides() {
		forms = []bool{false, true}
	}
	for _, sides := range forms {
		plain := s.write(sides)
		tabled := plain
		tabled.Tabled = slices.Concat(plain.Tabled, s.recursivePreds())
		programs := []logic.Program{plain}
		if len(tabled.Tabled) > len(plain.Tabled) {
			programs = append(programs, tabled)
			if !s.ends(plain) && s.ends(tabled) {
				slices.Reverse(programs)
			}
		}
		for _, p := range programs {
			if steps, ok := s.confirm(p, bound); ok {
				return p, steps, true
			}
		}
	}
	// The prover's order of proof, or its limit on steps, has set aside a program that fits.
	s.cutShort = s.cutShort || math.IsInf(bound, 1)
	return logic.Program{}, 0, false
}

func (s *search) fitsWithoutSides() bool {
	cutShort := s.cutShort
	s.ignoreSides = true
	fits := s.safe() && allPass(slices.Clone(s.pos), s.proves)
	s.ignoreSides, s.cutShort = false, cutShort
	return fits
}

// withMachine calls use with a machine that holds p, and charges for its steps.
func (s *search) withMachine(p logic.Program, maxSteps int64, use func(*prove.Machine) bool) bool {
	const startWork, workPerStep = 5_000, 3
	m := prove.NewMachine(s.task.Background.With(p), maxSteps)
	m.SetContext(s.opts.Budget.Context())
	ok := use(m)
	s.caller.Work += startWork + workPerStep*m.Steps()
	return ok
}

// ends reports whether p soon lists every last argument that it allows in the first positives.
func (s *search) ends(p logic.Program) bool {
	const probes = 8
	return s.withMachine(p, probeSteps, func(m *prove.Machine) bool {
		for _, e := range s.pos[:min(probes, len(s.pos))] {
			name, args := s.values.Split(e.atom)
			if args = slices.Clone(args); len(args) > 1 && s.values.Ground(e.atom) {
				args[len(args)-1] = prove.Unbound
			}
			if m.Answers(name, args, func([]prove.Value) bool { return true }) == prove.Undecided {
				return false
			}
		}
		return true
	})
}

// confirm reports whether the prover finds that p fits, in fewer steps on the positives than bound.
func (s *search) confirm(p logic.Program, bound float64) (steps int64, ok bool) {
	ok = s.withMachine(p, s.opts.MaxSteps, func(m *prove.Machine) bool {
		for _, e := range s.pos {
			m.SetMaxSteps(int64(min(float64(s.opts.MaxSteps), bound-float64(steps))))
			outcome := m.Prove(e.atom)
			if steps = m.Steps(); outcome != prove.True || float64(steps) >= bound {
				return false
			}
		}
		m.SetMaxSteps(s.opts.MaxSteps)
		return !slices.ContainsFunc(s.neg, func(e *example) bool { return m.Prove(e.atom) != prove.False || m.LastError() != nil })
	})
	return steps, ok
}

func (s *search) recursivePreds() (preds []logic.Pred) {
	for i, sym := range s.symbols {
		if slices.ContainsFunc(s.program, func(c clause) bool { return c.symbol == i && c.cyclic() }) {
			preds = append(preds, logic.Pred{Name: logic.Atom(s.values.Text(sym.name)), Arity: sym.arity})
		}
	}
	return preds
}

// write returns the program with its clauses in the order in which expand tries them.
func (s *search) write(sides bool) logic.Program {
	var p logic.Program
	for sym := range s.symbols {
		for _, recursive := range [...]bool{false, true} {
			for _, c := range s.program {
				if c.symbol == sym && c.cyclic() == recursive {
					p.Clauses = append(p.Clauses, s.writeClause(c, sides))
				}
			}
		}
	}
	return fit.Carrying(p, logic.Program{Library: s.library, Tabled: s.opts.Library.Tabled})
}

func (s *search) writeClause(c clause, sides bool) logic.Clause {
	defer s.undo(s.mark())
	env := s.alloc(c.vars)
	copy(s.slots[env:], s.slots[c.env:c.env+c.subs])
	s.freeze(nil)
	var atoms []logic.Term
	for _, l := range append([]literal{c.head}, c.body...) {
		if l.side && !sides {
			continue
		}
		pred := s.term(s.intern(l.pred.in(env)))
		var args []logic.Term
		for _, arg := range l.args {
			args = append(args, s.term(s.intern(arg.in(env))))
		}
		atoms = append(atoms, goal(task.Atom{Pred: pred, Args: args}))
	}
	return logic.Clause{Head: atoms[0], Body: atoms[1:]}
}

// term is Values.Term with variables named A, B, C and so on.
func (s *search) term(v prove.Value) logic.Term {
	if r := s.at(v, 0); r.ground() {
		return s.values.Term(v)
	} else if r.isVar() {
		return logic.VarName(int(r.env))
	}
	name, values := s.values.Split(v)
	var args []logic.Term
	for _, arg := range values {
		args = append(args, s.term(arg))
	}
	return logic.New(logic.Atom(s.values.Text(name)), args...)
}

func goal(a task.Atom) logic.Term {
	if name, ok := a.Pred.(logic.Atom); ok {
		return logic.New(name, a.Args...)
	}
	return logic.New("call", append([]logic.Term{a.Pred}, a.Args...)...)
}
