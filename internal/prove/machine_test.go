package prove

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

func background(tb testing.TB, text string) *DB {
	tb.Helper()
	program, err := logic.ParseProgram("bk.pl", text)
	if err != nil {
		tb.Fatal(err)
	}
	return NewDB().With(program)
}

func goalTerm(tb testing.TB, text string) logic.Term {
	tb.Helper()
	goal, err := logic.ParseTerm(text)
	if err != nil {
		tb.Fatal(err)
	}
	return goal
}

func proveText(tb testing.TB, m *Machine, goal string) Outcome {
	tb.Helper()
	return m.Prove(m.db.Intern(goalTerm(tb, goal)))
}

func TestAnswersNumbersVariablesAcrossArguments(t *testing.T) {
	db := background(t, "p(a, f(X, Y), Y, X). p(a, [], 1, 2.5). p(b, c, d, e).")
	var got []string
	outcome := NewMachine(db, 100).Answers(db.Atom("p"), []Value{db.Atom("a"), Unbound, Unbound, Unbound}, func(args []Value) bool {
		got = append(got, logic.Format(db.Term(db.Compound(db.Atom("p"), args...))))
		return true
	})
	if want := []string{"p(a, f(_0, _1), _1, _0)", "p(a, [], 1, 2.5)"}; outcome != True || !slices.Equal(got, want) {
		t.Errorf("got %v, %q; want %q", outcome, got, want)
	}
}

func TestYieldMayCallTheMachine(t *testing.T) {
	db := background(t, "up(X, Y) :- between(1, 3, D), Y is X+D. bad(X) :- X is foo. loop :- loop.")
	m, sum := NewMachine(db, 1000), int64(0)
	outcome := m.Answers(db.Atom("up"), []Value{db.Int(0), Unbound}, func(outer []Value) bool {
		if proveText(t, m, "bad(_)") != False || proveText(t, m, "loop") != Undecided {
			t.Error("an inner proof had the wrong outcome")
		}
		m.Answers(db.Atom("up"), []Value{outer[1], Unbound}, func(inner []Value) bool {
			sum += db.IntOf(outer[1]) * db.IntOf(inner[1])
			return true
		})
		return true
	})
	if outcome != True || sum != 78 || m.LastError() != nil {
		t.Errorf("got %v, sum %d, error %v", outcome, sum, m.LastError())
	}
}

func TestEndlessGoalsAreUndecided(t *testing.T) {
	db := background(t, "loop :- loop. left(X) :- left(X), true. left(a). grow(X) :- grow(f(X, X)).\n"+
		"double(A) :- atom_concat(A, A, B), double(B).\n:- table count/1.\ncount(N) :- M is N+1, count(M).")
	for _, goal := range []string{
		"loop", `\+ loop`, "catch(loop, _, true)", "left(_)", "grow(a)", "findall(X, between(1, inf, X), _)",
		"length(_, N), N < 0", "length(_, 10000000000)", "functor(_, f, 10000000000)", "repeat, fail",
		"_ is 2**(10**9)", "_ is 1 << (1 << 70)", "_ is 7^7^7^7", "numlist(1, 100000000, _)",
		"X = f(X), Y = f(Y), X = Y", "X = f(X, a), Y = f(Y, a), X == Y", "X = [a|X], length(X, _)", "X = X+1, _ is X",
		"X = call(X), X", "X = (X, true), X", "X = m:X, X", "X = f(X), copy_term(X, _)", "X = f(X), throw(X)",
		"double(a)", "repeat, assertz(f(1)), fail", `format(atom(_), "~*c", [100000000000, 97])`, "count(0)",
	} {
		if got := proveText(t, NewMachine(db, 200_000), goal); got != Undecided {
			t.Errorf("%s: got %v", goal, got)
		}
	}
}

