package design

import (
	"strings"
	"testing"
	"testing/fstest"
)

const sample = `version: 1
title: Sample
consent: Agree?
debrief: Done.
abandon_minutes: 30
completion: {finished: C0DE}
arms:
  - {name: alone}
  - {name: aided, explanation: mine, order: usual}
orders: {usual: [learn, test]}
concepts: [{name: c, conditions: [it is big]}]
blocks:
  - name: learn
    phase: train
    items:
      - id: a
        concept: c
        question: Which?
        picture: dot.png
        options: [yes, no]
        key: no
        traps: {1: yes}
        explanations:
          mine: {headline: "5", notes: [true enough]}
  - name: test
    phase: post
    items:
      - id: b
        concept: c
        question: Sort.
        fruit: [B, A, C]
        weights: [1, 3, 2]
        runs: [2, 1]
`

func parse(text string) (*Study, error) {
	return Parse("s.yaml", text, fstest.MapFS{"dot.png": {Data: []byte("x")}, "big.png": {Data: make([]byte, MaxPictureBytes+1)}})
}

func TestAFaultIsToldWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"version: 1", "version: 2\nnovel: 1", "s.yaml:1: this educe reads study files with version: 1"},
		{"consent: Agree?", "consent:", "s.yaml:3: the study needs a consent"},
		{"debrief: Done.", "debrief: Done: all", "s.yaml:4: mapping values"},
		{"minutes: 30", "minutes: half", "s.yaml:5: this should be a whole number"},
		{"C0DE", "'javascript://x'", "s.yaml:6: give a completion code"},
		{"name: alone", "name: aided", `s.yaml:9: another arm is called "aided"`},
		{"explanation: mine", "explanation: mime", `s.yaml:9: there is no explanation "mime"; did you mean "mine"?`},
		{"[learn, test]", "[learn, exam]", `s.yaml:10: there is no block "exam"; there are: learn, test`},
		{"phase: train", "phase: teach", `s.yaml:14: there is no phase "teach"`},
		{"question: Which?", "qestion: Which?", `s.yaml:18: there is no field "qestion"`},
		{"dot.png", "../dot.png", "s.yaml:19: cannot use the picture"},
		{"dot.png", "big.png", "s.yaml:19: cannot use the picture big.png: the file is larger than 2 MB"},
		{"[yes, no]", "[" + strings.Repeat("no,", MaxList+1) + "]", "s.yaml:20: this list may have 200 entries at most"},
		{"key: no", "key: maybe", `s.yaml:21: there is no option "maybe"`},
		{"        key: no\n", "", "s.yaml:16: this item needs options and a key"},
		{"{1: yes}", "{2: yes}", "s.yaml:22: the item's concept has no condition 2"},
		{"notes:", "nots:", `s.yaml:24: in this explanation: unknown field "nots"`},
		{"id: b", "id: a", `s.yaml:28: another item is called "a"`},
		{"[B, A, C]", "[B, A, B]", "s.yaml:31: each fruit needs a capital letter"},
		{"[1, 3, 2]", "[1, .nan, 2]", "s.yaml:32: each fruit needs a weight"},
		{"[2, 1]", "[1, 2]", "s.yaml:33: the weights within a run must rise"},
		{sample, "", "s.yaml: the file is empty"},
		{sample, "a,b\n1,2\n", "s.yaml:1: this should be a study file"},
	} {
		if _, err := parse(strings.Replace(sample, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestOnlyLayoutAndCompletionMayChange(t *testing.T) {
	first, err := parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	first.Write(&written)
	for text, same := range map[string]bool{
		written.String(): true,
		"\ufeff# a note\r\n" + strings.ReplaceAll(sample, "\n", "\r\n"): true,
		strings.Replace(sample, "C0DE", "OTHER", 1):                     true,
		strings.Replace(sample, "key: no", "key: yes", 1):               false,
		strings.Replace(sample, "[1, 3, 2]", "[1, 2, 3]", 1):            false,
		strings.Replace(sample, "true enough", "untrue", 1):             false,
		sample + "exclude: {attention_failures: 1}\n":                   false,
	} {
		if s, err := parse(text); err != nil || s.Same(first) != same {
			t.Errorf("%v; it should be the same: %t\n%s", err, same, text)
		}
	}
}

// In whatever is accepted, the right answers are marked right.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := Parse("s.yaml", text, nil); err == nil {
			for _, b := range s.Blocks {
				for _, item := range b.Items {
					if right := item.Right(); right != nil && item.Score(right[0]) != 1 {
						t.Errorf("the right answer to %s is marked wrong", item.ID)
					}
				}
			}
		}
	})
}
