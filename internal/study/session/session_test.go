package session

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/testkit"
)

const sample = `version: 1
title: Sample
consent: Agree?
debrief: Done.
abandon_minutes: 30
exclude: {attention_failures: 1, median_seconds_below: 2}
completion: {finished: GOOD, failed_attention: "https://example.org/bad"}
arms: [{name: alone}, {name: aided, explanation: mine}, {name: third}]
concepts: [{name: c, conditions: [it is big]}]
blocks:
  - name: learn
    phase: train
    items: [{id: a, concept: c, question: "Which?", options: [x, y], key: y, traps: {1: x}, explanations: {mine: Because.}}]
  - name: test
    phase: post
    seconds: 60
    items:
      - {id: b, concept: c, question: Sort., fruit: [B, A, C], weights: [1, 3, 2]}
      - {id: check, attention: true, question: Say y., options: [x, y], key: y}
  - name: say
    phase: written
    items: [{id: w, concept: c, about: b, question: "Why?"}]
`

func parse(text string) *design.Study { return testkit.Must(design.Parse("s.yaml", text, nil)) }

func start(t *testing.T) (*Run, string) {
	path := filepath.Join(t.TempDir(), "s.db")
	r := testkit.Must(Open(parse(sample), path))
	t.Cleanup(func() { r.Close() })
	return r, path
}

func token(n int) string { return fmt.Sprintf("%030d", n) }

// play gives answers from the first step, so many seconds apart.
func play(p *Person, now time.Time, seconds time.Duration, answers ...string) (last *Screen) {
	for step, answer := range answers {
		now = now.Add(seconds * time.Second)
		last = testkit.Must(p.Answer(step, answer, seconds*time.Second, now))
	}
	return last
}

func TestArmsStayBalancedAndLostPlacesAreRefilled(t *testing.T) {
	r, _ := start(t)
	now, firsts := time.Now(), map[string]bool{}
	var people []*Person
	for block := range 20 {
		arms := map[string]bool{}
		for range 3 {
			people = append(people, testkit.Must(r.Enrol(token(len(people)), Prolific{}, now)))
			arms[people[len(people)-1].arm.Name] = true
		}
		if firsts[people[3*block].arm.Name] = true; len(arms) != 3 {
			t.Fatalf("block %d has the arms %v", block, arms)
		}
	}
	if len(firsts) != 3 {
		t.Errorf("blocks only ever start with %v", firsts)
	}
	// In one arm, four people give up their place, each in another way.
	losers := slices.DeleteFunc(slices.Clone(people), func(p *Person) bool { return p.arm.Name != "aided" })[:4]
	testkit.Must(losers[0].Withdraw(now))
	if end := play(losers[1], now, 5, "y", "", "bca", "x", ""); end.Link != "https://example.org/bad" {
		t.Errorf("after a failed check the link is %q", end.Link)
	}
	play(losers[2], now, 1, "y", "", "bca", "y", "")
	for _, p := range people {
		if !slices.Contains(losers, p) {
			play(p, now, 5, "y", "", "bca", "y", "")
		}
	}
	for i := range 4 {
		if p := testkit.Must(r.Enrol(token(100+i), Prolific{}, now.Add(31*time.Minute))); p.arm.Name != "aided" {
			t.Errorf("newcomer %d went to %s", i, p.arm.Name)
		}
	}
}

func TestThereIsNoSecondTryAndNoFreshClock(t *testing.T) {
	r, _ := start(t)
	now := time.Now()
	p := testkit.Must(r.Enrol(token(1), Prolific{}, now))
	if _, err := p.Answer(0, "z", 0, now); err == nil {
		t.Error("an answer that is no option was taken")
	}
	play(p, now, 0, "x", "")
	testkit.Must(p.Answer(0, "y", 0, now))
	testkit.Must(p.Answer(3, "y", 0, now))
	for range 2 {
		if s := testkit.Must(p.Weigh(2, 0, "A", "C", now)); s.Weighings != 1 || s.Balance.Lighter != "C" {
			t.Errorf("the balance gives %+v", s)
		}
	}
	if s := testkit.Must(p.Screen(now.Add(40 * time.Second))); s.Step != 2 || s.Elapsed != 40_000 || s.Balance == nil {
		t.Errorf("a reload gives %+v", s)
	}
	testkit.Must(p.Answer(2, "B C A", time.Second, now.Add(2*time.Minute)))
	got := r.Records(now).People[0].Responses
	if len(got) != 2 || got[0].Answer != "x" || fmt.Sprint(got[0].Broke) != "[it is big]" || got[1].Answer != "" || got[1].Score != 0 || got[1].Comparisons != "A-C" {
		t.Errorf("kept %+v", got)
	}
}

