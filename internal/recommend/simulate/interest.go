package simulate

import (
	"math"
	"math/rand/v2"

	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// The constants of RecSim's interest-evolution environment.
const (
	topics       = 20
	poorTopics   = 14 // their mean qualities run from -3 to 0, and the others' from 0 to 3
	qualityNoise = 0.1
	videoLength  = 4.0
	timeBudget   = 200.0
	skipCost     = 0.5
	refund       = 0.9 / 3.4 // budget won back, for each unit of time and of quality
	interestStep = 0.3
)

// InterestEvolution is RecSim's environment of that name (Ie and others, 2019). Users
// watch videos until a hidden budget of time runs out, and good videos refill it.
// A policy sees interests, topics and the session's history, but no quality and no budget.
type InterestEvolution struct{}

// Describe implements Environment. The rule "oracle" ranks by each topic's true quality.
func (InterestEvolution) Describe() Description {
	return Description{Goals: []string{"watch time"}, StateWidth: 2*topics + 1, ItemWidth: topics + 1,
		Discount: 1, Trace: 0.4, Rules: []string{"oracle"}, Steps: 300_000, Users: 1000, Seeds: 5}
}

// Start implements Environment.
func (InterestEvolution) Start(v Visit) Session {
	w := &viewer{user: v.random(ofUser), catalogue: v.random(ofCandidates), budget: timeBudget}
	for t := range w.interest {
		w.interest[t] = 2*w.user.Float64() - 1
	}
	w.deal()
	return w
}

type viewer struct {
	user, catalogue *rand.Rand
	interest        [topics]float64
	budget          float64
	watched         [topics]float64 // time, by topic
	skips           int
	offered         [Candidates]int // topics
}

func topicQuality(topic int) float64 {
	if topic < poorTopics {
		return -3 + 3*float64(topic)/(poorTopics-1)
	}
	return 3 * float64(topic-poorTopics) / (topics - poorTopics - 1)
}

func (w *viewer) deal() {
	for i := range w.offered {
		w.offered[i] = w.catalogue.IntN(topics)
	}
}

func (w *viewer) State(dst []float32) {
	// The scales keep each feature near 1.
	for t := range topics {
		dst[t], dst[topics+t] = float32(w.interest[t]/4), float32(w.watched[t]/40)
	}
	dst[2*topics] = float32(w.skips) / 40
}

func (w *viewer) Item(dst []float32, candidate int) {
	topic := w.offered[candidate]
	dst[topic], dst[topics] = 1, float32(w.interest[topic])
}

func (w *viewer) Appeal(dst []float64) {
	for i, topic := range w.offered {
		dst[i] = (w.interest[topic] + 1) / 2
	}
}

func (w *viewer) Follow(string) []int {
	return slate.Largest(Candidates, SlateSize, func(i int) float64 { return topicQuality(w.offered[i]) })
}

func (w *viewer) Step(shown []int) (pick int, reward float64, done bool) {
	var appeal [Candidates]float64
	w.Appeal(appeal[:])
	choice, drift, noise := w.user.Float64(), w.user.Float64(), w.user.NormFloat64()
	if pick = slate.Pick(appeal[:], shown, choice); pick == slate.None {
		w.budget -= skipCost
		w.skips++
	} else {
		topic := w.offered[pick]
		reward = min(videoLength, w.budget)
		w.budget += reward * (refund*(topicQuality(topic)+qualityNoise*noise) - 1)
		w.watched[topic] += reward
		x := w.interest[topic]
		change := interestStep * (1 - math.Abs(x)) * (1 - x)
		if drift >= (x+1)/2 {
			change = -change
		}
		w.interest[topic] = max(-1, min(1, x+change))
	}
	w.deal()
	return pick, reward, w.budget <= 0
}
