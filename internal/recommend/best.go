package recommend

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// Best returns the faithful explanation that makes the best slate of one, or nil if there is none. Forms take
// very different times, so it calls compute only for those that could still win, whatever their qualities.
// A form that fails is passed over; its error is returned if no other gives an explanation.
func (p *Policy) Best(g Goal, forms []explain.Form, compute func(explain.Form) (*explain.Explanation, error)) (best *explain.Explanation, err error) {
	bestValue := math.Inf(-1)
	ceiling := func(i int) float64 { return p.ceiling(g, forms[i]) }
	for _, i := range slate.Largest(len(forms), len(forms), ceiling) {
		if ceiling(i) <= bestValue {
			break
		}
		e, failure := compute(forms[i])
		if err = cmp.Or(err, failure); failure != nil {
			continue
		}
		offered, items, _ := Faithful([]*explain.Explanation{e})
		scored := p.score(g, items)
		for n, c := range offered {
			if value := scored.Value([]int{n}); value > bestValue {
				best, bestValue = c.Explanation, value
			}
		}
	}
	if best != nil {
		return best, nil
	}
	return nil, err
}

// ceiling bounds the value of a slate that holds just one faithful item of a form. Log appeal
// and worth are linear in features that each rise or fall with one quality, so their extremes are at the corners.
func (p *Policy) ceiling(g Goal, form explain.Form) float64 {
	var corners []Item
	for corner := range 1 << 5 {
		either := func(bit int, low, high float64) float64 { return low + float64(corner>>bit&1)*(high-low) }
		corners = append(corners, Item{Form: form, Brief: corner&1 == 1 && isAttribution(form), Fidelity: either(1, FidelityFloor, 1),
			Stability: either(2, 0, 1), Size: int(either(3, 0, math.MaxInt32)), Cost: int64(either(4, 0, dearest))})
	}
	scored := p.score(g, corners)
	appeal := slices.Max(scored.Appeal)
	return max(0, slices.Max(scored.Worth)) * appeal / (1 + appeal)
}
