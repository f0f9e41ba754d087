package session

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
)

// step is one screen of a person's way through a study: a block's opening page, an item, or the feedback on one.
type step struct {
	block    *design.Block
	item     *design.Item // nil on an opening page
	feedback bool
	// number counts the block's items from 1.
	number int
}

func (s step) asks() bool { return s.item != nil && !s.feedback }

// limit returns the time allowed, or 0.
func (s step) limit() time.Duration {
	if s.feedback {
		return time.Duration(s.block.FeedbackSeconds) * time.Second
	} else if s.item != nil {
		return time.Duration(s.block.Seconds) * time.Second
	}
	return 0
}

// planOf lays out the steps of the person with this number. It depends on nothing but its arguments, so it is never stored.
func planOf(d *design.Study, arm design.Arm, person int) []step {
	var plan []step
	for _, b := range d.BlocksOf(arm) {
		if b.Text != "" || b.Picture != "" || b.Practice || b.Explanations[arm.Explanation] != nil {
			plan = append(plan, step{block: b})
		}
		items := make([]*design.Item, len(b.Items))
		for i := range items {
			items[i] = &b.Items[i]
		}
		if b.Shuffle {
			// Sorting by a hash gives the same order under any release of Go.
			keys := make(map[*design.Item][sha256.Size]byte, len(items))
			for _, item := range items {
				keys[item] = sha256.Sum256(fmt.Append(nil, d.Seed, person, item.ID))
			}
			slices.SortFunc(items, func(a, b *design.Item) int {
				x, y := keys[a], keys[b]
				return slices.Compare(x[:], y[:])
			})
		}
		for i, item := range items {
			plan = append(plan, step{b, item, false, i + 1})
			if b.Phase == record.Train && !item.Attention {
				plan = append(plan, step{b, item, true, i + 1})
			}
		}
	}
	return plan
}

// chooseArm picks at random among the arms that hold the fewest places. While nobody
// leaves, that is randomisation in permuted blocks; a place that is given up is filled next.
func chooseArm(places []int, seed uint64, person int) int {
	order := rand.New(rand.NewPCG(seed, uint64(person))).Perm(len(places))
	return slices.MinFunc(order, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
}
