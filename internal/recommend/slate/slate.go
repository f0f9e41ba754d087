// Package slate values and chooses slates by SlateQ's decomposition (Ie and
// others, 2019). A person who is shown a slate takes one item or none, each
// with a probability in proportion to its appeal, and what follows depends only
// on what was taken. So a value for each item stands in for one for each slate.
package slate

import (
	"math/rand/v2"
	"slices"
)

// None is the outcome in which no item is taken.
const None = -1

// Items describes the candidates in one state. A slate is a list of indexes into it.
type Items struct {
	// Appeal is each item's weight in the choice, where taking none weighs 1. None is negative.
	Appeal []float64
	// Worth is the long-run value given that the item is taken, and Unclicked is that given that none is.
	Worth     []float64
	Unclicked float64
}

// Value returns the expected long-run value of showing a slate.
func (it Items) Value(slate []int) float64 {
	sum, weight := it.Unclicked, 1.0
	for _, i := range slate {
		sum += it.Appeal[i] * it.Worth[i]
		weight += it.Appeal[i]
	}
	return sum / weight
}

// Pick draws the item that a person takes from a slate, or None. u is uniform from 0 to 1.
func Pick(appeal []float64, slate []int, u float64) int {
	weight := 1.0
	for _, i := range slate {
		weight += appeal[i]
	}
	u *= weight
	for _, i := range slate {
		if u -= appeal[i]; u < 0 {
			return i
		}
	}
	return None
}

// Optimiser returns a slate of k items, or of all if there are fewer.
type Optimiser func(it Items, k int) []int

// TopK takes the items with the most appeal times worth. It ignores that they compete.
func TopK(it Items, k int) []int { return it.above(0, k) }

// above returns the k items that add most to a slate whose value is level.
func (it Items) above(level float64, k int) []int {
	return Largest(len(it.Appeal), k, func(i int) float64 { return it.Appeal[i] * (it.Worth[i] - level) })
}

// Greedy adds, k times, the item that gives the best value so far. It can miss the best slate.
func Greedy(it Items, k int) []int {
	slate := make([]int, 0, k)
	for len(slate) < min(k, len(it.Appeal)) {
		best, bestValue := None, 0.0
		for i := range it.Appeal {
			if slices.Contains(slate, i) {
				continue
			}
			if value := it.Value(append(slate, i)); best == None || value > bestValue {
				best, bestValue = i, value
			}
		}
		slate = append(slate, best)
	}
	return slate
}

// Exact returns a slate of the highest value, by Dinkelbach's method for a ratio:
// if any slate beats a level, the k items that add most at that level do.
// It takes about three selections, where there are N choose k slates.
func Exact(it Items, k int) []int {
	slate := it.above(it.Unclicked, k)
	for {
		level := it.Value(slate)
		next := it.above(level, k)
		if !(it.Value(next) > level) {
			return slate
		}
		slate = next
	}
}

// Largest returns the k indexes below n with the highest scores, best first. Ties go to the lower index.
func Largest(n, k int, score func(i int) float64) []int {
	best, scores := make([]int, 0, k), make([]float64, 0, 8)
	for i := range n {
		s, at := score(i), len(best)
		for at > 0 && s > scores[at-1] {
			at--
		}
		if at < k {
			if len(best) < k {
				best, scores = append(best, i), append(scores, s)
			}
			for j := len(best) - 1; j > at; j-- {
				best[j], scores[j] = best[j-1], scores[j-1]
			}
			best[at], scores[at] = i, s
		}
	}
	return best
}

// Random returns k of n items in an order. All such slates are equally likely.
func Random(rng *rand.Rand, n, k int) []int { return rng.Perm(n)[:min(k, n)] }

// All lists the sets of k among n items, each in rising order.
func All(n, k int) [][]int {
	if k == 0 {
		return [][]int{{}}
	}
	var sets [][]int
	for last := k - 1; last < n; last++ {
		for _, set := range All(last, k-1) {
			sets = append(sets, append(set, last))
		}
	}
	return sets
}

// Mixture is a policy's decision in one state: it shows Planned, but with probability
// Explore a Random slate of the same length from among so many Candidates.
type Mixture struct {
	Planned    []int
	Candidates int
	Explore    float64
}

// Draw returns the slate to show.
func (m Mixture) Draw(rng *rand.Rand) []int {
	if rng.Float64() < m.Explore {
		return Random(rng, m.Candidates, len(m.Planned))
	}
	return m.Planned
}

// Propensity returns the probability that Draw gives this slate, in this order.
func (m Mixture) Propensity(slate []int) float64 {
	p := m.Explore
	for i := range m.Planned {
		p /= float64(m.Candidates - i)
	}
	if slices.Equal(slate, m.Planned) {
		p += 1 - m.Explore
	}
	return p
}

// SetPropensity returns the probability that Draw gives the items of this slate, in any order.
func (m Mixture) SetPropensity(slate []int) float64 {
	p, same := m.Explore, true
	for i, item := range m.Planned {
		p *= float64(i+1) / float64(m.Candidates-i)
		same = same && slices.Contains(slate, item)
	}
	if same {
		p += 1 - m.Explore
	}
	return p
}
