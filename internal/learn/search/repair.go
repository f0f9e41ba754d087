package search

// A long rule that lacks one threshold or negation is far down the order of the
// wider stage that has those. Trying each such literal on the best rules finds it at once.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// repair adds to rules of the best program, while that pays, one literal from the widest flat stage that is open.
func (l *learner) repair() {
	var wide *attempt
	for _, a := range l.attempts {
		if a.flats != nil && a.stage.after == nil {
			wide = a
		}
	}
	for wide != nil && wide.stage != l.stages[0] && l.best.wrong > 0 && l.best.rules != nil && l.best.repaired != wide.stage {
		l.best.repaired = wide.stage
		until := l.opts.Budget.Used()*9/8 + 2*millisecond
		for i := 0; i < len(l.best.rules) && l.best.repaired != nil; i++ {
			at := slices.IndexFunc(wide.stage.spaces, func(sp *space.Space) bool { return sp.Head == l.best.rules[i].Head })
			if c, ok := l.specialise(i, wide.stage.spaces[at], wide, until); ok {
				l.offer(c)
			}
		}
		l.sharpen()
	}
}

// specialise returns the best program with one more literal of sp in rule i, if any makes it cheaper. It gives up at that much work.
func (l *learner) specialise(i int, sp *space.Space, from *attempt, until int64) (best candidate, ok bool) {
	old := l.best.rules[i]
	if len(old.body) >= sp.MaxBody || sp.Constraints.Other != nil || l.opts.Budget.Used() > until {
		return best, false
	}
	pos, neg := l.own(i, l.Pos), l.own(i, l.Neg)
	r, symbols := old.within(sp), len(sp.Symbols)
	refiner, join := space.Refiner{Space: r.Space}, l.memo.NewJoin()
	refiner.Start(r.body)
	least := l.judge.cost(l.best.tally)
	for symbol := 0; symbol < symbols && len(neg) > 0 && l.opts.Budget.Used() <= until && !l.opts.Budget.Stopped(); symbol++ {
		for _, literal := range refiner.Literals(symbol, nil) {
			body := append(slices.Clip(r.body), literal)
			if literal.Vars()&(r.body.Vars()|r.HeadVars()) == 0 || r.Stuck(body) != 0 || !join.Plan(r.Goals(body, nil), uint64(r.HeadVars())) {
				continue
			}
			t, sound := l.best.tally, true
			t.size, t.constants = t.size+1, t.constants+r.Symbol(literal).Bits
			fails := func(atom prove.Value) bool {
				outcome := join.Holds(atom)
				sound = sound && outcome != prove.Undecided && !join.Errored
				return outcome != prove.True
			}
			for _, atom := range neg {
				if fails(atom) {
					t.wrong--
				}
			}
			cheaper := l.judge.cost(t) < least
			for k := 0; k < len(pos) && cheaper; k++ {
				if fails(pos[k]) {
					t.missed++
					cheaper = l.judge.cost(t) < least
				}
			}
			if cheaper && sound {
				rules := slices.Clone(l.best.rules)
				rules[i] = rule{r.Space, r.Order(body)}
				best, least, ok = flatCandidate(rules, t.missed, t.wrong, from), l.judge.cost(t), true
			}
		}
		l.opts.Budget.Charge(join.Work + 1)
		join.Work = 0
	}
	return best, ok
}

// own returns the atoms that rule i of the best program covers, and no other does.
func (l *learner) own(i int, atoms []prove.Value) []prove.Value {
	return l.coveredBy(l.best.rules[i], l.uncovered(l.best.rules, i, atoms))
}

// within returns r in a copy of sp, to which its symbols are added.
func (r rule) within(sp *space.Space) rule {
	moved := rule{Space: sp.Clone()}
	for _, literal := range r.body {
		symbol := *r.Symbol(literal)
		symbol.Types = slices.Clone(symbol.Types)
		vars := make([]int, literal.Arity())
		for i := range vars {
			vars[i], symbol.Types[i] = literal.Var(i), moved.TypeOf(r.Label(symbol.Types[i]))
		}
		moved.body = append(moved.body, space.NewLiteral(len(moved.Symbols), vars...))
		moved.Symbols = append(moved.Symbols, symbol)
	}
	return moved
}
