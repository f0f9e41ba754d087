// Package offpolicy estimates the reward that a policy would earn for each
// decision, from decisions that another policy made and logged. It gives the
// inverse-propensity, self-normalised and doubly robust estimates, with
// intervals from a bootstrap over sessions, or says why the log cannot tell.
package offpolicy

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/stats"
)

// Decision is one logged action, as the policy to be judged sees it.
type Decision struct {
	Reward float64
	// Weight is the action's probability under that policy, over its logged propensity.
	Weight float64
	// Predicted is a model's reward for the logged action, and Expected is its reward for the policy's own.
	// The model may be wrong, but must not have seen this Reward.
	Predicted, Expected float64
}

// Estimate is a mean reward with its 95% interval.
type Estimate struct {
	Value    float64    `json:"value"`
	Interval [2]float64 `json:"interval"`
}

// Report is what a log says of a policy.
type Report struct {
	Decisions int `json:"decisions"`
	Sessions  int `json:"sessions"`
	// Effective is the number of decisions of equal weight that would tell as much.
	Effective float64 `json:"effective_decisions"`
	// Enough says whether there are Estimates. If not, Reason says why.
	Enough bool   `json:"enough_data"`
	Reason string `json:"reason,omitempty"`
	*Estimates
}

// Estimates holds the logging policy's own mean reward, and three estimates of the other's.
type Estimates struct {
	Logged            Estimate `json:"logged"`
	InversePropensity Estimate `json:"inverse_propensity"`
	SelfNormalised    Estimate `json:"self_normalised"`
	DoublyRobust      Estimate `json:"doubly_robust"`
}

// A log with less than this gives no estimate.
const (
	MinSessions  = 10
	MinEffective = 30
	// Weights have a mean of 1 in the long run. One that is further from it than maxImbalance
	// shows that the log has missed much of what the policy does, however even they are.
	maxImbalance = 0.25
)

const resamples = 1000

// sums holds all that the estimates need of some decisions.
type sums struct{ count, reward, weight, weighted, robust float64 }

func (s *sums) add(t sums) {
	*s = sums{s.count + t.count, s.reward + t.reward, s.weight + t.weight, s.weighted + t.weighted, s.robust + t.robust}
}

// estimates are in the order of the fields of Estimates.
func (s sums) estimates() [4]float64 {
	return [4]float64{s.reward / s.count, s.weighted / s.count, s.weighted / max(s.weight, math.SmallestNonzeroFloat64), s.robust / s.count}
}

// Evaluate judges a policy on sessions, none of which is empty.
func Evaluate(sessions [][]Decision, seed uint64) Report {
	var all sums
	squares, bySession := 0.0, make([]sums, len(sessions))
	for i, session := range sessions {
		for _, d := range session {
			bySession[i].add(sums{1, d.Reward, d.Weight, d.Weight * d.Reward, d.Expected + d.Weight*(d.Reward-d.Predicted)})
			squares += d.Weight * d.Weight
		}
		all.add(bySession[i])
	}
	r := Report{Decisions: int(all.count), Sessions: len(sessions)}
	if squares > 0 {
		r.Effective = all.weight * all.weight / squares
	}
	switch meanWeight := all.weight / all.count; {
	case r.Sessions < MinSessions:
		r.Reason = fmt.Sprintf("an interval needs %d sessions, and the log has %d", MinSessions, r.Sessions)
	case r.Effective < MinEffective:
		r.Reason = fmt.Sprintf("the log seldom shows what this policy would: its %d decisions count as %.0f, and %d are needed", r.Decisions, math.Floor(r.Effective), MinEffective)
	case math.Abs(meanWeight-1) > maxImbalance:
		r.Reason = fmt.Sprintf("the log does not cover what this policy would show: the weights have a mean of %.2f, where 1 is due", meanWeight)
	default:
		r.Enough, r.Estimates = true, bootstrap(all, bySession, seed)
	}
	return r
}

func bootstrap(all sums, bySession []sums, seed uint64) *Estimates {
	rng := rand.New(rand.NewPCG(seed, 0))
	var draws [4][resamples]float64
	for n := range resamples {
		var drawn sums
		for range bySession {
			drawn.add(bySession[rng.IntN(len(bySession))])
		}
		for i, value := range drawn.estimates() {
			draws[i][n] = value
		}
	}
	var e [4]Estimate
	const tail = resamples * stats.Alpha / 2
	for i, value := range all.estimates() {
		slices.Sort(draws[i][:])
		e[i] = Estimate{value, [2]float64{draws[i][tail-1], draws[i][resamples-tail]}}
	}
	return &Estimates{e[0], e[1], e[2], e[3]}
}
