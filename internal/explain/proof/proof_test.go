package proof

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

func tracerOf(t *testing.T, background, text string) *Tracer {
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

func (t *Tracer) goal(format string, args ...any) prove.Value {
	term, err := logic.ParseTerm(fmt.Sprintf(format, args...))
	if err != nil {
		panic(err)
	}
	return t.Intern(term)
}

// randomTask makes facts over five constants, and rules for p0 to p3 with cut, negation and branches, each calling only earlier ones.
func randomTask(r *rand.Rand, control bool) (background, rules string) {
	background = ":- dynamic a/2, b/2.\n"
	for range 22 {
		background += fmt.Sprintf("%c(%d, %d).\n", 'a'+r.IntN(2), r.IntN(5), r.IntN(5))
	}
	for p := range 4 {
		literal := func() string {
			name := []string{"a", "b", "p0", "p1", "p2"}[r.IntN(2+p)]
			return fmt.Sprintf("%s(%c, %c)", name, 'W'+r.IntN(4), 'W'+r.IntN(4))
		}
		for range 1 + r.IntN(3) {
			var body []string
			for range 1 + r.IntN(3) {
				kind := 7
				if control {
					kind = r.IntN(12)
				}
				forms := []string{"!", `\+ ` + literal(), "(" + literal() + " ; " + literal() + ")", "(" + literal() + " -> " + literal() + " ; " + literal() + ")",
					`\+ (` + literal() + ", " + literal() + ")", "once(" + literal() + ")", "(" + literal() + ", ! ; " + literal() + ")", literal()}
				body = append(body, forms[min(kind, 7)])
			}
			rules += fmt.Sprintf("p%d(X, Y) :- %s.\n", p, strings.Join(body, ", "))
		}
	}
	return background, rules
}

func TestWalkGivesTheProversAnswers(t *testing.T) {
	for seed := range uint64(300) {
		background, rules := randomTask(rand.New(rand.NewPCG(seed, 0)), true)
		tracer := tracerOf(t, background, rules)
		for _, query := range []string{"p3(X, Y)", "p2(1, Y)", "p1(X, X)", "p1(2, 3)"} {
			var want, got []prove.Value
			goal := tracer.goal("%s", query)
			outcome := tracer.Ask(goal, func(answer prove.Value) bool { want = append(want, answer); return len(want) < 200 })
			tracer.Walk(goal, derive.Visitor{Proved: func(a derive.Attempt) derive.Flow {
				if got = append(got, tracer.Head(a)); len(got) == 200 {
					return derive.Stop
				}
				return derive.Next
			}})
			if outcome != prove.Undecided && !slices.Equal(got, want) {
				t.Fatalf("%s has %d answers, and the walk gave %d, or others\n%s", query, len(want), len(got), rules)
			}
		}
	}
}

// replay checks a tree with a fresh prover. Where the rules have no control, each must also give its goal from its steps alone.
func replay(t *testing.T, tracer *Tracer, n *Node, plain bool, seen map[*Node]bool) {
	if seen[n] {
		return
	}
	seen[n] = true
	text := logic.Format(tracer.Term(n.Goal))
	// With control, an answer need not hold when asked again with more of it bound.
	if got := prove.NewMachine(tracer.DB, prove.DefaultMaxSteps).Prove(n.Goal); got != n.Outcome && (plain || n.Outcome == prove.False || !tracer.Own(n.Goal)) {
		t.Errorf("%s has the outcome %d, not %d", text, got, n.Outcome)
	}
	if n.Unopened {
		t.Errorf("%s was not opened", text)
	}
	_, negation := tracer.Denied(n.Goal)
	for i, s := range n.Steps {
		if fails := n.Outcome == prove.False && i == len(n.Steps)-1; !negation && (s.Outcome == prove.False) != fails {
			t.Errorf("step %d under %s has the outcome %d", i, text, s.Outcome)
		}
	}
	if plain && n.Rule != nil {
		given := []logic.Term{tracer.Term(n.Goal)}
		for i, s := range n.Steps {
			apart := map[logic.Var]logic.Var{"_0": logic.Var(fmt.Sprint("A", i)), "_1": logic.Var(fmt.Sprint("B", i))}
			given = append(given, logic.Substitute(tracer.Term(s.Goal), apart))
		}
		written := append([]logic.Term{n.Rule.Head}, n.Rule.Body[:len(n.Steps)]...)
		if tracer.Holds(tracer.Intern(logic.New("=", logic.List(written...), logic.List(given...)))) != prove.True || n.Outcome == prove.True && len(n.Steps) != len(n.Rule.Body) {
			t.Errorf("the steps under %s are no instance of %s", text, n.Rule)
		}
	}
	for _, s := range slices.Concat(n.Steps, n.Others) {
		if !slices.Contains(n.Others, s) || n.Outcome == prove.False {
			replay(t, tracer, s, plain, seen)
		}
	}
	for _, answer := range n.Instead {
		if tracer.Holds(answer) != prove.True {
			t.Errorf("%s is given in place of %s, and does not hold", logic.Format(tracer.Term(answer)), text)
		}
	}
}

func TestProofsReplayAndMissesReallyFail(t *testing.T) {
	outcomes := map[prove.Outcome]int{}
	for seed := range uint64(400) {
		r, plain := rand.New(rand.NewPCG(seed, 1)), seed%2 == 0
		background, rules := randomTask(r, !plain)
		tracer := tracerOf(t, background, rules)
		for range 4 {
			n, failure := tracer.Trace(tracer.goal("p%d(%d, %d)", r.IntN(3), r.IntN(5), r.IntN(5)))
			outcomes[n.Outcome]++
			if replay(t, tracer, n, plain, map[*Node]bool{}); failure != nil || t.Failed() {
				t.Fatalf("seed %d: %v\n%s", seed, failure, rules)
			}
		}
	}
	if outcomes[prove.True] < 300 || outcomes[prove.False] < 300 {
		t.Errorf("the outcomes are too one-sided to test much: %v", outcomes)
	}
}

func edges(n *Node) (count int) {
	for _, s := range n.Steps {
		if count += edges(s); s.Rule == nil {
			count++
		}
	}
	return count
}

func TestProofOfAPathIsAShortestPath(t *testing.T) {
	const nodes = 14
	for seed := range uint64(90) {
		r := rand.New(rand.NewPCG(seed, 2))
		next, background := map[int][]int{}, ""
		for range 26 {
			from, to := r.IntN(nodes), r.IntN(nodes)
			next[from], background = append(next[from], to), background+fmt.Sprintf("edge(%d, %d).\n", from, to)
		}
		recursion := []string{"edge(A, C), path(C, B)", "path(A, C), edge(C, B)", "path(A, C), path(C, B)"}[seed%3]
		tracer := tracerOf(t, background, ":- table path/2.\npath(A, B) :- "+recursion+".\npath(A, B) :- edge(A, B).\n")
		distance := map[int]int{}
		for length, frontier := 1, []int{0}; frontier != nil; length++ {
			var reached []int
			for _, from := range frontier {
				for _, to := range next[from] {
					if distance[to] == 0 {
						distance[to], reached = length, append(reached, to)
					}
				}
			}
			frontier = reached
		}
		to := r.IntN(nodes)
		n, _ := tracer.Trace(tracer.goal("path(0, %d)", to))
		if (n.Outcome == prove.True) != (distance[to] > 0) || distance[to] > 0 && edges(n) != distance[to] {
			t.Fatalf("seed %d: a proof with %d edges and outcome %d, where the distance to %d is %d", seed, edges(n), n.Outcome, to, distance[to])
		}
	}
}

func TestPathThroughALargeGraph(t *testing.T) {
	const nodes = 2000
	var background strings.Builder
	for from := range nodes {
		fmt.Fprintf(&background, "edge(%d, %d). edge(%[1]d, %[3]d).\n", from, 2*from%nodes, (2*from+1)%nodes)
	}
	// Each edge adds a binary digit, and 1999 has ten more of them than 1.
	tracer := tracerOf(t, background.String(), ":- table path/2.\npath(A, B) :- edge(A, B).\npath(A, B) :- edge(A, C), path(C, B).\n")
	n, _ := tracer.Trace(tracer.goal("path(1, 1999)"))
	if replay(t, tracer, n, true, map[*Node]bool{}); edges(n) != 10 || tracer.Spent() {
		t.Errorf("the proof has %d edges", edges(n))
	}
}

func TestLongProofIsCutOffAndStillHolds(t *testing.T) {
	tracer := tracerOf(t, "", "down(0).\ndown(N) :- N > 0, M is N - 1, down(M).\n")
	n, _ := tracer.Trace(tracer.goal("down(100000)"))
	for n.Steps != nil {
		n = n.Steps[len(n.Steps)-1]
	}
	if !n.Unopened || n.Outcome != prove.True || tracer.Work() > 10*prove.DefaultMaxSteps {
		t.Errorf("the last goal is %+v, after %d steps", n, tracer.Work())
	}
}
