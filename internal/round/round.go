// Package round picks short numbers for thresholds that people will read.
package round

import "math"

// Between returns the roundest number above low and at most high, and of those the nearest to the middle.
func Between(low, high float64) float64 {
	for exponent := 22; exponent >= -22; exponent-- {
		// Powers of ten up to 22 are exact, so the result is the float nearest its decimal.
		if v, ok := Multiple(low, high, math.Pow10(max(exponent, 0)), math.Pow10(max(-exponent, 0))); ok {
			return v
		}
	}
	return high
}

// Multiple returns the multiple of up/down above low and at most high that is nearest to the middle, if there is one.
func Multiple(low, high, up, down float64) (float64, bool) {
	k := (low/2 + high/2) / up * down
	for _, whole := range []float64{math.Round(k), math.Floor(k), math.Ceil(k)} {
		if v := whole * up / down; low < v && v <= high {
			return v, true
		}
	}
	return high, false
}
