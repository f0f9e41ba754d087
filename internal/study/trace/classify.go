// Package trace names the sorting strategy that a person's comparisons follow, after Lun Ai's study of
// sequential teaching. Each of 24 algorithms sorts the same items. It matches the person if
// they compared the same pairs (chi-squared) in the same order (Spearman's rho).
package trace

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/stats"
)

// Rule says how a category is chosen from the matches.
type Rule string

const (
	// Calibrated takes the most similar match, if it is more so than random sorting would give. See FalseRate.
	Calibrated Rule = "calibrated"
	// Published takes the match whose rho has the least p. That names a strategy for about half of random sorters.
	Published Rule = "published"
)

// ParseRule reads the name of a Rule.
func ParseRule(name string) (Rule, error) {
	if rule := Rule(strings.ToLower(name)); rule == Calibrated || rule == Published {
		return rule, nil
	}
	return "", fmt.Errorf("give %s or %s", Calibrated, Published)
}

// A match needs p below level in both tests. criticalChi2 is the chi-squared with that p.
const (
	level        = 0.025
	criticalChi2 = 5.023886187314888
)

// Match is an algorithm that passes both tests.
type Match struct {
	Algorithm string   `json:"algorithm"`
	Category  Category `json:"category"`
	// Alphabetical is set if the algorithm took the items by their labels, not as they were presented.
	Alphabetical bool `json:"alphabetical"`
	// Table counts the pairs compared by neither, by the person alone, by the algorithm alone, and by both.
	// If any count was zero, all have had one added.
	Table [4]int  `json:"table"`
	Chi2  float64 `json:"chi2"`
	Chi2P float64 `json:"chi2_p"`
	Rho   float64 `json:"rho"`
	RhoP  float64 `json:"rho_p"`
	// Similarity is rho, times the share that both compared of the pairs that either did.
	Similarity float64 `json:"similarity"`
	// Best is set if no match is better by the rule.
	Best bool `json:"best"`
}

// Result is what a trace was found to follow.
type Result struct {
	Category Category
	// Matches has the best first.
	Matches []Match
}

// Classifier names strategies on one list of items. Goroutines may share it.
type Classifier struct {
	// Threshold is the similarity that the best match must exceed. It is zero under the Published rule.
	Threshold float64
	rule      Rule
	items     int
	runs      []run
}

// run is a distinct trace, and the algorithms that give it.
type run struct {
	pairSet
	by []Match
}

// pairSet holds the distinct pairs of a trace, each as a number.
type pairSet struct {
	order []uint16 // by first comparison
	has   members
}

type members []uint64

func universe(items int) int { return items * (items + 1) / 2 }

// set makes s hold the pairs of a trace.
func (s *pairSet) set(items int, pairs []Pair) {
	s.order, s.has = s.order[:0], append(s.has[:0], make([]uint64, universe(items)/64+1)...)
	for _, p := range pairs {
		if id := uint16(universe(max(p[0], p[1])) + min(p[0], p[1])); s.has.holds(id) == 0 {
			s.has[id/64] |= 1 << (id % 64)
			s.order = append(s.order, id)
		}
	}
}

// holds is 1 or 0, so that loops over pairs need no branch.
func (m members) holds(id uint16) int { return int(m[id/64] >> (id % 64) & 1) }

func (s *pairSet) shared(other *pairSet) (n int) {
	for i, word := range s.has {
		n += bits.OnesCount64(word & other.has[i])
	}
	return n
}

// NewClassifier runs the algorithms on items from ParseItems. The seed is for the random sorters of the Calibrated rule.
func NewClassifier(items Items, rule Rule, seed uint64) *Classifier {
	c := &Classifier{rule: rule, items: len(items.Weights)}
	orders := [][]int{presented(c.items)}
	if items.Labels != nil {
		byLabel := presented(c.items)
		slices.SortFunc(byLabel, func(a, b int) int {
			x, y := items.Labels[a], items.Labels[b]
			return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(strings.ToLower(x), strings.ToLower(y)))
		})
		if !slices.IsSorted(byLabel) {
			orders = append(orders, byLabel)
		}
	}
	for i, order := range orders {
		for _, a := range Algorithms(c.items) {
			var pairs pairSet
			pairs.set(c.items, a.runFrom(items.Weights, order))
			at := slices.IndexFunc(c.runs, func(r run) bool { return slices.Equal(r.order, pairs.order) })
			if at < 0 {
				at, c.runs = len(c.runs), append(c.runs, run{pairSet: pairs})
			}
			c.runs[at].by = append(c.runs[at].by, Match{Algorithm: a.Name, Category: a.Category, Alphabetical: i > 0})
		}
	}
	if rule == Calibrated {
		c.calibrate(items.Weights, seed)
	}
	return c
}

