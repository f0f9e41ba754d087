package infer

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	negationBits = 1
	// mostNegatedConstants bounds the patterns with constants of one predicate that are negated too.
	mostNegatedConstants = 16
)

// AddNegations adds to sp the negation of each symbol, whole and with all but one or two of its variables anonymous.
func (s *Survey) AddNegations(sp *space.Space) {
	withConstants := map[logic.Pred]int{}
	for _, symbol := range slices.Clone(sp.Symbols) {
		params := len(symbol.Types)
		if symbol.Tests() || symbol.Name == "=" || params == 0 {
			continue
		}
		if params < len(symbol.Slots) {
			if withConstants[symbol.Pred()]++; withConstants[symbol.Pred()] > mostNegatedConstants {
				continue
			}
		}
		for kept := uint16(1); kept < 1<<params; kept++ {
			if n := space.Vars(kept).Count(); (n <= 2 && params <= 4 || n == 1 || n == params) && symbol.Runs(kept) {
				s.addNegation(sp, symbol, kept)
			}
		}
	}
}

func (s *Survey) addNegation(sp *space.Space, of space.Symbol, kept uint16) {
	p := prove.Pattern{Name: of.Name, Slots: slices.Clone(of.Slots), Negated: true}
	mode := task.Mode{Args: make([]task.Arg, len(p.Slots))}
	for i, slot := range p.Slots {
		if slot.Param == 0 {
			continue
		}
		mode.Args[i].Type, p.Slots[i].Param = sp.Label(of.Types[slot.Param-1]), 0
		if kept>>(slot.Param-1)&1 != 0 {
			p.Slots[i].Param = (space.Vars(kept) & space.First(slot.Param)).Count()
		}
	}
	if symbol := sp.Add(p, mode); symbol != nil {
		symbol.Bits = of.Bits + negationBits
	}
}

// AddEqualities adds to sp literals with a repeated variable, equal head variables, and differing variables.
func (s *Survey) AddEqualities(sp *space.Space) {
	for _, m := range s.Bias.Body {
		if slices.ContainsFunc(m.Args, func(a task.Arg) bool { return a.Constant == task.MustBeConstant }) {
			continue
		}
		for second := range m.Args {
			for first := range second {
				if a, b := m.Args[first], m.Args[second]; a.Type == b.Type && (s.facts(m.Pred) != nil || a.Direction == b.Direction) {
					addRepeat(sp, m, first, second)
				}
			}
		}
	}
	labels := s.labels()
	if s.untyped() {
		labels = []string{""}
	}
	for _, label := range labels {
		for _, name := range []logic.Atom{`\==`, "=="} {
			if symbol := sp.Add(prove.Plain(logic.Pred{Name: name, Arity: 2}), typedMode(label, label)); symbol != nil {
				symbol.HeadOnly, symbol.Bits = name == "==", negationBits
			}
		}
	}
}

// addRepeat adds m with one variable at two arguments.
func addRepeat(sp *space.Space, m task.Mode, first, second int) {
	p := prove.Plain(m.Pred)
	for i := second; i < m.Arity; i++ {
		p.Slots[i].Param--
	}
	p.Slots[second].Param = first + 1
	sp.Add(p, m)
}
