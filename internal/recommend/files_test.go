package recommend

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/recommend/slate"
	"github.com/educe-ilp/educe/internal/testkit"
)

func newRecommender(t *testing.T) *Recommender {
	log := testkit.Must(CreateLog(filepath.Join(t.TempDir(), "choices.db")))
	t.Cleanup(func() { log.Close() })
	return &Recommender{Policy: Default(), Log: log, Model: "model", Explore: 0.5}
}

func TestLogKeepsOffersAndTheirPropensities(t *testing.T) {
	r := newRecommender(t)
	var made []Offer
	explored := 0
	for row := 1; row <= 40; row++ {
		o := testkit.Must(r.Offer("a'; DROP TABLE offer; --", Debug, row, shelf()))
		if again := testkit.Must(r.Offer(o.Person, Debug, row, shelf())); !reflect.DeepEqual(again, o) {
			t.Fatalf("asked again, %+v became %+v", o, again)
		}
		want := 0.5 / 120
		if policy, _, _ := r.Adapted(o.Person); row == 1 {
			want = 1
		} else if slices.Equal(o.Shown, policy.Plan(Debug, shelf(), SlateSize)) {
			want += 0.5
		} else {
			explored++
		}
		if math.Abs(o.Propensity-want) > 1e-12 {
			t.Errorf("row %d has propensity %v, want %v", row, o.Propensity, want)
		}
		made = append(made, testkit.Must(r.Log.Answer(o.ID, row%4-1)))
	}
	if explored < 10 || explored > 30 {
		t.Errorf("%d of 40 slates were drawn at random", explored)
	}
	testkit.Must(r.Offer("other", Debug, 1, shelf()))
	if sessions := testkit.Must(r.Log.Sessions()); len(sessions) != 2 || !reflect.DeepEqual(sessions[0], made) || CountAnswered(sessions) != 40 {
		t.Errorf("the log holds %+v", sessions)
	}
}

func TestAnswerIsKeptOnceAndMustFit(t *testing.T) {
	r := newRecommender(t)
	o := testkit.Must(r.Offer("", Learn, 1, shelf()))
	testkit.Must(r.Log.Answer(o.ID, 1))
	testkit.Must(r.Log.Answer(o.ID, 1))
	for _, bad := range [][2]int{{int(o.ID), 0}, {int(o.ID), slate.None}, {int(o.ID), 3}, {int(o.ID), -2}, {77, 0}} {
		if _, err := r.Log.Answer(int64(bad[0]), bad[1]); !errors.Is(err, ErrRefused) {
			t.Errorf("answer %v gives %v", bad, err)
		}
	}
	if history := testkit.Must(r.Log.History("")); len(history) != 1 || history[0].Pick != o.Shown[1] {
		t.Errorf("the history is %+v", history)
	}
}

func TestEditedLogIsRefused(t *testing.T) {
	for _, edit := range []string{"shown = '[0, 9]'", "shown = '[]'", "shown = '[1, 1]'", "pick = 17", "goal = 'win'", "items = '[{}]'", "items = '{'", "propensity = 0"} {
		r := newRecommender(t)
		testkit.Must(r.Offer("", Learn, 1, shelf()))
		testkit.Must(r.Log.db.Exec("UPDATE offer SET " + edit))
		if _, err := r.Log.Sessions(); err == nil || !strings.Contains(err.Error(), "choices.db: offer 1: ") {
			t.Errorf("after %s: %v", edit, err)
		}
	}
}

func TestSavedSamplesOpen(t *testing.T) {
	log := testkit.Write(t, "choices.db", string(testkit.Must(os.ReadFile("testdata/version1.choices.db"))))
	sessions, _, err := ReadChoices(log)
	if err != nil || CountAnswered(sessions) != 6 {
		t.Fatalf("the log gives %+v, %v", sessions, err)
	}
	saved := testkit.Must(OpenPolicy("testdata/version1.policy.json"))
	if saved.String() != string(testkit.Must(os.ReadFile("testdata/version1.policy.json"))) {
		t.Error("the policy is not written as it was read")
	}
	for _, p := range []*Policy{saved, Train(sessions, nil)} {
		if got := p.Likings(Justify, Typical())[0].Form; got != explain.AsContrast {
			t.Errorf("%s is liked best", got)
		}
	}
}

func FuzzPolicy(f *testing.F) {
	f.Add(Default().String())
	f.Add(`{"format": "educe policy", "version": 1, "appeal": {"learn": {"any": 1e6}}, "reward": {"shap": -1e6}}`)
	f.Add(`{"format": "educe policy", "version": 2}`)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parsePolicy([]byte(text)); err == nil {
			history := []Offer{{Goal: Learn, Items: shelf(), Shown: []int{0, 1, 2}, Answered: true, Pick: 2}}
			if plan := p.For(history).Plan(Learn, shelf(), SlateSize); len(plan) != SlateSize {
				t.Errorf("the slate is %v", plan)
			}
		}
	})
}

func TestPreferencesAsPeopleSaveThem(t *testing.T) {
	trained := func(text string) string {
		sessions, _, err := ReadChoices(testkit.Write(t, "preferences.csv", text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		return Train(sessions, nil).String()
	}
	want := trained("goal,shown,chosen\ndebug,shap lime,shap\nlearn,rules proof,none\n")
	for _, text := range []string{
		"\ufeffGoal;Shown;Chosen\r\nDEBUG;SHAP, LIME;SHAP \r\n\r\nLearn;Rules|Proof;\r\n",
		"Survey of May\n\nchosen,rejected,goal,remark\nshap,lime,debug,fine\nN/A,\"rules, proof\",learn,\n",
		"goal,shown,chosen\ndebug,\"[\"\"shap\"\",\"\"lime\"\"]\",shap\nlearn,rules;proof\n",
	} {
		if trained(text) != want {
			t.Errorf("%q gives another policy", text)
		}
	}
	for text, want := range map[string]string{
		"goal,liked\ndebug,shap\n":          "the table needs chosen",
		"chosen,goal\nshap,debug\nsharp,\n": `preferences.csv:3: there is no form "sharp"; did you mean shap?`,
		"chosen,goal\nshap,win\n":           `there is no goal "win"`,
		"chosen,shown\nshap,lime rules\n":   "shap was chosen, but is not among",
		"chosen,rejected\nshap,lime shap\n": "shap is listed twice",
	} {
		if _, _, err := ReadChoices(testkit.Write(t, "preferences.csv", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestEffectsAsPeopleSaveThem(t *testing.T) {
	want := []Effect{{explain.AsRules, 0.125, 0.05}, {explain.AsLIME, -0.25, 0}}
	for _, text := range []string{"form,effect,error\nrules,0.125,0.05\nlime,-0.25,\n", "Form;Effect;Error\nRules;0,125;0,05\nLIME;-25 %;NA\n"} {
		if got, _, err := ReadEffects(testkit.Write(t, "effects.csv", text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	if _, _, err := ReadEffects(testkit.Write(t, "effects.csv", "form,effect\nrules,12\n")); err == nil || !strings.Contains(err.Error(), "effects.csv:2") {
		t.Errorf("an effect of 12 gives %v", err)
	}
}
