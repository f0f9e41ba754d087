package prove

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

// Every predicate that the recorded goals name is called with arguments of every
// wrong sort. Whatever the outcome, the machine must stay whole.
func TestOddArgumentsNeverPanic(t *testing.T) {
	text, err := ReadText("testdata/goals.tsv")
	if err != nil {
		t.Fatal(err)
	}
	db := background(t, ":- table t/1.\nt(1). t(X) :- t(X). f(1).")
	preds := map[logic.Pred]bool{}
	var names []logic.Pred
	for _, name := range regexp.MustCompile(`[a-z_0-9]+|[-+*/\\<>=@#^.]+`).FindAllString(text, -1) {
		for arity := range 6 {
			p := logic.Pred{Name: logic.Atom(name), Arity: arity}
			if _, seen := preds[p]; !seen {
				if preds[p] = db.Defines(p); preds[p] {
					names = append(names, p)
				}
			}
		}
	}
	var odd []logic.Term
	for text := range strings.FieldsSeq(`X Y Z a [] '' "" "~*c~a~t~9|" 0 1 -1 2.5 1.0e300 ` + strconv.Itoa(1<<59) + ` 9223372036854775807
		-100000000000000000000 f(X) t(Y) f(1) atom(Z) [X] [a|Y] [1,2] [a-1] [[1]] X+1 2**Y (f(X):-Y) m:f(X) f/1 (X,1) ! @< é`) {
		odd = append(odd, goalTerm(t, text))
	}
	random, m := rand.New(rand.NewPCG(3, 4)), NewMachine(db, 500)
	call := func(p logic.Pred) logic.Term {
		args := make([]logic.Term, p.Arity)
		for i := range args {
			args[i] = odd[random.IntN(len(odd))]
		}
		return logic.New(p.Name, args...)
	}
	var goal logic.Term
	defer func() {
		if r := recover(); r != nil {
			t.Errorf("%s: %v", logic.Format(goal), r)
		}
	}()
	for _, p := range names {
		for i := range 150 {
			if goal = call(p); i%3 == 0 {
				goal = logic.New(",", call(names[random.IntN(len(names))]), goal)
			}
			m.Solve(goal, func(logic.Term) bool { return true })
			if len(m.heap) != 1 || len(m.choices) != 1 || len(m.trail)+len(m.saved)+len(m.pending) != 0 {
				t.Fatalf("%s: the machine is not as it was", logic.Format(goal))
			}
		}
	}
	if len(names) < 200 {
		t.Errorf("only %d predicates were called", len(names))
	}
}
