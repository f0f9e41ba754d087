package offpolicy

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/recommend/simulate"
	"github.com/educe-ilp/educe/internal/recommend/slate"
)

// simulatedLog has a policy that chases clicks serve interest-evolution's users, and judges
// the rule that ranks by quality. The reward is a click. truth is that rule's chance of
// one in the same states, from the simulator's own choice model.
func simulatedLog(seed uint64, users int) (sessions [][]Decision, truth float64) {
	rng, decisions := rand.New(rand.NewPCG(seed, 1)), 0.0
	clicks := slate.Items{Appeal: make([]float64, simulate.Candidates), Worth: slices.Repeat([]float64{1}, simulate.Candidates)}
	for user := range uint64(users) {
		var session []Decision
		for s, done := (simulate.InterestEvolution{}).Start(simulate.Visit{Seed: seed, User: user}), false; !done; decisions++ {
			s.Appeal(clicks.Appeal)
			logging := slate.Mixture{Planned: slate.Exact(clicks, simulate.SlateSize), Candidates: simulate.Candidates, Explore: 0.6}
			judged := slate.Mixture{Planned: s.Follow("oracle"), Candidates: simulate.Candidates}
			shown := logging.Draw(rng)
			// The model of rewards is wrong on purpose.
			d := Decision{Weight: judged.SetPropensity(shown) / logging.SetPropensity(shown),
				Predicted: 0.2 + clicks.Value(shown)/4, Expected: 0.2 + clicks.Value(judged.Planned)/4}
			truth += clicks.Value(judged.Planned)
			var pick int
			if pick, _, done = s.Step(shown); pick != slate.None {
				d.Reward = 1
			}
			session = append(session, d)
		}
		sessions = append(sessions, session)
	}
	return sessions, truth / decisions
}

func named(r Report) map[string]Estimate {
	return map[string]Estimate{"inverse propensity": r.InversePropensity, "self-normalised": r.SelfNormalised, "doubly robust": r.DoublyRobust}
}

func TestEstimatesRecoverTheSimulatorsValue(t *testing.T) {
	sessions, truth := simulatedLog(1, 12_000)
	r := Evaluate(sessions, 0)
	if !r.Enough {
		t.Fatal(r.Reason)
	}
	if r.Logged.Interval[0] < truth+0.03 {
		t.Errorf("the logged policy earns %v, too near %v to tell the estimators from it", r.Logged, truth)
	}
	for name, e := range named(r) {
		if math.Abs(e.Value-truth) > 0.02 || e.Interval[0] > truth || e.Interval[1] < truth {
			t.Errorf("%s gives %v, and the truth is %.4f", name, e, truth)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const logs = 60
	covered := map[string]int{}
	for seed := range uint64(logs) {
		sessions, truth := simulatedLog(100+seed, 400)
		r := Evaluate(sessions, seed)
		if !r.Enough {
			t.Fatal(r.Reason)
		}
		for name, e := range named(r) {
			if e.Interval[0] <= truth && truth <= e.Interval[1] {
				covered[name]++
			}
		}
	}
	for name := range named(Report{Estimates: &Estimates{}}) {
		if covered[name] < logs*85/100 {
			t.Errorf("the %s interval held the truth in %d of %d logs", name, covered[name], logs)
		}
	}
}

func TestTooLittleDataGivesNoEstimate(t *testing.T) {
	few, _ := simulatedLog(1, 9)
	rare, _ := simulatedLog(1, 30)
	halfMissed := slices.Repeat([][]Decision{{{Reward: 1, Weight: 1}, {}}}, 500)
	for want, sessions := range map[string][][]Decision{"the log has 0": nil, "the log has 9": few, "seldom shows": rare, "a mean of 0.50": halfMissed} {
		if r := Evaluate(sessions, 0); r.Enough || r.Estimates != nil || !strings.Contains(r.Reason, want) {
			t.Errorf("got %+v, want no estimate because of %q", r, want)
		}
	}
}
