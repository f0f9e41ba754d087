// Package rulelist learns a decision list from typed columns.
//
// It minimises the description length of the list and its errors by iterated
// local search. At any place in a list, a rule mends some rows and spoils others,
// and its worth is the difference less its price. Histograms of binned values
// propose tests, and bitsets judge them on every row. When no rule can be improved
// alone, the search breaks part of the list and repairs it, and keeps the better list.
// It proves nothing optimal.
package rulelist

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/table"
)

// Problem is columns from which to predict a class.
type Problem struct {
	// Columns have distinct names, and as many rows as Target.
	Columns []*table.Column
	// Target has at least one level. Rows where it is missing are left out.
	Target *table.Column
	// Weights, if not nil, says how many observations each row is worth. A row of weight 0 is left out.
	Weights []float64
	// Positive, if not empty, is the class that the rules should state rather than leave to the default.
	Positive string
	// MaxRules and MaxConditions bound the whole list, unless they are 0.
	MaxRules, MaxConditions int
	// MaxTests bounds the tests in one rule, where a set is one test. The default is 12.
	MaxTests int
	// Improved, if not nil, is told of each better list.
	Improved func(Result)
}

// Result is the best list found.
type Result struct {
	decision.List
	Cost   float64 // in the units of fit.Options.Cost
	Tested int64   // searches for a best test
}

const (
	// A search may do baseWork, or workPerCell for each row and condition if that is more.
	baseWork, workPerCell = fit.WorkPerSecond / 6, 22
	// It ends sooner after this many fruitless rounds, and so many more for each condition.
	basePatience, patiencePerTest = 100, 20
	// temperature is the mean by which a worse list may cost more and still be taken up, in costs of a rule.
	temperature = 2
	// defaultMaxTests keeps a rule short enough to read.
	defaultMaxTests = 12
	// stepsPerWork is how many steps of an inner loop make a unit of the budget.
	stepsPerWork = 8
)

type search struct {
	*data
	code   *code
	prices prices
	rng    *rand.Rand
	budget *fit.Budget
	steps  int64 // not yet charged to the budget
	tested int64

	maxRules, maxSize, maxTests int

	cache          map[test]bitset.Set
	histogram      []int64
	right          []bitset.Set
	reach, scratch bitset.Set
	at             stakes
}

// Learn returns a short list that predicts the target. It runs on one thread,
// follows the Cost, Seed and Budget of opts, and is deterministic unless the budget is stopped.
func Learn(p Problem, opts fit.Options) Result {
	rng := rand.New(rand.NewPCG(opts.Seed, 0))
	d := newData(p, rng, opts.Budget)
	s := &search{
		data: d, rng: rng, budget: opts.Budget.Share(math.MaxInt64),
		code:     newCode(d, opts.Cost, int32(slices.Index(p.Target.Levels, p.Positive))),
		maxRules: cmp.Or(p.MaxRules, math.MaxInt), maxSize: cmp.Or(p.MaxConditions, math.MaxInt),
		cache: map[test]bitset.Set{}, histogram: make([]int64, d.offsets[len(d.features)]),
		reach: d.newSet(), scratch: d.newSet(), at: stakes{d.newSet(), d.newSet()},
	}
	s.maxTests = min(s.maxSize, cmp.Or(p.MaxTests, defaultMaxTests))
	result := func(l *list) Result { return Result{s.export(l, p.Target.Levels), l.cost, s.tested} }
	return result(s.run(func(l *list) {
		if p.Improved != nil {
			p.Improved(result(l))
		}
	}))
}

func (s *search) work(steps int) { s.steps += int64(steps) }

// spent charges the work done, and reports whether the budget is used up.
func (s *search) spent() bool {
	s.budget.Charge(s.steps / stepsPerWork)
	s.steps %= stepsPerWork
	return s.budget.Spent()
}

func (s *search) run(improved func(*list)) *list {
	empty := new(list)
	s.appraise(empty)
	if len(s.features) == 0 || empty.errors == 0 {
		return empty
	}
	best, current := empty, empty
	for round, idle := 0, 0; !s.done(best, round, idle); round, idle = round+1, idle+1 {
		next := current.clone()
		// Hopeful prices let in rules that only pay together.
		s.prices.set(s.code, current.errors/float64(int(1)<<s.rng.IntN(3)))
		if round < starts {
			s.prices.set(s.code, min(best.errors, empty.errors/4))
			next = empty.clone()
			s.start(next, round)
		} else {
			s.shake(next)
		}
		s.settle(next, current.cost)
		if next.cost <= current.cost+temperature*s.code.rule*s.rng.ExpFloat64() && next.cost < best.cost+8*s.code.backward+s.code.rule {
			current = next
		}
		if next.cost < best.cost-1e-9 {
			best, current, idle = next, next, 0
			improved(best)
		}
	}
	s.finish(best)
	return best
}

// starts is how many rounds build a list from nothing.
const starts = 3

func (s *search) done(best *list, round, idle int) bool {
	size := best.size()
	allowed := max(baseWork, workPerCell*int64(size)*int64(len(s.rows)))
	return s.spent() || round >= starts && (s.budget.Used() > allowed || idle > basePatience+patiencePerTest*size)
}

// start builds a list by mending the commonest guess, or by peeling off pure rules of any class.
func (s *search) start(l *list, round int) {
	if round%2 == 1 {
		s.peel(l)
		s.sweep(l, false)
	}
	s.mend(l, math.MaxInt, 3+len(s.classes))
}

