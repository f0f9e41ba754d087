package lime

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// A missing value is a bin of its own, and so are the levels that the reference lacks.
const missingBin, unknownBin = table.Missing, -2

// binning says when two cells of a column count as the same.
type binning struct {
	// cuts are a number's quartiles. A value that equals one is in the bin below it.
	cuts  []float64
	least float64
	// levels gives the bin of each key of a category.
	levels map[string]int32
}

func newBinning(c *table.Column) binning {
	var b binning
	if !c.Kind.Ordered() {
		b.levels = map[string]int32{}
		for code, level := range c.Levels {
			b.levels[c.Key(level)] = int32(code)
		}
		return b
	}
	sorted := slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN)
	if slices.Sort(sorted); len(sorted) == 0 {
		return b
	}
	// A cut is the cell at or below a quartile, which parts the same cells and reads better.
	for quarter := 1; quarter <= 3; quarter++ {
		at := (len(sorted) - 1) * quarter / 4
		if top, _ := slices.BinarySearch(sorted, sorted[len(sorted)-1]); at >= top {
			at = max(top-1, 0) // a cut at the greatest value would part nothing
		}
		b.cuts = append(b.cuts, sorted[at])
	}
	b.cuts, b.least = slices.Compact(b.cuts), sorted[0]
	return b
}

func (b *binning) bins(c *table.Column) []int32 {
	bins := make([]int32, c.Len())
	for row, x := range c.Numbers {
		bin, _ := slices.BinarySearch(b.cuts, x)
		if bins[row] = int32(bin); math.IsNaN(x) {
			bins[row] = missingBin
		}
	}
	binOf := []int32{missingBin}
	for _, level := range c.Levels {
		bin, known := b.levels[c.Key(level)]
		if !known {
			bin = unknownBin
		}
		binOf = append(binOf, bin)
	}
	for row, code := range c.Codes {
		bins[row] = binOf[code-table.Missing]
	}
	return bins
}

// describe gives the range that the first cell of c lies in, or "" if it is a bin by itself.
func (b *binning) describe(c *table.Column) string {
	if len(b.cuts) == 0 || c.IsMissing(0) || c.Numbers[0] == b.least && b.cuts[0] == b.least {
		return ""
	}
	switch bin := int(b.bins(c)[0]); bin {
	case 0:
		return "up to " + c.Format(b.cuts[0])
	case len(b.cuts):
		return "over " + c.Format(b.cuts[bin-1])
	default:
		return "over " + c.Format(b.cuts[bin-1]) + ", up to " + c.Format(b.cuts[bin])
	}
}
