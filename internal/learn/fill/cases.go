package fill

import (
	"math"
	"slices"
	"strings"
)

// This file splits examples that no one program gives into a few cases, and
// finds the tests that tell them apart.

const (
	maxCases   = 6
	branchCost = 4 // in nats
	// A search starts from seedExamples, and takes in the examples that its
	// program gets wrong, for at most maxSearches searches a case.
	seedExamples = 3
	maxSearches  = 8
)

// cluster is examples and the programs that give them all, best first.
type cluster struct {
	examples []example
	programs []scored
}

func (c concat) handles(row []string) bool {
	_, ok := c.run(row)
	return ok
}

func (c concat) gives(e example) bool {
	output, ok := c.run(e.row)
	return ok && output == e.output
}

// grow returns a cluster that holds the first example and as many of the others as it can, and those left over.
func (l *learner) grow(examples []example, others sample) (cluster, []example) {
	core := slices.Clone(examples[:min(len(examples), seedExamples)])
	programs := l.synthesise(core, others)
	if len(core) > 1 && (len(programs) == 0 || programs[0].cost > plainCost) {
		core = core[:1]
		programs = l.synthesise(core, others)
	}
	for i, searches := 0, 0; i < len(examples) && searches < maxSearches && !l.budget.Spent(); i++ {
		if programs[0].body.gives(examples[i]) {
			if len(core) < seedExamples && !slices.ContainsFunc(core, func(e example) bool { return e.number == examples[i].number }) {
				core = append(core, examples[i]) // so that no wider program trades it for another
			}
			continue
		}
		searches++
		// A program that contorts itself to take in an example costs more than a case for it.
		wider := l.synthesise(append(core, examples[i]), others)
		if len(wider) > 0 && (wider[0].cost <= programs[0].cost+branchCost ||
			wider[0].cost <= programs[0].cost+branchCost+l.synthesise(examples[i:i+1], others)[0].cost) {
			core, programs, i = append(core, examples[i]), wider, -1
		}
	}
	var c cluster
	var rest []example
	for _, e := range examples {
		if programs[0].body.gives(e) {
			c.examples = append(c.examples, e)
		} else {
			rest = append(rest, e)
		}
	}
	c.programs = slices.DeleteFunc(programs, func(p scored) bool {
		return slices.ContainsFunc(c.examples, func(e example) bool { return !p.body.gives(e) })
	})
	return c, rest
}

// clusters groups the examples, largest group first, and returns those that fit in none.
func (l *learner) clusters() (clusters []cluster, rest []example) {
	for rest = l.examples; len(rest) > 0 && len(clusters) < maxCases && !l.budget.Spent(); {
		var c cluster
		c, rest = l.grow(rest, l.sample)
		clusters = append(clusters, c)
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return len(b.examples) - len(a.examples) })
	return clusters, rest
}

// decide orders the clusters into cases, each with a test that no later one
// passes. It returns programs best first, or none if no such tests exist.
func (l *learner) decide(clusters []cluster) []*Program {
	var cases []branch
	var ordered []cluster
	for rest := slices.Clone(clusters); len(rest) > 0; {
		best, bestTest, bestCost := 0, test{}, math.Inf(1)
		for i := len(rest) - 1; i >= 0 && len(rest) > 1; i-- {
			if t, cost := l.separate(rest[i], slices.Concat(rest[:i], rest[i+1:])); cost < bestCost {
				best, bestTest, bestCost = i, t, cost
			}
		}
		if len(rest) > 1 && bestTest.kind == always {
			return nil
		}
		cases, ordered = append(cases, branch{bestTest, rest[best].programs[0].body}), append(ordered, rest[best])
		rest = slices.Delete(rest, best, best+1)
	}
	// Now that each row has its case, only the rows of a case are evidence for its program.
	program := l.program(cases)
	for i := range ordered {
		if len(ordered) > 1 {
			rows := slices.DeleteFunc(slices.Clone(l.unfilled), func(row []string) bool { return program.route(row) != i })
			if c, rest := l.grow(ordered[i].examples, sampleOf(rows)); len(rest) == 0 && !l.budget.Spent() {
				ordered[i], cases[i].body = c, c.programs[0].body
			}
		}
	}
	programs := []*Program{program}
	for i, c := range ordered {
		for _, rival := range c.programs[1:] {
			if rival.cost <= c.programs[0].cost+rivalMargin {
				varied := slices.Clone(cases)
				varied[i].body = rival.body
				programs = append(programs, l.program(varied))
			}
		}
	}
	return programs
}

