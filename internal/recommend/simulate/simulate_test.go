package simulate

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/explain"
)

func compare(t *testing.T, env Environment, opts Options, policies ...string) []Result {
	t.Helper()
	opts.Threads = 2
	results, err := Compare(t.Context(), env, policies, opts)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// The returns of random and myopic slates are those of the SlateQ paper. The
// oracle's is from a separate implementation of RecSim's rules.
func TestInterestEvolutionMatchesPublishedReturns(t *testing.T) {
	results := compare(t, InterestEvolution{}, Options{Seeds: 2, Steps: 10_000, Users: 600, Choice: "given"}, "random", "myopic", "oracle")
	for i, want := range []float64{159.2, 166.3, 263.9} {
		if math.Abs(results[i].Mean/want-1) > 0.015 {
			t.Errorf("%s returns %s, want about %v", results[i].Policy, results[i].Text(), want)
		}
	}
}

func TestSlateQLearnsQualityThatItCannotSee(t *testing.T) {
	if r := compare(t, InterestEvolution{}, Options{Seeds: 2, Steps: 150_000, Users: 100}, "slateq")[0]; r.Mean < 220 {
		t.Errorf("SlateQ returns %s", r.Text())
	}
}

// Targets must be right whatever the network says: with true values in it, λ changes nothing,
// and with λ at 1 and no luck in the picks, they are the discounted returns.
func TestTargets(t *testing.T) {
	for _, c := range []struct {
		lambda                 float64
		predicted, state, want []float64
	}{
		{0, []float64{7, 8, 9}, []float64{10, 20, 30}, []float64{11, 17, 4}},
		{1, []float64{10, 20, 30}, []float64{10, 20, 30}, []float64{3, 4, 4}},
		{0.8, []float64{3, 4, 4}, []float64{3, 4, 4}, []float64{3, 4, 4}},
	} {
		e := experience{reward: []float64{1, 2, 4}, predicted: c.predicted, state: c.state}
		if e.close(0.5, c.lambda); !reflect.DeepEqual(e.targets, c.want) {
			t.Errorf("with λ = %v the targets are %v, want %v", c.lambda, e.targets, c.want)
		}
	}
}

// madeUp is two goals with the same documents, so that only the goal itself tells their users apart.
func madeUp(t *testing.T, p Population) Environment {
	rng, rows := rand.New(rand.NewPCG(1, 2)), make([][Candidates]Document, 60)
	forms := []explain.Form{explain.AsSHAP, explain.AsSHAP, explain.AsLIME, explain.AsLIME, explain.AsRules}
	for r := range rows {
		for i := range Candidates {
			rows[r][i] = Document{forms[i/2], i%2 == 1 && i < 8, rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64()}
		}
		rows[r][Candidates-1].Form = explain.AsContrast
	}
	env, err := NewExplanations([]Goal{{"<b>one", rows}, {"two", rows}}, p)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func TestConditioningOnTheGoalWinsWhereTastesAreOpposed(t *testing.T) {
	results := compare(t, madeUp(t, Population{Tastes: "opposed"}), Options{Seeds: 4, Steps: 15_000, Users: 150}, "slateq", "goal-blind", "always-shap", "always-lime", "random")
	for _, other := range results[1:] {
		var lead []float64 // the users are the same, so the seeds pair up
		for i, mean := range results[0].BySeed {
			lead = append(lead, mean-other.BySeed[i])
		}
		if r := newReturn(lead); r.Interval[0] <= 0 {
			t.Errorf("SlateQ leads %s by %s", other.Policy, r.Text())
		}
	}
}

func TestEveryPolicyRunsAndDoesNotDependOnThreads(t *testing.T) {
	env, opts := madeUp(t, Population{Reward: "graded", Trust: true}), Options{Seeds: 2, Steps: 1200, Users: 3, Slate: "greedy"}
	two := compare(t, env, opts, "all")
	one, err := Compare(t.Context(), env, []string{"all"}, opts)
	if err != nil || len(one) != 10 {
		t.Fatal(len(one), err)
	}
	for i := range one {
		if !reflect.DeepEqual(one[i].Goals, two[i].Goals) || !(one[i].Mean > 0) {
			t.Errorf("%s returns %s on one thread, and %s on two", one[i].Policy, one[i].Text(), two[i].Text())
		}
	}
	var page strings.Builder
	if err := WriteHTML(&page, "explanations", opts, one); err != nil {
		t.Fatal(err)
	}
	if html := page.String(); strings.Count(html, "<svg") != 2 || !strings.Contains(html, ">Q-learning</text>") || strings.Contains(html, "<b>one") || strings.Contains(html, "NaN") {
		t.Errorf("the page is %s", html)
	}
}
