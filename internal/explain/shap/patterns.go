package shap

// Pattern tables for shallow trees, after FastTreeSHAP v2 (Yang, 2021) and Woodelf (Nadel and Wettenstein, 2026).
//
// A leaf sees a row only through a pattern: a bit for each feature on its path, set if the row fails
// a split on it. So the leaf's credits are tabulated by pattern, and a row costs a look-up for each
// feature. The reference rows enter only as counts of patterns, so n rows against m cost n + m.

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/kernel"
)

const (
	// patternBits is the most features on a path for which a tree gets interventional tables.
	patternBits = 8
	// coverPatternBits is the same for path-dependent ones. They beat quadrature only where that has no assembly.
	coverPatternBits = 6
)

type patternCount struct {
	pattern uint8
	rows    int32
}

type patternWalk struct {
	*Trees
	*plan
	blocks []forest.Block
	// path lists the features above a node, and covers gives the product of each one's ratios.
	path   []int32
	covers [patternBits]float64
	// patterns holds the rows' at each depth, and lefts the rows that go left there.
	patterns [][]uint8
	lefts    [][]kernel.Mask
	table    [patternBits][1 << patternBits]float64
}

func newPatternWalk(s *Trees) *patternWalk { return &patternWalk{Trees: s} }

// eachLeaf calls reached with every leaf and the rows' patterns there.
func (w *patternWalk) eachLeaf(p *plan, blocks []forest.Block, reached func(leaf *forest.Node, patterns []uint8)) {
	w.plan, w.blocks = p, blocks
	for len(w.patterns) <= p.depth {
		w.patterns, w.lefts = append(w.patterns, nil), append(w.lefts, nil)
	}
	for depth := range p.depth + 1 {
		w.patterns[depth], w.lefts[depth] = resized(w.patterns[depth], len(blocks)*kernel.MaskRows), resized(w.lefts[depth], len(blocks))
	}
	rows := (len(blocks)-1)*kernel.MaskRows + blocks[len(blocks)-1].Len
	w.walk(&p.Nodes[0], 0, func(leaf *forest.Node, depth int) { reached(leaf, w.patterns[depth][:rows]) })
}

func (w *patternWalk) walk(n *forest.Node, depth int, reached func(leaf *forest.Node, depth int)) {
	if n.IsLeaf() {
		reached(n, depth)
		return
	}
	known, slot := len(w.path), slices.Index(w.path, n.Feature)
	if slot < 0 {
		slot, w.path, w.covers[known] = known, append(w.path, n.Feature), 1
	}
	lefts, cover := w.lefts[depth], w.covers[slot]
	for b := range w.blocks {
		w.blocks[b].Left(&lefts[b], w.Tree, n)
	}
	for side := range 2 {
		mark(w.patterns[depth+1], w.patterns[depth], lefts, uint64(side-1), slot)
		if w.rule != nil {
			w.covers[slot] = cover * w.ratios(n)[side]
		}
		w.walk(&w.Nodes[int(n.Left)+side], depth+1, reached)
	}
	w.path, w.covers[slot] = w.path[:known], cover
}

// mark copies patterns, and sets a bit in those of the rows in masks^flip, eight at a time.
func mark(to, from []uint8, masks []kernel.Mask, flip uint64, bit int) {
	const eachByte, diagonal = 0x0101010101010101, 0x8040201008040201
	for i := range len(masks) * len(masks[0]) {
		word, to, from := masks[i/len(masks[0])][i%len(masks[0])]^flip, (*[64]uint8)(to[64*i:]), (*[64]uint8)(from[64*i:])
		for at := 0; at < 64; at += 8 {
			spread := ((word>>at&0xff)*eachByte&diagonal + 0x7f*eachByte) >> 7 & eachByte
			binary.LittleEndian.PutUint64(to[at:at+8], binary.LittleEndian.Uint64(from[at:at+8])|spread<<(bit&7))
		}
	}
}

// count returns, for each leaf, how many of the rows have each pattern.
func (w *patternWalk) count(p *plan, blocks []forest.Block) (leaves [][]patternCount) {
	var counts []patternCount
	w.eachLeaf(p, blocks, func(_ *forest.Node, patterns []uint8) {
		var rows [1 << patternBits]int32
		for _, pattern := range patterns {
			rows[pattern]++
		}
		counts = counts[:0]
		for pattern, n := range rows[:1<<len(w.path)] {
			if n > 0 {
				counts = append(counts, patternCount{uint8(pattern), n})
			}
		}
		leaves = append(leaves, slices.Clone(counts))
	})
	return leaves
}

func (w *patternWalk) credit(p *plan, blocks []forest.Block, to credits) {
	counts := p.counts
	w.eachLeaf(p, blocks, func(leaf *forest.Node, patterns []uint8) {
		for slot := range w.path {
			clear(w.table[slot][:1<<len(w.path)])
		}
		if value := p.Value(leaf, w.output); p.counts == nil {
			w.tabulateByCover(value)
		} else {
			w.tabulateByReference(value/float64(w.reference.Len), counts[0])
			counts = counts[1:]
		}
		for slot, feature := range w.path {
			table, credits := &w.table[slot], to.of(feature)[:len(patterns)]
			for row, pattern := range patterns {
				credits[row] += table[pattern]
			}
		}
	})
}

// tabulateByCover integrates as quadrature.go does, for every pattern.
func (w *patternWalk) tabulateByCover(value float64) {
	var products [1 << patternBits]float64
	covers := w.covers[:len(w.path)]
	for q, t := range w.rule.t {
		products[0] = value * w.rule.weight[q]
		for slot, z := range covers {
			for pattern, p := range products[:1<<slot] {
				products[pattern], products[pattern|1<<slot] = p*(z+(1-z)*t), p*z*(1-t)
			}
		}
		for slot, z := range covers {
			factors := [2]float64{(1 - z) / (z + (1-z)*t), -1 / (1 - t)}
			for pattern, p := range products[:1<<len(covers)] {
				w.table[slot][pattern] += p * factors[pattern>>slot&1]
			}
		}
	}
}

// tabulateByReference pairs each reference pattern with every pattern that shares no bit with it.
// Only such a pair can reach the leaf, with the features that the reference row fails taken from the row.
func (w *patternWalk) tabulateByReference(value float64, counts []patternCount) {
	var losses [1 << patternBits]float64
	all := uint8(1<<len(w.path) - 1)
	for _, c := range counts {
		others, weights, worth := all&^c.pattern, w.weights.against(bits.OnesCount8(c.pattern)), value*float64(c.rows)
		for pattern := others; ; pattern = (pattern - 1) & others {
			weight := weights[bits.OnesCount8(pattern)]
			losses[pattern] += worth * weight.loss
			for slots := c.pattern; slots != 0; slots &= slots - 1 {
				w.table[bits.TrailingZeros8(slots)&7][pattern] += worth * weight.gain
			}
			if pattern == 0 {
				break
			}
		}
	}
	for pattern, loss := range losses[:int(all)+1] {
		for slots := uint8(pattern); slots != 0; slots &= slots - 1 {
			w.table[bits.TrailingZeros8(slots)&7][pattern] -= loss
		}
	}
}
