package learn

import (
	"slices"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/score"
	"github.com/educe-ilp/educe/internal/task"
)

func parse(t *testing.T, text string) logic.Program {
	t.Helper()
	p, err := logic.ParseProgram("test", text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestNameVariables(t *testing.T) {
	mode := func(name logic.Atom, types ...string) task.Mode {
		m := task.Mode{Pred: logic.Pred{Name: name, Arity: len(types)}}
		for _, name := range types {
			m.Args = append(m.Args, task.Arg{Type: name})
		}
		return m
	}
	bias := task.Bias{
		Heads: []task.Mode{mode("f", "train")},
		Body:  []task.Mode{mode("has", "train", "rail_car"), mode("g", "b", ""), mode("h", "3d")},
	}
	for from, want := range map[string]string{
		`f(A) :- has(A, B), has(A, C), has(A, D), C \== D.`: `f(Train) :- has(Train, _), has(Train, RailCar), has(Train, RailCar2), RailCar \== RailCar2.`,
		`f(Mine) :- \+ has(Mine, _).`:                       `f(Mine) :- \+ has(Mine, _).`,
		`k(A, B, C) :- g(A, B), h(C).`:                      `k(A, B, C) :- g(A, B), h(C).`,
	} {
		if got := nameVariables(parse(t, from), bias).Clauses[0].String(); got != want {
			t.Errorf("%s\n got %s\nwant %s", from, got, want)
		}
	}
}

func TestTablesOnlyWhatNeedsIt(t *testing.T) {
	const path = "path(A, B) :- edge(A, B). path(A, B) :- edge(A, C), path(C, B)."
	for edges, want := range map[string][]logic.Pred{
		"edge(a, b). edge(b, c).":             nil,
		"edge(a, b). edge(b, c). edge(c, a).": {{Name: "path", Arity: 2}},
	} {
		db := prove.NewDB()
		for _, c := range parse(t, edges).Clauses {
			db.Add(c)
		}
		to := func(end logic.Atom) []prove.Value {
			return []prove.Value{db.Intern(logic.New("path", logic.Atom("a"), end))}
		}
		p, sheet := settle(t.Context(), &task.Task{Background: db, Pos: to("c"), Neg: to("z")}, parse(t, path), score.Options{Threads: 1, MaxSteps: 1000})
		if !slices.Equal(p.Tabled, want) || sheet.TP != 1 || sheet.TN != 1 {
			t.Errorf("%s: tabled %v, scored %+v", edges, p.Tabled, sheet)
		}
	}
}
