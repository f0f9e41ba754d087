package meta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

type example struct {
	atom prove.Value
	size int
	// distance is nil until shortest plans have been found.
	distance map[prove.Value]int
}

func newSearch(t *task.Task, opts fit.Options) (*search, error) {
	if len(t.Pos) == 0 {
		return nil, errors.New("there is no positive example to learn from")
	}
	opts.MaxSteps = cmp.Or(opts.MaxSteps, prove.DefaultMaxSteps)
	library := libraryOf(t, opts.Library)
	if len(opts.Library.Clauses) > 0 {
		t = t.Knowing(opts.Library)
	}
	s := &search{
		library: library,
		store:   store{values: t.Background.Values, shapes: map[prove.Value]shape{}},
		task:    t, opts: opts, tables: map[uint64]*table{},
		caller: prove.NewMemo(opts.Budget.Context(), t.Background, opts.MaxSteps).Caller(),
		// A literal here stands for a whole call of the background.
		maxFuel: max(opts.MaxSteps/10, 100),
	}
	s.charged = int64(s.values.Len()) * valueWork
	s.readExamples()
	if err := s.nameSymbols(); err != nil {
		return nil, err
	}
	s.readBias()
	s.planner = s.newPlanner()
	return s, s.functionalTests()
}

// libraryOf returns earlier programs, the bias's helpers, and the interpreted clauses that the background lacks.
func libraryOf(t *task.Task, earlier logic.Program) []logic.Clause {
	stock := logic.Program{Library: slices.Clip(t.Bias.Meta.Helpers)}
	for _, m := range t.Bias.Meta.Interpreted {
		c := logic.Clause{Head: goal(m.Head)}
		for _, a := range m.Body {
			c.Body = append(c.Body, goal(a))
		}
		if t.Background.Predicate(c.Pred()) == nil {
			stock.Library = append(stock.Library, c)
		}
	}
	both := stock.Extended(earlier)
	return slices.Concat(both.Clauses, both.Library)
}

// readExamples puts the smallest first, since they have the fewest proofs. It
// allows a recursion a few calls for each part of the largest, and one for each fact.
func (s *search) readExamples() {
	const least, perPart, mostFacts = 64, 4, 10_000
	largest := 0
	read := func(atoms []prove.Value) (examples []*example) {
		seen := map[prove.Value]bool{}
		for _, atom := range atoms {
			if seen[atom] {
				continue
			}
			e, greatest := &example{atom: atom}, 0
			for t := range logic.Subterms(s.values.Term(atom)) {
				e.size++
				if n, ok := t.(logic.Int); ok {
					greatest = max(greatest, int(min(max(n, -n), mostFacts)))
				} else if text, ok := t.(logic.String); ok {
					e.size += len(text)
				}
			}
			seen[atom], examples, largest = true, append(examples, e), max(largest, perPart*e.size+greatest)
		}
		slices.SortStableFunc(examples, func(a, b *example) int { return a.size - b.size })
		return examples
	}
	s.pos, s.neg = read(s.task.Pos), read(s.task.Neg)
	facts := 0
	for _, p := range s.task.Background.Preds() {
		if rows := s.task.Background.Predicate(p).Facts; rows != nil {
			facts += rows.Len()
		}
	}
	s.maxDepth = least + largest + min(facts, mostFacts)
}

// nameSymbols declares the targets, and finds names that are free for invented predicates.
func (s *search) nameSymbols() error {
	var targets []logic.Pred
	for _, atom := range s.task.Pos {
		if p := s.values.Pred(atom); !slices.Contains(targets, p) {
			if len(targets) == maxSymbols {
				return fmt.Errorf("the examples are of more than %d predicates; learn them in a curriculum", maxSymbols)
			}
			name, _ := s.values.Split(atom)
			s.symbols = append(s.symbols, symbol{name: name, arity: p.Arity, callers: 1 << len(targets)})
			targets, s.names = append(targets, p), append(s.names, name)
		}
	}
	s.targets = len(targets)
	most := min(cmp.Or(s.task.Bias.MaxClauses, defaultMaxClauses)-1, maxSymbols-len(targets))
	if bound := s.task.Bias.Meta.MaxInvented; bound != nil {
		most = min(most, *bound)
	}
	taken := map[logic.Atom]bool{}
	for _, p := range slices.Concat(s.task.Background.Preds(), targets) {
		taken[p.Name] = true
	}
	for _, m := range s.task.Bias.Heads {
		taken[m.Name] = true
	}
	for n := 1; len(s.names) < len(targets)+most; n++ {
		if name := fmt.Sprintf("%s_%d", targets[0].Name, n); !taken[logic.Atom(name)] {
			s.names = append(s.names, s.values.Atom(name))
		}
	}
	return nil
}

func (s *search) readBias() {
	bias := s.task.Bias
	for _, m := range bias.Body {
		name := s.values.Atom(string(m.Name))
		isTarget := slices.ContainsFunc(s.symbols, func(sym symbol) bool { return sym.name == name && sym.arity == m.Arity })
		if !isTarget && s.task.Background.Defines(m.Pred) {
			s.declare(name, m.Arity)
		}
	}
	for _, m := range bias.Meta.Interpreted {
		r := compile(s.values, 0, m)
		g := s.declare(r.head.pred.value, len(r.head.args))
		g.clauses = append(g.clauses, r)
	}
	for id, m := range bias.Meta.Metarules {
		r := compile(s.values, id, m)
		r.mutual = r.mutual || !r.recursive && slices.ContainsFunc(r.body, func(l literal) bool {
			return l.pred.ground() && slices.Contains(s.names, l.pred.value)
		})
		s.metarules, s.mutual = append(s.metarules, r), s.mutual || r.mutual
	}
	s.metarules = usable(s.metarules, func(arity int) bool { return len(s.given(arity)) > 0 })
}

// defined reports whether the background has clauses for name/arity.
func (s *search) defined(name prove.Value, arity int) bool {
	return s.values.Kind(name) == prove.AtomKind &&
		s.task.Background.Predicate(logic.Pred{Name: logic.Atom(s.values.Text(name)), Arity: arity}) != nil
}

// functionalTests asks func_test/3 about each positive, and keeps each answer as call(Atom, Condition).
func (s *search) functionalTests() error {
	clauses := s.task.Bias.Meta.Functional
	if clauses == nil {
		return nil
	}
	machine := prove.NewMachine(s.task.Background.With(logic.Program{Clauses: clauses}), s.opts.MaxSteps)
	for _, e := range s.pos {
		seen, other, atom, condition := logic.Var("Seen"), logic.Var("Other"), logic.Var("Atom"), logic.Var("Condition")
		ask := logic.Conjunction(
			logic.New("=", logic.Anonymous, logic.New("call", atom, condition)),
			logic.New("=..", s.values.Term(e.atom), seen),
			logic.New("func_test", seen, other, condition),
			logic.New("=..", atom, other))
		outcome := machine.Solve(ask, func(answer logic.Term) bool {
			s.outputs = append(s.outputs, s.values.Intern(logic.Args(logic.Conjuncts(answer)[0])[0]))
			return true
		})
		if err := machine.LastError(); err != nil {
			return diag.At(clauses[0].Place, "func_test stops with an error: %s", err.Text)
		} else if outcome == prove.Undecided {
			return diag.At(clauses[0].Place, "func_test does not end")
		}
	}
	return nil
}
