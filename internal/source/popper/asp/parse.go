// Package asp reads and evaluates the part of clingo's answer set language that
// bias files use: facts, stratified rules and constraints, with tuples, pools,
// intervals, arithmetic, #count and #sum.
package asp

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// The names of the language's own constructs, in the terms of a parsed Rule.
// Comparisons are named =, !=, <, <=, > and >=, and arithmetic by its operators.
const (
	Tuple   logic.Atom = "()"
	Not     logic.Atom = "#not"     // (Atom)
	Count   logic.Atom = "#count"   // (Result, Element...)
	Sum     logic.Atom = "#sum"     // (Result, Element...)
	Element logic.Atom = "#element" // (Tuple, Literal...)
	Range   logic.Atom = "#range"   // (Variable, Low, High)
	pool    logic.Atom = "#pool"    // (Choice...), which parsing expands
)

// Rule is a fact, a rule or, with a nil Head, a constraint.
type Rule = logic.Clause

const (
	maxDepth    = 200  // of terms
	maxLiterals = 1000 // in a body
)

type parser struct {
	scanner
	token    token
	depth    int
	vars     int // made so far
	consts   map[logic.Atom]logic.Term
	expands  bool // whether there is a constant, a pool or an interval
	rules    []Rule
	warnings []diag.Message
}

// unsupported unwinds from a construct that is valid, but that we cannot honour.
type unsupported string

// Parse returns the statements of text, and a warning for each that it had to leave out.
func Parse(file, text string) (rules []Rule, warnings []diag.Message, err error) {
	defer catch(&err)
	p := parser{consts: map[logic.Atom]logic.Term{}, rules: make([]Rule, 0, strings.Count(text, ".\n"))}
	p.scanner = scanner{strings.TrimPrefix(text, "\uFEFF"), diag.Place{File: file, Line: 1, Column: 1}}
	for p.advance(); p.token.kind != eofToken; {
		p.statement()
	}
	return p.expand(), p.warnings, nil
}

// catch turns a panic with a diag.Message into an error.
func catch(err *error) {
	if p := recover(); p != nil {
		message, ok := p.(diag.Message)
		if !ok {
			panic(p)
		}
		*err = message
	}
}

func (p *parser) advance() token {
	t := p.token
	p.token = p.scan()
	return t
}

func (p *parser) is(symbols ...string) bool {
	return p.token.kind == symbolToken && slices.Contains(symbols, p.token.text)
}

func (p *parser) accept(symbols ...string) bool {
	found := p.is(symbols...)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol, what string) {
	if !p.accept(symbol) {
		p.expected(what)
	}
}

func (p *parser) expected(what string) {
	if p.token.kind == eofToken {
		fail(p.token.at, "expected %s, found the end of the file", what)
	}
	fail(p.token.at, "expected %s, found %.30s", what, p.token.text)
}

func (p *parser) fresh() logic.Var {
	p.vars++
	return logic.Var("#" + strconv.Itoa(p.vars))
}

func (p *parser) skipStatement() {
	for p.token.kind != eofToken && !p.accept(".") {
		p.advance()
	}
	if p.is("[") { // the weight of a weak constraint
		for p.token.kind != eofToken && !p.accept("]") {
			p.advance()
		}
	}
}

func (p *parser) statement() {
	rule := Rule{Place: p.token.at}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unsupported:
			p.warnings = append(p.warnings, diag.At(rule.Place, "ignoring this statement: %s is not supported", cause))
			p.skipStatement()
		default:
			panic(cause)
		}
	}()
	p.depth = 0
	switch {
	case p.accept("#show", "#defined"):
		p.skipStatement()
		return
	case p.accept("#const"):
		name := p.advance().text
		p.expect("=", "=")
		p.consts[logic.Atom(name)], p.expands = p.term(), true
		p.expect(".", "a full stop")
		return
	case p.is(":~"):
		panic(unsupported("a weak constraint"))
	case !p.is(":-"):
		rule.Head = p.head()
	}
	if p.accept(":-") {
		rule.Body = p.literals(",", ";")
	}
	if p.is(":") {
		panic(unsupported("a conditional literal"))
	}
	p.expect(".", "a full stop")
	p.rules = append(p.rules, rule)
}

