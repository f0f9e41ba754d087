package meta

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/source/metagol"
	"github.com/educe-ilp/educe/internal/task"
)

func read(t *testing.T, text string) *task.Task {
	t.Helper()
	path := filepath.Join(t.TempDir(), "task.pl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := metagol.Read(t.Context(), metagol.File{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func options(t *testing.T) fit.Options {
	return fit.Options{Budget: fit.NewBudget(t.Context(), fit.WorkPerSecond/4)}
}

const (
	identity = "metarule([P,Q], [P,A,B], [[Q,A,B]]).\n"
	chain    = "metarule([P,Q,R], [P,A,B], [[Q,A,C],[R,C,B]]).\n"
	tailrec  = "metarule([P,Q], [P,A,B], [[Q,A,C],[P,C,B]]).\n"
	curry    = "metarule([P,Q,F], [P,A,B], [[Q,A,B,F]]).\n"
	inc      = "body_pred(inc/2). inc(A,B) :- integer(A), B is A+1.\n"
	walk     = chain + `body_pred(north/2). body_pred(east/2). body_pred(south/2). body_pred(west/2).
		north(X-Y,X-Z) :- Y < 12, Z is Y+1.  south(X-Y,X-Z) :- Y > 0, Z is Y-1.
		east(X-Y,Z-Y) :- X < 12, Z is X+1.   west(X-Y,Z-Y) :- X > 0, Z is X-1.
	`
)

func TestPrograms(t *testing.T) {
	for _, c := range []struct {
		name, task string
		want       []string // lines that the program or a warning must hold
		clauses    int
	}{
		{"constants", "metarule([P,Q,K], [P,A], [[Q,A,K]]). body_pred(legs/2). legs(hen,2). legs(cat,4). legs(emu,2). :- learn([bird(hen)],[bird(cat)]).",
			[]string{"legs(A, 2)"}, 1},
		{"an invented argument of map", curry + chain + inc + `ibk([map,[],[],_],[]). ibk([map,[A|As],[B|Bs],F],[[F,A,B],[map,As,Bs,F]]).
			ibk([unused,A,A,_],[]). :- learn([f([1,5],[3,7])],[]).`, []string{"map(A, B, f_1)", "call(F, A, B)"}, 2},
		{"fold", curry + `body_pred(add/3). add(A,B,C) :- number(A), number(B), C is A+B.
			ibk([fold,[X],X,_],[]). ibk([fold,[X,Y|T],Out,F],[[F,X,Y,Z],[fold,[Z|T],Out,F]]). :- learn([sum([1,2,4],7)],[]).`, []string{"fold(A, B, add)"}, 1},
		{"until, among moves that go round", walk + `body_pred(top/1). top(_-12).
			metarule([P,Q,C,F], [P,A,B], [[Q,A,B,C,F]]). ibk([until,A,A,C,_],[[C,A]]). ibk([until,A,B,C,F],[[F,A,X],[until,X,B,C,F]]).
			:- learn([go(0-0,12-12),go(3-7,8-12)],[go(3-7,3-12),go(0-0,1-1)]).`, []string{"until(A, B, top, go_1)"}, 2},
		{"not functional", identity + inc + "body_pred(near/2). near(A,B) :- B is A+1 ; B is A-1. max_clauses(1). functional. :- learn([f(1,0)],[]).",
			[]string{"no program of up to 1"}, 0},
		{"a cycle needs tabling", identity + tailrec + "body_pred(e/2). e(a,b). e(b,c). e(c,a). e(c,d). :- learn([p(a,b),p(a,d)],[]).",
			[]string{":- table p/2."}, 2},
		{"left recursion", identity + "metarule([P,Q], [P,A,B], [[P,A,C],[Q,C,B]]). body_pred(e/2). e(1,2). e(2,3). e(3,4). e(4,5). :- learn([p(1,2),p(1,3),p(1,5)],[p(5,1)]).",
			[]string{":- table p/2."}, 2},
		{"a side condition that is needed stays", identity + inc + "metarule([P,Q], [P,A,B], [@(A < B),[Q,A,C],[P,C,B]]). :- learn([lt(1,2),lt(1,9)],[lt(4,2)]).",
			[]string{"A < B"}, 2},
		{"a guard narrows a predicate", inc + "body_pred(up/2). up(A,B) :- inc(A,B). metarule([P,Q], [P,A,B], [[Q,A,B]]) :- member(Q,[up]). :- learn([f(1,2)],[]).",
			[]string{"up(A, B)"}, 1},
		{"mutual recursion", `metarule([P,K], [P,K], []). metarule([P,Q,R], [P,A], [[Q,A,B],[R,B]]) :- metagol:type(R,1,head_pred).
			body_pred(down/2). down(A,B) :- A > 0, B is A-1. :- learn([even(2),even(4),even(6),even(8)],[even(1),even(7)]).`, []string{"even_1(B)", "even(B)"}, 3},
		{"an invented name is free", chain + inc + "f_1(a). :- learn([f(0,4)],[]).", []string{"f_2(A, C)"}, 2},
		{"a long plan", walk + ":- learn([go(0-0,12-12)],[]).", nil, 5},
		{"no plan", walk + ":- learn([go(0-0,13-13)],[]).", []string{"no sequence of the primitives"}, 0},
		{"fewest steps", identity + "body_pred(slow/2). " + inc + "slow(A,B) :- numlist(1,50,L), sum_list(L,_), inc(A,B). prefer(cheapest). :- learn([f(1,2)],[]).",
			[]string{"inc(A, B)"}, 1},
		{"a declared cost outweighs size", identity + chain + `body_pred(fly/2). body_pred(bus/2). fly(a-0,c-90). bus(a-0,b-5). bus(b-5,c-10).
			prefer(cheapest). run_cost(trip(_,_-Fare),Fare). :- learn([trip(a-0,c-_)],[]).`, []string{"bus(A, C)"}, 1},
		{"a left-recursive background", identity + "body_pred(q/2). q(A,B) :- q(A,C), q(C,B). max_clauses(2). :- learn([f(a,b)],[]).",
			[]string{"did not end"}, 0},
		{"an endless background", chain + "body_pred(any/2). any(_,B) :- between(1,inf,B). :- learn([f(a,b)],[]).", []string{"stopped while"}, 0},
		{"many calls that do not end", chain + "body_pred(n/2). body_pred(q/2). n(_,B) :- between(1,5000,B). q(A,B) :- integer(A), q(A,B). :- learn([f(a,b)],[]).",
			[]string{"stopped while"}, 0},
		{"an endless recursion", identity + tailrec + inc + "max_clauses(2). :- learn([f(5,1)],[]).", []string{"did not end"}, 0},
		{"no cyclic terms", "metarule([P,Q], [P,A], [[Q,B,s(B)],[Q,A,A]]). body_pred(same/2). same(X,X). max_clauses(1). :- learn([f(a)],[]).", []string{"no program"}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, err := Learn(read(t, c.task), options(t))
			if err != nil {
				t.Fatal(err)
			}
			got := r.Program.String()
			for _, w := range r.Warnings {
				got += w.Text + "\n"
			}
			if len(r.Program.Clauses) != c.clauses || strings.Contains(got, "unused") {
				t.Errorf("want %d clauses, and only the library that they need; got\n%s", c.clauses, got)
			}
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("want %q in\n%s", want, got)
				}
			}
		})
	}
}
