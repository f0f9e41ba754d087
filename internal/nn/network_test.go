package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	net := New(rng, 5, 9, 17, 3)
	input, mix := make([]float32, 4*5), make([]float32, 4*3)
	for _, x := range [][]float32{input, mix} {
		for i := range x {
			x[i] = float32(rng.NormFloat64())
		}
	}
	pass := net.NewPass(1)
	loss := func() (sum float64) {
		for i, v := range pass.Forward(input) {
			sum += float64(v * mix[i])
		}
		return sum
	}
	loss()
	const h = 1e-3
	for i, got := range pass.Backward(mix) {
		was := net.Weights[i]
		net.Weights[i] = was + h
		above := loss()
		net.Weights[i] = was - h
		want := (above - loss()) / (2 * h)
		net.Weights[i] = was
		if math.Abs(float64(got)-want) > 5e-3 {
			t.Errorf("weight %d: gradient %v, want %v", i, got, want)
		}
	}
}

func TestLearnsExclusiveOr(t *testing.T) {
	net := New(rand.New(rand.NewPCG(2, 2)), 2, 16, 2)
	input, want := []float32{0, 0, 0, 1, 1, 0, 1, 1}, []float32{1, 0, 0, 1, 0, 1, 1, 0}
	pass, adam := net.NewPass(1), NewAdam(0.05)
	var delta []float32
	for range 200 {
		delta = pass.Forward(input)
		Softmax(delta, 2)
		for i := range delta {
			delta[i] -= want[i]
		}
		adam.Step(net.Weights, pass.Backward(delta))
	}
	if slices.Max(delta) > 0.01 {
		t.Errorf("errors %v", delta)
	}
}
