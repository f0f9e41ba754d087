package fill

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is a set of kinds of character. Each character is of exactly one kind.
type class uint8

const (
	digit class = 1 << iota
	upper
	lower // any other letter, so scripts without case belong here
	space
	mark

	letter   = upper | lower
	alnum    = letter | digit
	anything = alnum | space | mark
)

// classOf goes by code ranges, where Unicode's own tables would differ between
// the locales that a Prolog system may run in. Combining accents are letters.
func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case '0' <= r && r <= '9':
		return digit
	case r <= ' ' || r == 0xA0:
		return space
	case r < 0xC0 && (r < 'A' || r > 'Z'), r == 0xD7, r == 0xF7,
		0x2000 <= r && r <= 0x303F, 0xFE00 <= r && r <= 0xFF20, r >= 0x1F000:
		return mark
	case unicode.ToLower(r) != r:
		return upper
	}
	return lower
}

// firstClass and lastClass return the kind of character at one end of s, and nothing if s is empty.
func firstClass(s string) class {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(s)
	return classOf(r)
}

func lastClass(s string) class {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return classOf(r)
}

// span is the bytes lo to hi of some text.
type span struct{ lo, hi int }

func (s span) of(text string) string { return text[s.lo:s.hi] }

// trimmed drops the spaces at both ends of s.
func (s span) trimmed(text string) span {
	isSpace := func(r rune) bool { return classOf(r) == space }
	s.lo = s.hi - len(strings.TrimLeftFunc(s.of(text), isSpace))
	s.hi = s.lo + len(strings.TrimRightFunc(s.of(text), isSpace))
	return s
}

func isBlank(text string) bool { return span{0, len(text)}.trimmed(text).of(text) == "" }

// token is a kind of run of characters.
type token struct {
	name        string // in Prolog
	noun        string // in words
	first, rest class
	glue        string  // marks that belong to the run when it goes on after them
	sign        bool    // a minus sign may stand first
	cost        float64 // in nats
}

// The indices of tokens.
const (
	wordToken = iota
	digitsToken
	chunkToken
	charToken
	numberToken
	spacesToken
	codeToken
)

var tokens = [...]token{
	wordToken:   {"word", "run of letters", letter, letter, "", false, 0.6},
	digitsToken: {"digits", "run of digits", digit, digit, "", false, 0.6},
	chunkToken:  {"chunk", "space-separated part", alnum | mark, alnum | mark, "", false, 0.5},
	charToken:   {"char", "character", anything, 0, "", false, 1.6},
	numberToken: {"number", "number", digit, digit, ".,", true, 0.9},
	spacesToken: {"spaces", "space", space, space, "", false, 0.6},
	codeToken:   {"code", "numeric code", digit, digit, ":/-.", false, 1.3},
	{"name", "word", letter, letter, "'’-", false, 0.55},
	{"alnum", "run of letters and digits", alnum, alnum, "", false, 1.0},
	{"phrase", "phrase", letter, letter, " '’-", false, 1.2},
	{"capitals", "run of capitals", upper, upper, "", false, 1.3},
	{"capitalised", "capitalised word", upper, lower, "", false, 1.3},
	{"hump", "camel-case part", letter, lower, "", false, 1.5},
	{"capital", "capital", upper, 0, "", false, 1.4},
	{"digit", "digit", digit, 0, "", false, 1.5},
	{"lowercase", "run of small letters", lower, lower, "", false, 1.7},
	{"marks", "run of punctuation", mark, mark, "", false, 1.5},
}

// end returns where a run of t that starts at text[i] ends, or i if none starts there.
func (t *token) end(text string, i int) int {
	j := i
	if t.sign && text[j] == '-' && j+1 < len(text) {
		j++
	}
	r, size := utf8.DecodeRuneInString(text[j:])
	if classOf(r)&t.first == 0 {
		return i
	}
	for j += size; j < len(text); j += size {
		r, size = utf8.DecodeRuneInString(text[j:])
		if classOf(r)&t.rest == 0 && !(t.glue != "" && strings.ContainsRune(t.glue, r) && firstClass(text[j+size:])&t.rest != 0) {
			break
		}
	}
	return j
}

// pattern is a token, literal text, whatever stands from text to the next close,
// or a block of characters.
type pattern struct {
	token       *token
	text, close string
	block       int // how many characters, or repeats
}

// repeats is the block of one character, as often as it stands in a row.
const repeats = -1

func tokenPattern(i int) pattern { return pattern{token: &tokens[i]} }

func (p pattern) cost() float64 {
	switch {
	case p.token != nil:
		return p.token.cost
	case p.block != 0:
		return 2.5
	case p.close != "":
		return 0.5
	case firstClass(p.text)&alnum != 0:
		return 2
	}
	return 0.5 + 0.15*float64(utf8.RuneCountInString(p.text)-1)
}

// find appends the matches of p in text to found, leftmost first and none overlapping.
func (p pattern) find(found []span, text string) []span {
	if p.block != 0 {
		return p.findBlocks(found, text)
	}
	if p.token == nil {
		return p.findText(found, text)
	}
	for i := 0; i < len(text); {
		if j := p.token.end(text, i); j > i {
			found, i = append(found, span{i, j}), j
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		i += size
	}
	return found
}

// findBlocks cuts all of text into blocks. The last may be short.
func (p pattern) findBlocks(found []span, text string) []span {
	var last rune
	n := 0
	for i, r := range text {
		if i == 0 || n == p.block || p.block == repeats && r != last {
			if n = 0; i > 0 {
				found[len(found)-1].hi = i
			}
			found = append(found, span{i, len(text)})
		}
		n, last = n+1, r
	}
	return found
}

func (p pattern) findText(found []span, text string) []span {
	for i := 0; ; {
		start := strings.Index(text[i:], p.text)
		if start < 0 {
			return found
		}
		start += i
		i = start + len(p.text)
		inner := strings.Index(text[i:], p.close)
		if inner < 0 {
			return found
		}
		i += inner + len(p.close)
		found = append(found, span{start, i})
	}
}

// matches returns the text of each match of p.
func (p pattern) matches(text string) []string {
	var texts []string
	for _, s := range p.find(nil, text) {
		texts = append(texts, s.of(text))
	}
	return texts
}

// gap returns the text between match i-1 and match i, with the ends of text standing in for those that are missing.
func gap(text string, found []span, i int) span {
	s := span{0, len(text)}
	if i > 0 {
		s.lo = found[i-1].hi
	}
	if i < len(found) {
		s.hi = found[i].lo
	}
	return s
}
