package asp

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/diag"
)

type tokenKind uint8

const (
	eofToken tokenKind = iota
	nameToken
	quotedToken
	varToken
	numberToken
	symbolToken // punctuation, an operator, not, or a word that starts with #
)

type token struct {
	kind tokenKind
	text string
	at   diag.Place
}

type scanner struct {
	rest string
	at   diag.Place // of rest
}

func fail(at diag.Place, format string, args ...any) {
	panic(diag.At(at, "syntax error: "+format, args...))
}

// take consumes n bytes.
func (s *scanner) take(n int) string {
	text := s.rest[:n]
	for _, c := range text {
		if s.at.Column++; c == '\n' {
			s.at.Line, s.at.Column = s.at.Line+1, 1
		}
	}
	s.rest = s.rest[n:]
	return text
}

// span measures the first skip bytes and the characters in class after them.
func (s *scanner) span(skip int, class func(rune) bool) int {
	return len(s.rest) - len(strings.TrimLeftFunc(s.rest[skip:], class))
}

func inWord(c rune) bool {
	return c == '_' || c == '\'' || unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func (s *scanner) skipLayout() {
	for {
		s.take(s.span(0, unicode.IsSpace))
		switch {
		case strings.HasPrefix(s.rest, "%*"):
			s.skipThrough("*%")
		case strings.HasPrefix(s.rest, "/*"):
			s.skipThrough("*/")
		case strings.HasPrefix(s.rest, "%"):
			s.take(s.span(0, func(c rune) bool { return c != '\n' }))
		default:
			return
		}
	}
}

// skipThrough passes a two-byte opening and all up to the end of closing.
func (s *scanner) skipThrough(closing string) {
	n := strings.Index(s.rest[2:], closing)
	if n < 0 {
		fail(s.at, "this is never closed with %s", closing)
	}
	s.take(2 + n + len(closing))
}

func (s *scanner) scan() token {
	s.skipLayout()
	t := token{kind: symbolToken, at: s.at}
	switch c, size := utf8.DecodeRuneInString(s.rest); {
	case size == 0:
		t.kind = eofToken
	case c == '"' || c == '\'':
		t.kind, t.text = quotedToken, s.quoted(byte(c))
	case isDigit(c):
		t.kind, t.text = numberToken, s.number()
	case strings.HasPrefix(s.rest, "#script"):
		t.text = "#script"
		s.skipThrough("#end")
	case c == '#':
		t.text = s.take(s.span(1, inWord))
	case inWord(c):
		t.text = s.take(s.span(0, inWord))
		if first, n := utf8.DecodeRuneInString(strings.TrimLeft(t.text, "_")); n == 0 || unicode.IsUpper(first) {
			t.kind = varToken
		} else if t.text != "not" {
			t.kind = nameToken
		}
	case c == 0 || c == utf8.RuneError:
		fail(s.at, "this is not UTF-8 text; save the file as UTF-8")
	default:
		switch s.rest[:min(2, len(s.rest))] {
		case ":-", ":~", "..", "**", "==", "!=", "<>", "<=", ">=":
			size = 2
		}
		t.text = s.take(size)
	}
	return t
}

// number takes an integer, or a decimal such as NumSynth's bounds may hold.
func (s *scanner) number() string {
	n := s.span(0, isDigit)
	if rest := s.rest[n:]; len(rest) > 1 && rest[0] == '.' && isDigit(rune(rest[1])) {
		n = s.span(n+1, isDigit)
	}
	return s.take(n)
}

// quoted takes text in quotes, with them. Single quotes are Prolog's, and let a bias name any predicate.
func (s *scanner) quoted(mark byte) string {
	for i := 1; i < len(s.rest) && s.rest[i] != '\n'; i++ {
		switch {
		case s.rest[i] == mark && (i+1 == len(s.rest) || s.rest[i+1] != mark):
			return s.take(i + 1)
		case s.rest[i] == mark || s.rest[i] == '\\':
			i++
		}
	}
	fail(s.at, "this quote is never closed")
	return ""
}
