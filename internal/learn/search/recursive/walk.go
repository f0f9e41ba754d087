package recursive

// A walk visits the programs up to a size, depth first. It picks a positive that
// is not covered, and adds a chain of rules until it is: each fits a goal that
// the example calls. Then it picks the next. Where errors are allowed, it may
// give the example up instead. A rule that has been tried is banned from the
// branches that follow it, so a program is seldom met twice.

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

const maxStrategies = 4

// example is one that a walker tests.
type example struct {
	*goal
	value    prove.Value
	positive bool
	records  int // how often the goals of one proof may grow
	rank     int // the smallest example has 0
	// hopeless marks a positive that no program covers, and givenUp one that this branch does not.
	hopeless, givenUp bool
	covered           bool // by the program last scored
	deadEnds          int  // how often no chain covered it
}

// readExamples returns the examples of the targets, smallest first.
func (s *Search) readExamples() []example {
	var examples []example
	for i, v := range slices.Concat(s.Pos, s.Neg) {
		at := slices.IndexFunc(s.targets, func(k *kind) bool { return k.Head == s.values.Pred(v) })
		if at < 0 {
			if i < len(s.Pos) {
				s.floor += s.Miss
			}
			continue
		}
		var args row
		_, given := s.values.Split(v)
		copy(args[:], given)
		x := example{goal: s.goal(s.predicate(s.targets[at], 0), &args), value: v, positive: i < len(s.Pos)}
		x.records = 8 + x.weight
		for _, arg := range given {
			if s.weigh(arg) == 0 {
				x.records += s.magnitude(arg)
			}
		}
		examples = append(examples, x)
	}
	slices.SortStableFunc(examples, func(a, b example) int { return cmp.Compare(a.records, b.records) })
	for i := range examples {
		examples[i].rank = i
	}
	return examples
}

