package recommend

import (
	"slices"

	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/recommend/offpolicy"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// Judging says how to Evaluate.
type Judging struct {
	// Policy is the one to judge. If it is nil, Train is judged: half of the sessions are held out from it, then the other half.
	Policy *Policy
	// Ordered matches slates in their order. That assumes nothing of people, but takes several times the data.
	Ordered bool
	Seed    uint64
	Threads int
}

// blockOffers is the most offers that are resampled together. A longer session counts as several.
const blockOffers = 20

// Evaluate estimates the reward for each offer that a policy would have earned in these logged sessions,
// as adapted to each person's choices so far. An offer that was not answered earned nothing.
// One whose slate was certain, among several, says nothing of the others and is left out, as is one with no propensity.
// seen counts the offers that j.Policy was trained on, which flatter it.
func Evaluate(sessions [][]Offer, j Judging) (report offpolicy.Report, seen int) {
	var blocks [][]Offer
	history, answered := map[string][]Offer{}, map[int64]int{} // by person, and how much of it came before each offer
	var all []Offer
	for _, session := range sessions {
		all = append(all, session...)
		blocks = slices.AppendSeq(blocks, slices.Chunk(session, blockOffers))
	}
	slices.SortFunc(all, func(a, b Offer) int { return int(a.ID - b.ID) })
	answerRate := 0.0
	for _, o := range all {
		if answered[o.ID] = len(history[o.Person]); o.Answered {
			history[o.Person] = append(history[o.Person], o)
			answerRate += 1 / float64(len(all))
			if j.Policy != nil && j.Policy.trained.First <= o.Time && o.Time <= j.Policy.trained.Last {
				seen++
			}
		}
	}
	policies := [2]*Policy{j.Policy, j.Policy}
	if j.Policy == nil {
		var halves [2][][]Offer
		for i, block := range blocks {
			halves[i%2] = append(halves[i%2], block)
		}
		policies = [2]*Policy{Train(halves[1], nil), Train(halves[0], nil)}
	}
	decisions := make([][]offpolicy.Decision, len(blocks))
	parallel.For(j.Threads, len(blocks), func(_, i int) {
		for _, o := range blocks[i] {
			if o.Propensity > 0 && (o.Explore > 0 || len(o.Items) == 1 || len(o.Items) == len(o.Shown) && !j.Ordered) {
				p := policies[i%2].For(history[o.Person][:answered[o.ID]])
				decisions[i] = append(decisions[i], p.judge(o, answerRate, j.Ordered))
			}
		}
	})
	return offpolicy.Evaluate(slices.DeleteFunc(decisions, func(d []offpolicy.Decision) bool { return d == nil }), j.Seed), seen
}

// judge sets a logged offer beside p's own. The model of rewards is p's choice model.
func (p *Policy) judge(o Offer, answerRate float64, ordered bool) offpolicy.Decision {
	own, rewards := slate.Mixture{Planned: p.Plan(o.Goal, o.Items, len(o.Shown)), Candidates: len(o.Items)}, p.score(o.Goal, o.Items)
	for i, it := range o.Items {
		x := it.features()
		rewards.Worth[i] = p.reward.dot(&x)
	}
	d := offpolicy.Decision{Weight: own.SetPropensity(o.Shown) / o.SetPropensity,
		Predicted: answerRate * rewards.Value(o.Shown), Expected: answerRate * rewards.Value(own.Planned)}
	if ordered {
		d.Weight = own.Propensity(o.Shown) / o.Propensity
	}
	if o.Answered && o.Pick != slate.None {
		d.Reward = rewards.Worth[o.Pick]
	}
	return d
}
