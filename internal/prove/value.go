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
	bits    uint64 // the number, or the offset of the text, or that of the name, which the arguments follow
}

// Values interns terms. Goroutines may share it; only adding a new term takes a lock.
type Values struct {
	mu      sync.Mutex
	seed    maphash.Seed
	slots   atomic.Pointer[[]atomic.Uint64] // open addressing: hash<<32 | Value
	entries arena[entry]
	text    arena[byte]
	args    arena[Value]
	code    codeStore
}

// arena is an append-only array that is read without a lock.
type arena[T any] struct {
	data atomic.Pointer[[]T]
	used int
}

func (a *arena[T]) all() []T { return *a.data.Load() }

// add appends items and returns the offset of the first.
func (a *arena[T]) add(items ...T) int {
	at := a.used
	a.used += len(items)
	if old := a.data.Load(); old == nil || a.used > len(*old) {
		grown := make([]T, max(256, 2*a.used))
		if old != nil {
			copy(grown, *old)
		}
		a.data.Store(&grown)
	}
	copy(a.all()[at:], items)
	return at
}

// NewValues returns a store that holds only a few atoms that the machine needs.
func NewValues() *Values {
	vs := &Values{seed: maphash.MakeSeed()}
	slots := make([]atomic.Uint64, 512)
	vs.slots.Store(&slots)
	vs.entries.add(entry{}) // Unbound
	vs.text.add()
	vs.args.add()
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
func (vs *Values) Int(n int64) Value { return vs.internBits(IntKind, uint64(n)) }

// BigInt interns an integer of any size.
func (vs *Values) BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return vs.Int(n.Int64())
	}
	return vs.internText(BigIntKind, n.String())
}

// Float interns a float.
func (vs *Values) Float(f float64) Value { return vs.internBits(FloatKind, math.Float64bits(f)) }

// Var interns the variable numbered n. Number a term's variables from 0, left to right.
func (vs *Values) Var(n int) Value { return vs.internBits(VarKind, uint64(n)) }

// Compound interns the atom name applied to args, or returns name if there are none.
func (vs *Values) Compound(name Value, args ...Value) Value {
	if len(args) == 0 {
		return name
	}
	hash := hashRow(uint64(name), args)
	same := func(e entry) bool {
		if e.kind != CompoundKind || int(e.size) != len(args) {
			return false
		}
		stored := vs.args.all()[e.bits:]
		return stored[0] == name && slices.Equal(stored[1:1+len(args)], args)
	}
	if v := vs.find(hash, same); v != Unbound {
		return v
	}
	return vs.insert(hash, same, func() entry {
		at := vs.args.add(name)
		vs.args.add(args...)
		hasVars := slices.ContainsFunc(args, func(v Value) bool { return !vs.Ground(v) })
		return entry{CompoundKind, hasVars, uint32(len(args)), uint64(at)}
	})
}

func (vs *Values) internText(kind Kind, text string) Value {
	hash := uint32(maphash.String(vs.seed, text))
	same := func(e entry) bool { return e.kind == kind && vs.textOf(e) == text }
	if v := vs.find(hash, same); v != Unbound {
		return v
	}
	return vs.insert(hash, same, func() entry {
		at := vs.text.add(unsafe.Slice(unsafe.StringData(text), len(text))...)
		return entry{kind, false, uint32(len(text)), uint64(at)}
	})
}

func (vs *Values) internBits(kind Kind, bits uint64) Value {
	hash := hashRow(bits, []Value{Value(bits >> 32)})
	same := func(e entry) bool { return e.kind == kind && e.bits == bits }
	if v := vs.find(hash, same); v != Unbound {
		return v
	}
	return vs.insert(hash, same, func() entry { return entry{kind, kind == VarKind, 0, bits} })
}

const hashMultiplier = 0x9e3779b97f4a7c15

func hashRow(seed uint64, row []Value) uint32 {
	h := seed * hashMultiplier
	for _, v := range row {
		h = (h ^ h>>29 + uint64(v)) * hashMultiplier
	}
	return uint32(h >> 32)
}

func (vs *Values) find(hash uint32, same func(entry) bool) Value {
	slots := *vs.slots.Load()
	mask := uint32(len(slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := slots[i].Load()
		if slot == 0 || uint32(slot>>32) == hash && same(vs.entry(Value(slot))) {
			return Value(slot)
		}
	}
}

func (vs *Values) insert(hash uint32, same func(entry) bool, store func() entry) Value {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if v := vs.find(hash, same); v != Unbound {
		return v
	}
	v := Value(vs.entries.add(store()))
	slots := *vs.slots.Load()
	place(slots, uint64(hash)<<32|uint64(v))
	if 2*int(v) > len(slots) {
		grown := make([]atomic.Uint64, 4*len(slots))
		for i := range slots {
			if slot := slots[i].Load(); slot != 0 {
				place(grown, slot)
			}
		}
		vs.slots.Store(&grown)
	}
	return v
}

func place(slots []atomic.Uint64, slot uint64) {
	mask := uint32(len(slots) - 1)
	i := uint32(slot>>32) & mask
	for slots[i].Load() != 0 {
		i = (i + 1) & mask
	}
	slots[i].Store(slot)
}

func (vs *Values) entry(v Value) entry { return vs.entries.all()[v] }

func (vs *Values) textOf(e entry) string {
	return unsafe.String(unsafe.SliceData(vs.text.all()[e.bits:]), e.size)
}

// Kind returns the sort of term that v is.
func (vs *Values) Kind(v Value) Kind { return vs.entry(v).kind }

// Ground reports whether v holds no variable.
func (vs *Values) Ground(v Value) bool { return !vs.entry(v).hasVars }

// Text returns the text of an atom or a string, or the digits of a big integer.
func (vs *Values) Text(v Value) string { return vs.textOf(vs.entry(v)) }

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
	c := t.(*logic.Compound)
	args := make([]Value, len(c.Args))
	for i, arg := range c.Args {
		args[i] = vs.intern(arg, vars)
	}
	return vs.Compound(vs.Atom(string(c.Name)), args...)
}

// Term returns the term that v stands for. Its variables are named _0, _1 and so on.
func (vs *Values) Term(v Value) logic.Term {
	switch e := vs.entry(v); e.kind {
	case AtomKind:
		return logic.Atom(vs.textOf(e))
	case StringKind:
		return logic.String(vs.textOf(e))
	case IntKind:
		return logic.Int(e.bits)
	case BigIntKind:
		n, _ := new(big.Int).SetString(vs.textOf(e), 10)
		return logic.BigInt{Int: n}
	case FloatKind:
		return logic.Float(math.Float64frombits(e.bits))
	case VarKind:
		return logic.Var("_" + strconv.FormatUint(e.bits, 10))
	}
	name, args := vs.Split(v)
	terms := make([]logic.Term, len(args))
	for i, arg := range args {
		terms[i] = vs.Term(arg)
	}
	return logic.New(logic.Atom(vs.Text(name)), terms...)
}
