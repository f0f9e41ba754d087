package fill

import (
	"hash/maphash"
	"math"
	"slices"
	"unicode/utf8"
)

// value is what a piece gives on one row: a span of base, so that what surrounds it is known.
type value struct {
	base string
	span
}

func whole(text string) value { return value{text, span{0, len(text)}} }

func (v value) text() string { return v.of(v.base) }

// The traits by which a value is compared with those of the examples.
const (
	leftCut = iota // whether it starts inside a word or a number
	rightCut
	leftNeighbour // the nearest thing that is not a space
	rightNeighbour
	leftWord // the nearest word or number, and what stands between
	rightWord
	leftShape // of all that stands before it
	rightShape
	firstKind
	lastKind
	kinds // the kinds of character in it
	marks
	shape
	length
	traitCount
)

type traits [traitCount]uint32

// traitWeights scale the evidence of each trait. Most are below 1, as traits are not independent.
var traitWeights = [traitCount]float64{
	leftCut: 1.5, rightCut: 1.5, leftNeighbour: 0.8, rightNeighbour: 0.8,
	leftWord: 0.6, rightWord: 0.6, leftShape: 0.1, rightShape: 0.1,
	firstKind: 0.6, lastKind: 0.5, kinds: 0.2, marks: 0.15, shape: 0.1, length: 0.05,
}

// failureWeight scales the evidence of rows on which a piece gives nothing.
const failureWeight = 2.5

// symbol stands for a mark itself, and for any other character by its kind.
func symbol(r rune) uint32 {
	if c := classOf(r); c != mark {
		return uint32(c)
	}
	return uint32(r)
}

// shapeOf hashes the symbols of text, less repeats.
func shapeOf(text string) uint32 {
	var hash, last uint32
	for _, r := range text {
		if s := symbol(r); s != last {
			hash, last = hash*131+s, s
		}
	}
	return hash
}

// wordHash hashes text from one end to the far side of the nearest word. All numbers hash alike.
func wordHash(text string, decode func(string) (rune, int), backwards bool) (hash uint32) {
	for inWord := false; text != ""; {
		r, size := decode(text)
		c := classOf(r)
		if c&letter == 0 && inWord || c == digit {
			break
		}
		if hash, inWord = hash*131+uint32(r), c&letter != 0; backwards {
			text = text[:len(text)-size]
		} else {
			text = text[size:]
		}
	}
	return hash
}

// splits tells how badly a cut between two kinds of character breaks a word or number: 0, 1 or 2.
func splits(before, after class) uint32 {
	switch {
	case before&alnum == 0 || after&alnum == 0:
		return 0
	case before == after || before == upper && after == lower:
		return 2
	}
	return 1
}

func (v value) traits() traits {
	text, before, after := v.text(), v.base[:v.lo], v.base[v.hi:]
	first, last := firstClass(text), lastClass(text)
	t := traits{
		leftCut: splits(lastClass(before), first), rightCut: splits(last, firstClass(after)),
		firstKind: uint32(first), lastKind: uint32(last), shape: shapeOf(text),
		leftShape: shapeOf(before), rightShape: shapeOf(after),
		leftWord: wordHash(before, utf8.DecodeLastRuneInString, true), rightWord: wordHash(after, utf8.DecodeRuneInString, false),
	}
	// A stray space at an end is as bad as a broken word.
	if first == space {
		t[leftCut] = uint32(space)
	}
	if last == space {
		t[rightCut] = uint32(space)
	}
	if r, size := utf8.DecodeLastRuneInString(span{0, len(before)}.trimmed(before).of(before)); size > 0 {
		t[leftNeighbour] = symbol(r)
	}
	if r, size := utf8.DecodeRuneInString(span{0, len(after)}.trimmed(after).of(after)); size > 0 {
		t[rightNeighbour] = symbol(r)
	}
	for _, r := range text {
		c := classOf(r)
		if t[length]++; c == mark {
			t[marks] |= 1 << (r % 31)
		}
		t[kinds] |= uint32(c)
	}
	return t
}

// generality estimates ln g for a piece from its values on the examples and then
// on the sample. A piece that gives many sorts of value is general, so it was
// unlikely to give just the sort that the examples show.
func (s *search) generality(values []value) float64 {
	var unlike [traitCount]float64
	var buffer [8]traits
	seen := buffer[:0]
	failed := 0.0
	for r, v := range values {
		if v.lo == v.hi {
			failed += s.weights[r]
			continue
		}
		t := v.traits()
		for i := range t {
			known := r == 0
			for e := range seen {
				known = known || seen[e][i] == t[i]
			}
			if !known {
				unlike[i] += s.weights[r]
			}
		}
		if r < len(s.outputs) {
			seen = append(seen, t)
		}
	}
	g := failureWeight * math.Log1p(failed)
	for i, rows := range unlike {
		if rows > 0 {
			g += traitWeights[i] * math.Log1p(rows)
		}
	}
	return g
}

// weigh is generality, remembered: many chains cut the same spans.
func (s *search) weigh(values []value) float64 {
	var key uint64
	for _, v := range values {
		key = key*hashMultiplier + maphash.Comparable(s.seed, v)
	}
	g, ok := s.weighed[key]
	if !ok {
		g = s.generality(values)
		s.weighed[key] = g
	}
	return g
}

const hashMultiplier = 0x9e3779b97f4a7c15

// behaviour identifies a piece by what it gives on each row.
func (s *search) behaviour(values []value) uint64 {
	var hash uint64
	for _, v := range values {
		hash = hash*hashMultiplier + maphash.String(s.seed, v.text())
	}
	return hash
}

// sample is some rows of a table, each weighted by its share of the whole.
type sample struct {
	rows    [][]string
	weights []float64
}

const (
	spreadRows = 12 // taken at even steps through the table
	oddRows    = 6  // taken for having a shape that those lack
	// sampleWeight is what the spread rows weigh together, counted in examples.
	sampleWeight = 10
	// maxCell bounds, in bytes, the cells that are learned from.
	maxCell = 2000
)

func sampleOf(all [][]string) sample {
	rowShape := func(row []string) (hash uint32) {
		for _, cell := range row {
			hash = hash*31 + shapeOf(cell)
		}
		return hash
	}
	var s sample
	seen := map[uint32]bool{}
	add := func(row []string, weight float64) {
		if !slices.ContainsFunc(row, func(cell string) bool { return len(cell) > maxCell }) {
			s.rows, s.weights, seen[rowShape(row)] = append(s.rows, row), append(s.weights, weight), true
		}
	}
	spread := min(len(all), spreadRows)
	for i := range spread {
		add(all[(2*i+1)*len(all)/(2*spread)], min(1, sampleWeight/float64(spread)))
	}
	for _, row := range all {
		if len(s.rows) >= spread+oddRows {
			break
		}
		if !seen[rowShape(row)] {
			add(row, 0.3)
		}
	}
	return s
}
