package stats

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The expected values are from SciPy 1.17 and statsmodels 0.15.
func TestAgainstSciPy(t *testing.T) {
	a, b, c := []float64{3, 1, 4, 1, 5, 9, 2, 6}, []float64{2, 7, 1, 8, 2, 8, 1, 8}, []float64{5, 9, 7, 9, 3.5}
	groups := [][]float64{{1, 1, 1, 0, 0, 0, 0, 0}, {0, 0, 0, 1, 1, 1, 0, 0}, {0, 0, 0, 0, 0, 0, 1, 1}}
	fit := Regress(a, groups[0], groups[1], groups[2], b)
	mean, difference, contrast, slope := Mean(a), Difference(a, c), fit.Contrast(0, -1, 1), fit.Contrast(0, 0, 0, 1)
	term := fit.Term(Regress(a, b), fit)
	low, high := Wilson(3, 20)
	for name, c := range map[string][2][]float64{
		"mean":       {{mean.Low, mean.High, mean.P}, {1.57730004, 6.17269996, 0.00527076}},
		"difference": {{difference.Low, difference.High, difference.T, difference.P}, {-6.13775520, 0.48775520, -1.87692199, 0.08728904}},
		"contrast":   {{contrast.Low, contrast.High, contrast.P}, {-9.51302234, 7.70097415, 0.78461636}},
		"slope":      {{slope.Value, slope.Error}, {0.06265060, 0.40058021}},
		"term":       {{float64(term.F), float64(term.DF), float64(term.ErrorDF), float64(term.P)}, {0.27731298, 2, 4, 0.7712844}},
		"spearman":   {{Spearman(a, b), CorrelationP(Spearman(a, b), 8)}, {0.19885368, 0.63686178}},
		"wilson":     {{low, high}, {0.05236875, 0.36041886}},
		"shares":     {{SameShares([]int{3, 0, 10}, []int{20, 0, 22}), SameShares([]int{3, 10, 5}, []int{20, 22, 10})}, {0.04744792, 0.06118336}},
		"yates":      {{Yates(13, 1, 1, 10)}, {14.30706063}},
		"mcnemar":    {{McNemar(7, 1), McNemar(1, 7), McNemar(0, 0)}, {0.0703125, 0.0703125, 1}},
		"holm":       {Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6}), {0.04, 0.09, 0.09, 0.025, 0.6}},
		"kappa":      {{Kappa([]int{0, 0, 0, 1, 1, 1, 2, 2}, []int{0, 0, 1, 1, 1, 2, 2, 2})}, {0.62790698}},
		"power":      {{Power(0.5, 64), Power(0.2, 10), Power(-1.5, 4), Power(0.05, 5000)}, {0.80145956, 0.07082135, 0.42999756, 0.70533520}},
	} {
		if !slices.EqualFunc(c[0], c[1], func(got, want float64) bool { return math.Abs(got-want) < 1e-7 }) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
	for d, want := range map[float64]int{0.5: 64, 0.4: 100, 0.8: 26, 2: 6, 0.05: 6281, 0: MaxPerArm, 1e-9: MaxPerArm, 100: 2} {
		if got := PerArm(d, 0.8); got != want {
			t.Errorf("d = %v needs %d in each arm, want %d", d, got, want)
		}
	}
}

func TestTooLittleData(t *testing.T) {
	group := []float64{1, 1, 0, 0}
	for name, e := range map[string]Estimate{
		"no values":  Mean(nil),
		"one value":  Mean([]float64{1}),
		"empty side": Difference([]float64{1, 2, 3}, nil),
		"no rows":    Regress(nil, nil).Contrast(1),
		"confounded": Regress([]float64{1, 2, 4, 3}, group, group).Contrast(1),
	} {
		if _, err := json.Marshal(e); err != nil || !math.IsNaN(e.Low) || !math.IsNaN(e.P) {
			t.Errorf("%s: %+v, %v", name, e, err)
		}
	}
	if e := Mean([]float64{0.1, 0.1, 0.1}); e.Error != 0 || !math.IsNaN(e.P) {
		t.Errorf("equal values: %+v", e)
	}
	if e := Difference([]float64{0.1, 0.1, 0.1}, []float64{0.7, 0.7, 0.7}); e.Error != 0 || !math.IsNaN(e.P) {
		t.Errorf("equal values on each side: %+v", e)
	}
	if p := Holm([]float64{0.02, math.NaN(), 0.5}); p[0] != 0.04 || !math.IsNaN(p[1]) || p[2] != 0.5 {
		t.Errorf("Holm with a missing test: %v", p)
	}
}

func TestPowerIsHowOftenTheTestFindsAnEffect(t *testing.T) {
	const studies, d = 4000, 0.8
	random, n, found := rand.New(rand.NewPCG(1, 2)), PerArm(d, 0.8), 0.0
	a, b := make([]float64, n), make([]float64, n)
	for range studies {
		for i := range a {
			a[i], b[i] = d+random.NormFloat64(), random.NormFloat64()
		}
		if Difference(a, b).P < Alpha {
			found += 1.0 / studies
		}
	}
	if math.Abs(found-Power(d, n)) > 0.02 {
		t.Errorf("found in %.3f of studies; the power is %.3f", found, Power(d, n))
	}
}
