package compose_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/testkit"
)

const examples = "../../../examples/"

func learn(t *testing.T, source, target string) *educe.Model {
	return testkit.Must(educe.Learn(t.Context(), testkit.Must(educe.Load(t.Context(), source, educe.LoadOptions{Target: target})), educe.Options{})).Model
}

// studyOf makes a study, and reads it back from its file.
func studyOf(t *testing.T, m *educe.Model, source string, o educe.StudyOptions) *design.Study {
	var file strings.Builder
	task := testkit.Must(educe.Load(t.Context(), source, educe.LoadOptions{For: m, WithBias: true}))
	if err := testkit.Must(m.Study(t.Context(), task, o, educe.Options{})).Write(&file); err != nil {
		t.Fatal(err)
	}
	return testkit.Must(design.Parse("study.yaml", file.String(), nil))
}

// scored returns the items of each phase that test a concept, and checks that none is in the study twice.
func scored(t *testing.T, s *design.Study) map[record.Phase][]design.Item {
	items, seen := map[record.Phase][]design.Item{}, map[string]bool{}
	for _, b := range s.Blocks {
		for _, item := range b.Items {
			if item.Concept == "" || b.Phase == record.Written {
				continue
			}
			shown := fmt.Sprint(item.Question, item.Table, item.Board, item.Fruit, item.Weights)
			if seen[shown] {
				t.Errorf("%s repeats another item", item.ID)
			}
			seen[shown], items[b.Phase] = true, append(items[b.Phase], item)
		}
	}
	return items
}

func TestTheShippedStudiesComeFromTheLearnedPrograms(t *testing.T) {
	for _, c := range [][3]string{{"island", "noughts-and-crosses", "island"}, {"merge-sort", "merge-sort", "fruit"}} {
		made := studyOf(t, learn(t, examples+c[1], ""), examples+c[1], educe.StudyOptions{Display: c[2]})
		shipped := testkit.Must(design.Load(examples + "studies/" + c[0] + ".yaml"))
		for i := range made.Concepts {
			made.Concepts[i].Because = shipped.Concepts[i].Because // the window's wording is tested elsewhere
		}
		if !made.Same(shipped) {
			t.Errorf("examples/studies/%s.yaml is not what study new --display %s makes", c[0], c[2])
		}
	}
}

func TestIslandBoardsAreDisjointAndMatched(t *testing.T) {
	model := learn(t, examples+"noughts-and-crosses", "")
	for seed := range uint64(4) {
		items := scored(t, studyOf(t, model, examples+"noughts-and-crosses", educe.StudyOptions{Display: "island", Seed: seed}))
		if len(items[record.Pre]) != 15 || len(items[record.Train]) != 9 {
			t.Fatalf("%d and %d boards", len(items[record.Pre]), len(items[record.Train]))
		}
		for i, pre := range items[record.Pre] {
			if post := items[record.Post][i]; len(pre.Key) != len(post.Key) || len(pre.Choices()) != len(post.Choices()) {
				t.Errorf("guessing does not do as well on %s as on %s", pre.Board, post.Board)
			}
		}
	}
}

func TestKeysAreTheTrueLabelsEvenOfAWrongProgram(t *testing.T) {
	labels := string(testkit.Must(os.ReadFile(examples + "trains/exs.pl")))
	partial := testkit.Must(educe.Open(testkit.Write(t, "m.pl", "eastbound(T) :- has_car(T, C), long(C), carries(C, L), timber(L).")))
	items := scored(t, studyOf(t, partial, examples+"trains", educe.StudyOptions{}))
	for phase, list := range items {
		yes, missed, nearMisses := 0, 0, 0
		for _, item := range list {
			train := regexp.MustCompile(`t\d+`).FindString(item.Question)
			truth := strings.Contains(labels, "pos(eastbound("+train+"))")
			if truth != (item.Key[0] == "Yes") {
				t.Errorf("%s has the key %s", train, item.Key)
			}
			covered := slices.ContainsFunc(item.Facts, func(fact string) bool {
				car, isLong := strings.CutSuffix(fact, " is long")
				return isLong && slices.Contains(item.Facts, car+" carries timber")
			})
			if truth {
				yes++
			}
			if truth != covered {
				missed++
			}
			if item.Traps != nil {
				nearMisses++
			}
		}
		if len(list) != 8 || yes != 4 || nearMisses == 0 || (missed == 0) != (phase == record.Train) {
			t.Errorf("%s: %d items, %d positive, %d near misses, %d that the program gets wrong", phase, len(list), yes, nearMisses, missed)
		}
	}
}

