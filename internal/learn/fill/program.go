package fill

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file runs programs. It is the fast twin of the primitives in text.pl.

// Program computes one column of a table from the others.
type Program struct {
	columns []string
	target  string
	cases   []branch
}

// branch gives the value of the rows that pass its test and no earlier one.
type branch struct {
	when test
	body concat
}

// concat is pieces written one after another.
type concat []piece

// piece is constant text, or else a cell put through steps.
type piece struct {
	text   string
	column int
	steps  []step
}

type op uint8

// The operations up to opTrim cut a span out of their text.
const (
	opMatch op = iota
	opField
	opInside
	opBefore
	opAfter
	opFrom
	opThrough
	opFirst
	opLast
	opDropFirst
	opDropLast
	opTrim
	opUpper
	opLower
	opTitle
	opHeadline
	opCapitalise
	opUncapitalise
	opSwapCase
	opReverse
	opPlain
	opReplace
	opSwap
	opEachMatch
	opEachField
	opDate
	opNumber
	opOrdinal
)

// step turns text into text. It fails where its result would be empty.
type step struct {
	op      op
	pattern pattern
	n       int    // which match, from 1, or from -1 at the end; or how many characters
	nColumn int    // if not 0, column nColumn-1 holds n
	text    string // the replacement, or what joins the results of a loop
	body    concat // a loop's, over a row whose one cell is the item
	swaps   []swap
	date    *dateFormat
	number  *numberFormat
}

// Run returns the value for a row's input cells, and false if the program cannot handle them.
func (p *Program) Run(row []string) (string, bool) {
	if i := p.route(row); i >= 0 {
		return p.cases[i].body.run(row)
	}
	return "", false
}

func (p *Program) route(row []string) int {
	return slices.IndexFunc(p.cases, func(b branch) bool { return b.when.holds(row) })
}

func (c concat) run(row []string) (string, bool) {
	var buffer [8]string
	texts := buffer[:0]
	for i := range c {
		text := c[i].run(row)
		if text == "" {
			return "", false
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ""), true
}

func (c concat) constant() bool {
	return !slices.ContainsFunc(c, func(p piece) bool { return p.text == "" })
}

func (p *piece) run(row []string) string {
	if p.text != "" {
		return p.text
	}
	text := row[p.column]
	if isBlank(text) {
		return ""
	}
	for i := 0; i < len(p.steps) && text != ""; i++ {
		text = p.steps[i].run(text, row)
	}
	return text
}

func (s *step) cuts() bool     { return s.op <= opTrim }
func (s *step) searches() bool { return s.pattern != pattern{} }

func (s *step) run(text string, row []string) string {
	var buffer [16]span
	var found []span
	if s.searches() {
		found = s.pattern.find(buffer[:0], text)
	}
	if s.cuts() {
		return s.cut(text, found, row).of(text)
	}
	return s.rewrite(text, found)
}

// cut returns the span that s takes from text, where found holds the matches of its pattern.
func (s *step) cut(text string, found []span, row []string) span {
	n := s.n
	if s.nColumn != 0 {
		if n = count(row[s.nColumn-1]); n == 0 {
			return span{}
		}
	}
	switch {
	case s.op == opTrim:
		return span{0, len(text)}.trimmed(text)
	case s.op >= opFirst:
		return cutChars(s.op, text, n)
	case s.op == opField:
		// Text with no separator has a first field and no last one.
		if i, ok := index(n, len(found)+1); ok && (n > 0 || i > 0) {
			return gap(text, found, i).trimmed(text)
		}
		return span{}
	}
	i, ok := index(n, len(found))
	if !ok {
		return span{}
	}
	switch s.op {
	case opInside:
		return span{found[i].lo + len(s.pattern.text), found[i].hi - len(s.pattern.close)}.trimmed(text)
	case opBefore:
		return span{0, found[i].lo}.trimmed(text)
	case opAfter:
		return span{found[i].hi, len(text)}.trimmed(text)
	case opFrom:
		return span{found[i].lo, len(text)}
	case opThrough:
		return span{0, found[i].hi}
	}
	return found[i]
}

// count reads a cell of a few digits, and gives 0 for any other.
func count(cell string) int {
	n, err := strconv.ParseUint(cell, 10, 16)
	if err != nil {
		return 0
	}
	return int(n)
}

// index turns a place counted from 1, or from -1 at the end, into an index below size.
func index(n, size int) (int, bool) {
	if n < 0 {
		n += size + 1
	}
	return n - 1, 0 < n && n <= size
}

func cutChars(op op, text string, n int) span {
	rest := text
	for range n {
		switch {
		case rest == "":
			return span{}
		case op == opFirst || op == opDropFirst:
			_, size := utf8.DecodeRuneInString(rest)
			rest = rest[size:]
		default:
			_, size := utf8.DecodeLastRuneInString(rest)
			rest = rest[:len(rest)-size]
		}
	}
	switch op {
	case opFirst:
		return span{0, len(text) - len(rest)}
	case opDropFirst:
		return span{len(text) - len(rest), len(text)}
	case opLast:
		return span{len(rest), len(text)}
	}
	return span{0, len(rest)}
}

// rewrite applies a step that does more than cut.
func (s *step) rewrite(text string, found []span) string {
	switch s.op {
	case opUpper:
		return strings.ToUpper(text)
	case opLower:
		return strings.ToLower(text)
	case opTitle:
		return title(text)
	case opHeadline:
		return headline(text)
	case opCapitalise:
		r, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToUpper(r)) + text[size:]
	case opUncapitalise:
		r, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToLower(r)) + text[size:]
	case opSwapCase:
		return strings.Map(func(r rune) rune {
			if classOf(r) == upper {
				return unicode.ToLower(r)
			}
			return unicode.ToUpper(r)
		}, text)
	case opReverse:
		runes := []rune(text)
		slices.Reverse(runes)
		return string(runes)
	case opDate:
		return s.date.rewrite(text)
	case opNumber:
		return s.number.rewrite(text)
	case opOrdinal:
		if n := count(text); n > 0 {
			return ordinal(n)
		}
		return ""
	case opPlain:
		return unaccented(text)
	case opReplace, opSwap:
		var b strings.Builder
		for i, match := range found {
			b.WriteString(gap(text, found, i).of(text))
			if s.op == opSwap {
				b.WriteString(swapped(s.swaps, match.of(text)))
			}
			b.WriteString(s.text)
		}
		return b.String() + gap(text, found, len(found)).of(text)
	}
	items := s.items(text, found)
	for i := range items {
		result, ok := s.body.run(items[i : i+1])
		if !ok {
			return ""
		}
		items[i] = result
	}
	return strings.Join(items, s.text)
}