func (p *parser) head() logic.Term {
	at := p.token.at
	head := p.term()
	if p.is("{", "<=", "<", "=", "#count") {
		panic(unsupported("a choice rule"))
	} else if p.is(";", "|") {
		panic(unsupported("a disjunction"))
	}
	return atom(head, at)
}

// atom returns t, which must be able to stand as one.
func atom(t logic.Term, at diag.Place) logic.Term {
	pred, ok := logic.PredOf(t)
	if pred == (logic.Pred{Name: "-", Arity: 1}) {
		panic(unsupported("classical negation"))
	}
	if pred.Name == pool {
		for _, choice := range logic.Args(t) {
			atom(choice, at)
		}
	} else if !ok || !isName(pred.Name) {
		fail(at, "expected a predicate, found %.30s", logic.Format(t))
	}
	return t
}

func isName(name logic.Atom) bool {
	first, _ := utf8.DecodeRuneInString(string(name))
	return inWord(first)
}

func (p *parser) literals(separators ...string) []logic.Term {
	body := p.literal()
	for p.accept(separators...) {
		if body = append(body, p.literal()...); len(body) > maxLiterals {
			fail(p.token.at, "this body has more than %d literals", maxLiterals)
		}
	}
	return body
}

// comparison takes a comparison's operator, if one is next, and returns it or its opposite.
func (p *parser) comparison(negated bool) (logic.Atom, bool) {
	written := []string{"=", "==", "!=", "<>", "<", "<=", ">", ">="}
	if !p.is(written...) {
		return "", false
	}
	meant := []logic.Atom{"=", "=", "!=", "!=", "<", "<=", ">", ">="}
	if negated {
		meant = []logic.Atom{"!=", "!=", "=", "=", ">=", ">", "<=", "<"}
	}
	return meant[slices.Index(written, p.advance().text)], true
}

// literal reads one literal. An aggregate becomes several: itself, then a comparison for each bound.
func (p *parser) literal() []logic.Term {
	negated := false
	for p.accept("not") {
		negated = !negated
	}
	if p.is("#count", "#sum") {
		return p.aggregate("", nil, negated)
	}
	at, left := p.token.at, p.term()
	op, compares := p.comparison(negated)
	switch {
	case p.is("#count", "#sum") && !compares && negated:
		return p.aggregate(">", left, negated)
	case p.is("#count", "#sum") && !compares:
		return p.aggregate("<=", left, negated)
	case p.is("#count", "#sum"):
		return p.aggregate(op, left, negated)
	case p.is("{"):
		panic(unsupported("a set in braces without #count"))
	case compares:
		return []logic.Term{logic.New(op, left, p.term())}
	case negated:
		return []logic.Term{logic.New(Not, atom(left, at))}
	}
	return []logic.Term{atom(left, at)}
}

func (p *parser) aggregate(op logic.Atom, left logic.Term, negated bool) []logic.Term {
	p.descend()
	name, result := logic.Atom(p.advance().text), p.fresh()
	args := []logic.Term{result}
	p.expect("{", "{")
	for more := !p.is("}"); more; more = p.accept(";") {
		terms, _ := p.arguments()
		element := []logic.Term{logic.New(Tuple, terms...)}
		if p.accept(":") {
			element = append(element, p.literals(",")...)
		}
		args = append(args, logic.New(Element, element...))
	}
	p.expect("}", "a closing }")
	literals := []logic.Term{logic.New(name, args...)}
	if left != nil {
		literals = append(literals, logic.New(op, left, result))
	}
	op, bounded := p.comparison(negated)
	if !bounded && (p.token.kind == numberToken || p.token.kind == varToken) {
		op, bounded = "<=", true
		if negated {
			op = ">"
		}
	}
	if bounded && left != nil && negated {
		panic(unsupported("a negated aggregate with two bounds"))
	} else if bounded {
		literals = append(literals, logic.New(op, result, p.term()))
	}
	p.depth--
	return literals
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		fail(p.token.at, "this term is nested more than %d deep", maxDepth)
	}
}

