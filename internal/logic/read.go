package logic

import (
	"io"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/diag"
)

// MaxFileBytes bounds a file of Prolog text.
const MaxFileBytes = 1 << 30

// MaxDepth bounds how deeply brackets and operators nest in one term. A list's length does not count.
const MaxDepth = 10_000

// maxVars bounds the named variables of one term, since later stages look each up among the others.
const maxVars = 10_000

// Reader reads the terms of a Prolog text one at a time, by operator precedence.
type Reader struct {
	// Syntax may be changed between terms, or shared with the reader of an included file.
	Syntax *Syntax

	text  string
	pos   int   // where scanning goes on
	token token // the first that is not yet parsed
	last  token // the one before it
	depth int
	vars  []string // each use of one in this term
	// longQuote is where the term's first quote that spans lines opens, or -1.
	// It is the likely cause of any error after it.
	longQuote int
	comment   func(offset int, line string) // if set, sees each line comment

	start   diag.Place
	place   diag.Place // of the offset placeAt, from which the next place is counted
	placeAt int
}

// NewReader returns a reader of text. Its messages name file.
func NewReader(file, text string) *Reader {
	return NewReaderAt(diag.Place{File: file, Line: 1, Column: 1}, text)
}

// NewReaderAt returns a reader of text that starts at some place within a file.
func NewReaderAt(start diag.Place, text string) *Reader {
	return &Reader{Syntax: &Syntax{}, text: strings.TrimPrefix(text, "\uFEFF"), start: start, place: start}
}

// Rest returns the text after the last term read.
func (r *Reader) Rest() string { return r.text[r.pos:] }

// Skip passes over the first n bytes of Rest, which the caller has read by other means.
func (r *Reader) Skip(n int) { r.pos += n }

// Place returns where Rest starts.
func (r *Reader) Place() diag.Place { return r.placeOf(r.pos) }

// placeOf takes time in proportion to the distance from the last offset asked for.
func (r *Reader) placeOf(offset int) diag.Place {
	if offset < r.placeAt {
		r.placeAt, r.place = 0, r.start
	}
	passed := r.text[r.placeAt:offset]
	if i := strings.LastIndexByte(passed, '\n'); i >= 0 {
		r.place.Line += strings.Count(passed, "\n")
		r.place.Column, passed = 1, passed[i+1:]
	}
	r.place.Column += utf8.RuneCountInString(passed)
	r.placeAt = offset
	return r.place
}

// Next reads a term and its full stop. It returns io.EOF at the end of the text;
// any other error is a diag.Message, after which the reader is spent.
func (r *Reader) Next() (Term, diag.Place, error) { return r.next(false) }

func (r *Reader) next(stopOptional bool) (t Term, at diag.Place, err error) {
	defer func() {
		if p := recover(); p != nil {
			message, ok := p.(diag.Message)
			if !ok {
				panic(p)
			}
			t, err = nil, message
		}
	}()
	r.depth, r.longQuote, r.vars = 0, -1, r.vars[:0]
	r.token = r.scan()
	r.last = token{start: r.token.start, end: r.token.start}
	at = r.placeOf(r.token.start)
	if r.token.kind == eofToken {
		return nil, at, io.EOF
	}
	t = r.term(maxPriority, false)
	if r.token.kind != endToken && (r.token.kind != eofToken || !stopOptional) {
		r.expected("a full stop")
	}
	if len(r.vars) > maxVars && len(slices.Compact(slices.Sorted(slices.Values(r.vars)))) > maxVars {
		return nil, at, diag.At(at, "this clause has more than %d variables", maxVars)
	}
	return t, at, nil
}

// ParseTerm reads the one term in text. The full stop is optional.
func ParseTerm(text string) (Term, error) { return NewReader("", text).Only() }

// Only reads the one term that is left. The full stop is optional.
func (r *Reader) Only() (Term, error) {
	t, at, err := r.next(true)
	if err == io.EOF {
		return nil, diag.At(at, "syntax error: expected a term")
	} else if err != nil {
		return nil, err
	}
	if _, at, err := r.next(true); err != io.EOF {
		return nil, diag.At(at, "syntax error: expected nothing after the full stop")
	}
	return t, nil
}

// fail unwinds to next with a syntax error at offset.
func (r *Reader) fail(offset int, format string, args ...any) {
	if r.longQuote >= 0 {
		offset, format, args = r.longQuote, unclosedQuote, nil
	}
	panic(diag.At(r.placeOf(offset), "syntax error: "+format, args...))
}

// expected fails because the current token is not what should come next.
func (r *Reader) expected(what string) {
	const shown = 30 // characters of the token
	t, last := r.token, r.last
	switch {
	case t.kind == eofToken:
		r.fail(last.end, "expected %s, found the end of the text", what)
	case t.kind == endToken:
		r.fail(t.start, "expected %s, found a full stop", what)
	case last.kind == nameToken && (last.text == "#" || last.text == "//"):
		r.fail(last.start, "a comment starts with %%, not %s", last.text)
	case t.is("(") && last.kind == varToken:
		r.fail(last.start, "%s is a variable, so it cannot name a predicate; start it in lower case or write '%[1]s'", last.text)
	case t.is("(") && last.kind == nameToken:
		r.fail(last.end, "remove the space between %s and its opening bracket", last.text)
	case t.kind == nameToken && r.Syntax.op(Atom(t.text), infix).priority > 0:
		r.fail(t.start, "the priority of %s clashes with the operator before it; add brackets", t.text)
	case strings.Contains(r.text[last.end:t.start], "\n"):
		r.fail(last.end, "expected %s at the end of this line", what)
	}
	r.fail(t.start, "expected %s, found %.*s", what, shown, r.text[t.start:t.end])
}

