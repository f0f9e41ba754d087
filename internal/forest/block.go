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
	code float64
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
		*rows = kernel.Mask{}
		for i := range c.levels {
			level := &c.levels[i]
			all := -uint64(bit(t.GoesLeft(n, level.code)))
			rows[0] |= level.rows[0] & all
			rows[1] |= level.rows[1] & all
			rows[2] |= level.rows[2] & all
			rows[3] |= level.rows[3] & all
		}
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
			for i < len(c.levels) && c.levels[i].code != x {
				i++
			}
			if i == len(c.levels) {
				c.levels = append(c.levels, levelRows{code: x})
			}
			bitset.Set(c.levels[i].rows[:]).Add(row)
		}
	}
}
