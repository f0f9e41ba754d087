package space

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Popper's limits, which hold where a bias gives none.
const (
	DefaultMaxVars    = 6
	DefaultMaxBody    = 10
	DefaultMaxClauses = 2
)

// longestBody bounds MaxBody, so that a set of a body's literals fits a word.
const longestBody = 31

// Type is an interned type label.
type Type uint16

// AnyType agrees with every type.
const AnyType Type = 0

// Agrees reports whether one variable may have both types.
func (t Type) Agrees(u Type) bool { return t == u || t == AnyType || u == AnyType }

// Symbol is what a literal applies to its variables: a predicate, or a pattern
// made from one with constants or a negation.
type Symbol struct {
	// Source answers the symbol. Its own Modes say what it cannot run without.
	*prove.Source
	Types []Type // one for each parameter
	// Inputs lists the sets of parameters, as bits, of which the bias wants one
	// bound first. It is empty for a symbol that may run with none.
	Inputs []uint16
	// HeadOnly restricts the symbol to head variables.
	HeadOnly bool
	// Bits is what it takes to state the symbol's constants.
	Bits float64
}

// Ready reports whether the bias lets the symbol run with these parameters bound.
func (s *Symbol) Ready(bound uint16) bool {
	return len(s.Inputs) == 0 || slices.ContainsFunc(s.Inputs, func(needed uint16) bool { return needed&^bound == 0 })
}

// Space is the set of clauses for one head. It does not change once made, so goroutines may share it.
type Space struct {
	DB      *prove.DB
	Symbols []Symbol
	Head    logic.Pred
	// HeadTypes has the type of each head variable.
	HeadTypes []Type
	// Given holds the head variables that a caller binds; the body must bind the others before it uses them.
	Given Vars
	// Undirected means that the head has no directions, so a recursive call need not bind all of Given.
	Undirected bool
	// Needed holds the head variables that must occur in the body.
	Needed           Vars
	MaxVars, MaxBody int
	Constraints      task.Constraints

	labels []string // of each Type
}

// New returns the space that bias gives to head, with no symbols but the body predicates that db defines.
func New(db *prove.DB, bias task.Bias, head task.Mode) *Space {
	s := &Space{DB: db, labels: []string{""}, Constraints: bias.Constraints}
	s.MaxVars, s.MaxBody = DefaultMaxVars, DefaultMaxBody
	if bias.MaxVars > 0 {
		s.MaxVars = min(bias.MaxVars, MaxVars)
	}
	if bias.MaxBody > 0 {
		s.MaxBody = min(bias.MaxBody, longestBody)
	}
	s.Head = head.Pred
	for v, arg := range head.Args {
		s.HeadTypes = append(s.HeadTypes, s.TypeOf(arg.Type))
		if arg.Direction != task.Out {
			s.Given |= 1 << v
		}
		s.Undirected = s.Undirected || arg.Direction == task.Undirected
	}
	if !bias.NonDatalog {
		s.Needed = First(head.Arity)
	}
	for v, arg := range head.Args {
		// The equation that makes it a constant is no part of the body that the user sees.
		if arg.Constant == task.MustBeConstant {
			s.Needed, s.MaxBody = s.Needed|1<<v, min(s.MaxBody+1, longestBody)
		}
	}
	for _, v := range bias.Constraints.UsedHeadVars {
		s.Needed |= 1 << v
	}
	for _, mode := range bias.Body {
		isHead := func(h task.Mode) bool { return h.Pred == mode.Pred }
		fixed := func(a task.Arg) bool { return a.Constant == task.MustBeConstant }
		if db.Defines(mode.Pred) && !slices.ContainsFunc(bias.Heads, isHead) && !slices.ContainsFunc(mode.Args, fixed) {
			s.Add(prove.Plain(mode.Pred), mode)
		}
	}
	return s
}

// Clone returns a copy of s that may be changed and given more symbols.
func (s *Space) Clone() *Space {
	c := *s
	c.Symbols, c.labels = slices.Clone(s.Symbols), slices.Clone(s.labels)
	return &c
}

// TypeOf interns a type label.
func (s *Space) TypeOf(label string) Type {
	i := slices.Index(s.labels, label)
	if i < 0 {
		i, s.labels = len(s.labels), append(s.labels, label)
	}
	return Type(i)
}

