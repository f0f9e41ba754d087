package chance

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/prove"
)

// The ground program runs on many possible worlds at once, one in each bit. If
// the choices under a goal have few outcomes, the worlds are all of them, each
// with its weight. Otherwise they are a sample.

// Estimate is the probability of a goal.
type Estimate struct {
	Probability float64
	// Sampled is set if the goal's worlds were too many to list.
	Sampled bool
	// Undecided is set if a proof ran out of steps, so that Probability may be too low.
	Undecided bool
}

// Likely reports whether a goal of this probability counts as true.
func Likely(probability float64) bool { return probability >= 0.5 }

// batchWords is the most words of worlds that run at once.
const batchWords = 64

// listed stands for a place in the sample, when the worlds are not the sample's.
const listed = -1

// Probabilities returns the probability of each goal: exact if it depends on at
// most limit possible worlds, and otherwise its share of a fixed sample of about that many.
func (p *Prover) Probabilities(goals []prove.Value, limit int) []Estimate {
	estimates := make([]Estimate, len(goals))
	var rest []*node
	var shares []*float64
	for i, goal := range goals {
		n := p.ground(goal)
		probability, ok := p.exact(n, limit)
		if estimates[i] = (Estimate{probability, !ok, n.undecided}); !ok {
			rest, shares = append(rest, n), append(shares, &estimates[i].Probability)
		}
	}
	total := bitset.Words(limit)
	for start := 0; start < total; start += batchWords {
		// What an earlier call found out about these worlds still holds.
		words := min(batchWords, total-start)
		stale := p.cone(rest, func(n *node) bool { return n.start != start || len(n.holds) < words })
		run(stale, start, words, func(f Fact, holds bitset.Set) {
			for i := range holds {
				holds[i] |= below(f.Choice, start+i, f.To) &^ below(f.Choice, start+i, f.From)
			}
		})
		for i, n := range rest {
			*shares[i] += float64(bitset.Set(n.holds[:words]).Count()) / float64(64*total)
		}
	}
	return estimates
}

// below returns the worlds, in one word of the sample, in which the draw of a choice is less than bound.
// The 64 draws are made together, a binary digit at a time, and only as far as it takes to tell.
func below(choice, word int, bound float64) (worlds uint64) {
	if bound >= 1 {
		return math.MaxUint64
	}
	digits := rand.NewPCG(uint64(choice), uint64(word))
	for tied := uint64(math.MaxUint64); tied != 0 && bound > 0; {
		ones := digits.Uint64()
		if bound *= 2; bound >= 1 {
			worlds, tied, bound = worlds|tied&^ones, tied&ones, bound-1
		} else {
			tied &^= ones
		}
	}
	return worlds
}

// outcomes are the intervals of a choice's draw that the facts in a cone tell apart.
type outcomes struct {
	cuts   []float64 // rising, from 0 to 1
	stride int       // the worlds in a row that share one outcome
}

func (o *outcomes) count() int { return len(o.cuts) - 1 }

// exact sums over the possible worlds of goal, unless they are more than limit.
func (p *Prover) exact(goal *node, limit int) (probability float64, ok bool) {
	byChoice, worlds := map[int]*outcomes{}, 1
	var choices []*outcomes
	order := p.cone([]*node{goal}, func(n *node) bool {
		for _, f := range n.facts {
			if worlds > limit {
				break
			}
			o := byChoice[f.Choice]
			if o == nil {
				o = &outcomes{cuts: []float64{0, 1}}
				byChoice[f.Choice], choices = o, append(choices, o)
			}
			worlds /= o.count()
			o.cuts = append(o.cuts, f.From, f.To)
			slices.Sort(o.cuts)
			o.cuts = slices.Compact(o.cuts)
			worlds *= o.count()
		}
		return worlds <= limit
	})
	if worlds > limit {
		return 0, false
	}
	weights := append(make([]float64, 0, worlds), 1)
	for _, o := range choices {
		o.stride = len(weights)
		for i := 1; i < o.count(); i++ {
			for _, weight := range weights[:o.stride] {
				weights = append(weights, weight*(o.cuts[i+1]-o.cuts[i]))
			}
		}
		for world := range o.stride {
			weights[world] *= o.cuts[1]
		}
	}
	for first := 0; first < worlds; first += 64 * batchWords {
		last := min(first+64*batchWords, worlds)
		run(order, listed, bitset.Words(last-first), func(f Fact, holds bitset.Set) {
			o := byChoice[f.Choice]
			from, to, period := o.stride*slices.Index(o.cuts, f.From), o.stride*slices.Index(o.cuts, f.To), o.stride*o.count()
			for base := first - first%period; base < last; base += period {
				for world := max(base+from, first); world < min(base+to, last); world++ {
					holds.Add(world - first)
				}
			}
		})
		for i, weight := range weights[first:last] {
			probability += weight * float64(goal.holds[i/64]>>(i%64)&1)
		}
	}
	return min(probability, 1), true
}

// run finds the worlds in which each atom of a cone holds. draw adds those of one fact to a set.
func run(order []*node, start, words int, draw func(Fact, bitset.Set)) {
	for _, n := range order {
		n.holds, n.start = append(n.holds[:0], make([]uint64, words)...), start
		for _, f := range n.facts {
			draw(f, n.holds)
		}
	}
	for grew := ^uint64(0); grew != 0; {
		grew = 0
		for _, n := range order {
			for _, body := range n.bodies {
				for w, known := range n.holds {
					fresh := ^known
					for _, goal := range body {
						fresh &= goal.holds[w]
					}
					n.holds[w], grew = known|fresh, grew|fresh
				}
			}
		}
	}
}