// separate returns the best test that holds for c's examples and for none of the others', and its cost.
func (l *learner) separate(c cluster, others []cluster) (test, float64) {
	var theirs []example
	for _, other := range others {
		theirs = append(theirs, other.examples...)
	}
	best, bestCost := test{}, math.Inf(1)
	// Where each case is one typed constant, nearly any test would tell them apart.
	bare := !slices.ContainsFunc(append(others, c), func(c cluster) bool { return len(c.examples) > 1 || !c.programs[0].body.constant() })
	consider := func(t test, cost float64) {
		if bare && (t.pattern.token != nil || t.kind == counts || t.kind == equals || isScrap(t.pattern.text) || !l.recurs(t)) {
			return
		}
		if slices.ContainsFunc(c.examples, func(e example) bool { return !t.holds(e.row) }) ||
			slices.ContainsFunc(theirs, func(e example) bool { return t.holds(e.row) }) {
			return
		}
		// A row that is sent to a case which cannot handle it counts against the test.
		misrouted := 0.0
		for r, row := range l.sample.rows {
			cases := others
			if t.holds(row) {
				cases = []cluster{c}
			}
			if !slices.ContainsFunc(cases, func(c cluster) bool { return c.programs[0].body.handles(row) }) {
				misrouted += l.sample.weights[r]
			}
		}
		if cost += failureWeight * math.Log1p(misrouted); cost < bestCost {
			best, bestCost = t, cost
		}
	}
	l.tests(c.examples[0].row, consider)
	l.tests(theirs[0].row, func(t test, cost float64) {
		t.negated = true
		consider(t, cost+0.1)
	})
	return best, bestCost
}

// isScrap reports whether text is too short to be a word worth testing for.
func isScrap(text string) bool { return firstClass(text)&alnum != 0 && len(text) < 2 }

// tests proposes tests that hold for a row. One that names a word must hold for
// another row too, or it would only pick this one out.
func (l *learner) tests(row []string, propose func(test, float64)) {
	for column, cell := range row {
		if isBlank(cell) {
			propose(test{kind: blank, column: column}, 0.5)
			continue
		}
		offer := func(t test, cost float64, particular bool) {
			if t.column = column; t.holds(row) && (!particular || l.recurs(t)) {
				propose(t, cost)
			}
		}
		offer(test{kind: equals, pattern: pattern{text: cell}}, 2.2, true)
		patterns := punctuation(cell)
		for i := range tokens {
			patterns = append(patterns, tokenPattern(i))
		}
		for _, word := range (pattern{token: &alnumRun}).matches(cell[:min(len(cell), maxCell)]) {
			patterns = append(patterns, pattern{text: word})
		}
		first, _, _ := strings.Cut(cell, " ")
		patterns = append(patterns, pattern{text: string([]rune(cell)[:1])}, pattern{text: first + " "})
		for _, p := range patterns {
			particular := firstClass(p.text)&alnum != 0
			cost := p.cost()
			if particular && len(p.text) == 1 {
				cost++
			} else {
				offer(test{kind: contains, pattern: p}, cost+0.5, particular)
			}
			offer(test{kind: starts, pattern: p}, cost+1, particular)
			offer(test{kind: ends, pattern: p}, cost+1.2, particular)
			// Names and other prose differ in length for no reason.
			if n := len(p.find(nil, cell)); n > 0 && !particular && (p.token != &tokens[charToken] || firstClass(cell) == digit) {
				offer(test{kind: counts, pattern: p, n: n}, cost+1.6, false)
			}
		}
	}
}

// recurs reports whether t holds for two rows or more.
func (l *learner) recurs(t test) bool {
	first := slices.IndexFunc(l.rows, t.holds)
	return first >= 0 && slices.ContainsFunc(l.rows[first+1:], t.holds)
}

// lookups returns the programs that copy a filled cell to each row with the same
// value in some column, and how many rows the first and best of them fills.
func (l *learner) lookups() (programs []*Program, filled int) {
columns:
	for column := range l.columns {
		outputs := map[string]string{}
		var cases []branch
		for _, e := range l.examples {
			key := e.row[column]
			if old, ok := outputs[key]; ok && old != e.output || len(cases) > maxKeys {
				continue columns
			} else if !ok {
				outputs[key] = e.output
				cases = append(cases, branch{test{kind: equals, column: column, pattern: pattern{text: key}}, concat{{text: e.output}}})
			}
		}
		n := 0
		for _, row := range l.unfilled {
			if _, ok := outputs[row[column]]; ok {
				n++
			}
		}
		if n > filled {
			programs, filled = slices.Insert(programs, 0, l.program(cases)), n
		} else if n > 0 {
			programs = append(programs, l.program(cases))
		}
	}
	return programs, filled
}

// maxKeys bounds the values of a lookup.
const maxKeys = 300
