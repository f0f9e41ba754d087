package report

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/study/record"
)

// simulate gives each person an ability that shows in both tests, and adds each arm's effect to the post-test.
func simulate(random *rand.Rand, perArm int, concepts []string, arms []record.Arm, effects ...float64) *record.Study {
	s := &record.Study{Title: "A study", Arms: arms}
	for _, name := range concepts {
		s.Concepts = append(s.Concepts, record.Concept{Name: name})
	}
	for i := range perArm * len(arms) {
		p := record.Person{ID: fmt.Sprint("p", i), Arm: arms[i%len(arms)].Name, Status: record.Finished}
		ability := 0.25 + 0.5*random.Float64()
		for _, concept := range concepts {
			for item := range 16 {
				r, chance := record.Response{Phase: record.Pre, Concept: concept, Item: fmt.Sprint(item)}, ability
				if item >= 8 {
					r.Phase, chance = record.Post, ability+effects[i%len(arms)]
				}
				r.Score = float64(count(random.Float64() < chance))
				p.Responses = append(p.Responses, r)
			}
		}
		s.People = append(s.People, p)
	}
	return s
}

func twoArms() []record.Arm {
	return []record.Arm{{Name: "aided", Explanation: "rules"}, {Name: "self"}}
}

// analyse also checks that the report can be set in each of its forms.
func analyse(t testing.TB, s *record.Study) (r *Report, page string) {
	t.Helper()
	r, err := New(s, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if _, err := json.Marshal(r); err != nil {
		t.Fatal(err)
	} else if err := r.WriteHTML(&html); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(r.String()+html.String(), "NaN") {
		t.Errorf("the report shows NaN:\n%s", r)
	}
	return r, html.String()
}

func TestIntervalsCoverAndVerdictsAreRarelyFalse(t *testing.T) {
	const studies = 600
	random := rand.New(rand.NewPCG(1, 1))
	covered, claimed := 0, 0
	for range studies {
		r, _ := New(simulate(random, 15, []string{"a"}, twoArms(), 0.1, 0), Options{})
		covered += count(r.Effects[0].Estimate.Low < 0.1 && 0.1 < r.Effects[0].Estimate.High)
		r, _ = New(simulate(random, 15, []string{"a", "b", "c"}, twoArms(), 0, 0), Options{})
		claimed += count(slices.ContainsFunc(r.Effects[:3], func(e Effect) bool { return e.Verdict != Inconclusive }))
	}
	t.Logf("%d covered and %d claimed, of %d", covered, claimed, studies)
	if math.Abs(float64(covered)/studies-0.95) > 0.025 || float64(claimed)/studies > 0.07 {
		t.Fail()
	}
}

func TestEffectsOfFormAndOrder(t *testing.T) {
	var arms []record.Arm
	for _, order := range []string{"easy first", "hard first"} {
		for _, form := range []string{"", "rules", "shap"} {
			arms = append(arms, record.Arm{Name: order + form, Explanation: form, Order: order})
		}
	}
	s := simulate(rand.New(rand.NewPCG(2, 2)), 300, []string{"a"}, arms, 0.1, 0.25, 0, 0, 0.15, -0.1)
	s.Concepts[0].Window = record.Beneficial
	r, _ := analyse(t, s)
	for i, want := range []struct {
		text   string
		effect float64
	}{
		{"explanatory rules vs self-learning beneficial agrees", 0.15}, {"explanatory shap vs self-learning harmful disagrees", -0.1},
		{"between shap vs rules harmful ", -0.25}, {"curriculum easy first vs hard first beneficial ", 0.1},
	} {
		e := r.Effects[i]
		expect(t, want.text, "%s %s %s %s", e.Kind, e.contrast(), e.Verdict, e.Agreement)
		if math.Abs(e.Estimate.Value-want.effect) > 0.03 || e.Estimate.Error >= e.Unadjusted.Error {
			t.Errorf("%s: %+v, want %v and an error below %v", want.text, e.Estimate, want.effect, e.Unadjusted.Error)
		}
	}
	var rewards strings.Builder
	if err := r.WriteRewards(&rewards, ""); err != nil {
		t.Fatal(err)
	}
	expect(t, rewards.String(), "form,effect,error,people,simulated\nrules,%.6f,%.6f,1200,no\nshap,%.6f,%.6f,1200,no\n",
		r.Effects[0].Estimate.Value, r.Effects[0].Estimate.Error, r.Effects[1].Estimate.Value, r.Effects[1].Estimate.Error)
}

func TestEdgesOfADesign(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	study := func(perArm int, change func(i int, p *record.Person)) *record.Study {
		s := simulate(random, perArm, []string{"a"}, twoArms(), 2, -2)
		for i := range s.People {
			change(i, &s.People[i])
		}
		return s
	}
	same := func(int, *record.Person) {}
	for want, s := range map[string]*record.Study{
		"Nobody has finished":              study(0, same),
		"with only 1 and 1 people":         study(1, same),
		"inconclusive, +1.000":             study(3, func(_ int, p *record.Person) { p.Responses = p.Responses[8:] }),
		"beneficial, +1.000":               study(5, same),
		"with only 5 and 0 people":         study(5, func(i int, p *record.Person) { p.Excluded = []string{"", "inattentive"}[i%2] }),
		"Simulated participants are left":  study(5, func(i int, p *record.Person) { p.Simulated = i < 4 }),
		"These participants are simulated": study(5, func(_ int, p *record.Person) { p.Simulated = true }),
		"There is only one arm":            simulate(random, 5, []string{"a"}, twoArms()[:1], 0),
		"No arm is known to be self":       simulate(random, 5, []string{"a"}, []record.Arm{{Name: "A"}, {Name: "B"}}, 0, 0),
		"the design does not separate":     simulate(random, 5, []string{"a"}, []record.Arm{{Name: "A", Order: "x"}, {Name: "B", Explanation: "rules", Order: "y"}}, 0, 0),
		"The arms lost different shares of": study(20, func(i int, p *record.Person) {
			p.Status = []record.Status{record.Finished, record.Abandoned}[count(i%4 == 0)]
		}),
	} {
		if r, page := analyse(t, s); !strings.Contains(strings.ReplaceAll(page, "&#43;", "+"), want) {
			t.Errorf("want %q in\n%s", want, r)
		}
	}
}

func TestFindsTheConditionThatSomeoneIgnores(t *testing.T) {
	conditions := []string{"it is red", "it is round", "it is small"}
	s := &record.Study{Arms: twoArms(), Concepts: []record.Concept{{Name: "a", Conditions: conditions}}}
	accepts := map[string]func(broken int) bool{
		"careful":      func(broken int) bool { return broken < 0 },
		"colour-blind": func(broken int) bool { return broken <= 0 },
		"contrary":     func(broken int) bool { return broken >= 0 },
	}
	for id, accept := range accepts {
		p := record.Person{ID: id, Arm: "aided", Status: record.Finished}
		for item := range 12 {
			broken := item%4 - 1
			r := record.Response{Phase: record.Post, Concept: "a", Score: float64(count(accept(broken) == (broken < 0)))}
			if broken >= 0 {
				r.Probes = conditions[broken : broken+1]
				r.Broke = r.Probes[:count(accept(broken))]
			}
			p.Responses = append(p.Responses, r)
		}
		s.People = append(s.People, p)
	}
	r, _ := analyse(t, s)
	if len(r.Learners) != 1 {
		t.Fatalf("%+v", r.Learners)
	}
	l := r.Learners[0]
	expect(t, "colour-blind ignores it is red: 3 of 3, and 9 of 9", "%s ignores %s: %d of %d, and %d of %d", l.Participant, l.Ignores, l.Broke, l.Probes, l.OthersRight, l.Others)
	expect(t, "{a it is red aided 9 6 1}", "%v", r.Conditions[0])
}

func TestFindsItWhereEveryItemProbesEveryCondition(t *testing.T) {
	conditions := []string{"it is red", "it is round"}
	s := &record.Study{Arms: twoArms(), Concepts: []record.Concept{{Name: "a", Conditions: conditions}}}
	for id, broke := range map[string][]string{"colour-blind": conditions[:1], "guessing": conditions} {
		wrong := record.Response{Phase: record.Post, Concept: "a", Probes: conditions, Broke: broke}
		s.People = append(s.People, record.Person{ID: id, Arm: "self", Status: record.Finished, Responses: slices.Repeat([]record.Response{wrong}, 4)})
	}
	if r, _ := analyse(t, s); len(r.Learners) != 1 || r.Learners[0].Participant != "colour-blind" || r.Learners[0].Ignores != "it is red" {
		t.Errorf("%+v", r.Learners)
	}
}

func TestSuggestedCodes(t *testing.T) {
	k := newKeywords([]string{"I have two pairs", "the opponent has no pair", "tenure is at most 11.5", "contract is monthly"})
	for answer, want := range map[string]string{
		"It gives me 2 pairs.": "I have two pairs",
		"I made a double pair and my opponent doesn't have any pairs": "I have two pairs|the opponent has no pair",
		"Block the opponent's pair":                                   "the opponent has no pair",
		"TENURE < 11.5, paying by the month":                          "tenure is at most 11.5|contract is monthly",
		"low tenure":                                                  "tenure is at most 11.5",
		"I made a pair":                                               "",
		"There are two islands. No idea why":                          "",
		"":                                                            "",
	} {
		expect(t, want, "%s", strings.Join(k.described(answer), "|"))
	}
}

func TestRatersCodesReplaceSuggestions(t *testing.T) {
	s := simulate(rand.New(rand.NewPCG(4, 4)), 1, []string{"a"}, twoArms(), 0, 0)
	s.Concepts[0].Conditions = []string{"it is red", "it is round"}
	for i, text := range []string{"=red and round", "crimson"} {
		s.People[i].Responses = append(s.People[i].Responses,
			record.Response{Phase: record.Written, Concept: "a", Item: "why", Answer: text, Score: 1},
			record.Response{Phase: record.Written, Item: "age", Answer: "33", Score: math.NaN()})
	}
	s.Concepts = append(s.Concepts, record.Concept{})
	r, _ := analyse(t, s)
	var sheet strings.Builder
	if err := r.WriteCodes(&sheet, false); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(sheet.String(), "\n")
	expect(t, "[p0,no,a,why,'=red and round,it is red | it is round,it is red | it is round,2,, p1,no,a,why,crimson,it is red | it is round,,0,, ]", "%s", lines[1:])
	path := filepath.Join(t.TempDir(), "codes.csv")
	if err := os.WriteFile(path, []byte(strings.Replace(sheet.String(), ",0,,", ",0,1,1", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	s, _, _, err := record.Read(s, []string{path}, record.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, _ = analyse(t, s)
	expect(t, "1 1 1 [{a aided 2 2 1 1} {a self 1 2 1 1}]", "%d %d %d %v", r.Written.Suggested, r.Written.Confirmed, r.Written.Agreed, r.Written.Levels)
}

func TestNamesStayText(t *testing.T) {
	const name = "<img src=x>\x1b[2J"
	s := simulate(rand.New(rand.NewPCG(5, 5)), 4, []string{name}, []record.Arm{{Name: name, Explanation: name}, {Name: "self"}}, 0, 0)
	s.Title, s.People[0].Excluded, s.Concepts[0].Window, s.Concepts[0].Because = name, name, record.Harmful, name
	r, page := analyse(t, s)
	if strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img") || strings.Contains(r.String(), "\x1b") {
		t.Errorf("%s\n%s", page, r)
	}
}

func FuzzReport(f *testing.F) {
	f.Add("participant,arm,phase,concept,score,probes,broke\na,self,pre,c,1,,\na,self,post,c,0,x,x\nb,rules,post,c,1,x,\nb,rules,written,c,,,\n")
	f.Add("id;group;pre;post\n1;control;0,5;1\n2;b;NA;50%\n")
	f.Add("participant,order,explanations,phase,weights,labels,answer,comparisons\na,MS,WEX,sort_test,2 1 3,A B C,B A C,A-B\nb,SM,WOEX,sort_train,2 1,A B,,\n")
	f.Add("participant,group,depth,board,move,correct,quality\na,b,2,xeeoxeeeo,1,1,3\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "responses.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if s, _, _, err := Load([]string{path}, record.Options{}); err == nil && !strings.Contains(text, "NaN") {
			analyse(t, s)
		}
	})
}
