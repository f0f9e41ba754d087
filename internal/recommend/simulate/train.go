package simulate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// Training goes in rounds: play whole sessions, work out a target for each step,
// and fit the network to those. The network stands still while targets are made,
// so it needs no second copy, and each step is valued once, when it is played.
const (
	roundSteps = 512
	epochs     = 2
	// The learning rate falls from firstRate to nothing.
	firstRate = 3e-3
	// Exploration falls from always to lastExplore, over this share of the steps.
	lastExplore, exploringShare = 0.05, 0.3
)

// experience holds the steps of a round.
type experience struct {
	inputs                   []float32
	reward, predicted, state []float64
	targets                  []float64
}

// close makes the targets of the session that has just ended. Each is the reward, the next state's value,
// and a share of the next step's error. That error is measured from the value of what the user
// really took, so neither their choice nor exploration adds noise to it.
func (e *experience) close(discount, trace float64) {
	first := len(e.targets)
	e.targets = append(e.targets, e.reward[first:]...)
	for t := len(e.targets) - 2; t >= first; t-- {
		e.targets[t] += discount * (e.state[t+1] + trace*(e.targets[t+1]-e.predicted[t+1]))
	}
}

// fit moves the network toward the targets, and forgets them.
func (e *experience) fit(n *valueNetwork, rng *rand.Rand, rate float64) {
	if n.spread == 0 {
		n.mean, n.spread = standardUnits(e.targets)
	}
	var inputs []float32
	for range epochs {
		for batch := range slices.Chunk(rng.Perm(len(e.targets)), batchRows) {
			inputs = inputs[:0]
			for _, t := range batch {
				inputs = append(inputs, e.inputs[t*n.width:][:n.width]...)
			}
			delta := n.Forward(inputs)
			for i, t := range batch {
				delta[i] = (delta[i] - float32((e.targets[t]-n.mean)/n.spread)) / batchRows
			}
			n.descend(delta, rate)
		}
	}
	*e = experience{inputs: e.inputs[:0], reward: e.reward[:0], predicted: e.predicted[:0], state: e.state[:0], targets: e.targets[:0]}
}

// standardUnits returns the mean of x and its standard deviation, or 1 if it has none.
func standardUnits(x []float64) (mean, spread float64) {
	for _, v := range x {
		mean += v / float64(len(x))
	}
	for _, v := range x {
		spread += (v - mean) * (v - mean) / float64(len(x))
	}
	if spread < 1e-12 {
		return mean, 1
	}
	return mean, math.Sqrt(spread)
}

// train plays about so many steps, with the goals in turn. It reports each session as it ends.
func train(ctx context.Context, env Environment, d Description, a agent, visit Visit, steps int, ended func(goal, step int, total float64)) error {
	goals, rng := uint64(len(d.Goals)), visit.random(ofTraining)
	var e experience
	for step := 0; step < steps && ctx.Err() == nil; {
		progress, trace := float64(step)/float64(steps), d.Trace
		if step == 0 {
			trace = 1 // there are no values yet, and whole returns give the network its units
		}
		for ; len(e.targets) < roundSteps; visit.User++ {
			visit.Goal = int(visit.User % goals)
			s, total := env.Start(visit), 0.0
			for done := false; !done; step++ {
				shown := slate.Mixture{Planned: a.plan(s), Candidates: Candidates, Explore: max(lastExplore, 1-progress/exploringShare)}.Draw(rng)
				pick, reward, last := s.Step(shown)
				input, predicted, state := a.recall(shown, pick)
				e.inputs, e.reward = append(e.inputs, input...), append(e.reward, reward)
				e.predicted, e.state = append(e.predicted, predicted), append(e.state, state)
				total, done = total+reward, last
			}
			e.close(d.Discount, trace)
			ended(visit.Goal, step, total)
		}
		rate := firstRate * (1 - progress)
		e.fit(a.values(), rng, rate)
		a.digest(rate)
	}
	return ctx.Err()
}
