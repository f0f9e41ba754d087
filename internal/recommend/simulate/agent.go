package simulate

import (
	"math"
	"math/rand/v2"

	"github.com/educe-ilp/educe/internal/nn"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// agent is a policy that learns. Its methods are called in order at each step, from one goroutine.
type agent interface {
	// plan returns the best slate in the session's present state.
	plan(s Session) []int
	// recall takes the slate that was then shown, and the user's pick. It returns the network's input for what
	// happened, which lasts until the next plan, the value predicted for that, and the value of the state.
	recall(shown []int, pick int) (input []float32, predicted, state float64)
	// values is the network to train on those inputs.
	values() *valueNetwork
	// digest learns whatever else it can from the steps since it was last called.
	digest(rate float64)
}

const (
	hiddenWidth = 32
	batchRows   = 64
)

// network is a function from features to one number, with what it takes to train it.
type network struct {
	*nn.Pass
	net   *nn.Network
	adam  *nn.Adam
	width int
}

func newNetwork(rng *rand.Rand, width int) network {
	net := nn.New(rng, width, hiddenWidth, hiddenWidth, 1)
	// With the last layer at zero, an untrained network has no opinion.
	clear(net.Weights[len(net.Weights)-hiddenWidth-1:])
	return network{net.NewPass(1), net, nn.NewAdam(0), width}
}

// descend takes one step, given the loss's derivative by the outputs of the last Forward.
func (n network) descend(delta []float32, rate float64) {
	n.adam.Rate = rate
	n.adam.Step(n.net.Weights, n.Backward(delta))
}

// valueNetwork predicts returns. Its own outputs are in standard units.
type valueNetwork struct {
	network
	mean, spread float64
}

func (n *valueNetwork) values() *valueNetwork { return n }

func (n *valueNetwork) predict(dst []float64, inputs []float32) {
	for i, out := range n.Forward(inputs) {
		dst[i] = n.mean + n.spread*float64(out)
	}
}

// decomposed is SlateQ: it learns a value for each item, and one for no click.
type decomposed struct {
	valueNetwork
	stateWidth int
	optimise   slate.Optimiser
	// onPolicy makes it SARSA, which values a state by the slate that was shown and not by the best.
	onPolicy bool
	choices  *choiceNetwork // nil if the choice model is given

	rows    []float32 // the input for each candidate, then for no click
	worth   [Candidates + 1]float64
	items   slate.Items
	planned []int
}

func newDecomposed(rng *rand.Rand, d Description, optimise slate.Optimiser, givenChoices bool) *decomposed {
	width := d.StateWidth + d.ItemWidth + 1
	a := &decomposed{stateWidth: d.StateWidth, optimise: optimise, rows: make([]float32, (Candidates+1)*width)}
	a.network = newNetwork(rng, width)
	a.items = slate.Items{Appeal: make([]float64, Candidates), Worth: a.worth[:Candidates]}
	if !givenChoices {
		a.choices = &choiceNetwork{network: newNetwork(rng, width)}
	}
	return a
}

// row returns the input for a candidate, or for slate.None.
func (a *decomposed) row(pick int) []float32 {
	if pick == slate.None {
		pick = Candidates
	}
	return a.rows[pick*a.width:][:a.width]
}

func (a *decomposed) plan(s Session) []int {
	clear(a.rows)
	none := a.row(slate.None)
	s.State(none[:a.stateWidth])
	none[a.width-1] = 1
	for i := range Candidates {
		copy(a.row(i), none[:a.stateWidth])
		s.Item(a.row(i)[a.stateWidth:a.width-1], i)
	}
	a.predict(a.worth[:], a.rows)
	a.items.Unclicked = a.worth[Candidates]
	if a.choices == nil {
		s.Appeal(a.items.Appeal)
	} else {
		for i, logit := range a.choices.Forward(a.rows[:Candidates*a.width]) {
			a.items.Appeal[i] = math.Exp(float64(logit))
		}
	}
	a.planned = a.optimise(a.items, SlateSize)
	return a.planned
}

func (a *decomposed) recall(shown []int, pick int) (input []float32, predicted, state float64) {
	if a.choices != nil {
		for _, i := range shown {
			a.choices.shown, a.choices.taken = append(a.choices.shown, a.row(i)...), append(a.choices.taken, i == pick)
		}
	}
	if predicted = a.items.Unclicked; pick != slate.None {
		predicted = a.worth[pick]
	}
	if a.onPolicy {
		return a.row(pick), predicted, a.items.Value(shown)
	}
	return a.row(pick), predicted, a.items.Value(a.planned)
}

func (a *decomposed) digest(rate float64) {
	if a.choices != nil {
		a.choices.fit(rate)
	}
}

// choiceNetwork is a conditional logit learned from clicks. It gives the log of an item's appeal.
type choiceNetwork struct {
	network
	// shown holds the input for each item of each slate not yet fitted, and taken whether it was the pick.
	shown []float32
	taken []bool
}

// fit goes once through the slates, up the likelihood of their picks.
func (n *choiceNetwork) fit(rate float64) {
	const rows = batchRows * SlateSize
	for start := 0; start < len(n.taken); start += rows {
		delta := n.Forward(n.shown[start*n.width : min(start+rows, len(n.taken))*n.width])
		for first := 0; first < len(delta); first += SlateSize {
			var shares [SlateSize + 1]float32 // the last is no click's, whose logit is 0
			copy(shares[:SlateSize], delta[first:])
			nn.Softmax(shares[:], len(shares))
			for i, share := range shares[:SlateSize] {
				if n.taken[start+first+i] {
					share--
				}
				delta[first+i] = share / batchRows
			}
		}
		n.descend(delta, rate)
	}
	n.shown, n.taken = n.shown[:0], n.taken[:0]
}
