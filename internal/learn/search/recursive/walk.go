package recursive

// A walk visits the programs up to a size, depth first. It picks a positive that
// is not covered, and adds a chain of rules until it is: each fits a goal that
// the example calls. Then it picks the next. Where errors are allowed, it may
// give the example up instead. A rule that has been tried is banned from the
// branches that follow it, so a program is seldom met twice.

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	maxStrategies = 9
	// endless is a size that no program has.
	endless = math.MaxInt
)

// manner says which programs a walker visits.
type manner struct {
	chainLength int
	// tidy leaves out clauses with a dangling variable.
	tidy bool
	// errs admits programs that make errors.
	errs bool
	// proves is set if the walk leaves out nothing that the space holds.
	proves bool
}

// A rule is banned from one chain by that chain's number, and from all by forever.
const forever = -1

type ban struct {
	rule *rule
	was  int64
}

type walker struct {
	*language
	manner
	slot     int        // in a rule's bans
	examples []*example // the latest to refute a program comes first
	limit    int        // on the size of a program
	// unseen is the least size of a program that the walker may yet find.
	unseen int
	began  int64 // the floor when that was least
	// Bounds on the size of a rule that makes no call, and of one that does.
	leastBase, leastCall int
	mostBase, mostCall   int
	// next goes on from a chain that covers its example, and reports whether the program was good enough for that.
	next func() bool
	// own, if not 0, is the cost to beat in place of the search's.
	own int64

	program program
	size    int
	givenUp int
	bans    []ban
	chains  int64 // begun so far
	goals   []*goal
	// cut is set once a bound has kept a program out.
	cut bool
}

// chain is the rules being added for one example.
type chain struct {
	*example
	number int64
	start  int // in the program
	// errors is the least that the program before it pays for them.
	errors int64
	covers bool // once some chain has covered the example
}

func (l *language) newWalker(m manner, slot int) *walker {
	w := &walker{language: l, manner: m, slot: slot, unseen: smallest, leastBase: 2, leastCall: 2, mostBase: endless, mostCall: endless}
	for _, x := range l.examples {
		w.examples = append(w.examples, &x)
	}
	switch {
	case len(l.signatures) > 0:
		w.leastCall += leastInvented
	case l.Strict && len(l.targets) == 1:
		w.leastCall++
	}
	return w
}

// deepen walks with ever greater limits, until one keeps nothing out. When a
// positive turns out to be hopeless, smaller programs will do, so it starts again.
func (w *walker) deepen() {
	w.next = func() bool {
		ok, _ := w.advance()
		return ok
	}
	for {
		if w.outdated() {
			w.unseen, w.began = smallest, w.floor
		}
		if w.limit, w.cut = w.unseen, false; w.tidy {
			w.mostBase, w.mostCall = 3+w.limit/5, 3+w.limit/3
		}
		_, stuck := w.advance()
		if w.unseen++; !w.cut {
			w.unseen = endless
			if widest := w.Invention == (len(w.signatures) > 0); stuck != nil && w.exact && w.proves && widest {
				w.abandon(stuck.number)
			}
		}
		w.rest()
	}
}

// outdated reports whether the walk left out programs for missing a positive that is now known to be hopeless.
func (w *walker) outdated() bool { return !w.errs && w.began != w.floor }

// smallestBase returns 3 if no rule of one literal will do as a base case, and else 2.
func (w *walker) smallestBase() int {
	if len(w.targets) > 1 || len(w.signatures) > 0 || w.errs && !w.exact {
		return 2
	}
	head := w.predicate(w.targets[0], 0)
	anything := &fits{kind: head.kind, args: slices.Repeat([]prove.Value{unknown}, head.kind.Head.Arity)}
	for _, want := range []class{0, dangling} {
		for _, c := range w.fitting(anything, 1, want) {
			if r := w.rule(c, head, callees{}); r != nil {
				if w.vet(r); !r.useless && r.wrong == 0 {
					return 2
				}
			}
		}
	}
	return 3
}

// advance judges the program, and goes on to the positives that it misses. It reports
// whether the program was good enough for that, and a positive that no chain covers if it met one.
func (w *walker) advance() (ok bool, stuck *example) {
	final := w.size+2 > w.limit
	wrong, _, ok := w.judge(final)
	if final || !ok {
		w.cut = w.cut || final
		return ok, nil
	}
	open := w.hardest()
	bans, givenUp := len(w.bans), w.givenUp
	for i, x := range open {
		errors := w.floor + wrong + w.Miss*int64(w.givenUp)
		if errors > w.allowance(w.size+2) {
			break
		}
		if !w.cover(x, errors) {
			x.deadEnds++
			if i == 0 && !w.errs {
				stuck = x
			}
		}
		x.givenUp = true
		w.givenUp++
	}
	for _, x := range open[:w.givenUp-givenUp] {
		x.givenUp = false
	}
	w.givenUp = givenUp
	w.lift(bans)
	return true, stuck
}

