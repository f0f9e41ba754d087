package flat

import (
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/prove"
)

// part is a body in the lattice, and what is known of it on the samples.
type part struct {
	body   space.Body // canonical
	hash   uint64
	parent *part // the one that it was made from
	// pos and neg bound what it covers. They are exact on the first posDone and
	// negDone of the samples, and examples beyond their length may be covered.
	pos, neg         bitset.Set
	posDone, negDone int32
	// price bounds that of what it covers, under the latest goal.
	price int64
	// extensions are the literals that, added to it, give a part that has been grown.
	extensions []space.Literal
	// grown counts from 1 in the order in which parts were given children. It is 0 until then.
	grown int32
	// needless is a literal that rules out no binding on the first needlessOn sampled negatives.
	needlessOn int32
	needless   int8
	lacks      int8 // literals short of a runnable part
	refused    bool // by the user's constraints, as a finished rule
	shaky      bool
	// scouted means that a dive has made its children, and orphan that a dive made it before its turn.
	scouted, orphan bool
	// wrong means that it is known to cover a negative. probed means that only those children were made that might cover none.
	wrong, probed bool
	vars, owed    space.Vars
}

// lattice holds every part whose smaller parts have all been grown.
type lattice struct {
	*grammar
	pos, neg *examples
	// root has the required literals' coverage, and no body.
	root     *part
	required space.Body
	levels   [][]*part // by number of literals, from 1
	byHash   map[uint64]*part
	grown    int32
	bytes    int64
	workers  []*worker
	stopped  func() bool
}

// worker is the scratch space of one goroutine.
type worker struct {
	tester
	refiner            space.Refiner
	canon              space.Canoniser
	longer, shorter    space.Body
	candidates         []space.Literal
	parents            []*part
	words              []uint64 // slabs that new parts are cut from
	literals           []space.Literal
	parts              []part
	bytes              int64
	witnesses          []prove.Value // bindings of all variables, end to end
	posBound, negBound bitset.Set
}

// minParallel is the fewest cheap jobs that repay waking other threads.
const minParallel = 48

// each runs do on every index below n, threaded if there are at least worthwhile.
func (l *lattice) each(n, worthwhile int, do func(w *worker, i int)) {
	threads := len(l.workers)
	if n < worthwhile {
		threads = 1
	}
	parallel.For(threads, n, func(worker, i int) { do(l.workers[worker], i) })
}

// size returns the size of the rule whose body is p and the required literals.
func (l *lattice) size(p *part) int { return 1 + len(l.required) + len(p.body) }

// missing returns the head variables that the rule of p alone still needs.
func (l *lattice) missing(p *part) space.Vars { return l.Needed &^ p.vars &^ l.root.vars }

// finished reports whether p alone is the body of a rule.
func (l *lattice) finished(p *part) bool {
	return p.lacks == 0 && p.owed == 0 && !p.refused && l.missing(p) == 0 && l.size(p) > 1
}

// survey brings up to date each part that g could want.
func (l *lattice) survey(g *goal) {
	l.assess(l.workers[0], l.root, g, true)
	for _, level := range l.levels {
		l.each(len(level), 4*minParallel, func(w *worker, i int) {
			p := level[i]
			behind := len(l.pos.sample) - int(p.posDone) + len(l.neg.sample) - int(p.negDone)
			switch w.Work++; {
			case !g.affords(p.parent.price, l.size(p)):
				p.price = p.parent.price
			case behind == 0:
				p.price = g.price(p.pos, p.pos)
			case l.stopped():
				p.price = 0
			case p.orphan && len(l.pos.sample) > 2*int(p.posDone)+farBehind:
				// It was only a guess, and is not worth so many tests.
				p.price = min(p.parent.price, g.floor)
			default:
				l.assess(w, p, g, false)
			}
		})
		if l.stopped() {
			return
		}
	}
}

// farBehind is the untested positives from which it pays to bound a part by all its parents.
const farBehind = 64

