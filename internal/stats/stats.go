// Package stats has the estimates and tests that reports need. Intervals are
// 95% and p values are two-sided. A figure that the data cannot give is NaN.
package stats

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the level of every test, and one less the coverage of every interval.
const Alpha = 0.05

// Number is a float64 that JSON gives as null when it is not finite.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if v := float64(n); !math.IsNaN(v) && !math.IsInf(v, 0) {
		return json.Marshal(v)
	}
	return []byte("null"), nil
}

// Estimate is a value with its standard error, its interval, and the t test that it is zero.
type Estimate struct {
	Value, Error, Low, High, T, DF, P float64
}

// MarshalJSON gives null for each figure that is not finite.
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value    Number    `json:"value"`
		Interval [2]Number `json:"interval"`
		Error    Number    `json:"standard_error"`
		T        Number    `json:"t"`
		DF       Number    `json:"df"`
		P        Number    `json:"p"`
	}{Number(e.Value), [2]Number{Number(e.Low), Number(e.High)}, Number(e.Error), Number(e.T), Number(e.DF), Number(e.P)})
}

// NewEstimate completes a value whose standard error has df degrees of freedom.
// With an error of zero the interval is a point, and there is no test.
func NewEstimate(value, standardError, df float64) Estimate {
	nan := math.NaN()
	if !(df > 0) || math.IsNaN(value+standardError) {
		return Estimate{value, nan, nan, nan, nan, max(df, 0), nan}
	}
	if standardError == 0 {
		return Estimate{value, 0, value, value, nan, df, nan}
	}
	margin, t := standardError*student(df).Quantile(1-Alpha/2), value/standardError
	return Estimate{value, standardError, value - margin, value + margin, t, df, twoSided(t, df)}
}

func student(df float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: df} }

func twoSided(t, df float64) float64 { return 2 * student(df).Survival(math.Abs(t)) }

// Mean estimates the mean of what x is a sample of. On differences it is the paired t test.
func Mean(x []float64) Estimate {
	n := float64(len(x))
	return NewEstimate(stat.Mean(x, nil), math.Sqrt(squares(x)/(n-1)/n), n-1)
}

// squares sums the squared deviations from the mean. It is exactly zero if the values differ only by rounding.
func squares(x []float64) float64 {
	mean := stat.Mean(x, nil)
	variance := stat.MomentAbout(2, x, mean, nil)
	if math.Sqrt(variance) <= negligible*math.Abs(mean) {
		return 0
	}
	return variance * float64(len(x))
}

// Difference estimates the mean of a less that of b, with their variances pooled (Student's t test).
func Difference(a, b []float64) Estimate {
	na, nb := float64(len(a)), float64(len(b))
	pooled := (squares(a) + squares(b)) / (na + nb - 2)
	return NewEstimate(stat.Mean(a, nil)-stat.Mean(b, nil), math.Sqrt(pooled*(1/na+1/nb)), na+nb-2)
}

// Holm adjusts p values so that the chance of any false claim among them stays
// within the level at which they are read. A NaN stays so, and does not count as a test.
func Holm(p []float64) []float64 {
	var tests []int
	for i := range p {
		if !math.IsNaN(p[i]) {
			tests = append(tests, i)
		}
	}
	slices.SortFunc(tests, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, highest := slices.Clone(p), 0.0
	for done, i := range tests {
		highest = max(highest, min(float64(len(tests)-done)*p[i], 1))
		adjusted[i] = highest
	}
	return adjusted
}
