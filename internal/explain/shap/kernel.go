package shap

// KernelSHAP (Lundberg and Lee, 2017), for any model. A coalition's worth is the mean output with its
// columns from the row and the rest from each reference row. With few columns every coalition is tried, and
// the values are exact. Otherwise they are a weighted regression on pairs of opposite coalitions, and
// their errors come from refitting on parts of the sample (Covert and Lee, 2021).

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// DefaultCoalitions is how many KernelSHAP tries, beside those of one column and of all but one.
	DefaultCoalitions = 2048
	// parts is how many refits give the errors.
	parts = 8
	// mixedCells bounds the cells that are put to the model at once.
	mixedCells = 1 << 18
)

// Kernel gives interventional SHAP values of any model. Goroutines may share it if they may share the model.
type Kernel struct {
	model      attribution.Output
	reference  *table.Table
	baseline   float64
	coalitions int
	seed       uint64
	list       *listGame
	// draws keeps the coalitions for each number of players and seed.
	draws sync.Map
}

// NewKernel prepares to explain against all the reference rows. With 0 coalitions it takes the default.
func NewKernel(ctx context.Context, model attribution.Output, reference *table.Table, coalitions int, seed uint64) (*Kernel, error) {
	outputs, err := model(ctx, reference)
	if err != nil {
		return nil, err
	}
	return &Kernel{model: model, reference: reference, baseline: stat.Mean(outputs, nil), coalitions: max(cmp.Or(coalitions, DefaultCoalitions), 4*parts), seed: seed}, nil
}

// Share returns the values of each row. Unless the model is a list, it leaves the threads to the model.
func (k *Kernel) Share(ctx context.Context, rows *table.Table, threads int) ([]attribution.Shares, error) {
	if k.list == nil {
		threads = 1
	}
	shares, errs := make([]attribution.Shares, rows.Rows), make([]error, rows.Rows)
	parallel.For(threads, rows.Rows, func(_, row int) {
		shares[row], _, errs[row] = k.estimate(ctx, rows.Select([]int32{int32(row)}), k.seed)
	})
	return shares, cmp.Or(errs...)
}

// Detail returns the values of one row. If they are sampled, it samples again to measure their stability.
func (k *Kernel) Detail(ctx context.Context, row *table.Table, _ int) (attribution.Detail, error) {
	shares, cost, err := k.estimate(ctx, row, k.seed)
	if err != nil || shares.Errors == nil {
		return detail(shares, 1, cost), err
	}
	again, _, err := k.estimate(ctx, row, k.seed+1)
	return detail(shares, attribution.Agreement(shares.Effects, again.Effects), cost), err
}

// game is one row against the reference.
type game struct {
	*Kernel
	// both is the reference rows, then the row.
	both *table.Table
	// players are the columns in which the row differs from some reference row.
	players []int
}

// estimate also returns how many rows it put to the model.
func (k *Kernel) estimate(ctx context.Context, row *table.Table, seed uint64) (attribution.Shares, int64, error) {
	outputs, err := k.model(ctx, row)
	if err != nil {
		return attribution.Shares{}, 0, err
	}
	g := game{Kernel: k, both: attribution.Stack(k.reference, row)}
	for i, c := range g.both.Columns {
		last := k.reference.Rows
		if slices.ContainsFunc(c.Codes, func(code int32) bool { return code != c.Codes[last] }) ||
			slices.ContainsFunc(c.Numbers, func(x float64) bool { return cmp.Compare(x, c.Numbers[last]) != 0 }) {
			g.players = append(g.players, i)
		}
	}
	n, gain := len(g.players), outputs[0]-k.baseline
	exact := n < 30 && 1<<n <= k.coalitions+2*n+2
	var coalitions []bitset.Set
	if exact {
		words := make(bitset.Set, 1<<n)
		coalitions = make([]bitset.Set, len(words))
		for members := range words {
			words[members], coalitions[members] = uint64(members), words[members:][:1]
		}
	} else {
		coalitions = k.drawn(n, seed)
	}
	worths, err := g.worths(ctx, coalitions)
	var values, errs []float64
	if err == nil && exact {
		values = enumerate(n, worths)
	} else if err == nil {
		values, errs, err = regress(n, coalitions, worths, gain)
	}
	shares := attribution.Shares{Effects: g.spread(values), Baseline: k.baseline, Output: outputs[0]}
	if shares.Fit = additivity(&shares); errs != nil {
		shares.Errors = g.spread(errs)
	}
	return shares, int64(len(coalitions) * k.reference.Rows), err
}

// spread puts the players' values in their columns.
func (g game) spread(values []float64) []float64 {
	all := make([]float64, len(g.both.Columns))
	for i, v := range values {
		all[g.players[i]] = v
	}
	return all
}