func TestFactsAreListedWhateverTheAnswerAndThroughTerms(t *testing.T) {
	folder, facts, labels := t.TempDir(), "", ""
	for i := range 12 {
		facts += fmt.Sprintf("lies_in(port%d, land%d).\n", i, i%2)
		labels += fmt.Sprintf("pos(home([leg(port%d, port%d)])).\nneg(home([leg(port%[1]d, port%[3]d)])).\n", i, (i+2)%12, (i+1)%12)
	}
	os.WriteFile(folder+"/bk.pl", []byte(facts+"ends(leg(A, B), A, B).\n"), 0o600)
	os.WriteFile(folder+"/exs.pl", []byte(labels), 0o600)
	model := testkit.Must(educe.Open(testkit.Write(t, "m.pl", "home(Trip) :- member(Leg, Trip), ends(Leg, A, B), lies_in(A, L), lies_in(B, L).")))
	for _, item := range scored(t, studyOf(t, model, folder, educe.StudyOptions{}))[record.Post] {
		ports := regexp.MustCompile(`port\d+`)
		asked, told := ports.FindAllString(item.Question, -1), ports.FindAllString(fmt.Sprint(item.Facts), -1)
		if len(asked) != 2 || !slices.Equal(asked, told) {
			t.Errorf("%s lists %v", item.Question, item.Facts)
		}
	}
}

// The true rule is salary >= 50000 and grade = a. Every salary ends in 7, and is its owner's alone.
func staff(t *testing.T) (path string, salaries map[string]bool) {
	random, text, salaries := rand.New(rand.NewPCG(1, 2)), "name,salary,grade,town,promoted\n", map[string]bool{}
	for i := range 600 {
		salary, grade := 20007+100*i, "ab"[random.IntN(2)]
		salaries[strconv.Itoa(salary)] = true
		text += fmt.Sprintf("person%d,%d,%c,town%d,%t\n", i, salary, grade, random.IntN(4), salary >= 50000 && grade == 'a')
	}
	return testkit.Write(t, "staff.csv", text), salaries
}

func TestRowsAreMadeUpUnlessRealOnesAreAskedFor(t *testing.T) {
	path, salaries := staff(t)
	model := learn(t, path, "promoted")
	for _, own := range []bool{false, true} {
		s := studyOf(t, model, path, educe.StudyOptions{RealRows: own, Forms: []string{"rules", "contrast"}, Orders: true})
		if strings.Contains(s.Source, "town") || strings.Contains(s.Source, "person1") || len(s.Arms) != 6 {
			t.Errorf("the study holds a column that the model does not read, or has %d arms", len(s.Arms))
		}
		for _, number := range regexp.MustCompile(`\d{5}`).FindAllString(s.Source, -1) {
			if salaries[number] && !own {
				t.Errorf("the study holds the real salary %s", number)
			}
		}
		items := scored(t, s)
		for phase, list := range items {
			for i, item := range list {
				cells := map[string]string{item.Table[0][0]: item.Table[0][1], item.Table[1][0]: item.Table[1][1]}
				high, graded := testkit.Must(strconv.Atoi(cells["salary"])) >= 50000, cells["grade"] == "a"
				if item.Key[0] != strconv.FormatBool(high && graded) || (item.Traps != nil) != (high != graded) || salaries[cells["salary"]] != own {
					t.Errorf("%v has the key %v and the traps %v", item.Table, item.Key, item.Traps)
				}
				if twin := items[record.Pre][i]; fmt.Sprint(twin.Key, twin.Traps) != fmt.Sprint(item.Key, item.Traps) || (len(item.Explanations) == 2) != (phase == record.Train) {
					t.Errorf("%s is unlike %s, or has the wrong explanations", item.ID, twin.ID)
				}
			}
		}
	}
}
