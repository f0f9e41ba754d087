package oneshot

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	maxAnswers = 4096 // of one primitive on one state
	// A call of a stock primitive may take stockSteps, and stepsPerNode more for each node of the largest state.
	stockSteps, stepsPerNode = 200, 40
	// The work of a call beside its steps, of one step, and of storing an answer, in the units of fit.Budget.
	callWork, stepWork, answerWork = 60, 8, 130
)

// state is a ground term that a program passes from one primitive to the next.
type state = prove.Value

// tooLarge stands for any state beyond the size limit. No primitive applies to it.
const tooLarge = prove.Unbound

type edge struct {
	op op
	to state
}

type call struct {
	from state
	op   op
}

// world is the graph of states that the primitives span. The prover works out each edge once, when it is first needed.
type world struct {
	*library
	machine  *prove.Machine
	budget   *fit.Budget
	maxSteps int64
	maxSize  int
	// cutShort records that some call ran out of steps or answers, so that edges may be missing.
	cutShort bool

	names  []prove.Value   // of the primitives
	inputs [][]prove.Value // the first arguments of each primitive's heads; nil if it may take anything
	cons   prove.Value
	edges  map[state][]edge // by every primitive, in their order
	calls  map[call][]edge  // for states that edges lacks, and for auxiliaries
	sizes  map[state]int
}

func newWorld(l *library, examples []example, opts fit.Options) *world {
	w := &world{
		library: l, machine: prove.NewMachine(l.db, opts.MaxSteps), budget: opts.Budget, maxSteps: opts.MaxSteps,
		cons: l.db.Atom(string(logic.Cons)), edges: map[state][]edge{}, calls: map[call][]edge{}, sizes: map[state]int{},
	}
	w.machine.SetContext(opts.Budget.Context())
	for _, e := range examples {
		w.maxSize = max(w.maxSize, 64+4*(w.size(e.in)+w.size(e.out)))
	}
	for _, o := range l.operators {
		var inputs []prove.Value
		if o.stock {
			for _, c := range l.db.ClausesOf(l.db.Predicate(binary(o.name))) {
				inputs = append(inputs, l.db.Intern(logic.Args(c.Head)[0]))
			}
		}
		w.names, w.inputs = append(w.names, l.db.Atom(string(o.name))), append(w.inputs, inputs)
	}
	return w
}

// size counts the nodes of a term. Text and long numbers count as the lists that they could become.
func (w *world) size(s state) int {
	switch w.db.Kind(s) {
	case prove.AtomKind, prove.StringKind, prove.BigIntKind:
		return max(1, len(w.db.Text(s))/2)
	case prove.CompoundKind:
		size, ok := w.sizes[s]
		if !ok {
			_, args := w.db.Split(s)
			for _, arg := range args {
				size += w.size(arg)
			}
			size++
			w.sizes[s] = size
		}
		return size
	}
	return 1
}

// from returns the edges that leave s.
func (w *world) from(s state) []edge {
	edges, ok := w.edges[s]
	if !ok && s != tooLarge {
		for o := eq + 1; int(o) < len(w.names); o++ {
			edges = w.call(edges, s, o)
		}
		w.edges[s] = edges
	}
	return edges
}

// by returns the edges that leave s by one operator.
func (w *world) by(s state, o op) []edge {
	w.budget.Charge(1)
	if o == eq || s == tooLarge {
		return []edge{{o, s}}
	}
	if all, ok := w.edges[s]; ok && int(o) < len(w.names) {
		lo, _ := slices.BinarySearchFunc(all, o, func(e edge, o op) int { return int(e.op - o) })
		hi := lo
		for hi < len(all) && all[hi].op == o {
			hi++
		}
		return all[lo:hi]
	}
	edges, ok := w.calls[call{s, o}]
	if ok {
		return edges
	}
	if halves := w.operators[o].halves; halves[0] == eq {
		edges = w.call(nil, s, o)
	} else {
		for _, first := range w.by(s, halves[0]) {
			for _, second := range w.by(first.to, halves[1]) {
				if e := (edge{o, second.to}); !slices.Contains(edges, e) {
					edges = append(edges, e)
				}
			}
		}
	}
	w.calls[call{s, o}] = edges
	return edges
}

// call appends the distinct ground answers of a primitive on s.
func (w *world) call(edges []edge, s state, o op) []edge {
	if !w.mayTake(s, o) {
		return edges
	}
	isStock := w.operators[o].stock && w.operators[w.operators[o].each].stock == (w.operators[o].each != eq)
	if w.machine.SetMaxSteps(w.maxSteps); isStock {
		w.machine.SetMaxSteps(stockSteps + stepsPerNode*int64(w.maxSize))
	}
	start, steps, answers := len(edges), w.machine.Steps(), 0
	outcome := w.machine.Answers(w.names[o], []prove.Value{s, prove.Unbound}, func(args []prove.Value) bool {
		if e := (edge{o, args[1]}); w.db.Ground(e.to) {
			if w.size(e.to) > w.maxSize {
				e.to = tooLarge
			}
			if !slices.Contains(edges[start:], e) {
				edges = append(edges, e)
			}
		}
		answers++
		return answers < maxAnswers
	})
	w.budget.Charge(callWork + stepWork*(w.machine.Steps()-steps) + answerWork*int64(answers))
	if outcome == prove.Undecided && isStock {
		return append(edges[:start], edge{o, tooLarge})
	}
	w.cutShort = w.cutShort || outcome == prove.Undecided || answers == maxAnswers
	return edges
}

// mayTake spares the prover the calls that no head matches. It lifts a primitive
// only where that has one answer on the first item, since the answers multiply.
func (w *world) mayTake(s state, o op) bool {
	if item := w.operators[o].each; item != eq {
		if name, args := w.db.Split(s); name == w.cons && len(args) == 2 {
			return len(w.by(args[0], item)) == 1
		}
	}
	for _, input := range w.inputs[o] {
		if w.fits(input, s) {
			return true
		}
	}
	return w.inputs[o] == nil
}

// fits reports whether s is an instance of pattern, taking every variable to be distinct.
func (w *world) fits(pattern prove.Value, s state) bool {
	if pattern == s || w.db.Kind(pattern) == prove.VarKind {
		return true
	}
	name, args := w.db.Split(pattern)
	other, parts := w.db.Split(s)
	if name != other || len(args) != len(parts) {
		return false
	}
	for i := range args {
		if !w.fits(args[i], parts[i]) {
			return false
		}
	}
	return true
}
