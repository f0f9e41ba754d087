package rulelist

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// unit is the weight of one row. Weights are integers so that sums are the same on every machine.
	unit = 1 << 12
	// maxBins bounds the bins of a column's values. One more holds the missing ones.
	maxBins = 254
	// cutSample is how many values are sorted to place the bins.
	cutSample = 1 << 15
	// fewValues is the most that a column of whole numbers may have to be tested for equality.
	fewValues = 10
)

// data is a problem laid out for the search. Each row has a slot. Slots are
// shuffled, so that any words of a set are a fair sample of it, and grouped by
// weight, so that a set is weighed by counting bits a word at a time.
type data struct {
	features []*feature
	rows     []int32      // by slot; padding repeats a row, and is in no set
	labels   []int32      // by slot
	weights  []int64      // by word
	all      bitset.Set   // the slots that are not padding
	classes  []bitset.Set // by class
	bins     []uint8      // by slot, then feature
	offsets  []int        // where each feature's bins start in a histogram; then its length
}

// feature is a column whose values are put in bins.
type feature struct {
	*table.Column
	bins    []uint8 // by slot
	missing int     // the bin of missing values, after all others
	blanks  bool    // whether any value is missing
	// low and high bound the values in each bin of an ordered column.
	low, high []float64
	// levels gives the code in each bin of a category. Any further bin holds all the others.
	levels []int32
	equal  bool // whether numbers may be tested for equality
}

// newData leaves out the columns that it has not reached when the budget is stopped.
func newData(p Problem, rng *rand.Rand, budget *fit.Budget) *data {
	d := new(data)
	d.placeRows(p, rng)
	for _, c := range p.Columns {
		if budget.Stopped() {
			break
		}
		f := &feature{Column: c, bins: make([]uint8, len(d.rows))}
		if c.Kind.Ordered() {
			f.binNumbers(d.rows)
		} else {
			f.binLevels(d)
		}
		f.blanks = slices.Contains(f.bins, uint8(f.missing))
		if f.missing > 1 || f.missing == 1 && f.blanks {
			d.features = append(d.features, f)
		}
	}
	// Ties between columns then fall the same way whatever their order in the file.
	slices.SortStableFunc(d.features, func(a, b *feature) int { return cmp.Compare(table.Fold(a.Name), table.Fold(b.Name)) })
	d.offsets, d.bins = []int{0}, make([]uint8, len(d.rows)*len(d.features))
	for i, f := range d.features {
		d.offsets = append(d.offsets, d.offsets[i]+f.missing+1)
		for slot, bin := range f.bins {
			d.bins[slot*len(d.features)+i] = bin
		}
	}
	return d
}

func (d *data) placeRows(p Problem, rng *rand.Rand) {
	groups := map[int64][]int32{}
	for row, class := range p.Target.Codes {
		weight := int64(unit)
		if p.Weights != nil {
			weight = roundWeight(p.Weights[row])
		}
		if class != table.Missing && weight > 0 {
			groups[weight] = append(groups[weight], int32(row))
		}
	}
	for _, weight := range slices.Sorted(maps.Keys(groups)) {
		rows := groups[weight]
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		d.all = append(d.all, bitset.Full(len(rows))...)
		for d.rows = append(d.rows, rows...); len(d.rows)%64 != 0; {
			d.rows = append(d.rows, rows[len(d.rows)%len(rows)])
		}
		d.weights = append(d.weights, slices.Repeat([]int64{weight}, len(d.all)-len(d.weights))...)
	}
	for range p.Target.Levels {
		d.classes = append(d.classes, d.newSet())
	}
	d.labels = make([]int32, len(d.rows))
	for slot := range d.all.All() {
		d.labels[slot] = p.Target.Codes[d.rows[slot]]
		d.classes[d.labels[slot]].Add(slot)
	}
}

// roundWeight keeps five significant bits, which leaves few groups. Any positive weight stays so.
func roundWeight(w float64) int64 {
	if !(w > 0) {
		return 0
	}
	fraction, exponent := math.Frexp(min(w, 1<<20) * unit)
	return max(1, int64(math.Ldexp(math.Round(fraction*32)/32, exponent)))
}

