package forest

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

type binSet [4]uint64

func (s *binSet) add(b uint8) { s[b>>6] |= 1 << (b & 63) }

// split sends the first few of a feature's bins left.
type split struct {
	feature int32 // negative if there is no split yet
	// purity is the sum, over both sides, of their classes' squared weights over their whole weight.
	// The purest split has the least Gini impurity.
	purity float64
	// bins are those that the node's rows fall in. For a number, missingBin is not among them.
	bins                    []uint8
	taken                   int
	sawMissing, missingLeft bool
	// weight is that on the left, and counts the same by class.
	weight int32
	counts []int32
}

// splitter finds the best split of a node from histograms. It visits only the bins
// that the node's rows fall in, so a node of a few rows costs little and nothing is sorted.
type splitter struct {
	classes int
	minLeaf int32
	rng     *rand.Rand
	// all is the node's weight in each class, and total their sum.
	all   []int32
	total int32
	best  split

	histogram []int32 // by bin, then class; zero between uses
	bins      []uint8
	keys      []uint32
	left      []int32
}

func newSplitter(classes, minLeaf int) splitter {
	return splitter{
		classes: classes, minLeaf: int32(min(minLeaf, 1<<29)), best: split{counts: make([]int32, classes)},
		histogram: make([]int32, (missingBin+1)*classes), left: make([]int32, classes),
	}
}

// begin starts on a node with these weights of the classes.
func (s *splitter) begin(counts []int32) {
	s.all, s.total, s.best.feature, s.best.purity = counts, 0, -1, 0
	for _, n := range counts {
		s.total += n
	}
}

func (s *splitter) countsOf(b uint8) []int32 { return s.histogram[int(b)*s.classes:][:s.classes] }

// try keeps the best split on f if it is the best so far, and reports whether f varies among the samples.
func (s *splitter) try(feature int32, f *binned, samples []sample) bool {
	bins := s.count(f, samples)
	sawMissing := bins[len(bins)-1] == missingBin
	switch {
	case len(bins) == 1:
	case f.levels != nil:
		s.orderLevels(bins)
		s.scan(feature, bins, len(bins)-1, sawMissing, false)
	case sawMissing:
		numbers := bins[:len(bins)-1]
		s.scan(feature, numbers, len(numbers), true, false)
		s.scan(feature, numbers, len(numbers)-1, true, true)
	default:
		s.scan(feature, bins, len(bins)-1, false, false)
	}
	if s.classes == 2 {
		for _, b := range bins {
			*(*[2]int32)(s.histogram[2*int(b):]) = [2]int32{}
		}
	} else {
		for _, b := range bins {
			clear(s.countsOf(b))
		}
	}
	return len(bins) > 1
}

// count fills the histogram, and returns the bins that are not empty, in order.
func (s *splitter) count(f *binned, samples []sample) []uint8 {
	const many = 128 // samples, beyond which it is quicker to look in every bin than to note the bins
	var word uint64
	if s.classes == 2 {
		word = tallyTwo((*pairs)(s.histogram), f.bins, samples)
	} else {
		word = tally(s.histogram, s.classes, f.bins, samples)
	}
	seen, bins := binSet{word << 1 >> 1, 3: word >> 63 << 63}, s.bins[:0]
	switch {
	case f.narrow:
	case len(samples) < many:
		seen = binSet{}
		for _, x := range samples {
			seen.add(f.bins[x.row])
		}
	default:
		seen = binSet{}
		for b := range missingBin + 1 {
			var some int32
			for _, n := range s.countsOf(uint8(b)) {
				some |= n
			}
			seen[b>>6] |= uint64(bit(some != 0)) << (b & 63)
		}
	}
	for w := range seen {
		for word := seen[w]; word != 0; word &= word - 1 {
			bins = append(bins, uint8(w<<6+bits.TrailingZeros64(word)))
		}
	}
	s.bins = bins
	return bins
}

// pairs is the histogram of two classes.
type pairs [2 * (missingBin + 1)]int32

