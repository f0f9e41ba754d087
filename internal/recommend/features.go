package recommend

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/educe-ilp/educe/internal/explain"
)

// The features of an item. Those of no click are all zero.
const (
	anyItem = iota
	fidelity
	stability
	brevity
	speed
	brief
	// firstPlace and lastPlace soak up the pull of a place on the page, so that it is not taken for a taste.
	firstPlace
	lastPlace
	firstForm
	featureCount = firstForm + len(explain.Forms)
)

func featureNames() []string {
	names := []string{"any", "fidelity", "stability", "brevity", "speed", "brief", "first", "last"}
	for _, form := range explain.Forms {
		names = append(names, string(form))
	}
	return names
}

// vector has a number for each feature.
type vector [featureCount]float64

func (v *vector) dot(w *vector) float64 { return floats.Dot(v[:], w[:]) }

func (v *vector) addScaled(scale float64, w *vector) { floats.AddScaled(v[:], scale, w[:]) }

// Qualities count from these, which also stand in where none were measured.
const (
	typicalShare = 0.9
	typicalSize  = 5
	typicalCost  = 1000
)

func typicalItem(form explain.Form) Item {
	return Item{Form: form, Fidelity: typicalShare, Stability: typicalShare, Size: typicalSize, Cost: typicalCost}
}

func isAttribution(form explain.Form) bool { return form == explain.AsSHAP || form == explain.AsLIME }

func formFeature(form explain.Form) int { return firstForm + slices.Index(explain.Forms[:], form) }

func (it Item) features() vector {
	v := vector{anyItem: 1, fidelity: it.Fidelity - typicalShare, stability: it.Stability - typicalShare, brevity: it.brevity() - 0.5, speed: it.speed() - 0.5}
	v[formFeature(it.Form)] = 1
	if it.Brief {
		v[brief] = 0.5
	} else if isAttribution(it.Form) {
		v[brief] = -0.5
	}
	return v
}

// weights is a linear model for each goal.
type weights [goalCount]vector

// prior is a Gaussian belief about a change to some weights. The change is the sum of
// a part that all goals share and a part for each, so what is seen under one goal informs the others.
// Each part of each feature has this standard deviation.
type prior struct{ shared, own vector }

// quadratic is a log likelihood to second order, about some weights, for each goal.
type quadratic [goalCount]struct {
	slope     vector
	curvature [featureCount]vector
}

// addOuter adds scale·x·xᵀ to a goal's curvature.
func (q *quadratic) addOuter(g Goal, scale float64, x *vector) {
	for i, value := range x {
		if value != 0 {
			q[g].curvature[i].addScaled(scale*value, x)
		}
	}
}

// peak returns the change to the weights that is likeliest under p and q, where q was taken at the change at.
func (p *prior) peak(q *quadratic, at *weights) weights {
	const n = int(goalCount) * featureCount
	system, right := mat.NewSymDense(n, nil), mat.NewDense(n, 1, nil)
	for g := range q {
		for i := range featureCount {
			row := g*featureCount + i
			right.Set(row, 0, q[g].slope[i]+q[g].curvature[i].dot(&at[g]))
			for j := i; j < featureCount; j++ {
				system.SetSym(row, g*featureCount+j, q[g].curvature[i][j])
			}
			// A feature's covariance over the goals is own·I + shared·11ᵀ. This is its inverse.
			own, shared := p.own[i]*p.own[i], p.shared[i]*p.shared[i]
			across := -shared / (own * (own + float64(goalCount)*shared))
			system.SetSym(row, row, system.At(row, row)+1/own+across)
			for h := g + 1; h < len(q); h++ {
				system.SetSym(row, h*featureCount+i, across)
			}
		}
	}
	factors, _ := lapack64.Potrf(system.RawSymmetric()) // the prior makes it positive definite
	lapack64.Potrs(factors, right.RawMatrix())
	var change weights
	for g := range change {
		copy(change[g][:], right.RawMatrix().Data[g*featureCount:])
	}
	return change
}

func (w weights) plus(change *weights) weights {
	for g := range w {
		w[g].addScaled(1, &change[g])
	}
	return w
}