// trace runs the program on x alone, so that visited has every goal that x calls.
func (w *walker) trace(x *example) prove.Outcome {
	w.load(w.program)
	return w.prove(x)
}

// cover tries each chain for x, after a program that pays so much for errors. It reports whether one covered x.
func (w *walker) cover(x *example, errors int64) bool {
	w.chains++
	c := chain{example: x, number: w.chains, start: len(w.program), errors: errors}
	w.trace(x)
	start := len(w.goals)
	w.branch(&c, w.keepGoals())
	w.goals = w.goals[:start]
	return c.covers
}

// keepGoals stacks the goals that were visited and might gain an answer, and returns them.
func (w *walker) keepGoals() []*goal {
	start := len(w.goals)
	for _, g := range w.visited {
		if !g.proved() {
			w.goals = append(w.goals, g)
		}
	}
	return w.goals[start:]
}

// branch adds in turn each rule that fits one of the goals.
func (w *walker) branch(c *chain, goals []*goal) {
	left := w.chainLength - (len(w.program) - c.start) - 1 // rules that may follow this one
	var others []lack                                      // by goal
	for i, g := range goals {
		if i > 0 && g.pred == goals[i-1].pred {
			others = append(others, others[i-1])
		} else {
			others = append(others, w.program.lack(g.pred, w.leastBase))
		}
	}
	for _, want := range [...]class{0, dangling, calling, calling | dangling} {
		if want&dangling != 0 && w.tidy || want&calling != 0 && left == 0 && !w.program.based() {
			continue
		}
		after, most := w.after(want), w.mostBase
		if want&calling != 0 {
			most = w.mostCall
		}
		for length, more := 1, true; more; length++ {
			more = false
			for i, g := range goals {
				size := w.size + 1 + length + max(after, others[i].literals)
				switch {
				case others[i].rules > left:
				case w.proves && w.size+1+length == w.limit-1:
					// Nothing can follow such a rule, and the program was tested under the last limit.
					w.cut, more = true, true
				case size > w.limit || c.errors > w.allowance(size) || length >= most:
					w.cut = true
				default:
					more = w.tryAll(c, g, length, want) || more
				}
			}
			w.work += int64(len(goals))
		}
	}
}

// after returns the fewest literals that must follow a rule of that class.
func (w *walker) after(want class) int {
	switch {
	case w.belongs(w.program):
	case want&calling == 0:
		return w.leastCall
	case len(w.signatures) > 0:
		return leastInvented
	}
	if want&calling != 0 && !w.program.based() {
		return w.leastBase
	}
	return 0
}

// tryAll tries the rules of a length and class that fit g. It reports false if no rule is that long.
func (w *walker) tryAll(c *chain, g *goal, length int, want class) (more bool) {
	f := w.fitsOf(g)
	if length > f.kind.MaxBody || len(w.fitting(f, length-1, every)) == 0 {
		return false
	}
	for _, fitting := range w.fitting(f, length, want) {
		w.assign(c, fitting, g.pred, callees{}, 0, 0, fitting.body)
	}
	return length < f.kind.MaxBody
}

// assign tries each choice of predicates for the calls in rest, the first of
// which is the clause's nth. The earlier calls bring in so many invented predicates.
func (w *walker) assign(c *chain, fitting *clause, head *predicate, to callees, n, fresh int, rest space.Body) {
	if n == fitting.calls {
		w.work += 2
		if fresh > 0 && !w.inOrder(fitting, head.kind, to) {
			return
		}
		if r := w.rule(fitting, head, to); r != nil && r.bans[w.slot] != forever && r.bans[w.slot] != c.number {
			w.try(c, r)
		}
		return
	}
	for head.kind.callee(rest[0]) == nil {
		rest = rest[1:]
	}
	callee := head.kind.callee(rest[0])
	for i := 0; ; i++ {
		to[n] = w.predicate(callee, i)
		if callee.invented && !slices.Contains(to[:n], to[n]) && w.program.definition(to[n]).uses == 0 {
			break
		}
		if w.assign(c, fitting, head, to, n+1, fresh, rest[1:]); !callee.invented {
			return
		}
	}
	switch fresh++; {
	case len(w.program)-c.start+1+fresh > w.chainLength:
	case w.size+1+len(fitting.body)+fresh*leastInvented > w.limit:
		w.cut = true
	default:
		w.assign(c, fitting, head, to, n+1, fresh, rest[1:])
	}
}

