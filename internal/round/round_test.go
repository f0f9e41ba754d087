package round

import "testing"

func TestBetween(t *testing.T) {
	for _, c := range [][3]float64{{17, 23, 20}, {0.123, 0.131, 0.13}, {-5, 3, 0}, {99, 100, 100}, {100, 101, 101}, {-2.37, -2.21, -2.3}, {1e9 + 1, 3e9, 2e9}} {
		if got := Between(c[0], c[1]); got != c[2] {
			t.Errorf("Between(%v, %v) = %v, want %v", c[0], c[1], got, c[2])
		}
	}
}
