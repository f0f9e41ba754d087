package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// Wilson returns the score interval for a share of k in n.
func Wilson(k, n int) (low, high float64) {
	z, hits, trials := distuv.UnitNormal.Quantile(1-Alpha/2), float64(k), float64(n)
	centre, margin := hits+z*z/2, z*math.Sqrt(hits*(trials-hits)/trials+z*z/4)
	return max((centre-margin)/(trials+z*z), 0), min((centre+margin)/(trials+z*z), 1)
}

// Yates returns chi-squared, with the correction for continuity, for the table with rows (a, b) and (c, d).
func Yates(a, b, c, d int) float64 {
	n := float64(a + b + c + d)
	gap := max(math.Abs(float64(a*d-b*c))-n/2, 0)
	return n * gap * gap / (float64(a+b) * float64(c+d) * float64(a+c) * float64(b+d))
}

// ChiSquaredP returns the chance of a chi-squared above x.
func ChiSquaredP(x, df float64) float64 {
	if math.IsNaN(x) || !(df > 0) {
		return math.NaN()
	}
	return distuv.ChiSquared{K: df}.Survival(x)
}

// SameShares tests whether several groups share one rate, given hits[i] of trials[i] in each.
// For two groups it is Fisher's exact test, and for more Pearson's chi-squared. Empty groups do not count.
func SameShares(hits, trials []int) (p float64) {
	var k, n, groups, last int
	for i := range trials {
		if trials[i] > 0 {
			k, n, groups, last = k+hits[i], n+trials[i], groups+1, i
		}
	}
	switch {
	case groups < 2:
		return math.NaN()
	case k == 0 || k == n:
		return 1
	case groups == 2:
		seen := hypergeometric(hits[last], trials[last], k, n)
		for other := range trials[last] + 1 {
			if chance := hypergeometric(other, trials[last], k, n); chance <= seen*(1+1e-7) {
				p += chance
			}
		}
		return min(p, 1)
	}
	share, chi2 := float64(k)/float64(n), 0.0
	for i := range trials {
		if expected := share * float64(trials[i]); expected > 0 {
			gap := float64(hits[i]) - expected
			chi2 += gap * gap / (expected * (1 - share))
		}
	}
	return ChiSquaredP(chi2, float64(groups-1))
}

// hypergeometric is the chance of exactly hits marked things among draws from n, of which marked are marked.
func hypergeometric(hits, draws, marked, n int) float64 {
	if hits > marked || draws-hits > n-marked {
		return 0
	}
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	return math.Exp(choose(marked, hits) + choose(n-marked, draws-hits) - choose(n, draws))
}

// McNemar is the exact test that as many people change one way as the other.
func McNemar(gained, lost int) (p float64) {
	if gained == lost {
		return 1
	}
	return min(2*distuv.Binomial{N: float64(gained + lost), P: 0.5}.CDF(float64(min(gained, lost))), 1)
}

// Kappa is Cohen's agreement beyond chance between two raters' codes for the same things.
func Kappa(a, b []int) float64 {
	inB := map[int]int{}
	for _, code := range b {
		inB[code]++
	}
	var same, pairs int
	for i, code := range a {
		pairs += inB[code]
		if code == b[i] {
			same++
		}
	}
	return float64(same*len(a)-pairs) / float64(len(a)*len(a)-pairs)
}
