// Package logic holds Prolog terms, clauses and programs, and reads and writes
// them as SWI-Prolog does. Terms are immutable trees, safe to share.
package logic

import (
	"math/big"
	"strconv"
)

// Term is an Atom, Int, BigInt, Float, String, Var or *Compound.
type Term interface{ term() }

type (
	// Atom is a name, held without quotes or escapes.
	Atom string
	// Int is an integer that fits 64 bits.
	Int int64
	// BigInt is an integer that does not fit an Int.
	BigInt struct{ *big.Int }
	// Float is a floating-point number.
	Float float64
	// String is text in double quotes.
	String string
	// Var is a variable, known by its name within one clause. Each Anonymous is distinct.
	Var string
	// Compound is a name applied to arguments.
	Compound struct {
		Name Atom
		Args []Term
	}
)

func (Atom) term()      {}
func (Int) term()       {}
func (BigInt) term()    {}
func (Float) term()     {}
func (String) term()    {}
func (Var) term()       {}
func (*Compound) term() {}

const (
	// Nil is the empty list.
	Nil Atom = "[]"
	// Cons names a list cell.
	Cons Atom = "[|]"
	// Anonymous is the variable that is distinct wherever it stands.
	Anonymous Var = "_"
)

// New applies name to args. With no args the result is the atom itself.
func New(name Atom, args ...Term) Term {
	if len(args) == 0 {
		return name
	}
	return &Compound{name, args}
}

// List makes the list of items.
func List(items ...Term) Term {
	var list Term = Nil
	for i := len(items) - 1; i >= 0; i-- {
		list = New(Cons, items[i], list)
	}
	return list
}

// Items returns the items of t, and whether it is a proper list.
func Items(t Term) ([]Term, bool) {
	var items []Term
	for {
		cell, ok := Match(t, Cons, 2)
		if !ok {
			return items, t == Nil
		}
		items, t = append(items, cell[0]), cell[1]
	}
}

// Match returns the arguments of t if it has this name and arity.
func Match(t Term, name Atom, arity int) ([]Term, bool) {
	if p, ok := PredOf(t); !ok || p != (Pred{name, arity}) {
		return nil, false
	}
	return Args(t), true
}

// Args returns the arguments of a compound, and nil for any other term.
func Args(t Term) []Term {
	if c, ok := t.(*Compound); ok {
		return c.Args
	}
	return nil
}

// Pred names a predicate.
type Pred struct {
	Name  Atom
	Arity int
}

// String gives name/arity.
func (p Pred) String() string { return string(p.Name) + "/" + strconv.Itoa(p.Arity) }

// PredOf returns the predicate that t calls, if it is an atom or a compound.
func PredOf(t Term) (Pred, bool) {
	switch t := t.(type) {
	case Atom:
		return Pred{t, 0}, true
	case *Compound:
		return Pred{t.Name, len(t.Args)}, true
	}
	return Pred{}, false
}
