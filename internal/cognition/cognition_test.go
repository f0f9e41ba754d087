package cognition

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/testkit"
)

func meterOf(t *testing.T, background, text string) *Meter {
	t.Helper()
	db := prove.NewDB()
	if err := prove.NewLoader(db).ConsultText(t.Context(), "bk.pl", background); err != nil {
		t.Fatal(err)
	}
	p, err := logic.ParseProgram("rules.pl", text)
	if err != nil {
		t.Fatal(err)
	}
	return New(t.Context(), db, p, prove.DefaultMaxSteps)
}

func (m *Meter) parse(text string) prove.Value {
	term, err := logic.ParseTerm(text)
	if err != nil {
		panic(err)
	}
	return m.Intern(term)
}

func TestAtom(t *testing.T) {
	m := meterOf(t, "", "")
	m.Declared = map[logic.Pred]int64{{Name: "board", Arity: 2}: 9}
	for text, want := range map[string]int64{"number_of_pairs(state1, x, N)": 9, "p": 1, "p(f(ab, X), 120)": 8, "p('é a')": 4, "p(board(a, b))": 10} {
		if got := m.Atom(m.parse(text)); got != want {
			t.Errorf("%s costs %d, want %d", text, got, want)
		}
	}
}

func TestCost(t *testing.T) {
	for _, c := range []struct {
		rules, query string
		want         int64
		complete     bool
	}{
		// p(X), q(X), q(a), r(a), no answer, q(b), r(b), r(b), p(b)
		{"p(X) :- q(X), r(X).", "p(X)", 8*2 + 1, true},
		// p(X), q(X), q(a), r(a), no answer, and none for p
		{"p(X) :- q(X), !, r(X).", "p(X)", 4*2 + 2, true},
		// p(a), r(a), no answer, p(a)
		{`p(X) :- \+ r(X).`, "p(a)", 3*2 + 1, true},
		// p(b), p(b), a circle, r(b), r(b), p(b)
		{":- table p/1.\np(X) :- p(X).\np(X) :- r(X).", "p(b)", 5*2 + 1, true},
		{"p(X) :- p(X).", "p(a)", 0, false},
	} {
		m := meterOf(t, "q(a). q(b). r(b).", c.rules)
		if got, complete := m.Cost(m.parse(c.query)); complete != c.complete || complete && got != c.want {
			t.Errorf("%s on %s: got %d, %t; want %d, %t", c.rules, c.query, got, complete, c.want, c.complete)
		}
	}
}

// TestIslandGame compares with figures that another program computed, by the same convention, on the boards of the 2021 post-test.
func TestIslandGame(t *testing.T) {
	items, err := os.ReadFile(testkit.Shared(t, "data/study/island_items.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := csv.NewReader(strings.NewReader(string(items))).ReadAll()
	background, err := os.ReadFile("../../examples/noughts-and-crosses/bk.pl")
	if err != nil {
		t.Fatal(err)
	}
	const win1 = "win_1(A, B) :- move(A, B), won(B).\n"
	for rules, want := range map[string][]float64{
		win1 + `win_2(A, B) :- move(A, B), win_2_1(B).
			win_2_1(A) :- number_of_pairs(A, x, 2), number_of_pairs(A, o, 0).
			win_3(A, B) :- move(A, B), win_3_1(B).
			win_3_1(A) :- number_of_pairs(A, x, 1), win_3_2(A).
			win_3_2(A) :- move(A, B), win_3_3(B).
			win_3_3(A) :- number_of_pairs(A, x, 0), win_3_4(A).
			win_3_4(A) :- win_2(A, B), win_2_1(B).`: {104, 171, 813},
		win1 + `safe1(A, B) :- move(A, B), \+ win_1(B, _).
			win_2(A, B) :- safe1(A, B), \+ safe1(B, _).
			safe2(A, B) :- safe1(A, B), \+ win_2(B, _).
			win_3(A, B) :- safe2(A, B), \+ safe2(B, _).`: {104, 990.4, 9141.2},
	} {
		m := meterOf(t, string(background), rules)
		m.Declared = map[logic.Pred]int64{{Name: "s", Arity: 2}: 9}
		for depth := 1; depth <= 3; depth++ {
			var queries []prove.Value
			for _, row := range rows {
				if row[0] == "post" && row[2] == fmt.Sprint(depth) {
					queries = append(queries, m.parse(fmt.Sprintf("win_%d(s(x, b(%s)), _)", depth, strings.Join(strings.Split(row[3], ""), ","))))
				}
			}
			if got, _ := m.Mean(queries); got != want[depth-1] {
				t.Errorf("depth %d costs %v, want %v", depth, got, want[depth-1])
			}
		}
	}
}
