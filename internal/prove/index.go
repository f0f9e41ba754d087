package prove

import "math/bits"

// Index finds the rows of a relation that agree on some columns.
type Index struct {
	columns uint64
	key     []uint8 // the same columns, as a list
	cells   []Value // the rows, those with equal keys together and in their first order
	// An index on one column whose values lie close together finds a run by
	// value - first. Any other hashes its keys, with open addressing.
	runs    []run
	first   Value
	hashes  []uint64 // of each run's key; nil for a direct index
	shift   uint8    // takes a hash to a slot
	keys    int
	longest int
}

// run is the rows of one key, given in cells. An empty slot has end 0.
type run struct{ start, end uint32 }

// directSpread is the most slots per row that an index spends to avoid hashing.
const directSpread = 8

func newIndex(r *Relation, columns uint64) *Index {
	ix := &Index{columns: columns, cells: r.cells}
	for rest := columns; rest != 0; rest &= rest - 1 {
		ix.key = append(ix.key, uint8(bits.TrailingZeros64(rest)))
	}
	ix.allot(r)
	// While rows are counted, a run is as long as its key's rows and starts at the first of them.
	slotOf := make([]uint32, r.count)
	for i := range slotOf {
		slot := uint32(0)
		if row := r.Row(i); ix.hashes == nil {
			slot = uint32(row[ix.key[0]] - ix.first)
		} else {
			var hash uint64
			slot, hash = ix.probe(row, ix.key)
			ix.hashes[slot] = hash
		}
		at := &ix.runs[slot]
		if slotOf[i] = slot; at.end == 0 {
			at.start, at.end = uint32(i*r.arity), uint32(i*r.arity)
			ix.keys++
		}
		at.end += uint32(r.arity)
	}
	if ix.keys == r.count {
		ix.longest = min(1, r.count)
		return ix
	}
	next := uint32(0)
	for i, at := range ix.runs {
		if at.end != 0 {
			ix.runs[i] = run{next, next}
			next += at.end - at.start
			ix.longest = max(ix.longest, int(at.end-at.start))
		}
	}
	ix.longest /= max(1, r.arity)
	ix.cells = make([]Value, len(r.cells))
	for i, slot := range slotOf {
		at := &ix.runs[slot]
		at.end += uint32(copy(ix.cells[at.end:], r.Row(i)))
	}
	return ix
}

// allot makes the slots.
func (ix *Index) allot(r *Relation) {
	if len(ix.key) == 1 && r.count > 0 {
		lo, hi := ^Value(0), Value(0)
		for i := int(ix.key[0]); i < len(r.cells); i += r.arity {
			lo, hi = min(lo, r.cells[i]), max(hi, r.cells[i])
		}
		if span := int(hi-lo) + 1; span <= directSpread*r.count+1024 {
			ix.first, ix.runs = lo, make([]run, span)
			return
		}
	}
	size := bits.Len(uint(r.count + r.count/2))
	if len(ix.key) == 0 {
		size = 1
	}
	ix.runs, ix.hashes, ix.shift = make([]run, 1<<size), make([]uint64, 1<<size), uint8(64-size)
}

// probe returns where the key made of values at these places is, or would go, and its hash.
func (ix *Index) probe(values []Value, places []uint8) (slot uint32, hash uint64) {
	// A key of one or two values is its own hash, up to a bijection, so equal hashes then mean equal keys.
	for i, at := range places {
		if hash = bits.RotateLeft64(hash, 32) ^ uint64(values[at]); i > 0 {
			hash *= hashMultiplier
		}
	}
	hash = hash*hashMultiplier + 1
	mask := uint32(len(ix.hashes) - 1)
	for slot = uint32(hash >> (ix.shift & 63)); ; slot++ {
		slot &= mask
		stored := ix.hashes[slot]
		if stored == hash && (len(places) <= 2 || ix.holds(slot, values, places)) || stored == 0 && ix.runs[slot].end == 0 {
			return slot, hash
		}
	}
}

func (ix *Index) holds(slot uint32, values []Value, places []uint8) bool {
	row := ix.cells[ix.runs[slot].start:]
	for i, at := range places {
		if row[ix.key[i]] != values[at] {
			return false
		}
	}
	return true
}

// Lookup returns, end to end and in the relation's order, the rows that agree
// with row on the indexed columns. It ignores the other cells of row. A
// relation of arity 0 has no cells to return: ask for its Len.
func (ix *Index) Lookup(row []Value) []Value {
	at := ix.find(row, ix.key)
	return ix.cells[at.start:at.end]
}

// find returns the run whose key is made of the values at these places.
func (ix *Index) find(values []Value, places []uint8) run {
	if ix.hashes == nil {
		return ix.direct(values[places[0]])
	}
	slot, _ := ix.probe(values, places)
	return ix.runs[slot]
}

func (ix *Index) direct(v Value) run {
	if slot := int(v - ix.first); slot < len(ix.runs) {
		return ix.runs[slot]
	}
	return run{}
}

// Keys returns the number of distinct keys.
func (ix *Index) Keys() int { return ix.keys }

// Recall returns the most rows that one key has.
func (ix *Index) Recall() int { return ix.longest }
