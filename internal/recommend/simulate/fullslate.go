package simulate

import (
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// fullSlate is Q-learning in which each slate is an action of its own: the network
// reads the user and all the slate's items. It has SlateQ's layers, features and training.
// No simulated user cares about order, so it has an action for each set, not each ordering.
type fullSlate struct {
	valueNetwork
	stateWidth, itemWidth int
	sets                  [][]int

	state, items []float32
	rows         []float32 // the input for each set
	worth        []float64
}

func newFullSlate(rng *rand.Rand, d Description) *fullSlate {
	a := &fullSlate{stateWidth: d.StateWidth, itemWidth: d.ItemWidth, sets: slate.All(Candidates, SlateSize),
		state: make([]float32, d.StateWidth), items: make([]float32, Candidates*d.ItemWidth)}
	a.network, a.worth = newNetwork(rng, d.StateWidth+SlateSize*d.ItemWidth), make([]float64, len(a.sets))
	return a
}

func (a *fullSlate) item(i int) []float32 { return a.items[i*a.itemWidth:][:a.itemWidth] }

func (a *fullSlate) plan(s Session) []int {
	clear(a.state)
	clear(a.items)
	s.State(a.state)
	for i := range Candidates {
		s.Item(a.item(i), i)
	}
	a.rows = a.rows[:0]
	for _, set := range a.sets {
		a.rows = append(a.rows, a.state...)
		for _, i := range set {
			a.rows = append(a.rows, a.item(i)...)
		}
	}
	a.predict(a.worth, a.rows)
	return a.sets[slices.Index(a.worth, slices.Max(a.worth))]
}

func (a *fullSlate) recall(shown []int, _ int) (input []float32, predicted, state float64) {
	sorted := slices.Sorted(slices.Values(shown))
	i := slices.IndexFunc(a.sets, func(set []int) bool { return slices.Equal(set, sorted) })
	return a.rows[i*a.width:][:a.width], a.worth[i], slices.Max(a.worth)
}

func (a *fullSlate) digest(float64) {}
