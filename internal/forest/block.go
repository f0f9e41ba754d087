package forest

import (
	"math"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/kernel"
)

// Block is a few rows, laid out so that a split can test them all at once.
type Block struct {
	Len     int
	columns []blockColumn
}

type blockColumn struct {
	values  []float64
	missing kernel.Mask
	levels  []levelRows // those that occur
}

type levelRows struct {
	code int
	rows kernel.Mask
}

// Blocks cuts x into blocks of a size that is at most kernel.MaskRows. The last may be shorter.
func (e *Ensemble) Blocks(x Rows, size int) []Block {
	var blocks []Block
	for from := 0; from < x.Len; from += size {
		b := Block{min(size, x.Len-from), make([]blockColumn, len(x.Columns))}
		for i, values := range x.Columns {
			b.columns[i].values = values[from:][:b.Len]
			b.columns[i].prepare(!e.Schema[i].Kind.Ordered())
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// Left sets rows to those that a split of t sends left.
func (b *Block) Left(rows *kernel.Mask, t *Tree, n *Node) {
	c := &b.columns[n.Feature]
	if n.words == 0 {
		kernel.AtMost(rows, c.values, n.Threshold)
	} else {
		var m0, m1, m2, m3 uint64
		set := t.setOf(n)
		for i := range c.levels {
			if level := &c.levels[i]; level.code>>6 < len(set) {
				all := -(set[level.code>>6] >> (level.code & 63) & 1)
				m0, m1, m2, m3 = m0|level.rows[0]&all, m1|level.rows[1]&all, m2|level.rows[2]&all, m3|level.rows[3]&all
			}
		}
		*rows = kernel.Mask{m0, m1, m2, m3}
	}
	if n.MissingLeft {
		for w := range rows {
			rows[w] |= c.missing[w]
		}
	}
}

func (c *blockColumn) prepare(hasLevels bool) {
	for row, x := range c.values {
		if math.IsNaN(x) {
			bitset.Set(c.missing[:]).Add(row)
		} else if hasLevels {
			i := 0
			for i < len(c.levels) && c.levels[i].code != int(x) {
				i++
			}
			if i == len(c.levels) {
				c.levels = append(c.levels, levelRows{code: int(x)})
			}
			bitset.Set(c.levels[i].rows[:]).Add(row)
		}
	}
}
