package search

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// coverage returns which of atoms the rule covers.
func (l *learner) coverage(r rule, atoms []prove.Value) bitset.Set {
	join, covered := l.memo.NewJoin(), bitset.New(len(atoms))
	join.Plan(r.Goals(r.body, nil), uint64(r.HeadVars()))
	name := l.Background.Atom(string(r.Head.Name))
	for i, atom := range atoms {
		if n, args := l.Background.Split(atom); n == name && len(args) == r.Head.Arity && join.Holds(atom) == prove.True {
			covered.Add(i)
		}
	}
	l.opts.Budget.Charge(join.Work)
	return covered
}

// coveredBy returns those of atoms that the rule covers.
func (l *learner) coveredBy(r rule, atoms []prove.Value) (covered []prove.Value) {
	for k := range l.coverage(r, atoms).All() {
		covered = append(covered, atoms[k])
	}
	return covered
}

// uncovered returns the atoms that none of the rules covers, leaving out rule skip.
func (l *learner) uncovered(rules []rule, skip int, atoms []prove.Value) []prove.Value {
	for i, r := range rules {
		if i == skip {
			continue
		}
		covered, rest := l.coverage(r, atoms), make([]prove.Value, 0, len(atoms))
		for k, atom := range atoms {
			if !covered.Has(k) {
				rest = append(rest, atom)
			}
		}
		atoms = rest
	}
	return atoms
}

// isThreshold reports whether a literal compares a variable with a number that was found in the data.
func isThreshold(r rule, literal space.Literal) bool {
	symbol := r.Symbol(literal)
	return literal.Arity() == 1 && symbol.Bits > 0 && !symbol.Negated && (symbol.Name == "<" || symbol.Name == ">=")
}

// sharpen moves each threshold of the best program, which the search took from a few, to the best of all cuts.
func (l *learner) sharpen() {
	if l.best.sharp || l.best.rules == nil {
		return
	}
	rules, missed, wrong := slices.Clone(l.best.rules), l.best.missed, l.best.wrong
	for i := range rules {
		if !slices.ContainsFunc(rules[i].body, func(literal space.Literal) bool { return isThreshold(rules[i], literal) }) {
			continue
		}
		pos, neg := l.uncovered(rules, i, l.Pos), l.uncovered(rules, i, l.Neg)
		rules[i] = rule{rules[i].Clone(), slices.Clone(rules[i].body)}
		for at, literal := range rules[i].body {
			if isThreshold(rules[i], literal) && !l.opts.Budget.Stopped() {
				missed, wrong = l.moveThreshold(rules[i], at, pos, neg)
			}
		}
	}
	c := flatCandidate(rules, missed, wrong, l.best.from)
	c.sharp, l.best.sharp = true, true
	l.offer(c)
}

// moveThreshold sets literal at of r to the cut in the middle of the best run of
// them, given the examples that other rules leave. It returns the program's errors.
func (l *learner) moveThreshold(r rule, at int, pos, neg []prove.Value) (missed, wrong int) {
	literal := r.body[at]
	old := *r.Symbol(literal)
	label := r.Label(old.Types[0])
	cuts := l.Cuts(label)
	// An example is covered up to, or from, the extreme value that the rest of the body gives the variable.
	rest := rule{r.Space, r.body.Without(at, nil)}
	passes := func(atoms []prove.Value) []int {
		counts := make([]int, len(cuts)+1)
		for _, x := range l.extremes(rest, literal.Var(0), old.Name == "<", atoms) {
			k, on := slices.BinarySearch(cuts, x)
			if on {
				k++
			}
			counts[k]++
		}
		for k := range cuts {
			counts[k+1] += counts[k]
		}
		for k := range cuts {
			if old.Name != "<" {
				counts[k] = counts[len(cuts)] - counts[k]
			}
		}
		return counts
	}
	right, covered := passes(pos), passes(neg)
	errors := func(k int) tally {
		return tally{missed: len(pos) - right[k], wrong: len(l.Neg) - len(neg) + covered[k]}
	}
	first := 0
	for k := range cuts {
		if l.judge.cost(errors(k)) < l.judge.cost(errors(first)) {
			first = k
		}
	}
	last := first
	for last+1 < len(cuts) && errors(last+1) == errors(first) {
		last++
	}
	old.Source = l.Background.NewSource(l.Threshold(label, old.Name, l.Roundest(label, first, last)))
	r.body[at], r.Symbols = space.NewLiteral(len(r.Symbols), literal.Var(0)), append(r.Symbols, old)
	return errors(first).missed, errors(first).wrong
}

