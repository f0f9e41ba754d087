// Package bitset holds sets of small integers, such as the examples that a rule covers.
package bitset

import (
	"iter"
	"math/bits"
)

// Set has one bit for each integer. The sets in one operation must be at least as long as its receiver.
type Set []uint64

// Words returns the length of a set that can hold 0 to n-1.
func Words(n int) int { return (n + 63) / 64 }

// New returns an empty set that can hold 0 to n-1.
func New(n int) Set { return make(Set, Words(n)) }

// Full returns the set of 0 to n-1.
func Full(n int) Set {
	s := New(n)
	for i := range s {
		s[i] = ^uint64(0)
	}
	if n%64 != 0 {
		s[len(s)-1] = 1<<(n%64) - 1
	}
	return s
}

// Has reports whether i is in s.
func (s Set) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add puts i in s.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of s.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Count returns the number of members.
func (s Set) Count() int {
	n := 0
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

// CountAnd returns the number of members that are also in t.
func (s Set) CountAnd(t Set) int {
	n := 0
	for i, w := range t[:len(s)] {
		n += bits.OnesCount64(s[i] & w)
	}
	return n
}

// CountAndNot returns the number of members that are not in t.
func (s Set) CountAndNot(t Set) int {
	n := 0
	for i, w := range t[:len(s)] {
		n += bits.OnesCount64(s[i] &^ w)
	}
	return n
}

// Empty reports whether s has no member.
func (s Set) Empty() bool {
	for _, w := range s {
		if w != 0 {
			return false
		}
	}
	return true
}

// SubsetOf reports whether every member is in t.
func (s Set) SubsetOf(t Set) bool {
	for i, w := range t[:len(s)] {
		if s[i]&^w != 0 {
			return false
		}
	}
	return true
}

// And makes s the intersection of a and b. Either may be s itself, here and in Or and AndNot.
func (s Set) And(a, b Set) {
	a, b = a[:len(s)], b[:len(s)]
	for i := range s {
		s[i] = a[i] & b[i]
	}
}

// Or makes s the union of a and b.
func (s Set) Or(a, b Set) {
	a, b = a[:len(s)], b[:len(s)]
	for i := range s {
		s[i] = a[i] | b[i]
	}
}

// AndNot makes s the members of a that are not in b.
func (s Set) AndNot(a, b Set) {
	a, b = a[:len(s)], b[:len(s)]
	for i := range s {
		s[i] = a[i] &^ b[i]
	}
}

// All yields the members in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// Hash mixes the members into seed.
func (s Set) Hash(seed uint64) uint64 {
	seed *= 0xbf58476d1ce4e5b9
	for _, w := range s {
		hi, lo := bits.Mul64(seed^w^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
		seed = hi ^ lo
	}
	return seed
}
