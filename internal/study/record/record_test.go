package record

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// read writes each text to a file, and reads them together.
func read(t *testing.T, opts Options, texts ...string) (*Study, string, error) {
	t.Chdir(t.TempDir())
	var paths []string
	for i, text := range texts {
		paths = append(paths, fmt.Sprint(i+1, ".csv"))
		if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, _, warnings, err := Read(nil, paths, opts)
	return s, fmt.Sprint(warnings), err
}

func summary(s *Study) string {
	text := fmt.Sprint(s.Arms)
	for _, p := range s.People {
		text += strings.TrimRight(fmt.Sprintf(" %s %s %s %s", p.ID, p.Arm, p.Status, p.Excluded), " ") + ":"
		for _, r := range p.Responses {
			text += fmt.Sprintf(" %s%s=%g", r.Concept, r.Phase, r.Score)
		}
	}
	return text
}

func sample() *Study {
	conditions := []string{"a | b is set", "=1+1", "|"}
	return &Study{
		Title:    "export.csv",
		Arms:     []Arm{{"aided", "rules", "easy first"}, {"self", "", "hard first"}},
		Concepts: []Concept{{"churn", NoEffect, "It offers no shortcut.", conditions}, {Name: "merge"}},
		People: []Person{
			{ID: "p1", Arm: "aided", Status: Finished, Excluded: "failed attention checks", Simulated: true, Aptitude: new(0.75), Responses: []Response{
				{Phase: Post, Concept: "churn", Item: "q1", Answer: "yes", Seconds: 1.234, FeedbackSeconds: 2, Probes: conditions, Broke: conditions[:1]},
				{Phase: Written, Concept: "churn", Item: "why", Answer: "@me, \"so\";\nthere", Score: 1},
				{Phase: Train, Concept: "merge", Item: "m1", Answer: "B A", Score: 1, Weights: "2 1", Labels: "A B", Comparisons: "A-B", Merge: true},
			}},
			{ID: "p2", Arm: "self", Status: Withdrew, Responses: []Response{}},
		},
	}
}

func TestExportReadsBack(t *testing.T) {
	var written strings.Builder
	if err := WriteCSV(&written, sample(), false); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join("testdata", "export.csv")
	if saved, _ := os.ReadFile(path); string(saved) != written.String() {
		t.Errorf("the export is no longer that in %s:\n%s", path, written.String())
	}
	want, _ := json.Marshal(sample())
	for base, paths := range map[*Study][]string{nil: {path}, sample(): nil} {
		s, _, warnings, err := Read(base, paths, Options{})
		if got, _ := json.Marshal(s); err != nil || len(warnings) > 0 || string(got) != string(want) {
			t.Errorf("%v %v\ngot  %s\nwant %s", err, warnings, got, want)
		}
	}
	for _, c := range Codebook() {
		if c.Meaning == "" || !strings.Contains(written.String(), c.Name) {
			t.Errorf("codebook: %+v", c)
		}
	}
}

func TestOtherPlatformsFiles(t *testing.T) {
	const plain = "[{Control  } {shap shap }] a Control finished: pre=0.5 post=1 b shap finished: pre=0 post=0.25"
	for name, c := range map[string]struct {
		opts  Options
		texts []string
		want  string
	}{
		"long": {texts: []string{"Subject ID,Condition,Phase,Correct\na,Control,Pre-test,.5\nA,control,POST TEST,TRUE\n\nb,shap,pre,wrong\nb,shap,post,25%\n"}},
		"wide": {texts: []string{"Results\n\nid;group;pre_test;post_test\na;Control;0,5;1\nb;shap;0;0,25\n"}},
		"named": {
			Options{Columns: map[string]string{"participant": "who", "arm": "phase"}, OutOf: 8, Where: map[string][]string{"wave": {"1", "2"}}},
			[]string{"who,phase,pre,post,wave\na,Control,4,8,1\nb,shap,0,2,2.0\nc,lime,1,1,3\n"}, "",
		},
		"joined": {texts: []string{"participant,phase,score\na,pre,0.5\na,post,1\nb,pre,0\nb,post,0.25\n", "participant,arm\nb,shap\na,Control\n"}},
		"totals": {texts: []string{"id,group,pre,post\na,Control,0.5,1\nb,shap,0,0.25\nTotal,2,0.5,1.25\n"}},
		"a score for each person": {
			texts: []string{"participant,phase,score\na,pre,0.5\na,post,1\nb,pre,0\nb,post,0.25\n", "participant,arm,score\nb,shap,1\na,Control,0\n"},
		},
		"numbered": {texts: []string{"participant,arm,score\n1.0,2.0,1\n1,2,0\n"}, want: "[{2  }] 1.0 2 finished: post=1 post=0"},
		"control": {
			Options{Control: "Y"}, []string{"participant,arm,score,included\na,x,1,1\nb,y,0,0\n"},
			"[{x x } {y  }] a x finished: post=1 b y finished marked as not included: post=0",
		},
		"left early": {
			texts: []string{"participant,arm,phase,score\na,x,post,1\na,x,post,1\na,x,post,1\nb,x,post,0\nc,x,pre,1\n"},
			want:  "[{x  }] a x finished: post=1 post=1 post=1 b x abandoned: post=0 c x abandoned: pre=1",
		},
		"sorting": {
			texts: []string{"participant,order,explanations,phase,weights,labels,answer\na,MS,WOEX,sort_test,2 1 3,A B C,c a b\n"},
			want:  "[{MS WOEX  MS}] a MS WOEX finished: sortpost=0.5",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.want == "" {
				c.want = plain
			}
			s, warnings, err := read(t, c.opts, c.texts...)
			if err != nil || summary(s) != c.want {
				t.Fatalf("%v %s\ngot  %s\nwant %s", err, warnings, summary(s), c.want)
			}
		})
	}
}

