package goals

import (
	"math"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/simulate"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/testkit"
)

func TestSplitsAreThePapers(t *testing.T) {
	for _, want := range [][2]int{{537, 231}, {1030, 442}} {
		if train, test := split(want[0]+want[1], 0); len(train) != want[0] || len(test) != want[1] {
			t.Errorf("got %d and %d, want %v", len(train), len(test), want)
		}
	}
}

func TestBundledGoalsHaveMeasuredDocuments(t *testing.T) {
	goals, err := Make(t.Context(), nil, nil, 12, educe.Options{})
	if err != nil || len(goals) != 2 {
		t.Fatal(goals, err)
	}
	for _, goal := range goals {
		for _, row := range goal.Rows {
			shap, brief, fewSamples, manySamples := row[0], row[1], row[4], row[6]
			if shap.Form != explain.AsSHAP || math.Abs(shap.Fidelity-1) > 1e-6 || !brief.Brief || brief.Fidelity >= shap.Fidelity ||
				manySamples.Form != explain.AsLIME || manySamples.Latency <= fewSamples.Latency || row[8].Form != explain.AsRules || row[9].Form != explain.AsContrast {
				t.Errorf("%s has the documents %+v", goal.Name, row)
			}
		}
	}
}

func TestGowerDistance(t *testing.T) {
	sheet, err := table.FromRows("t", []string{"id", "n", "kind"}, [][]string{{"1", "0", "a"}, {"2", "10", "b"}, {"3", "4", "a"}, {"4", "", "a"}}).All()
	if err != nil {
		t.Fatal(err)
	}
	s, err := newSpace(sheet, []educe.Column{{Name: "id", SetAside: "it names the row"}, {Name: "n"}, {Name: "kind"}})
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range []float64{0, 1, 0.2, 0.5} {
		if got := s.distance(0, row); got != want {
			t.Errorf("the distance to row %d is %v, want %v", row, got, want)
		}
	}
	if got := s.nearest(0, []int{0, 1, 2, 3}, func(i int) bool { return i != 2 }); got != 3 {
		t.Errorf("the nearest allowed is %d", got)
	}
}

// This is a small version of the comparison in docs/recommend.md.
func TestSlateQLeadsOnThePapersGoals(t *testing.T) {
	dir := testkit.Shared(t, "data/tables") + "/"
	goals, err := Make(t.Context(), []string{dir + "diabetes.csv", dir + "couples.csv"}, []string{"Outcome", "success"}, 40, educe.Options{})
	if err != nil {
		t.Fatal(err)
	}
	env, err := simulate.NewExplanations(goals, simulate.Population{})
	if err != nil {
		t.Fatal(err)
	}
	results, err := simulate.Compare(t.Context(), env, []string{"slateq", "fullslate", "always-shap", "always-lime"}, simulate.Options{Seeds: 6, Steps: 8000, Users: 100, Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, other := range results[1:] {
		if other.Interval[1] >= results[0].Interval[0] {
			t.Errorf("SlateQ returns %s, and %s %s", results[0].Text(), other.Policy, other.Text())
		}
	}
}