// worths returns what each coalition adds to the baseline.
func (g game) worths(ctx context.Context, coalitions []bitset.Set) ([]float64, error) {
	if g.list != nil {
		return g.list.worths(g, coalitions), ctx.Err()
	}
	m := g.reference.Rows
	var worths []float64
	for some := range slices.Chunk(coalitions, max(1, mixedCells/m/max(1, len(g.both.Columns)))) {
		mixed, from := &table.Table{Rows: len(some) * m}, make([]int32, len(some)*m)
		for column, c := range g.both.Columns {
			player := slices.Index(g.players, column)
			for i, coalition := range some {
				member := player >= 0 && coalition.Has(player)
				for r := range m {
					if from[i*m+r] = int32(r); member {
						from[i*m+r] = int32(m)
					}
				}
			}
			mixed.Columns = append(mixed.Columns, c.Select(from))
		}
		outputs, err := g.model(ctx, mixed)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for part := range slices.Chunk(outputs, m) {
			worths = append(worths, stat.Mean(part, nil)-g.baseline)
		}
	}
	return worths, nil
}

// enumerate applies Shapley's formula to the worth of every coalition of n players.
func enumerate(n int, worths []float64) []float64 {
	values, w := make([]float64, n), newWeights(n)
	for members, worth := range worths {
		size := bits.OnesCount(uint(members))
		for player := range values {
			if members>>player&1 == 1 {
				values[player] += w.against(size)[n-size].gain * (worth - worths[members^1<<player])
			}
		}
	}
	return values
}

// sizeWeight is the Shapley kernel's weight on all coalitions of a size.
func sizeWeight(n, size int) float64 { return float64(n-1) / float64(size*(n-size)) }

func (k *Kernel) drawn(n int, seed uint64) []bitset.Set {
	key := [2]uint64{uint64(n), seed}
	coalitions, ok := k.draws.Load(key)
	if !ok {
		coalitions, _ = k.draws.LoadOrStore(key, drawCoalitions(n, k.coalitions/2/parts*parts, seed))
	}
	return coalitions.([]bitset.Set)
}

// drawCoalitions returns each player alone, then random coalitions drawn by their weight. Each is followed by its opposite.
func drawCoalitions(n, pairs int, seed uint64) []bitset.Set {
	rng, everyone := rand.New(rand.NewPCG(seed, 0)), bitset.Full(n)
	upTo := make([]float64, n-1) // the weight of the sizes from 2 to the index
	for size := 2; size < n-1; size++ {
		upTo[size] = upTo[size-1] + sizeWeight(n, size)
	}
	var coalitions []bitset.Set
	for i := range n + pairs {
		members := []int{i}
		if i >= n {
			size, _ := slices.BinarySearch(upTo, (1-rng.Float64())*upTo[n-2])
			members = rng.Perm(n)[:size]
		}
		coalition, opposite := bitset.New(n), bitset.New(n)
		for _, player := range members {
			coalition.Add(player)
		}
		opposite.AndNot(everyone, coalition)
		coalitions = append(coalitions, coalition, opposite)
	}
	return coalitions
}

// regress fits values that add up to gain to the coalitions of drawCoalitions, and gives their standard errors.
func regress(n int, coalitions []bitset.Set, worths []float64, gain float64) (values, errs []float64, err error) {
	drawnWeight := 0.0
	for size := 2; size < n-1; size++ {
		drawnWeight += sizeWeight(n, size)
	}
	fit := func(from, to int) ([]float64, error) {
		cells, sums := make([]float64, n*n), make([]float64, n)
		var members []int
		add := func(from, to int, weight float64) {
			weight /= float64(to - from)
			for i := from; i < to; i++ {
				members = slices.AppendSeq(members[:0], coalitions[i].All())
				for j, player := range members {
					sums[player] += weight * worths[i]
					for _, other := range members[j:] {
						cells[player*n+other] += weight
					}
				}
			}
		}
		add(0, 2*n, 2*sizeWeight(n, 1))
		add(from, to, drawnWeight)
		gram, moments := mat.NewSymDense(n, cells), mat.NewVecDense(n, sums)
		var factors mat.Cholesky
		var free, slack mat.VecDense
		if !factors.Factorize(gram) {
			return nil, errors.New("the coalitions do not determine the values")
		}
		err := cmp.Or(factors.SolveVecTo(&free, moments), factors.SolveVecTo(&slack, mat.NewVecDense(n, slices.Repeat([]float64{1}, n))))
		free.AddScaledVec(&free, (gain-mat.Sum(&free))/mat.Sum(&slack), &slack)
		return free.RawVector().Data, err
	}
	if values, err = fit(2*n, len(coalitions)); err != nil {
		return nil, nil, err
	}
	errs = make([]float64, n)
	for part, size := 0, (len(coalitions)-2*n)/parts; part < parts; part++ {
		refit, err := fit(2*n+part*size, 2*n+(part+1)*size)
		if err != nil {
			return nil, nil, err
		}
		for player, v := range refit {
			errs[player] = math.Hypot(errs[player], (v-values[player])/math.Sqrt(parts*(parts-1)))
		}
	}
	return values, errs, nil
}

// additivity is 1 if the shares add up to the output but for rounding, and less by their error as a part of their size.
func additivity(s *attribution.Shares) float64 {
	size := math.Abs(s.Baseline)
	for _, v := range s.Effects {
		size += math.Abs(v)
	}
	if residual := math.Abs(s.Residual()); residual > 1e-9*max(size, 1) {
		return max(0, 1-residual/size)
	}
	return 1
}
