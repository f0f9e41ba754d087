package logic

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/diag"
)

// Conjuncts returns the goals that commas join in t.
func Conjuncts(t Term) []Term {
	var goals []Term
	for {
		pair, ok := Match(t, ",", 2)
		if !ok {
			return append(goals, t)
		}
		goals, t = append(goals, Conjuncts(pair[0])...), pair[1]
	}
}

// Conjunction joins goals with commas. With none it is true.
func Conjunction(goals ...Term) Term {
	if len(goals) == 0 {
		return Atom("true")
	}
	t := goals[len(goals)-1]
	for _, goal := range slices.Backward(goals[:len(goals)-1]) {
		t = New(",", goal, t)
	}
	return t
}

// Unqualified returns t without the module names before it. educe has one namespace.
func Unqualified(t Term) Term {
	for {
		pair, ok := Match(t, ":", 2)
		if !ok {
			return t
		}
		if _, isModule := pair[0].(Atom); !isModule {
			return t
		}
		t = pair[1]
	}
}

// Subterms yields t and all the terms within it, outermost first and left to right.
func Subterms(t Term) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		for stack := []Term{t}; len(stack) > 0; {
			top := stack[len(stack)-1]
			if !yield(top) {
				return
			}
			stack = stack[:len(stack)-1]
			for _, arg := range slices.Backward(Args(top)) {
				stack = append(stack, arg)
			}
		}
	}
}

// Vars lists the named variables of t, with repeats.
func Vars(t Term) []Var {
	var vars []Var
	for sub := range Subterms(t) {
		if v, ok := sub.(Var); ok && v != Anonymous {
			vars = append(vars, v)
		}
	}
	return vars
}

// IsVar reports whether t is a variable, named or not.
func IsVar(t Term) bool {
	_, ok := t.(Var)
	return ok
}

// Directive returns the goal of t, if t is a directive.
func Directive(t Term) (Term, bool) {
	if c, ok := t.(*Compound); ok && len(c.Args) == 1 && (c.Name == ":-" || c.Name == "?-") {
		return c.Args[0], true
	}
	return nil, false
}

// ClauseOf returns the clause that a fact, a rule or a grammar rule stands for.
func ClauseOf(t Term, at diag.Place) (Clause, error) {
	t = Unqualified(t)
	c := Clause{Head: t, Place: at}
	if rule, ok := Match(t, "-->", 2); ok {
		c.Head, c.Body = translateGrammarRule(rule[0], rule[1])
	} else if rule, ok := Match(t, ":-", 2); ok {
		c.Head = rule[0]
		if rule[1] != Atom("true") {
			c.Body = Conjuncts(rule[1])
		}
	}
	c.Head = Unqualified(c.Head)
	if v, ok := c.Head.(Var); ok {
		return c, diag.At(at, "%s is a variable, so it cannot be a fact or the head of a rule; start it in lower case", v)
	}
	switch p, ok := PredOf(c.Head); {
	case p == Pred{",", 2}:
		return c, diag.At(at, "a comma joins two facts; end each with a full stop")
	case p == Pred{"=>", 2}:
		return c, diag.At(at, "rules written with => are not supported; use :- and a cut")
	case !ok || slices.Contains([]Pred{{Cons, 2}, {":-", 1}, {"?-", 1}, {":-", 2}, {"-->", 2}}, p):
		return c, diag.At(at, "%.40s cannot be a fact or the head of a rule", Format(c.Head))
	}
	for _, goal := range c.Body {
		_, isVar := goal.(Var)
		if _, ok := PredOf(goal); !ok && !isVar {
			return c, diag.At(at, "%.40s cannot be a goal", Format(goal))
		}
	}
	return c, nil
}

// Term returns c as one term.
func (c Clause) Term() Term {
	if len(c.Body) == 0 {
		return c.Head
	}
	return New(":-", c.Head, Conjunction(c.Body...))
}

// String writes c on one line, with its full stop. A variable that occurs once is written _.
func (c Clause) String() string { return c.format(Style{}, " ") }

// format writes c with gap before each goal.
func (c Clause) format(style Style, gap string) string {
	w := writer{Style: style}
	w.Quoted, w.Spaced, w.rename = true, true, c.varNames()
	w.operand(c.Head, argPriority)
	joint := " :-"
	for _, goal := range c.Body {
		w.put(joint + gap)
		w.operand(goal, argPriority)
		joint = ","
	}
	w.token(".")
	return string(w.out)
}

// varNames returns the name under which to write each variable: its own, where
// Prolog would read that back as a variable and without a warning.
func (c Clause) varNames() func(Var) Var {
	uses := map[Var]int{}
	for t := range Subterms(c.Term()) {
		if v, ok := t.(Var); ok {
			uses[v]++
		}
	}
	renamed, fresh := map[Var]Var{}, 0
	return func(v Var) Var {
		if uses[v] == 1 || v == Anonymous {
			return Anonymous
		}
		first, _ := utf8.DecodeRuneInString(string(v))
		if first != '_' && startsVar(first) && all(string(v), isAlphanumeric) {
			return v
		}
		for ; renamed[v] == ""; fresh++ {
			if name := VarName(fresh); uses[name] == 0 {
				renamed[v] = name
			}
		}
		return renamed[v]
	}
}

// VarName returns the nth of A to Z, A1 to Z1 and so on, counting from 0.
func VarName(n int) Var {
	const letters = 26
	return Var(string(rune('A'+n%letters)) + strings.TrimPrefix(strconv.Itoa(n/letters), "0"))
}

// Indicator returns the predicate that Name/Arity or Name//Arity names.
func Indicator(t Term) (Pred, bool) {
	c, ok := Unqualified(t).(*Compound)
	if !ok || len(c.Args) != 2 || c.Name != "/" && c.Name != "//" {
		return Pred{}, false
	}
	name, isAtom := Unqualified(c.Args[0]).(Atom)
	arity, isInt := c.Args[1].(Int)
	if !isAtom || !isInt || arity < 0 || arity > MaxArity {
		return Pred{}, false
	}
	if c.Name == "//" {
		arity += 2
	}
	return Pred{name, int(arity)}, true
}

// MaxArity bounds the arguments of a declared predicate.
const MaxArity = 1024

// Term returns Name/Arity.
func (p Pred) Term() Term { return New("/", p.Name, Int(p.Arity)) }

// Indicators returns the predicates that the argument of a directive such as
// table or dynamic names, in a list or between commas. It drops "as" options.
func Indicators(t Term, at diag.Place) ([]Pred, error) {
	if p, ok := Indicator(t); ok {
		return []Pred{p}, nil
	}
	parts, ok := Items(t)
	if pair, isAs := Match(t, "as", 2); isAs {
		parts, ok = pair[:1], true
	} else if pair, isComma := Match(t, ",", 2); isComma {
		parts, ok = pair, true
	}
	if !ok {
		return nil, diag.At(at, "expected name/arity, found %.40s", Format(t))
	}
	var preds []Pred
	for _, part := range parts {
		more, err := Indicators(part, at)
		if err != nil {
			return nil, err
		}
		preds = append(preds, more...)
	}
	return preds, nil
}

// Substitute returns t with each variable that has a value replaced by it.
func Substitute[T Term](t Term, values map[Var]T) Term {
	switch t := t.(type) {
	case Var:
		if value, ok := values[t]; ok {
			return value
		}
	case *Compound:
		args := make([]Term, len(t.Args))
		for i, arg := range t.Args {
			args[i] = Substitute(arg, values)
		}
		return New(t.Name, args...)
	}
	return t
}
