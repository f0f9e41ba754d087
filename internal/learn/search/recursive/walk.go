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
	maxStrategies = 8
	// endless is the limit of a walk that has visited every program.
	endless = math.MaxInt
)

// manner says which programs a walker visits.
type manner struct {
	group int // the longest chain
	// tidy leaves out long clauses, and those with a dangling variable.
	tidy bool
	// errs admits programs that make errors.
	errs bool
	// proves is set if the walk leaves out nothing that the space holds.
	proves bool
	// greedy ends the walk with the first chain.
	greedy bool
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
	growth
	slot     int        // in a rule's bans
	examples []*example // the latest to refute a program comes first
	limit    int        // on size; all smaller programs have been visited
	began    int64      // the floor when the limit was least
	// leastBase and leastCall bound the size of a rule that makes no call, and of one that does.
	leastBase, leastCall int

	program program
	size    int
	givenUp int
	bans    []ban
	chains  int64 // begun so far
	goals   []*goal
	// cut is set once the limit has kept a program out.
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
	w := &walker{language: l, manner: m, slot: slot, limit: smallest, leastBase: 2, leastCall: 2}
	for _, x := range l.examples {
		w.examples = append(w.examples, &x)
	}
	switch {
	case m.greedy:
		w.leastCall = 0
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
	w.leastBase = w.smallestBase()
	for {
		if w.outdated() {
			w.limit, w.began = smallest, w.floor
		}
		w.cut = false
		_, stuck := w.advance()
		if w.limit++; !w.cut {
			w.limit = endless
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
		for _, c := range w.offers(anything, 1, want) {
			if r := w.rule(c, head, callees{}); r != nil && w.falsePositives(r) == 0 {
				return 2
			}
		}
	}
	return 3
}

// falsePositives returns how many negatives a rule with no call covers alone. Where one is too many, it stops there.
func (w *walker) falsePositives(r *rule) int {
	if r.falsePositives < 0 {
		r.falsePositives = 0
		w.load(program{r})
		for _, x := range w.examples {
			if !x.positive && x.pred == r.head && w.prove(x) != prove.False {
				if r.falsePositives++; w.exact {
					break
				}
			}
		}
	}
	return r.falsePositives
}

// allowance returns how much a program of that size may pay for errors.
func (w *walker) allowance(size int) int64 {
	if w.greedy {
		return w.chosenCost - 1 - w.Literal*int64(size)
	}
	most := w.ceiling() - 1 - w.Literal*int64(size)
	if w.errs {
		return most
	}
	return min(most, w.floor)
}

// score runs the program on the examples, and returns what it pays for covered
// negatives, and for missed positives. It stops, and is not ok, once the
// errors that count are more than the program can afford.
func (w *walker) score(positives, final bool) (wrong, missed int64, ok bool) {
	allowed := w.allowance(w.size)
	if !final {
		allowed -= w.Miss * int64(w.givenUp)
	}
	w.load(w.program)
	for i, x := range w.examples {
		if x.positive && !positives {
			continue
		}
		if w.hopeless[x.number] {
			x.covered = true
			continue
		}
		outcome := w.prove(x)
		x.covered = outcome == prove.True
		switch {
		case x.givenUp && x.covered:
			return 0, 0, false // this program was met on the branch that covers x
		case x.positive && !x.covered:
			missed += w.Miss
		case !x.positive && outcome != prove.False:
			wrong += w.FalsePositive
		}
		if paid := w.floor + wrong; paid > allowed || final && paid+missed > allowed {
			copy(w.examples[1:], w.examples[:i])
			w.examples[0] = x
			return 0, 0, false
		}
		if w.pause() {
			w.load(w.program)
		}
	}
	return wrong, missed, true
}

// advance scores the program, and goes on to the positives that it misses. It reports
// whether the program was good enough for that, and a positive that no chain covers if it met one.
func (w *walker) advance() (ok bool, stuck *example) {
	final := w.size+2 > w.limit || w.greedy
	wrong, missed, ok := w.score(true, final)
	if !ok {
		w.cut = w.cut || final
		return false, nil
	}
	cost := w.floor + wrong + missed + w.Literal*int64(w.size)
	if cost < w.ceiling() {
		w.offer(w.program)
	}
	if w.greedy {
		w.chosen, w.chosenCost = slices.Clone(w.program), cost
	}
	if final {
		w.cut = true
		return true, nil
	}
	open := w.uncovered()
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
	left := w.manner.group - (len(w.program) - c.start) - 1 // rules that may follow this one
	var others []lack                                       // by goal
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
		after := w.after(want)
		for length, more := 1, true; more; length++ {
			more = false
			for i, g := range goals {
				size := w.size + 1 + length + max(after, others[i].literals)
				switch {
				case others[i].rules > left:
				case size > w.limit || c.errors > w.allowance(size) || w.tidy && length > 2+w.reachable()/3:
					w.cut = true
				default:
					more = w.tryAll(c, g, length, want) || more
				}
			}
			w.work += int64(len(goals))
		}
	}
}

// reachable returns the most literals that the walk adds.
func (w *walker) reachable() int {
	if w.greedy {
		return w.stride
	}
	return w.limit
}

// after returns the fewest literals that must follow a rule of that class.
func (w *walker) after(want class) int {
	switch {
	case w.belongs(w.program):
	case want&calling == 0:
		return w.leastCall
	case len(w.signatures) > 0 && !w.greedy:
		return leastInvented
	}
	if want&calling != 0 && !w.program.based() {
		return w.leastBase
	}
	return 0
}

// tryAll tries the rules of a length and class that fit g, and reports whether longer ones may.
func (w *walker) tryAll(c *chain, g *goal, length int, want class) (more bool) {
	w.work += 3
	f := w.fitsOf(g)
	for _, fitting := range w.offers(f, length, want) {
		w.assign(c, fitting, g.pred, callees{}, 0, 0, fitting.body)
	}
	return length < f.kind.MaxBody && len(f.levels[length-1].links) > 0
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
	case len(w.program)-c.start+1+fresh > w.manner.group:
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
	if r.calls == 0 && !r.head.kind.invented && w.floor+w.FalsePositive*int64(w.falsePositives(r)) > w.allowance(w.size+r.size()) {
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
	// A program that is one literal short of the limit was tested under the last.
	if size := w.size + literals; size > w.limit || w.size == w.limit-1 && w.proves || c.errors > w.allowance(size) {
		w.cut = true
		return true
	}
	length := len(w.program) - c.start
	if length+lack.rules > w.manner.group {
		return false
	}
	w.tested++
	outcome := w.trace(c.example)
	if outcome == prove.True {
		ok, _ := w.advance()
		c.covers = c.covers || ok
		return true
	}
	if length == w.manner.group {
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
		if more > w.Search.group {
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
