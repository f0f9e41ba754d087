package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

func TestTreeLoopsEqualTheirTwins(t *testing.T) {
	eachInstructionSet(t, func() {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, rows := range []int{1, 16, 21, 80, MaskRows} {
			checkTreeLoops(t, rng, rows, 1+rng.IntN(7))
		}
	})
}

func checkTreeLoops(t *testing.T, rng *rand.Rand, rows, points int) {
	floats := func(n int) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		return x
	}
	var s Split
	for w := range s.Hot {
		s.Hot[w] = rng.Uint64()
	}
	x := floats(rows)
	x[rng.IntN(rows)] = math.NaN()
	threshold := x[rows/2]
	AtMost(&s.Left, x, threshold)
	for row := range MaskRows {
		if got := s.Left[row/64]>>(row%64)&1 == 1; got != (row < rows && x[row] <= threshold) {
			t.Fatalf("AtMost is wrong at row %d of %d", row, rows)
		}
	}

	choices, forks := make([]Choice, points), make([]Fork, points)
	for q := range choices {
		choices[q] = Choice(floats(4))
		forks[q] = Fork{[2]Choice{Choice(floats(4)), Choice(floats(4))}, [2]Choice{Choice(floats(4)), Choice(floats(4))}}
	}
	left, right, got, want := floats(rows*points), floats(rows*points), floats(rows*points), floats(rows*points)
	Descend(got, left, rows, choices, &s)
	if descendGo(want, left, rows, choices, &s); !slices.Equal(got, want) {
		t.Errorf("Descend differs from its twin on %d rows", rows)
	}
	gotCredit := floats(rows)
	wantCredit := slices.Clone(gotCredit)
	ascendGo(want, left, right, wantCredit, forks, &s)
	if Ascend(left, left, right, gotCredit, forks, &s); !slices.Equal(left, want) || !slices.Equal(gotCredit, wantCredit) {
		t.Errorf("Ascend differs from its twin on %d rows", rows)
	}
}

// eachInstructionSet runs a check with the processor as it is, and then without AVX-512.
func eachInstructionSet(t *testing.T, check func()) {
	check()
	had := cpu.X86.HasAVX512F
	t.Cleanup(func() { cpu.X86.HasAVX512F = had })
	cpu.X86.HasAVX512F = false
	check()
}
