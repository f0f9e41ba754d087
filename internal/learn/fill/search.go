package fill

import (
	"cmp"
	"container/heap"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// This file finds pieces: chains of steps that take a cell to some part of the
// output in every example. It is a best-first search over chains, in which two
// that give the same on the examples and on a sample of other rows count as one.

const (
	maxSteps = 3 // in a chain, not counting tidying before or a change of case after
	// piecesPerText rival pieces are kept for the same text, if within margin nats of the best.
	piecesPerText = 4
	margin        = rivalMargin
	maxFragment   = 40  // bytes
	leastStep     = 1.5 // no step is much smaller, in nats
)

type search struct {
	budget  *fit.Budget // a unit is about one byte looked at
	rows    [][]string  // the examples, then the sample
	weights []float64   // of rows
	outputs []string
	folded  []string // outputs in lower case
	seed    maphash.Seed

	fragments  []string        // the longest parts of the first output that stand in its row
	words      []pattern       // those that most rows hold, which may serve as landmarks
	inputWords map[string]bool // the words of the first example's row, and their beginnings
	styles     []numberFormat
	plain      bool // whether the examples drop accents

	// bound is the cost of the best program so far, plus the margin for its rivals.
	bound   float64
	weighed map[uint64]float64 // ln g, by the spans of a piece's values
	queue   queue
	visited map[uint64]bool
	found   map[string]*group
	groups  []*group // found, in order of discovery
	scratch []value
}

// chain is a cell and the steps so far.
type chain struct {
	parent *chain
	column int
	step   step
	depth  int
	size   float64 // in nats
	rank   float64 // in the queue
	values []value // on each row; nil until needed
	found  map[pattern][][]span
}

// group holds the best pieces that give the same texts on the examples.
type group struct {
	texts  []string
	pieces []candidate
}

type candidate struct {
	piece
	cost      float64
	behaviour uint64
}

func newSearch(budget *fit.Budget, examples []example, others sample) *search {
	s := &search{
		budget: budget, seed: maphash.MakeSeed(), visited: map[uint64]bool{}, found: map[string]*group{},
		bound: math.Inf(1), weighed: map[uint64]float64{},
	}
	for _, e := range examples {
		s.rows, s.weights = append(s.rows, e.row), append(s.weights, 1)
		s.outputs, s.folded = append(s.outputs, e.output), append(s.folded, strings.ToLower(e.output))
	}
	s.rows, s.weights = append(s.rows, others.rows...), append(s.weights, others.weights...)
	s.scratch = make([]value, len(s.rows))
	input := strings.ToLower(strings.Join(s.rows[0], "\x00"))
	if s.plain = s.dropsAccents(); s.plain {
		input = unaccented(input)
	}
	s.fragments, s.inputWords = fragments(s.folded[0], input), map[string]bool{}
	for _, word := range (pattern{token: &alnumRun}).matches(input) {
		for end := range min(len(word), maxFragment) {
			s.inputWords[word[:end+1]] = true
		}
	}
	budget.Charge(int64(20 * len(input)))
	s.words = s.landmarks()
	s.styles = numberStyles(s.outputs)
	for column := range s.rows[0] {
		s.start(column)
	}
	return s
}

// fragments cuts output greedily into the longest parts that stand in input.
func fragments(output, input string) []string {
	var parts []string
	for output != "" {
		n := 1
		for n < min(len(output), maxFragment) && strings.Contains(input, output[:n+1]) {
			n++
		}
		if part := strings.TrimFunc(output[:n], func(r rune) bool { return classOf(r)&alnum == 0 }); part != "" {
			parts = addNew(parts, part)
		}
		output = output[n:]
	}
	return parts
}

func (s *search) landmarks() []pattern {
	var words []pattern
	for column, cell := range s.rows[0] {
		for _, word := range tokenPattern(wordToken).matches(cell[:min(len(cell), maxCell)]) {
			holders := 0
			for _, row := range s.rows {
				if strings.Contains(row[column], word) {
					holders++
				}
			}
			if holders >= 2 && 4*holders >= 3*len(s.rows) && len(words) < 16 {
				words = addNew(words, pattern{text: word})
			}
		}
	}
	return words
}

// start queues a column. Stray spaces at the ends of a cell are dropped unless the examples keep them,
// and accents if the examples drop them.
func (s *search) start(column int) {
	root := &chain{column: column, size: 1, values: make([]value, len(s.rows))}
	padded := false
	for r, row := range s.rows {
		if cell := row[column]; !isBlank(cell) {
			root.values[r] = whole(cell)
			padded = padded || root.values[r].trimmed(cell) != root.values[r].span
		} else if r < len(s.outputs) {
			return
		}
	}
	starts := []*chain{root}
	tidy := func(op op) {
		c := &chain{parent: starts[0], column: column, step: step{op: op}, size: 1}
		for _, untidy := range starts {
			untidy.size += 0.5
		}
		if !slices.ContainsFunc(s.evaluate(c)[:len(s.outputs)], func(v value) bool { return v.lo == v.hi }) {
			starts = slices.Insert(starts, 0, c)
		}
	}
	if padded {
		tidy(opTrim)
	}
	if s.plain {
		tidy(opPlain)
	}
	for _, c := range starts {
		s.enqueue(c, c.values[0].text())
		s.offer(c, c.values)
	}
}

// run expands the columns, and up to effort more chains.
func (s *search) run(effort int) {
	for effort > 0 && len(s.queue) > 0 && !s.budget.Spent() {
		c := heap.Pop(&s.queue).(*chain)
		if c.size+leastStep >= s.bound {
			continue
		}
		if c.values == nil {
			c.rank += s.weigh(s.evaluate(c)) / 2
			heap.Push(&s.queue, c)
		} else if key := s.behaviour(c.values); !s.visited[key] {
			s.visited[key] = true
			if s.expand(c); c.depth > 0 {
				effort--
			}
		}
	}
}

// enqueue ranks a chain by its size, and by how near its text on the first example is to a part of the output.
func (s *search) enqueue(c *chain, text string) {
	distance := 3.0
	text = strings.ToLower(text)
	for _, part := range s.fragments {
		if strings.HasPrefix(text, part) || strings.HasSuffix(text, part) {
			distance = 0
		} else if strings.Contains(text, part) {
			distance = min(distance, 1.2)
		}
	}
	if c.rank = c.size; c.depth > 0 {
		c.rank += distance
	}
	heap.Push(&s.queue, c)
}

// apply returns what a step gives on one row after the chain c.
func (s *search) apply(c *chain, st *step, r int) value {
	v := c.values[r]
	text := v.text()
	if text == "" {
		return v
	}
	var found []span
	if st.searches() {
		found = c.matches(st.pattern)[r]
	}
	if st.cuts() {
		cut := st.cut(text, found, s.rows[r])
		return value{v.base, span{v.lo + cut.lo, v.lo + cut.hi}}
	}
	rewritten := st.rewrite(text, found)
	if opUpper <= st.op && st.op <= opSwapCase {
		return value{v.base[:v.lo] + rewritten + v.base[v.hi:], span{v.lo, v.lo + len(rewritten)}}
	}
	return whole(rewritten)
}

// matches returns, for each row, the matches of p in the chain's value.
func (c *chain) matches(p pattern) [][]span {
	found, ok := c.found[p]
	if !ok {
		found = make([][]span, len(c.values))
		all := make([]span, 0, 2*len(c.values))
		for r, v := range c.values {
			start := len(all)
			all = p.find(all, v.text())
			found[r] = all[start:]
		}
		if c.found == nil {
			c.found = map[pattern][][]span{}
		}
		c.found[p] = found
	}
	return found
}

func (s *search) evaluate(c *chain) []value {
	if c.values == nil {
		c.values = make([]value, len(s.rows))
		for r := range c.values {
			c.values[r] = s.apply(c.parent, &c.step, r)
			s.budget.Charge(int64(10 + len(c.values[r].base)))
		}
	}
	return c.values
}

// try follows the chain c by one step of the given cost.
func (s *search) try(c *chain, st step, cost float64) {
	if c.size+cost >= s.bound || s.budget.Left() == 0 {
		return
	}
	values := s.scratch[:len(s.outputs)]
	changed, useful := false, true
	for r := range values {
		v := s.apply(c, &st, r)
		if v.lo == v.hi {
			return
		}
		s.budget.Charge(int64(20 + v.hi - v.lo + len(s.folded[r])/16))
		values[r], changed = v, changed || v.text() != c.values[r].text()
		useful = useful && strings.Contains(s.folded[r], strings.ToLower(v.text()))
	}
	// A step that changes no example has no support, unless it only keeps other rows in line with them.
	if !changed && (st.op > opField && st.op != opDate || c.depth > 1) {
		return
	}
	open := c.depth+1 < maxSteps && st.op < opDate && (st.cuts() || c.depth == 0) && values[0].hi-values[0].lo > 1
	if !useful && !open {
		return
	}
	if st.cuts() {
		cost += cutCost(c.values[0], values[0])
	}
	next := &chain{parent: c, column: c.column, step: st, depth: c.depth + 1, size: c.size + cost}
	if open {
		s.enqueue(next, values[0].text())
	}
	if useful {
		s.offer(next, values)
	}
}

// cutCost is what a cut from old to v costs for falling where a person would hardly cut.
func cutCost(old, v value) (cost float64) {
	text := v.text()
	if v.lo != old.lo && splits(lastClass(v.base[:v.lo]), firstClass(text)) == 2 {
		cost += splitStartCost
	}
	if v.hi != old.hi && splits(lastClass(text), firstClass(v.base[v.hi:])) == 2 {
		if strings.Contains(text, " ") {
			cost += splitPhraseCost
		}
		if cost += splitEndCost; lastClass(text) == digit {
			cost += splitDigitsCost
		}
		if strings.HasSuffix(strings.TrimRight(text, "0123456789"), ".") && firstClass(v.base[v.hi:]) == digit {
			cost += splitDigitsCost // that would be rounding
		}
	}
	if v.trimmed(v.base) != v.span {
		cost += edgeSpaceCost
	}
	return cost
}

// offer records the chain as a piece, in each letter case in which it stands in the outputs.
func (s *search) offer(c *chain, values []value) {
	texts := make([]string, len(s.outputs))
	for i, recase := range [...]step{{}, {op: opUpper}, {op: opLower}, {op: opHeadline}, {op: opTitle}, {op: opCapitalise}, {op: opUncapitalise}, {op: opSwapCase}} {
		fits, changed := true, false
		for r := 0; r < len(texts) && fits; r++ {
			if texts[r] = values[r].text(); i > 0 {
				texts[r] = recase.rewrite(texts[r], nil)
			}
			fits, changed = strings.Contains(s.outputs[r], texts[r]), changed || texts[r] != values[r].text()
		}
		switch {
		case fits && i == 0:
			s.record(c, texts)
		case fits && (changed || recase.op == opUpper && isInitial(texts[0])):
			cost := caseCost + 0.05*float64(i)
			if !changed {
				cost = initialCost
			} else if recase.op > opCapitalise {
				cost += rareCaseCost
			}
			s.record(&chain{parent: c, column: c.column, step: recase, size: c.size + cost}, texts)
		}
	}
}

// isInitial reports whether text is one capital, which other rows may need made so.
func isInitial(text string) bool {
	return firstClass(text) == upper && utf8.RuneCountInString(text) == 1
}

func (s *search) record(c *chain, texts []string) {
	key := strings.Join(texts, "\x00")
	g := s.found[key]
	if g == nil {
		g = &group{texts: slices.Clone(texts)}
		s.found[key], s.groups = g, append(s.groups, g)
	}
	if c.size >= min(g.limit(), s.bound-s.leastRest(texts[0])) {
		return
	}
	if c.parent != nil {
		s.evaluate(c.parent)
	}
	values := s.evaluate(c)
	behaviour := s.behaviour(values)
	twin := slices.IndexFunc(g.pieces, func(p candidate) bool { return p.behaviour == behaviour })
	if twin >= 0 && g.pieces[twin].cost <= c.size {
		return
	}
	cost := c.size + s.weigh(values)
	if cost >= g.limit() || twin >= 0 && g.pieces[twin].cost <= cost {
		return
	}
	if twin >= 0 {
		g.pieces = slices.Delete(g.pieces, twin, twin+1)
	}
	g.pieces = append(g.pieces, candidate{c.piece(), cost, behaviour})
	slices.SortStableFunc(g.pieces, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	g.pieces = g.pieces[:min(len(g.pieces), piecesPerText)]
}

// leastRest is about the least that a program must spend beside a piece which gives text on the first example.
func (s *search) leastRest(text string) float64 {
	rest := 0.0
	for _, reaches := range []bool{strings.HasPrefix(s.outputs[0], text), strings.HasSuffix(s.outputs[0], text)} {
		if !reaches {
			rest += leastStep
		}
	}
	return rest
}

// limit is the cost below which a piece would be kept.
func (g *group) limit() float64 {
	switch len(g.pieces) {
	case 0:
		return math.Inf(1)
	case piecesPerText:
		return min(g.pieces[0].cost+margin, g.pieces[piecesPerText-1].cost)
	}
	return g.pieces[0].cost + margin
}

func (c *chain) piece() piece {
	p := piece{column: c.column}
	for ; c.parent != nil; c = c.parent {
		p.steps = append(p.steps, c.step)
	}
	slices.Reverse(p.steps)
	return p
}

type queue []*chain

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].rank < q[j].rank }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)        { *q = append(*q, c.(*chain)) }
func (q *queue) Pop() any {
	c := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return c
}
