package cover

import (
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

// Improve returns start after local search. A move takes out some rules and
// refills greedily. The first refill is made even if the budget is spent.
func (p *Problem) Improve(start []int, budget *fit.Budget) Solution {
	best := Solution{Chosen: slices.Clone(start), Cost: p.Cost(start)}
	try := func(kept []int, barred int) bool {
		chosen := p.prune(p.fill(kept, barred, budget), budget)
		cost := p.Cost(chosen)
		if cost >= best.Cost {
			return false
		}
		best = Solution{Chosen: chosen, Cost: cost}
		return true
	}
	try(slices.Clone(start), -1)
	if len(start) > 0 && !budget.Spent() {
		try(nil, -1)
	}
	for i, unchanged := 0, 0; unchanged < len(best.Chosen) && !budget.Spent(); i++ {
		at := i % len(best.Chosen)
		if unchanged++; try(slices.Delete(slices.Clone(best.Chosen), at, at+1), best.Chosen[at]) {
			unchanged = 0
		}
	}
	return best
}

// wander looks beyond the local optimum start. Each step forces in a rule at
// random, refills around it, and goes on from there unless that is clearly worse.
func (p *Problem) wander(start Solution, budget *fit.Budget) Solution {
	rng := rand.New(rand.NewPCG(uint64(len(p.Rules)), uint64(start.Cost)))
	best, now := start, start
	for idle := 0; idle < min(wanderSteps, 2*len(p.Rules)) && !budget.Spent(); idle++ {
		kept := slices.DeleteFunc(slices.Clone(now.Chosen), func(int) bool { return rng.IntN(len(now.Chosen)+1) < 2 })
		forced := rng.IntN(len(p.Rules))
		if !slices.Contains(kept, forced) {
			kept = append(kept, forced)
		}
		chosen := p.prune(p.fill(p.prune(p.fill(kept, -1, budget), budget), -1, budget), budget)
		if cost := p.Cost(chosen); cost <= now.Cost || cost <= best.Cost+p.Rules[forced].Cost/2 {
			now = Solution{Chosen: chosen, Cost: cost}
		}
		if now.Cost < best.Cost {
			best, idle = now, 0
		}
	}
	return best
}

// wanderSteps is the most steps that wander takes without finding a better choice.
const wanderSteps = 1000

// fill adds to chosen, while any rule but barred pays for itself, the one that covers most for its cost.
func (p *Problem) fill(chosen []int, barred int, budget *fit.Budget) []int {
	pos, neg := p.Union(chosen)
	var useful []int
	for r := range p.Rules {
		if r != barred {
			useful = append(useful, r)
		}
	}
	for {
		budget.Charge(int64(len(useful) * (2 + (len(pos)+len(neg))/8)))
		best, most := -1, 0.0
		useful = slices.DeleteFunc(useful, func(r int) bool {
			rule := &p.Rules[r]
			gain := p.Miss * int64(rule.Pos.CountAndNot(pos))
			if gain <= rule.Cost {
				return true
			}
			cost := rule.Cost + p.FalsePositive*int64(rule.Neg.CountAndNot(neg))
			if ratio := float64(gain) / float64(cost); gain > cost && ratio > most {
				best, most = r, ratio
			}
			return false
		})
		if best < 0 {
			return chosen
		}
		chosen = append(chosen, best)
		pos.Or(pos, p.Rules[best].Pos)
		neg.Or(neg, p.Rules[best].Neg)
	}
}

// prune takes out of chosen, while any rule does not pay for itself, the one that wastes most.
func (p *Problem) prune(chosen []int, budget *fit.Budget) []int {
	for len(chosen) > 0 {
		sharedPos := p.shared(chosen, func(r *Rule) bitset.Set { return r.Pos })
		sharedNeg := p.shared(chosen, func(r *Rule) bitset.Set { return r.Neg })
		budget.Charge(int64(len(chosen) * (2 + (len(sharedPos)+len(sharedNeg))/4)))
		worst, most := -1, int64(-1)
		for i, r := range chosen {
			rule := &p.Rules[r]
			waste := rule.Cost + p.FalsePositive*int64(rule.Neg.CountAndNot(sharedNeg)) - p.Miss*int64(rule.Pos.CountAndNot(sharedPos))
			if waste > most {
				worst, most = i, waste
			}
		}
		if worst < 0 {
			break
		}
		chosen = slices.Delete(chosen, worst, worst+1)
	}
	return chosen
}

// shared returns the examples that two or more of the chosen rules cover.
func (p *Problem) shared(chosen []int, side func(*Rule) bitset.Set) bitset.Set {
	words := len(side(&p.Rules[chosen[0]]))
	once, twice := make(bitset.Set, words), make(bitset.Set, words)
	for _, r := range chosen {
		for i, w := range side(&p.Rules[r]) {
			twice[i] |= once[i] & w
			once[i] |= w
		}
	}
	return twice
}
