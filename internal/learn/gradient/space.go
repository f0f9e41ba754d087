package gradient

import "github.com/educe-ilp/educe/internal/logic"

// Every predicate is treated as a binary relation, and every clause has the form
//
//	head(X,Y) :- guard(X,Y), left(X,Z), right(Z,Y).
//
// A choice fills each of the three slots. Longer bodies are made from invented
// predicates. A unary target holds of X when its relation holds of X and any Y.
const (
	guard = iota
	left
	right
	slots
)

// The most learned predicates, the target included, and the most clauses of each.
const (
	maxLearned = 5
	maxClauses = 4
)

// choice is what fills a slot: one of the constants below, then the readings of
// given predicates, then the learned predicates, the target first.
type choice uint16

const (
	never  choice = iota // as a guard, switches the clause off
	always               // as a guard, asks nothing
	same                 // equates the slot's two variables
	firstReading
)

type clause [slots]choice

// program lists the clauses of each learned predicate. Its zero value proves nothing.
type program [maxLearned][maxClauses]clause

// view is a way to read a given predicate as a relation from A to B.
type view uint8

const (
	forward    view = iota // p(A,B)
	backward               // p(B,A)
	firstOnly              // p(A) or p(A,_), and A = B
	secondOnly             // p(_,A), and A = B
	anyTo                  // p(B), whatever A is
)

// given is a background predicate that clauses may call.
type given struct {
	logic.Pred
	// test marks a predicate that runs only on bound arguments.
	test bool
	// class, if not nil, is a constant that follows the one variable, as in colour(A,red).
	class    logic.Term
	readings []choice
}

type reading struct {
	given int
	view  view
}

// space is the set of programs for one task.
type space struct {
	target   logic.Pred
	givens   []given
	readings []reading
	// allowed lists, for each slot, the choices other than learned predicates.
	allowed [slots][]choice
	// recursion and helpers say how clauses may call learned predicates.
	recursion bool
	helpers   int
}

func newSpace(target logic.Pred, givens []given) *space {
	s := &space{target: target, givens: givens, recursion: true, helpers: maxLearned - 1}
	s.allowed = [slots][]choice{{never, always, same}, {same}, {same}}
	for i, g := range givens {
		switch {
		case g.Arity == 2 && g.test:
			s.addReading(i, forward, guard)
			s.addReading(i, backward, guard)
			s.allowed[right] = append(s.allowed[right], s.givens[i].readings...)
		case g.Arity == 2:
			for _, v := range []view{forward, backward, firstOnly, secondOnly} {
				s.addReading(i, v, guard, left, right)
			}
		default:
			s.addReading(i, firstOnly, guard, left, right)
			if target.Arity == 2 {
				s.addReading(i, anyTo, guard, right)
			} else {
				s.addReading(i, anyTo, guard)
			}
		}
	}
	return s
}

func (s *space) addReading(g int, v view, places ...int) {
	c := s.learned(0)
	s.readings = append(s.readings, reading{g, v})
	s.givens[g].readings = append(s.givens[g].readings, c)
	for _, slot := range places {
		s.allowed[slot] = append(s.allowed[slot], c)
	}
}

// fixed returns the number of choices that are not learned predicates.
func (s *space) fixed() int { return int(firstReading) + len(s.readings) }

// learned returns the choice that calls learned predicate p.
func (s *space) learned(p int) choice { return choice(s.fixed() + p) }

// callee returns the learned predicate that c calls, or a negative number.
func (s *space) callee(c choice) int { return int(c) - s.fixed() }

// mayCall reports whether a clause of one learned predicate may call another.
func (s *space) mayCall(caller, callee int) bool {
	return callee <= s.helpers && (s.recursion || callee > caller)
}

// eachCell calls visit with each cell, row after row in a world of n constants, that f sets in each reading.
func (s *space) eachCell(f fact, n int, visit func(c choice, row, col int)) {
	for _, c := range s.givens[f.given].readings {
		switch s.readings[c-firstReading].view {
		case forward:
			visit(c, f.first, f.second)
		case backward:
			visit(c, f.second, f.first)
		case firstOnly:
			visit(c, f.first, f.first)
		case secondOnly:
			visit(c, f.second, f.second)
		case anyTo:
			for row := range n {
				visit(c, row, f.first)
			}
		}
	}
}

// outline is what the target of a program depends on.
type outline struct {
	order     [maxLearned]int // the predicates in use, callees first
	count     int
	used      [maxLearned]bool
	recursive bool
	size      int // literals, heads included, once single-use helpers are unfolded
	calls     int // of learned predicates
	bare      int // clauses with no body
}

func (s *space) outline(p *program) outline {
	var o outline
	var done [maxLearned]bool
	var clauses, callers [maxLearned]int
	var visit func(pred int)
	visit = func(pred int) {
		o.used[pred] = true
		for _, c := range p[pred] {
			if c[guard] == never {
				continue
			}
			clauses[pred]++
			if o.size++; c[guard] < firstReading && c[left] == same && c[right] == same {
				o.bare++
			}
			for _, filler := range c {
				if filler >= firstReading {
					o.size++
				}
				callee := s.callee(filler)
				if callee < 0 {
					continue
				}
				callers[callee]++
				if o.calls++; !o.used[callee] {
					visit(callee)
				} else if !done[callee] {
					o.recursive = true
				}
			}
		}
		done[pred] = true
		o.order[o.count] = pred
		o.count++
	}
	visit(0)
	for helper := 1; helper < maxLearned; helper++ {
		if clauses[helper] == 1 && callers[helper] == 1 {
			o.size -= 2
		}
	}
	return o
}
