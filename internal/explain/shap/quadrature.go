package shap

// Path-dependent values by quadrature, after Quadrature-TreeSHAP and TreeGrad (2026).
//
// Let each feature be revealed with probability t. A leaf is then reached with a probability
// that is a product over the features on its path, and a Shapley value is an integral over t of
// such products. They are polynomials, so Gauss-Legendre with half as many points as features is
// exact. Nothing is ever divided out of a row's product, which is what ruins the classic recurrence on deep trees.
//
// One walk carries a block of rows. A feature is hot for a row while the row agrees with every
// split on it so far. The factors of an edge depend only on that, so they are worked out once for the block.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/kernel"
)

// gaussRule integrates a polynomial over 0 to 1 as the sum of weight × its value at t.
type gaussRule struct {
	t, weight []float64
	// missWeight is -weight / (1 - t), and ones are as many ones.
	missWeight, ones []float64
}

func newGaussRule(points int) *gaussRule {
	r := &gaussRule{t: make([]float64, points), weight: make([]float64, points), ones: slices.Repeat([]float64{1}, points)}
	quad.Legendre{}.FixedLocations(r.t, r.weight, 0, 1)
	for q, t := range r.t {
		r.missWeight = append(r.missWeight, -r.weight[q]/(1-t))
	}
	return r
}

// pathFeature is what the splits above a node have made of a feature.
type pathFeature struct {
	hot kernel.Mask
	// cover is the product of the ratios of its splits.
	cover float64
	// inverse is 1 / (cover + (1 - cover) t) at each point, or nil if it has no split.
	inverse []float64
}

// level is the scratch space of one depth.
type level struct {
	split   kernel.Split
	factors []kernel.Choice
	forks   []kernel.Fork
	inverse []float64
}

type quadratureWalk struct {
	output   int
	features []pathFeature
	levels   []level
	// products is a stack of arrays, each with a run of the block's rows for every point.
	products [][]float64

	*plan
	block      *forest.Block
	to         credits
	from, rows int
}

func newQuadratureWalk(s *Trees) *quadratureWalk {
	const all = math.MaxUint64
	unsplit := pathFeature{hot: kernel.Mask{all, all, all, all}, cover: 1}
	return &quadratureWalk{output: s.output, features: slices.Repeat([]pathFeature{unsplit}, len(s.ensemble.Schema))}
}

func (w *quadratureWalk) credit(p *plan, blocks []forest.Block, to credits) {
	points := len(p.rule.t)
	for len(w.levels) < p.depth {
		w.levels = append(w.levels, level{})
	}
	for i := range w.levels[:p.depth] {
		l := &w.levels[i]
		l.factors, l.forks, l.inverse = resized(l.factors, points), resized(l.forks, points), resized(l.inverse, points)
	}
	w.plan, w.to = p, to
	for b := range blocks {
		w.block, w.from, w.rows = &blocks[b], b*kernel.MaskRows, padded(blocks[b].Len)
		root := w.product(0)
		for i := range root {
			root[i] = 1
		}
		w.walk(&p.Nodes[0], 0, root, 1)
	}
}

// resized returns a slice of length n, in the space of s if that is enough.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

func (w *quadratureWalk) product(i int) []float64 {
	if i == len(w.products) {
		w.products = append(w.products, nil)
	}
	if n := w.rows * len(w.rule.t); len(w.products[i]) != n {
		w.products[i] = resized(w.products[i], n)
	}
	return w.products[i]
}

// walk is given each row's probability of reaching a split. It credits the splits from there down,
// and leaves in its place the sum, over the leaves below, of probability × value. Arrays from free on are unused.
func (w *quadratureWalk) walk(n *forest.Node, depth int, product []float64, free int) {
	l, f := &w.levels[depth], &w.features[n.Feature]
	above, ratios := *f, w.ratios(n)
	l.split.Hot = f.hot
	w.block.Left(&l.split.Left, w.Tree, n)
	sums := [2][]float64{product, product}
	for side := range sums {
		child := &w.Nodes[int(n.Left)+side]
		if child.IsLeaf() {
			w.leafEdge(l, side, &above, ratios[side], w.Value(child, w.output))
			continue
		}
		w.innerEdge(l, side, &above, ratios[side])
		// The right child may overwrite the product, unless a leaf on the left still needs it.
		if side == 0 || w.Nodes[n.Left].IsLeaf() {
			sums[side] = w.product(free)
			free++
		}
		kernel.Descend(sums[side], product, w.rows, l.factors, &l.split)
		for i, left := range l.split.Left {
			f.hot[i] = above.hot[i] & (left ^ -uint64(side))
		}
		f.cover, f.inverse = above.cover*ratios[side], l.inverse
		w.walk(child, depth+1, sums[side], free)
	}
	*f = above
	kernel.Ascend(product, sums[0], sums[1], w.to.of(n.Feature)[w.from:][:w.rows], l.forks, &l.split)
}

// states returns those of the hot rows that follow the edge to a side, and of those that do not.
func states(side int) (follows, misses int) {
	return (kernel.HotLeft - side) & 3, (kernel.HotRight + side) & 3
}

func (w *quadratureWalk) inverseOf(f *pathFeature) []float64 {
	if f.inverse == nil {
		return w.rule.ones
	}
	return f.inverse
}

// innerEdge works out the factors of an edge to a split, and the credit for the sum that comes back.
func (w *quadratureWalk) innerEdge(l *level, side int, above *pathFeature, ratio float64) {
	follows, misses := states(side)
	r, z := w.rule, above.cover*ratio
	for q, before := range w.inverseOf(above) {
		t := r.t[q]
		g := z + (1-z)*t
		l.inverse[q] = 1 / g
		factor, credit := &l.factors[q], &l.forks[q].Credit[side&1]
		factor[kernel.Cold], factor[follows], factor[misses] = ratio, g*before, z*(1-t)*before
		credit[follows], credit[misses] = r.weight[q]*((1-z)/g-(1-above.cover)*before), r.missWeight[q]*before
		l.forks[q].Sum[side&1] = kernel.Choice{1, 1, 1}
	}
}

// leafEdge folds the factors of an edge, and the leaf's value, into the fork.
func (w *quadratureWalk) leafEdge(l *level, side int, above *pathFeature, ratio, value float64) {
	follows, misses := states(side)
	r, z := w.rule, above.cover*ratio
	for q, before := range w.inverseOf(above) {
		t, scaled := r.t[q], value*before
		g := z + (1-z)*t
		sum, credit := &l.forks[q].Sum[side&1], &l.forks[q].Credit[side&1]
		sum[kernel.Cold], sum[follows], sum[misses] = value*ratio, g*scaled, z*(1-t)*scaled
		credit[follows], credit[misses] = r.weight[q]*scaled*(1-z-(1-above.cover)*before*g), -r.weight[q]*z*scaled*before
	}
}
