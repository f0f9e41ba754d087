// Package space describes the clauses that a search may try: the symbols that a
// body can use, bodies as sets of literals up to renaming of variables, and the
// ways to make a body one literal longer.
package space

import "math/bits"

// MaxVars is the most variables that a clause of any space has.
const MaxVars = 16

// Vars is a set of variables. A clause's head has 0 to n-1, and the others follow.
type Vars uint16

// First returns the set of variables 0 to n-1.
func First(n int) Vars { return Vars(1<<n - 1) }

// Has reports whether v is in the set.
func (s Vars) Has(v int) bool { return s>>v&1 != 0 }

// Count returns the number of variables.
func (s Vars) Count() int { return bits.OnesCount16(uint16(s)) }

// End returns one more than the greatest variable.
func (s Vars) End() int { return bits.Len16(uint16(s)) }

// Lowest returns the least variable.
func (s Vars) Lowest() int { return bits.TrailingZeros16(uint16(s)) }

// Literal is a symbol applied to distinct variables, packed in a word: 16 bits
// of symbol, 4 of arity, then 4 for each variable, the first lowest.
type Literal uint64

const (
	arityShift  = 44
	symbolShift = 48
	// MaxSymbols is the most symbols that a space has.
	MaxSymbols = 1 << 16
)

// NewLiteral applies the symbol with that index to vars.
func NewLiteral(symbol int, vars ...int) Literal {
	l := Literal(symbol)<<symbolShift | Literal(len(vars))<<arityShift
	for i, v := range vars {
		l = l.With(i, v)
	}
	return l
}

// Symbol returns the index of the literal's symbol.
func (l Literal) Symbol() int { return int(l >> symbolShift) }

// Arity returns the number of arguments.
func (l Literal) Arity() int { return int(l >> arityShift & 15) }

// Var returns argument i.
func (l Literal) Var(i int) int { return int(l >> (4 * i & 63) & 15) }

// With returns l with v as argument i.
func (l Literal) With(i, v int) Literal { return l&^(15<<(4*i&63)) | Literal(v)<<(4*i&63) }

// Vars returns the variables of l.
func (l Literal) Vars() (vars Vars) {
	for n := l.Arity(); n > 0; n, l = n-1, l>>4 {
		vars |= 1 << (l & 15)
	}
	return vars
}

// Among returns which arguments of l are in vars, as bits.
func (l Literal) Among(vars Vars) (args uint16) {
	for i := range l.Arity() {
		args |= uint16(vars>>l.Var(i)&1) << i
	}
	return args
}

// Renaming maps each variable to another.
type Renaming [MaxVars]uint8

// Rename returns l with its variables renamed.
func (l Literal) Rename(to *Renaming) Literal {
	renamed := l >> arityShift << arityShift
	for shift := 4*l.Arity() - 4; shift >= 0; shift -= 4 {
		renamed |= Literal(to[l>>(shift&63)&15]) << (shift & 63)
	}
	return renamed
}

// Body is a set of literals.
type Body []Literal

// Vars returns the variables of b.
func (b Body) Vars() (vars Vars) {
	for _, l := range b {
		vars |= l.Vars()
	}
	return vars
}

// Singletons returns the variables that stand just once in b.
func (b Body) Singletons() Vars {
	var once, again Vars
	for _, l := range b {
		vars := l.Vars()
		again |= once & vars
		once |= vars
	}
	return once &^ again
}

// Reach returns from, and the variables that b links to it through variables in via.
func (b Body) Reach(from, via Vars) Vars {
	for grew := true; grew; {
		grew = false
		for _, l := range b {
			if vars := l.Vars() & via; vars&from != 0 && vars&^from != 0 {
				from, grew = from|vars, true
			}
		}
	}
	return from
}

// Without appends all of b but its literal i to buffer.
func (b Body) Without(i int, buffer Body) Body { return append(append(buffer, b[:i]...), b[i+1:]...) }

// Hash returns a 64-bit fingerprint of b, which depends on the order of its literals.
func (b Body) Hash() uint64 {
	h := uint64(len(b))
	for _, l := range b {
		h = mix(h + uint64(l))
	}
	return h
}

func mix(x uint64) uint64 {
	x = (x ^ x>>31) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}
