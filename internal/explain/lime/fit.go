package lime

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/educe-ilp/educe/internal/explain/attribution"
)

// The kernel's width is widthFactor × √columns, and penalty is the ridge regression's. Both are the lime package's.
const widthFactor, penalty = 0.75, 1

// fitter fits surrogates on one goroutine.
//
// A sample's inputs are bits: does it share the row's bin in each column? Its weight depends only on
// how many are clear. So the samples are sorted by that count into words of equal weight, and each
// entry of the Gram matrix is a weighted count of bits.
type fitter struct {
	*pool
	// row holds the bins of the row to explain, which is itself the sample after the pool's last.
	row []int32
	// weights is indexed by the number of columns that differ.
	weights []float64

	differences []int32   // by sample
	starts      []int     // by difference: its next free place
	sorted      []int32   // by place: a sample, or any if the place is unused
	used        []uint64  // by word: the places that are
	weightOf    []float64 // by word
	centred     []float64 // by place: weight × (output - mean)
	matches     []uint64  // by column, then word
	gram        []float64
}

func newFitter(p *pool) *fitter {
	columns, samples := len(p.bins), len(p.outputs)
	words := samples/64 + min(columns, samples) + 1
	f := &fitter{
		pool: p, row: make([]int32, columns), differences: make([]int32, samples), starts: make([]int, columns+1),
		sorted: make([]int32, 64*words), used: make([]uint64, words), weightOf: make([]float64, words), centred: make([]float64, 64*words),
		matches: make([]uint64, columns*words), gram: make([]float64, columns*columns),
	}
	for differing := range columns + 1 {
		f.weights = append(f.weights, math.Exp(-float64(differing)/(2*widthFactor*widthFactor*float64(max(columns, 1)))))
	}
	return f
}

func differs(a, b int32) int32 {
	if a != b {
		return 1
	}
	return 0
}

// arrange sorts the samples into words, sets their bits, and returns the number of words.
func (f *fitter) arrange() (words int) {
	clear(f.differences)
	for column, bins := range f.bins {
		bin, differences := f.row[column], f.differences[:len(bins)]
		for s, b := range bins {
			differences[s] += differs(b, bin)
		}
	}
	clear(f.starts)
	for _, d := range f.differences {
		f.starts[d]++
	}
	for d, n := range f.starts {
		for f.starts[d] = 64 * words; n > 0; n, words = n-64, words+1 {
			f.weightOf[words], f.used[words] = f.weights[d], math.MaxUint64>>max(64-n, 0)
		}
	}
	for s, d := range f.differences {
		f.sorted[f.starts[d]] = int32(s)
		f.starts[d]++
	}
	for column, bins := range f.bins {
		bin := f.row[column]
		for w := range words {
			var word uint64
			for _, s := range (*[64]int32)(f.sorted[64*w:]) {
				word = word>>1 | uint64(differs(bins[s], bin))<<63
			}
			f.matches[column*words+w] = f.used[w] &^ word
		}
	}
	return words
}

// fit is a weighted ridge regression with a free intercept. output is the model's for the row.
func (f *fitter) fit(output float64, withErrors bool) attribution.Shares {
	words, columns := f.arrange(), len(f.row)
	matches := func(column int) []uint64 { return f.matches[column*words:][:words] }
	// together is the weight of the samples, the row among them, that are in both sets.
	together := func(a, b []uint64) float64 {
		sum, weightOf := 1.0, f.weightOf[:len(a)]
		for w, word := range b[:len(a)] {
			sum += weightOf[w] * float64(bits.OnesCount64(word&a[w]))
		}
		return sum
	}
	total, mean := together(f.used[:words], f.used), 0.0
	for s, y := range f.outputs {
		mean += f.weights[f.differences[s]] * (y - output)
	}
	mean = output + mean/total // which is exact if the model is constant
	spread := (output - mean) * (output - mean)
	for w, used := range f.used[:words] {
		for place := 64 * w; place < 64*w+bits.Len64(used); place++ {
			y := f.outputs[f.sorted[place]] - mean
			f.centred[place] = f.weightOf[w] * y
			spread += f.centred[place] * y
		}
	}
	means, moments := make([]float64, columns), make([]float64, columns)
	for i := range columns {
		means[i], moments[i] = together(matches(i), matches(i))/total, output-mean
		for w, word := range matches(i) {
			sum := 0.0
			for centred := (*[64]float64)(f.centred[64*w:]); word != 0; word &= word - 1 {
				sum += centred[bits.TrailingZeros64(word)&63]
			}
			moments[i] += sum
		}
		if means[i] == 1 {
			moments[i] = 0 // a column that never varies has no share, not even a rounding error
		}
		for j := range i + 1 {
			f.gram[j*columns+i] = together(matches(i), matches(j)) - total*means[i]*means[j]
		}
		f.gram[i*columns+i] += penalty
	}
	s := attribution.Shares{Effects: f.solve(moments), Baseline: mean, Output: output, Fit: 1}
	explained := 0.0
	for i, effect := range s.Effects {
		s.Baseline -= effect * means[i]
		explained += effect * (moments[i] + penalty*effect)
	}
	if spread > 0 {
		s.Fit = min(max(explained/spread, 0), 1)
	}
	if withErrors {
		s.Errors = f.errors(s, means, total)
	}
	return s
}

// solve returns gram⁻¹ moments. The penalty keeps the matrix positive definite.
func (f *fitter) solve(moments []float64) []float64 {
	n, effects := len(moments), append([]float64{}, moments...)
	if n > 0 {
		factors, _ := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: f.gram})
		lapack64.Potrs(factors, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: effects})
	}
	return effects
}

// errors returns White's standard errors. The columns are drawn apart, so each is taken alone.
func (f *fitter) errors(s attribution.Shares, means []float64, total float64) []float64 {
	errs := make([]float64, len(means))
	for sample, residual := range f.outputs {
		residual -= s.Baseline
		for i, effect := range s.Effects {
			residual -= effect * float64(1-differs(f.bins[i][sample], f.row[i]))
		}
		residual *= f.weights[f.differences[sample]]
		for i, mean := range means {
			pull := residual * (float64(1-differs(f.bins[i][sample], f.row[i])) - mean)
			errs[i] += pull * pull
		}
	}
	for i, mean := range means {
		errs[i] = math.Hypot(math.Sqrt(errs[i]), s.Residual()*(1-mean)) / (total*mean*(1-mean) + penalty)
	}
	return errs
}
