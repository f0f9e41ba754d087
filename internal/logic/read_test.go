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
