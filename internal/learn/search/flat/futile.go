package flat

import (
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// futile reports, without a test, that no rule needs both body and l. The variables of body and head are known.
func (g *grammar) futile(body space.Body, known space.Vars, l space.Literal) bool {
	symbol := g.Symbol(l)
	if fresh := l.Among(^known); fresh != 0 && len(symbol.Inputs) > 0 {
		bindable := ^fresh
		for i, t := range symbol.Types {
			if slices.ContainsFunc(g.produced, t.Agrees) {
				bindable |= 1 << i
			}
		}
		return !symbol.Ready(bindable)
	}
	if l.Arity() != 1 || g.careful {
		return false
	}
	for _, m := range body {
		for i := range m.Arity() {
			if m.Var(i) == l.Var(0) && (g.idle(m.Symbol(), i, l.Symbol()) || m.Arity() == 1 && (settles(symbol, g.Symbol(m)) || settles(g.Symbol(m), symbol))) {
				return true
			}
		}
	}
	return false
}

// settles reports whether constant names one value, which makes other, on the same variable, false or needless.
func settles(constant, other *space.Symbol) bool {
	if constant.Facts() == nil || constant.Facts().Len() != 1 || constant.Negated {
		return false
	}
	return len(constant.Inputs) == 0 || len(other.Inputs) > 0 ||
		other.Facts() != nil && len(other.Facts().Index(1).Lookup(constant.Facts().Row(0))) == 0
}

// column knows which properties, the symbols of one argument, say nothing new of the values at one argument of a symbol.
type column struct {
	once sync.Once
	idle bitset.Set
}

// mostComparisons bounds the values of a column times the properties that are tried on them.
const mostComparisons = 30_000

// idle reports whether a property holds of none of the values at an argument of a
// symbol, of all of them, or of the same ones as an earlier property.
func (g *grammar) idle(symbol, arg, property int) bool {
	c := &g.columns[symbol][arg]
	c.once.Do(func() { c.idle = g.idleOn(&g.Symbols[symbol], arg) })
	return c.idle != nil && c.idle.Has(property)
}

func (g *grammar) idleOn(symbol *space.Symbol, arg int) bitset.Set {
	facts := symbol.Facts()
	if facts == nil || symbol.Negated || g.Constraints.Bans != nil || facts.Index(1<<arg).Keys()*len(g.properties) > mostComparisons {
		return nil
	}
	values := make([]prove.Value, facts.Len())
	for i := range values {
		values[i] = facts.Row(i)[arg]
	}
	slices.Sort(values)
	values = slices.Compact(values)
	idle, seen, holds := bitset.New(len(g.Symbols)), map[uint64]bool{}, bitset.New(len(values))
	for _, i := range g.properties {
		property := &g.Symbols[i]
		if !property.Types[0].Agrees(symbol.Types[arg]) {
			continue
		}
		clear(holds)
		for k := range values {
			if (len(property.Facts().Index(1).Lookup(values[k:])) > 0) != property.Negated {
				holds.Add(k)
			}
		}
		// One that can bind the variable may be needed for that.
		binds := g.directed && len(property.Inputs) == 0
		id := holds.Hash(uint64(property.Types[0])<<2 | uint64(min(1, len(property.Inputs))))
		if holds.Empty() || seen[id] && property != symbol || holds.Count() == len(values) && !binds && len(symbol.Types) > 1 {
			idle.Add(i)
		}
		seen[id] = seen[id] || !property.HeadOnly && len(symbol.Types) > 1
	}
	return idle
}
