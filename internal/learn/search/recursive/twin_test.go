package recursive_test

// The twin tries every program up to a size, and runs each bottom-up on bit
// sets. It shares no code with the search, and has no pruning.

import (
	"math/bits"
	"slices"
)

const (
	constants = 6
	variables = 3
)

// relation has bit a*constants+b for the pair (a, b). A unary one has b = 0.
type relation uint64

// bindings has a bit for each way to give the variables values.
type bindings [4]uint64

type twinPred struct {
	name   string
	arity  int
	inputs int // how many of the first arguments must be bound
}

type twinLiteral struct {
	pred int
	vars [2]int
}

type twinClause struct {
	head int
	body []twinLiteral
}

// world is a task. Its predicates are the background's, then the targets, then the invented.
type world struct {
	preds               []twinPred
	facts               []relation // of the background
	pos, neg            []relation // by target
	directed, rules     bool
	recursion, strict   bool
	invention, noisy    bool
	maxBody, maxClauses int
	where               [variables][constants]bindings // those in which a variable has a value
}

func (w *world) index() {
	for n := range constants * constants * constants {
		for v, rest := 0, n; v < variables; v, rest = v+1, rest/constants {
			w.where[v][rest%constants][n/64] |= 1 << (n % 64)
		}
	}
}

func (w *world) defined(p int) bool  { return p >= len(w.facts) }
func (w *world) invented(p int) bool { return p >= len(w.facts)+len(w.pos) }

func (w *world) args(l *twinLiteral) []int { return l.vars[:w.preds[l.pred].arity] }

// cell returns the bindings under which l has the arguments of that bit of a relation.
func (w *world) cell(l twinLiteral, bit int) bindings {
	b := w.where[l.vars[0]][bit/constants]
	if w.preds[l.pred].arity == 2 {
		for i := range b {
			b[i] &= w.where[l.vars[1]][bit%constants][i]
		}
	}
	return b
}

// apply returns what c derives from a model.
func (w *world) apply(c twinClause, model []relation) (derived relation) {
	all := bindings{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1}
	for _, l := range c.body {
		var holds bindings
		for rest := uint64(model[l.pred]); rest != 0; rest &= rest - 1 {
			for i, word := range w.cell(l, bits.TrailingZeros64(rest)) {
				holds[i] |= word
			}
		}
		for i := range all {
			all[i] &= holds[i]
		}
	}
	for i, word := range all {
		for ; word != 0; word &= word - 1 {
			n := 64*i + bits.TrailingZeros64(word)
			derived |= 1 << (n%constants*constants + n/constants%constants*(w.preds[c.head].arity-1))
		}
	}
	return derived
}

// model returns the least model of a program, for the targets.
func (w *world) model(program []twinClause) []relation {
	model := make([]relation, len(w.preds))
	copy(model, w.facts)
	for grew := true; grew; {
		grew = false
		for _, c := range program {
			if derived := w.apply(c, model); derived&^model[c.head] != 0 {
				model[c.head], grew = model[c.head]|derived, true
			}
		}
	}
	return model[len(w.facts):][:len(w.pos)]
}

func sizeOf(program []twinClause) (size int) {
	for _, c := range program {
		size += 1 + len(c.body)
	}
	return size
}

func (w *world) errors(program []twinClause) (missed, wrong int) {
	for i, r := range w.model(program) {
		missed += bits.OnesCount64(uint64(w.pos[i] &^ r))
		wrong += bits.OnesCount64(uint64(w.neg[i] & r))
	}
	return missed, wrong
}

func (w *world) cost(missed, wrong, size int) int {
	if w.noisy {
		return 2*missed + 3*wrong + size
	}
	return 1000*missed + 1_000_000*wrong + size
}

// clauses returns every clause that the bias allows.
func (w *world) clauses() (all []twinClause) {
	var literals []twinLiteral
	for p, pred := range w.preds {
		for a := range variables {
			for b := range variables {
				if pred.arity == 2 && a != b || pred.arity == 1 && b == 0 {
					literals = append(literals, twinLiteral{p, [2]int{a, b}})
				}
			}
		}
	}
	var grow func(c twinClause, from int)
	grow = func(c twinClause, from int) {
		if len(c.body) > 0 && w.linked(c) && w.runs(c) && w.callsAllowed(c) {
			all = append(all, c)
		}
		for i := from; i < len(literals) && len(c.body) < w.maxBody; i++ {
			grow(twinClause{c.head, append(slices.Clip(c.body), literals[i])}, i+1)
		}
	}
	for head := len(w.facts); head < len(w.preds); head++ {
		grow(twinClause{head: head}, 0)
	}
	return all
}

