package logic

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSavedSampleReadsBack(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.pl")
	if err != nil {
		t.Fatal(err)
	}
	saved := string(data)
	for _, text := range []string{saved, "\uFEFF" + strings.ReplaceAll(saved, "\n", "\r\n")} {
		p, err := ParseProgram("f", text)
		if err != nil || p.Size() != 10 || len(p.Library) != 1 || len(p.Notes) != 1 || !slices.Equal(p.Tabled, []Pred{{"reaches", 2}}) {
			t.Fatalf("got %+v, %v", p, err)
		}
		if p.String() != saved {
			t.Errorf("written again, it is\n%s", p)
		}
	}
	// A rule added at the end is the user's, and goes with the others of its predicate.
	edited, err := ParseProgram("f", saved+"reaches(A, A).")
	if err != nil || edited.Size() != 11 || !strings.Contains(edited.String(), "reaches(C, B).\nreaches(A, A).\n") {
		t.Errorf("got %s, %v", edited, err)
	}
}

func TestClauseNamesItsVariablesSafely(t *testing.T) {
	odd := Var("x), halt(")
	c := Clause{Head: New("p", odd, Var("_0"), Var("A"), Var("Once")), Body: []Term{New("q", odd, Var("_0"), Var("A"), Anonymous, Anonymous)}}
	if got, want := c.String(), "p(B, C, A, _) :- q(B, C, A, _, _)."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
