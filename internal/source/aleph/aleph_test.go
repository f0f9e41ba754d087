package aleph

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
	"github.com/educe-ilp/educe/internal/testkit"
)

// write makes files, given as names and texts in turn, in a new working directory.
func write(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, path, examples string, testing bool) *task.Task {
	t.Helper()
	files, ok := Locate(path)
	files.Examples, files.Testing = examples, testing
	read, err := Read(t.Context(), files)
	if !ok || err != nil {
		t.Fatalf("%s: found %v, %v", path, ok, err)
	}
	return read
}

func summary(t *task.Task) string {
	text := fmt.Sprint(len(t.Pos), len(t.Neg), t.Bias.MaxBody, t.Bias.Recursion)
	for _, modes := range [][]task.Mode{t.Bias.Heads, t.Bias.Body} {
		text += " |"
		for _, m := range modes {
			text += fmt.Sprint(" ", m.Name, m.Args)
		}
	}
	return text
}

const header = `:- set(clauselength, 3), aleph_set(nodes, 5).
:- modeh(1, big(+car)).
:- modeb(*, load(+car, -n, #kind)).
:- modeb(1, load(+car, +n, #kind)).
:- modeb(1, (+n) = (#n)).
:- modeb(1, unused(+car)).
:- determination(big/1, load/3).
:- determination(big/1, '='/2).
:- commutative(load/3).
prune((_ :- _)).
`

func TestBothForms(t *testing.T) {
	write(t, "cars.b", header+"load(a, 1, x).", "cars.f", "big(a).\nbig(b).", "cars.n", "big(c).",
		"one.pl", ":- use_module(library(aleph)).\n:- if(current_predicate(use_rendering/1)).\n:- use_rendering(prolog).\n:- endif.\n:- aleph.\n"+header+
			":- begin_bg.\nload(a, 1, x).\n:- end_bg.\n:- begin_in_pos.\nbig(a).\nbig(b).\n:- end_in_pos.\n:- begin_in_neg.\nbig(c).\n:- end_in_neg.")
	for _, path := range []string{"cars.b", "cars.f", "cars", ".", "one.pl"} {
		read := load(t, path, "", false)
		want := "2 1 2 false | big[{car 1 0}] | load[{car 1 0} {n 2 0} {kind 2 2}] load[{car 1 0} {n 1 0} {kind 2 2}] =[{n 1 0} {n 2 2}]"
		if got := summary(read); got != want || fmt.Sprint(read.Background.Preds()) != "[load/3]" {
			t.Errorf("%s gives\n%s over %v, want\n%s", path, got, read.Background.Preds(), want)
		}
		if got := fmt.Sprint(read.Warnings); len(read.Warnings) != 1 || !strings.Contains(got, "nodes, commutative, prune/1") {
			t.Errorf("%s warns %s", path, got)
		}
	}
}

func TestOtherExamples(t *testing.T) {
	write(t, "t.b", ":- set(test_pos, ['u.f', v]).\n:- set(test_neg, 'u.n').", "t.f", "p(1).", "t.n", "p(2).",
		"u.f", "p(3). p(4).", "u.n", "p(5). p(6). p(7).", "v.f", "p(8).", "exs.pl", "pos(p(1)).")
	for examples, want := range map[string]string{"": "3 3", "u.f": "2 3", "v.f": "1 0", "exs.pl": "1 0"} {
		if got := summary(load(t, "t.b", examples, true)); !strings.HasPrefix(got, want) {
			t.Errorf("testing on %q gives %s, want %s", examples, got, want)
		}
	}
	if got := summary(load(t, "t.b", "", false)); !strings.HasPrefix(got, "1 1") {
		t.Errorf("learning takes %s", got)
	}
}

func TestStructuredModesAreSpeltOut(t *testing.T) {
	write(t, "m.f", "mem(1, [1]).", "m.b", `:- mode(*, mem(+any, +list)).
		:- mode(1, +list = [-any|-list]).
		:- modeb(1, not(colour(+any, red))).
		:- determination(mem/2, mem/2), determination(mem/2, (=)/2), determination(mem/2, not/1).`)
	read := load(t, "m.b", "", false)
	a, b, c := logic.Var("B"), logic.Var("A"), logic.Var("C")
	rule := logic.Clause{Head: logic.New("mem", a, b), Body: []logic.Term{logic.New(read.Bias.Body[0].Name, b, a, c), logic.New(read.Bias.Body[1].Name, a)}}
	got := read.SpellOut(logic.Program{Clauses: []logic.Clause{rule}}).Clauses[0].String()
	if want := `mem(B, A) :- A = [B|_], \+ colour(B, red).`; got != want || !read.Bias.Recursion || len(read.Warnings) > 0 {
		t.Errorf("got %s, recursion %v and %v, want %s", got, read.Bias.Recursion, read.Warnings, want)
	}
}

func TestLimits(t *testing.T) {
	link := func(from, to int) task.Literal { return task.Literal{Name: "link", Vars: []int{from, to}} }
	head := task.Literal{Name: "p", Vars: []int{0}}
	chain := []task.Rule{{Head: head, Body: []task.Literal{link(2, 3), link(1, 2), link(0, 1)}}}
	fork := []task.Rule{{Head: head, Body: []task.Literal{link(0, 1), link(1, 2), link(1, 0)}}}
	for setting, want := range map[string]string{"i, 2": "false true", "i, 3": "true true", "newvars, 2": "false true", "language, 2": "false false"} {
		write(t, "t.f", "p(a).", "t.b", ":- modeh(1, p(+n)), modeb(*, link(+n, -n)), set("+setting+").")
		checker := load(t, "t.b", "", false).Bias.Constraints.Other
		if got := fmt.Sprint(checker.Allows(chain), checker.Allows(fork)); got != want {
			t.Errorf("set(%s) allows %s, want %s", setting, got, want)
		}
	}
}

func TestPublicTasksAndTheirFolds(t *testing.T) {
	found := testkit.SharedGlob(t, "data/aleph/*/*.b")
	for _, path := range found {
		whole := load(t, path, "", false)
		if _, err := whole.Check(); err != nil {
			t.Error(err)
		}
		folds, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "folds", "*.f"))
		pos, neg := 0, 0
		for _, fold := range folds {
			part := load(t, path, fold, true)
			pos, neg = pos+len(part.Pos), neg+len(part.Neg)
		}
		if pos != len(whole.Pos) || neg != len(whole.Neg) {
			t.Errorf("%s has %d and %d examples, and its folds %d and %d", path, len(whole.Pos), len(whole.Neg), pos, neg)
		}
	}
}