func setOf(vars []int) (set int) {
	for _, v := range vars {
		set |= 1 << v
	}
	return set
}

func (w *world) varsOf(c twinClause) (set int) {
	for _, l := range c.body {
		set |= setOf(w.args(&l))
	}
	return set
}

func (w *world) linked(c twinClause) bool {
	head := 1<<w.preds[c.head].arity - 1
	reached := head
	for range c.body {
		for _, l := range c.body {
			if vars := setOf(w.args(&l)); vars&reached != 0 {
				reached |= vars
			}
		}
	}
	return reached == w.varsOf(c)
}

func (w *world) runs(c twinClause) bool {
	bound, ran := 1<<w.preds[c.head].inputs-1, 0
	for range c.body {
		for i, l := range c.body {
			if setOf(l.vars[:w.preds[l.pred].inputs])&^bound == 0 {
				bound, ran = bound|setOf(w.args(&l)), ran|1<<i
			}
		}
	}
	return ran == 1<<len(c.body)-1
}

func (w *world) callsAllowed(c twinClause) bool {
	head, own := w.preds[c.head], 0
	for _, l := range c.body {
		if w.strict && w.invented(c.head) && w.defined(l.pred) && !w.invented(l.pred) {
			return false
		}
		if l.pred != c.head {
			continue
		}
		own++
		fixed := head.arity
		if w.directed {
			fixed = head.inputs
		}
		crosses := head.arity == 2 && (l.vars[0] == 1 || l.vars[1] == 0)
		onlyHead := slices.Max(w.args(&l)) < head.arity && !w.invented(c.head)
		if !w.recursion || slices.Equal(l.vars[:fixed], []int{0, 1}[:fixed]) || w.strict && (crosses || onlyHead) {
			return false
		}
	}
	return own <= 2 && !(w.strict && own > 0 && (own > 1 || len(c.body) == 1))
}

func (w *world) calls(c twinClause, is func(int) bool) bool {
	return slices.ContainsFunc(c.body, func(l twinLiteral) bool { return is(l.pred) })
}

// allowed reports whether the bias allows the clauses together. It knows of two defined predicates at most.
func (w *world) allowed(program []twinClause) bool {
	inventive, up, down := 0, false, false
	var invented []twinClause
	for _, c := range program {
		if w.invented(c.head) {
			invented = append(invented, c)
		}
		if w.invented(c.head) || w.calls(c, w.invented) {
			inventive++
		}
		up = up || w.calls(c, func(p int) bool { return p > c.head })
		down = down || w.calls(c, func(p int) bool { return w.defined(p) && p < c.head })
	}
	if inventive > w.maxClauses || up && down && !w.recursion || len(invented) == 1 && len(invented[0].body) == 1 {
		return false
	}
	proved := make([]relation, len(w.pos))
	for subset := range 1 << len(program) {
		var group []twinClause
		for i, c := range program {
			if subset>>i&1 != 0 {
				group = append(group, c)
			}
		}
		for i, r := range w.model(group[:min(len(group), w.maxClauses)]) {
			proved[i] |= r
		}
	}
	for i, r := range w.model(program) {
		if r&w.pos[i]&^proved[i] != 0 {
			return false
		}
	}
	return true
}

// best returns the cheapest program of these clauses, up to a size, that costs less than bound.
func (w *world) best(clauses []twinClause, most, bound int) (best []twinClause) {
	slices.SortStableFunc(clauses, func(a, b twinClause) int { return len(a.body) - len(b.body) })
	var grow func(program []twinClause, from, size int)
	grow = func(program []twinClause, from, size int) {
		missed, wrong := w.errors(program)
		if cost := w.cost(missed, wrong, size); cost < bound && w.allowed(program) {
			best, bound = slices.Clone(program), cost
		}
		for i := from; i < len(clauses); i++ {
			next := size + 1 + len(clauses[i].body)
			if next > most || w.cost(0, wrong, next) >= bound {
				break
			}
			grow(append(program, clauses[i]), i+1, next)
		}
	}
	grow(nil, 0, 0)
	return best
}
