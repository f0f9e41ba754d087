package shap

// The integral of quadrature.go for one row, as a page or a command asks for it. A block pays for every state
// that a row could be in at an edge. One row is in just one, and most edges lie below a split that it has
// missed, where the feature is cold: such an edge only scales the product, and earns no credit.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/forest"
)

// singleFeature is pathFeature for one row.
type singleFeature struct {
	cold    bool
	cover   float64
	inverse []float64
}

type singleWalk struct {
	output   int
	features []singleFeature
	// scratch has, for each depth, a product, a sum and an inverse at each point.
	scratch []float64

	*plan
	x  forest.Rows
	to credits
}

func newSingleWalk(s *Trees) *singleWalk {
	return &singleWalk{output: s.output, features: slices.Repeat([]singleFeature{{cover: 1}}, len(s.ensemble.Schema))}
}

func (w *singleWalk) credit(p *plan, x forest.Rows, to credits) {
	points := len(p.rule.t)
	w.plan, w.x, w.to, w.scratch = p, x, to, resized(w.scratch, 3*points*(p.depth+1))
	w.walk(&p.Nodes[0], w.scratch[points:], p.rule.ones, 1, w.scratch[:points])
}

// walk is given the probability of reaching a split, as scale × product. It credits the splits
// from there down, and adds to sum, for each leaf below, its probability × its value.
func (w *singleWalk) walk(n *forest.Node, scratch, product []float64, scale float64, sum []float64) {
	f, ratios, points := &w.features[n.Feature], w.ratios(n), len(product)
	sum = sum[:points]
	if f.cold {
		for side, ratio := range ratios {
			if child := &w.Nodes[int(n.Left)+side]; !child.IsLeaf() {
				w.walk(child, scratch, product, scale*ratio, sum)
			} else if value := scale * ratio * w.Value(child, w.output); value != 0 {
				for q, p := range product {
					sum[q] += value * p
				}
			}
		}
		return
	}
	above, before, left := *f, w.rule.ones, w.GoesLeft(n, w.x.Columns[n.Feature][0])
	if above.inverse != nil {
		before = above.inverse
	}
	t, weight, missWeight := w.rule.t[:points], w.rule.weight[:points], w.rule.missWeight[:points]
	next, below, inverse := scratch[:points], scratch[points:][:points], scratch[2*points:][:points]
	before = before[:points]
	credit := 0.0
	for side, ratio := range ratios {
		child, z, follows := &w.Nodes[int(n.Left)+side], above.cover*ratio, left == (side == 0)
		switch {
		case child.IsLeaf():
			value := scale * w.Value(child, w.output)
			for q := 0; q < points && value != 0; q++ {
				if reach := value * product[q] * before[q]; follows {
					g := z + (1-z)*t[q]
					sum[q] += reach * g
					credit += weight[q] * reach * (1 - z - (1-above.cover)*before[q]*g)
				} else {
					sum[q] += reach * z * (1 - t[q])
					credit -= weight[q] * reach * z * before[q]
				}
			}
		case follows:
			for q, p := range product {
				g := z + (1-z)*t[q]
				next[q], below[q], inverse[q] = p*g*before[q], 0, 1/g
			}
			f.cover, f.inverse = z, inverse
			w.walk(child, scratch[3*points:], next, scale, below)
			for q, s := range below {
				sum[q] += s
				credit += s * weight[q] * ((1-z)*inverse[q] - (1-above.cover)*before[q])
			}
		default:
			for q, p := range product {
				next[q], below[q] = p*(1-t[q])*before[q], 0
			}
			f.cold = true
			w.walk(child, scratch[3*points:], next, scale*z, below)
			for q, s := range below {
				sum[q] += s
				credit += s * missWeight[q] * before[q]
			}
		}
		*f = above
	}
	w.to.of(n.Feature)[0] += credit
}
