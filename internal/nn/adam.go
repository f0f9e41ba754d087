package nn

import (
	"math"

	"github.com/educe-ilp/educe/internal/kernel"
)

// Adam is the optimiser of Kingma and Ba, for one slice of weights.
type Adam struct {
	// Rate may be changed between steps.
	Rate float64
	// KeepMean and KeepSquare are the decay rates β1 and β2.
	KeepMean, KeepSquare float64

	steps        float64
	mean, square []float32
}

// NewAdam returns an optimiser with the usual decay rates.
func NewAdam(rate float64) *Adam { return &Adam{Rate: rate, KeepMean: 0.9, KeepSquare: 0.999} }

// Step moves weights against gradient.
func (a *Adam) Step(weights, gradient []float32) {
	if a.mean == nil {
		a.mean, a.square = make([]float32, len(weights)), make([]float32, len(weights))
	}
	a.steps++
	rate := a.Rate * math.Sqrt(1-math.Pow(a.KeepSquare, a.steps)) / (1 - math.Pow(a.KeepMean, a.steps))
	kernel.Adam(weights, gradient, a.mean, a.square, float32(rate), float32(a.KeepMean), float32(a.KeepSquare))
}