func TestRowsThatDoNotCountAreNamed(t *testing.T) {
	s, warnings, err := read(t, Options{}, "participant,arm,phase,score\na,x,fixation,\na,x,post,NA\n")
	if err != nil || !math.IsNaN(s.People[0].Responses[0].Score) || !strings.Contains(warnings, `phase is "fixation"`) || !strings.Contains(warnings, "1.csv:3: this test response has no score") {
		t.Error(err, warnings)
	}
}

func TestBadFiles(t *testing.T) {
	const header = "participant,arm,phase,item,score\n"
	many := header
	for i := range MaxArms + 1 {
		many += fmt.Sprintf("p%d,%[1]d,post,1,1\n", i)
	}
	for want, texts := range map[string][]string{
		"1.csv: there is no column called participant": {"who,arm,score\na,x,1\n"},
		"1.csv: there is no column called score":       {"participant,arm,phase\na,x,post\n"},
		`1.csv:2: participant "a" has no arm`:          {"participant,score\na,1\n"},
		`1.csv:2: participant is ""`:                   {header + ",x,post,1,1\n"},
		`1.csv:2: score is "7"`:                        {header + "a,x,post,1,7\n"},
		`1.csv:2: score is "maybe"`:                    {header + "a,x,post,1,maybe\n"},
		`1.csv:3: participant "a" is in arm "y" here`:  {header + "a,x,post,1,1\na,y,post,2,1\n"},
		`2.csv:2: participant "a" has another score`:   {header + "a,x,post,1,1\n", header + "a,x,post,1,0\n"},
		`1.csv:3: explanation is "shap"; other rows`:   {"participant,arm,explanation,score\na,x,rules,1\nb,x,shap,1\n"},
		`1.csv:2: comparison 2 is "A-Z"`:               {"participant,arm,weights,labels,answer,comparisons\na,x,1 2,A B,A B,A-B A-Z\n"},
		"1.csv:34: there are more than 32 arms":        {many},
		"no file has responses":                        {"participant,arm,points\na,x,1\n"},
	} {
		if _, _, err := read(t, Options{}, texts...); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
