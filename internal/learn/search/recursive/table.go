package recursive

import "github.com/educe-ilp/educe/internal/prove"

// key is a call: the number of what is called, which is not 0, and its arguments.
type key struct {
	called  uint32
	a, b, c prove.Value
}

// keyOf packs a call. Arguments from the third on are interned as one term.
func keyOf(vs *prove.Values, called uint32, args *row, arity int) key {
	k := key{called, args[0], args[1], args[2]}
	if arity > 3 {
		rest := *args
		k.c = vs.Compound(vs.Atom("rest"), rest[2:arity]...)
	}
	return k
}

// table maps calls to values, by open addressing. It is several times faster than a Go map on these keys.
type table[T any] struct {
	slots []slot[T]
	used  int
}

type slot[T any] struct {
	key
	value *T
}

// at returns where the value of k is kept. The caller must fill a place that
// holds nil, before it uses the table again.
func (t *table[T]) at(k key) **T {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	h := (uint64(k.called)<<32|uint64(k.a))*0x9e3779b97f4a7c15 + (uint64(k.b)<<32|uint64(k.c))*0xbf58476d1ce4e5b9
	for i, mask := (h^h>>29)*0x94d049bb133111eb>>32, uint64(len(t.slots)-1); ; i++ {
		s := &t.slots[i&mask]
		if s.key == k {
			return &s.value
		}
		if s.called == 0 {
			s.key = k
			t.used++
			return &s.value
		}
	}
}

func (t *table[T]) grow() {
	old := t.slots
	t.slots, t.used = make([]slot[T], max(256, 2*len(old))), 0
	for _, s := range old {
		if s.called != 0 {
			*t.at(s.key) = s.value
		}
	}
}
