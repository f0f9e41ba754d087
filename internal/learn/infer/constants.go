package infer

import (
	"math"
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// mostConstants bounds the tuples of constants tried at one set of arguments. The commonest are kept.
	mostConstants = 64
	// calledConstants is how many are got from a predicate with rules.
	calledConstants = 24
)

// AddDeclared adds to sp the constants that the bias asks for or hints at.
func (s *Survey) AddDeclared(sp *space.Space, hints bool) {
	s.addConstants(sp, func(m task.Mode, i int) bool { return hints && m.Args[i].Constant == task.MayBeConstant })
}

// AddConstants adds to sp a constant at each argument that holds a few categories.
func (s *Survey) AddConstants(sp *space.Space) {
	s.addConstants(sp, func(m task.Mode, i int) bool {
		c, d := s.column(place{m.Pred, i}), s.domain(m.Args[i].Type)
		if m.Args[i].Type == "" || m.Args[i].Constant != task.NoConstant || len(c.values) == 0 {
			return m.Args[i].Constant == task.MayBeConstant
		}
		atomic := s.Background.Kind(c.values[0]) != prove.CompoundKind && s.Background.Kind(c.values[0]) != prove.FloatKind
		return atomic && 2*len(c.values) <= c.rows && (!d.names || !d.numeric && i > 0 && 4*len(c.values) <= c.rows) && len(c.values) <= 4*mostConstants
	})
}

// addConstants adds each pattern with constants where the mode must have one, and at some arguments where may allows one.
func (s *Survey) addConstants(sp *space.Space, may func(m task.Mode, i int) bool) {
	for _, m := range s.Bias.Body {
		var must, free uint
		for i, arg := range m.Args {
			if arg.Constant == task.MustBeConstant {
				must |= 1 << i
			} else if m.Arity > 1 && may(m, i) {
				free |= 1 << i
			}
		}
		for some := uint(0); ; some = (some - free) & free {
			fixed := must | some
			if fixed != 0 && bits.OnesCount(fixed) < m.Arity && (bits.OnesCount(some) <= 2 || some == free) {
				s.addPatterns(sp, m, fixed)
			}
			if some == free {
				break
			}
		}
	}
	head := s.Bias.Heads[slices.IndexFunc(s.Bias.Heads, func(m task.Mode) bool { return m.Pred == sp.Head })]
	for i, arg := range head.Args {
		if arg.Constant == task.MustBeConstant || head.Arity > 1 && may(head, i) {
			s.addHeadConstants(sp, head, i)
		}
	}
}

// addPatterns adds m with each common tuple of constants at the fixed arguments.
func (s *Survey) addPatterns(sp *space.Space, m task.Mode, fixed uint) {
	db, tuples := s.Background, column{}
	row := make([]prove.Value, m.Arity)
	count := func(cells []prove.Value) {
		for i := range row {
			if row[i] = prove.Unbound; fixed>>i&1 != 0 {
				row[i] = cells[i]
			}
		}
		tuples.add(db.Compound(db.Atom(string(m.Name)), row...))
	}
	least := 1
	if facts := s.facts(m.Pred); facts != nil {
		for i := range facts.Len() {
			count(facts.Row(i))
		}
		if !slices.ContainsFunc(m.Args, func(a task.Arg) bool { return a.Constant != task.NoConstant }) {
			least = 2
		}
	} else {
		s.callFor(m, fixed, count)
	}
	common := tuples.commonest(least)
	for _, tuple := range common {
		_, constants := db.Split(tuple)
		p := prove.Pattern{Name: m.Name, Slots: make([]prove.Slot, m.Arity)}
		for i, params := 0, 0; i < m.Arity; i++ {
			if p.Slots[i].Constant = constants[i]; constants[i] == prove.Unbound {
				params++
				p.Slots[i].Param = params
			}
		}
		if symbol := sp.Add(p, m); symbol != nil {
			symbol.Bits = 1 + math.Log2(float64(len(common)))/2
		}
	}
}

// commonest returns, up to mostConstants, the values that stand at least so many times.
func (c *column) commonest(least int) []prove.Value {
	values := slices.DeleteFunc(slices.Clone(c.values), func(v prove.Value) bool { return c.counts[v] < least })
	slices.SortStableFunc(values, func(a, b prove.Value) int { return c.counts[b] - c.counts[a] })
	return values[:min(len(values), mostConstants)]
}

// callFor gets constants from a predicate with rules as Aleph does: it calls it
// with its inputs bound, to values spread over their types, and the constants free.
func (s *Survey) callFor(m task.Mode, fixed uint, answer func([]prove.Value)) {
	caller := prove.NewMemo(s.ctx, s.Background, min(s.maxSteps, probeSteps)).Caller()
	inputs := make([][]prove.Value, m.Arity)
	for i, arg := range m.Args {
		if fixed>>i&1 == 0 && arg.Direction != task.Out {
			if inputs[i] = s.ordered(s.domain(arg.Type)); len(inputs[i]) == 0 {
				return
			}
		}
	}
	for n := range calledConstants {
		args := make([]prove.Value, m.Arity)
		for i, values := range inputs {
			if values != nil {
				args[i] = values[(2*n+1)*len(values)/(2*calledConstants)]
			}
		}
		found := caller.Call(s.Background.Atom(string(m.Name)), args)
		for k := 0; k < min(found.Count, calledConstants) && !found.Open; k++ {
			answer(found.Cells[k*m.Arity:])
		}
	}
}

// addHeadConstants lets argument i of the head be each constant that several positives have there.
func (s *Survey) addHeadConstants(sp *space.Space, head task.Mode, i int) {
	var seen column
	for _, atom := range s.Examples(s.Pos, head.Pred) {
		_, args := s.Background.Split(atom)
		seen.add(args[i])
	}
	least := 2
	if head.Args[i].Constant != task.NoConstant {
		least = 1
	}
	common := seen.commonest(least)
	for _, v := range common {
		p := prove.Pattern{Name: "=", Slots: []prove.Slot{{Param: 1}, {Constant: v}}}
		if symbol := sp.Add(p, task.Mode{Args: []task.Arg{{Type: head.Args[i].Type}, {}}}); symbol != nil {
			symbol.HeadOnly, symbol.Bits = true, math.Log2(float64(len(common)))/2
		}
	}
}

// mostNamedNumbers is how many numbers of a type may have a predicate each before they count as a crowd.
const mostNamedNumbers = 8

// WithoutCrowds returns modes less the predicates that each name one of a crowd of numbers, except
// those for 0 and 1. A recursion starts from and steps by these, and the rest multiply every body.
func (s *Survey) WithoutCrowds(modes []task.Mode) []task.Mode {
	namesNumber := func(m task.Mode) bool {
		facts := s.facts(m.Pred)
		if m.Arity != 1 || facts == nil || facts.Len() != 1 {
			return false
		}
		x, ok := s.Background.Number(facts.Row(0)[0])
		return ok && x != 0 && x != 1
	}
	named := map[string]int{}
	for _, m := range modes {
		if namesNumber(m) {
			named[m.Args[0].Type]++
		}
	}
	return slices.DeleteFunc(slices.Clone(modes), func(m task.Mode) bool { return namesNumber(m) && named[m.Args[0].Type] > mostNamedNumbers })
}
