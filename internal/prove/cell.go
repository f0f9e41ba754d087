package prove

import (
	"math/big"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
)

// cell is a term inside a Machine: a tag in the low bits and a payload above them.
// Two atomic cells, or two ground ones, are equal exactly when their terms are.
type cell uint64

const (
	refTag     cell = iota // a heap address; a free variable refers to itself
	structTag              // the heap address of a functor, which the arguments follow
	groundTag              // an interned ground compound
	atomTag                // an interned atom
	intTag                 // a small integer
	boxedTag               // an interned float, string or large integer
	functorTag             // a name and an arity

	tagBits   = 3
	arityBits = 29
	// noCell is no term. Heap address 0 is never used.
	noCell cell = 0
)

// Every store starts with these atoms, so the machine knows them as constants.
const (
	nilAtom Value = iota + 1
	consAtom
	commaAtom
	orAtom
	ifAtom
	softIfAtom
	notAtom
	cutAtom
	trueAtom
	colonAtom
	neckAtom
	callAtom
	plusAtom
	minusAtom
	equalsAtom
	fixedAtoms = `[] [|] , ; -> *-> \+ ! true : :- call + - =`
)

func (vs *Values) internFixedAtoms() {
	for name := range strings.SplitSeq(fixedAtoms, " ") {
		vs.Atom(name)
	}
}

const (
	nilCell  = cell(nilAtom)<<tagBits | atomTag
	trueCell = cell(trueAtom)<<tagBits | atomTag

	unary  = 1<<tagBits | functorTag
	binary = 2<<tagBits | functorTag

	consFunctor   = cell(consAtom)<<32 | binary
	commaFunctor  = cell(commaAtom)<<32 | binary
	orFunctor     = cell(orAtom)<<32 | binary
	ifFunctor     = cell(ifAtom)<<32 | binary
	softIfFunctor = cell(softIfAtom)<<32 | binary
	notFunctor    = cell(notAtom)<<32 | unary
	colonFunctor  = cell(colonAtom)<<32 | binary
	neckFunctor   = cell(neckAtom)<<32 | binary
	plusFunctor   = cell(plusAtom)<<32 | binary
	minusFunctor  = cell(minusAtom)<<32 | binary
	cutFunctor    = cell(cutAtom)<<32 | functorTag
	trueFunctor   = cell(trueAtom)<<32 | functorTag
)

func refCell(at int) cell             { return cell(at) << tagBits }
func structCell(at int) cell          { return cell(at)<<tagBits | structTag }
func atomCell(v Value) cell           { return cell(v)<<tagBits | atomTag }
func intCell[N int | int64](n N) cell { return cell(n)<<tagBits | intTag }
func functorCell(name Value, arity int) cell {
	return cell(name)<<32 | cell(arity)<<tagBits | functorTag
}
func isSmall(n int64) bool { return n<<tagBits>>tagBits == n }

func (c cell) tag() cell        { return c & (1<<tagBits - 1) }
func (c cell) address() int     { return int(c >> tagBits) }
func (c cell) value() Value     { return Value(c >> tagBits) }
func (c cell) int() int64       { return int64(c) >> tagBits }
func (c cell) name() Value      { return Value(c >> 32) }
func (c cell) arity() int       { return int(uint32(c) >> tagBits) }
func (c cell) isVar() bool      { return c.tag() == refTag }
func (c cell) isCompound() bool { return c.tag()-structTag <= groundTag-structTag }
func (c cell) isAtomic() bool   { return c.tag() >= atomTag }
func (c cell) isCallable() bool { return c.tag()-structTag <= atomTag-structTag }

// cellOf returns the cell of a ground value.
func (vs *Values) cellOf(v Value) cell {
	switch e := vs.entry(v); {
	case e.kind == CompoundKind:
		return cell(v)<<tagBits | groundTag
	case e.kind == AtomKind:
		return atomCell(v)
	case e.kind == IntKind && isSmall(int64(e.bits)):
		return intCell(int64(e.bits))
	}
	return cell(v)<<tagBits | boxedTag
}

