package gradient

import "slices"

// A program in slots becomes clauses in three steps: variables are put in,
// rewrites that keep the target's meaning remove needless arguments and helpers,
// and each body is put in an order that Prolog can run (clauses.go).

// literal calls a given predicate, or a learned one if pred is negative.
type literal struct {
	pred int
	args []int // variables
}

// top is the predicate that the examples are of. Learned predicate p is top-1-p.
const top = -1

func (l literal) equal(m literal) bool { return l.pred == m.pred && slices.Equal(l.args, m.args) }

// rule is a head, then a body.
type rule []literal

func (r rule) calls(pred int) bool {
	return slices.ContainsFunc(r[1:], func(l literal) bool { return l.pred == pred })
}

// renamed returns a copy of r with each variable v replaced by rename(v).
func (r rule) renamed(rename func(int) int) rule {
	out := make(rule, len(r))
	for i, l := range r {
		out[i].pred = l.pred
		for _, v := range l.args {
			out[i].args = append(out[i].args, rename(v))
		}
	}
	return out
}

// equated returns r with variable a in place of b.
func (r rule) equated(a, b int) rule {
	return r.renamed(func(v int) int {
		if v == b {
			return a
		}
		return v
	})
}

// numbered returns r with its variables numbered in order of appearance, and how often each appears.
func (r rule) numbered() (out rule, uses []int) {
	var seen []int
	out = r.renamed(func(v int) int {
		if !slices.Contains(seen, v) {
			seen, uses = append(seen, v), append(uses, 0)
		}
		uses[slices.Index(seen, v)]++
		return slices.Index(seen, v)
	})
	return out, uses
}

// resolved returns r with its literal i replaced by the body of def.
func (r rule) resolved(i int, def rule) rule {
	r, uses := r.numbered()
	def = def.renamed(func(v int) int { return v + len(uses) })
	out := slices.Concat(r[:i], def[1:], r[i+1:], r[i:i+1], def[:1])
	call, head := len(out)-2, len(out)-1
	for arg := range def[0].args {
		out = out.equated(out[call].args[arg], out[head].args[arg])
	}
	return out[:call]
}

// ruleOf puts variables into a clause of learned predicate pred.
func (s *space) ruleOf(pred int, c clause) rule {
	const x, y, z = 0, 1, 2
	r := rule{{top - 1 - pred, []int{x, y}}}
	equal := newPartition(z + 1 + slots)
	for _, slot := range []int{left, right, guard} {
		ends := [slots][2]int{guard: {x, y}, left: {x, z}, right: {z, y}}[slot]
		a, b, spare := ends[0], ends[1], z+1+slot
		switch filler := c[slot]; {
		case filler == same:
			equal.unite(a, b)
		case s.callee(filler) >= 0:
			r = append(r, literal{top - 1 - s.callee(filler), []int{a, b}})
		case filler >= firstReading:
			read := s.readings[filler-firstReading]
			args := [][]int{forward: {a, b}, backward: {b, a}, firstOnly: {a, spare}, secondOnly: {spare, a}, anyTo: {b}}[read.view]
			r = append(r, literal{read.given, args[:s.givens[read.given].Arity]})
			if read.view == firstOnly || read.view == secondOnly {
				equal.unite(a, b)
			}
		}
	}
	return r.renamed(equal.find)
}

// limits bound the body literals and the variables of a clause.
type limits struct{ body, vars int }

func (l limits) allow(r rule) bool {
	_, uses := r.numbered()
	return len(r)-1 <= l.body && len(uses) <= l.vars
}

// rules is a program being rewritten. Each rewrite reports whether it changed anything.
type rules struct {
	list []rule
	limits
}

func (s *space) rules(p *program, l limits) *rules {
	rs := &rules{[]rule{{{top, []int{0, 1}[:s.target.Arity]}, {top - 1, []int{0, 1}}}}, l}
	for pred := range p {
		for _, c := range p[pred] {
			if c[guard] != never {
				rs.list = append(rs.list, s.ruleOf(pred, c))
			}
		}
	}
	for changed := true; changed; {
		rs.prune()
		changed = false
		for pred := top - 1; pred >= top-maxLearned && !changed; pred-- {
			changed = len(rs.defining(pred)) > 0 && (rs.promote(pred) || rs.narrow(pred) || rs.unfold(pred))
		}
	}
	return rs
}

func (rs *rules) defining(pred int) []rule {
	return slices.DeleteFunc(slices.Clone(rs.list), func(r rule) bool { return r[0].pred != pred })
}

// reaches returns the predicates that pred calls, directly or not.
func (rs *rules) reaches(pred int) map[int]bool {
	reached := map[int]bool{}
	var visit func(int)
	visit = func(caller int) {
		for _, r := range rs.defining(caller) {
			for _, l := range r[1:] {
				if !reached[l.pred] {
					reached[l.pred] = true
					visit(l.pred)
				}
			}
		}
	}
	visit(pred)
	return reached
}

