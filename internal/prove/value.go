package prove

import (
	"hash/maphash"
	"math"
	"math/big"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/educe-ilp/educe/internal/logic"
)

// Value is an interned term: two are equal exactly when their terms are.
// Values are small dense integers, given out in order of arrival. That order
// differs between threaded runs, so no result may depend on it.
type Value uint32

// Unbound is no term. It marks a free argument in a call.
const Unbound Value = 0

// Kind tells what sort of term a Value is.
type Kind uint8

// The kinds of term. A VarKind value is a variable known by its number, so a
// term with variables is interned up to renaming.
const (
	VarKind Kind = iota + 1
	IntKind
	BigIntKind
	FloatKind
	AtomKind
	StringKind
	CompoundKind
)

// entry holds no pointer, so that the collector never scans the store.
type entry struct {
	kind    Kind
	hasVars bool
	size    uint32 // bytes of text, or arguments
	bits    uint64 // the number; the text if it fits, or else its offset; or the offset of the name, which the arguments follow
}

// Values interns terms. Goroutines may share it; only adding a new term takes a lock.
type Values struct {
	mu      sync.Mutex
	seed    maphash.Seed
	slots   atomic.Pointer[[]uint32] // see intern.go
	entries arena[entry]
	text    arena[byte]
	args    arena[Value]
	code    codeStore
	// foresight is 0 while the store may be shared. While a loader has it alone,
	// it is how many times its present size the store is expected to reach.
	foresight int
}

// NewValues returns a store that holds only a few atoms that the machine needs.
func NewValues() *Values {
	vs := &Values{seed: maphash.MakeSeed()}
	slots := make([]uint32, 512)
	vs.slots.Store(&slots)
	vs.entries.extend(1, 0) // Unbound
	vs.text.extend(0, 0)
	vs.args.extend(0, 0)
	vs.internFixedAtoms()
	return vs
}

// Len returns one more than the greatest Value.
func (vs *Values) Len() int {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	return vs.entries.used
}

// Atom interns an atom. It keeps no reference to name.
func (vs *Values) Atom(name string) Value { return vs.internText(AtomKind, name) }

// String interns a string.
func (vs *Values) String(text string) Value { return vs.internText(StringKind, text) }

// Int interns an integer.
func (vs *Values) Int(n int64) Value { return vs.internShort(entry{kind: IntKind, bits: uint64(n)}) }

// BigInt interns an integer of any size.
func (vs *Values) BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return vs.Int(n.Int64())
	}
	return vs.internText(BigIntKind, n.String())
}

// Float interns a float.
func (vs *Values) Float(f float64) Value {
	return vs.internShort(entry{kind: FloatKind, bits: math.Float64bits(f)})
}

// Var interns the variable numbered n. Number a term's variables from 0, left to right.
func (vs *Values) Var(n int) Value {
	return vs.internShort(entry{kind: VarKind, hasVars: true, bits: uint64(n)})
}

// Compound interns the atom name applied to args, or returns name if there are none.
func (vs *Values) Compound(name Value, args ...Value) Value {
	if len(args) == 0 {
		return name
	}
	return vs.internCompound(name, args)
}

func (vs *Values) entry(v Value) entry { return vs.entries.all()[v] }

// Kind returns the sort of term that v is.
func (vs *Values) Kind(v Value) Kind { return vs.entry(v).kind }

// Ground reports whether v holds no variable.
func (vs *Values) Ground(v Value) bool { return !vs.entry(v).hasVars }

// Text returns the text of an atom or a string, or the digits of a big integer.
func (vs *Values) Text(v Value) string {
	e := &vs.entries.all()[v]
	if e.size <= shortText {
		return unsafe.String((*byte)(unsafe.Pointer(&e.bits)), e.size)
	}
	return unsafe.String(&vs.text.all()[e.bits], e.size)
}

// IntOf returns the value of an integer, or the number of a variable.
func (vs *Values) IntOf(v Value) int64 { return int64(vs.entry(v).bits) }

// Number returns an integer or a float as a float, and false for any other term.
func (vs *Values) Number(v Value) (float64, bool) {
	switch e := vs.entry(v); e.kind {
	case IntKind:
		return float64(int64(e.bits)), true
	case FloatKind:
		return math.Float64frombits(e.bits), true
	}
	return 0, false
}

// Split returns the name and arguments of a compound, which must not be
// changed. Any other term is its own name.
func (vs *Values) Split(v Value) (name Value, args []Value) {
	e := vs.entry(v)
	if e.kind != CompoundKind {
		return v, nil
	}
	end := e.bits + 1 + uint64(e.size)
	stored := vs.args.all()[e.bits:end:end]
	return stored[0], stored[1:]
}

// Pred returns the predicate that an atom or compound calls.
func (vs *Values) Pred(v Value) logic.Pred {
	name, args := vs.Split(v)
	return logic.Pred{Name: logic.Atom(vs.Text(name)), Arity: len(args)}
}

// Intern returns the Value of t.
func (vs *Values) Intern(t logic.Term) Value {
	var vars []logic.Var
	return vs.intern(t, &vars)
}

func (vs *Values) intern(t logic.Term, vars *[]logic.Var) Value {
	switch t := t.(type) {
	case logic.Atom:
		return vs.Atom(string(t))
	case logic.String:
		return vs.String(string(t))
	case logic.Int:
		return vs.Int(int64(t))
	case logic.BigInt:
		return vs.BigInt(t.Int)
	case logic.Float:
		return vs.Float(float64(t))
	case logic.Var:
		n := slices.Index(*vars, t)
		if n < 0 || t == logic.Anonymous {
			n, *vars = len(*vars), append(*vars, t)
		}
		return vs.Var(n)
	}
	// The chain of last arguments is followed in a loop, since a list may be long.
	var parts []Value // the name and leading arguments of each compound on it
	var starts []int
	for c, ok := t.(*logic.Compound); ok; c, ok = t.(*logic.Compound) {
		starts, parts = append(starts, len(parts)), append(parts, vs.Atom(string(c.Name)))
		for _, arg := range c.Args[:len(c.Args)-1] {
			parts = append(parts, vs.intern(arg, vars))
		}
		t = c.Args[len(c.Args)-1]
	}
	if starts == nil {
		panic("prove: a nil term")
	}
	v := vs.intern(t, vars)
	for _, start := range slices.Backward(starts) {
		v, parts = vs.Compound(parts[start], append(parts[start+1:], v)...), parts[:start]
	}
	return v
}

// Term returns the term that v stands for. Its variables are named _0, _1 and so on.
func (vs *Values) Term(v Value) logic.Term {
	switch e := vs.entry(v); e.kind {
	case AtomKind:
		return logic.Atom(vs.Text(v))
	case StringKind:
		return logic.String(vs.Text(v))
	case IntKind:
		return logic.Int(e.bits)
	case BigIntKind:
		n, _ := new(big.Int).SetString(vs.Text(v), 10)
		return logic.BigInt{Int: n}
	case FloatKind:
		return logic.Float(math.Float64frombits(e.bits))
	case VarKind:
		return logic.Var("_" + strconv.FormatUint(e.bits, 10))
	}
	var whole logic.Term
	hole := &whole // the last argument of the latest compound, since a list may be long
	for name, args := vs.Split(v); args != nil; name, args = vs.Split(v) {
		terms, last := make([]logic.Term, len(args)), len(args)-1
		for i, arg := range args[:last] {
			terms[i] = vs.Term(arg)
		}
		*hole = logic.New(logic.Atom(vs.Text(name)), terms...)
		hole, v = &terms[last], args[last]
	}
	*hole = vs.Term(v)
	return whole
}
