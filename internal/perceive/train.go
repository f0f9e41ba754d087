package perceive

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/nn"
)

const (
	hiddenUnits = 192
	batchSize   = 128
	peakRate    = 0.003
	// maxShift is how far an image is moved at random in training, in pixels each way.
	maxShift = 2
)

// Training says how to train. It stops early when Context ends.
type Training struct {
	Context context.Context
	Seed    uint64
	Threads int
}

// trainer fits one network to the percepts of a set.
type trainer struct {
	Training
	set     *Set
	rng     *rand.Rand
	net     *nn.Network
	pass    *nn.Pass
	adam    *nn.Adam
	outputs int
	input   []float32
	// Vectors are trained on as (x - mean) * scale.
	mean, scale []float32
}

func (how Training) newTrainer(s *Set, outputs int) *trainer {
	t := &trainer{Training: how, set: s, rng: rand.New(rand.NewPCG(how.Seed, 0)), adam: nn.NewAdam(peakRate), outputs: outputs}
	t.net = nn.New(t.rng, s.Width, hiddenUnits, outputs)
	t.pass = t.net.NewPass(how.Threads)
	if !s.Images {
		t.measure()
	}
	return t
}

// measure finds the mean and the inverse spread of each number in the vectors.
func (t *trainer) measure() {
	n := float64(len(t.set.Names))
	for j := range t.set.Width {
		var sum, squares float64
		for i := range t.set.Names {
			sum += float64(t.set.Row(i)[j])
		}
		for i := range t.set.Names {
			d := float64(t.set.Row(i)[j]) - sum/n
			squares += d * d
		}
		scale := 0.0
		if spread := math.Sqrt(squares / n); spread > 1e-9 {
			scale = 1 / spread
		}
		t.mean, t.scale = append(t.mean, float32(sum/n)), append(t.scale, float32(scale))
	}
}

// gather puts percepts in t.input, images moved by up to shift pixels.
func (t *trainer) gather(rows []int, shift int) []float32 {
	width := t.set.Width
	t.input = append(t.input[:0], make([]float32, len(rows)*width)...)
	for i, row := range rows {
		from, to := t.set.Row(row), t.input[i*width:][:width]
		if !t.set.Images {
			for j, v := range from {
				to[j] = (v - t.mean[j]) * t.scale[j]
			}
			continue
		}
		dx, dy := t.rng.IntN(shift+1)-t.rng.IntN(shift+1), t.rng.IntN(shift+1)-t.rng.IntN(shift+1)
		for y := max(0, dy); y < min(Side, Side+dy); y++ {
			copy(to[y*Side:][max(0, dx):Side], from[(y-dy)*Side:][max(0, -dx):Side])
		}
	}
	return t.input
}

// descend takes steps at a rate that falls from peakRate to the share last of
// it. pick chooses a batch. blame turns the network's distributions over it into
// the loss's derivative by the logits.
func (t *trainer) descend(steps int, last float64, pick func() []int, blame func(outputs []float32)) {
	for step := 0; step < steps && t.Context.Err() == nil; step++ {
		outputs := t.pass.Forward(t.gather(pick(), maxShift))
		nn.Softmax(outputs, t.outputs)
		blame(outputs)
		t.adam.Rate = peakRate * (1 - (1-last)*float64(step)/float64(steps))
		t.adam.Step(t.net.Weights, t.pass.Backward(outputs))
	}
}

// stepsFor returns the steps that pass over n items this many times, within bounds.
func stepsFor(n int, epochs float64) int {
	const fewest, most = 4_000, 60_000
	return int(epochs * float64(min(max(n, fewest), most)) / batchSize)
}

// classify trains the network to give percept rows[i] the output classes[i].
func (t *trainer) classify(rows, classes []int, steps int, last float64) {
	batch, want := make([]int, batchSize), make([]int, batchSize)
	t.descend(steps, last, func() []int {
		for i := range batch {
			j := t.rng.IntN(len(rows))
			batch[i], want[i] = rows[j], classes[j]
		}
		return batch
	}, func(outputs []float32) {
		for i, class := range want {
			outputs[i*t.outputs+class]--
		}
	})
}

// reader returns the network as it is now, taking percepts as they are in the set.
func (t *trainer) reader(symbols []logic.Term, symbolOf []int) *Reader {
	net := t.net.Clone()
	biases := net.Weights[t.set.Width*hiddenUnits:][:hiddenUnits]
	for j, scale := range t.scale {
		weights := net.Weights[j*hiddenUnits:][:hiddenUnits]
		for unit := range weights {
			weights[unit] *= scale
			biases[unit] -= weights[unit] * t.mean[j]
		}
	}
	return &Reader{net: net, images: t.set.Images, Symbols: symbols, symbolOf: slices.Clone(symbolOf)}
}

// Supervised trains a Reader on the labelled percepts of s, which must have some.
func (how Training) Supervised(s *Set) *Reader {
	var rows []int
	var labels []logic.Term
	for row, label := range s.Labels {
		if label != nil {
			rows, labels = append(rows, row), append(labels, label)
		}
	}
	symbols, classes := distinct(labels)
	t := how.newTrainer(s, len(symbols))
	t.classify(rows, classes, stepsFor(len(rows), 8), 0)
	return t.reader(symbols, count(len(symbols)))
}

// count returns 0 to n-1.
func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
