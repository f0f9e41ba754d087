package fill

import (
	"slices"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/logic"
)

// This file turns a saved program back into a Program, which runs some thirty
// times as fast as the prover. It reads loosely, and then checks that the result
// would be saved as the very same text.

// recognise returns the Program that s is, or nil if edits have made it something else.
func (s *Saved) recognise() *Program {
	r := &reader{loops: map[logic.Atom]concat{}, ok: true}
	p := &Program{columns: s.Columns, target: s.Target}
	for _, c := range s.Clauses {
		if pred := c.Pred(); pred.Name != name {
			r.require(pred.Arity == 2)
			r.loops[pred.Name] = r.clause(c).body
		}
	}
	for _, c := range s.Clauses {
		if c.Pred() == (logic.Pred{Name: name, Arity: len(s.Columns) + 1}) {
			// A clause with no test has no cut, so Prolog would go on to the next.
			r.require(len(p.cases) == 0 || p.cases[len(p.cases)-1].when.kind != always)
			p.cases = append(p.cases, r.clause(c))
		}
	}
	if !r.ok || p.Prolog().String() != s.String() {
		return nil
	}
	return p
}

type reader struct {
	loops map[logic.Atom]concat
	ok    bool // false once something is met on which Go and Prolog might differ
}

func (r *reader) require(condition bool) { r.ok = r.ok && condition }

func textOf(t logic.Term) string {
	text, _ := t.(logic.Atom)
	return string(text)
}

func nameOf(t logic.Term) logic.Atom {
	pred, _ := logic.PredOf(t)
	return pred.Name
}

// arg returns an argument of t, or an empty atom if it has too few.
func arg(t logic.Term, i int) logic.Term {
	if args := logic.Args(t); 0 <= i && i < len(args) {
		return args[i]
	}
	return logic.Atom("")
}

func (r *reader) integer(t logic.Term, least int) int {
	n, _ := t.(logic.Int)
	r.require(logic.Int(least) <= n && n <= maxCell)
	return int(n)
}

// variable returns t if it is one. Other terms may not be map keys.
func variable(t logic.Term) logic.Var {
	v, _ := t.(logic.Var)
	return v
}

func (r *reader) clause(c logic.Clause) (b branch) {
	pieces, counts := map[logic.Var]piece{}, map[logic.Var]int{}
	head := logic.Args(c.Head)
	for i := range len(head) - 1 {
		pieces[variable(head[i])] = piece{column: i}
	}
	pieceOf := func(t logic.Term) piece {
		p, bound := pieces[variable(t)]
		if p.text = textOf(t); p.text != "" {
			return piece{text: p.text}
		}
		r.require(bound)
		p.steps = slices.Clone(p.steps)
		return p
	}
	for i, goal := range c.Body {
		in, out := arg(goal, 0), variable(arg(goal, len(logic.Args(goal))-1))
		switch name := nameOf(goal); {
		case i == 0 && len(c.Body) > 1 && nameOf(c.Body[1]) == "!":
			negated := name == `\+`
			if negated {
				goal = in
			}
			b.when = r.test(goal, negated, pieceOf(arg(goal, 0)).column)
		case name == "=":
			b.body = concat{pieceOf(arg(goal, 1))}
		case name == "atomic_list_concat":
			items, _ := logic.Items(in)
			for _, item := range items {
				b.body = append(b.body, pieceOf(item))
			}
		case name == "cell_count":
			counts[out] = pieceOf(in).column + 1
		case name == "maplist" || name == "joined": // read with the goal that lists the items
		case name != "filled" && name != "!":
			p := pieceOf(in)
			s := r.step(goal, counts)
			if (s.op == opEachMatch || s.op == opEachField) && i+2 < len(c.Body) {
				s.body, s.text, out = r.loops[nameOf(arg(c.Body[i+1], 0))], textOf(arg(c.Body[i+2], 1)), variable(arg(c.Body[i+2], 2))
			}
			r.require(s.body != nil || s.op != opEachMatch && s.op != opEachField)
			p.steps = append(p.steps, s)
			pieces[out] = p
		}
	}
	r.require(len(b.body) > 0)
	return b
}

