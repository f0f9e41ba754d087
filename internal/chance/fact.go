// Package chance holds uncertain facts, and gives the probability of a goal
// under ProbLog's semantics: the chance that it holds in a world drawn at random.
package chance

import "github.com/educe-ilp/educe/internal/prove"

// Fact is a ground atom that may hold. Each choice draws one number uniformly
// from [0,1), and the fact holds if that of its Choice lies in [From,To). So
// facts of different choices are independent, and those of one choice exclusive.
type Fact struct {
	Atom     prove.Value
	Choice   int
	From, To float64
}

// Probability returns the chance that f holds.
func (f Fact) Probability() float64 { return f.To - f.From }
