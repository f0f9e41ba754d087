package recommend

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// outcome is an answered offer, ready to be fitted.
type outcome struct {
	goal   Goal
	shown  []vector
	place  int // of the pick in shown, or slate.None
	weight float64
}

func newOutcome(o Offer, weight float64) outcome {
	out := outcome{goal: o.Goal, shown: make([]vector, len(o.Shown)), place: slate.None, weight: weight}
	for place, i := range o.Shown {
		if out.shown[place] = o.Items[i].features(); i == o.Pick {
			out.place = place
		}
	}
	if len(o.Shown) > 1 && !o.Unordered {
		out.shown[0][firstPlace], out.shown[len(o.Shown)-1][lastPlace] = 1, 1
	}
	return out
}

// chances appends to dst the probability that each item shown is the pick.
func (o *outcome) chances(dst []float64, appeal *weights) []float64 {
	total := 1.0
	for i := range o.shown {
		dst = append(dst, appealOf(&appeal[o.goal], &o.shown[i]))
		total += dst[i]
	}
	floats.Scale(1/total, dst)
	return dst
}

// appealOf stays finite whatever the weights in a policy's file.
func appealOf(w, features *vector) float64 { return math.Exp(max(-50, min(50, w.dot(features)))) }

// tastes is how far people are expected to differ from a policy. Tastes in form differ most.
func tastes() prior {
	p := prior{own: vector{anyItem: 0.4, fidelity: 2, stability: 2, brevity: 1.5, speed: 0.5, brief: 2.2, firstPlace: 0.15, lastPlace: 0.15}}
	for i := firstForm; i < featureCount; i++ {
		p.own[i] = 1.5
	}
	p.shared.addScaled(0.7, &p.own)
	return p
}

// fitAppeal returns the conditional logit that is likeliest given the outcomes, for a prior about start.
// It uses Newton's method.
func fitAppeal(start weights, outcomes []outcome) weights {
	const maxRounds, tolerance, longestStep = 100, 1e-3, 2
	belief := tastes()
	var change weights
	var chances []float64
	for round := 0; round < maxRounds && len(outcomes) > 0; round++ {
		var q quadratic
		appeal := start.plus(&change)
		for n := range outcomes {
			o := &outcomes[n]
			var mean vector
			chances = o.chances(chances[:0], &appeal)
			for i, p := range chances {
				mean.addScaled(p, &o.shown[i])
				q.addOuter(o.goal, o.weight*p, &o.shown[i])
			}
			q.addOuter(o.goal, -o.weight, &mean)
			q[o.goal].slope.addScaled(-o.weight, &mean)
			if o.place != slate.None {
				q[o.goal].slope.addScaled(o.weight, &o.shown[o.place])
			}
		}
		step, length := belief.peak(&q, &change), 0.0
		for g := range step {
			step[g].addScaled(-1, &change[g])
			length = max(length, floats.Norm(step[g][:], math.Inf(1)))
		}
		// Far from the peak a whole step can overshoot, and go on doing so; a shrinking limit ends that.
		scale := min(1, longestStep/(1+float64(round)/10)/length)
		for g := range step {
			change[g].addScaled(scale, &step[g])
		}
		if length < tolerance {
			break
		}
	}
	return start.plus(&change)
}
