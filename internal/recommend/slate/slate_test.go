package slate

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// bestByEnumeration tries every subset, and shares no code with the optimisers.
func bestByEnumeration(it Items, k int) float64 {
	best := math.Inf(-1)
	for set := range uint(1) << len(it.Appeal) {
		if bits.OnesCount(set) != min(k, len(it.Appeal)) {
			continue
		}
		sum, weight := it.Unclicked, 1.0
		for i := range it.Appeal {
			if set>>i&1 == 1 {
				sum, weight = sum+it.Appeal[i]*it.Worth[i], weight+it.Appeal[i]
			}
		}
		best = max(best, sum/weight)
	}
	return best
}

func TestExactEqualsEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		it, k := Items{Unclicked: rng.NormFloat64()}, 1+rng.IntN(5)
		coarse := rng.IntN(3) == 0 // gives ties, and items with no appeal
		for range 1 + rng.IntN(10) {
			appeal, worth := math.Exp(2*rng.NormFloat64()), rng.NormFloat64()
			if coarse {
				appeal, worth = math.Floor(appeal), math.Round(worth)
			}
			it.Appeal, it.Worth = append(it.Appeal, appeal), append(it.Worth, worth)
		}
		want := bestByEnumeration(it, k)
		for name, optimise := range map[string]Optimiser{"exact": Exact, "greedy": Greedy, "topk": TopK} {
			slate := optimise(it, k)
			got := it.Value(slate)
			distinct := len(slices.Compact(slices.Sorted(slices.Values(slate))))
			if distinct != min(k, len(it.Appeal)) || distinct != len(slate) || got > want+1e-12 || name == "exact" && got < want-1e-12 {
				t.Fatalf("%s of %d from %+v gives %v, worth %v; the best is %v", name, k, it, slate, got, want)
			}
		}
	}
}

func TestTopKAndGreedyCanMissTheBest(t *testing.T) {
	it := Items{Appeal: []float64{2, 1, 1}, Worth: []float64{0.8, 1, 1}}
	for _, c := range []struct{ got, want []int }{{TopK(it, 2), []int{0, 1}}, {Greedy(it, 2), []int{0, 1}}, {Exact(it, 2), []int{1, 2}}} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestValueIsTheMeanOverPicks(t *testing.T) {
	it, slate := Items{Appeal: []float64{2, 9, 0.5}, Worth: []float64{1, 5, 4}, Unclicked: -1}, []int{2, 0}
	const draws = 7000
	sum := 0.0
	for i := range draws {
		if pick := Pick(it.Appeal, slate, (float64(i)+0.5)/draws); pick == None {
			sum += it.Unclicked
		} else {
			sum += it.Worth[pick]
		}
	}
	if got, want := it.Value(slate), sum/draws; math.Abs(got-want) > 1e-9 {
		t.Errorf("value %v, mean over picks %v", got, want)
	}
}

func TestPropensitiesAreTheFrequenciesOfDraws(t *testing.T) {
	m, rng := Mixture{Planned: []int{3, 0, 2}, Candidates: 5, Explore: 0.6}, rand.New(rand.NewPCG(3, 4))
	const draws = 200_000
	ordered, sets := map[[3]int]float64{}, map[[3]int]float64{}
	for range draws {
		slate := m.Draw(rng)
		ordered[[3]int(slate)]++
		sets[[3]int(slices.Sorted(slices.Values(slate)))]++
	}
	if len(ordered) != 60 || len(sets) != len(All(5, 3)) {
		t.Fatalf("%d slates and %d sets were drawn", len(ordered), len(sets))
	}
	check := func(counts map[[3]int]float64, propensity func([]int) float64) {
		for slate, count := range counts {
			if want := draws * propensity(slate[:]); math.Abs(count-want) > 4*math.Sqrt(want) {
				t.Errorf("%v was drawn %v times, want about %v", slate, count, want)
			}
		}
	}
	check(ordered, m.Propensity)
	check(sets, m.SetPropensity)
}