// prune removes repeats, and the rules that can add nothing to the target.
func (rs *rules) prune() {
	var kept []rule
	for _, r := range rs.list {
		lean := rule{r[0]}
		for _, l := range r[1:] {
			if !slices.ContainsFunc(lean[1:], l.equal) {
				lean = append(lean, l)
			}
		}
		lean, _ = lean.numbered()
		repeat := slices.ContainsFunc(kept, func(k rule) bool { return slices.EqualFunc(k, lean, literal.equal) })
		if !repeat && !slices.ContainsFunc(lean[1:], lean[0].equal) {
			kept = append(kept, lean)
		}
	}
	provable := map[int]bool{}
	stuck := func(r rule) bool {
		return slices.ContainsFunc(r[1:], func(l literal) bool { return l.pred < 0 && !provable[l.pred] })
	}
	for range maxLearned + 1 {
		for _, r := range kept {
			provable[r[0].pred] = provable[r[0].pred] || !stuck(r)
		}
	}
	rs.list = slices.DeleteFunc(kept, stuck)
	needed := rs.reaches(top)
	rs.list = slices.DeleteFunc(rs.list, func(r rule) bool { return r[0].pred != top && !needed[r[0].pred] })
}

// eachLiteral calls change on every head and body literal of pred.
func (rs *rules) eachLiteral(pred int, change func(l *literal)) {
	for _, r := range rs.list {
		for i := range r {
			if r[i].pred == pred {
				change(&r[i])
			}
		}
	}
}

// promote makes pred the target, if the target only passes its arguments on to it.
func (rs *rules) promote(pred int) bool {
	defs := rs.defining(top)
	if len(defs) != 1 || len(defs[0]) != 2 || defs[0][1].pred != pred {
		return false
	}
	head, call := defs[0][0].args, defs[0][1].args
	if !slices.Equal(head, []int{0, 1}[:len(head)]) || !slices.Equal(head, slices.Sorted(slices.Values(call))) {
		return false
	}
	swapped := call[0] != head[0]
	rs.eachLiteral(pred, func(l *literal) {
		if l.pred = top; swapped {
			slices.Reverse(l.args)
		}
	})
	return true
}

// narrow drops an argument of pred that always equals the other, or that no caller looks at.
func (rs *rules) narrow(pred int) bool {
	defs := rs.defining(pred)
	if len(defs[0][0].args) < 2 {
		return false
	}
	drop := slices.IndexFunc([]int{0, 1}, func(arg int) bool { return rs.unread()[[2]int{pred, arg}] })
	if drop >= 0 {
		// Arguments may be unread only as a group, so all go at once.
		unread := rs.unread()
		for p := top - 1; p >= top-maxLearned; p-- {
			rs.eachLiteral(p, func(l *literal) {
				for arg := len(l.args) - 1; arg >= 0; arg-- {
					if unread[[2]int{p, arg}] {
						l.args = slices.Delete(l.args, arg, arg+1)
					}
				}
			})
		}
		return true
	}
	if slices.ContainsFunc(defs, func(r rule) bool { return r[0].args[0] != r[0].args[1] }) {
		return false
	}
	for i := range rs.list {
		for j := range rs.list[i] {
			if l := rs.list[i][j]; l.pred == pred {
				rs.list[i] = rs.list[i].equated(l.args[0], l.args[1])
			}
		}
	}
	rs.eachLiteral(pred, func(l *literal) { l.args = l.args[:1] })
	return true
}

// unread returns the arguments of helpers whose values, in every call, go
// nowhere but to another such argument of the caller's head.
func (rs *rules) unread() map[[2]int]bool {
	unread := map[[2]int]bool{}
	for _, r := range rs.list {
		for arg := range r[0].args {
			unread[[2]int{r[0].pred, arg}] = r[0].pred != top
		}
	}
	for range 2 * maxLearned {
		for _, r := range rs.list {
			r, uses := r.numbered()
			for arg, v := range r[0].args {
				if unread[[2]int{r[0].pred, arg}] {
					uses[v]--
				}
			}
			for _, l := range r[1:] {
				for arg, v := range l.args {
					if uses[v] > 1 {
						unread[[2]int{l.pred, arg}] = false
					}
				}
			}
		}
	}
	return unread
}

// unfold replaces the calls to pred by its bodies, if that makes the program no longer.
func (rs *rules) unfold(pred int) bool {
	defs := rs.defining(pred)
	if slices.ContainsFunc(defs, func(r rule) bool { return r.calls(pred) }) {
		return false
	}
	var out []rule
	for queue := slices.Clone(rs.list); len(queue) > 0; {
		r := queue[0]
		queue = queue[1:]
		switch i := slices.IndexFunc(r, func(l literal) bool { return l.pred == pred }); {
		case i > 0:
			for _, def := range defs {
				if queue = append(queue, r.resolved(i, def)); !rs.allow(queue[len(queue)-1]) {
					return false
				}
			}
		case i < 0:
			out = append(out, r)
		}
	}
	if len(slices.Concat(out...)) > len(slices.Concat(rs.list...)) {
		return false
	}
	rs.list = out
	return true
}
