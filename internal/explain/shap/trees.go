// Package shap shares a model's output out among its columns by Shapley values.
//
// For tree ensembles they are exact. An unknown feature is averaged out either by
// the covers of the branches (path-dependent) or over reference rows (interventional).
// Each tree gets the method that is quickest for its shape: quadrature.go, single.go, patterns.go
// or reference.go. For any other model, kernel.go enumerates or samples coalitions.
package shap

import (
	"context"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/kernel"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// treeGroups is how many sums of trees are made apart. It is fixed, so that threads change no rounding.
	treeGroups = 16
	// slabCells bounds the values that one group works on at a time.
	slabCells = 1 << 16
)

// Trees gives the exact SHAP values of one output of an ensemble. Goroutines may share it.
type Trees struct {
	ensemble *forest.Ensemble
	class    int
	// The output explained is offset + sign × the ensemble's output of this index.
	output       int
	sign, offset float64
	baseline     float64
	plans        []plan
	// reference is empty for path-dependent values.
	reference       forest.Rows
	referenceBlocks []forest.Block
	weights         weights
}

// plan is what is worked out once for a tree.
type plan struct {
	*forest.Tree
	// depth is the most splits on a path, and distinct the most features.
	depth, distinct int
	rule            *gaussRule
	// counts holds the reference rows' patterns, for each leaf in turn.
	counts [][]patternCount
}

// PathDependent prepares to explain a class by the trees' covers, which they must have.
func PathDependent(e *forest.Ensemble, class, threads int) *Trees {
	s := newTrees(e, class, threads)
	means := make([]float64, len(s.plans))
	parallel.For(threads, len(s.plans), func(_, i int) { means[i] = s.plans[i].mean(0, s.output) })
	rules, sum := map[int]*gaussRule{}, e.Base[s.output]
	for i := range s.plans {
		points := max(1, (s.plans[i].distinct+1)/2)
		if rules[points] == nil {
			rules[points] = newGaussRule(points)
		}
		s.plans[i].rule, sum = rules[points], sum+means[i]
	}
	s.baseline = s.offset + s.sign*sum
	return s
}

// Interventional prepares to explain a class against all the reference rows, of which there must be one or more.
func Interventional(e *forest.Ensemble, class int, reference *table.Table, threads int) *Trees {
	s := newTrees(e, class, threads)
	s.reference = e.Inputs(reference)
	s.referenceBlocks = e.Blocks(s.reference, referenceRows)
	blocks, most := e.Blocks(s.reference, kernel.MaskRows), 0
	tables := make([]*patternWalk, max(threads, 1))
	parallel.For(threads, len(s.plans), func(worker, i int) {
		if p := &s.plans[i]; p.distinct <= patternBits {
			if tables[worker] == nil {
				tables[worker] = newPatternWalk(s)
			}
			p.counts = tables[worker].count(p, blocks)
		}
	})
	for _, p := range s.plans {
		most = max(most, p.distinct)
	}
	s.weights = newWeights(most)
	for _, v := range e.OutputsFor(class, s.reference, threads) {
		s.baseline += v
	}
	s.baseline /= float64(reference.Rows)
	return s
}

func newTrees(e *forest.Ensemble, class, threads int) *Trees {
	s := &Trees{ensemble: e, class: class}
	s.output, s.sign, s.offset = e.Output(class)
	for i := range e.Trees {
		if e.Trees[i].Feeds(s.output) {
			s.plans = append(s.plans, plan{Tree: &e.Trees[i]})
		}
	}
	uses := make([][]int32, max(threads, 1))
	parallel.For(threads, len(s.plans), func(worker, i int) {
		if uses[worker] == nil {
			uses[worker] = make([]int32, len(e.Schema))
		}
		s.plans[i].measure(0, 0, 0, uses[worker])
	})
	return s
}

// measure finds the depth and the distinct features below a node. uses counts the splits above on each feature.
func (p *plan) measure(i int32, depth, distinct int, uses []int32) {
	n := &p.Nodes[i]
	if n.IsLeaf() {
		p.depth, p.distinct = max(p.depth, depth), max(p.distinct, distinct)
		return
	}
	if uses[n.Feature]++; uses[n.Feature] == 1 {
		distinct++
	}
	p.measure(n.Left, depth+1, distinct, uses)
	p.measure(n.Left+1, depth+1, distinct, uses)
	uses[n.Feature]--
}

// ratios returns the shares of a split's cover that go left and right. With no cover they are equal.
func (p *plan) ratios(n *forest.Node) [2]float64 {
	left, right := p.Cover[n.Left], p.Cover[n.Left+1]
	if left+right == 0 {
		return [2]float64{0.5, 0.5}
	}
	return [2]float64{left / (left + right), right / (left + right)}
}

