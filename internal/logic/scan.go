package logic

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDigits bounds the digits of one number, since converting them takes quadratic time.
const maxDigits = 100_000

type tokenKind uint8

const (
	eofToken    tokenKind = iota
	endToken              // the full stop after a clause
	nameToken             // an atom without quotes
	quotedToken           // an atom in quotes, which is never an operator
	varToken
	valueToken // a number or a string
	punctToken
)

type token struct {
	kind       tokenKind
	text       string
	value      Term
	start, end int
}

func (t token) is(punct string) bool { return t.kind == punctToken && t.text == punct }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c rune) bool {
	return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) || c >= utf8.RuneSelf && unicode.IsMark(c)
}

func startsVar(c rune) bool { return c == '_' || unicode.IsUpper(c) || unicode.IsTitle(c) }

func isSymbol(c rune) bool {
	if c < utf8.RuneSelf {
		return strings.IndexByte(`+-*/\^<>=~:.?@#&$`, byte(c)) >= 0
	}
	return c != utf8.RuneError && !isCurlyQuote(c) && (unicode.IsSymbol(c) || unicode.IsPunct(c))
}

func isCurlyQuote(c rune) bool { return strings.ContainsRune("‘’“”", c) }

func isLayout(c rune) bool { return unicode.IsSpace(c) || c == '\uFEFF' }

// at returns the byte at offset i, or 0 past the end.
func (r *Reader) at(i int) byte {
	if i < len(r.text) {
		return r.text[i]
	}
	return 0
}

// span returns where the run of characters in class that starts at i ends.
func (r *Reader) span(i int, class func(rune) bool) int {
	for n, c := range r.text[i:] {
		if !class(c) {
			return i + n
		}
	}
	return len(r.text)
}

func (r *Reader) skipLayout() {
	for {
		r.pos = r.span(r.pos, isLayout)
		switch rest := r.text[r.pos:]; {
		case strings.HasPrefix(rest, "%"), r.pos == 0 && strings.HasPrefix(rest, "#!"):
			line, _, _ := strings.Cut(rest, "\n")
			if r.comment != nil {
				r.comment(r.pos, line)
			}
			r.pos += len(line)
		case strings.HasPrefix(rest, "/*"):
			n := strings.Index(rest[2:], "*/")
			if n < 0 {
				r.fail(r.pos, "this comment is never closed with */")
			}
			r.pos += n + 4
		default:
			return
		}
	}
}

// scan returns the next token.
func (r *Reader) scan() token {
	r.skipLayout()
	t := token{start: r.pos}
	switch c, size := utf8.DecodeRuneInString(r.text[r.pos:]); {
	case size == 0:
		t.kind = eofToken
	case '0' <= c && c <= '9':
		t.kind, t.value = valueToken, r.number()
	case startsVar(c):
		t.kind, r.pos = varToken, r.span(r.pos, isAlphanumeric)
	case unicode.IsLetter(c):
		t.kind, r.pos = nameToken, r.span(r.pos, isAlphanumeric)
	case strings.ContainsRune("()[]{},|", c):
		t.kind, r.pos = punctToken, r.pos+1
	case c == '!' || c == ';':
		t.kind, r.pos = nameToken, r.pos+1
	case c == '\'':
		t.kind, t.text = quotedToken, r.quoted()
	case c == '"':
		t.kind, t.value = valueToken, textTerm(r.quoted(), r.Syntax.doubleQuotes)
	case c == '`':
		t.kind, t.value = valueToken, textTerm(r.quoted(), "codes")
	case c == '.' && r.endsClause(r.pos+1):
		t.kind, r.pos = endToken, r.pos+1
	case isSymbol(c):
		t.kind, r.pos = nameToken, r.span(r.pos, isSymbol)
	default:
		r.failOnCharacter(c, size)
	}
	t.end = r.pos
	if t.kind != quotedToken {
		t.text = r.text[t.start:t.end]
	}
	return t
}

func (r *Reader) endsClause(i int) bool {
	c, size := utf8.DecodeRuneInString(r.text[i:])
	return size == 0 || c == '%' || isLayout(c)
}

func (r *Reader) failOnCharacter(c rune, size int) {
	switch {
	case c == 0 || c == utf8.RuneError && size == 1:
		r.fail(r.pos, "this is not UTF-8 text; save the file as UTF-8")
	case isCurlyQuote(c):
		r.fail(r.pos, "%c is a curly quote; use ' or \"", c)
	}
	r.fail(r.pos, "unexpected character %q", c)
}

// textTerm returns text in the form that a value of the double_quotes flag names.
func textTerm(text string, form Atom) Term {
	switch form {
	case "", "string":
		return String(text)
	case "atom":
		return Atom(text)
	}
	var items []Term
	for _, c := range text {
		if form == "codes" {
			items = append(items, Int(c))
		} else {
			items = append(items, Atom(c))
		}
	}
	return List(items...)
}

// quoted reads from an opening quote to its closing one.
func (r *Reader) quoted() string {
	open, quote := r.pos, rune(r.text[r.pos])
	var text strings.Builder
	for r.pos++; ; {
		c, size := utf8.DecodeRuneInString(r.text[r.pos:])
		if c == utf8.RuneError && size == 1 {
			r.failOnCharacter(c, size)
		}
		r.pos += size
		switch {
		case size == 0:
			r.fail(open, unclosedQuote)
		case c == quote && rune(r.at(r.pos)) == quote:
			r.pos++
		case c == quote:
			return text.String()
		case c == '\r' && r.at(r.pos) == '\n':
			continue
		case c == '\n' && r.longQuote < 0:
			r.longQuote = open
		case c == '\\':
			if c = r.escape(); c < 0 {
				continue
			}
		}
		text.WriteRune(c)
	}
}

