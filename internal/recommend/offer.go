package recommend

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// DefaultExplore is the usual share of slates that are drawn at random, so that other policies can be judged on the log.
const DefaultExplore = 0.1

// Recommender makes offers for one model, and logs them. All that it knows of a person is in the log,
// so it carries on after a restart. Goroutines may share it.
type Recommender struct {
	Policy *Policy
	Log    *Log
	// Model is the model's Fingerprint.
	Model string
	// Explore is the chance that a slate is drawn at random from the faithful candidates. A person's first never is.
	Explore float64
	Seed    uint64
}

// Adapted returns the policy as adapted to a person, and how many of their choices count.
func (r *Recommender) Adapted(person string) (*Policy, int, error) {
	history, err := r.Log.History(person)
	return r.Policy.For(history), len(history), err
}

// Offer chooses a slate from items, which are faithful and at least one, and logs it.
// Asked the same again before an answer, it returns the same offer.
func (r *Recommender) Offer(person string, g Goal, row int, items []Item) (Offer, error) {
	o := Offer{Time: time.Now().UnixMilli(), Person: person, Goal: g, Model: r.Model, Policy: Fingerprint(r.Policy), Row: row, Items: items}
	before, err := r.Log.read("WHERE person = ? ORDER BY id DESC LIMIT 1", person)
	if err != nil {
		return o, err
	}
	var last Offer
	if len(before) > 0 {
		last = before[0]
	}
	if !last.Answered && last.Row == row && last.Goal == g && last.Model == o.Model && last.Policy == o.Policy && slices.Equal(last.Items, items) {
		return last, nil
	}
	policy, choices, err := r.Adapted(person)
	if err != nil {
		return o, err
	}
	if choices > 0 {
		o.Explore = r.Explore
	}
	// No two offers follow the same one, so each has a draw of its own.
	rng := rand.New(rand.NewPCG(r.Seed, uint64(last.ID)))
	m := slate.Mixture{Planned: policy.Plan(g, items, SlateSize), Candidates: len(items), Explore: o.Explore}
	o.Shown = m.Draw(rng)
	o.Propensity, o.SetPropensity = m.Propensity(o.Shown), m.SetPropensity(o.Shown)
	err = r.Log.add(&o)
	return o, err
}
