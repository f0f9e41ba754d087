package search

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/search/flat"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
)

const (
	millisecond = fit.WorkPerSecond / 1000
	// firstTurn is the work of an attempt's first turn. Turns then grow with the work done.
	firstTurn = millisecond / 2
	// The first stage has so much work to itself, if nothing fits, and each further one waits twice as long.
	inferredPatience, declaredPatience = 4 * millisecond, 40 * millisecond
)

// search gives the attempts turns until the best program is settled, or seems unlikely to improve.
func (l *learner) search() {
	budget := l.opts.Budget
	l.open(l.stages[0])
	complementAt := int64(firstComplement)
	for !budget.Spent() && !l.done() {
		for _, a := range l.attempts {
			l.follow(a)
		}
		active := l.active()
		if complementAt <= lastComplement && len(l.stages) > 1 && (budget.Used() > complementAt || len(active) == 0 && l.due(true) == nil) {
			l.hopeless = l.best.from == nil && l.Untouched()
			l.complement(complementAt / 4)
			complementAt *= 10
			continue
		}
		if next := l.due(len(active) == 0); next != nil {
			if len(active) == 0 && !l.stages[1].opened {
				l.findObstacle()
			}
			l.open(next)
			continue
		}
		if len(active) == 0 {
			break
		}
		turn := max(firstTurn, budget.Used()/int64(4*len(active)))
		if len(l.attempts) == 1 && len(l.stages) == 1 {
			turn = fit.DefaultEffort
		}
		for _, a := range active {
			before := l.best.from
			l.run(a, int64(float64(turn)*l.favour(a)))
			if l.best.from != before || l.best.from == a {
				l.sharpen()
			}
			if l.done() {
				break
			}
		}
		l.repair()
	}
	l.proveShortest()
}

// due returns the stage to open now, or nil.
func (l *learner) due(idle bool) *stage {
	if !l.wantsWider() {
		return nil
	}
	for i, s := range l.stages {
		searched := func(a *attempt) bool {
			return a.stage == s.after && a.exact() && a.calls == nil && a.state == flat.Proved
		}
		switch {
		case s.opened:
		case s.after == nil && (idle || l.opts.Budget.Used() > l.patience<<i),
			s.after != nil && !l.fits() && slices.ContainsFunc(l.attempts, searched) && (idle || l.stages[1].opened):
			return s
		}
	}
	return nil
}

// active lists the attempts that could still find a better program.
func (l *learner) active() []*attempt {
	return slices.DeleteFunc(slices.Clone(l.attempts), func(a *attempt) bool {
		return a.state != flat.Searching || a.stage != l.stages[0] && !l.wantsWider() && a.stage != l.best.from.stage
	})
}

// favour returns the length of a's turn, against the usual.
func (l *learner) favour(a *attempt) float64 {
	_, inBits := l.judge.(bitsJudge)
	switch {
	case !inBits && a.stage == l.stages[0]:
		return 2
	case a.stride > 1 && !a.stage.invention && !l.best.perfect():
		return 4
	case inBits && (l.best.perfect() || len(l.Pos)+len(l.Neg) < fewestForNoise) && !a.exact():
		return 0.25
	case l.structured && a.calls != nil && a.exact() && !a.stage.invention:
		return 8
	case a.stage.after != nil, l.graph && a.calls != nil && a.exact() && !a.stage.invention:
		return 3
	case inBits && l.noisy() && (a.exact() || a.calls != nil), a.calls == nil && l.outputBits(l.best) > 0:
		return 0.25
	case a == l.best.from && !l.doubtful():
		return 3
	}
	return 1
}

// fewestForNoise is the examples below which a wrong label can seldom be told from a right one.
const fewestForNoise = 50

// follow moves the weights of a to the rate of errors that it has reached.
func (l *learner) follow(a *attempt) {
	j, inBits := l.judge.(bitsJudge)
	if !inBits || a.exact() || a.calls != nil || a.state == flat.Exhausted {
		return
	}
	apart := func(x, y int64) bool { return 4*max(x, y) > 5*min(x, y)+4 }
	w := j.near(l.anchor(a), a.stage.literalBits())
	if w.wrong = int64(float64(w.wrong) * max(1, l.severity)); apart(w.miss, a.miss) || apart(w.wrong, a.wrong) {
		a.reweigh(w)
	}
}

// anchor returns the errors at which a, or a new attempt, weighs one more. Covering a
// negative costs less the more are covered, so weights taken at a narrow program would
// keep out every general one. Attempts therefore come at the best from the general side.
func (l *learner) anchor(a *attempt) tally {
	switch j, _ := l.judge.(bitsJudge); {
	case !j.random && 4*l.best.missed > 3*len(l.Pos) && l.opts.Budget.Used() > 20*millisecond:
		return tally{missed: l.best.missed, wrong: max(l.best.wrong, len(l.Pos)/4)}
	case !j.random:
		return l.best.tally
	case a == nil || a.found.size == 0:
		return tally{wrong: len(l.Neg) / 8}
	}
	return a.found
}

// fits reports whether the best program is right on every example.
func (l *learner) fits() bool {
	j, _ := l.judge.(bitsJudge)
	return l.best.missed == 0 && (l.best.wrong == 0 || j.random)
}

// compression returns the cost of the best program as a share of the cost of none.
func (l *learner) compression() float64 {
	return l.judge.cost(l.best.tally) / l.judge.cost(tally{missed: len(l.Pos)})
}

// noisy reports whether the best program explains much, and yet has too many errors for an exact fit to be likely.
func (l *learner) noisy() bool {
	errors := l.best.missed + l.best.wrong
	return !l.fits() && errors >= 8 && 25*errors > min(len(l.Pos), len(l.Neg)) && l.compression() < 0.9
}