// binNumbers gives each value a bin if they are few. Otherwise bins hold about
// as many rows each, but fewer towards both ends, where a rare class may lie.
func (f *feature) binNumbers(rows []int32) {
	var sample []float64
	for i := 0; i < len(rows); i += 1 + len(rows)/cutSample {
		if v := f.Numbers[rows[i]]; !math.IsNaN(v) {
			sample = append(sample, v)
		}
	}
	slices.Sort(sample)
	starts := slices.Compact(slices.Clone(sample))
	if n := len(sample); len(starts) > maxBins {
		const tails = 2 * 16
		starts = starts[:0]
		for i, left := 0, maxBins-tails; i < n; left-- {
			starts = append(starts, sample[i])
			for i += (n - i + left - 1) / left; i < n && sample[i] == sample[i-1]; {
				i++
			}
		}
		for k := 2; k < n/(maxBins-tails); k *= 2 {
			starts = append(starts, sample[k], sample[n-k])
		}
		slices.Sort(starts)
		starts = slices.Compact(starts)
	}
	f.low, f.high, f.missing = starts, slices.Clone(starts), len(starts)
	for slot, row := range rows {
		v, bin := f.Numbers[row], f.missing
		if !math.IsNaN(v) && f.missing > 0 {
			bin = f.binOf(v)
			f.low[bin], f.high[bin] = min(f.low[bin], v), max(f.high[bin], v)
		}
		f.bins[slot] = uint8(bin)
	}
	f.equal = f.Kind == table.Number && f.missing <= fewValues && slices.Equal(f.low, f.high) &&
		!slices.ContainsFunc(f.low, func(v float64) bool { return v != math.Trunc(v) })
}

// binOf returns the last bin that starts at or below v, or else the first.
func (f *feature) binOf(v float64) int {
	bin := 0
	for n := len(f.low); n > 1; n -= n / 2 {
		if f.low[bin+n/2] <= v {
			bin += n / 2
		}
	}
	return bin
}

// binLevels gives each level a bin, the commonest first. Of too many, those that say least of the class share one.
func (f *feature) binLevels(d *data) {
	rows := d.rows
	counts := make([]int, 1+len(f.Levels))
	for _, row := range rows {
		counts[1+f.Codes[row]]++
	}
	for code, n := range counts[1:] {
		if n > 0 {
			f.levels = append(f.levels, int32(code))
		}
	}
	if f.missing = min(len(f.levels), maxBins); len(f.levels) > maxBins {
		evidence := d.evidence(f.Column, counts[1:])
		slices.SortStableFunc(f.levels, func(a, b int32) int { return cmp.Compare(evidence[b], evidence[a]) })
		f.levels = f.levels[:maxBins-1]
	}
	slices.SortStableFunc(f.levels, func(a, b int32) int { return counts[1+b] - counts[1+a] })
	binOf := slices.Repeat([]uint8{maxBins - 1}, len(counts))
	binOf[0] = uint8(f.missing)
	for bin, code := range f.levels {
		binOf[1+code] = uint8(bin)
	}
	for slot, row := range rows {
		f.bins[slot] = binOf[1+f.Codes[row]]
	}
}

// evidence returns, for each level of c, the log-likelihood ratio of its own mix of classes to that of all rows.
func (d *data) evidence(c *table.Column, sizes []int) []float64 {
	evidence, together := make([]float64, len(c.Levels)), make([]float64, len(c.Levels))
	for _, members := range d.classes {
		for slot := range members.All() {
			if code := c.Codes[d.rows[slot]]; code != table.Missing {
				together[code]++
			}
		}
		share := float64(members.Count()) / float64(len(d.rows))
		for code, n := range together {
			if n > 0 {
				evidence[code] += float64(n * math.Log(n/(share*float64(sizes[code]))))
			}
		}
		clear(together)
	}
	return evidence
}

func (d *data) newSet() bitset.Set { return make(bitset.Set, len(d.all)) }

// weigh returns the weight of the rows in both sets.
func (d *data) weigh(a, b bitset.Set) int64 {
	var sum int64
	a, b = a[:len(d.weights)], b[:len(d.weights)]
	for i, w := range d.weights {
		sum += w * int64(bits.OnesCount64(a[i]&b[i]))
	}
	return sum
}

// test is a condition on a feature.
type test struct {
	feature int
	op      decision.Op
	value   float64
	levels  [4]uint64 // the bins that In or NotIn names
}

func (t test) size() int { return max(1, bitset.Set(t.levels[:]).Count()) }

// rowsOf returns the slots that meet t. Only those in a bin that a threshold splits are looked up.
func (d *data) rowsOf(t test) bitset.Set {
	f := d.features[t.feature]
	var holds [256]uint64
	split := -1
	for bin := range f.missing {
		var ok bool
		switch t.op {
		case decision.Missing, decision.Present:
			ok = t.op == decision.Present
		case decision.In, decision.NotIn:
			ok = bitset.Set(t.levels[:]).Has(bin) == (t.op == decision.In)
		default:
			if ok = t.op.Holds(f.low[bin], t.value); ok != t.op.Holds(f.high[bin], t.value) {
				ok, split = false, bin
			}
		}
		if ok {
			holds[bin] = 1
		}
	}
	if t.op == decision.Missing {
		holds[f.missing] = 1
	}
	set := d.newSet()
	for i := range set {
		var word uint64
		for k, bin := range (*[64]uint8)(f.bins[64*i:]) {
			word |= holds[bin] << (k & 63)
		}
		set[i] = word
	}
	for slot := 0; split >= 0 && slot < len(f.bins); slot++ {
		if int(f.bins[slot]) == split && t.op.Holds(f.Numbers[d.rows[slot]], t.value) {
			set.Add(slot)
		}
	}
	set.And(set, d.all)
	return set
}
