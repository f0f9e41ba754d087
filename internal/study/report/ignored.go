package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/record"
)

// Condition is how one arm fared on the post-test items that probe one condition of a rule.
type Condition struct {
	Concept   string `json:"concept"`
	Condition string `json:"condition"`
	Arm       string `json:"arm"`
	Probes    int    `json:"probes"`
	Broke     int    `json:"broke"`
	// Ignoring counts the arm's Learners.
	Ignoring int `json:"ignoring"`
}

// Learner is someone who seems to ignore a condition. They broke it at least twice, on more than
// half of the items that probe it. On two or more other items they were mostly right, so they are not just guessing.
// Where nearly every item probes it, those that probe another condition too count as other items, and as right if they broke no other.
type Learner struct {
	Participant string `json:"participant"`
	Arm         string `json:"arm"`
	Concept     string `json:"concept"`
	Ignores     string `json:"ignores"`
	Probes      int    `json:"probes"`
	Broke       int    `json:"broke"`
	Others      int    `json:"other_items"`
	OthersRight int    `json:"other_items_right"`
	// P tests that they break the condition no more often than they err on the other items (Fisher's test).
	P stats.Number `json:"p"`
}

// mostly is the share of the other items that a Learner must get right.
const mostly = 2.0 / 3

func (r *Report) findIgnored() {
	type key struct{ concept, condition, arm string }
	inOrder := func(a, b key) int {
		return cmp.Or(cmp.Compare(a.concept, b.concept), cmp.Compare(a.condition, b.condition), cmp.Compare(a.arm, b.arm))
	}
	type tally struct{ items, right, broke, shared, sharedRight int }
	totals := map[key]Condition{}
	for p := range r.kept {
		if !p.probed {
			continue
		}
		tallies := map[key]tally{} // the empty condition stands for all of a concept's items
		for _, response := range p.Responses {
			if response.Phase != record.Post || math.IsNaN(response.Score) {
				continue
			}
			for _, condition := range append([]string{""}, response.Probes...) {
				k := key{response.Concept, condition, p.Arm}
				t, broke := tallies[k], count(slices.Contains(response.Broke, condition))
				t.items, t.right, t.broke = t.items+1, t.right+count(response.Score == 1), t.broke+broke
				if len(response.Probes) > 1 {
					t.shared, t.sharedRight = t.shared+1, t.sharedRight+count(response.Score == 1 || broke == 1 && len(response.Broke) == 1)
				}
				tallies[k] = t
			}
		}
		for _, k := range slices.SortedFunc(maps.Keys(tallies), inOrder) {
			if k.condition == "" {
				continue
			}
			t, all, total := tallies[k], tallies[key{k.concept, "", k.arm}], totals[k]
			l := Learner{p.ID, p.Arm, k.concept, k.condition, t.items, t.broke, all.items - t.items, all.right - t.right, 0}
			if l.Others < 2 {
				l.Others, l.OthersRight = l.Others+t.shared, l.OthersRight+t.sharedRight
			}
			ignores := l.Broke >= 2 && l.Others >= 2 && 2*l.Broke > l.Probes && share(l.OthersRight, l.Others) >= stats.Number(mostly)
			if ignores {
				l.P = stats.Number(stats.SameShares([]int{l.Broke, l.Others - l.OthersRight}, []int{l.Probes, l.Others}))
				r.Learners = append(r.Learners, l)
			}
			totals[k] = Condition{k.concept, k.condition, k.arm, total.Probes + t.items, total.Broke + t.broke, total.Ignoring + count(ignores)}
		}
	}
	slices.SortStableFunc(r.Learners, func(a, b Learner) int { return cmp.Compare(a.P, b.P) })
	for _, k := range slices.SortedFunc(maps.Keys(totals), inOrder) {
		r.Conditions = append(r.Conditions, totals[k])
	}
}

func count(so bool) int {
	if so {
		return 1
	}
	return 0
}