// assess tests p on the sampled examples that it has not seen, unless it turns out that g cannot want it.
func (l *lattice) assess(w *worker, p *part, g *goal, always bool) {
	positives, negatives := len(l.pos.sample), len(l.neg.sample)
	size, prepared := l.size(p)+int(p.lacks), false
	prepare := func() {
		if !prepared && p == l.root {
			w.prepare(l.required, -1)
		} else if !prepared {
			w.prepare(p.body, -1)
		}
		prepared = true
	}
	w.shaky = p.shaky
	defer func() { p.shaky = w.shaky }()

	if int(p.posDone) < positives {
		p.pos = w.widen(p.pos, p.parent, func(p *part) bitset.Set { return p.pos }, positives)
	}
	if p.hash != 0 && positives-int(p.posDone) > farBehind && g.affords(g.price(p.pos, p.pos), size) {
		for _, k := range l.linksOf(w, p) {
			if k.parent.posDone > p.posDone {
				restrict(p.pos, k.parent.pos)
			}
		}
	}
	w.Work += int64(len(p.pos))
	p.price = g.price(p.pos, p.pos)
	// wanted reports whether more tests could show p to be of use. With no room for
	// another literal it must be a rule by itself, and one negative refutes that soonest.
	cleared := false
	wanted := func() bool {
		if always || !g.affords(p.price, size) {
			return always
		}
		if g.charge > 0 || g.affords(p.price, l.size(p)+1) || cleared {
			return true
		}
		if !l.finished(p) || p.wrong {
			return false
		}
		prepare()
		p.wrong = w.coversAny(l.neg, p.neg)
		cleared = !p.wrong
		return cleared
	}
	for int(p.posDone) < positives && wanted() {
		// Stop to look at the price after a few examples, and then at ever longer intervals.
		to := min(positives, max(int(p.posDone)+8, 2*int(p.posDone)))
		prepare()
		w.narrow(p.pos, l.pos, int(p.posDone), to)
		p.posDone, p.price = int32(to), g.price(p.pos, p.pos)
	}
	if int(p.negDone) < negatives && wanted() {
		p.neg = w.widen(p.neg, p.parent, func(p *part) bitset.Set { return p.neg }, negatives)
		prepare()
		w.narrow(p.neg, l.neg, int(p.negDone), negatives)
		p.negDone = int32(negatives)
	}
}

// widen returns set with room for n examples, less those that parent is known not to cover.
func (w *worker) widen(set bitset.Set, parent *part, side func(*part) bitset.Set, n int) bitset.Set {
	if words := bitset.Words(n); len(set) < words {
		wider := w.cut(words)
		for i := copy(wider, set); i < words; i++ {
			wider[i] = ^uint64(0)
		}
		set = wider
	}
	if parent != nil {
		restrict(set, side(parent))
	}
	return set
}

// restrict takes out of set what bound, which may be shorter, leaves out.
func restrict(set, bound bitset.Set) {
	shared := set[:min(len(set), len(bound))]
	shared.And(shared, bound)
}

// cut returns n words from the worker's slab.
func (w *worker) cut(n int) bitset.Set {
	w.bytes += int64(8 * n)
	return carve(&w.words, n, int(w.bytes>>6))
}

// carve takes n items off the front of slab, which it refills with about refill, within bounds.
func carve[T any](slab *[]T, n, refill int) []T {
	if len(*slab) < n {
		*slab = make([]T, max(n, min(max(refill, 64), 4096)))
	}
	items := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return items
}

// current reports whether p was wanted at the last survey, at this size of rule, and so is up to date.
func (l *lattice) current(p *part, g *goal, size int) bool {
	return g.affords(p.price, size) && int(p.posDone) == len(l.pos.sample) && int(p.negDone) == len(l.neg.sample)
}

// exact copies into buffer the examples of the sample that an up-to-date set has.
func exact(buffer, set bitset.Set, e *examples) bitset.Set {
	start := len(buffer)
	buffer = append(buffer, set[:bitset.Words(len(e.sample))]...)
	if len(buffer) > start {
		buffer[len(buffer)-1] &= span(len(buffer)-start-1, 0, len(e.sample))
	}
	return buffer
}

// awake returns the parts that have no children yet, and whose children g could want.
func (l *lattice) awake(g *goal) (parts []*part) {
	w := l.workers[0]
	for _, level := range slices.Concat([][]*part{{l.root}}, l.levels) {
		for _, p := range level {
			size := l.size(p) + 1
			if p.orphan || p.grown != 0 && !(p.probed && g.affords(p.price, size+1)) || !l.current(p, g, size) || p.needlessOn > 0 && int(p.needlessOn) == len(l.neg.sample)+1 {
				continue
			}
			w.posBound, w.negBound = exact(w.posBound[:0], p.pos, l.pos), exact(w.negBound[:0], p.neg, l.neg)
			if (!l.finished(p) || g.worthExcluding(w.negBound.Count(), 1)) && !g.outdone(w.posBound, size) {
				parts = append(parts, p)
			}
			w.Work += int64(1 + len(g.rivals)/4 + (len(w.posBound)+len(w.negBound))/4)
		}
	}
	return parts
}