func (vs *Values) predOf(functor cell) logic.Pred {
	return logic.Pred{Name: logic.Atom(vs.Text(functor.name())), Arity: functor.arity()}
}

// deref follows bound variables.
func (m *Machine) deref(c cell) cell {
	for c.isVar() {
		next := m.heap[c.address()]
		if next == c {
			break
		}
		c = next
	}
	return c
}

// functor returns the functor of an atom or compound, and noCell for any other term.
// Like the other accessors, it takes a dereferenced cell.
func (m *Machine) functor(c cell) cell {
	switch c.tag() {
	case structTag:
		return m.heap[c.address()]
	case groundTag:
		name, args := m.values.Split(c.value())
		return functorCell(name, len(args))
	case atomTag:
		return functorCell(c.value(), 0)
	}
	return noCell
}

// arg returns argument i of a compound, counting from 0, dereferenced.
func (m *Machine) arg(c cell, i int) cell {
	if c.tag() == structTag {
		return m.deref(m.heap[c.address()+1+i])
	}
	_, args := m.values.Split(c.value())
	return m.values.cellOf(args[i])
}

// appendArgs appends the arguments of an atom or compound.
func (m *Machine) appendArgs(to []cell, c cell) []cell {
	n := m.functor(c).arity()
	m.spend(n)
	for i := range n {
		to = append(to, m.arg(c, i))
	}
	return to
}

// kind returns the sort of term that c is.
func (m *Machine) kind(c cell) Kind {
	switch c.tag() {
	case refTag:
		return VarKind
	case intTag:
		return IntKind
	case structTag:
		return CompoundKind
	}
	return m.values.Kind(c.value())
}

func (m *Machine) isInteger(c cell) bool { k := m.kind(c); return k == IntKind || k == BigIntKind }
func (m *Machine) isNumber(c cell) bool  { return m.isInteger(c) || m.kind(c) == FloatKind }

// alloc returns the address of n new heap cells, which the caller must fill.
func (m *Machine) alloc(n int) int {
	at := len(m.heap)
	if at+n > cap(m.heap) {
		m.heap = append(make([]cell, 0, 2*at+n), m.heap...)
	}
	m.heap = m.heap[:at+n]
	return at
}

func (m *Machine) newVar() cell {
	at := m.alloc(1)
	m.heap[at] = refCell(at)
	return refCell(at)
}

func (m *Machine) newStruct(functor cell, args ...cell) cell {
	at := m.alloc(1 + len(args))
	m.heap[at] = functor
	copy(m.heap[at+1:], args)
	return structCell(at)
}

// compound applies name to args, or returns the atom if there are none.
func (m *Machine) compound(name string, args ...cell) cell {
	if len(args) == 0 {
		return m.atom(name)
	}
	return m.newStruct(functorCell(m.values.Atom(name), len(args)), args...)
}

func (m *Machine) atom(name string) cell {
	m.spend(len(name))
	return atomCell(m.values.Atom(name))
}

func (m *Machine) string(text string) cell {
	m.spend(len(text))
	return m.values.cellOf(m.values.String(text))
}

func (m *Machine) bigInt(n *big.Int) cell {
	m.spendOnBits(n.BitLen())
	return m.values.cellOf(m.values.BigInt(n))
}

// list makes the list of items that ends in tail.
func (m *Machine) list(items []cell, tail cell) cell {
	m.reserve(3 * len(items))
	for i := len(items) - 1; i >= 0; i-- {
		tail = m.newStruct(consFunctor, items[i], tail)
	}
	return tail
}

// skipList returns the number of list cells that c starts with, and what follows them.
func (m *Machine) skipList(c cell) (n int, tail cell) {
	for ; m.functor(c) == consFunctor; c = m.arg(c, 1) {
		m.spend(1)
		n++
	}
	return n, c
}

// items returns the items of a proper list, and raises an error for any other term.
func (m *Machine) items(list cell) []cell {
	n, tail := m.skipList(list)
	if m.need(tail) != nilCell {
		m.typeError("list", list)
	}
	items := make([]cell, n)
	for i := range items {
		items[i], list = m.arg(list, 0), m.arg(list, 1)
	}
	return items
}
