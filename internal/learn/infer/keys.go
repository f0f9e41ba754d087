package infer

// Examples are often numbered, and their numbers then collide with every other
// small integer in the task. A key is told from a quantity by its role: it
// stands first in several relations, each of which describes most examples.

import (
	"maps"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// shared counts the values of c that other has too.
func (c *column) shared(other *column) (n int) {
	for _, v := range c.values {
		if other.counts[v] > 0 {
			n++
		}
	}
	return n
}

// likeness is the share of the values in either column that are in both.
func (c *column) likeness(other *column) float64 {
	both := c.shared(other)
	return float64(both) / float64(max(1, len(c.values)+len(other.values)-both))
}

// findKeys gives a type of its own to each argument of a target that numbers the examples, and to the facts about them.
func (t *typer) findKeys(stored []place) {
	for _, head := range stored {
		ids := t.column(head)
		if !t.isHead(head.Pred) || t.of[head] != nil || len(ids.values) < 4 || t.sortOf(ids.values[0]) != number {
			continue
		}
		holds := func(at place) bool {
			return 3*ids.shared(t.column(at)) >= 2*len(ids.values) && len(t.column(at).values) <= 4*len(ids.values)
		}
		described := func(p logic.Pred) bool {
			for arg := 1; arg < p.Arity; arg++ {
				if holds(place{p, arg}) {
					return false
				}
			}
			return p.Arity > 1
		}
		keys := slices.DeleteFunc(slices.Clone(stored), func(at place) bool {
			return at.arg > 0 || t.isHead(at.Pred) || !holds(at) || !described(at.Pred)
		})
		if len(keys) < 2 || slices.ContainsFunc(keys, func(at place) bool { return t.of[at] != nil && !t.of[at].key }) {
			continue
		}
		c := t.of[keys[0]]
		if c == nil {
			c = t.merge(nil, head)
		}
		c.key = true
		for _, at := range append(keys, head) {
			t.join(at, c)
		}
	}
}

// findEntities gives a type of its own to the numbers of things that a relation gives one name each, as in region(7, asia).
func (t *typer) findEntities(stored []place) {
	for _, at := range stored {
		ids := t.column(at)
		if at.arg > 0 || at.Arity < 2 || t.isHead(at.Pred) || t.of[at] != nil || len(ids.values) <= fewValues || len(ids.values) < ids.rows {
			continue
		}
		if t.sortOf(ids.values[0]) == number && t.sortOf(t.column(place{at.Pred, 1}).values[0]).kind == prove.AtomKind {
			c := t.merge(slices.DeleteFunc(t.matches(at), func(c *cluster) bool { return !c.key }), at)
			c.key = true
			t.join(at, c)
		}
	}
}

// apartFromKeys takes out of matches the keys with which the column at a place only collides.
// A column refers to keys if it has hardly any other value, and is no more like another
// type. If it has only some of the lowest, it may as well be a quantity, and gets both types.
func (t *typer) apartFromKeys(at place, matches []*cluster) []*cluster {
	values, all := t.column(at), slices.Clone(matches)
	if at.Arity == 1 && !t.isHead(at.Pred) {
		return slices.DeleteFunc(matches, func(c *cluster) bool {
			return c.key && slices.ContainsFunc(all, func(other *cluster) bool {
				return !other.key && values.shared(&other.column) == len(values.values) && (len(values.values) == 1 || values.likeness(&other.column) >= 0.5)
			})
		})
	}
	for _, c := range all {
		like := values.likeness(&c.column)
		closer := func(other *cluster) bool { return values.likeness(&other.column) > like }
		if c.key && (like >= 0.75 || 10*values.shared(&c.column) >= 9*len(values.values)) && !slices.ContainsFunc(all, closer) {
			if like >= 0.75 || at.arg == 0 || t.isHead(at.Pred) || slices.ContainsFunc(values.values, func(v prove.Value) bool {
				return t.sortOf(v) != number || t.number(v) > c.lo+0.6*(c.hi-c.lo)
			}) {
				return []*cluster{c}
			}
			t.also[at] = c
		}
	}
	return slices.DeleteFunc(matches, func(c *cluster) bool { return c.key })
}

// fewestSeparate is the examples from which a value that many of them share can be told from one that links a few.
const fewestSeparate = 20

// separateExamples allows a rule just one variable of the type that names the
// examples, where facts give them only categories. A second could only be reached
// through a category, and would say no more than a constant does.
func (t *typer) separateExamples() {
	for _, head := range t.Bias.Heads {
		for i, arg := range head.Args {
			c := t.of[place{head.Pred, i}]
			if c == nil || c.root().declared || len(t.column(place{head.Pred, i}).values) < fewestSeparate ||
				slices.ContainsFunc(t.modes(), func(m task.Mode) bool { return t.links(m, arg.Type) }) {
				continue
			}
			limits := map[string]int{arg.Type: 1}
			maps.Copy(limits, t.Bias.Constraints.MaxOfType)
			t.Bias.Constraints.MaxOfType = limits
		}
	}
}

// links reports whether m may lead from one thing of a type to another, other than through a category.
func (t *typer) links(m task.Mode, label string) bool {
	at := slices.IndexFunc(m.Args, func(a task.Arg) bool { return a.Type == label || a.Type == "" })
	if at < 0 {
		return false
	}
	for i, arg := range m.Args {
		if arg.Type == "" || i != at && (arg.Type == label || len(t.column(place{m.Pred, i}).values) > fewValues) {
			return true
		}
	}
	return t.facts(m.Pred) == nil && !t.isHead(m.Pred)
}
