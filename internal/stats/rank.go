package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Spearman returns the rank correlation of x and y. Equal values share their mean rank.
func Spearman(x, y []float64) float64 { return stat.Correlation(ranks(x), ranks(y), nil) }

// CorrelationP tests a correlation r of n pairs against zero, by the t approximation.
func CorrelationP(r float64, n int) float64 {
	switch {
	case n < 3 || math.IsNaN(r):
		return math.NaN()
	case math.Abs(r) >= 1:
		return 0
	}
	df := float64(n - 2)
	return twoSided(r*math.Sqrt(df/(1-r*r)), df)
}

func ranks(x []float64) []float64 {
	sorted, from := slices.Clone(x), make([]int, len(x))
	floats.Argsort(sorted, from)
	rank := make([]float64, len(x))
	for first := 0; first < len(x); {
		end := first + 1
		for end < len(x) && sorted[end] == sorted[first] {
			end++
		}
		for _, i := range from[first:end] {
			rank[i] = float64(first+end+1) / 2
		}
		first = end
	}
	return rank
}
