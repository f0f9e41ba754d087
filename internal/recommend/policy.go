package recommend

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// SlateSize is the most explanations that are offered at once.
const SlateSize = 3

// Policy ranks explanations for each goal. It does not change, so goroutines may share it.
type Policy struct {
	// appeal gives the log of the odds that an item is picked rather than none.
	appeal weights
	// reward gives what a pick earns, and future what it adds to the rest of the session, beside no pick.
	reward vector
	future weights
	// trained says which offers it was fitted to, if they came from a log.
	trained span
	// history is that of the person to whom it is adapted, if any.
	history []Offer
}

// Default returns the policy that has seen no choices. It ranks by measured quality: all goals
// want fidelity first; to justify also wants stability, to learn wants brevity, and to debug wants every detail.
// A slight lean toward the forms that answer each goal's question settles near ties.
func Default() *Policy {
	p := &Policy{reward: vector{anyItem: 1}, appeal: weights{
		Justify: {fidelity: 5, stability: 3, brevity: 0.5, speed: 0.2},
		Debug:   {fidelity: 6, stability: 2, brevity: -1, speed: 0.2},
		Learn:   {fidelity: 4, stability: 2, brevity: 2, speed: 0.2},
	}}
	for g, leans := range [goalCount]map[explain.Form]float64{
		Justify: {explain.AsProof: 1.2, explain.AsSHAP: 0.6, explain.AsContrast: 0.05},
		Debug:   {explain.AsSHAP: 0.6, explain.AsContrast: 0.6, explain.AsProof: 0.3},
		Learn:   {explain.AsRules: 1.2, explain.AsProof: 0.2},
	} {
		for form, lean := range leans {
			p.appeal[g][formFeature(form)] = lean
		}
	}
	return p
}

// A person's choices fade, so that a change of taste shows as soon as a first taste does.
const (
	// memory is how many of a person's last choices count.
	memory = 40
	// fading is the weight of a choice beside that of the next.
	fading = 0.85
)

// For returns p as adapted to one person, given their answered offers, oldest first.
func (p *Policy) For(history []Offer) *Policy {
	history = history[max(0, len(history)-memory):]
	var outcomes []outcome
	weight := [goalCount]float64{1, 1, 1}
	for _, o := range slices.Backward(history) {
		outcomes = append(outcomes, newOutcome(o, weight[o.Goal]))
		weight[o.Goal] *= fading
	}
	adapted := *p
	adapted.appeal, adapted.history = fitAppeal(p.appeal, outcomes), history
	return &adapted
}

func (p *Policy) score(g Goal, items []Item) slate.Items {
	scored := slate.Items{Appeal: make([]float64, len(items)), Worth: make([]float64, len(items))}
	for i, it := range items {
		x := it.features()
		scored.Appeal[i], scored.Worth[i] = appealOf(&p.appeal[g], &x), p.reward.dot(&x)+p.future[g].dot(&x)
	}
	return scored
}

// Plan returns the indexes of the k items to offer, or of all if there are fewer, best first.
// It is the exact slate among the best item of each form, unless there are too few forms to fill it.
// In a slate of several, the last place may then go to a followUp.
func (p *Policy) Plan(g Goal, items []Item, k int) []int {
	scored := p.score(g, items)
	alone := func(i int) float64 { return scored.Value([]int{i}) }
	var pool, repeats []int
	ranked := slate.Largest(len(items), len(items), alone)
	for _, i := range ranked {
		if slices.ContainsFunc(pool, func(j int) bool { return items[j].Form == items[i].Form }) {
			repeats = append(repeats, i)
		} else {
			pool = append(pool, i)
		}
	}
	pool = append(pool, repeats[:max(0, min(k-len(pool), len(repeats)))]...)
	var pooled slate.Items
	for _, i := range pool {
		pooled.Appeal, pooled.Worth = append(pooled.Appeal, scored.Appeal[i]), append(pooled.Worth, scored.Worth[i])
	}
	planned := slate.Exact(pooled, k)
	slices.Sort(planned)
	for place, i := range planned {
		planned[place] = pool[i]
	}
	if i := p.followUp(g, items, ranked); i != slate.None && k > 1 && !slices.Contains(planned, i) {
		planned[k-1] = i
	}
	return planned
}

// followUp returns the item that the person's last answer under this goal calls for, or slate.None.
// After a pick that is one of the same kind. After no pick it is the kind that has gone unshown
// for longest: appeal alone would never try a kind that the policy thinks little of.
func (p *Policy) followUp(g Goal, items []Item, ranked []int) int {
	unshown, isLast := slices.Clone(ranked), true
	for _, o := range slices.Backward(p.history) {
		if o.Goal != g {
			continue
		} else if isLast && o.Pick != slate.None {
			return slices.IndexFunc(items, o.Items[o.Pick].sameKind)
		}
		isLast = false
		for _, shown := range o.Shown {
			if len(unshown) > 1 {
				unshown = slices.DeleteFunc(unshown, func(i int) bool { return items[i].sameKind(o.Items[shown]) })
			}
		}
	}
	if isLast || len(unshown) == 0 {
		return slate.None
	}
	return unshown[0]
}

// Liking is what a form of typical quality is worth when it is offered alone, as a share of the sum for several forms.
type Liking struct {
	Form  explain.Form `json:"form"`
	Share float64      `json:"share"`
}

// Likings returns the Liking under a goal for each form among items, greatest first.
func (p *Policy) Likings(g Goal, items []Item) []Liking {
	const leastWorth = 1e-6
	var likings []Liking
	total := 0.0
	for _, form := range explain.Forms {
		if slices.ContainsFunc(items, func(it Item) bool { return it.Form == form }) {
			likings = append(likings, Liking{form, max(leastWorth, p.score(g, []Item{typicalItem(form)}).Value([]int{0}))})
			total += likings[len(likings)-1].Share
		}
	}
	for i := range likings {
		likings[i].Share /= total
	}
	slices.SortStableFunc(likings, func(a, b Liking) int { return cmp.Compare(b.Share, a.Share) })
	return likings
}

// Goals lists the goals.
func Goals() []Goal { return []Goal{Justify, Debug, Learn} }

// Typical returns an item of each form, all of the same quality.
func Typical() []Item {
	var items []Item
	for _, form := range explain.Forms {
		items = append(items, typicalItem(form))
	}
	return items
}
