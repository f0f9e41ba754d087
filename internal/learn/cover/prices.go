package cover

// Prices solve the dual of the cover's linear relaxation. Of the many solutions
// the most even is wanted, since a price that rests on few examples is beaten by
// any rule that happens to cover them. So all prices grow at one rate and are
// projected back in relative entropy, by Dykstra's method, which tends to the
// optimum of greatest entropy.

import (
	"math"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

const (
	priceRounds = 400
	priceGrowth = 1.15
)

// Prices gives each of n positives a price, none above ceiling, such that no set
// covers more than its cost. A positive in no set gets 0. It makes their sum as
// large as it can, and stops when that reaches enough.
func Prices(sets []bitset.Set, costs []float64, n int, ceiling, enough float64, budget *fit.Budget) []float64 {
	prices := make([]float64, n)
	cs, work := classify(sets)
	members, sizes := cs.members, cs.sizes
	if len(sizes) == 0 {
		return prices
	}
	cells := len(sizes)
	for _, m := range members {
		cells += len(m)
	}
	// A class's price is the sum over its examples. held is how much each limit has cut it.
	now, best, trial := make([]float64, len(sizes)), make([]float64, len(sizes)), make([]float64, len(sizes))
	held, capped := make([]float64, len(sets)), make([]float64, len(sizes))
	for c := range now {
		now[c], capped[c] = sizes[c]*costs[0], 1
	}
	for r := range held {
		held[r] = 1
	}
	most, stale := 0.0, 0
	for round := 0; round < priceRounds && most < enough && stale < 12 && !budget.Stopped(); round++ {
		for c := range now {
			now[c] *= priceGrowth
			scale := min(capped[c], sizes[c]*ceiling/now[c])
			now[c], capped[c] = now[c]*scale, capped[c]/scale
		}
		for r, m := range members {
			if scale := min(held[r], costs[r]/load(now, m)); scale != 1 {
				held[r] /= scale
				for _, c := range m {
					now[c] *= scale
				}
			}
		}
		work += int64(cells / 4)
		if round%4 != 0 {
			continue
		}
		for c := range trial {
			trial[c] = min(now[c], sizes[c]*ceiling)
		}
		sum := makeFeasible(trial, members, costs)
		if stale++; sum > most {
			if sum > most*1.0005 {
				stale = 0
			}
			most, best, trial = sum, trial, best
		}
	}
	budget.Charge(work)
	for e := range prices {
		if c := cs.of[e]; c >= 0 {
			prices[e] = best[c] / sizes[c]
		}
	}
	return prices
}

func load(prices []float64, members []int32) float64 {
	sum := math.SmallestNonzeroFloat64
	for _, c := range members {
		sum += prices[c]
	}
	return sum
}

// makeFeasible lowers the prices in each set that is over its cost, and returns their sum.
func makeFeasible(prices []float64, members [][]int32, costs []float64) (sum float64) {
	for r, m := range members {
		if scale := costs[r] / load(prices, m); scale < 1 {
			for _, c := range m {
				prices[c] *= scale
			}
		}
	}
	for _, p := range prices {
		sum += p
	}
	return sum
}
