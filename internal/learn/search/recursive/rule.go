package recursive

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
)

// leastInvented is the least size of an invented predicate's definition.
const leastInvented = 3

// callees names the predicate that each call of a clause is to, in the order of its body.
type callees [maxCalls]*predicate

// rule is a clause for one predicate, with the predicates that it calls.
type rule struct {
	*clause
	head    *predicate
	callees callees
	steps   []step // nil for a rule outside the space
	// recursive is set if it calls its own predicate, and inventive if it defines or calls an invented one.
	recursive, inventive bool
	// Once it is vetted, wrong is what it pays alone for false positives, and
	// useless marks it if no program can afford them, or it is endless on a negative.
	vetted, useless bool
	wrong           int64
	bans            [maxStrategies]int64
}

// step is a literal made ready to run. It has a source or a callee.
type step struct {
	space.Literal
	*source
	callee *predicate
	vars   space.Vars
}

// rule returns c as a rule for head, or nil if the space has no such rule.
func (s *language) rule(c *clause, head *predicate, to callees) *rule {
	at := slices.IndexFunc(c.rules, func(r *rule) bool { return r.head == head && r.callees == to })
	if at < 0 {
		at, c.rules = len(c.rules), append(c.rules, s.newRule(c, head, to))
	}
	if r := c.rules[at]; r.steps != nil {
		return r
	}
	return nil
}

func (s *language) newRule(c *clause, head *predicate, to callees) *rule {
	k := head.kind
	r := &rule{clause: c, head: head, callees: to, inventive: k.invented}
	s.work += int64(30 + 10*len(c.body))
	s.held += int64(150 + 32*len(c.body))
	steps := make([]step, len(c.body))
	calls, recursions := 0, 0
	for i, l := range c.body {
		steps[i] = step{Literal: l, vars: l.Vars()}
		if k.callee(l) == nil {
			steps[i].source = k.sources[l.Symbol()]
			continue
		}
		callee := to[calls]
		calls++
		steps[i].callee, r.inventive = callee, r.inventive || callee.kind.invented
		if callee == head {
			recursions++
		}
		// Equal literals call different predicates, in one order.
		unordered := func(t step) bool { return t.Literal == l && t.callee.id >= callee.id }
		if callee == head && !s.mayRecurse(k, l) || slices.ContainsFunc(steps[:i], unordered) {
			return r
		}
	}
	if recursions > s.maxRecursiveCalls() || s.Strict && recursions == len(steps) {
		return r
	}
	r.recursive, r.steps = recursions > 0, k.order(steps)
	if r.inventive && s.forbids([]*rule{r}) {
		r.steps = nil
	}
	return r
}

// order returns steps as they will be printed and run. The background's come in
// the space's order. A call waits for those that can follow on, so that it has
// most of its arguments bound, and seldom loops.
func (k *kind) order(steps []step) []step {
	var buffer [8]space.Literal
	body := buffer[:0]
	for _, s := range steps {
		if !slices.Contains(body, s.Literal) {
			body = append(body, s.Literal)
		}
	}
	wanted := k.Order(body)
	slices.SortStableFunc(steps, func(a, b step) int { return slices.Index(wanted, a.Literal) - slices.Index(wanted, b.Literal) })
	bound := k.Given
	for rest := steps; len(rest) > 0; rest = rest[1:] {
		at := 0
		for i, s := range rest {
			if k.delay(s, bound) < k.delay(rest[at], bound) {
				at = i
			}
		}
		next := rest[at]
		copy(rest[1:], rest[:at])
		rest[0], bound = next, bound|next.vars
	}
	return steps
}

// delay ranks a step by how unfit it is to run with these variables bound.
func (k *kind) delay(s step, bound space.Vars) int {
	symbol, have := k.Symbol(s.Literal), s.Among(bound)
	// A rule with no directions is taken to compute its last argument from the others.
	natural := len(symbol.Inputs) > 0 || s.callee == nil && s.facts != nil || space.First(s.Arity())>>1&^space.Vars(have) == 0
	switch {
	case !symbol.Ready(have):
		return 4
	case s.callee == nil && natural && (have != 0 || s.Arity() <= 1):
		return 0
	case s.callee != nil && have&1 != 0:
		return 1
	case have != 0:
		return 2
	}
	return 3
}

func (r *rule) size() int { return 1 + len(r.body) }

// program is a set of rules.
type program []*rule

func (p program) size() (size int) {
	for _, r := range p {
		size += r.size()
	}
	return size
}

// predicates appends to buffer those that p defines or calls, as they first appear.
func (p program) predicates(buffer []*predicate) []*predicate {
	for _, r := range p {
		if !slices.Contains(buffer, r.head) {
			buffer = append(buffer, r.head)
		}
		for _, callee := range r.callees[:r.calls] {
			if !slices.Contains(buffer, callee) {
				buffer = append(buffer, callee)
			}
		}
	}
	return buffer
}

// belongs reports whether p has what every program of the language must: a call, or an invented predicate.
func (s *language) belongs(p program) bool {
	return slices.ContainsFunc(p, func(r *rule) bool { return r.inventive || r.calls > 0 && len(s.signatures) == 0 })
}

// based reports whether some rule of p makes no call.
func (p program) based() bool {
	return slices.ContainsFunc(p, func(r *rule) bool { return r.calls == 0 })
}

// lack is the least that a program must gain before its predicates are properly defined.
type lack struct {
	literals, rules int
	// trivial means that it needs some rule, to define or to use an invented predicate.
	trivial bool
}

// lack returns what p lacks for all its predicates but one, if a base case has at least that size.
func (p program) lack(except *predicate, base int) (l lack) {
	var buffer [8]*predicate
	for _, pred := range p.predicates(buffer[:0]) {
		if pred == except {
			continue
		}
		switch d := p.definition(pred); {
		case d.rules == 0 && pred.kind.invented:
			l.literals, l.rules = l.literals+leastInvented, l.rules+1
		case !d.grounded:
			l.literals, l.rules = l.literals+base, l.rules+1
		case pred.kind.invented:
			l.trivial = l.trivial || d.trivial()
		}
	}
	return l
}

// leads reports whether from is to, or calls it by way of at most depth rules.
func (p program) leads(from, to *predicate, depth int) bool {
	return from == to || depth > 0 && slices.ContainsFunc(p, func(r *rule) bool {
		return r.head == from && slices.ContainsFunc(r.callees[:r.calls], func(q *predicate) bool {
			return q != from && p.leads(q, to, depth-1)
		})
	})
}

// definition is what a program holds of one predicate.
type definition struct {
	rules, uses  int
	last, caller *rule
	// grounded is set if one of its rules is not recursive.
	grounded bool
}

func (p program) definition(of *predicate) (d definition) {
	for _, r := range p {
		if r.head == of {
			d.rules, d.last, d.grounded = d.rules+1, r, d.grounded || !r.recursive
		}
		for _, callee := range r.callees[:r.calls] {
			if callee == of {
				d.uses, d.caller = d.uses+1, r
			}
		}
	}
	return d
}

// trivial reports whether an invented predicate with this definition is only
// another name for a literal, or could be unfolded into its one caller.
func (d definition) trivial() bool {
	if d.rules != 1 || len(d.last.body) == 1 {
		return d.rules == 1
	}
	if d.uses != 1 {
		return false
	}
	k, own := d.caller.head.kind, d.last.body.Vars()&^d.last.head.kind.HeadVars()
	vars := d.caller.body.Vars() | k.HeadVars()
	return len(d.caller.body)+len(d.last.body)-1 <= k.MaxBody && vars.Count()+own.Count() <= k.MaxVars
}
