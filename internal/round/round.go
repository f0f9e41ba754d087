// Package round picks short numbers that people will read.
package round

import (
	"iter"
	"math"
)

// Between returns the roundest number above low and at most high, and of those the nearest to the middle.
func Between(low, high float64) float64 {
	for v := range Near(low/2 + high/2) {
		if low < v && v <= high {
			return v
		}
	}
	return high
}

// Near yields numbers on both sides of v, the roundest first, and the nearer first of two that are equally round.
func Near(v float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for exponent := 22; exponent >= -22; exponent-- {
			// Powers of ten up to 22 are exact, so each result is the float nearest its decimal.
			if !neighbours(v, math.Pow10(max(exponent, 0)), math.Pow10(max(-exponent, 0)), yield) {
				return
			}
		}
	}
}

// Multiples is Near for the given steps in place of powers of ten.
func Multiples(v float64, steps ...float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for _, step := range steps {
			if !neighbours(v, step, 1, yield) {
				return
			}
		}
	}
}

// neighbours yields the multiples of up/down next to v.
func neighbours(v, up, down float64, yield func(float64) bool) bool {
	k := v / up * down
	return yield(math.Round(k)*up/down) && yield((math.Floor(k)+math.Ceil(k)-math.Round(k))*up/down)
}
