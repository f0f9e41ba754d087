package asp

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// maxExpansion bounds the terms that pools and constants may add to a file.
const maxExpansion = 2_000_000

// expander rewrites rules so that they hold no #const name, pool or interval.
type expander struct {
	*parser
	place  diag.Place
	work   int
	ranges []logic.Term // for the intervals met in the current rule or element
}

func (p *parser) expand() []Rule {
	if !p.expands {
		return p.rules
	}
	e := expander{parser: p}
	rules := make([]Rule, 0, len(p.rules))
	for _, rule := range p.rules {
		e.place, e.ranges = rule.Place, nil
		parts := rule.Body
		if rule.Head != nil {
			parts = append([]logic.Term{rule.Head}, parts...)
		}
		for _, parts := range e.product(parts, 0) {
			if rule.Head != nil {
				rule.Head, parts = parts[0], parts[1:]
			}
			rule.Body = slices.Concat(parts, e.ranges)
			rules = append(rules, rule)
		}
	}
	return rules
}

// product returns each way to take one choice for every term.
func (e *expander) product(terms []logic.Term, depth int) [][]logic.Term {
	rows := [][]logic.Term{make([]logic.Term, 0, len(terms))}
	for _, t := range terms {
		choices, before := e.choices(t, depth), len(rows)
		for _, choice := range choices[1:] {
			e.spend(before * len(terms))
			for _, row := range rows[:before] {
				rows = append(rows, append(slices.Clone(row), choice))
			}
		}
		for i := range before {
			rows[i] = append(rows[i], choices[0])
		}
	}
	return rows
}

func (e *expander) spend(work int) {
	if e.work += work; e.work > maxExpansion {
		panic(diag.At(e.place, "pools and constants expand to more than %d terms", maxExpansion))
	}
}

// choices returns the terms that t stands for. Depth 0 is a literal, which no constant replaces.
func (e *expander) choices(t logic.Term, depth int) []logic.Term {
	if name, ok := t.(logic.Atom); ok && depth > 0 && e.consts[name] != nil {
		if e.spend(1); depth > 2*maxDepth {
			panic(diag.At(e.place, "the constant %s is defined by itself", name))
		}
		return e.choices(e.consts[name], depth+1)
	}
	c, ok := t.(*logic.Compound)
	if !ok {
		return []logic.Term{t}
	}
	var all []logic.Term
	switch c.Name {
	case pool:
		for _, arg := range c.Args {
			all = append(all, e.choices(arg, depth)...)
		}
	case Count, Sum:
		args, outer := []logic.Term{c.Args[0]}, e.ranges
		for _, element := range c.Args[1:] {
			e.ranges = nil
			for _, parts := range e.product(logic.Args(element), 0) {
				args = append(args, logic.New(Element, slices.Concat(parts, e.ranges)...))
			}
		}
		all, e.ranges = []logic.Term{logic.New(c.Name, args...)}, outer
	case "..":
		for _, bounds := range e.product(c.Args, depth+1) {
			v := e.fresh()
			all, e.ranges = append(all, v), append(e.ranges, logic.New(Range, v, bounds[0], bounds[1]))
		}
	default:
		if c.Name != Not {
			depth++
		}
		for _, args := range e.product(c.Args, depth) {
			all = append(all, logic.New(c.Name, args...))
		}
	}
	return all
}
