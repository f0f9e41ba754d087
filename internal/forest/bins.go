package forest

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

const (
	// A feature's values fall in bins below missingBin.
	missingBin = 255
	// rareBin holds the levels that are too rare for a bin of their own.
	rareBin = missingBin - 1
	// binnedRows is how many rows are looked at to place the bins of a number.
	binnedRows = 1 << 16
	// A level of a crowded feature is rare with under groupedRows sampled rows, or a code from groupedLevels up, which would make sets long.
	groupedRows, groupedLevels = 8, 1 << 13
)

// binned is a feature with a byte for each row.
type binned struct {
	bins []uint8
	// low and high are the least and greatest number in each bin.
	low, high []float64
	// levels are the codes in each bin, for a feature that is not ordered.
	levels [][]int32
	// crowded is the column of one that has too many levels for a bin each. Each tree groups them for itself.
	crowded *table.Column
	// narrow means that all bins are below 63, but for missingBin.
	narrow bool
}

func bin(c *table.Column) *binned {
	f := &binned{bins: make([]uint8, c.Len())}
	switch {
	case c.Kind.Ordered():
		f.binNumbers(c.Numbers)
	case len(c.Levels) > rareBin:
		f.crowded = c
	default:
		f.binLevels(c, counting(make([]int32, len(c.Levels)), 0))
	}
	return f
}

func (f *binned) binNumbers(numbers []float64) {
	tops := binTops(numbers)
	f.narrow = len(tops) < 63
	f.low, f.high = slices.Repeat([]float64{math.Inf(1)}, len(tops)+1), slices.Repeat([]float64{math.Inf(-1)}, len(tops)+1)
	for row, x := range numbers {
		b := missingBin
		if !math.IsNaN(x) {
			b, _ = slices.BinarySearch(tops, x)
			f.low[b], f.high[b] = min(f.low[b], x), max(f.high[b], x)
		}
		f.bins[row] = uint8(b)
	}
}

// between returns a threshold about halfway between two bins that cuts no bin in two, and the last bin below it.
func (f *binned) between(lower, upper uint8) (last uint8, threshold float64) {
	middle := f.high[lower]/2 + f.low[upper]/2
	below, found := slices.BinarySearch(f.high[lower+1:upper], middle)
	last = lower + uint8(below+bit(found))
	high, low := f.high[last], f.low[last+1]
	for _, threshold := range [2]float64{middle, high/2 + low/2} {
		if high <= threshold && threshold < low {
			return last, threshold
		}
	}
	return last, high
}

// binTops returns the upper ends of all bins but the last. Each value has its own
// while there are enough, and otherwise they hold about equal numbers of rows.
func binTops(numbers []float64) []float64 {
	var sorted []float64
	for row, n := 0, min(len(numbers), binnedRows); row < n; row++ {
		if x := numbers[row*len(numbers)/n]; !math.IsNaN(x) {
			sorted = append(sorted, x)
		}
	}
	slices.Sort(sorted)
	distinct := len(slices.Compact(slices.Clone(sorted)))
	var tops []float64
	for i, start := 0, 0; i+1 < len(sorted); i++ {
		if sorted[i] == sorted[i+1] {
			continue
		}
		distinct--
		if free := missingBin - len(tops); free > 1 && (distinct < free || (i+1-start)*free >= len(sorted)-start) {
			tops, start = append(tops, sorted[i]), i+1
		}
	}
	return tops
}

// binLevels puts runs of the listed levels in bins, as short as there are bins for. Other levels are rare.
func (f *binned) binLevels(c *table.Column, levels []int32) {
	f.levels = slices.AppendSeq([][]int32{}, slices.Chunk(levels, max(1, (len(levels)+rareBin-1)/rareBin)))
	binOf := slices.Repeat([]uint8{rareBin}, 1+len(c.Levels))
	binOf[1+table.Missing] = missingBin
	for b, run := range f.levels {
		for _, code := range run {
			binOf[1+code] = uint8(b)
		}
	}
	for row, code := range c.Codes {
		f.bins[row] = binOf[1+code]
	}
	f.narrow = len(f.levels) < 64 && len(levels) == len(c.Levels)
}

// group bins a crowded feature so that levels with like classes stand together. It looks
// only at one tree's samples, so that the rows which that tree leaves out stay unseen.
func (f *binned) group(samples []sample, classes int) {
	n := min(len(f.crowded.Levels), groupedLevels)
	counts, rows := make([]int32, n*classes), make([]int32, n)
	for _, s := range samples {
		if code := int(f.crowded.Codes[s.row]); code != table.Missing && code < n {
			counts[code*classes+int(s.class)]++
			rows[code]++
		}
	}
	var levels []int32
	keys := make([]float64, n) // twice the commonest class, plus its share
	for code, total := range rows {
		if counts := counts[code*classes:][:classes]; total >= groupedRows {
			most := slices.Max(counts)
			levels, keys[code] = append(levels, int32(code)), float64(2*slices.Index(counts, most))+float64(most)/float64(total)
		}
	}
	slices.SortStableFunc(levels, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
	f.binLevels(f.crowded, levels)
}
