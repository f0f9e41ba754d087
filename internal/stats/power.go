package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// MaxPerArm is the most people that PerArm considers.
const MaxPerArm = 1_000_000

// Power is the chance that a t test on two arms of perArm people each finds a true
// difference of d standard deviations.
func Power(d float64, perArm int) float64 {
	if perArm < 2 || math.IsNaN(d) {
		return math.NaN()
	}
	df, shift := float64(2*perArm-2), math.Abs(d)*math.Sqrt(float64(perArm)/2)
	critical := student(df).Quantile(1 - Alpha/2)
	if shift > critical+30 {
		return 1 // the series for the noncentral t underflows out here
	}
	t := distuv.NoncentralT{Nu: df, Mu: shift}
	return 1 - t.CDF(critical) + t.CDF(-critical)
}

// PerArm returns the fewest people in each of two arms that give a t test this power, such as 0.8,
// for a difference of d standard deviations. It returns MaxPerArm if no fewer will do.
func PerArm(d, power float64) int {
	// The normal approximation is a little too hopeful, so the answer is a step or two above it.
	z := (distuv.UnitNormal.Quantile(1-Alpha/2) + distuv.UnitNormal.Quantile(power)) / d
	if !(2*z*z < MaxPerArm) {
		return MaxPerArm
	}
	n := max(int(2*z*z), 2)
	for n < MaxPerArm && Power(d, n) < power {
		n++
	}
	for n > 2 && Power(d, n-1) >= power {
		n--
	}
	return n
}
