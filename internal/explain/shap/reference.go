package shap

// Interventional values for deep trees (Lundberg and others, 2020), with the pairs of rows taken in bulk.
//
// A row and a reference row reach a leaf together if no feature on its path fails them both. One walk
// carries the rows that still have such a partner, each with its partners as a set of bits. At a leaf,
// rows that fail the same features get the same credits, so these are worked out once.

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/kernel"
)

const (
	// referenceRows is how many reference rows a walk takes.
	referenceRows = 128
	// maskBits is the most features on a path that the walk can tell apart.
	maskBits = 64
)

// weight is the share of a leaf that goes to each feature which must come from the
// row, and that which is taken from each feature which must come from the reference row.
type weight struct{ gain, loss float64 }

// weights is indexed by the number of the first kind of feature, then of the second.
type weights struct {
	table []weight
	most  int
}

func newWeights(most int) weights {
	w := weights{make([]weight, (most+1)*(most+1)), most}
	for p := range most + 1 {
		orders := 1.0 // p! q! / (p+q)!
		for q := range most + 1 - p {
			if q > 0 {
				orders *= float64(q) / float64(p+q)
				w.against(p)[q].loss = orders / float64(q)
			}
			if p > 0 {
				w.against(p)[q].gain = orders / float64(p)
			}
		}
	}
	return w
}

func (w weights) against(fromRow int) []weight { return w.table[fromRow*(w.most+1):][:w.most+1] }

// partners is a set of reference rows.
type partners [referenceRows / 64]uint64

// traveller is a row on its way down.
type traveller struct {
	partners partners
	// pattern has a bit for each feature of the path that the row fails.
	pattern uint64
	row     int32
	credits int32 // at a leaf, their place in referenceWalk.shared
}

type referenceWalk struct {
	*Trees
	*plan
	x     forest.Rows
	block *forest.Block
	to    credits

	path []int32
	// failing gives, for each feature of the path, the reference rows that fail it.
	failing [maskBits]partners
	// patterns gives the same for each reference row.
	patterns [referenceRows]uint64
	lists    [][2][]traveller // by depth and side
	left     kernel.Mask
	// seen is a hash table of the travellers at a leaf, by pattern. It counts from 1.
	seen   []int32
	shared []float64
}

func newReferenceWalk(s *Trees) *referenceWalk { return &referenceWalk{Trees: s} }

func (w *referenceWalk) credit(ctx context.Context, p *plan, x forest.Rows, to credits) {
	w.plan, w.x, w.to = p, x, to
	for len(w.lists) <= p.depth {
		w.lists = append(w.lists, [2][]traveller{})
	}
	for b := 0; b < len(w.referenceBlocks) && ctx.Err() == nil; b++ {
		w.block = &w.referenceBlocks[b]
		var all partners
		for i := range all {
			all[i] = math.MaxUint64 >> uint(64-min(max(w.block.Len-64*i, 0), 64))
		}
		list := resized(w.lists[0][0], x.Len)
		for row := range list {
			list[row] = traveller{partners: all, row: int32(row)}
		}
		w.lists[0][0] = list
		w.walk(&p.Nodes[0], 0, list)
	}
}

// walk takes travellers down from a node.
func (w *referenceWalk) walk(n *forest.Node, depth int, list []traveller) {
	if n.IsLeaf() {
		if value := w.Value(n, w.output); value != 0 {
			w.arrive(list, value/float64(w.reference.Len))
		}
		return
	}
	known, slot := len(w.path), slices.Index(w.path, n.Feature)
	if slot < 0 {
		slot, w.path, w.failing[known] = known, append(w.path, n.Feature), partners{}
	}
	w.block.Left(&w.left, w.Tree, n)
	before := w.failing[slot]
	failing := [2]partners{{before[0] | ^w.left[0], before[1] | ^w.left[1]}, {before[0] | w.left[0], before[1] | w.left[1]}}
	lists, presents := w.divide(n, slot, list, &failing, &w.lists[depth+1])
	for side, list := range lists {
		if len(list) == 0 {
			continue
		}
		fresh := partners{failing[side][0] &^ before[0] & presents[side][0], failing[side][1] &^ before[1] & presents[side][1]}
		w.failing[slot] = failing[side]
		w.toggle(fresh, slot)
		w.walk(&w.Nodes[int(n.Left)+side], depth+1, list)
		w.toggle(fresh, slot)
	}
	w.path, w.failing[slot] = w.path[:known], before
}

