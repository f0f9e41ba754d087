package score

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

func parse(t testing.TB, text string) logic.Program {
	t.Helper()
	p, err := logic.ParseProgram("test", text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomTask has the facts p/1, q/2 and r/3 over 0 to n-1, and every pair as an example of f/2.
func randomTask(random *rand.Rand, n int) *task.Task {
	t := &task.Task{Background: prove.NewDB()}
	constant := func() logic.Term { return logic.Int(random.IntN(n)) }
	for range n / 2 {
		t.Background.Add(logic.Clause{Head: logic.New("p", constant())})
	}
	for range 2 * n {
		t.Background.Add(logic.Clause{Head: logic.New("q", constant(), constant())})
		t.Background.Add(logic.Clause{Head: logic.New("r", constant(), constant(), constant())})
	}
	for i := range n * n {
		side := []*[]prove.Value{&t.Pos, &t.Neg}[random.IntN(2)]
		*side = append(*side, t.Background.Intern(logic.New("f", logic.Int(i/n), logic.Int(i%n))))
	}
	return t
}

func randomClause(random *rand.Rand) string {
	atom := func(name string, arity int) string {
		args := make([]string, arity)
		for i := range args {
			args[i] = string("AAABBBCCD_01"[random.IntN(12)])
		}
		return name + "(" + strings.Join(args, ",") + ")"
	}
	body := make([]string, 1+random.IntN(3))
	for i := range body {
		arity := 1 + random.IntN(3)
		body[i] = []string{"", "", "", `\+ `}[random.IntN(4)] + atom(string("pqr"[arity-1]), arity)
	}
	return fmt.Sprintf("%s :- %s.\n", atom("f", 2), strings.Join(body, ","))
}

func TestJoinsAgreeWithTheMachine(t *testing.T) {
	random, joined := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		task, text := randomTask(random, 4), randomClause(random)+randomClause(random)
		p := parse(t, text)
		machines := machineJudges(t.Context(), task.Background, p, 1000)
		joins := joinJudges(t.Context(), task.Background, p, nil, random.IntN(2)*manyExamples, 1000, machines)
		if joins == nil {
			continue
		}
		joined++
		judges := []judge{machines(), joins()}
		for _, e := range slices.Concat(task.Pos, task.Neg) {
			var verdicts [2][]int
			for i, j := range judges {
				outcome := j.decide(e, func(clause int) { verdicts[i] = append(verdicts[i], clause) })
				verdicts[i] = append(verdicts[i], int(outcome))
			}
			if !slices.Equal(verdicts[0], verdicts[1]) {
				t.Fatalf("%s%s: clauses and outcome by machine, then by join: %v", text, logic.Format(task.Background.Term(e)), verdicts)
			}
		}
	}
	if joined < 300 {
		t.Errorf("only %d programs ran as joins", joined)
	}
}

func BenchmarkProgram(b *testing.B) {
	task := randomTask(rand.New(rand.NewPCG(1, 2)), 347) // 120,409 examples
	p := parse(b, "f(A, B) :- q(A, C), q(C, B). f(A, B) :- p(A), r(A, B, _).")
	for b.Loop() {
		Program(b.Context(), task, p, Options{Threads: 1, MaxSteps: 1000})
	}
}