// wantsWider reports whether to search beyond the bias.
func (l *learner) wantsWider() bool {
	return l.best.from == nil || !l.best.perfect() || l.doubtful() || l.outputBits(l.best) > 0
}

// doubtful reports whether the best program does little more than list the examples.
func (l *learner) doubtful() bool {
	if _, inBits := l.judge.(bitsJudge); !inBits || l.best.from == nil {
		return false
	}
	clauses, length := len(l.best.program.Clauses), float64(l.best.size)+l.best.constants/literalBits
	return clauses > 1 && !l.best.from.stage.recursion && 4*clauses > len(l.Pos) || l.unrolled() ||
		length > 6 && l.best.rules != nil && 2*length > float64(min(len(l.Pos), len(l.Neg)))
}

// unrolled reports whether the best program looks like the first few turns of a recursion that no
// bias rules out: it has several rules, and one follows a relation more than once.
func (l *learner) unrolled() bool {
	return l.graph && !l.declared && len(l.best.rules) > 1 && slices.ContainsFunc(l.best.rules, func(r rule) bool {
		uses := map[logic.Atom]int{}
		return slices.ContainsFunc(r.body, func(literal space.Literal) bool {
			uses[r.Symbol(literal).Name]++
			return literal.Arity() == 2 && uses[r.Symbol(literal).Name] > 1 && l.best.size > shortestClosure+1
		})
	})
}

// shortestClosure is the literals in the recursive definition of a transitive closure.
const shortestClosure = 5

// proved reports whether the stage of the best program has no better one under the kind of cost that it was found by.
func (l *learner) proved() bool {
	_, inBits := l.judge.(bitsJudge)
	return l.best.from != nil && l.best.from.stage.opened && !slices.ContainsFunc(l.attempts, func(a *attempt) bool {
		return a.stage == l.best.from.stage && a.state != flat.Proved && (!inBits || a.exact() == l.best.perfect())
	})
}

// done reports whether to stop although there is budget left.
func (l *learner) done() bool {
	used, budget := l.opts.Budget.Used(), l.opts.Budget
	proved := l.proved()
	switch _, inBits := l.judge.(bitsJudge); {
	case proved && (!l.wantsWider() || len(l.stages) == 1):
		return true
	case l.hopeless && l.best.from == nil:
		return true
	case l.best.from != nil && !l.best.from.stage.opened:
		// It is a complement, and no search is under way that could prove it.
		return used > 2*l.improvedAt
	case l.obstacle != nil && !l.fits():
		return used > 100*millisecond
	case l.best.from == nil, !inBits && len(l.stages) == 1:
		return false
	case l.fits() && l.structured && l.wantsWider():
		return used > 1000*millisecond+4*l.improvedAt
	case l.fits() && !l.best.perfect():
		// From positives alone: the more that it covers, the likelier that a tighter program is still to come.
		return used > min(300, 40+int64(3000*l.best.wrong/len(l.Neg)))*millisecond+3*l.improvedAt
	case proved && l.fits():
		return used > 40*millisecond+4*l.improvedAt
	case proved && inBits && l.compression() < 0.3:
		return used > 100*millisecond+4*l.improvedAt
	case budget.Left() > fit.DefaultEffort || !inBits:
		// The user has given a time, or asked for a cost that can be proved least.
		return false
	case l.best.perfect() && !l.wantsWider():
		return used > 250*millisecond+4*l.improvedAt
	case l.noisy():
		// With few examples, a longer search mostly fits their noise.
		patience := int64(min(80+(len(l.Pos)+len(l.Neg))/2, 600))
		if l.graph || l.structured {
			patience += 1000
		}
		return used > patience*millisecond+2*l.improvedAt
	}
	return l.compression() < 0.5 && used > 1000*millisecond+4*l.improvedAt
}

// proveShortest tries, for little work, to show that no program with exceptions
// takes fewer bits than the best, which is known to be the smallest with none.
func (l *learner) proveShortest() {
	j, inBits := l.judge.(bitsJudge)
	if !inBits || !l.best.perfect() || !l.proved() {
		return
	}
	w, ok := j.under(j.cost(l.best.tally))
	work := 2*millisecond + l.opts.Budget.Used()/2
	for _, a := range slices.Clone(l.attempts) {
		if !ok || a.exact() || a.stage != l.best.from.stage || len(a.flats) > 1 {
			continue
		}
		if a.calls != nil {
			a = l.newCalls(a.stage, w, 1)
			l.attempts = append(l.attempts, a)
		} else {
			a.reweigh(w)
		}
		from := l.best.from
		if l.run(a, work); a.state == flat.Proved && l.best.perfect() && (a.found.perfect() || w.of(a.found) >= w.of(l.best.tally)) {
			a.beaten = w.of(l.best.tally)
		} else if l.best.from == from {
			return
		}
	}
}

// optimal reports whether the best program is proved to be the cheapest of its stage.
func (l *learner) optimal() bool {
	if _, inBits := l.judge.(bitsJudge); !inBits || !l.proved() {
		return l.proved()
	}
	s := l.best.from.stage
	shown := func(calls bool) bool {
		return len(l.Neg) == 0 || slices.ContainsFunc(l.attempts, func(a *attempt) bool { return a.stage == s && a.beaten > 0 && (a.calls != nil) == calls })
	}
	return l.best.perfect() && l.best.constants == 0 && (!s.flat || shown(false)) && (!s.recursion && !s.invention || shown(true))
}
