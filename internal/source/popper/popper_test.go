package popper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
	"github.com/educe-ilp/educe/internal/testkit"
)

func read(t *testing.T, background, examples, bias string) (*task.Task, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"bk.pl": background, "exs.pl": examples, "bias.pl": bias} {
		if text == "" {
			continue
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Read(t.Context(), Locate("."))
}

func TestExamples(t *testing.T) {
	for _, c := range []struct{ background, examples, want string }{
		{"", "pos(f(a)). neg(f([1,2])). pos(f(a)). pos(done).", "[f(a) f(a) done] [f([1, 2])] []"},
		{"neg(-1). pos(1).", "pos(f(a)).", "[f(a)] [] []"},
		{"n(1). n(2). n(3).", "pos(f(X)) :- n(X), X > 1.\nneg(f(X)) :- n(X), \\+ pos(f(X)).", "[f(2) f(3)] [f(1)] []"},
		{"", "pos(f(0)).\n:- forall(between(1, 2, X), assertz(pos(f(X)))).", "[f(0) f(1) f(2)] [] []"},
		{"", "pos(f(a)).\npos(f, b).", "exs.pl:2:1: taking pos/2 as background"},
		{"", "pos(3).", "pos(3) is no example"},
		{"", "pos(f(X)) :- missing(X).", "missing/1, which is not defined"},
		{"a.", "", "exs.pl: "},
	} {
		read, err := read(t, c.background, c.examples, "")
		got := fmt.Sprint(err)
		if err == nil {
			texts := func(atoms []prove.Value) (texts []string) {
				for _, atom := range atoms {
					texts = append(texts, logic.Format(read.Background.Term(atom)))
				}
				return texts
			}
			got = fmt.Sprint(texts(read.Pos), texts(read.Neg), read.Warnings)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s gives %s, want %s", c.examples, got, c.want)
		}
	}
}

// The checks belong to package task, and are tested here on tasks as people write them.
func TestChecks(t *testing.T) {
	const (
		background = "knows(ann,grill). knows(bob,bake). calls_for(steak,grill). calls_for(cake,bake). x_pos(ann,1). y_pos(ann,1).\n"
		examples   = "pos(cooks(ann,steak)).\npos(cooks(bob,cake)).\nneg(cooks(ann,cake)).\n"
		head       = "head_pred(cooks,2). type(cooks,(cook,meal)). body_pred(knows,2). type(knows,(cook,skill)).\n"
	)
	for _, c := range []struct{ background, examples, bias, want string }{
		{bias: head + "body_pred(calls_for,2). body_pred(succ,2). body_pred(last,2).", want: "clean"},
		{bias: head + "body_pred(x_pos,2;y_pos,2). type(x_pos,(cook,xs);y_pos,(cook,ys)).", want: "suspicion bias.pl:2:1: the type ys of y_pos/2"},
		{bias: head + "body_pred(call_for,2).", want: "error bias.pl:2:1: the background does not define call_for/2; did you mean calls_for/2?"},
		{bias: head + "body_pred(calls_for,3).", want: "error bias.pl:2:1: the background does not define calls_for/3; did you mean calls_for/2?"},
		{bias: head + "body_pred(z_pos,2).", want: "warning bias.pl:2:1: leaving out z_pos/2, which the background does not define; it does define x_pos/2"},
		{bias: head + "body_pred(call_for,2;b,1;c,1;d,1).", want: "warning bias.pl:2:1: leaving out call_for/2, b/1, c/1 and 1 more"},
		{bias: head + "body_pred(calls_for,2). type(calls_for,(meal,skills)).", want: "error bias.pl:2:1: the type skills of calls_for/2"},
		{bias: head, want: "suspicion bias.pl: the background defines calls_for/2"},
		{bias: "head_pred(cook,2).", want: "error bias.pl:1:1: the target is declared as cook/2, but the positive examples in exs.pl are for cooks/2"},
		{bias: "head_pred(cooks,2;eats,1).", want: "warning bias.pl:1:1: the target eats/1 has no examples"},
		{examples: "neg(cooks(ann)).", bias: head, want: "warning exs.pl:4: cooks(ann) is an example of cooks/1, which is not declared"},
		{examples: "pos(cokos(bob, cake)).", want: "warning exs.pl:4: cokos(bob,cake) is an example of cokos/2, but most are of cooks/2"},
		{examples: "neg(cooks(bob,cake)).", want: "warning exs.pl:2: cooks(bob,cake) is both a positive and a negative example"},
		{examples: "neg(cooks(bob,cake)). neg(cooks(ann,steak)).", want: "error exs.pl:2: every positive example"},
		{examples: "pos(cooks(Ann,steak)).", want: "warning exs.pl: the example cooks(_0,steak) holds a variable"},
		{background: "knows(Cy,bake).", want: "warning bk.pl:2:1: Cy is a variable"},
		{examples: "pos(cooks('Ann',soup)).", want: "warning exs.pl:4: nothing in the background mentions an argument of the positive example cooks('Ann',soup); did you mean ann?"},
		{examples: "pos(cooks(ann,staek)).", want: "suspicion exs.pl:4: the background never mentions staek, of the positive example cooks(ann,staek); did you mean steak?"},
	} {
		read, err := read(t, background+c.background, examples+c.examples, c.bias)
		if err != nil {
			t.Fatal(err)
		}
		got := "clean"
		if warnings, err := read.Check(); err != nil {
			got = "error " + err.Error()
		} else if len(warnings) > 0 {
			got = "warning " + warnings[0].Error()
		} else if suspicions := read.Suspicions(); len(suspicions) > 0 && c.want != "clean" {
			got = "suspicion " + suspicions[0].Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestPublicTasksLoadAndPassTheChecks(t *testing.T) {
	found := testkit.SharedGlob(t, "data/popper/*/exs.pl")
	for _, examples := range found {
		read, err := Read(t.Context(), Locate(filepath.Dir(examples)))
		if err == nil {
			_, err = read.Check()
		}
		if err != nil {
			t.Error(err)
		}
	}
}
