package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func fill(rng *rand.Rand, x []float32) []float32 {
	for i := range x {
		x[i] = rng.Float32() * 2
	}
	return x
}

// either views data as a rows by cols matrix, at random as a transpose.
func either[T float32 | Lanes](rng *rand.Rand, data []T, rows, cols int) Matrix[T] {
	if rng.IntN(2) == 0 {
		return Shape(data, rows, cols)
	}
	return Shape(data, cols, rows).T()
}

func TestMatMulEqualsTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		m, k, n := rng.IntN(70), rng.IntN(140), rng.IntN(40)
		if trial == 0 {
			m, k, n = 200, 300, 90 // enough for threads
		}
		a := either(rng, fill(rng, make([]float32, m*k)), m, k)
		b := either(rng, fill(rng, make([]float32, k*n)), k, n)
		got := fill(rng, make([]float32, m*n))
		want := slices.Clone(got)
		for cell := range want {
			for z := range k {
				want[cell] += float32(*a.at(cell/n, z) * *b.at(z, cell%n))
			}
		}
		MatMul(Shape(got, m, n), a, b, 3)
		if !slices.Equal(got, want) {
			t.Fatalf("%dx%dx%d differs", m, k, n)
		}
	}
}

func TestJoinEqualsItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	random := func(n int) []Lanes {
		x := make([]Lanes, n)
		fill(rng, Floats(x))
		return x
	}
	for range 300 {
		m, k, n := rng.IntN(14), rng.IntN(14), rng.IntN(14)
		a, b := either(rng, random(m*k), m, k), either(rng, random(k*n), k, n)
		got := Shape(random(m*n), m, n)
		want := Shape(slices.Clone(got.data), m, n)
		Join(got, a, b)
		if n > 0 {
			joinGo(&want, &a, &b)
		}
		if !slices.Equal(got.data, want.data) {
			t.Fatalf("%dx%dx%d differs", m, k, n)
		}
	}
}

// A slice of one float takes the plain Go path.
func TestElementwiseKernelsEqualTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for name, run := range map[string]func(a, b, c, d []float32){
		"MulAdd":   func(a, b, c, _ []float32) { MulAdd(a, b, c) },
		"Exp":      func(a, _, _, _ []float32) { Exp(a) },
		"Saturate": func(a, b, _, _ []float32) { Saturate(a, b) },
		"Adam":     func(a, b, c, d []float32) { Adam(a, b, c, d, 0.1, 0.9, 0.99) },
	} {
		const n = 203
		got := fill(rng, make([]float32, 4*n))
		want := slices.Clone(got)
		run(got[:n], got[n:2*n], got[2*n:3*n], got[3*n:])
		for i := range n {
			run(want[i:][:1], want[n+i:][:1], want[2*n+i:][:1], want[3*n+i:][:1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestExpIsAccurate(t *testing.T) {
	for x := -16.0; x <= 16; x += 0.25 {
		y := []float32{float32(x)}
		if Exp(y); math.Abs(float64(y[0])/math.Exp(x)-1) > 1e-4 {
			t.Errorf("Exp(%v) = %v", x, y[0])
		}
	}
}

func TestSaturateSlopeMatchesFiniteDifferences(t *testing.T) {
	const h = 0.01
	for x := float32(h); x < 4; x += 0.1 {
		y, slope := []float32{x - h, x, x + h}, make([]float32, 3)
		Saturate(y, slope)
		if want := (y[2] - y[0]) / (2 * h); math.Abs(float64(slope[1]-want)) > 1e-3 {
			t.Errorf("slope at %v is %v, want %v", x, slope[1], want)
		}
	}
}

func BenchmarkMatMul(b *testing.B) {
	const m, k, n = 128, 784, 128
	c, x, w := Shape(make([]float32, m*n), m, n), Shape(make([]float32, m*k), m, k), Shape(make([]float32, k*n), k, n)
	for b.Loop() {
		MatMul(c, x, w, 1)
	}
	b.ReportMetric(2*m*k*n*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
}

func BenchmarkJoin(b *testing.B) {
	const n = 12
	c, x := Shape(make([]Lanes, n*n), n, n), Shape(make([]Lanes, n*n), n, n)
	for b.Loop() {
		Join(c, x, x)
	}
	b.ReportMetric(2*Width*n*n*n*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
}
