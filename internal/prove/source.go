package prove

import (
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/logic"
)

// MaxParams is the most variables that one goal of a Join may have.
const MaxParams = 11

// Slot is one argument of a Pattern: a constant, a parameter, or, if it is the zero Slot, an anonymous variable.
type Slot struct {
	Constant Value
	Param    int // from 1
}

// Pattern is a goal with some arguments fixed, such as colour(X, red) or \+ owes(X, _).
// Its parameters are numbered in the order in which they first appear.
type Pattern struct {
	Name    logic.Atom
	Slots   []Slot
	Negated bool
	// Guarded makes a comparison fail, and raise no error, where a parameter is no number.
	Guarded bool
}

// Plain returns the pattern of p with a parameter of its own for each argument.
func Plain(p logic.Pred) Pattern {
	slots := make([]Slot, p.Arity)
	for i := range slots {
		slots[i].Param = i + 1
	}
	return Pattern{Name: p.Name, Slots: slots}
}

// Pred returns the predicate that p calls.
func (p Pattern) Pred() logic.Pred { return logic.Pred{Name: p.Name, Arity: len(p.Slots)} }

// Params returns the number of parameters.
func (p Pattern) Params() int {
	n := 0
	for _, s := range p.Slots {
		n = max(n, s.Param)
	}
	return n
}

// Goal returns p as a term, with args for its parameters.
func (p Pattern) Goal(vs *Values, args []logic.Term) logic.Term {
	terms := make([]logic.Term, len(p.Slots))
	for i, s := range p.Slots {
		switch {
		case s.Param > 0:
			terms[i] = args[s.Param-1]
		case s.Constant != Unbound:
			terms[i] = vs.Term(s.Constant)
		default:
			terms[i] = logic.Anonymous
		}
	}
	if p.Negated {
		return logic.New(`\+`, logic.New(p.Name, terms...))
	}
	goal := logic.New(p.Name, terms...)
	for i := p.Params() - 1; p.Guarded && i >= 0; i-- {
		goal = logic.New(",", logic.New("number", args[i]), goal)
	}
	return goal
}

// match copies the parameters out of an answer to p, and reports whether the answer fits p.
func (p Pattern) match(answer, params []Value) bool {
	seen := 0
	for i, s := range p.Slots {
		switch {
		case s.Param > seen:
			params[seen], seen = answer[i], s.Param
		case s.Param > 0 && params[s.Param-1] != answer[i], s.Constant != Unbound && s.Constant != answer[i]:
			return false
		}
	}
	return true
}

// Source is a Pattern made ready for joins. Goroutines may share it.
type Source struct {
	Pattern
	// Modes lists sets of parameters, as bits from 0. One of them must be bound
	// before the goal can run. With none listed it can always run.
	Modes []uint16

	params   int
	facts    *Relation                // the rows of a pattern over ground facts
	compare  func(a, b Value) Outcome // or a built-in test, Undecided where Prolog raises an error
	name     Value                    // else the predicate to call
	measure  sync.Once
	fraction [MaxParams]float32 // of the rows that are left once a parameter is bound
}

// NewSource prepares p, which has at most MaxParams parameters.
func (db *DB) NewSource(p Pattern) *Source {
	s := &Source{Pattern: p, params: p.Params(), name: db.Atom(string(p.Name))}
	switch def := db.Predicate(p.Pred()); {
	case def != nil && def.Facts != nil:
		s.facts = project(def.Facts, p)
	case def == nil && p.Name == "=" && len(p.Slots) == 2 && s.params == 1 && p.Slots[1].Constant != Unbound:
		s.facts = NewRelation(1)
		s.facts.Add([]Value{p.Slots[1].Constant})
	case def == nil && len(p.Slots) == 2 && !slices.Contains(p.Slots, Slot{}):
		s.compare = db.comparison(p.Name, p.Guarded)
	}
	if p.Negated || s.compare != nil {
		s.Modes = []uint16{1<<s.params - 1}
	}
	return s
}

// project returns the distinct parameter rows of the facts that fit p.
func project(facts *Relation, p Pattern) *Relation {
	n := p.Params()
	if n == len(p.Slots) {
		return facts
	}
	all := NewRelation(n)
	row := make([]Value, n)
	keyed, key := uint64(0), make([]Value, len(p.Slots))
	for i, s := range p.Slots {
		if key[i] = s.Constant; s.Constant != Unbound {
			keyed |= 1 << i
		}
	}
	for cells := facts.Index(keyed).Lookup(key); len(cells) > 0; cells = cells[len(key):] {
		if p.match(cells, row) {
			all.Add(row)
		}
	}
	if n == 0 || !slices.Contains(p.Slots, Slot{}) {
		return all
	}
	distinct, ix := NewRelation(n), all.Index(1<<n-1)
	for i := 0; i < len(ix.cells); i += len(ix.Lookup(ix.cells[i:])) {
		distinct.Add(ix.cells[i : i+n])
	}
	return distinct
}

// comparison returns the built-in test of that name on ground terms, or nil.
func (db *DB) comparison(name logic.Atom, guarded bool) func(a, b Value) Outcome {
	holds := func(ok bool) Outcome {
		if ok {
			return True
		}
		return False
	}
	numeric := func(less, equal, greater bool) func(a, b Value) Outcome {
		return func(a, b Value) Outcome {
			x, okA := db.Number(a)
			y, okB := db.Number(b)
			if guarded && (!okA || !okB) {
				return False
			} else if !okA || !okB || max(x, -x) >= 1<<53 {
				return Undecided
			}
			return holds(less && x < y || equal && x == y || greater && x > y)
		}
	}
	switch name {
	case `\==`, `\=`:
		return func(a, b Value) Outcome { return holds(a != b) }
	case "<":
		return numeric(true, false, false)
	case "=<":
		return numeric(true, true, false)
	case ">":
		return numeric(false, false, true)
	case ">=":
		return numeric(false, true, true)
	}
	return nil
}

// Facts returns the rows of the source, less any negation, or nil if it is not ground facts.
func (s *Source) Facts() *Relation { return s.facts }

// Runs reports whether the goal can run with these parameters bound.
func (s *Source) Runs(bound uint16) bool {
	for _, needed := range s.Modes {
		if needed&^bound == 0 {
			return true
		}
	}
	return len(s.Modes) == 0
}

// fanout estimates the answers to one call with these parameters bound.
func (s *Source) fanout(bound uint16) float32 {
	all := bound == 1<<s.params-1
	switch {
	case s.Negated, s.compare != nil:
		return 0.6
	case s.facts == nil && all:
		return 0.9
	case s.facts == nil && bound != 0:
		return 2
	case s.facts == nil:
		return 50
	}
	s.measure.Do(func() {
		for i := range s.params {
			s.fraction[i] = 1 / float32(max(1, s.facts.Index(1<<i).Keys()))
		}
	})
	rows := float32(s.facts.Len())
	for i := 0; bound != 0; i, bound = i+1, bound>>1 {
		if bound&1 != 0 {
			rows *= s.fraction[i]
		}
	}
	if all {
		// Among tests, the one with the fewest rows most often fails.
		return min(rows, 1) * (0.5 - 0.4/float32(1+s.facts.Len()))
	}
	return max(rows, 1)
}

// Tests reports whether the source is a negation or a comparison, which binds nothing.
func (s *Source) Tests() bool { return s.Negated || s.compare != nil }
