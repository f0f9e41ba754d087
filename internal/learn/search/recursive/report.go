package recursive

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// checkWork is charged for putting rules to a user's constraints.
	checkWork = 300
	// loadWork is charged for loading a program into a Prolog machine.
	loadWork = 5000
	// tablingBlemish outweighs any number of dangling variables.
	tablingBlemish = 1000
	// tieWork is spent on finding an equal of a blemished program, beyond as much as finding that took.
	tieWork = 200_000
)

// offer makes p the best program if it is, by the count of the Prolog machine.
func (s *language) offer(p program) {
	if !slices.ContainsFunc(p, func(r *rule) bool { return r.calls > 0 }) || p.lack(nil, 0) != (lack{}) || !s.admits(p) {
		return
	}
	blemish := 0
	for _, r := range p {
		blemish += (r.body.Singletons() &^ r.head.kind.HeadVars()).Count()
	}
	found := Found{Program: s.write(p), Bound: Bound{Size: p.size(), Missed: len(s.Pos)}}
	outcomes, steps := make([]prove.Outcome, len(s.examples)), int64(0)
	s.load(p)
	for i := range s.examples {
		s.dirty = true
		before := s.work
		outcomes[i] = s.prove(&s.examples[i])
		steps = max(steps, s.work-before)
		found.count(s.examples[i].positive, outcomes[i])
		if s.pause() {
			s.load(p)
		}
	}
	cost := s.cost(found.Bound)
	better := func() bool { return cost < s.best || cost == s.best && blemish < s.blemish }
	if !better() {
		return
	}
	if !s.confirm(found.Program, outcomes, min(s.MaxSteps, 20_000+100*steps)) {
		found.Program.Tabled = s.recursivePreds(p)
		if !s.confirm(found.Program, outcomes, s.MaxSteps) {
			return
		}
		blemish += tablingBlemish
	}
	if !better() {
		return
	}
	if cost < s.best {
		s.tieUntil = 2*s.work + tieWork
	}
	s.settle(found.Bound, blemish)
	s.until = 0
	s.Improved(found)
}

// count adds an example to b, which starts with every positive missed.
func (b *Bound) count(positive bool, outcome prove.Outcome) {
	if positive && outcome == prove.True {
		b.Missed--
	} else if !positive && outcome != prove.False {
		b.FalsePositives++
	}
}

// confirm reports whether Prolog, within so many steps an example, gives these outcomes.
func (s *language) confirm(p logic.Program, outcomes []prove.Outcome, steps int64) bool {
	if slices.Contains(outcomes, prove.Undecided) {
		return false
	}
	m := prove.NewMachine(s.Spaces[0].DB.With(p), steps)
	s.work += loadWork
	for i, x := range s.examples {
		m.SetContext(s.ctx)
		before := m.Steps()
		outcome := m.Prove(x.value)
		if s.work += 2 * (m.Steps() - before); outcome != outcomes[i] || m.LastError() != nil {
			return false
		}
		s.pause()
	}
	return true
}

// recursivePreds returns the predicates of p that lead back to themselves.
func (s *language) recursivePreds(p program) (preds []logic.Pred) {
	names := s.names(p)
	for _, r := range p {
		pred := logic.Pred{Name: names[r.head], Arity: r.head.kind.Head.Arity}
		returns := func(callee *predicate) bool { return p.leads(callee, r.head, len(p)) }
		if slices.ContainsFunc(r.callees[:r.calls], returns) && !slices.Contains(preds, pred) {
			preds = append(preds, pred)
		}
	}
	return preds
}

// names names the predicates of p. An invented one gets a name that the task does not use.
func (s *language) names(p program) map[*predicate]logic.Atom {
	names, n := map[*predicate]logic.Atom{}, 0
	for _, pred := range p.predicates(nil) {
		name := pred.kind.Head.Name
		for taken := pred.kind.invented; taken; {
			n++
			name = logic.Atom("inv" + strconv.Itoa(n))
			taken = pred.kind.DB.Defines(logic.Pred{Name: name, Arity: pred.kind.Head.Arity}) ||
				slices.ContainsFunc(s.targets, func(k *kind) bool { return k.Head.Name == name })
		}
		names[pred] = name
	}
	return names
}