// manner says which programs a walker visits.
type manner struct {
	group int // the longest chain
	// tidy leaves out long clauses, and those with a dangling variable.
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
	*Search
	manner
	slot     int        // in a rule's bans
	examples []*example // the latest to refute a program comes first
	limit    int        // on size; all smaller programs have been visited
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

func (s *Search) newWalker(m manner, slot int) *walker {
	w := &walker{Search: s, manner: m, slot: slot, limit: smallest, leastBase: 2, leastCall: 2}
	for _, x := range s.examples {
		w.examples = append(w.examples, &x)
	}
	if s.Strict && len(s.targets) == 1 && !s.Invention {
		w.leastCall = 3
	}
	return w
}

// deepen walks with ever greater limits, until one keeps nothing out.
func (w *walker) deepen() {
	w.leastBase = w.smallestBase()
	for ; ; w.limit++ {
		w.cut = false
		_, stuck := w.advance()
		switch {
		case w.cut:
		case stuck != nil && w.exact && w.proves:
			stuck.hopeless, w.limit = true, smallest-1
			w.Search.examples[stuck.rank].hopeless = true
			w.floor += w.Miss
		default:
			return
		}
		w.until = 0
		w.pause()
	}
}

// smallestBase returns 3 if no rule of one literal will do as a base case, and else 2.
func (w *walker) smallestBase() int {
	if len(w.targets) > 1 || w.Invention || w.errs && !w.exact {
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
	most := w.ceiling() - 1 - w.Literal*int64(size)
	if w.errs {
		return most
	}
	return min(most, w.floor)
}

// score runs the program on the examples, and returns what it pays for covered
// negatives, and for missed positives. It stops, and is not ok, once the
// errors that count are more than the program can afford.
func (w *walker) score(negatives, positives bool, final bool) (wrong, missed int64, ok bool) {
	allowed := w.allowance(w.size)
	if !final {
		allowed -= w.Miss * int64(w.givenUp)
	}
	w.load(w.program)
	for i, x := range w.examples {
		if x.positive && !positives || !x.positive && !negatives {
			continue
		}
		if w.Search.examples[x.rank].hopeless {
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
	final := w.size+2 > w.limit
	wrong, missed, ok := w.score(true, true, final)
	if !ok {
		w.cut = w.cut || final
		return false, nil
	}
	if w.floor+wrong+missed+w.Literal*int64(w.size) < w.ceiling() {
		w.offer(w.program)
	}
	if final {
		w.cut = true
		return true, nil
	}
	var open []*example
	for _, x := range w.examples {
		if x.positive && !x.covered && !x.givenUp {
			open = append(open, x)
		}
	}
	slices.SortFunc(open, func(a, b *example) int { return cmp.Or(b.deadEnds-a.deadEnds, a.rank-b.rank) })
	w.work += int64(2 * len(w.examples))
	bans, givenUp := len(w.bans), w.givenUp
	for i, x := range open {
		w.chains++
		c := chain{example: x, number: w.chains, start: len(w.program), errors: w.floor + wrong + w.Miss*int64(w.givenUp)}
		if c.errors > w.allowance(w.size+2) {
			break
		}
		w.trace(x)
		if w.branch(&c); !c.covers {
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

// branch adds in turn each rule that fits a goal that was visited.
func (w *walker) branch(c *chain) {
	start := len(w.goals)
	w.keepGoals()
	w.branchOn(c, w.goals[start:])
	w.goals = w.goals[:start]
}

func (w *walker) keepGoals() {
	for _, g := range w.visited {
		if !g.proved() {
			w.goals = append(w.goals, g)
		}
	}
}

func (w *walker) branchOn(c *chain, goals []*goal) {
	call, base := w.program.shape()
	for _, want := range [...]class{0, dangling, calling, calling | dangling} {
		room := w.limit - w.size - 1
		switch {
		case want&dangling != 0 && w.tidy:
			continue
		case want&calling == 0 && !call:
			room -= w.leastCall
		case want&calling != 0 && !base:
			if room -= w.leastBase; len(w.program)+1-c.start == w.manner.group {
				continue
			}
		}
		if w.tidy {
			room = min(room, 2+w.limit/3)
		}
		for length, more := 1, true; more; length++ {
			if length > room {
				w.cut = true
				break
			}
			more = false
			for _, g := range goals {
				more = w.tryAll(c, g, length, want) || more
			}
		}
	}
}

// tryAll tries the rules of a length and class that fit g, and reports whether longer ones may.
func (w *walker) tryAll(c *chain, g *goal, length int, want class) (more bool) {
	w.work += 3
	others, _ := w.lack(g.pred)
	if size := w.size + 1 + length + others; size > w.limit || c.errors > w.allowance(size) {
		w.cut = true
		return false
	}
	f := w.fitsOf(g)
	for _, fitting := range w.offers(f, length, want) {
		w.assign(c, fitting, g.pred, callees{}, 0, fitting.body)
	}
	return length < f.kind.MaxBody && len(f.levels[length-1].links) > 0
}

// assign tries each choice of predicates for the calls in rest, the first of which is the clause's nth.
func (w *walker) assign(c *chain, fitting *clause, head *predicate, to callees, n int, rest space.Body) {
	if n == fitting.calls {
		w.work++
		if r := w.rule(fitting, head, to); r != nil && r.bans[w.slot] != forever && r.bans[w.slot] != c.number {
			w.try(c, r)
		}
		return
	}
	for head.kind.callee(rest[0]) == nil {
		rest = rest[1:]
	}
	callee := head.kind.callee(rest[0])
	for i, old := 0, true; old; i++ {
		to[n] = w.predicate(callee, i)
		old = callee.invented && (slices.Contains(to[:n], to[n]) || w.program.definition(to[n]).uses > 0)
		w.assign(c, fitting, head, to, n+1, rest[1:])
	}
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
	literals, rules := w.lack(nil)
	if !w.permitted(rules) {
		return true
	}
	if literals == 0 && rules > 0 {
		literals = 2
	}
	if call, _ := w.program.shape(); !call {
		literals = w.leastCall
	}
	// A program that is one literal short of the limit was tested under the last.
	if size := w.size + literals; size > w.limit || w.size == w.limit-1 && w.proves || c.errors > w.allowance(size) {
		w.cut = true
		return true
	}
	w.tested++
	outcome := w.trace(c.example)
	if outcome == prove.True {
		ok, _ := w.advance()
		c.covers = c.covers || ok
		return true
	}
	if len(w.program)-c.start == w.manner.group {
		return false
	}
	if w.size+2 > w.limit {
		w.cut = true
		return false
	}
	start, bans := len(w.goals), len(w.bans)
	w.keepGoals()
	if _, base := w.program.shape(); base && rules == 0 || outcome == prove.Undecided {
		_, _, ok := w.score(true, false, false)
		settled = !ok
	}
	if !settled {
		w.branchOn(c, w.goals[start:])
	}
	w.goals = w.goals[:start]
	w.lift(bans)
	return settled
}

// lack returns the least that the program must gain before all its predicates
// but one are properly defined. A rule that it lacks may count as no literals.
func (w *walker) lack(except *predicate) (literals, rules int) {
	var buffer [8]*predicate
	trivial := false
	for _, p := range w.program.predicates(buffer[:0]) {
		if p == except {
			continue
		}
		switch d := w.program.definition(p); {
		case d.rules == 0 && p.kind.invented:
			literals, rules = literals+3, rules+1
		case !d.grounded:
			literals, rules = literals+w.leastBase, rules+1
		case p.kind.invented:
			trivial = trivial || d.trivial()
		}
	}
	if trivial {
		rules = max(rules, 1)
	}
	return literals, rules
}

// permitted reports whether the bias allows the latest rule, in a program that will need so many more.
func (w *walker) permitted(more int) bool {
	r := w.program[len(w.program)-1]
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
