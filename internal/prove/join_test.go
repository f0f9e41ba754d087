package prove

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

// The Machine, which is itself checked against SWI-Prolog, is the join's plain twin.
func TestJoinsAgreeWithTheMachine(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	preds := []logic.Pred{{Name: "p", Arity: 1}, {Name: "q", Arity: 2}, {Name: "r", Arity: 3}, {Name: "hop", Arity: 2}}
	for range 60 {
		text := "hop(A, B) :- q(A, C), q(C, B).\n"
		for range 8 {
			text += fmt.Sprintf("q(%d, %d). r(%d, %d, %d).\n", rng.IntN(6), rng.IntN(6), rng.IntN(6), rng.IntN(6), rng.IntN(6))
		}
		program, err := logic.ParseProgram("world", text+"p(0). p(3). p(4).")
		if err != nil {
			t.Fatal(err)
		}
		db := NewDB().With(program)
		join, machine := NewMemo(t.Context(), db, 1e6).NewJoin(), NewMachine(db, 1e6)
		for range 40 {
			var goals []Goal
			var body []logic.Term
			bound := []int{0}
			for range 1 + rng.IntN(5) {
				pattern := Plain(preds[rng.IntN(len(preds))])
				vars := rng.Perm(5)[:len(pattern.Slots)]
				pattern.Negated = rng.IntN(2) == 0 && !slices.ContainsFunc(vars, func(v int) bool { return !slices.Contains(bound, v) })
				g := Goal{Source: db.NewSource(pattern)}
				var args []logic.Term
				for i, v := range vars {
					g.Registers[i], args = uint8(v), append(args, logic.Var(rune('A'+v)))
				}
				goals, body, bound = append(goals, g), append(body, pattern.Goal(db.Values, args)), append(bound, vars...)
			}
			if !join.Plan(goals, 1) {
				t.Fatalf("no plan for %v", body)
			}
			for first := range int64(6) {
				join.Registers[0] = db.Int(first)
				goal := logic.Conjunction(slices.Concat([]logic.Term{logic.New("=", logic.Var("A"), logic.Int(first))}, body)...)
				if got, want := join.Exists(), machine.Solve(goal, func(logic.Term) bool { return false }); got != want {
					t.Fatalf("%s: the join says %v and the machine %v, over\n%s", logic.Format(goal), got, want, text)
				}
			}
		}
	}
}