func (p *parser) term() logic.Term { return p.operation(1) }

// binding returns how tightly the current token binds as an infix operator, or 0.
func (p *parser) binding() int {
	if p.token.kind != symbolToken {
		return 0
	}
	switch p.token.text {
	case "..":
		p.expands = true
		return 1
	case "+", "-":
		return 2
	case "*", "/", `\`:
		return 3
	case "**":
		return 4
	case "&", "?", "^":
		panic(unsupported("bitwise arithmetic"))
	}
	return 0
}

func (p *parser) operation(least int) logic.Term {
	outer := p.depth
	left := p.primary()
	for level := p.binding(); level >= least; level = p.binding() {
		op := logic.Atom(p.advance().text)
		if op != "**" {
			level++
		}
		p.descend()
		left = logic.New(op, left, p.operation(level))
	}
	p.depth = outer
	return left
}

func (p *parser) primary() logic.Term {
	p.descend()
	switch t := p.token; {
	case t.kind == numberToken && len(t.text) == 1:
		return logic.Int(p.advance().text[0] - '0')
	case t.kind == numberToken || t.kind == quotedToken:
		value, err := logic.ParseTerm(p.advance().text)
		if err != nil {
			fail(t.at, "cannot read %.30s", t.text)
		}
		return value
	case t.kind == varToken:
		if p.advance(); p.is("(") {
			panic(variableError(logic.Var(t.text), t.at))
		}
		return logic.Var(t.text)
	case t.kind == nameToken:
		if p.advance(); p.accept("(") {
			return p.bracketed(logic.Atom(t.text))
		}
		return logic.Atom(t.text)
	case p.accept("("):
		return p.bracketed(Tuple)
	case p.accept("["):
		items, _ := p.arguments()
		p.expect("]", "a comma or a closing ]")
		return logic.New(Tuple, items...)
	case p.accept("-"):
		operand := p.primary()
		if n, ok := operand.(logic.Int); ok {
			return -n
		}
		return logic.New("-", operand)
	case p.accept("|"):
		operand := p.term()
		p.expect("|", "a closing |")
		return logic.New("||", operand)
	case p.is("{"):
		panic(unsupported("a choice rule"))
	case p.is("@", "&", "~") || strings.HasPrefix(t.text, "#"):
		panic(unsupported(t.text))
	}
	p.expected("a term")
	return nil
}

// arguments reads terms between commas, and reports whether a comma followed the last.
func (p *parser) arguments() (args []logic.Term, trailing bool) {
	for !p.is(")", "]", ";", ":") {
		args = append(args, p.term())
		if trailing = p.accept(","); !trailing {
			break
		}
	}
	return args, trailing
}

// bracketed reads the rest of a function or a tuple. Semicolons part the choices of a pool.
func (p *parser) bracketed(name logic.Atom) logic.Term {
	var choices []logic.Term
	for more := true; more; more = p.accept(";") {
		if args, trailing := p.arguments(); name == Tuple && len(args) == 1 && !trailing {
			choices = append(choices, args[0])
		} else {
			choices = append(choices, logic.New(name, args...))
		}
	}
	p.expect(")", "a comma or a closing bracket")
	if len(choices) == 1 {
		return choices[0]
	}
	p.expands = true
	return logic.New(pool, choices...)
}

func variableError(v logic.Var, at diag.Place) diag.Message {
	return diag.At(at, "%s starts with a capital, so it is a variable, and nothing gives it a value; if it is a name, write it in lower case, as the other files must", v)
}
