package chance

import (
	"math/bits"
	"math/rand/v2"
	"slices"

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

// batchSize is the worlds that run at once.
const batchSize = 256

type worldSet [batchSize / 64]uint64

// Probabilities returns the probability of each goal: exact if it depends on at
// most limit possible worlds, and otherwise its share of a fixed sample of about that many.
func (p *Prover) Probabilities(goals []prove.Value, limit int) []Estimate {
	estimates := make([]Estimate, len(goals))
	var rest []*node
	for i, goal := range goals {
		if estimates[i] = p.exact(p.node(goal), limit); estimates[i].Sampled {
			rest = append(rest, p.node(goal))
		}
	}
	undecided := false
	order := p.cone(rest, func(n *node) bool {
		undecided = undecided || n.undecided
		return true
	})
	batches := (limit + batchSize - 1) / batchSize
	for batch := range batches {
		run(order, func(f Fact, holds *worldSet) {
			draws := rand.NewPCG(uint64(f.Choice), uint64(batch))
			for world := range batchSize {
				if u := float64(draws.Uint64()>>11) / (1 << 53); f.From <= u && u < f.To {
					holds[world/64] |= 1 << (world % 64)
				}
			}
		})
		next := 0
		for i := range estimates {
			if e := &estimates[i]; e.Sampled {
				for _, word := range rest[next].holds {
					e.Probability += float64(bits.OnesCount64(word)) / float64(batches*batchSize)
				}
				e.Undecided = undecided
				next++
			}
		}
	}
	return estimates
}

// outcomes are the intervals of a choice's draw that the facts in a cone tell apart.
type outcomes struct {
	cuts   []float64 // rising, from 0 to 1
	stride int       // the worlds in a row that share one outcome
}

func (o *outcomes) count() int { return len(o.cuts) - 1 }

// in returns the interval of the draw in one world.
func (o *outcomes) in(world int) (from, to float64) {
	i := world / o.stride % o.count()
	return o.cuts[i], o.cuts[i+1]
}

// exact sums over the possible worlds of goal, or reports that they are more than limit.
func (p *Prover) exact(goal *node, limit int) (e Estimate) {
	byChoice, worlds := map[int]*outcomes{}, 1
	var choices []*outcomes
	order := p.cone([]*node{goal}, func(n *node) bool {
		e.Undecided = e.Undecided || n.undecided
		for _, f := range n.facts {
			o := byChoice[f.Choice]
			if o == nil {
				o = &outcomes{cuts: []float64{0, 1}}
				byChoice[f.Choice], choices = o, append(choices, o)
			}
			worlds /= o.count()
			o.cuts = append(o.cuts, f.From, f.To)
			slices.Sort(o.cuts)
			o.cuts = slices.Compact(o.cuts)
			if worlds *= o.count(); worlds > limit {
				return false
			}
		}
		return true
	})
	if order == nil {
		return Estimate{Sampled: true}
	}
	weights := append(make([]float64, 0, worlds), 1)
	for _, o := range choices {
		o.stride = len(weights)
		weights = weights[:o.stride*o.count()]
		for world := len(weights) - 1; world >= 0; world-- {
			from, to := o.in(world)
			weights[world] = weights[world%o.stride] * (to - from)
		}
	}
	for first := 0; first < worlds; first += batchSize {
		batch := weights[first:min(first+batchSize, worlds)]
		run(order, func(f Fact, holds *worldSet) {
			o := byChoice[f.Choice]
			for i := range batch {
				if from, _ := o.in(first + i); f.From <= from && from < f.To {
					holds[i/64] |= 1 << (i % 64)
				}
			}
		})
		for i, weight := range batch {
			e.Probability += weight * float64(goal.holds[i/64]>>(i%64)&1)
		}
	}
	e.Probability = min(e.Probability, 1)
	return e
}

// run finds the worlds in which each atom of a cone holds. draw adds those of one fact to a set.
func run(order []*node, draw func(Fact, *worldSet)) {
	for _, n := range order {
		if n.holds == nil {
			n.holds = new(worldSet)
		}
		*n.holds = worldSet{}
		for _, f := range n.facts {
			draw(f, n.holds)
		}
	}
	for grew := true; grew; {
		grew = false
		for _, n := range order {
			before := *n.holds
			for _, body := range n.bodies {
				for w := range n.holds {
					all := ^uint64(0)
					for _, goal := range body {
						all &= goal.holds[w]
					}
					n.holds[w] |= all
				}
			}
			grew = grew || *n.holds != before
		}
	}
}