func (p *plan) mean(i int32, output int) float64 {
	n := &p.Nodes[i]
	if n.IsLeaf() {
		return p.Value(n, output)
	}
	ratios := p.ratios(n)
	return ratios[0]*p.mean(n.Left, output) + ratios[1]*p.mean(n.Left+1, output)
}

// credits holds each feature's value for each row of a slab, feature by feature.
type credits struct {
	values []float64
	stride int
}

func (c credits) of(feature int32) []float64 { return c.values[int(feature)*c.stride:][:c.stride] }

// worker is the scratch space of one thread.
type worker struct {
	quadrature *quadratureWalk
	single     *singleWalk
	patterns   *patternWalk
	reference  *referenceWalk
}

// Share returns the values of each row.
func (s *Trees) Share(ctx context.Context, rows *table.Table, threads int) ([]attribution.Shares, error) {
	x, features := s.ensemble.Inputs(rows), len(s.ensemble.Schema)
	slab := max(slabCells/features/kernel.MaskRows, 1) * kernel.MaskRows
	stride := min(slab, padded(x.Len))
	groups, workers := make([]credits, min(treeGroups, len(s.plans))), make([]*worker, max(threads, 1))
	for g := range groups {
		groups[g] = credits{make([]float64, features*stride), stride}
	}
	values := make([]float64, x.Len*features)
	for from := 0; from < x.Len; from += slab {
		part := x.Slice(from, min(from+slab, x.Len))
		blocks := s.ensemble.Blocks(part, kernel.MaskRows)
		parallel.For(threads, len(groups), func(w, g int) {
			if workers[w] == nil {
				workers[w] = &worker{newQuadratureWalk(s), newSingleWalk(s), newPatternWalk(s), newReferenceWalk(s)}
			}
			clear(groups[g].values)
			for i := g; i < len(s.plans) && ctx.Err() == nil; i += len(groups) {
				s.credit(ctx, workers[w], &s.plans[i], part, blocks, groups[g])
			}
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, group := range groups {
			for f := range features {
				for row, v := range group.of(int32(f))[:part.Len] {
					values[(from+row)*features+f] += s.sign * v
				}
			}
		}
	}
	shares := make([]attribution.Shares, x.Len)
	for row, output := range s.ensemble.OutputsFor(s.class, x, threads) {
		shares[row] = attribution.Shares{Effects: slices.Clip(values[row*features:][:features]), Baseline: s.baseline, Output: output}
		shares[row].Fit = additivity(&shares[row])
	}
	return shares, nil
}

// padded rounds a number of rows up to what the assembly takes.
func padded(rows int) int {
	if !kernel.Vectorised() {
		return rows
	}
	return (rows + kernel.RowStep - 1) / kernel.RowStep * kernel.RowStep
}

// credit adds one tree's values, by the method that is quickest for it.
func (s *Trees) credit(ctx context.Context, w *worker, p *plan, x forest.Rows, blocks []forest.Block, to credits) {
	switch interventional := s.reference.Len > 0; {
	case p.depth == 0:
	case x.Len == 1 && !interventional:
		w.single.credit(p, x, to)
	case interventional && p.distinct <= patternBits || !interventional && p.distinct <= coverPatternBits && !kernel.Vectorised():
		w.patterns.credit(p, blocks, to)
	case !interventional:
		w.quadrature.credit(p, blocks, to)
	case p.distinct <= maskBits:
		w.reference.credit(ctx, p, x, to)
	default:
		s.creditPairs(ctx, p, x, to)
	}
}

// Detail returns the values of one row.
func (s *Trees) Detail(ctx context.Context, row *table.Table, threads int) (attribution.Detail, error) {
	shares, err := s.Share(ctx, row, threads)
	if err != nil {
		return attribution.Detail{}, err
	}
	// A walk of the whole ensemble is counted as the rows that would pass as many nodes.
	nodes, path := 0, 0
	for _, p := range s.plans {
		nodes, path = nodes+len(p.Nodes), path+p.depth+1
	}
	return detail(shares[0], 1, int64(max(1, nodes/max(path, 1))*max(1, len(s.referenceBlocks)))), nil
}

func detail(shares attribution.Shares, stability float64, cost int64) attribution.Detail {
	return attribution.Detail{
		Shares: shares, Stability: stability, Cost: cost,
		Notes: []string{fmt.Sprintf("The baseline and the shares add up to the output, with a residual of %.1g.", shares.Residual())},
	}
}
