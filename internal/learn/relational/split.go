package relational

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// mass is the weight of some examples in each of the three commonest classes, and in all others.
type mass [4]float64

func (m *mass) add(other *mass) {
	for i, w := range other {
		m[i] += w
	}
}

// bits returns those that name the class of each example.
func (m *mass) bits() float64 {
	sum, bits := 0.0, 0.0
	for _, w := range m {
		if w > 1e-9 {
			sum, bits = sum+w, bits-float64(w*math.Log2(w))
		}
	}
	if sum == 0 {
		return 0
	}
	return bits + float64(sum*math.Log2(sum))
}

// region is the examples that a new feature should tell apart.
type region struct {
	weights []float64 // by example; 0 outside
	groups  []uint8   // by example, its index in a mass
}

// newRegion returns the region of the examples for which inside holds, and about how many of them are not of the commonest class.
func newRegion(target *table.Column, weights []float64, inside func(example int) bool) (r region, mixed float64) {
	r = region{make([]float64, target.Len()), make([]uint8, target.Len())}
	sizes, classes := make([]float64, len(target.Levels)), make([]int, len(target.Levels))
	for example, class := range target.Codes {
		if inside(example) {
			if r.weights[example] = 1; weights != nil {
				r.weights[example] = weights[example]
			}
			sizes[class] += r.weights[example]
			mixed += r.weights[example]
		}
	}
	for class := range classes {
		classes[class] = class
	}
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	groupOf := make([]uint8, len(classes))
	for rank, class := range classes {
		groupOf[class] = uint8(min(rank, len(mass{})-1))
	}
	for example, class := range target.Codes {
		r.groups[example] = groupOf[class]
	}
	return r, mixed - sizes[classes[0]]
}

// whole is the mass that a test divides in two.
type whole struct {
	mass
	before float64 // its bits
}

// gain returns the bits saved by knowing which examples are in part.
func (w *whole) gain(part *mass) float64 {
	rest := w.mass
	for i := range rest {
		rest[i] -= part[i]
	}
	return w.before - part.bits() - rest.bits()
}

// bestTail returns the bin from which on the bins, taken together, gain most. All but the first cost extra bits.
func (w *whole) bestTail(bins []mass, extra float64) (bin int, gain float64) {
	var tail mass
	gain = math.Inf(-1)
	for i := len(bins) - 1; i >= 0; i-- {
		if bins[i] == (mass{}) && i > 0 {
			continue
		}
		tail.add(&bins[i])
		g := w.gain(&tail)
		if i > 0 {
			g -= extra
		}
		if g >= gain {
			bin, gain = i, g
		}
	}
	return bin, gain
}
