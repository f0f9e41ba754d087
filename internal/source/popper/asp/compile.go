package asp

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// A rule is compiled to closures. Its literals are put in an order in which it
// is known beforehand which variables are bound, so nothing needs undoing.
type (
	// goal runs the rest of a body, and reports whether to stop looking for solutions.
	goal func(*Model) bool
	// expression gives the value of a bound term, or Unbound if its arithmetic is undefined.
	expression func(*Model) prove.Value
	// pattern matches a term with a value, and binds its free variables.
	pattern func(*Model, prove.Value) bool
)

type compiler struct {
	*Program
	place  *diag.Place
	slot   map[logic.Var]int
	bound  map[logic.Var]bool
	global map[logic.Var]bool // those that occur outside aggregates' elements
}

// compile returns the goal that adds the conclusions of a rule, or that finds a constraint broken.
func (p *Program) compile(rule Rule) goal {
	c := compiler{p, &rule.Place, map[logic.Var]int{}, map[logic.Var]bool{}, map[logic.Var]bool{}}
	for _, literal := range rule.Body {
		if isAggregate(literal) {
			literal = logic.Args(literal)[0]
		}
		for _, v := range logic.Vars(literal) {
			c.global[v] = true
		}
	}
	g := c.body(rule.Body, func() goal {
		if rule.Head == nil {
			return stop
		}
		r, atom := p.relation(rule.Pred()), c.expression(logic.New(Tuple, logic.Args(rule.Head)...))
		return func(m *Model) bool {
			m.conclude(r, atom(m), rule.Place)
			return false
		}
	})
	p.slots = max(p.slots, len(c.slot))
	return g
}

func stop(*Model) bool { return true }

func nameOf(t logic.Term) logic.Atom {
	pred, _ := logic.PredOf(t)
	return pred.Name
}

func isAggregate(t logic.Term) bool { return nameOf(t) == Count || nameOf(t) == Sum }

