// Package nn holds a small fully connected network and the Adam optimiser.
// Results do not depend on the number of threads.
package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/kernel"
)

// Network is a stack of linear layers with a rectifier between each two.
// Goroutines may share one while none trains it, each with a Pass of its own.
type Network struct {
	// Sizes are the widths of the input, the hidden layers and the output.
	Sizes []int
	// Weights holds, for each layer, an inputs by outputs matrix and then the biases.
	Weights []float32
}

// WeightCount returns the length of Weights in a network of these sizes.
func WeightCount(sizes []int) int {
	count := 0
	for i := 1; i < len(sizes); i++ {
		count += (sizes[i-1] + 1) * sizes[i]
	}
	return count
}

// New returns a network with these layer widths and random weights, scaled as by He and others.
func New(rng *rand.Rand, sizes ...int) *Network {
	n := &Network{Sizes: slices.Clone(sizes), Weights: make([]float32, WeightCount(sizes))}
	for layer := range len(sizes) - 1 {
		matrix, _ := n.layer(n.Weights, layer)
		scale := math.Sqrt(2 / float64(sizes[layer]))
		for i := range matrix {
			matrix[i] = float32(rng.NormFloat64() * scale)
		}
	}
	return n
}

// Clone returns a copy that later training of n leaves alone.
func (n *Network) Clone() *Network {
	return &Network{Sizes: n.Sizes, Weights: slices.Clone(n.Weights)}
}

// layer returns one layer's part of flat, which is laid out as Weights is.
func (n *Network) layer(flat []float32, i int) (matrix, bias []float32) {
	flat = flat[WeightCount(n.Sizes[:i+1]):]
	cells := n.Sizes[i] * n.Sizes[i+1]
	return flat[:cells], flat[cells:][:n.Sizes[i+1]]
}

// Pass runs batches through a network, and keeps what the gradient needs.
type Pass struct {
	net      *Network
	threads  int
	rows     int
	values   [][]float32 // the input of each layer, then the output
	deltas   [][]float32 // the loss's derivative by each hidden layer
	gradient []float32
}

// NewPass returns a Pass over n that uses at most threads threads.
func (n *Network) NewPass(threads int) *Pass {
	return &Pass{net: n, threads: threads, values: make([][]float32, len(n.Sizes)), deltas: make([][]float32, len(n.Sizes))}
}

// Forward returns the outputs for the rows of input, which lie end to end.
// The caller may change the result, which lasts until the next Forward.
func (p *Pass) Forward(input []float32) []float32 {
	sizes := p.net.Sizes
	p.rows, p.values[0] = len(input)/sizes[0], input
	for layer := range len(sizes) - 1 {
		matrix, bias := p.net.layer(p.net.Weights, layer)
		in, out := sizes[layer], sizes[layer+1]
		values := p.values[layer+1][:0]
		for range p.rows {
			values = append(values, bias...)
		}
		kernel.MatMul(kernel.Shape(values, p.rows, out), kernel.Shape(p.values[layer], p.rows, in), kernel.Shape(matrix, in, out), p.threads)
		if layer+2 < len(sizes) {
			for i, v := range values {
				// This is max(v, 0), without the checks for NaN.
				bits := math.Float32bits(v)
				values[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
			}
		}
		p.values[layer+1] = values
	}
	return p.values[len(sizes)-1]
}

// Backward takes a loss's derivative by the outputs of the last Forward, and
// returns its derivative by Weights, which lasts until the next Backward.
func (p *Pass) Backward(delta []float32) []float32 {
	sizes := p.net.Sizes
	p.gradient = zeroed(p.gradient, len(p.net.Weights))
	for layer := len(sizes) - 2; layer >= 0; layer-- {
		in, out := sizes[layer], sizes[layer+1]
		byMatrix, byBias := p.net.layer(p.gradient, layer)
		for row := range slices.Chunk(delta, out) {
			for j, d := range row {
				byBias[j] += d
			}
		}
		above := kernel.Shape(delta, p.rows, out)
		kernel.MatMul(kernel.Shape(byMatrix, in, out), kernel.Shape(p.values[layer], p.rows, in).T(), above, p.threads)
		if layer == 0 {
			break
		}
		matrix, _ := p.net.layer(p.net.Weights, layer)
		delta = zeroed(p.deltas[layer], p.rows*in)
		p.deltas[layer] = delta
		kernel.MatMul(kernel.Shape(delta, p.rows, in), above, kernel.Shape(matrix, in, out).T(), p.threads)
		for i, v := range p.values[layer] {
			// A mask, since a branch on v == 0 cannot be predicted.
			delta[i] = math.Float32frombits(math.Float32bits(delta[i]) & uint32(-int32(math.Float32bits(v))>>31))
		}
	}
	return p.gradient
}

func zeroed(buffer []float32, n int) []float32 { return append(buffer[:0], make([]float32, n)...) }

// Softmax turns each row of x, width numbers long, into a distribution.
func Softmax(x []float32, width int) {
	for row := range slices.Chunk(x, width) {
		top := slices.Max(row)
		for i := range row {
			row[i] -= top
		}
	}
	kernel.Exp(x)
	for row := range slices.Chunk(x, width) {
		var sum float32
		for _, v := range row {
			sum += v
		}
		for i := range row {
			row[i] /= sum
		}
	}
}
