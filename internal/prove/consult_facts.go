package prove

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// factScanner is the fast path of loading. It takes ground facts in plain
// notation from bytes to Values, with no Term in between, and leaves anything
// else, errors included, to the reader.
type factScanner struct {
	*Loader
	reader *logic.Reader
	size   int     // of the whole file
	unread int     // its bytes beyond the reader's text
	text   string  // what the reader had left when the scan began
	stack  []Value // the arguments read so far, of every open bracket

	// Neighbouring facts mostly share their names, so the last at each depth is kept.
	names [maxPlainDepth]struct {
		text  string
		value Value
	}
}

const (
	maxPlainDepth  = 32
	maxPlainDigits = 18      // so that an integer fits 64 bits
	scanBytes      = 1 << 14 // read between looks at the context
	notPlain       = -1      // in place of an offset
)

// scan loads plain facts, and reports whether there may be more.
func (s *factScanner) scan() bool {
	s.text = s.reader.Rest()
	s.DB.foresight = s.size/max(scanBytes, s.size-s.unread-len(s.text)) + 1
	defer func() { s.DB.foresight = 0 }()
	var last factKey
	var def *Predicate
	start, passed := s.layout(0), 0
	place := func() diag.Place {
		s.reader.Skip(start - passed)
		passed = start
		return s.reader.Place()
	}
	for start < scanBytes {
		name, end := s.fact(start)
		if end == notPlain {
			break
		}
		if s.Divert != nil {
			s.Divert(s.DB.Compound(name, s.stack...))
		} else {
			if key := (factKey{name, len(s.stack)}); key != last {
				last, def = key, s.definition(key, place)
			}
			if def != nil {
				s.DB.AddFact(def, s.stack)
			}
		}
		start = s.layout(end)
	}
	s.reader.Skip(start - passed)
	return start >= scanBytes
}

// fact reads name(arguments) and a full stop at i. It leaves the arguments on the stack.
func (s *factScanner) fact(i int) (name Value, end int) {
	s.stack = s.stack[:0]
	if c := s.at(i); c < 'a' || c > 'z' {
		return Unbound, notPlain
	}
	end = s.word(i)
	if s.at(end) != '(' {
		return Unbound, notPlain
	}
	name = s.name(s.text[i:end], 0)
	end = s.items(end+1, ')', 1)
	if end == notPlain || s.at(end) != '.' || end+1 < len(s.text) && !isBlank(s.text[end+1]) {
		return Unbound, notPlain
	}
	return name, end + 1
}

func (s *factScanner) name(text string, depth int) Value {
	last := &s.names[depth]
	if last.text != text || last.value == Unbound {
		last.value = s.DB.Atom(text)
		last.text = s.DB.Text(last.value) // text may be in a buffer that is used again
	}
	return last.value
}

func (s *factScanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func (s *factScanner) blanks(i int) int {
	for isBlank(s.at(i)) {
		i++
	}
	return i
}

// layout passes blanks and line comments.
func (s *factScanner) layout(i int) int {
	for i = s.blanks(i); s.at(i) == '%'; i = s.blanks(i) {
		line, _, _ := strings.Cut(s.text[i:], "\n")
		i += len(line)
	}
	return i
}

// word passes ASCII letters, digits and underscores. It tests eight bytes at a time.
func (s *factScanner) word(i int) int {
	for ; i+8 <= len(s.text); i += 8 {
		if n := wordBytes(load8(s.text[i:])); n < 8 {
			return i + n
		}
	}
	var tail [8]byte
	copy(tail[:], s.text[i:])
	return i + wordBytes(load8(string(tail[:])))
}

// items pushes the terms between commas from i on, and returns the offset after the closing bracket.
func (s *factScanner) items(i int, closing byte, depth int) int {
	for depth < maxPlainDepth {
		v, end := s.term(s.blanks(i), depth)
		if end == notPlain {
			break
		}
		s.stack = append(s.stack, v)
		i = s.blanks(end) + 1
		if c := s.at(i - 1); c == closing {
			return i
		} else if c != ',' {
			break
		}
	}
	return notPlain
}

func (s *factScanner) term(i, depth int) (Value, int) {
	var text string
	var end int
	switch c := s.at(i); {
	case 'a' <= c && c <= 'z':
		end = s.word(i)
		text = s.text[i:end]
	case '0' <= c && c <= '9' || c == '-':
		return s.number(i)
	case c == '[':
		return s.list(i+1, depth)
	case c == '\'':
		var closed bool
		text, _, closed = strings.Cut(s.text[i+1:], "'")
		if !closed || strings.ContainsAny(text, "\\\n") || !utf8.ValidString(text) {
			return Unbound, notPlain
		}
		end = i + len(text) + 2
	default:
		return Unbound, notPlain
	}
	if s.at(end) != '(' {
		return s.DB.Atom(text), end
	}
	base, name := len(s.stack), s.name(text, depth)
	if end = s.items(end+1, ')', depth+1); end == notPlain {
		return Unbound, notPlain
	}
	v := s.DB.Compound(name, s.stack[base:]...)
	s.stack = s.stack[:base]
	return v, end
}

func (s *factScanner) list(i, depth int) (Value, int) {
	list := s.DB.Atom(string(logic.Nil))
	if s.at(i) == ']' {
		return list, i + 1
	}
	base := len(s.stack)
	end := s.items(i, ']', depth+1)
	if end == notPlain {
		return Unbound, notPlain
	}
	cons := s.name(string(logic.Cons), depth)
	for n := len(s.stack) - 1; n >= base; n-- {
		list = s.DB.Compound(cons, s.stack[n], list)
	}
	s.stack = s.stack[:base]
	return list, end
}

// digits passes decimal digits, and returns their value if it fits.
func (s *factScanner) digits(i int) (n int64, end int) {
	for c := s.at(i) - '0'; c <= 9; c = s.at(i) - '0' {
		n, i = 10*n+int64(c), i+1
	}
	return n, i
}

func (s *factScanner) number(start int) (Value, int) {
	first, sign := start, int64(1)
	if s.text[start] == '-' {
		first, sign = start+1, -1
	}
	n, whole := s.digits(first)
	if whole == first || whole-first > maxPlainDigits {
		return Unbound, notPlain
	}
	if s.at(whole) != '.' {
		return s.DB.Int(sign * n), whole
	}
	_, end := s.digits(whole + 1)
	f, err := strconv.ParseFloat(s.text[start:end], 64)
	if end == whole+1 || err != nil {
		return Unbound, notPlain
	}
	return s.DB.Float(f), end
}

func load8(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// wordBytes counts the ASCII letters, digits and underscores at the low end of x.
func wordBytes(x uint64) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	// Adding 0x80-lo to seven bits carries into the top bit just when they are at least lo.
	within := func(x, lo, hi uint64) uint64 { return (x + ones*(0x80-lo)) &^ (x + ones*(0x7f-hi)) }
	low := x &^ tops
	word := within(low|ones*0x20, 'a', 'z') | within(low, '0', '9') | within(low, '_', '_')
	return bits.TrailingZeros64((^word|x)&tops) / 8
}
