package prove

import (
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// compiledClause is a clause ready to run. It does not depend on the DB that holds it.
type compiledClause struct {
	key    cell // what the first argument must start with, or noCell for anything
	head   []pattern
	body   *instruction // nil for a fact
	slots  int
	ticks  int   // the cost of trying it
	source Value // Head :- Body
	erased bool  // by retract/1, which only sees clauses private to its proof
}

// pattern is a term in a clause. Its variables are slots in the clause's frame.
type pattern struct {
	kind patternKind
	slot int32
	cell cell // the constant, or the functor
	args []pattern
}

type patternKind uint8

const (
	knownSlot patternKind = iota
	firstSlot             // the first use of a variable, which fills its slot
	constantPattern
	structPattern
)

// instruction is one step of a clause's body.
type instruction struct {
	op     opcode
	orders uint8 // for opCompare: the bits 1<<(order+1) that succeed
	skip   int32 // for opCutTo: choice points to keep above the marked one
	slot   int32 // where the number of choice points is marked
	args   []pattern
	callee *symbol
	next   *instruction
	alt    *instruction
	origin *origin // nil outside the user's clauses
}

type opcode uint8

const (
	opExit    opcode = iota // return to the caller
	opCall                  // call callee with args
	opUnify                 // =/2
	opIs                    // is/2, the expression first
	opCompare               // an arithmetic comparison
	opFresh                 // make the variables in args
	opTry                   // mark slot, and leave a choice point that goes to alt
	opCut                   // cut the clause's choice points
	opCutTo                 // cut back to the mark in slot
	opSoftCut               // disable the choice point marked in slot
	opFail                  // backtrack
	opJump                  // go to next; none is left in finished code
	opSolved                // the whole goal is proved
)

// origin is the user's clause that an instruction came from.
type origin struct {
	pred  logic.Pred
	place diag.Place
}

// compiler turns one interned clause into patterns and instructions.
type compiler struct {
	values   *Values
	stock    bool // the clause is the library's, so its calls ignore the user's definitions
	mutable  bool // the clause changes terms in place, so it builds even the ground ones
	inBranch bool // every variable in sight was made before the outermost branch
	origin   *origin
	slotOf   map[Value]int32
	slots    int32
	nodes    int
	at       *instruction // the blank instruction that comes next
	all      []*instruction
}

// maxMutableNodes bounds the ground terms that a clause builds, since an interned one can be vast as a tree.
const maxMutableNodes = 1000

// wholeClause is the scope of a cut outside any condition.
const wholeClause = -1

// compile takes a term Head :- Body.
func (c compiler) compile(source Value) *compiledClause {
	_, parts := c.values.Split(source)
	_, params := c.values.Split(parts[0])
	c.slotOf = map[Value]int32{}
	clause := &compiledClause{head: c.patterns(params), source: source}
	if len(params) > 0 {
		clause.key = clause.head[0].cell
		if clause.key.tag() == groundTag {
			clause.key = c.functor(params[0])
		}
	}
	if parts[1] != trueAtom {
		c.mutable = c.callsSetarg(parts[1])
		first := &instruction{}
		c.at = first
		c.goal(parts[1], wholeClause)
		for _, in := range c.all {
			in.next, in.alt = in.next.landing(), in.alt.landing()
		}
		clause.body = first.landing()
	}
	clause.slots, clause.ticks = int(c.slots), c.nodes/8
	return clause
}

func (in *instruction) landing() *instruction {
	for in != nil && in.op == opJump {
		in = in.next
	}
	return in
}

func (c *compiler) functor(v Value) cell {
	if k := c.values.Kind(v); k != AtomKind && k != CompoundKind {
		return noCell
	}
	name, args := c.values.Split(v)
	return functorCell(name, len(args))
}

// isControl reports whether the arguments of a goal with this functor are goals that share its cuts.
func isControl(functor cell) bool {
	switch functor {
	case commaFunctor, orFunctor, ifFunctor, softIfFunctor, notFunctor, cutFunctor, trueFunctor:
		return true
	}
	return false
}

func (c *compiler) callsSetarg(goal Value) bool {
	name, args := c.values.Split(goal)
	if !isControl(c.functor(goal)) {
		return len(args) == 3 && (c.values.Text(name) == "setarg" || c.values.Text(name) == "nb_setarg")
	}
	for _, arg := range args {
		if c.callsSetarg(arg) {
			return true
		}
	}
	return false
}

func (c *compiler) patterns(terms []Value) []pattern {
	patterns := make([]pattern, len(terms))
	for i, v := range terms {
		patterns[i] = c.pattern(v)
	}
	return patterns
}

func (c *compiler) pattern(v Value) pattern {
	c.nodes++
	name, args := c.values.Split(v)
	switch {
	case c.values.Ground(v) && (!c.mutable || len(args) == 0 || name == consAtom || c.nodes > maxMutableNodes):
		return pattern{kind: constantPattern, cell: c.values.cellOf(v)}
	case len(args) > 0:
		return pattern{kind: structPattern, cell: functorCell(name, len(args)), args: c.patterns(args)}
	}
	if slot, ok := c.slotOf[v]; ok {
		return pattern{kind: knownSlot, slot: slot}
	}
	c.slotOf[v] = c.newSlot()
	return pattern{kind: firstSlot, slot: c.slotOf[v]}
}

func (c *compiler) newSlot() int32 {
	c.slots++
	return c.slots - 1
}

func (c *compiler) emit(in instruction) *instruction {
	filled := c.at
	c.at = &instruction{}
	in.next, in.origin = c.at, c.origin
	*filled = in
	c.all = append(c.all, filled)
	return filled
}

// goal compiles a goal. A cut in it goes back to the choice point marked in the slot scope.
func (c *compiler) goal(goal Value, scope int32) {
	_, args := c.values.Split(goal)
	switch functor := c.functor(goal); functor {
	case trueFunctor:
	case commaFunctor:
		c.goal(args[0], scope)
		c.goal(args[1], scope)
	case colonFunctor:
		c.goal(args[1], scope)
	case cutFunctor:
		if scope == wholeClause {
			c.emit(instruction{op: opCut})
		} else {
			c.emit(instruction{op: opCutTo, slot: scope, skip: 1})
		}
	case orFunctor:
		c.branches(goal, args[0], args[1], scope)
	case ifFunctor, softIfFunctor:
		c.branches(goal, goal, c.values.Atom("fail"), scope)
	case notFunctor:
		c.branches(goal, c.values.Compound(ifAtom, args[0], c.values.Atom("fail")), trueAtom, scope)
	case noCell:
		c.call(functorCell(callAtom, 1), []Value{goal})
	default:
		c.call(functor, args)
	}
}

// branches compiles whole, which is left ; right. Left may be a condition and its branch.
func (c *compiler) branches(whole, left, right Value, scope int32) {
	if !c.inBranch {
		if fresh := c.unseen(whole, nil); len(fresh) > 0 {
			c.emit(instruction{op: opFresh, args: fresh})
		}
		c.inBranch = true
		defer func() { c.inBranch = false }()
	}
	try := c.emit(instruction{op: opTry, slot: c.newSlot()})
	if f := c.functor(left); f == ifFunctor || f == softIfFunctor {
		_, parts := c.values.Split(left)
		c.goal(parts[0], try.slot)
		commit := c.emit(instruction{op: opCutTo, slot: try.slot})
		if f == softIfFunctor {
			commit.op = opSoftCut
		}
		left = parts[1]
	}
	c.goal(left, scope)
	jump := c.emit(instruction{op: opJump})
	try.alt = c.at
	c.goal(right, scope)
	jump.next = c.at
}

// unseen appends the variables of v that have no slot yet, and gives them one.
func (c *compiler) unseen(v Value, fresh []pattern) []pattern {
	if c.values.Ground(v) {
		return fresh
	}
	_, args := c.values.Split(v)
	for _, arg := range args {
		fresh = c.unseen(arg, fresh)
	}
	if _, ok := c.slotOf[v]; !ok && len(args) == 0 {
		fresh = append(fresh, c.pattern(v))
	}
	return fresh
}

// The bits of instruction.orders.
const (
	whenLess uint8 = 1 << iota
	whenEqual
	whenGreater
)

// comparisonOrders returns the orders under which an arithmetic comparison holds, or 0 for another name.
func comparisonOrders(name string) uint8 {
	switch name {
	case "<":
		return whenLess
	case "=<":
		return whenLess | whenEqual
	case "=:=":
		return whenEqual
	case `=\=`:
		return whenLess | whenGreater
	case ">=":
		return whenEqual | whenGreater
	case ">":
		return whenGreater
	}
	return 0
}

func (c *compiler) call(functor cell, args []Value) {
	in := instruction{op: opCall, callee: c.values.symbol(functor, c.stock)}
	switch name := c.values.Text(functor.name()); {
	case len(args) == 0 && name == "fail":
		in.op = opFail
	case len(args) != 2:
	case name == "=":
		in.op = opUnify
		// The second is matched against the first, so a new variable is best second.
		if _, seen := c.slotOf[args[0]]; !seen {
			args = []Value{args[1], args[0]}
		}
	case name == "is":
		in.op, args = opIs, []Value{args[1], args[0]}
	case comparisonOrders(name) != 0:
		in.op, in.orders = opCompare, comparisonOrders(name)
	}
	in.args = c.patterns(args)
	c.emit(in)
}
