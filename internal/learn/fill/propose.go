package fill

import (
	"math"
	"strings"
	"unicode/utf8"
)

// This file lists the steps that may follow a chain. A step's cost is its size,
// -ln of its prior, so a step that people often mean is a small one.

// Sizes in nats, set on the development half of the tasks that bench/fill runs.
const (
	matchCost       = 1.0 // a cut at a match, beside its pattern and place
	inclusiveCost   = 1.6 // a cut that keeps the match
	charsCost       = 1.8 // a cut by a count of characters
	rewriteCost     = 2.5 // a replacement or a loop
	swapShare       = 0.7 // of a constant's size, for a word that replaces another
	splitStartCost  = 0.5 // a cut that starts inside a word or number
	splitEndCost    = 0.1
	splitPhraseCost = 2.0 // more, if it has taken in a space
	splitDigitsCost = 1.0
	edgeSpaceCost   = 1.5 // spaces between pieces are constants
	caseCost        = 1.0
	rareCaseCost    = 1.5 // more, for a small first letter or swapped case
	initialCost     = 0.9 // making a capital of an initial that is one in every example

	constantMarkCost   = 0.7 // for each character
	constantLetterCost = 2.0
	constantDigitCost  = 2.6
	constantWordCost   = 4.0 // more, for each word
	copiableWordCost   = 4.0 // more again, if the row holds it
	seamCost           = 3.5 // a constant and a piece that meet inside a word
)

const (
	maxPlace = 8  // the furthest match that a step counts to
	maxChars = 24 // the most characters that a step counts
)

func (s *search) expand(c *chain) {
	propose := func(st step, cost float64) { s.try(c, st, cost) }
	text := c.values[0].text()
	for _, p := range s.patterns(c) {
		if s.budget.Charge(int64(len(text) * len(s.outputs))); s.budget.Left() == 0 {
			return
		}
		found := c.matches(p)[:len(s.outputs)]
		most := 0
		for _, matches := range found {
			most = max(most, len(matches))
		}
		if most == 0 {
			continue
		}
		proposeCuts(p, most, propose)
		if c.depth < 2 {
			s.proposeRewrites(c, p, propose)
		}
	}
	for n := 1; n < min(utf8.RuneCountInString(text), maxChars+1); n++ {
		cost := charsCost + 0.6*math.Log(float64(n))
		propose(step{op: opFirst, n: n}, cost-0.6)
		propose(step{op: opLast, n: n}, cost)
		propose(step{op: opDropFirst, n: n}, cost+0.2)
		propose(step{op: opDropLast, n: n}, cost+0.3)
	}
	if c.depth == 0 {
		s.proposeCountedCuts(c, propose)
		s.proposeSwaps(c, tokenPattern(wordToken), propose)
		s.proposeSwaps(c, tokenPattern(chunkToken), propose)
	}
	if c.depth < 2 {
		for _, block := range []int{repeats, 2, 3, 4} {
			s.proposeLoops(c, pattern{block: block}, propose)
		}
		propose(step{op: opReverse}, 5)
		propose(step{op: opOrdinal}, 3)
		dateSteps(text, s.folded[0], propose)
		s.proposeNumbers(c, propose)
	}
}

// patterns lists the tokens, and the punctuation and landmarks that the chain's examples hold.
func (s *search) patterns(c *chain) []pattern {
	patterns := make([]pattern, len(tokens), 32)
	for i := range tokens {
		patterns[i] = tokenPattern(i)
	}
	for _, v := range c.values[:len(s.outputs)] {
		text := v.text()
		for _, p := range punctuation(text) {
			patterns = addNew(patterns, p)
		}
		for _, pair := range []string{"()", "[]", "<>", "{}", `""`} {
			if strings.Contains(text, pair[:1]) {
				patterns = addNew(patterns, pattern{text: pair[:1], close: pair[1:]})
			}
		}
		for _, word := range s.words {
			if strings.Contains(text, word.text) {
				patterns = addNew(patterns, word)
			}
		}
	}
	return patterns
}

// separator is a run of anything but letters and digits.
var separator = token{first: mark | space, rest: mark | space}

// punctuation lists each mark in text, and each short run of marks and spaces.
func punctuation(text string) []pattern {
	var patterns []pattern
	for _, run := range (pattern{token: &separator}).matches(text) {
		for _, r := range run {
			if r != ' ' {
				patterns = addNew(patterns, pattern{text: string(r)})
			}
		}
		if run != " " && len(run) <= 4 {
			patterns = addNew(patterns, pattern{text: run})
		}
	}
	return patterns
}

func placeCost(n int) float64 {
	if n < 0 {
		return 0.2 + placeCost(-n)*1.2
	}
	return 0.8*min(1, float64(n-1)) + 0.5*math.Log(float64(n))
}