const (
	unclosedQuote = "this quote is never closed"
	// escapeLetters follow a backslash to stand for the escapedBytes at the same offsets.
	escapeLetters = "abfnrtv\\'\"`es"
	escapedBytes  = "\a\b\f\n\r\t\v\\'\"`\x1b "
)

// escape reads what follows a backslash. It returns -1 where that stands for no character.
func (r *Reader) escape() rune {
	start, c := r.pos-1, r.at(r.pos)
	if i := strings.IndexByte(escapeLetters, c); i >= 0 {
		r.pos++
		return rune(escapedBytes[i])
	}
	digits, base := "", 16
	switch {
	case c == '\n':
		r.pos = r.span(r.pos+1, func(c rune) bool { return c != '\n' && isLayout(c) })
		return -1
	case c == '\r' && r.at(r.pos+1) == '\n':
		r.pos++
		return r.escape()
	case c == 'c':
		r.pos = r.span(r.pos+1, isLayout)
		return -1
	case c == 'u' || c == 'U':
		if end := r.pos + 5 + 4*strings.IndexByte("uU", c); end <= len(r.text) {
			digits, r.pos = r.text[r.pos+1:end], end
		}
	case c == 'x' || isDigit(c):
		if c == 'x' {
			r.pos++
		} else {
			base = 8
		}
		end := r.digitsEnd(r.pos, base)
		digits, r.pos = r.text[r.pos:end], end
		if r.at(end) == '\\' {
			r.pos++
		}
	}
	code, err := strconv.ParseUint(digits, base, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		r.fail(start, `unknown escape; write \\ for a backslash`)
	}
	return rune(code)
}

func digitValue(c byte) int {
	switch lower := c | 0x20; {
	case isDigit(c):
		return int(c - '0')
	case 'a' <= lower && lower <= 'z':
		return int(lower-'a') + 10
	}
	return math.MaxInt
}

func (r *Reader) digitsEnd(i, base int) int {
	for digitValue(r.at(i)) < base {
		i++
	}
	return i
}

func (r *Reader) number() Term {
	start, end := r.pos, r.digitsEnd(r.pos, 10)
	whole, next := r.text[start:end], r.at(end)
	if whole == "0" && next == '\'' {
		r.pos = end + 1
		return Int(r.characterCode())
	}
	base := 0
	if i := strings.IndexByte("box", next); whole == "0" && i >= 0 {
		base = [...]int{2, 8, 16}[i]
	} else if next == '\'' {
		base, _ = strconv.Atoi(whole)
	}
	if 2 <= base && base <= 36 && digitValue(r.at(end+1)) < base {
		r.pos = end + 1
		return r.integer(base)
	}
	if next == 'r' && isDigit(r.at(end+1)) {
		r.fail(start, "rational numbers are not supported")
	}
	if f, ok := r.float(end); ok {
		return f
	}
	return r.integer(10)
}

// characterCode reads what follows 0'.
func (r *Reader) characterCode() rune {
	start := r.pos - 2
	c, size := utf8.DecodeRuneInString(r.text[r.pos:])
	r.pos += size
	switch {
	case c == '\\':
		c = r.escape()
	case c == '\'' && r.at(r.pos) == '\'':
		r.pos++
	}
	if c < 0 || c == utf8.RuneError && size < 2 {
		r.fail(start, "expected a character after 0'")
	}
	return c
}

// integer reads digits, which an underscore or one space may part into groups.
func (r *Reader) integer(base int) Term {
	start := r.pos
	var digits []byte
	for next := start; digitValue(r.at(next)) < base; {
		r.pos = r.digitsEnd(next, base)
		digits = append(digits, r.text[next:r.pos]...)
		switch next = r.pos; {
		case r.at(next) == '_':
			next = r.span(next+1, isLayout)
		case r.at(next) == ' ' && isDigit(r.at(next+1)):
			next++
		}
	}
	if n, err := strconv.ParseInt(string(digits), base, 64); err == nil {
		return Int(n)
	}
	if len(digits) > maxDigits {
		r.fail(start, "this number has more than %d digits", maxDigits)
	}
	n, _ := new(big.Int).SetString(string(digits), base)
	return BigInt{n}
}

// float reads a number whose whole part ends at offset whole, if a fraction or an exponent follows.
func (r *Reader) float(whole int) (Float, bool) {
	start, end := r.pos, whole
	if r.at(end) == '.' && isDigit(r.at(end+1)) {
		end = r.digitsEnd(end+1, 10)
		if strings.HasPrefix(r.text[start:], "1.0Inf") {
			r.pos = end + len("Inf")
			return Float(math.Inf(1)), true
		}
		if strings.HasPrefix(r.text[start:], "1.5NaN") {
			r.pos = end + len("NaN")
			return Float(math.NaN()), true
		}
	}
	if exponent := end + 1; r.at(end)|0x20 == 'e' {
		if r.at(exponent) == '+' || r.at(exponent) == '-' {
			exponent++
		}
		if isDigit(r.at(exponent)) {
			end = r.digitsEnd(exponent, 10)
		}
	}
	if end == whole {
		return 0, false
	}
	f, err := strconv.ParseFloat(r.text[start:end], 64)
	if err != nil {
		r.fail(start, "this number is too large for a float")
	}
	r.pos = end
	return Float(f), true
}