// items lists what a loop runs over: the matches, or the fields that are not blank.
func (s *step) items(text string, found []span) []string {
	items := make([]string, 0, len(found)+1)
	if s.op == opEachMatch {
		for _, match := range found {
			items = append(items, match.of(text))
		}
		return items
	}
	for i := range len(found) + 1 {
		if field := gap(text, found, i).trimmed(text).of(text); field != "" {
			items = append(items, field)
		}
	}
	return items
}

// title makes a capital of each letter that starts a word, and makes the others
// small. After an apostrophe a word starts only as in O'Brien, not as in Cooper's.
func title(text string) string {
	runes := []rune(strings.ToLower(text))
	is := func(i int, c class) bool { return 0 <= i && i < len(runes) && classOf(runes[i])&c != 0 }
	for i := range runes {
		starts := !is(i-1, alnum)
		if is(i-2, alnum) && (runes[i-1] == '\'' || runes[i-1] == '’') {
			starts = !is(i-3, alnum) && is(i+2, letter) && is(i+1, letter)
		}
		if starts {
			runes[i] = unicode.ToUpper(runes[i])
		}
	}
	return string(runes)
}

// headline is title, except that minor words stay small between others.
func headline(text string) string {
	words := strings.Split(title(text), " ")
	for i := 1; i < len(words)-1; i++ {
		if slices.Contains([]string{"And", "At", "For", "In", "Of", "On", "The"}, words[i]) {
			words[i] = strings.ToLower(words[i])
		}
	}
	return strings.Join(words, " ")
}

type testKind uint8

const (
	always testKind = iota
	blank
	equals
	contains
	starts
	ends
	counts
)

// test is a condition on one cell. For equals, the pattern's text is the value.
type test struct {
	kind    testKind
	column  int
	pattern pattern
	n       int
	negated bool
}

func (t test) holds(row []string) bool {
	if t.kind == always {
		return true
	}
	return t.passes(row[t.column]) != t.negated
}

func (t test) passes(cell string) bool {
	switch t.kind {
	case blank:
		return isBlank(cell)
	case equals:
		return cell == t.pattern.text
	}
	var buffer [16]span
	found := t.pattern.find(buffer[:0], cell)
	switch {
	case t.kind == counts:
		return len(found) == t.n
	case len(found) == 0:
		return false
	case t.kind == starts:
		return found[0].lo == 0
	case t.kind == ends:
		return found[len(found)-1].hi == len(cell)
	}
	return true
}