// proposeCuts proposes the cuts by a pattern that matches up to most times.
func proposeCuts(p pattern, most int, propose func(step, float64)) {
	isChar, isSpace := p.token == &tokens[charToken], p.token == &tokens[spacesToken]
	for place := 1; place <= min(most+1, maxPlace); place++ {
		for _, n := range [...]int{place, -place} {
			cut := func(op op, cost float64) { propose(step{op: op, pattern: p, n: n}, cost+p.cost()+placeCost(n)) }
			if p.token == nil {
				cut(opField, matchCost)
			}
			if place > most {
				continue
			}
			if p.token != nil && !isSpace || p.close != "" {
				cut(opMatch, matchCost)
			}
			if p.close != "" {
				cut(opInside, matchCost-0.3)
			}
			if isChar {
				continue
			}
			cut(opBefore, matchCost)
			cut(opAfter, matchCost)
			if !isSpace {
				cut(opFrom, inclusiveCost)
				cut(opThrough, inclusiveCost)
			}
		}
	}
}

// proposeCountedCuts proposes cuts whose place or length stands in another column.
func (s *search) proposeCountedCuts(c *chain, propose func(step, float64)) {
	for column, cell := range s.rows[0] {
		if column == c.column || count(cell) == 0 {
			continue
		}
		const cost = 3.2
		for _, p := range s.patterns(c) {
			if p.token != nil {
				propose(step{op: opMatch, pattern: p, nColumn: column + 1}, cost+p.cost())
			} else {
				propose(step{op: opField, pattern: p, nColumn: column + 1}, cost+p.cost())
			}
		}
		for op := opFirst; op <= opDropLast; op++ {
			propose(step{op: op, nColumn: column + 1}, cost+1.7)
		}
	}
}

// proposeRewrites proposes removing or replacing every match of p, and loops.
func (s *search) proposeRewrites(c *chain, p pattern, propose func(step, float64)) {
	text, found := c.values[0].text(), c.matches(p)[0]
	if p.token != &tokens[charToken] {
		propose(step{op: opReplace, pattern: p}, rewriteCost+1.5*p.cost())
	}
	if len(found) == 0 {
		return
	}
	if p.token == nil || p.token.first&alnum == 0 {
		for _, with := range s.between(gap(text, found, 0).of(text)) {
			propose(step{op: opReplace, pattern: p, text: with}, rewriteCost+p.cost()+constantCost(with, nil)/2)
		}
	}
	if p.token == nil || p.token.first&alnum != 0 {
		s.proposeLoops(c, p, propose)
	}
}

// proposeLoops proposes loops over the matches or fields of p, if some example has two.
func (s *search) proposeLoops(c *chain, p pattern, propose func(step, float64)) {
	loop := step{op: opEachMatch, pattern: p}
	if p.text != "" && p.close == "" {
		loop.op = opEachField
	}
	var items []string
	most := 0
	for r := len(s.outputs) - 1; r >= 0; r-- {
		items = loop.items(c.values[r].text(), c.matches(p)[r])
		most = max(most, len(items))
	}
	if len(items) == 0 || most < 2 && (p.token != &tokens[digitsToken] || c.depth > 0) {
		return
	}
	for i, body := range loopBodies() {
		loop.body = body
		first, _ := body.run(items[:1])
		cost := rewriteCost + p.cost() + float64(len(body[0].steps)+len(body)-1) + 0.1*float64(i)
		if i > 0 && p.block > 2 {
			cost += 0.4 * float64(p.block-2) // long blocks are mostly for regrouping
		}
		// The digits alone are worth having even where only parts of them are wanted.
		if i == 0 && p.token == &tokens[digitsToken] || first != "" && strings.Contains(s.folded[0], strings.ToLower(first)) {
			loop.text = ""
			propose(loop, cost)
			for _, loop.text = range s.between(first) {
				propose(loop, cost+constantCost(loop.text, nil)/2)
			}
		}
	}
}

// between lists the separators that follow text where it stands in the first output.
func (s *search) between(text string) []string {
	var separators []string
	for _, at := range (pattern{text: strings.ToLower(text)}).findAll(s.folded[0]) {
		if rest := s.folded[0][at.hi:]; rest != "" && separator.end(rest, 0) > 0 {
			separators = addNew(separators, rest[:separator.end(rest, 0)])
		}
	}
	return separators
}

// findAll is find, except that empty text matches once, at the start.
func (p pattern) findAll(text string) []span {
	if p.text == "" {
		return []span{{}}
	}
	return p.find(nil, text)
}

// loopBodies lists what a loop commonly does with each item.
func loopBodies() []concat {
	word := tokenPattern(wordToken)
	return []concat{
		{{}},
		{{steps: []step{{op: opFirst, n: 1}}}},
		{{steps: []step{{op: opMatch, pattern: word, n: -1}}}},
		{{steps: []step{{op: opMatch, pattern: word, n: 1}}}},
		{{steps: []step{{op: opTitle}}}},
		{{steps: []step{{op: opDropFirst, n: 1}, {op: opDropLast, n: 1}}}},
		{{steps: []step{{op: opDropFirst, n: 1}}}},
		{{steps: []step{{op: opReverse}}}},
		{{}, {}},
	}
}
