package wording

import (
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// FuzzExplain checks that any program can be put into words, and each of its heads explained.
func FuzzExplain(f *testing.F) {
	f.Add("p(X) :- q(X), \\+ (r(X, Y), q(Y)), !, fail.\np(_).\nq(a). r(a, [b|_]).")
	f.Add("% educe note: says(p(A, B), \"{A} is {B}\")\np(A, B) :- p_1(A, C), ( C = a -> B = 1 ; call(p, C, B) ).\np_1(a, b). p_1(X, X).")
	f.Add(":- table has/2.\nhas(A, B) :- has(B, A).\nhas(1, 2.5) :- G = true, G, forall(member(X, [1]), X > 0), findall(Y, not_(Y), _).\nnot_(_).")
	f.Add("is(A) :- not(next(A, _)), size(A, B), B = c.\n'{0}'(_, _) :- \\+ \\+ true, \\+ !.\nmy_. of(_, _, _). next(a, b) :- (a ; b).\nsize(1, c).")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := logic.ParseProgram("rules.pl", text)
		if err != nil || len(p.Clauses) == 0 {
			return
		}
		w, err := New(p, &task.Task{Background: prove.NewDB()})
		if err != nil {
			return
		}
		if len(w.Program().String()) == 0 {
			t.Error("nothing was said")
		}
		for _, c := range p.Clauses {
			if e, err := w.Contrast(t.Context(), c.Head, p.Clauses[0].Head, 2000); err != nil || e.Headline == "" {
				t.Error(e, err)
			}
		}
	})
}
