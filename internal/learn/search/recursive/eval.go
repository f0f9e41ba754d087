package recursive

// A program is run top-down, as Prolog would run it, with a table of the answers
// to each goal. A goal that is met again while it is being solved gives the
// answers so far, and the example is run again until no table grows. When a
// literal fails, the run jumps back to the latest that bound a variable to blame.

import (
	"context"
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// goal is a call to a predicate of the program.
type goal struct {
	pred   *predicate
	args   []prove.Value
	free   space.Vars
	active bool // being solved
	weight int  // the compound terms in args
	// The answers belong to one epoch, and the goal was last solved in one pass.
	epoch, pass int64
	count       int
	answers     []prove.Value
	seen        map[key]struct{} // the answers, once they are many
	fits        *fits
}

// proved reports whether no further clause could give g another answer.
func (g *goal) proved() bool { return g.free == 0 && g.count > 0 }

const (
	// finished is blamed when a goal needs no more answers, or the run was cut off.
	finished = 1 << space.MaxVars
	// fewAnswers is the most answers that are compared one by one.
	fewAnswers = 16
	// The depth of a proof and the answers of a goal are bounded by leastReach,
	// plus what the size of the data calls for, up to mostReach.
	leastReach, mostReach = 256, 100_000
	// stepsPerReach gives the bound on the steps for one example.
	stepsPerReach = 400
	// goalSteps is what a new goal counts for, so that one proof cannot fill the memory.
	goalSteps = 10
)

// evaluator runs one program at a time.
type evaluator struct {
	background
	ctx     context.Context // of the latest Run
	goals   table[goal]
	weights []int32 // by Value: one more than its weight, or 0
	loaded  []*predicate
	preds   uint32 // made so far
	reach   int
	steps   int // for one example

	epoch, pass int64
	// visited lists the goals that the latest pass solved.
	visited []*goal
	// dirty means that goals solved in this pass may lack answers.
	dirty bool
	// unsure means that a program may have been missed. Some run met a term with
	// variables, say, or a call with more answers than are kept.
	unsure bool

	left                     int // steps
	depth                    int
	goalGrowth, answerGrowth growing // along the goals being solved, and among the answers of a cycle
	cyclic, grew, cut        bool
}

// growing bounds how often terms may outgrow all before them. Ever longer terms
// are the usual sign of an endless run, and are dear to build.
type growing struct{ heaviest, records int }

func newEvaluator(p *Problem) *evaluator {
	db := p.Spaces[0].DB
	e := &evaluator{background: background{
		values: db.Values, join: p.Memo.NewJoin(), sources: map[*prove.Source]*source{}, yes: rows{count: 1},
	}}
	for _, example := range slices.Concat(p.Pos, p.Neg) {
		e.reach = max(e.reach, 2*(e.weigh(example)+e.magnitude(example)))
		e.unsure = e.unsure || !db.Ground(example)
	}
	for _, pred := range db.Preds() {
		def := db.Predicate(pred)
		if e.reach += len(def.Clauses); def.Facts != nil {
			e.reach += def.Facts.Len()
		}
	}
	e.reach = min(leastReach+e.reach, mostReach)
	e.steps = int(min(stepsPerReach*int64(e.reach), 2*p.MaxSteps))
	return e
}

// forget drops all goals, and keeps what the background answered.
func (e *evaluator) forget() { e.goals, e.loaded, e.stale = table[goal]{}, nil, false }

// weigh counts the compound terms in v, up to mostReach.
func (e *evaluator) weigh(v prove.Value) int {
	if v == prove.Unbound {
		return 0
	}
	if int(v) >= len(e.weights) {
		e.weights = append(e.weights, make([]int32, 2*int(v)-len(e.weights)+1)...)
	}
	if e.weights[v] == 0 {
		_, args := e.values.Split(v)
		weight := min(len(args), 1) + e.weighAll(args)
		e.weights[v] = int32(min(weight, mostReach) + 1)
	}
	return int(e.weights[v] - 1)
}

func (e *evaluator) weighAll(args []prove.Value) (weight int) {
	for _, v := range args {
		weight += e.weigh(v)
	}
	return weight
}

// magnitude returns how far a recursion might count on the numbers in v. Large numbers are taken for names.
func (e *evaluator) magnitude(v prove.Value) (most int) {
	if n, ok := e.values.Number(v); ok && max(n, -n) <= mostReach/10 {
		return int(max(n, -n))
	}
	_, args := e.values.Split(v)
	for _, arg := range args {
		most = max(most, e.magnitude(arg))
	}
	return most
}

func (e *evaluator) goal(p *predicate, args *row) *goal {
	arity := p.kind.Head.Arity
	place := e.goals.at(keyOf(e.values, p.id, args, arity))
	if *place == nil {
		g := &goal{pred: p, args: slices.Clone(args[:arity])}
		for i, v := range g.args {
			if v == prove.Unbound {
				g.free |= 1 << i
			}
		}
		g.weight = e.weighAll(g.args)
		*place = g
		e.work += 20
		e.held += 200
		if e.left -= goalSteps; e.goals.used%1024 == 0 && e.ctx.Err() != nil {
			e.left = 0
		}
	}
	return *place
}

// load makes rules the program to run.
func (e *evaluator) load(rules []*rule) {
	for _, p := range e.loaded {
		p.rules = p.rules[:0]
	}
	e.loaded = e.loaded[:0]
	for _, calls := range [2]bool{false, true} {
		for _, r := range rules {
			if r.calls > 0 == calls {
				r.head.rules = append(r.head.rules, r)
				e.loaded = append(e.loaded, r.head)
			}
		}
	}
	e.epoch++
	e.dirty = true
	e.work += 5
}

// prove runs an example. It is Undecided if the run seems endless, or meets an error.
func (e *evaluator) prove(x *example) prove.Outcome {
	steps := e.steps
	e.left, e.cut, e.answerGrowth = steps, false, growing{x.weight, x.records}
	for {
		if e.dirty {
			e.pass++
		}
		e.visited, e.goalGrowth = e.visited[:0], growing{x.weight, x.records}
		e.cyclic, e.grew = false, false
		e.solve(x.goal)
		e.dirty = e.cut || e.cyclic && e.grew
		if e.dirty && !e.cut && x.count == 0 {
			continue
		}
		e.work += 2 * int64(1+steps-e.left)
		switch {
		case x.count > 0:
			return prove.True
		case e.cut:
			return prove.Undecided
		}
		return prove.False
	}
}

// solve gives g the answers that this pass can find.
func (e *evaluator) solve(g *goal) {
	switch {
	case g.epoch != e.epoch:
		g.epoch, g.count, g.answers, g.seen = e.epoch, 0, g.answers[:0], nil
	case g.proved():
		return
	case g.pass == e.pass:
		e.cyclic = e.cyclic || g.active
		return
	}
	above := e.goalGrowth
	if g.weight > above.heaviest {
		e.goalGrowth = growing{g.weight, above.records - 1}
	}
	if e.depth == e.reach || e.goalGrowth.records < 0 {
		e.cut = true
		return
	}
	g.pass, g.active = e.pass, true
	e.visited = append(e.visited, g)
	e.depth++
	var vars row
	//lint:ignore S1001 there are only a few arguments, and copy would cost a call in the innermost loop
	for i, v := range g.args {
		vars[i] = v
	}
	for _, r := range g.pred.rules {
		if e.run(r.steps, &vars, g) == finished {
			break
		}
	}
	e.depth--
	g.active, e.goalGrowth = false, above
}

// gather sets args to the arguments of l. It returns which of them are bound, and the variables that are.
func gather(l space.Literal, vars, args *row) (bound uint16, reads uint32) {
	for i := range l.Arity() {
		v := l.Var(i)
		if args[i] = vars[v]; args[i] != prove.Unbound {
			bound |= 1 << i
			reads |= 1 << v
		}
	}
	return bound, reads
}

// run solves the rest of a clause for g. It returns finished, or the variables to blame for failing.
func (e *evaluator) run(steps []step, vars *row, g *goal) uint32 {
	if len(steps) == 0 {
		return e.answer(g, vars)
	}
	if e.left--; e.left < 0 {
		e.cut = true
		return finished
	}
	s := &steps[0]
	var args row
	bound, reads := gather(s.Literal, vars, &args)
	var found rows
	var called *goal
	switch {
	case s.callee != nil:
		called = e.goal(s.callee, &args)
		if e.solve(called); e.cut {
			return finished
		}
		found.cells, found.count = called.answers, called.count
	case s.facts != nil:
		found.cells = s.index(bound).Lookup(args[:])
		found.count = min(len(found.cells), 1)
	default:
		found = *e.call(s.source, &args, bound)
	}
	binds, blame := uint32(s.vars)&^reads, reads
	if binds == 0 && found.count > 0 {
		return e.run(steps[1:], vars, g)
	}
	arity := s.Arity()
	free := ^bound & uint16(space.First(arity))
	for at := 0; at < len(found.cells); at += arity {
		for f := free; f != 0; f &= f - 1 {
			i := bits.TrailingZeros16(f)
			vars[s.Var(i)] = found.cells[at+i]
		}
		below := e.run(steps[1:], vars, g)
		if below&binds == 0 {
			blame, found.partial, found.errored = below, false, false
			break
		}
		if blame |= below; called != nil {
			found.cells = called.answers
		}
	}
	for b := binds; b != 0; b &= b - 1 {
		vars[bits.TrailingZeros32(b)&15] = prove.Unbound
	}
	if found.partial || found.errored {
		e.cut, e.unsure = true, e.unsure || found.partial
		return finished
	}
	return blame &^ binds
}

// answer adds the head variables to the answers of g.
func (e *evaluator) answer(g *goal, vars *row) uint32 {
	if g.free == 0 {
		g.count, e.grew = 1, true
		return finished
	}
	e.left--
	arity := len(g.args)
	if e.answered(g, vars) {
		return uint32(g.free)
	}
	g.answers = append(g.answers, vars[:arity]...)
	g.count++
	e.grew = true
	if e.cyclic {
		if weight := e.weighAll(vars[:arity]); weight > e.answerGrowth.heaviest {
			e.answerGrowth = growing{weight, e.answerGrowth.records - 1}
		}
	}
	if g.count > e.reach || e.answerGrowth.records < 0 {
		e.cut = true
		return finished
	}
	return uint32(g.free)
}

// answered reports whether g has this answer already.
func (e *evaluator) answered(g *goal, vars *row) bool {
	arity := len(g.args)
	for at := 0; at < min(g.count, fewAnswers)*arity; at += arity {
		if slices.Equal(g.answers[at:at+arity], vars[:arity]) {
			return true
		}
	}
	if g.count < fewAnswers {
		return false
	}
	if g.seen == nil {
		g.seen = map[key]struct{}{}
	}
	var head row
	copy(head[:], vars[:arity])
	had := len(g.seen)
	g.seen[keyOf(e.values, 1, &head, arity)] = struct{}{}
	e.left -= 5
	return len(g.seen) == had
}
