package recommend

import (
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// discount is γ, the weight of the next offer's value.
const discount = 0.9

// Effect is a form's measured gain in the share of right answers, over no explanation, with its standard error.
type Effect struct {
	Form         explain.Form
	Gain, Spread float64
}

// A pick earns 1, and rewardPerGain times its form's gain: so a form that costs ten points of right answers
// earns no more than no pick. A gain counts for less as its error nears typicalGain.
const rewardPerGain, typicalGain = 10, 0.1

// rewardOf pools the effects of each form, each by its precision.
func rewardOf(effects []Effect) vector {
	const leastSpread = 1e-4
	var sum, precision vector
	for _, e := range effects {
		i, variance := formFeature(e.Form), max(e.Spread*e.Spread, leastSpread*leastSpread)
		sum[i] += e.Gain / variance
		precision[i] += 1 / variance
	}
	reward := vector{anyItem: 1}
	for i := firstForm; i < featureCount; i++ {
		reward[i] = rewardPerGain * sum[i] / (precision[i] + 1/(typicalGain*typicalGain))
	}
	return reward
}

// Train fits a policy to the answered offers of some sessions: the choice model by
// conditional logit, then the long-run value of each pick by SARSA. With few offers it stays near the Default.
func Train(sessions [][]Offer, effects []Effect) *Policy {
	p := Default()
	p.reward = rewardOf(effects)
	var outcomes []outcome
	var continued []bool // whether the next outcome is of the same session
	for _, session := range sessions {
		first := len(outcomes)
		for _, o := range session {
			if o.Answered {
				outcomes, continued = append(outcomes, newOutcome(o, 1)), append(continued, true)
				p.trained.widen(o.Time)
			}
		}
		if len(outcomes) > first {
			continued[len(outcomes)-1] = false
		}
	}
	p.appeal = fitAppeal(p.appeal, outcomes)
	p.future = p.fitFuture(outcomes, continued)
	return p
}

// CountAnswered returns how many offers Train can learn from.
func CountAnswered(sessions [][]Offer) (n int) {
	for _, session := range sessions {
		for _, o := range session {
			if o.Answered {
				n++
			}
		}
	}
	return n
}

func (s *span) widen(time int64) {
	if s.First == 0 || time < s.First {
		s.First = time
	}
	s.Last = max(s.Last, time)
}

// fitFuture is fitted SARSA. It regresses γ times the value of the next slate shown on the features
// of the pick, again and again, since that value depends on the fit. level is the future after no pick.
func (p *Policy) fitFuture(outcomes []outcome, continued []bool) (future weights) {
	// noise is about the variance of a target, which is 0 or 1/(1-γ) as the session ends or goes on.
	const rounds, noise = 60, 4
	belief := prior{own: vector(slices.Repeat([]float64{0.15}, featureCount))}
	belief.shared.addScaled(2, &belief.own)

	// Each regression is linear in these sums, so the outcomes are read once.
	var q quadratic
	var sums [goalCount]struct {
		count, continued float64
		picked, next     vector               // the features of the pick, and those expected of the next
		pickedIfMore     vector               // picked, where the session went on
		pickedByNext     [featureCount]vector // their products
	}
	var chances []float64
	for n, o := range outcomes {
		var picked, next vector
		s := &sums[o.goal]
		if o.place != slate.None {
			picked = o.shown[o.place]
			picked[firstPlace], picked[lastPlace] = 0, 0
		}
		s.count++
		s.picked.addScaled(1, &picked)
		q.addOuter(o.goal, 1.0/noise, &picked)
		if continued[n] {
			chances = outcomes[n+1].chances(chances[:0], &p.appeal)
			for i, chance := range chances {
				next.addScaled(chance, &outcomes[n+1].shown[i])
			}
			s.continued++
			s.next.addScaled(1, &next)
			s.pickedIfMore.addScaled(1, &picked)
			for i, value := range picked {
				s.pickedByNext[i].addScaled(value, &next)
			}
		}
	}
	// The level is fitted freely, which is to count the features from their means.
	for g, s := range sums {
		q.addOuter(Goal(g), -1/(noise*max(1, s.count)), &s.picked)
	}
	var level, meanTarget [goalCount]float64
	for range rounds {
		for g, s := range sums {
			worth := p.reward
			worth.addScaled(1, &future[g])
			meanTarget[g] = discount * (s.continued*level[g] + s.next.dot(&worth)) / max(1, s.count)
			for i := range featureCount {
				q[g].slope[i] = (discount*(s.pickedIfMore[i]*level[g]+s.pickedByNext[i].dot(&worth)) - s.picked[i]*meanTarget[g]) / noise
			}
		}
		future = belief.peak(&q, &weights{})
		for g, s := range sums {
			level[g] = meanTarget[g] - s.picked.dot(&future[g])/max(1, s.count)
		}
	}
	return future
}
