package prove

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// Relation is a table of ground rows. Goroutines may share it once the last row is added.
type Relation struct {
	arity   int
	count   int
	cells   []Value
	mu      sync.Mutex
	indexes atomic.Pointer[[]*Index]
}

// NewRelation returns a relation with no rows.
func NewRelation(arity int) *Relation { return &Relation{arity: arity} }

// Add appends a copy of row.
func (r *Relation) Add(row []Value) {
	if len(r.cells)+len(row) > cap(r.cells) {
		r.cells = slices.Grow(r.cells, max(len(row), len(r.cells)))
	}
	r.cells = append(r.cells, row...)
	r.count++
	if r.indexes.Load() != nil {
		r.indexes.Store(nil)
	}
}

// Arity returns the number of columns.
func (r *Relation) Arity() int { return r.arity }

// Len returns the number of rows, repeats included.
func (r *Relation) Len() int { return r.count }

// Row returns row i, which must not be changed.
func (r *Relation) Row(i int) []Value { return r.cells[i*r.arity : (i+1)*r.arity] }

// Index returns the index on the columns whose bits are set, built on first use.
func (r *Relation) Index(columns uint64) *Index {
	if ix := r.built(columns); ix != nil {
		return ix
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if ix := r.built(columns); ix != nil {
		return ix
	}
	all := []*Index{newIndex(r, columns)}
	if old := r.indexes.Load(); old != nil {
		all = append(all, *old...)
	}
	r.indexes.Store(&all)
	return all[0]
}

func (r *Relation) built(columns uint64) *Index {
	if all := r.indexes.Load(); all != nil {
		for _, ix := range *all {
			if ix.columns == columns {
				return ix
			}
		}
	}
	return nil
}

// Index finds the rows of a relation that agree on some columns.
type Index struct {
	columns uint64
	key     []uint8 // the same columns, as a list
	arity   int
	cells   []Value  // the rows, those with equal keys together and in their first order
	slots   []bucket // open addressing, or direct by key - first
	direct  bool
	first   Value
	keys    int // distinct keys
	longest int // most rows under one key
}

// bucket is a run of rows, given in cells. An empty slot has end 0.
type bucket struct{ start, end uint32 }

// directSpread is the most slots per row that an index spends to avoid hashing.
const directSpread = 8

func newIndex(r *Relation, columns uint64) *Index {
	ix := &Index{columns: columns, arity: r.arity}
	for rest := columns; rest != 0; rest &= rest - 1 {
		ix.key = append(ix.key, uint8(bits.TrailingZeros64(rest)))
	}
	size := 1 << bits.Len(uint(r.count+r.count/2))
	if len(ix.key) == 1 && r.count > 0 {
		lo, hi := ^Value(0), Value(0)
		for i := int(ix.key[0]); i < len(r.cells); i += r.arity {
			lo, hi = min(lo, r.cells[i]), max(hi, r.cells[i])
		}
		if span := int(hi-lo) + 1; span <= directSpread*r.count+256 {
			ix.direct, ix.first, size = true, lo, span
		}
	}
	// While rows are counted, a bucket is as long as its key's rows and starts at the first of them.
	ix.cells, ix.slots = r.cells, make([]bucket, size)
	slotOf := make([]uint32, r.count)
	for i := range slotOf {
		slotOf[i] = ix.slot(r.Row(i))
		b := &ix.slots[slotOf[i]]
		if b.end == 0 {
			b.start, b.end = uint32(i*r.arity), uint32(i*r.arity)
			ix.keys++
		}
		b.end += uint32(r.arity)
	}
	at := uint32(0)
	for i, b := range ix.slots {
		if b.end != 0 {
			ix.slots[i] = bucket{at, at}
			at += b.end - b.start
			ix.longest = max(ix.longest, int(b.end-b.start)/r.arity)
		}
	}
	ix.cells = make([]Value, len(r.cells))
	for i, slot := range slotOf {
		b := &ix.slots[slot]
		b.end += uint32(copy(ix.cells[b.end:], r.Row(i)))
	}
	return ix
}

// slot returns where the key in row is, or would go. A direct index may answer past its end.
func (ix *Index) slot(row []Value) uint32 {
	if ix.direct {
		return uint32(row[ix.key[0]] - ix.first)
	}
	h := uint64(0)
	for _, c := range ix.key {
		h = (h>>29 ^ h + uint64(row[c])) * hashMultiplier
	}
	mask := uint32(len(ix.slots) - 1)
probe:
	for i := uint32(h>>32) & mask; ; i = (i + 1) & mask {
		b := ix.slots[i]
		if b.end == 0 {
			return i
		}
		for _, c := range ix.key {
			if ix.cells[b.start+uint32(c)] != row[c] {
				continue probe
			}
		}
		return i
	}
}

// Lookup returns, end to end and in the relation's order, the rows that agree
// with row on the indexed columns. It ignores the other cells of row. A
// relation of arity 0 has no cells to return: ask for its Len.
func (ix *Index) Lookup(row []Value) []Value {
	slot := ix.slot(row)
	if int(slot) >= len(ix.slots) {
		return nil
	}
	b := ix.slots[slot]
	return ix.cells[b.start:b.end]
}

// Keys returns the number of distinct keys.
func (ix *Index) Keys() int { return ix.keys }

// Recall returns the most rows that one key has.
func (ix *Index) Recall() int { return ix.longest }