func TestAProlificIDHasOneSession(t *testing.T) {
	r, _ := start(t)
	from, now := Prolific{"pid", "study", "session"}, time.Now()
	first := testkit.Must(r.Enrol(token(1), from, now))
	if _, err := r.Enrol(token(2), Prolific{"pid", "study", "other"}, now); err == nil || r.Find(token(2)) != nil {
		t.Error("the id alone opened a session")
	}
	if again := testkit.Must(r.Enrol(token(3), from, now)); again != first || r.Find(token(1)) != nil || len(r.Records(now).People) != 1 {
		t.Error("the same link in another browser did not take the session over")
	}
}

func TestWithdrawalLeavesNothingOnTheDisk(t *testing.T) {
	r, path := start(t)
	now := time.Now()
	p := testkit.Must(r.Enrol(token(1), Prolific{PID: "private-id"}, now))
	play(p, now, 5, "y", "", "bca", "y", "private words")
	onDisk := func() bool {
		return slices.ContainsFunc(testkit.Must(filepath.Glob(path+"*")), func(file string) bool { return bytes.Contains(testkit.Must(os.ReadFile(file)), []byte("private")) })
	}
	if !onDisk() {
		t.Fatal("nothing was stored")
	}
	testkit.Must(p.Withdraw(now))
	if left := testkit.Must(Records(path)).People[0]; onDisk() || left.Status != record.Withdrew || left.Responses != nil || r.Find(token(1)) != nil {
		t.Errorf("on the disk: %t; left: %+v", onDisk(), left)
	}
}

func TestTheFirstRealEnrolmentFreezesTheDesign(t *testing.T) {
	path, edited := filepath.Join(t.TempDir(), "s.db"), parse(strings.Replace(sample, "below: 2", "below: 3", 1))
	r := testkit.Must(Open(edited, path))
	play(testkit.Must(r.Preview(token(1), "aided", time.Now())), time.Now(), 1, "y")
	r.Close()
	r = testkit.Must(Open(parse(sample), path))
	testkit.Must(r.Enrol(token(1), Prolific{}, time.Now()))
	r.Close()
	if _, err := Open(edited, path); err == nil || !strings.Contains(err.Error(), "frozen") {
		t.Errorf("a changed exclusion gave %v", err)
	}
	if err := Simulate(t.Context(), parse(sample), path, Simulation{People: 1}); err == nil || testkit.Must(Inspect(path)).Design.Source != sample {
		t.Errorf("a dry run in a real store gave %v", err)
	}
}

func TestAFileSavedAsUTF16IsFrozenWhole(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "s.db"), "\xff\xfe"+strings.Join(strings.Split(sample, ""), "\x00")+"\x00"
	r := testkit.Must(Open(parse(text), path))
	testkit.Must(r.Enrol(token(1), Prolific{}, time.Now()))
	r.Close()
	if testkit.Must(Inspect(path)).Design.Source != text {
		t.Error("the frozen file differs")
	}
}

func TestADryRunHasTheEffectAskedFor(t *testing.T) {
	path, d := filepath.Join(t.TempDir(), "s.db"), testkit.Must(design.Load("../../../examples/studies/island.yaml"))
	for _, effect := range []float64{0, 0.4} {
		if err := Simulate(t.Context(), d, path, Simulation{People: 128, Effect: effect}); err != nil {
			t.Fatal(err)
		}
		scores := map[string][]float64{}
		for _, p := range testkit.Must(Records(path)).People {
			if !p.Simulated || !strings.HasPrefix(p.ID, "simulated") {
				t.Fatalf("%s is not labelled", p.ID)
			}
			sum := 0.0
			for _, r := range p.Responses {
				if r.Phase == record.Post {
					sum += r.Score
				}
			}
			if p.Status == record.Finished {
				scores[p.Arm] = append(scores[p.Arm], sum)
			}
		}
		if gain := stats.Difference(scores["machine-aided"], scores["self-learning"]); (gain.P < 0.05) != (effect > 0) {
			t.Errorf("an effect of %g gave %+v", effect, gain)
		}
	}
}

func TestTheSavedStoreOpens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.db")
	if err := os.WriteFile(path, testkit.Must(os.ReadFile("testdata/version1.db")), 0o600); err != nil {
		t.Fatal(err)
	}
	r := testkit.Must(Open(parse(sample), path))
	defer r.Close()
	got := r.Records(time.Now()).People[0]
	if got.Status != record.Finished || got.Responses[1].Answer != "B C A" || got.Responses[1].Comparisons != "A-C" || got.Responses[3].Score != 1 || r.Find(token(1)) == nil {
		t.Errorf("read %+v", got)
	}
}