// IsArithmetic reports whether t is an arithmetic operation.
func IsArithmetic(t logic.Term) bool {
	c, ok := t.(*logic.Compound)
	return ok && slices.Contains([]logic.Atom{"+", "-", "*", "/", `\`, "**", "||"}, c.Name)
}

func (c *compiler) known(t logic.Term) bool {
	return !slices.ContainsFunc(logic.Vars(t), func(v logic.Var) bool { return !c.bound[v] })
}

// ready reports whether a literal can run now.
func (c *compiler) ready(literal logic.Term) bool {
	switch name, args := nameOf(literal), logic.Args(literal); {
	case isAggregate(literal):
		return !slices.ContainsFunc(logic.Vars(literal)[1:], func(v logic.Var) bool { return c.global[v] && !c.bound[v] })
	case name == Range:
		return c.known(args[1]) && c.known(args[2])
	case name == "=":
		return (c.known(args[0]) || c.known(args[1])) && c.matchable(literal)
	case isName(name):
		return c.matchable(literal)
	}
	return c.known(literal)
}

// matchable reports whether all the arithmetic in t can be worked out.
func (c *compiler) matchable(t logic.Term) bool {
	for sub := range logic.Subterms(t) {
		if IsArithmetic(sub) && !c.known(sub) {
			return false
		}
	}
	return true
}

// body compiles literals, and then what last gives. Tests go first, since they cut the search.
func (c *compiler) body(literals []logic.Term, last func() goal) goal {
	if len(literals) == 0 {
		return last()
	}
	i := slices.IndexFunc(literals, c.known)
	if i < 0 {
		i = slices.IndexFunc(literals, c.ready)
	}
	if i < 0 {
		vars := logic.Vars(logic.New(Tuple, literals...))
		c.unsafe(vars[max(0, slices.IndexFunc(vars, func(v logic.Var) bool { return !c.bound[v] && v[0] != '#' }))])
	}
	rest := func() goal { return c.body(slices.Delete(slices.Clone(literals), i, i+1), last) }
	switch name, args := nameOf(literals[i]), logic.Args(literals[i]); {
	case name == Not:
		holds, next := c.atom(args[0], func() goal { return stop }), rest()
		return func(m *Model) bool { return !holds(m) && next(m) }
	case name == Count || name == Sum:
		return c.aggregate(name, args, rest)
	case name == Range:
		return c.interval(args, rest)
	case isName(name):
		return c.atom(literals[i], rest)
	default:
		return c.comparison(name, args[0], args[1], rest)
	}
}

func (c *compiler) unsafe(v logic.Var) { panic(variableError(v, *c.place)) }

func (c *compiler) atom(t logic.Term, rest func() goal) goal {
	pred, _ := logic.PredOf(t)
	r, match, next := c.relation(pred), c.pattern(logic.New(Tuple, logic.Args(t)...)), rest()
	return func(m *Model) bool {
		atoms := m.table(r).atoms
		m.spend(len(atoms), c.place)
		for _, atom := range atoms {
			if match(m, atom) && next(m) {
				return true
			}
		}
		return false
	}
}

func (c *compiler) interval(args []logic.Term, rest func() goal) goal {
	low, high := c.expression(args[1]), c.expression(args[2])
	match, next := c.pattern(args[0]), rest()
	return func(m *Model) bool {
		from, to := low(m), high(m)
		if c.Kind(from) != prove.IntKind || c.Kind(to) != prove.IntKind {
			return false
		}
		for n := c.IntOf(from); n <= c.IntOf(to); n++ {
			if m.spend(maxSteps/maxAtoms, c.place); match(m, c.Int(n)) && next(m) {
				return true
			}
		}
		return false
	}
}

func (c *compiler) aggregate(name logic.Atom, args []logic.Term, rest func() goal) goal {
	var elements []goal
	for _, element := range args[1:] {
		outer, parts := maps.Clone(c.bound), logic.Args(element)
		elements = append(elements, c.body(parts[1:], func() goal {
			tuple := c.expression(parts[0])
			return func(m *Model) bool {
				if v := tuple(m); v != prove.Unbound {
					m.counted[len(m.counted)-1].add(v)
				}
				return false
			}
		}))
		c.bound = outer
	}
	match, next := c.pattern(args[0]), rest()
	return func(m *Model) bool {
		depth := len(m.counted)
		m.counted = slices.Grow(m.counted, 1)[:depth+1]
		m.counted[depth].clear()
		for _, element := range elements {
			element(m)
		}
		total := int64(0)
		for _, tuple := range m.counted[depth].atoms {
			if _, terms := c.Split(tuple); name == Count {
				total++
			} else if len(terms) > 0 && c.Kind(terms[0]) == prove.IntKind {
				total += c.IntOf(terms[0])
			}
		}
		m.counted = m.counted[:depth]
		return match(m, c.Int(total)) && next(m)
	}
}

func (c *compiler) comparison(op logic.Atom, a, b logic.Term, rest func() goal) goal {
	if op == "=" {
		if !c.known(a) || slices.Contains(slices.Collect(logic.Subterms(a)), logic.Term(logic.Anonymous)) {
			a, b = b, a
		}
		value := c.expression(a)
		match, next := c.pattern(b), rest()
		return func(m *Model) bool {
			v := value(m)
			return v != prove.Unbound && match(m, v) && next(m)
		}
	}
	left, right, next := c.expression(a), c.expression(b), rest()
	holds := [3]bool{op == "!=" || op[0] == '<', op == "<=" || op == ">=", op == "!=" || op[0] == '>'}
	return func(m *Model) bool {
		x, y := left(m), right(m)
		return x != prove.Unbound && y != prove.Unbound && holds[1+c.order(x, y)] && next(m)
	}
}

// order compares as clingo does: numbers, names, strings, then functions by arity, name and arguments.
func (p *Program) order(x, y prove.Value) int {
	if x == y {
		return 0
	} else if p.Kind(x) != p.Kind(y) {
		return cmp.Compare(p.Kind(x), p.Kind(y))
	}
	if a, isNumber := p.Number(x); isNumber {
		b, _ := p.Number(y)
		return cmp.Compare(a, b)
	}
	f, xs := p.Split(x)
	g, ys := p.Split(y)
	return cmp.Or(cmp.Compare(len(xs), len(ys)), cmp.Compare(p.Text(f), p.Text(g)), slices.CompareFunc(xs, ys, p.order))
}

func (c *compiler) pattern(t logic.Term) pattern {
	if t == logic.Anonymous {
		return func(*Model, prove.Value) bool { return true }
	}
	if v, ok := t.(logic.Var); ok && !c.bound[v] {
		if _, ok := c.slot[v]; !ok {
			c.slot[v] = len(c.slot)
		}
		c.bound[v] = true
		slot := c.slot[v]
		return func(m *Model, value prove.Value) bool {
			m.vars[slot] = value
			return true
		}
	}
	function, ok := t.(*logic.Compound)
	if !ok || IsArithmetic(t) {
		want := c.expression(t)
		return func(m *Model, value prove.Value) bool { return want(m) == value }
	}
	want, parts := c.Atom(string(function.Name)), make([]pattern, len(function.Args))
	for i, arg := range function.Args {
		parts[i] = c.pattern(arg)
	}
	return func(m *Model, value prove.Value) bool {
		name, args := c.Split(value)
		if name != want || len(args) != len(parts) {
			return false
		}
		for i, part := range parts {
			if !part(m, args[i]) {
				return false
			}
		}
		return true
	}
}

func (c *compiler) expression(t logic.Term) expression {
	if v, ok := t.(logic.Var); ok {
		if !c.bound[v] {
			c.unsafe(v)
		}
		slot := c.slot[v]
		return func(m *Model) prove.Value { return m.vars[slot] }
	}
	function, ok := t.(*logic.Compound)
	if !ok {
		value := c.Intern(t)
		return func(*Model) prove.Value { return value }
	}
	name, computed, parts := c.Atom(string(function.Name)), IsArithmetic(t), make([]expression, len(function.Args))
	for i, arg := range function.Args {
		parts[i] = c.expression(arg)
	}
	return func(m *Model) prove.Value {
		base := len(m.stack)
		for _, part := range parts {
			v := part(m)
			m.stack = append(m.stack, v)
		}
		args := m.stack[base:]
		m.stack = m.stack[:base]
		if slices.Contains(args, prove.Unbound) {
			return prove.Unbound
		} else if computed {
			return c.calculate(function.Name, args)
		}
		return c.Compound(name, args...)
	}
}

func (p *Program) calculate(op logic.Atom, args []prove.Value) prove.Value {
	first, last := args[0], args[len(args)-1]
	if p.Kind(first) != prove.IntKind || p.Kind(last) != prove.IntKind {
		return prove.Unbound
	}
	switch a, b := p.IntOf(first), p.IntOf(last); {
	case op == "||":
		return p.Int(max(a, -a))
	case len(args) == 1:
		return p.Int(-a)
	case op == "+":
		return p.Int(a + b)
	case op == "-":
		return p.Int(a - b)
	case op == "*":
		return p.Int(a * b)
	case op == "**":
		return p.Int(int64(math.Pow(float64(a), float64(b))))
	case b == 0:
		return prove.Unbound
	case op == "/":
		return p.Int(a / b)
	default:
		return p.Int(a % b)
	}
}