// settle prunes and refines l at its own prices. It spares the refining if l is far from the cost to beat.
func (s *search) settle(l *list, toBeat float64) {
	s.sweep(l, false)
	s.prices.set(s.code, l.errors)
	for range 8 {
		before := l.cost
		s.sweep(l, true)
		s.prices.set(s.code, l.errors)
		if l.cost >= before-1e-9 || l.cost-(before-l.cost) > toBeat {
			break
		}
	}
}

// shake changes l in a way that no refinement of one rule would.
func (s *search) shake(l *list) {
	n := len(l.rules)
	if n == 0 {
		s.start(l, s.rng.IntN(2))
		return
	}
	i := s.rng.IntN(n)
	r := l.rules[i]
	tries := 2 + n/10
	switch move := s.rng.IntN(16); {
	case move < 3: // only add
	case move < 7: // take rules out
		for k := s.rng.IntN(3); k >= 0 && len(l.rules) > 0; k-- {
			i := s.rng.IntN(len(l.rules))
			l.rules = slices.Delete(l.rules, i, i+1)
		}
	case move < 10 && len(r.tests) > 1: // widen a rule, and let exceptions go before it
		k := s.rng.IntN(len(r.tests))
		l.rules[i] = s.newRule(slices.Delete(slices.Clone(r.tests), k, k+1), r.class)
	case move < 12: // move a rule
		l.rules = slices.Insert(slices.Delete(l.rules, i, i+1), s.rng.IntN(n), r)
		return
	case move < 15 || n > 30: // put a pure rule early, so that later ones can shed tests
		i = s.rng.IntN(i + 1)
		if r, _ := s.pureRule(s.reaching(l.rules[:i])); r != nil {
			s.shield(l, i, r)
		}
		return
	default: // build the end afresh
		l.rules = l.rules[:i]
		s.peel(l)
		s.sweep(l, false)
	}
	s.mend(l, 2*tries, tries)
}

// shield inserts r at i, and trims the other rules before r can be judged.
func (s *search) shield(l *list, i int, r *rule) {
	l.rules = slices.Insert(l.rules, i, r)
	s.revise(l, func(other *rule, at stakes) *rule {
		if other != r {
			other, _ = s.trim(other, at)
		}
		return other
	})
}

// mend tries to add rules for rows that l gets wrong, until it has made so many tries or had so many failures running.
func (s *search) mend(l *list, tries, failures int) {
	for failed := 0; tries > 0 && failed < failures && !s.spent(); tries, failed = tries-1, failed+1 {
		right := s.suffixes(l)[0]
		s.scratch.AndNot(s.all, right)
		slot, ok := s.pick(s.scratch)
		if !ok {
			return
		}
		// The new rule must come before the one that gets this row wrong.
		place := slices.IndexFunc(l.rules, func(r *rule) bool { return r.rows.Has(slot) })
		if place < 0 {
			place = len(l.rules)
		}
		if s.rng.IntN(2) == 0 {
			place = s.rng.IntN(place + 1)
		}
		var first []test
		if s.rng.IntN(3) == 0 {
			first = append(first, s.testOf(slot))
		}
		class := s.labels[slot]
		at := s.stakesOf(class, s.reaching(l.rules[:place]), right)
		r := s.grow(first, class, at, float64(int(1)<<s.rng.IntN(3)))
		if len(r.tests) == 0 {
			continue
		}
		if r = s.refine(r, at, s.maxSize); s.value(r, at) > 0 {
			l.rules, failed = slices.Insert(l.rules, place, r), -1
		}
	}
}

// peel appends the purest of a few rules for the rows that are left, as long as there is one.
func (s *search) peel(l *list) {
	for len(l.rules) < s.maxRules && !s.spent() {
		var best *rule
		most := 0.0
		left := s.reaching(l.rules)
		for range 3 {
			if r, purity := s.pureRule(left); purity > most {
				best, most = r, purity
			}
		}
		if best == nil {
			break
		}
		l.rules = append(l.rules, best)
	}
	s.appraise(l)
}

// pureRule grows a rule for the class of a random one of rows, against all other
// classes. It returns nil if the rule does not pay, and else Laplace's estimate of its precision.
func (s *search) pureRule(rows bitset.Set) (*rule, float64) {
	slot, ok := s.pick(rows)
	if !ok {
		return nil, 0
	}
	class := s.labels[slot]
	s.at.mend.And(rows, s.classes[class])
	s.at.spoil.AndNot(rows, s.classes[class])
	var first []test
	if s.rng.IntN(4) == 0 {
		first = append(first, s.testOf(slot))
	}
	r := s.grow(first, class, s.at, float64(int(2)<<s.rng.IntN(4)))
	if len(r.tests) == 0 || s.value(r, s.at) <= 0 {
		return nil, 0
	}
	return r, float64(s.weigh(r.rows, s.at.mend)+unit) / float64(s.weigh(r.rows, rows)+2*unit)
}

// pick returns a random member of rows, in proportion to its weight.
func (s *search) pick(rows bitset.Set) (slot int, ok bool) {
	total := s.weigh(rows, rows)
	if total == 0 {
		return 0, false
	}
	left := s.rng.Int64N(total)
	for i := 0; ; i++ {
		word := rows[i]
		if weight := s.weights[i] * int64(bits.OnesCount64(word)); left >= weight {
			left -= weight
			continue
		}
		for range left / s.weights[i] {
			word &= word - 1
		}
		return 64*i + bits.TrailingZeros64(word), true
	}
}