func (r *reader) test(goal logic.Term, negated bool, column int) test {
	t := test{column: column, negated: negated, kind: testKind(max(0, slices.Index(testNames[:], nameOf(goal))))}
	switch t.kind {
	case blank:
		t.negated = !negated
	case equals:
		t.pattern.text = textOf(arg(goal, 1))
	case counts:
		t.pattern, t.n = r.pattern(arg(goal, 1)), r.integer(arg(goal, 2), 0)
	default:
		t.pattern = r.pattern(arg(goal, 1))
	}
	return t
}

func (r *reader) step(goal logic.Term, counts map[logic.Var]int) step {
	s := step{op: op(max(0, slices.Index(stepNames[:], nameOf(goal))))}
	next := 1
	if s.op < opFirst || opReplace <= s.op && s.op <= opEachField {
		s.pattern, next = r.pattern(arg(goal, 1)), 2
	}
	detail := arg(goal, next)
	items, _ := logic.Items(detail)
	switch {
	case s.op < opTrim && variable(detail) != "":
		s.nColumn = counts[variable(detail)]
	case s.op < opFirst:
		s.n = r.integer(detail, -maxCell)
	case s.op < opTrim:
		s.n = r.integer(detail, 1)
	case s.op == opReplace:
		s.text = textOf(detail)
	case s.op == opSwap:
		for _, pair := range items {
			from := textOf(arg(pair, 0))
			r.require(r.ok && slices.Equal(s.pattern.matches(from), []string{from}))
			s.swaps = append(s.swaps, swap{from, textOf(arg(pair, 1))})
		}
	case s.op == opDate:
		s.date = r.date(order(textOf(detail)), arg(goal, 2))
	case s.op == opNumber:
		s.number = r.number(logic.New("format", items...))
	}
	r.require((s.op != opInside || s.pattern.close != "") && (s.op >= opTrim || s.n != 0 || s.nColumn != 0))
	return s
}

func (r *reader) pattern(t logic.Term) (p pattern) {
	switch name := nameOf(t); name {
	case "repeats":
		p.block = repeats
	case "block":
		p.block = r.integer(arg(t, 0), 1)
	case "text":
		p.text = textOf(arg(t, 0))
	case "enclosed":
		p.text, p.close = textOf(arg(t, 0)), textOf(arg(t, 1))
		r.require(utf8.RuneCountInString(p.text) == 1 && utf8.RuneCountInString(p.close) == 1)
	default:
		p = tokenPattern(max(0, slices.IndexFunc(tokens[:], func(t token) bool { return t.name == string(name) })))
	}
	r.require(p != pattern{})
	return p
}

func (r *reader) date(o order, layout logic.Term) *dateFormat {
	f, parts := &dateFormat{order: o}, slices.Concat(o.parts()...)
	r.require(slices.Contains(orders[:], o))
	items, _ := logic.Items(layout)
	for _, item := range items {
		if i := slices.IndexFunc(parts, func(p datePart) bool { return p.name == textOf(item) }); i >= 0 {
			f.layout = append(f.layout, layoutItem{part: &parts[i]})
		} else {
			f.layout = append(f.layout, layoutItem{text: textOf(arg(item, 0))})
		}
	}
	r.require(slices.ContainsFunc(f.layout, func(item layoutItem) bool { return item.part != nil }))
	return f
}

func (r *reader) number(t logic.Term) *numberFormat {
	field := func(i int) logic.Term { return arg(arg(t, i), 0) }
	f := &numberFormat{
		readMark: textOf(field(0)), shift: r.integer(field(1), -maxDigits), decimals: r.integer(field(2), -maxDigits),
		width: r.integer(field(3), 1), group: textOf(field(4)), mark: textOf(field(5)),
	}
	switch textOf(field(2)) {
	case "all":
		f.decimals = allDecimals
	case "typed":
		f.decimals = typedDecimals
	}
	r.require(f.readMark == "." || f.readMark == ",")
	return f
}
