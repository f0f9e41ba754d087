package logic

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Style says how to write terms. The zero value writes as write/1 does.
type Style struct {
	Quoted    bool    // quote and escape so that the text reads back
	Spaced    bool    // put a space after commas, and around comparisons and control operators
	IgnoreOps bool    // write operators as ordinary names
	Syntax    *Syntax // nil is the standard operators

	// quoteNonASCII keeps names readable for a Prolog whose locale is not UTF-8.
	quoteNonASCII bool
	rename        func(Var) Var
}

// Format writes t as writeq/1 does, with spaces that make it easier to read.
func Format(t Term) string { return Style{Quoted: true, Spaced: true}.Format(t) }

// Format writes t in this style.
func (s Style) Format(t Term) string {
	w := writer{Style: s}
	w.term(t, maxPriority)
	return string(w.out)
}

// spacedPriority is the least priority of a symbolic operator that Spaced sets apart.
const spacedPriority = 700

type writer struct {
	Style
	out []byte
}

// token appends text, after a space if it would otherwise join the token before it.
func (w *writer) token(text string) {
	last, _ := utf8.DecodeLastRune(w.out)
	first, _ := utf8.DecodeRuneInString(text)
	if isAlphanumeric(last) && (isAlphanumeric(first) || first == '\'') || isSymbol(last) && isSymbol(first) {
		w.put(" ")
	}
	w.put(text)
}

func (w *writer) put(text string) { w.out = append(w.out, text...) }

func (w *writer) comma() {
	w.put(",")
	if w.Spaced {
		w.put(" ")
	}
}

func (w *writer) term(t Term, limit int) {
	switch t := t.(type) {
	case Atom:
		w.atom(t)
	case Var:
		if w.rename != nil {
			t = w.rename(t)
		}
		w.token(string(t))
	case Int:
		w.token(strconv.FormatInt(int64(t), 10))
	case BigInt:
		w.token(t.String())
	case Float:
		w.token(formatFloat(float64(t)))
	case String:
		if w.Quoted {
			t = String(quote(string(t), '"'))
		}
		w.token(string(t))
	case *Compound:
		w.compound(t, limit)
	}
}

func (w *writer) atom(a Atom) {
	text := string(a)
	if w.Quoted && (needsQuotes(text) || w.quoteNonASCII && utf8.RuneCountInString(text) < len(text)) {
		text = quote(text, '\'')
	}
	w.token(text)
}

// operand writes t beside an operator, where an atom that is itself an operator needs brackets.
func (w *writer) operand(t Term, limit int) {
	if a, ok := t.(Atom); ok && w.Syntax.isOp(a) {
		w.put("(")
		w.atom(a)
		w.put(")")
		return
	}
	w.term(t, limit)
}

func (w *writer) compound(c *Compound, limit int) {
	switch {
	case c.Name == Cons && len(c.Args) == 2:
		w.list(c)
	case c.Name == "{}" && len(c.Args) == 1:
		w.put("{")
		w.term(c.Args[0], maxPriority)
		w.put("}")
	case w.IgnoreOps || !w.operation(c, limit):
		w.atom(c.Name)
		w.put("(")
		for i, arg := range c.Args {
			if i > 0 {
				w.comma()
			}
			w.term(arg, argPriority)
		}
		w.put(")")
	}
}

func (w *writer) list(c *Compound) {
	w.put("[")
	for {
		w.term(c.Args[0], argPriority)
		if _, more := Match(c.Args[1], Cons, 2); !more {
			break
		}
		w.comma()
		c = c.Args[1].(*Compound)
	}
	if c.Args[1] != Nil {
		w.put("|")
		w.term(c.Args[1], argPriority)
	}
	w.put("]")
}

// operation writes c in operator notation, if it has one.
func (w *writer) operation(c *Compound, limit int) bool {
	f := prefix
	if len(c.Args) == 2 {
		f = infix
	} else if w.Syntax.op(c.Name, prefix).priority == 0 {
		f = postfix
	}
	o := w.Syntax.op(c.Name, f)
	if o.priority == 0 || len(c.Args) > 2 {
		return false
	}
	if o.priority > limit {
		w.put("(")
		defer w.put(")")
	}
	switch f {
	case prefix:
		w.prefixed(c, o)
	case infix:
		w.operand(c.Args[0], o.left)
		w.infix(c.Name, o)
		w.operand(c.Args[1], o.right)
	case postfix:
		w.operand(c.Args[0], o.left)
		w.atom(c.Name)
	}
	return true
}

func (w *writer) infix(name Atom, o op) {
	first, _ := utf8.DecodeRuneInString(string(name))
	switch {
	case name == ",":
		w.comma()
	case isAlphanumeric(first) || w.Spaced && o.priority >= spacedPriority:
		w.put(" " + string(name) + " ")
	default:
		w.token(string(name))
	}
}

func (w *writer) prefixed(c *Compound, o op) {
	w.atom(c.Name)
	if w.Spaced && o.priority >= spacedPriority {
		w.put(" ")
		w.operand(c.Args[0], o.right)
		return
	}
	// Touching, a bracket would open an argument list, and a digit would take the sign.
	start := len(w.out)
	w.operand(c.Args[0], o.right)
	if rest := string(w.out[start:]); strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "{") ||
		rest != "" && isDigit(rest[0]) && c.Name == "-" {
		w.out = append(append(w.out[:start], ' '), rest...)
	}
}

func all(text string, class func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return !class(c) })
}

func needsQuotes(name string) bool {
	switch name {
	case "[]", "{}", "!", ";":
		return false
	case "", ".":
		return true
	}
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsLetter(first) && !startsVar(first) {
		return !all(name, isAlphanumeric)
	}
	return strings.HasPrefix(name, "/*") || strings.HasPrefix(name, "#!") ||
		!all(name, func(c rune) bool { return c < utf8.RuneSelf && isSymbol(c) })
}

func quote(text string, mark rune) string {
	var b strings.Builder
	b.WriteRune(mark)
	for _, c := range text {
		switch {
		case c == mark || c == '\\' || '\a' <= c && c <= '\r':
			b.WriteByte('\\')
			b.WriteByte(escapeLetters[strings.IndexRune(escapedBytes, c)])
		case unicode.IsPrint(c):
			b.WriteRune(c)
		default:
			fmt.Fprintf(&b, `\x%X\`, c)
		}
	}
	b.WriteRune(mark)
	return b.String()
}

// formatFloat writes the fewest digits that read back as f, and always a decimal point.
func formatFloat(f float64) string {
	switch {
	case math.IsNaN(f):
		return "1.5NaN"
	case math.IsInf(f, 0):
		return formatFloat(math.Copysign(1, f)) + "Inf"
	}
	format := byte('f')
	if size := math.Abs(f); size >= 1e15 || size != 0 && size < 1e-4 {
		format = 'e'
	}
	digits, exponent, scaled := strings.Cut(strconv.FormatFloat(f, format, -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if scaled {
		return digits + "e" + exponent[:1] + strings.TrimPrefix(exponent[1:], "0")
	}
	return digits
}
