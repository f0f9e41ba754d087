package prove

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/testkit"
)

var update = flag.Bool("update", false, "record SWI-Prolog's answers in testdata/goals.tsv")

// driver runs on both sides. An outcome is a goal's first answers, or what it throws.
const driver = `
:- use_module(library(clpfd)).
outcome(G, R) :- catch(findall(G, limit(12, G), R), E, ( E = error(F, _) -> R = error(F) ; R = thrown(E) )).
`

// swiplOutcomes returns the outcome of each goal in SWI-Prolog, as text.
func swiplOutcomes(t *testing.T, program string, goals []string) []string {
	testkit.Need(t, "swipl")
	file := filepath.Join(t.TempDir(), "program.pl")
	if err := os.WriteFile(file, []byte(":- encoding(utf8).\n:- style_check(-singleton).\n"+driver+program), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("swipl", "-q", "-t", "halt", "-g", `set_stream(user_input, encoding(utf8)), set_stream(user_output, encoding(utf8)),
		prompt(_, ''), repeat, read(G), ( G == end_of_file -> ! ; outcome(G, R), write_canonical(R), nl, fail )`, file)
	cmd.Stdin = strings.NewReader(strings.Join(goals, " .\n") + " .\n")
	out, err := cmd.Output()
	outcomes := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(outcomes) != len(goals) {
		t.Fatalf("swipl answered %d of %d goals: %v", len(outcomes), len(goals), err)
	}
	return outcomes
}

func checkOutcomes(t *testing.T, program string, goals, want []string) {
	db := NewDB()
	var queries strings.Builder
	for i, goal := range goals {
		fmt.Fprintf(&queries, "query(%d, Outcome) :- outcome((%s), Outcome).\n", i, goal)
	}
	if err := NewLoader(db).ConsultText(t.Context(), "program.pl", driver+program+queries.String()); err != nil {
		t.Fatal(err)
	}
	m := NewMachine(db, DefaultMaxSteps)
	for i, goal := range goals {
		got := db.Atom("undecided")
		m.Answers(db.Atom("query"), []Value{db.Int(int64(i)), Unbound}, func(args []Value) bool { got = args[1]; return false })
		if expected := goalTerm(t, want[i]); got != db.Intern(expected) {
			t.Errorf("%s\n got %s\nwant %s", goal, logic.Format(db.Term(got)), logic.Format(expected))
		}
	}
}

func TestRecordedGoals(t *testing.T) {
	const file = "testdata/goals.tsv"
	program, err := ReadText("testdata/background.pl")
	if err != nil {
		t.Fatal(err)
	}
	text, err := ReadText(file)
	if err != nil {
		t.Fatal(err)
	}
	var goals, want []string
	for line := range strings.Lines(text) {
		goal, outcome, _ := strings.Cut(strings.TrimSpace(line), "\t")
		goals, want = append(goals, goal), append(want, outcome)
	}
	if *update {
		want = swiplOutcomes(t, program, goals)
		var out []byte
		for i, goal := range goals {
			out = fmt.Appendf(out, "%s\t%s\n", goal, want[i])
		}
		if err := os.WriteFile(file, out, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	checkOutcomes(t, program, goals, want)
}

// programMaker writes random programs, whose predicates are named by program and level.
type programMaker struct {
	*rand.Rand
	text  strings.Builder
	goals []string
}

func (p *programMaker) pick(options ...string) string { return options[p.IntN(len(options))] }

func (p *programMaker) term() string {
	return p.pick("A", "B", "C", "D", "A", "B", "_", "1", "2", "a", "f(1)", "[1,a]", "g(_,2)", "[_|_]")
}

// goal calls only lower levels, so that the program terminates.
func (p *programMaker) goal(name string, level, depth int) string {
	sub := func() string { return p.goal(name, level, depth-1) }
	switch n := p.IntN(12); {
	case depth > 0 && n < 6:
		form := p.pick("(%s, %s, %s)", "(%s ; %s ; %s)", "(%s -> %s ; %s)", "(%s *-> %s ; %s)", `(\+ (%s, %s), %s)`,
			"(call((%s, %s)) ; %s)", "(catch((%s, %s), ball(C), %s))", "(findall(1, (%s ; %s), [_|_]), %s)", "((%s -> %s), %s)")
		return fmt.Sprintf(form, sub(), sub(), sub())
	case level > 0 && n < 9:
		return fmt.Sprintf("%s_%d(%s, %s)", name, p.IntN(level), p.term(), p.term())
	}
	v := p.pick("A", "B", "C", "D")
	return p.pick("!", "true", "fail", "member("+v+", [1,2,a])", "member("+v+", [f(1),2])", "same("+v+", "+p.term()+")",
		"differ("+v+", "+p.term()+")", "(bound("+v+") -> throw(ball("+v+")) ; true)")
}

func (p *programMaker) control(name string) {
	const levels = 4
	for level := range levels {
		for range 1 + p.IntN(3) {
			fmt.Fprintf(&p.text, "%s_%d(%s, %s) :- %s.\n", name, level, p.term(), p.term(), p.goal(name, level, 2))
		}
		p.goals = append(p.goals, fmt.Sprintf("%s_%d(X, Y)", name, level), fmt.Sprintf("%s_%d(%s, Y)", name, level, p.term()))
	}
}

// tabled writes Datalog in which any predicate may call any other, in any position.
func (p *programMaker) tabled(name string) {
	const preds, nodes = 3, 5
	for i := range preds {
		fmt.Fprintf(&p.text, ":- table %s_%d/2.\n", name, i)
		for range 2 + p.IntN(4) {
			q, r := fmt.Sprint(name, "_", p.IntN(preds)), fmt.Sprint(name, "_", p.IntN(preds))
			fact := fmt.Sprintf("(%d, %d)", p.IntN(nodes), p.IntN(nodes))
			fmt.Fprintf(&p.text, "%s_%d%s.\n", name, i, p.pick(fact, fact, fact, "(X, Y) :- "+q+"(Y, X)",
				"(X, Y) :- "+q+"(X, Z), "+r+"(Z, Y)", "(X, Y) :- "+q+"(Z, Y), "+r+"(X, Z)", "(X, Y) :- "+q+"(X, Y), "+r+"(Y, _)"))
		}
		p.goals = append(p.goals, fmt.Sprintf("setof(X-Y, %s_%d(X, Y), L)", name, i),
			fmt.Sprintf("findall(X-Y, (between(0, 4, X), between(0, 4, Y), %s_%d(X, Y)), L)", name, i))
	}
}

func TestRandomProgramsAgreeWithSWIProlog(t *testing.T) {
	p := programMaker{Rand: rand.New(rand.NewPCG(1, 2))}
	p.text.WriteString("same(X, X).\ndiffer(X, Y) :- X \\= Y.\nbound(X) :- atomic(X).\n")
	for i := range 150 {
		p.control(fmt.Sprint("c", i))
		p.tabled(fmt.Sprint("t", i))
	}
	checkOutcomes(t, p.text.String(), p.goals, swiplOutcomes(t, p.text.String(), p.goals))
}

// TestLibraryIsWhole checks that every library clause can be found, and calls only what exists.
func TestLibraryIsWhole(t *testing.T) {
	clauses, err := logic.ParseClauses("library", listLibrary+controlLibrary+textLibrary+constraintLibrary+stateLibrary)
	if err != nil {
		t.Fatal(err)
	}
	db, count := NewDB(), map[logic.Pred]int{}
	var check func(goal logic.Term)
	check = func(goal logic.Term) {
		p, ok := logic.PredOf(goal)
		if ok && builtinFor(p) == nil && libraryPredicate(p) == nil {
			t.Errorf("the library calls %s, which is not defined", p)
		}
		if ok && isControl(functorCell(db.Atom(string(p.Name)), p.Arity)) {
			for _, arg := range logic.Args(goal) {
				check(arg)
			}
		}
	}
	for _, c := range clauses {
		count[c.Pred()]++
		check(logic.Conjunction(c.Body...))
	}
	for p, n := range count {
		if def := libraryPredicate(p); def == nil || len(def.Clauses) != n || builtinFor(p) != nil {
			t.Errorf("the clauses of %s are not all found", p)
		}
	}
}