// Classify names the strategy of a person's comparisons.
func (c *Classifier) Classify(comparisons []Pair) Result {
	var person pairSet
	person.set(c.items, comparisons)
	ranks := make([]int, universe(c.items))
	result := Result{Category: Other, Matches: []Match{}}
	for i := range c.runs {
		r := &c.runs[i]
		if m, ok := c.compare(&person, r, 0, ranks); ok && m.significant(person.shared(&r.pairSet)) {
			m.Chi2P = math.Erfc(math.Sqrt(m.Chi2 / 2))
			for _, by := range r.by {
				m.Algorithm, m.Category, m.Alphabetical = by.Algorithm, by.Category, by.Alphabetical
				result.Matches = append(result.Matches, m)
			}
		}
	}
	bySimilarity := func(a, b Match) int { return cmp.Compare(b.Similarity, a.Similarity) }
	byRule := bySimilarity
	if c.rule == Published {
		byRule = func(a, b Match) int { return cmp.Compare(a.RhoP, b.RhoP) }
	}
	slices.SortStableFunc(result.Matches, func(a, b Match) int { return cmp.Or(byRule(a, b), bySimilarity(a, b)) })
	var best tie
	for i, m := range result.Matches {
		if byRule(m, result.Matches[0]) != 0 {
			break
		}
		result.Matches[i].Best = true
		if m.Similarity > c.Threshold {
			best.add(m.Category)
		}
	}
	result.Category = best.category()
	return result
}

// Reason says in a sentence why c came to a result.
func (c *Classifier) Reason(r Result) string {
	switch {
	case len(r.Matches) == 0:
		return "No algorithm compares much the same pairs in much the same order."
	case r.Matches[0].Similarity <= c.Threshold:
		return fmt.Sprintf("The best match has a similarity of %.2f, and random sorting too often reaches %.2f.", r.Matches[0].Similarity, c.Threshold)
	case r.Category == Other:
		return "Algorithms of different categories match equally well."
	case c.rule == Published:
		return "That is by the published rule, which also names a strategy for about half of random sorters."
	}
	return fmt.Sprintf("The best match has a similarity of %.2f. Above %.2f, under 5%% of random sorters get a name.", r.Matches[0].Similarity, c.Threshold)
}

// compare applies the test of which pairs were compared, and measures their order. It gives up as
// soon as the similarity is known to be below least. ranks is scratch space, with room for every pair.
func (c *Classifier) compare(person *pairSet, r *run, least float64, ranks []int) (m Match, ok bool) {
	both := person.shared(&r.pairSet)
	either := len(person.order) + len(r.order) - both
	if both < 3 || float64(both)/float64(either) < least {
		return m, false
	}
	t := [4]int{universe(c.items) - either, len(person.order) - both, len(r.order) - both, both}
	if min(t[0], t[1], t[2]) == 0 {
		t = [4]int{t[0] + 1, t[1] + 1, t[2] + 1, t[3] + 1}
	}
	if m.Table, m.Chi2 = t, stats.Yates(t[0], t[1], t[2], t[3]); m.Chi2 <= criticalChi2 {
		return m, false
	}
	rank, squares, theirs := 0, 0, r.has
	for _, id := range person.order {
		ranks[id] = rank
		rank += theirs.holds(id)
	}
	rank = 0
	allowed := 1 + int((float64(both)-least*float64(either))*float64(both*both-1)/6)
	for _, id := range r.order {
		gap, shared := ranks[id]-rank, person.has.holds(id)
		if squares += shared * gap * gap; squares > allowed {
			return m, false
		}
		rank += shared
	}
	// Each figure is one division of whole numbers, so that equal ratios tie exactly.
	agreement := float64(both*(both*both-1) - 6*squares)
	m.Rho, m.Similarity = agreement/float64(both*(both*both-1)), agreement/float64(either*(both*both-1))
	return m, m.Rho > 0 && m.Similarity >= least
}

// significant applies the test of order, over the shared pairs.
func (m *Match) significant(shared int) bool {
	m.RhoP = stats.CorrelationP(m.Rho, shared)
	return m.RhoP < level
}

// tie gathers the categories of equally good matches. A hybrid gives way to a pure
// algorithm, since one that switches at once, or never, is that algorithm.
type tie struct {
	pure          Category
	hybrid, mixed bool
}

func (t *tie) add(c Category) {
	if c == Hybrid {
		t.hybrid = true
		return
	}
	t.pure, t.mixed = c, t.mixed || t.pure != "" && t.pure != c
}

func (t *tie) category() Category {
	switch {
	case t.pure != "" && !t.mixed:
		return t.pure
	case t.pure == "" && t.hybrid:
		return Hybrid
	}
	return Other
}
