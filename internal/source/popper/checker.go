package popper

import (
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper/asp"
	"github.com/educe-ilp/educe/internal/task"
)

// maxArrangements bounds the orders of rules and numberings of variables tried
// for one candidate. It covers a rule with seven variables outside its head.
const maxArrangements = 5040

// checker evaluates a bias's constraints on candidates. A nil query has none.
type checker struct {
	program *asp.Program
	types   map[logic.Pred][]prove.Value // of every declared predicate, where its modes agree
	numbers [32]prove.Value

	bans     *query // those about one literal
	plain    *query // those that no arrangement of a candidate can change
	lasting  *query // the plain ones that stay broken as a candidate grows
	ordered  *query // those that depend on the order of the rules
	numbered *query // those that depend on the numbering of variables, and perhaps the order

	describers sync.Pool
}

func newChecker(program *asp.Program, bias task.Bias) *checker {
	c := &checker{program: program, types: map[logic.Pred][]prove.Value{}}
	for i := range c.numbers {
		c.numbers[i] = program.Int(int64(i))
	}
	for _, m := range slices.Concat(bias.Heads, bias.Body) {
		types, earlier := make([]prove.Value, m.Arity), c.types[m.Pred]
		for i, arg := range m.Args {
			if t := program.Atom(arg.Type); arg.Type != "" && (earlier == nil || earlier[i] == t) {
				types[i] = t
			}
		}
		c.types[m.Pred] = types
	}
	c.describers.New = func() any { return &describer{checker: c, model: program.NewModel()} }
	return c
}

func (c *checker) violates(q *query, rules []task.Rule) bool {
	d := c.describers.Get().(*describer)
	defer c.describers.Put(d)
	return d.violates(q, rules)
}

func (c *checker) banned(l task.Literal) bool {
	return c.violates(c.bans, []task.Rule{{Body: []task.Literal{l}}})
}

// Hopeless implements task.Checker.
func (c *checker) Hopeless(rules []task.Rule) bool { return c.violates(c.lasting, rules) }

// Allows implements task.Checker.
func (c *checker) Allows(rules []task.Rule) bool {
	if c.violates(c.plain, rules) {
		return false
	} else if c.ordered == nil && c.numbered == nil {
		return true
	}
	rules = slices.Clone(rules)
	tries, allowed := 0, false
	permute(rules, func() bool {
		if tries++; c.violates(c.ordered, rules) {
			return tries >= maxArrangements
		}
		return renumber(rules, func() bool {
			tries++
			allowed = !c.violates(c.numbered, rules)
			return allowed || tries >= maxArrangements || c.numbered == nil
		})
	})
	return allowed
}

// permute calls visit with items in each order, the given one first, until it returns true.
func permute[T any](items []T, visit func() bool) bool {
	if len(items) <= 1 {
		return visit()
	}
	for i := range items {
		items[0], items[i] = items[i], items[0]
		done := permute(items[1:], visit)
		items[0], items[i] = items[i], items[0]
		if done {
			return true
		}
	}
	return false
}

// renumber calls visit with each numbering of the variables outside the heads, until it returns true.
func renumber(rules []task.Rule, visit func() bool) bool {
	if len(rules) == 0 {
		return visit()
	}
	first, given := len(rules[0].Head.Vars), rules[0].Body
	defer func() { rules[0].Body = given }()
	rules[0].Body = slices.Clone(given)
	var numbers []int
	for i, l := range given {
		rules[0].Body[i].Vars = slices.Clone(l.Vars)
		for _, v := range l.Vars {
			for first+len(numbers) <= v {
				numbers = append(numbers, first+len(numbers))
			}
		}
	}
	return permute(numbers, func() bool {
		for i, l := range given {
			for j, v := range l.Vars {
				if v >= first {
					rules[0].Body[i].Vars[j] = numbers[v-first]
				}
			}
		}
		return renumber(rules[1:], visit)
	})
}