func (r *Reader) advance() token {
	r.last = r.token
	r.token = r.scan()
	return r.last
}

func (r *Reader) accept(punct string) bool {
	found := r.token.is(punct)
	if found {
		r.advance()
	}
	return found
}

func (r *Reader) expect(punct, what string) {
	if !r.accept(punct) {
		r.expected(what)
	}
}

func (r *Reader) descend() {
	if r.depth++; r.depth > MaxDepth {
		r.fail(r.token.start, "this term is nested more than %d deep", MaxDepth)
	}
}

// term reads a term of at most this priority. In an argument or a list item, a comma or a bar ends it.
func (r *Reader) term(limit int, inArg bool) Term {
	outer := r.depth
	r.descend()
	left, priority := r.primary(limit, inArg)
	for r.token.kind == nameToken || !inArg && (r.token.is(",") || r.token.is("|")) {
		name := Atom(r.token.text)
		fits := func(o op) bool { return o.priority > 0 && o.priority <= limit && priority <= o.left }
		in, post := r.Syntax.op(name, infix), r.Syntax.op(name, postfix)
		if !fits(in) && !fits(post) {
			break
		}
		r.advance()
		if fits(in) && (!fits(post) || r.startsOperand()) {
			left, priority = New(name, left, r.term(in.right, inArg)), in.priority
		} else {
			left, priority = New(name, left), post.priority
		}
		r.descend()
	}
	r.depth = outer
	return left
}

// startsOperand reports whether the current token begins the operand of an operator before it.
func (r *Reader) startsOperand() bool {
	switch t := r.token; t.kind {
	case eofToken, endToken:
		return false
	case punctToken:
		return t.is("(") || t.is("[") || t.is("{")
	case nameToken:
		name := Atom(t.text)
		if r.at(t.end) == '(' || r.Syntax.op(name, infix).priority == 0 || r.Syntax.op(name, prefix).priority > 0 {
			return true
		}
		// An infix operator is an operand only if it has none of its own, as in f(- =).
		next := r.span(t.end, isLayout)
		return strings.IndexByte(")]},|", r.at(next)) >= 0 || r.at(next) == '.' && r.endsClause(next+1)
	}
	return true
}

// primary reads a term that does not start with an operand, and returns its priority too.
func (r *Reader) primary(limit int, inArg bool) (Term, int) {
	switch t := r.token; {
	case t.kind == valueToken:
		return r.advance().value, 0
	case t.kind == varToken:
		r.vars = append(r.vars, t.text)
		return Var(r.advance().text), 0
	case t.kind == quotedToken:
		return r.applied(Atom(r.advance().text)), 0
	case t.kind == nameToken:
		return r.named(limit, inArg)
	case r.accept("("):
		inner := r.term(maxPriority, false)
		r.expect(")", "a closing bracket")
		return inner, 0
	case r.accept("["):
		return r.list(), 0
	case r.accept("{"):
		if r.accept("}") {
			return r.applied("{}"), 0
		}
		inner := r.term(maxPriority, false)
		r.expect("}", "a closing }")
		return New("{}", inner), 0
	}
	r.expected("a term")
	return nil, 0
}

// named reads an atom, a compound, a negative number, or a prefix operator and its operand.
func (r *Reader) named(limit int, inArg bool) (Term, int) {
	t := r.advance()
	name := Atom(t.text)
	if name == "-" && isDigit(r.at(t.end)) {
		return negated(r.advance().value), 0
	}
	o := r.Syntax.op(name, prefix)
	if o.priority == 0 || r.at(t.end) == '(' || !r.startsOperand() {
		return r.applied(name), 0
	}
	return New(name, r.term(min(o.right, limit), inArg)), min(o.priority, limit)
}

func negated(number Term) Term {
	switch n := number.(type) {
	case Int:
		return -n
	case Float:
		return -n
	}
	n := new(big.Int).Neg(number.(BigInt).Int)
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return BigInt{n}
}

// applied reads the arguments of the name just passed, if a bracket touches it.
func (r *Reader) applied(name Atom) Term {
	if r.token.start != r.last.end || !r.accept("(") || r.accept(")") {
		return name
	}
	args := r.items()
	r.expect(")", "a comma or a closing bracket")
	return New(name, args...)
}

func (r *Reader) items() []Term {
	items := append(make([]Term, 0, 2), r.term(maxPriority, true))
	for r.accept(",") {
		items = append(items, r.term(maxPriority, true))
	}
	return items
}

func (r *Reader) list() Term {
	if r.accept("]") {
		return r.applied(Nil)
	}
	items, list := r.items(), Term(Nil)
	if r.accept("|") {
		list = r.term(maxPriority, true)
	}
	r.expect("]", "a comma or a closing ]")
	for i := len(items) - 1; i >= 0; i-- {
		list = New(Cons, items[i], list)
	}
	return list
}