func TestErrorsAreLocatedAndRecordedOnce(t *testing.T) {
	db := background(t, `half(X, Y) :- Y is 1/X.
next(X, Y) :- Y is X+1.
typo(X) :- missing(X).
rm :- shell('true').
size(L) :- sum_list(L, _).`)
	m := NewMachine(db, 1000)
	for _, goal := range []string{"half(0, _)", "half(0, 1)", "next(a, _)", "next(b, _)", "typo(1)", "rm", "size([_])", "nothing"} {
		if proveText(t, m, goal) != False || m.LastError() == nil || m.LastError().Instantiation != (goal == "size([_])") {
			t.Errorf("%s: the last error is %v", goal, m.LastError())
		}
	}
	want := []string{
		"bk.pl:1:1: half/2 calls is/2, which divides by zero",
		"bk.pl:2:1: next/2 calls is/2, which expected a number or an arithmetic function but found a/0",
		"bk.pl:3:1: typo/1 calls missing/1, which is not defined",
		"bk.pl:4:1: rm/0 calls shell/1, which is not allowed: a task cannot run commands, use files or the network, or stop educe",
		"bk.pl:5:1: size/1 calls sum_list/2, which needs a value where it was given a free variable",
		"the goal calls nothing/0, which is not defined",
	}
	var got []string
	for _, e := range m.Errors() {
		got = append(got, e.Error())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestOpenConstraintsAreUndecided(t *testing.T) {
	db := background(t, `:- use_module(library(clpfd)).
never :- X #> 3, X #< 2.
negated :- \+ never.
committed :- ( X #> 3, X #< 2 -> true ; true ).
collected :- findall(a, never, _).
other(X) :- dif(X, a).`)
	m := NewMachine(db, 1000)
	for _, goal := range []string{"never", "negated", "committed", "collected"} {
		if got := proveText(t, m, goal); got != Undecided || m.LastError() == nil || !m.LastError().Instantiation {
			t.Errorf("%s: got %v, error %v", goal, got, m.LastError())
		}
	}
	if proveText(t, m, "other(_)") != True {
		t.Error("a waiting dif/2 can always be met")
	}
	if m.Answers(db.Atom("other"), []Value{Unbound}, func([]Value) bool { return false }) != Undecided {
		t.Error("an answer lost its constraint")
	}
}

func TestStateEndsWithTheProof(t *testing.T) {
	m := NewMachine(background(t, "p(1)."), 1000)
	var draws []string
	for range 2 {
		m.Solve(goalTerm(t, `retractall(q(0)), \+ q(_), assertz(q(1)), flag(n, 0, 1), random(_)`), func(answer logic.Term) bool {
			draws = append(draws, logic.Format(answer))
			return false
		})
	}
	if len(draws) != 2 || draws[0] != draws[1] {
		t.Errorf("got %q, errors %v", draws, m.Errors())
	}
}

func TestUserDefinitionsDoNotReachTheLibrary(t *testing.T) {
	m := NewMachine(background(t, "append(_, _, mine). member(mine, _)."), 1000)
	if proveText(t, m, "append(a, b, mine), append([[1], [2]], [1, 2]), bagof(X, select(X-K, [1-a], _), [1]), K == a") != True {
		t.Error(m.Errors())
	}
}

func TestStepsDependOnlyOnTheGoal(t *testing.T) {
	db := background(t, ":- table p/2.\np(X, Y) :- p(X, Z), e(Z, Y). p(X, Y) :- e(X, Y). e(1, 2). e(2, 3). e(3, 1).")
	goal := db.Intern(goalTerm(t, `setof(Y, (p(1, Y), \+ Y = 2), L), maplist(succ, L, [2, 4])`))
	steps := make([]int64, 8)
	var wg sync.WaitGroup
	for i := range steps {
		wg.Go(func() {
			m := NewMachine(db, DefaultMaxSteps)
			for range i {
				m.Prove(goal)
			}
			before := m.Steps()
			if m.Prove(goal) == True {
				steps[i] = m.Steps() - before
			}
		})
	}
	wg.Wait()
	if steps[0] == 0 || slices.Min(steps) != slices.Max(steps) {
		t.Fatal(steps)
	}
	if NewMachine(db, steps[0]).Prove(goal) != True || NewMachine(db, steps[0]-2).Prove(goal) != Undecided {
		t.Errorf("the proof does not need just the %d steps that it reports", steps[0])
	}
}

func TestCancelledProofIsUndecided(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := NewMachine(NewDB(), 1<<62)
	m.SetContext(ctx)
	if got := m.Solve(goalTerm(t, "true ; repeat, fail"), func(logic.Term) bool { cancel(); return true }); got != Undecided {
		t.Errorf("got %v", got)
	}
}

func TestAnswersDoesNotAllocate(t *testing.T) {
	call := tailCall(t)
	if n := testing.AllocsPerRun(100, call); n != 0 {
		t.Errorf("%v allocations a call", n)
	}
}

func tailCall(tb testing.TB) func() {
	db := background(tb, "tail([_|T], T).")
	m, name := NewMachine(db, DefaultMaxSteps), db.Atom("tail")
	args := []Value{db.Intern(goalTerm(tb, "[1, 2, 3, 4]")), Unbound}
	return func() { m.Answers(name, args, func([]Value) bool { return true }) }
}

func BenchmarkAnswers(b *testing.B) {
	call := tailCall(b)
	for b.Loop() {
		call()
	}
}

const naiveReverse = `
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
nrev([], []).
nrev([H|T], R) :- nrev(T, S), app(S, [H], R).
`

func BenchmarkNaiveReverse(b *testing.B) {
	m := NewMachine(background(b, naiveReverse), DefaultMaxSteps)
	goal := m.db.Intern(goalTerm(b, "numlist(1, 400, L), nrev(L, _)"))
	for b.Loop() {
		m.Prove(goal)
	}
	b.ReportMetric(float64(m.Steps())/b.Elapsed().Seconds(), "steps/s")
}
