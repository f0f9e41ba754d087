package compose

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/study/design"
)

// candidate is an item that a study could use. It has one right answer.
type candidate struct {
	design.Item
	// misfit means that the model's answer is not the key.
	misfit bool
	// rule is the one that decides it, and effort the work of deciding.
	rule   int
	effort float64
	// index is its place in the examples or rows that it came from.
	index int
}

// stratum is the same for items that one rule decides, and that are near misses in the same way.
func (c *candidate) stratum() string { return fmt.Sprint(c.rule, c.Traps) }

// trap notes the answer of someone who ignores a condition, numbered from 0, if that answer is wrong.
func (c *candidate) trap(condition int, answer string) {
	if c.misfit || slices.Contains(c.Key, answer) || slices.Contains(c.Traps[condition+1], answer) {
		return
	} else if c.Traps == nil {
		c.Traps = map[int]design.List{}
	}
	c.Traps[condition+1] = append(c.Traps[condition+1], answer)
}

// triple is three items of like difficulty.
type triple struct{ pre, train, post *candidate }

func byEffort(a, b *candidate) int { return cmp.Compare(a.effort, b.effort) }

// deal picks as many triples for each answer as for any other, so that guessing gains nothing. The easiest come first.
func (m *maker) deal(t topic) ([]triple, error) {
	byKey := map[string][]*candidate{}
	shuffle(m.random, t.pool)
	for _, c := range t.pool {
		byKey[c.Key[0]] = append(byKey[c.Key[0]], c)
	}
	var hands [][]triple
	counts := ""
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		counts += fmt.Sprintf("; %s has %d", key, len(byKey[key]))
		if hand := m.triples(byKey[key], max(m.Items/len(byKey), 1)); len(hand) > 0 {
			hands = append(hands, hand)
		}
	}
	if len(hands) < 2 {
		return nil, fmt.Errorf("there are too few different cases of %s for a pre-test, training and a post-test: two answers need three each, of which the model gets one right%s", t.Name, counts)
	}
	each := len(slices.MinFunc(hands, func(a, b []triple) int { return len(a) - len(b) }))
	var dealt []triple
	misfits := 0
	for _, hand := range hands {
		for _, three := range hand[:each] {
			if dealt = append(dealt, three); three.post.misfit {
				misfits++
			}
		}
	}
	if len(dealt)+len(hands) <= m.Items {
		m.warn("%s has only enough different cases for %d items in each part, so the tests are coarse; more examples would help", t.Name, len(dealt))
	}
	if misfits > 0 {
		m.warn("the model is wrong on %d of the %d items of %s in each test, about as on your examples; their keys are the true labels", misfits, len(dealt), t.Name)
	}
	slices.SortStableFunc(dealt, func(a, b triple) int { return byEffort(a.train, b.train) })
	return dealt, nil
}

// probesWanted is how many near misses on a condition it takes to tell ignoring it from a slip.
const probesWanted = 2

// triples makes up to n from shuffled items with one answer: first near misses on every condition, and then
// from each stratum in turn. The tests have their share of the items that the model gets wrong, but those are never taught.
func (m *maker) triples(pool []*candidate, n int) []triple {
	var misfits []*candidate
	strata := map[string][]*candidate{}
	for _, c := range pool {
		if c.misfit {
			misfits = append(misfits, c)
		} else {
			strata[c.stratum()] = append(strata[c.stratum()], c)
		}
	}
	names := slices.Sorted(maps.Keys(strata))
	shuffle(m.random, names)

	wrong := min(int(math.Round(float64(n*len(misfits))/float64(len(pool)))), len(misfits)/2, len(pool)-len(misfits))
	var found []triple
	probed, used := map[int]int{}, map[string]int{}
	gain := func(name string) (sum int) {
		for condition := range strata[name][0].Traps {
			sum += max(probesWanted-probed[condition], 0)
		}
		return sum
	}
	for len(found) < n-wrong {
		open := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(strata[name]) < 3 })
		if len(open) == 0 {
			break
		}
		name := slices.MaxFunc(open, func(a, b string) int { return cmp.Or(gain(a)-gain(b), used[b]-used[a]) })
		for condition := range strata[name][0].Traps {
			probed[condition]++
		}
		var three triple
		three, strata[name] = m.closest(strata[name])
		found, used[name] = append(found, three), used[name]+1
	}
	var rest []*candidate
	for _, name := range names {
		rest = append(rest, strata[name]...)
	}
	for ; wrong > 0 && len(rest) > 0; wrong-- {
		found, misfits, rest = append(found, triple{misfits[0], rest[0], misfits[1]}), misfits[2:], rest[1:]
	}
	for len(rest) >= 3 && len(found) < n {
		var three triple
		three, rest = m.closest(rest)
		found = append(found, three)
	}
	return found
}

// closest takes the first item and the two nearest to it in effort. The two nearest each other go to the tests.
func (m *maker) closest(pool []*candidate) (triple, []*candidate) {
	gap := func(a, b *candidate) float64 { return math.Abs(a.effort - b.effort) }
	first, rest := pool[0], slices.Clone(pool[1:])
	three := []*candidate{first}
	for range 2 {
		near := slices.MinFunc(rest, func(a, b *candidate) int { return cmp.Compare(gap(first, a), gap(first, b)) })
		three, rest = append(three, near), slices.DeleteFunc(rest, func(c *candidate) bool { return c == near })
	}
	slices.SortStableFunc(three, byEffort)
	if gap(three[0], three[1]) > gap(three[1], three[2]) {
		slices.Reverse(three)
	}
	shuffle(m.random, three[:2])
	return triple{three[0], three[2], three[1]}, rest
}