// extremes returns, for each atom that r covers, the least or greatest number that variable v takes.
func (l *learner) extremes(r rule, v int, least bool, atoms []prove.Value) (extremes []float64) {
	join := l.memo.NewJoin()
	join.Plan(r.Goals(r.body, nil), uint64(r.HeadVars()))
	var numbers []float64
	for _, atom := range l.Examples(atoms, r.Head) {
		_, args := l.Background.Split(atom)
		copy(join.Registers[:], args)
		numbers = numbers[:0]
		join.Each(func() bool {
			if x, ok := l.Background.Number(join.Registers[v]); ok {
				numbers = append(numbers, x)
			}
			return true
		})
		if len(numbers) > 0 && least {
			extremes = append(extremes, slices.Min(numbers))
		} else if len(numbers) > 0 {
			extremes = append(extremes, slices.Max(numbers))
		}
	}
	l.opts.Budget.Charge(join.Work)
	return extremes
}

// mostUnlabelled bounds the random atoms by which generality is measured.
const mostUnlabelled = 2000

// unlabelled returns a sample of the atoms of the targets that are not examples.
func (l *learner) unlabelled() []prove.Value {
	if l.unlisted == nil {
		l.unlisted = append([]prove.Value{}, l.Unlisted(mostUnlabelled, l.opts.Seed)...)
	}
	return l.unlisted
}

// substitutes returns rules, at most so many literals longer, that could replace rule i of the best program with no more errors.
func (l *learner) substitutes(i, longer int, work int64) (rules []rule) {
	old, a := l.best.rules[i], l.best.from
	target := slices.IndexFunc(a.stage.spaces, func(sp *space.Space) bool { return sp.Head == old.Head })
	search, others := a.flats[target], l.best.rules
	needed := l.uncovered(others, i, search.Pos)
	own := l.coveredBy(old, needed)
	open := l.uncovered(others, i, search.Neg)
	wrong := l.coverage(old, open).Count()
	for _, body := range search.Substitutes(own, 1+len(old.body)+longer, wrong, l.opts.Budget.Share(work)) {
		r := rule{a.stage.spaces[target], body}
		if l.coverage(r, needed).Count() == len(own) && l.coverage(r, open).Count() == wrong && len(l.acceptable(candidate{rules: []rule{r}}).rules) == 1 {
			rules = append(rules, r)
		}
	}
	return rules
}

// breakTies replaces each rule of the best program by the one of its size that a
// person would write: with no dangling variables, then no constants, then the least general.
func (l *learner) breakTies() {
	if l.opts.Comprehensible {
		l.lighten()
		return
	}
	if l.opts.Strict || l.best.rules == nil || len(l.Pos)+len(l.Neg) > mostForTies {
		return
	}
	work := (millisecond + l.opts.Budget.Used()/8) / int64(len(l.best.rules))
	for i, old := range l.best.rules {
		rules := append([]rule{old}, l.substitutes(i, 0, work)...)
		plainer := func(a, b rule) int {
			return cmp.Or(cmp.Compare(len(a.body), len(b.body)), cmp.Compare(a.Oddness(a.body), b.Oddness(b.body)))
		}
		plainest := slices.MinFunc(rules, plainer)
		rules = slices.DeleteFunc(rules, func(r rule) bool { return plainer(r, plainest) != 0 })
		if len(rules) > 2 {
			generality := func(r rule) int { return l.coverage(r, l.unlabelled()).Count() }
			plainest = slices.MinFunc(rules, func(a, b rule) int { return cmp.Compare(generality(a), generality(b)) })
		}
		l.best.rules[i] = plainest
	}
	l.best = flatCandidate(l.best.rules, l.best.missed, l.best.wrong, l.best.from)
}

// mostForTies is the number of examples beyond which rules that agree on all of them hardly differ.
const mostForTies = 5000