// divide sends each traveller to both children, and drops it where it has no partner left.
// It also returns the partners that are left on each side.
func (w *referenceWalk) divide(n *forest.Node, slot int, list []traveller, failing *[2]partners, space *[2][]traveller) (lists [2][]traveller, present [2]partners) {
	if len(space[0]) < len(list) {
		space[0], space[1] = make([]traveller, 2*len(list)), make([]traveller, 2*len(list))
	}
	column, left, right, lefts, rights := w.x.Columns[n.Feature], space[0], space[1], 0, 0
	for i := range list {
		t := &list[i]
		var goesLeft uint64
		if w.GoesLeft(n, column[t.row]) {
			goesLeft = 1
		}
		lefts += t.pass(&left[lefts], goesLeft^1, slot, &failing[0], &present[0])
		rights += t.pass(&right[rights], goesLeft, slot, &failing[1], &present[1])
	}
	return [2][]traveller{left[:lefts], right[:rights]}, present
}

// pass copies t across an edge that it fails (1) or not (0), and returns 1 if it still has a partner.
func (t *traveller) pass(to *traveller, fails uint64, slot int, failing, present *partners) int {
	to.row, to.pattern = t.row, t.pattern|fails<<(slot&63)
	cold := -(to.pattern >> (slot & 63) & 1)
	low, high := t.partners[0]&^(failing[0]&cold), t.partners[1]&^(failing[1]&cold)
	to.partners[0], to.partners[1] = low, high
	present[0] |= low
	present[1] |= high
	return int((low | high | -(low | high)) >> 63)
}

func (w *referenceWalk) toggle(rows partners, slot int) {
	for i, word := range rows {
		for ; word != 0; word &= word - 1 {
			w.patterns[64*i+bits.TrailingZeros64(word)] ^= 1 << (slot & 63)
		}
	}
}

// arrive credits the travellers at a leaf, whose value is given for one partner.
func (w *referenceWalk) arrive(list []traveller, value float64) {
	const golden = 0x9e3779b97f4a7c15
	size := bits.Len(uint(2 * len(list)))
	w.seen, w.shared = resized(w.seen, 1<<size), w.shared[:0]
	clear(w.seen)
	for i := range list {
		t := &list[i]
		at := t.pattern * golden >> (64 - size)
		for w.seen[at] != 0 && list[w.seen[at]-1].pattern != t.pattern {
			at = (at + 1) & (1<<size - 1)
		}
		if w.seen[at] == 0 {
			w.seen[at], t.credits = int32(i+1), int32(len(w.shared))
			w.share(t, value)
		}
		t.credits = list[w.seen[at]-1].credits
	}
	for slot, feature := range w.path {
		credits, shared := w.to.of(feature), w.shared[slot:]
		for i := range list {
			credits[list[i].row] += shared[list[i].credits]
		}
	}
}

// share appends a traveller's credit for each feature of the path.
func (w *referenceWalk) share(t *traveller, value float64) {
	w.shared = append(w.shared, make([]float64, len(w.path))...)
	credits, fromReference, loss := w.shared[t.credits:], bits.OnesCount64(t.pattern), 0.0
	for i, word := range t.partners {
		for ; word != 0; word &= word - 1 {
			pattern := w.patterns[64*i+bits.TrailingZeros64(word)]
			weight := w.weights.table[bits.OnesCount64(pattern)*(w.weights.most+1)+fromReference]
			for loss += weight.loss; pattern != 0; pattern &= pattern - 1 {
				credits[bits.TrailingZeros64(pattern)] += value * weight.gain
			}
		}
	}
	for slots := t.pattern; slots != 0; slots &= slots - 1 {
		credits[bits.TrailingZeros64(slots)] = -value * loss
	}
}

// creditPairs is the plain twin, a pair of rows at a time. It serves for paths with more than maskBits features.
func (s *Trees) creditPairs(ctx context.Context, p *plan, x forest.Rows, to credits) {
	const undecided, fromRow, fromReference = 0, 1, 2
	source := make([]uint8, len(x.Columns))
	var row, partner int
	var walk func(i int32, rows, references int) weight
	walk = func(i int32, rows, references int) weight {
		n := &p.Nodes[i]
		if n.IsLeaf() {
			w, value := s.weights.against(rows)[references], p.Value(n, s.output)/float64(s.reference.Len)
			return weight{w.gain * value, w.loss * value}
		}
		f, ours, theirs := n.Feature, n.Left+1, n.Left+1
		if p.GoesLeft(n, x.Columns[f][row]) {
			ours--
		}
		if p.GoesLeft(n, s.reference.Columns[f][partner]) {
			theirs--
		}
		if source[f] == fromReference {
			return walk(theirs, rows, references)
		} else if source[f] == fromRow || ours == theirs {
			return walk(ours, rows, references)
		}
		source[f] = fromRow
		a := walk(ours, rows+1, references)
		source[f] = fromReference
		b := walk(theirs, rows, references+1)
		source[f] = undecided
		to.of(f)[row] += a.gain - b.loss
		return weight{a.gain + b.gain, a.loss + b.loss}
	}
	for row = 0; row < x.Len && ctx.Err() == nil; row++ {
		for partner = range s.reference.Len {
			walk(0, 0, 0)
		}
	}
}
