package cover

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

func randomSet(rng *rand.Rand, n int, density float64) bitset.Set {
	s := bitset.New(n)
	for i := range n {
		if rng.Float64() < density {
			s.Add(i)
		}
	}
	return s
}

func randomProblem(rng *rand.Rand, soft bool) *Problem {
	p := &Problem{Positives: 1 + rng.IntN(80), Miss: Forbidden}
	negatives := 0
	if soft {
		p.Miss, p.FalsePositive, negatives = 1+rng.Int64N(3), 1+rng.Int64N(3), 70
	}
	for range rng.IntN(12) {
		p.Rules = append(p.Rules, Rule{2 + rng.Int64N(5), randomSet(rng, p.Positives, rng.Float64()*0.6), randomSet(rng, negatives, rng.Float64()*0.2)})
	}
	return p
}

func cheapest(p *Problem) int64 {
	least := int64(math.MaxInt64)
	for subset := range uint64(1) << len(p.Rules) {
		var chosen []int
		for r := range (bitset.Set{subset}).All() {
			chosen = append(chosen, r)
		}
		least = min(least, p.Cost(chosen))
	}
	return least
}

func TestSolveEqualsEnumeration(t *testing.T) {
	for seed := range uint64(600) {
		p := randomProblem(rand.New(rand.NewPCG(seed, 1)), seed%2 == 0)
		got := p.Solve(nil, fit.NewBudget(t.Context(), math.MaxInt64))
		if want := cheapest(p); !got.Optimal || got.Cost != want || p.Cost(got.Chosen) != want {
			t.Fatalf("seed %d: got %+v, want cost %d", seed, got, want)
		}
	}
}

func TestPricesAreALowerBound(t *testing.T) {
	tight := 0
	for seed := range uint64(200) {
		p := randomProblem(rand.New(rand.NewPCG(seed, 2)), false)
		var sets []bitset.Set
		var costs []float64
		for _, r := range p.Rules {
			sets, costs = append(sets, r.Pos), append(costs, float64(r.Cost))
		}
		prices := Prices(sets, costs, p.Positives, Forbidden, math.Inf(1), fit.NewBudget(t.Context(), math.MaxInt64))
		for r, set := range sets {
			load := 0.0
			for e := range set.All() {
				load += prices[e]
			}
			if load > costs[r]+1e-9 {
				t.Fatalf("seed %d: rule %d covers %v in prices and costs %v", seed, r, load, costs[r])
			}
		}
		sum := 0.0
		for _, price := range prices {
			sum += price
		}
		if sum > float64(cheapest(p)%Forbidden)-1 {
			tight++
		}
	}
	if tight < 150 {
		t.Errorf("the prices proved only %d of 200 covers optimal", tight)
	}
}
