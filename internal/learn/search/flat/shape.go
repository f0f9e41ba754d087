package flat

// A rule's body falls into parts that share only head variables, and it covers
// just what all its parts cover. So the lattice holds single parts, and rules
// are put together from them by bit operations.
//
// Two things spoil that. A call with inputs and outputs may need values from
// two parts before it can join them, and a user's constraint may speak of the
// whole rule. The lattice then holds whole bodies.

import (
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// grammar says which bodies belong in the lattice.
type grammar struct {
	*space.Space
	whole bool // the lattice holds whole bodies
	// careful means that a user's constraint may refuse a rule and allow a longer one that covers the same.
	careful  bool
	directed bool
	// links are the variables through which literals belong to one part.
	links space.Vars
	// floating is the most groups of literals that may be unlinked to the head,
	// while they wait for a literal that takes their values.
	floating int
	// reflexive tells which symbols may hold with two equal arguments, and repeats has their types.
	reflexive []bool
	repeats   []space.Type
	// produced has the types of which some symbol can bind a variable.
	produced []space.Type
	// usable lists the symbols worth trying, and joining the tests among them that link variables.
	usable, joining []int
	// properties lists the usable symbols of one argument that are facts.
	properties []int
	columns    [][]column // by symbol and argument
}

// shape is what the grammar says of one body.
type shape struct {
	member bool
	// owed, if not empty, are variables that the next literal must have. Such a
	// body is only a step on the way to others, and says nothing about them.
	owed space.Vars
}

func (s shape) gates() bool { return s.member && s.owed == 0 }

func newGrammar(sp *space.Space) *grammar {
	g := &grammar{Space: sp, careful: sp.Constraints.Other != nil, links: ^sp.Given, reflexive: make([]bool, len(sp.Symbols))}
	g.whole, g.columns = g.careful, make([][]column, len(sp.Symbols))
	for label, most := range sp.Constraints.MaxOfType {
		inHead := slices.DeleteFunc(slices.Clone(sp.HeadTypes), func(t space.Type) bool { return sp.Label(t) != label })
		g.whole = g.whole || most > len(inHead)
	}
	seen := map[uint64]bool{}
	for i := range sp.Symbols {
		symbol := &sp.Symbols[i]
		if facts := symbol.Facts(); facts != nil && !symbol.Negated && facts.Len() == 0 {
			continue
		}
		if id, ok := fingerprint(symbol); ok && !g.careful && sp.Constraints.Bans == nil {
			if seen[id] {
				continue
			}
			seen[id] = true
		}
		g.admit(i)
	}
	if g.whole {
		g.links, g.joining = ^space.Vars(0), nil
	} else {
		g.floating = 0
	}
	return g
}

// fingerprint is equal for symbols with the same facts, types and directions, of which one is enough.
func fingerprint(symbol *space.Symbol) (uint64, bool) {
	facts := symbol.Facts()
	if facts == nil || symbol.Negated || symbol.HeadOnly {
		return 0, false
	}
	rows, id := uint64(0), make(space.Body, facts.Arity())
	for i := range facts.Len() {
		for k, v := range facts.Row(i) {
			id[k] = space.Literal(v)
		}
		rows += id.Hash()
	}
	id = append(id[:0], space.Literal(rows))
	for _, t := range symbol.Types {
		id = append(id, space.Literal(t))
	}
	for _, inputs := range symbol.Inputs {
		id = append(id, ^space.Literal(inputs))
	}
	return id.Hash(), true
}

func (g *grammar) admit(i int) {
	symbol := &g.Symbols[i]
	all := uint16(space.First(len(symbol.Types)))
	g.usable = append(g.usable, i)
	g.columns[i] = make([]column, len(symbol.Types))
	if len(symbol.Types) == 1 && symbol.Facts() != nil {
		g.properties = append(g.properties, i)
	}
	always := all
	for _, inputs := range symbol.Inputs {
		g.directed, always = true, always&inputs
		g.floating = max(g.floating, space.Vars(inputs).Count())
	}
	for _, inputs := range symbol.Modes {
		g.whole = g.whole || inputs != all
	}
	if len(symbol.Modes) > 0 && len(symbol.Types) > 1 {
		g.joining = append(g.joining, i)
	}
	for a, t := range symbol.Types {
		if (len(symbol.Inputs) == 0 || always>>a&1 == 0) && !slices.Contains(g.produced, t) {
			g.produced = append(g.produced, t)
		}
		for b, u := range symbol.Types[:a] {
			if t.Agrees(u) && mayEqual(symbol, a, b) {
				g.reflexive[i] = true
				if !slices.Contains(g.repeats, t) {
					g.repeats = append(g.repeats, t)
				}
			}
		}
	}
}

func mayEqual(symbol *space.Symbol, a, b int) bool {
	facts := symbol.Facts()
	if facts == nil || symbol.Negated {
		return symbol.Name != `\==`
	}
	for i := range facts.Len() {
		if row := facts.Row(i); row[a] == row[b] {
			return true
		}
	}
	return false
}

// shapeOf says whether body belongs in the lattice.
func (g *grammar) shapeOf(body space.Body) shape {
	var s shape
	if g.whole {
		s.member = (!g.directed || g.Stuck(body) == 0) && g.unlinked(body) <= g.floating
	} else {
		s = g.partShape(body)
	}
	if !s.gates() || g.careful {
		return s
	}
	for i, l := range body {
		for _, m := range body[:i] {
			if l.Symbol() == m.Symbol() {
				if s = g.twinShape(body, l, m); !s.gates() {
					return s
				}
			}
		}
	}
	return s
}

// partShape admits one part that is linked to the head. One test in it may wait for a variable.
func (g *grammar) partShape(body space.Body) shape {
	if len(body) == 0 {
		return shape{member: true}
	}
	var sets [32]space.Vars
	all, bound := space.Vars(0), g.HeadVars()
	for i, l := range body {
		sets[i] = l.Vars()
		if all |= sets[i]; len(g.joining) == 0 || len(g.Symbol(l).Modes) == 0 {
			bound |= sets[i]
		}
	}
	reached := sets[0] & g.links
	for apart := uint32(1)<<len(body) - 2; apart != 0; {
		before := apart
		for rest := apart; rest != 0; rest &= rest - 1 {
			if i := bits.TrailingZeros32(rest); sets[i]&reached != 0 {
				reached, apart = reached|sets[i]&g.links, apart&^(1<<i)
			}
		}
		if apart == before {
			return shape{}
		}
	}
	if all != 0 && all&g.HeadVars() == 0 {
		return shape{}
	}
	waiting := 0
	for _, vars := range sets[:len(body)] {
		if vars&^bound != 0 {
			waiting++
		}
	}
	unbound := all &^ bound
	return shape{member: waiting <= 1, owed: unbound & -unbound}
}

// unlinked counts the groups of literals that no variable links to the head.
func (g *grammar) unlinked(body space.Body) (groups int) {
	for rest := body.Vars() &^ body.Reach(g.HeadVars(), g.links); rest != 0; groups++ {
		rest &^= body.Reach(rest&-rest, g.links)
	}
	return groups
}

// twinShape judges a body with two literals of one symbol. If they look up the
// same key of a function, their results are equal, and the body with those
// variables merged is no longer and covers the same. That body is out of the space
// only when both are in the head or in one literal; such a literal may still be owed.
func (g *grammar) twinShape(body space.Body, l, m space.Literal) shape {
	if !g.functional(l, m) {
		return shape{member: true}
	}
	for i, t := range g.Symbol(l).Types {
		pair := space.Vars(1)<<l.Var(i) | 1<<m.Var(i)
		inHead := (pair & g.HeadVars()).Count()
		if pair.Count() == 1 || inHead == 2 || inHead == 1 && g.Constraints.Bans != nil ||
			slices.ContainsFunc(body, func(n space.Literal) bool { return n.Vars()&pair == pair }) {
			continue
		}
		// Otherwise the literal that has both can come before the second twin.
		late := g.whole || inHead == 1 || g.reflexive[l.Symbol()]
		return shape{member: late && slices.ContainsFunc(g.repeats, t.Agrees), owed: pair}
	}
	return shape{member: true}
}

// mayOwe reports whether adding l could make a body owe a literal. It is quicker than shapeOf.
func (g *grammar) mayOwe(body space.Body, l space.Literal) bool {
	return len(g.Symbol(l).Modes) > 0 || slices.ContainsFunc(body, func(m space.Literal) bool { return m.Symbol() == l.Symbol() && g.functional(l, m) })
}

// twinnable reports whether a literal added to body could have a twin that only literal i of body excuses.
func (g *grammar) twinnable(body space.Body, i int) bool {
	for k, l := range body {
		if symbol := g.Symbol(l); k != i && l.Vars()&body[i].Vars() != 0 && symbol.Facts() != nil {
			for a := range l.Arity() {
				if body[i].Vars().Has(l.Var(a)) && symbol.Facts().Index(uint64(space.First(l.Arity()))&^(1<<a)).Recall() <= 1 {
					return true
				}
			}
		}
	}
	return false
}

// functional reports whether the arguments on which two literals of one symbol agree determine the others.
func (g *grammar) functional(l, m space.Literal) bool {
	symbol, key := g.Symbol(l), uint64(0)
	for i := range l.Arity() {
		if l.Var(i) == m.Var(i) {
			key |= 1 << i
		}
	}
	return symbol.Facts() != nil && !symbol.Negated && symbol.Facts().Index(key).Recall() <= 1
}

// lacks returns how many more literals body needs, at least, to be runnable and linked to the head.
func (g *grammar) lacks(body space.Body) int {
	if g.whole && g.unlinked(body) > 0 || !g.whole && g.directed && g.Stuck(body) != 0 {
		return 1
	}
	return 0
}

// required returns the literals that the bias wants in every rule, and whether the space has them all.
func (g *grammar) required() (body space.Body, ok bool) {
	for _, l := range g.Constraints.Required {
		plain := func(s space.Symbol) bool {
			return s.Name == l.Name && !s.Negated && slices.Equal(s.Slots, prove.Plain(s.Pred()).Slots) && len(s.Slots) == len(l.Vars)
		}
		symbol := slices.IndexFunc(g.Symbols, plain)
		if symbol < 0 {
			return nil, false
		}
		body = append(body, space.NewLiteral(symbol, l.Vars...))
	}
	return body, true
}

// rules returns the rule with this body as a user's constraints take it.
func (g *grammar) rules(body space.Body) []task.Rule { return []task.Rule{g.Rule(body)} }