// Label returns the label of t.
func (s *Space) Label(t Type) string { return s.labels[t] }

// Add makes a symbol of p, with the types and directions that mode gives its
// parameters. Another mode of a symbol just added widens that symbol. The
// result is valid until the next Add, and nil if no clause could hold p.
func (s *Space) Add(p prove.Pattern, mode task.Mode) *Symbol {
	params := p.Params()
	if params > min(s.MaxVars, prove.MaxParams) || len(s.Symbols) == MaxSymbols {
		return nil
	}
	types, inputs := make([]Type, params), uint16(0)
	for i, slot := range p.Slots {
		if slot.Param > 0 {
			types[slot.Param-1] = s.TypeOf(mode.Args[i].Type)
			if mode.Args[i].Direction == task.In || p.Negated {
				inputs |= 1 << (slot.Param - 1)
			}
		}
	}
	at := -1
	for i := len(s.Symbols) - 1; i >= 0 && at < 0 && s.Symbols[i].Name == p.Name; i-- {
		if old := &s.Symbols[i]; old.Negated == p.Negated && slices.Equal(old.Slots, p.Slots) && slices.Equal(old.Types, types) {
			at = i
		}
	}
	if at < 0 {
		at, s.Symbols = len(s.Symbols), append(s.Symbols, Symbol{Source: s.DB.NewSource(p), Types: types, Inputs: []uint16{inputs}})
	}
	symbol := &s.Symbols[at]
	switch {
	case inputs == 0 || len(symbol.Inputs) == 0:
		symbol.Inputs = nil
	case !slices.Contains(symbol.Inputs, inputs):
		symbol.Inputs = append(slices.Clip(symbol.Inputs), inputs)
	}
	if symbol.Facts() == nil && !symbol.Tests() {
		symbol.Modes = symbol.Inputs
	} else if symbol.Tests() {
		symbol.Inputs = symbol.Modes
	}
	return symbol
}

// Symbol returns the symbol of l.
func (s *Space) Symbol(l Literal) *Symbol { return &s.Symbols[l.Symbol()] }

// HeadVars returns the variables of the head.
func (s *Space) HeadVars() Vars { return First(s.Head.Arity) }

// Types returns the type of each variable in a clause with this body.
func (s *Space) Types(body Body) (types [MaxVars]Type) {
	copy(types[:], s.HeadTypes)
	for _, l := range body {
		for i, t := range s.Symbol(l).Types {
			if t != AnyType {
				types[l.Var(i)] = t
			}
		}
	}
	return types
}

// Stuck returns, as bits, the literals of body that no order lets run as the bias directs.
func (s *Space) Stuck(body Body) uint32 {
	stuck, bound := uint32(1)<<len(body)-1, s.Given
	for moved := true; moved && stuck != 0; {
		moved = false
		for i, l := range body {
			if stuck>>i&1 != 0 && s.Symbol(l).Ready(l.Among(bound)) {
				stuck, bound, moved = stuck&^(1<<i), bound|l.Vars(), true
			}
		}
	}
	return stuck
}

// Goals appends the goals of body to buffer. Each variable is the register of its number.
func (s *Space) Goals(body Body, buffer []prove.Goal) []prove.Goal {
	for _, l := range body {
		g := prove.Goal{Source: s.Symbol(l).Source}
		for i := range l.Arity() {
			g.Registers[i] = uint8(l.Var(i))
		}
		buffer = append(buffer, g)
	}
	return buffer
}

// Rule returns the clause with this body as constraints see it.
func (s *Space) Rule(body Body) task.Rule {
	rule := task.Rule{Head: task.Literal{Name: s.Head.Name, Vars: make([]int, s.Head.Arity)}}
	for v := range rule.Head.Vars {
		rule.Head.Vars[v] = v
	}
	for _, l := range body {
		rule.Body = append(rule.Body, s.constrained(l))
	}
	return rule
}

func (s *Space) constrained(l Literal) task.Literal {
	vars := make([]int, l.Arity())
	for i := range vars {
		vars[i] = l.Var(i)
	}
	return task.Literal{Name: s.Symbol(l).Name, Vars: vars}
}
