package trace

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// FalseRate is the most, as a share of random sorters, for whom the Calibrated rule names a strategy.
const FalseRate = 0.05

// A threshold is set from this many random sorters. The rate that it gives has a standard
// error of half a point, so it aims that much below FalseRate.
const (
	sorters = 2000
	aim     = FalseRate - 0.005
)

// calibrate sets the threshold from random sorters of the same items. How well chance
// can match an algorithm depends on the order of the items as well as on their number.
func (c *Classifier) calibrate(weights []float64, seed uint64) {
	sorter := NewRandomSorter(weights, rand.New(rand.NewPCG(seed, uint64(len(weights)))))
	ranks := make([]int, universe(c.items))
	var person pairSet
	// top holds, in order, the highest similarities of the sorters who got a name. Only those above its least can matter.
	top := make([]float64, int(aim*sorters))
	for range sorters {
		person.set(c.items, sorter.Sort())
		most, best := top[0], tie{}
		for i := range c.runs {
			r := &c.runs[i]
			if m, ok := c.compare(&person, r, most, ranks); ok && m.significant(person.shared(&r.pairSet)) {
				if m.Similarity > most {
					most, best = m.Similarity, tie{}
				}
				for _, by := range r.by {
					best.add(by.Category)
				}
			}
		}
		if best.category() != Other {
			top[0] = most
			slices.Sort(top)
		}
	}
	c.Threshold = top[0]
}

// RandomSorter has no strategy. It compares a random pair whose order it cannot yet infer, until none is left.
type RandomSorter struct {
	random      *rand.Rand
	pairs, made []Pair // each with the lighter first
}

// NewRandomSorter returns a sorter of at most MaxItems distinct weights.
func NewRandomSorter(weights []float64, random *rand.Rand) *RandomSorter {
	s := &RandomSorter{random: random}
	for light := range weights {
		for heavy := range weights {
			if weights[light] < weights[heavy] {
				s.pairs = append(s.pairs, Pair{light, heavy})
			}
		}
	}
	return s
}

// Sort returns the comparisons of a new attempt. They are valid until the next.
func (s *RandomSorter) Sort() []Pair {
	var above, below [MaxItems]uint64 // the items known to be heavier, and lighter, than each
	s.made = s.made[:0]
	for i := range s.pairs {
		j := i + s.random.IntN(len(s.pairs)-i)
		s.pairs[i], s.pairs[j] = s.pairs[j], s.pairs[i]
		light, heavy := s.pairs[i][0], s.pairs[i][1]
		if above[light]>>heavy&1 == 1 {
			continue
		}
		s.made = append(s.made, s.pairs[i])
		lows, highs := below[light]|1<<light, above[heavy]|1<<heavy
		for rest := lows; rest != 0; rest &= rest - 1 {
			above[bits.TrailingZeros64(rest)] |= highs
		}
		for rest := highs; rest != 0; rest &= rest - 1 {
			below[bits.TrailingZeros64(rest)] |= lows
		}
	}
	return s.made
}
