package logic

import (
	"os"
	"strings"
	"testing"
)

func canonical(t Term) string { return Style{Quoted: true, IgnoreOps: true}.Format(t) }

// Each line of swipl.tsv holds a text, then what SWI-Prolog 9 wrote for it with
// ignore_ops(true) and with writeq/1.
func TestAgreesWithSWIProlog(t *testing.T) {
	data, err := os.ReadFile("testdata/swipl.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		want := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		read, written := "error", "error"
		if term, err := ParseTerm(want[0]); err == nil {
			read, written = canonical(term), Style{Quoted: true}.Format(term)
			checkRoundTrip(t, term)
		}
		if read != want[1] || written != want[2] {
			t.Errorf("%s gives %s and %s, want %s and %s", want[0], read, written, want[1], want[2])
		}
	}
}

func checkRoundTrip(t *testing.T, term Term) {
	t.Helper()
	for _, text := range []string{Format(term), Style{Quoted: true}.Format(term), canonical(term)} {
		if back, err := ParseTerm(text); err != nil || canonical(back) != canonical(term) {
			t.Errorf("%s is written %s, which reads as %s, %v", canonical(term), text, canonical(back), err)
		}
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for text, want := range map[string]string{
		"a.\nb('x).\nc.":           "f:2:3: syntax error: this quote is never closed",
		"b('x).\nc('y').\nd('z').": "f:1:3: syntax error: this quote is never closed",
		"é(1). /* a":               "f:1:7: syntax error: this comment is never closed",
		"a(1)\r\nb(2).":            "f:1:5: syntax error: expected a full stop at the end of this line",
		"a(1)":                     "f:1:5: syntax error: expected a full stop, found the end",
		"\uFEFFParent(a).":         "f:1:1: syntax error: Parent is a variable",
		"a (1).":                   "f:1:2: syntax error: remove the space",
		"a(‘b’).":                  "f:1:3: syntax error: ‘ is a curly quote",
		"a('\xe9').":               "f:1:4: syntax error: this is not UTF-8",
		"a(1), b(2).":              "f:1:1: a comma joins two facts",
		"m:(:- a).":                "f:1:1: :- a cannot be a fact",
		"a :- 1.":                  "f:1:1: 1 cannot be a goal",
		":- shell(ls).":            "f:1:1: a rule file cannot run the directive",
		"% educe rules, format 2":  "f:1:1: these rules are in format 2",
		"a.\n% educe note: f(":     "f:2:17: syntax error",

		"a(" + strings.Repeat("[", MaxDepth):        "nested more than",
		"a(" + strings.Repeat("1+", MaxDepth):       "nested more than",
		"a(" + strings.Repeat("9", maxDigits+1):     "digits",
		"a :- " + strings.Repeat(`\+ `, MaxDepth+1): "nested more than",
	} {
		if _, err := ParseProgram("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %s", text, err, want)
		}
	}
}

func TestLongList(t *testing.T) {
	text := "[" + strings.Repeat("a, ", 20*MaxDepth) + "z]"
	if term, err := ParseTerm(text); err != nil || Format(term) != text {
		t.Errorf("a long list does not read back: %v", err)
	}
}

func TestDefinedOperators(t *testing.T) {
	clauses, err := ParseClauses("f", ":- op(700, xfx, ::), op(200, xf, [!]).\n0.9::link(a, 3!).")
	if err != nil || clauses[0].String() != "::(0.9, link(a, !(3)))." {
		t.Errorf("got %v, %v", clauses, err)
	}
}

func FuzzReadWrite(f *testing.F) {
	data, err := os.ReadFile("testdata/swipl.tsv")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		text, _, _ := strings.Cut(line, "\t")
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if term, err := ParseTerm(text); err == nil {
			checkRoundTrip(t, term)
		}
		if p, err := ParseProgram("f", text+" ."); err == nil {
			if back, err := ParseProgram("f", p.String()); err != nil || back.String() != p.String() {
				t.Errorf("%s reads back as %s, %v", p, back, err)
			}
		}
	})
}

func TestRuleInsideAModuleIsARule(t *testing.T) {
	p, err := ParseProgram("f", "user:(a :- b).")
	if err != nil || p.Clauses[0].String() != "a :- b." {
		t.Errorf("read %v, %v", p, err)
	}
}