// write returns p as Prolog: targets first, and each predicate's rules in the order in which they were run.
func (s *language) write(p program) (written logic.Program) {
	names, preds := s.names(p), p.predicates(nil)
	place := func(r *rule) int {
		if r.head.kind.invented {
			return len(s.targets) + slices.Index(preds, r.head)
		}
		return slices.Index(s.targets, r.head.kind)
	}
	byPlace := func(a, b *rule) int { return cmp.Or(place(a)-place(b), min(a.calls, 1)-min(b.calls, 1)) }
	for _, r := range slices.SortedStableFunc(slices.Values(p), byPlace) {
		named, body := r.named(names)
		written.Clauses = append(written.Clauses, named.Clause(body))
	}
	return written
}

// named returns the body of r in order, and a space of just its symbols, in which the predicates have their names.
func (r *rule) named(names map[*predicate]logic.Atom) (*space.Space, space.Body) {
	named, body := *r.head.kind.Space, space.Body{}
	named.Head.Name, named.Symbols = names[r.head], nil
	for i, s := range r.steps {
		symbol := *r.head.kind.Symbol(s.Literal)
		if s.callee != nil {
			symbol.Source = named.DB.NewSource(prove.Plain(logic.Pred{Name: names[s.callee], Arity: s.Arity()}))
		}
		vars := make([]int, s.Arity())
		for j := range vars {
			vars[j] = s.Var(j)
		}
		named.Symbols, body = append(named.Symbols, symbol), append(body, space.NewLiteral(i, vars...))
	}
	return &named, body
}

// constrained returns p as a user's constraints see it.
func (s *language) constrained(p program) (rules []task.Rule) {
	s.work += checkWork
	names := s.names(p)
	for _, r := range p {
		named, body := r.named(names)
		rules = append(rules, named.Rule(body))
	}
	return rules
}

// forbids reports that a user's constraints allow no group that holds p.
func (s *language) forbids(p program) bool {
	other := s.Spaces[0].Constraints.Other
	return other != nil && other.Hopeless(s.constrained(p))
}

// admits reports whether each rule of p is in a group that the user's constraints allow.
func (s *language) admits(p program) bool {
	if c := s.Spaces[0].Constraints; c.Other == nil && len(c.Required) == 0 {
		return true
	}
	admitted := map[*rule]bool{}
	var grow func(group, rest program)
	grow = func(group, rest program) {
		if slices.ContainsFunc(group, func(r *rule) bool { return !admitted[r] }) && s.allows(group) {
			for _, r := range group {
				admitted[r] = true
			}
		}
		for i := 0; i < len(rest) && len(group) < s.group && len(admitted) < len(p); i++ {
			grow(append(slices.Clip(group), rest[i]), rest[i+1:])
		}
	}
	grow(nil, p)
	return len(admitted) == len(p)
}

// allows reports whether the rules are one group, and the user's constraints allow it. A group
// defines all that it calls, and has one rule that is for a target, is not recursive and is called by none.
func (s *language) allows(group program) bool {
	if group.lack(nil, 0).rules > 0 {
		return false
	}
	rules := s.constrained(group)
	first := -1
	for i, r := range group {
		if r.head.kind.invented || r.recursive {
			continue
		}
		if first >= 0 && r.head == group[first].head && !r.inventive {
			return false
		}
		if first < 0 {
			first = i
		}
	}
	if first < 0 {
		return false
	}
	c := group[first].head.kind.Constraints
	for _, required := range c.Required {
		same := func(l task.Literal) bool { return l.Name == required.Name && slices.Equal(l.Vars, required.Vars) }
		if !slices.ContainsFunc(rules[first].Body, same) {
			return false
		}
	}
	return c.Other == nil || c.Other.Allows(rules)
}