// inOrder reports whether each predicate that is new to the program has a call
// whose like arguments are in order, head variables first. Some order of its
// arguments always does, so the others need not be tried.
func (w *walker) inOrder(fitting *clause, k *kind, to callees) bool {
	var ordered callees
	n := 0
	for _, l := range fitting.body {
		callee := k.callee(l)
		if callee == nil {
			continue
		}
		ordered[n] = to[n]
		for i := 1; i < l.Arity(); i++ {
			if callee.mode.Args[i] == callee.mode.Args[i-1] && l.Var(i) < min(l.Var(i-1), k.Head.Arity) {
				ordered[n] = nil
			}
		}
		n++
	}
	return !k.unconstrained() || !slices.ContainsFunc(to[:n], func(p *predicate) bool {
		return p.kind.invented && !slices.Contains(ordered[:], p) && w.program.definition(p).uses == 0
	})
}

// ban keeps r out of the chain with that number, until it is lifted.
func (w *walker) ban(r *rule, number int64) {
	w.bans = append(w.bans, ban{r, r.bans[w.slot]})
	r.bans[w.slot] = number
}

// lift undoes all bans but the first n.
func (w *walker) lift(n int) {
	for _, b := range slices.Backward(w.bans[n:]) {
		b.rule.bans[w.slot] = b.was
	}
	w.bans = w.bans[:n]
}

// try adds r to the chain, visits the programs that follow from there, and bans it.
func (w *walker) try(c *chain, r *rule) {
	w.ban(r, forever)
	if r.calls == 0 && !r.inventive {
		w.vet(r)
	}
	if r.useless || r.wrong > 0 && w.floor+r.wrong > w.allowance(w.size+r.size()) {
		return
	}
	w.program, w.size = append(w.program, r), w.size+r.size()
	if !w.explore(c) {
		r.bans[w.slot] = c.number
	}
	w.program, w.size = w.program[:len(w.program)-1], w.size-r.size()
	w.pause()
}

// explore goes on from a chain that has a new rule. It reports whether that
// dealt with every program that holds this one, for other examples' sake too.
func (w *walker) explore(c *chain) (settled bool) {
	w.work += 5
	lack := w.program.lack(nil, w.leastBase)
	if !w.permitted(lack) {
		return true
	}
	literals := lack.literals
	if lack.trivial {
		literals = max(literals, 2)
	}
	if !w.belongs(w.program) {
		literals = max(literals, w.leastCall)
	}
	if size := w.size + literals; size > w.limit || c.errors > w.allowance(size) {
		w.cut = true
		return true
	}
	length := len(w.program) - c.start
	if length+lack.rules > w.chainLength {
		return false
	}
	w.tested++
	outcome := w.trace(c.example)
	if outcome == prove.True {
		c.covers = w.next() || c.covers
		return true
	}
	if r := w.program[len(w.program)-1]; outcome == prove.Undecided {
		// An endless run is dear, so find out whether this rule is to blame.
		if w.vet(r); r.useless {
			return true
		}
	}
	if length == w.chainLength {
		return false
	}
	if w.size+2 > w.limit {
		w.cut = true
		return false
	}
	start, bans := len(w.goals), len(w.bans)
	goals := w.keepGoals()
	if lack.rules == 0 && w.program.based() || outcome == prove.Undecided {
		_, _, ok := w.score(false, false)
		settled = !ok
	}
	if !settled {
		w.branch(c, goals)
	}
	w.goals = w.goals[:start]
	w.lift(bans)
	return settled
}

// permitted reports whether the bias allows the latest rule, in a program that lacks so much.
func (w *walker) permitted(lack lack) bool {
	r, more := w.program[len(w.program)-1], lack.rules
	if lack.trivial {
		more = max(more, 1)
	}
	if r.inventive && (w.MaxClauses > 0 || w.Strict) {
		for _, other := range w.program {
			if other.inventive {
				more++
			}
		}
		if more > w.group {
			return false
		}
	}
	if w.Recursion && !(w.Strict && r.inventive) {
		return true
	}
	return !slices.ContainsFunc(r.callees[:r.calls], func(p *predicate) bool {
		return p != r.head && w.program.leads(p, r.head, len(w.program))
	})
}
