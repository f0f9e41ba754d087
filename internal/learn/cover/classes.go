package cover

import "github.com/educe-ilp/educe/internal/bitset"

// classes groups the examples that the same sets cover. An example that no set covers is in no class.
type classes struct {
	members [][]int32 // each set's classes, rising
	sizes   []float64 // each class's number of examples
	of      []int32   // each example's class, or -1
}

// classify returns the classes of sets, and the work that it took.
func classify(sets []bitset.Set) (cs classes, work int64) {
	if len(sets) == 0 {
		return cs, 0
	}
	signatures := make([]uint64, 64*len(sets[0]))
	for r, set := range sets {
		mark := bitset.Set{uint64(r)}.Hash(1)
		for e := range set.All() {
			signatures[e] += mark
			work++
		}
	}
	cs.of = make([]int32, len(signatures))
	first, known := make(bitset.Set, len(sets[0])), map[uint64]int32{0: -1}
	for e, signature := range signatures {
		c, ok := known[signature]
		if !ok {
			c, cs.sizes = int32(len(cs.sizes)), append(cs.sizes, 0)
			known[signature] = c
			first.Add(e)
		}
		if cs.of[e] = c; c >= 0 {
			cs.sizes[c]++
		}
	}
	cs.members = make([][]int32, len(sets))
	leaders := make(bitset.Set, len(first))
	for r, set := range sets {
		leaders.And(set, first)
		cs.members[r] = make([]int32, 0, leaders.Count())
		for e := range leaders.All() {
			cs.members[r] = append(cs.members[r], cs.of[e])
		}
	}
	return cs, work/2 + int64(len(signatures))
}