// tally adds the samples to a histogram, and returns a word with a bit for each of their bins, modulo 64.
// It and tallyTwo are most of training, and inlined they would lose their registers.
//
//go:noinline
func tally(histogram []int32, classes int, bins []uint8, samples []sample) (seen uint64) {
	for _, x := range samples {
		b := bins[x.row]
		histogram[int(b)*classes+int(x.class)] += int32(x.weight)
		seen |= 1 << (b & 63)
	}
	return seen
}

//go:noinline
func tallyTwo(histogram *pairs, bins []uint8, samples []sample) (seen uint64) {
	for i := range samples {
		x := &samples[i]
		b := uint(bins[x.row])
		histogram[2*b+uint(x.class&1)] += int32(x.weight)
		seen |= 1 << (b & 63)
	}
	return seen
}

// orderLevels sorts bins by their share of one class. With two classes the best set
// is then a prefix (Breiman and others, 1984). With more, the class is drawn by its weight.
func (s *splitter) orderLevels(bins []uint8) {
	if len(bins) == 2 {
		return
	}
	class := 0
	if s.classes > 2 {
		for draw := s.rng.Int32N(s.total); draw >= s.all[class]; class++ {
			draw -= s.all[class]
		}
	}
	s.keys = s.keys[:0]
	for _, b := range bins {
		counts, weight := s.countsOf(b), int32(0)
		for _, n := range counts {
			weight += n
		}
		s.keys = append(s.keys, uint32(float32(counts[class])/float32(weight)*(1<<23))<<8|uint32(b))
	}
	slices.Sort(s.keys)
	for i, key := range s.keys {
		bins[i] = uint8(key)
	}
}

// scan tries each prefix of bins, up to the given length, as the left side.
func (s *splitter) scan(feature int32, bins []uint8, most int, sawMissing, missingLeft bool) {
	start := func() {
		if clear(s.left); missingLeft {
			copy(s.left, s.countsOf(missingBin))
		}
	}
	start()
	taken, purity := 0, 0.0
	if s.classes == 2 {
		taken, purity = s.bestOfTwo(bins[:most])
	} else {
		taken, purity = s.bestOfMany(bins[:most])
	}
	if taken == 0 {
		return
	}
	start()
	for _, b := range bins[:taken] {
		for k, n := range s.countsOf(b) {
			s.left[k] += n
		}
	}
	b := &s.best
	b.feature, b.purity, b.taken, b.sawMissing, b.missingLeft, b.weight = feature, purity, taken, sawMissing, missingLeft, 0
	b.bins = append(b.bins[:0], bins...)
	for k, n := range s.left {
		b.counts[k], b.weight = n, b.weight+n
	}
}

// bestOfMany moves bins to s.left one by one, and returns how many give the purest split: 0 if none beats the best so far.
func (s *splitter) bestOfMany(bins []uint8) (taken int, purity float64) {
	purity = s.best.purity
	for i, b := range bins {
		var weight int32
		var onLeft, onRight int64
		for k, n := range s.countsOf(b) {
			s.left[k] += n
			l, r := int64(s.left[k]), int64(s.all[k]-s.left[k])
			weight, onLeft, onRight = weight+s.left[k], onLeft+l*l, onRight+r*r
		}
		p := float64(onLeft)/float64(weight) + float64(onRight)/float64(s.total-weight)
		if p > purity && min(weight, s.total-weight) >= s.minLeaf {
			taken, purity = i+1, p
		}
	}
	return taken, purity
}

// bestOfTwo is bestOfMany for two classes, with its sums in registers.
func (s *splitter) bestOfTwo(bins []uint8) (taken int, purity float64) {
	purity = s.best.purity
	histogram := (*pairs)(s.histogram)
	l0, l1, all0, all1, least := int64(s.left[0]), int64(s.left[1]), int64(s.all[0]), int64(s.all[1]), int64(s.minLeaf)
	for i, b := range bins {
		l0, l1 = l0+int64(histogram[2*int(b)]), l1+int64(histogram[2*int(b)+1])
		r0, r1 := all0-l0, all1-l1
		p := float64(l0*l0+l1*l1)/float64(l0+l1) + float64(r0*r0+r1*r1)/float64(r0+r1)
		if p > purity && min(l0+l1, r0+r1) >= least {
			taken, purity = i+1, p
		}
	}
	return taken, purity
}
