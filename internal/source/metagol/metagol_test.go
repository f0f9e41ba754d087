package metagol

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "task.pl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const call = "\n:- learn([f(1,2)], [])."

var spellings = []string{
	"metarule([P,Q], [P,A,B], [[Q,A,B], @(A < B)]).",
	"metarule(up, [P,Q], [P,A,B], [[Q,A,B], @A < B]).",
	"metarule([P,Q], ([P,A,B] :- [[Q,A,B], @(A < B)])).",
	"metarule(up, [P,Q], ([P,A,B] :- [[Q,A,B], @(A < B)])).",
	"metarule(up, [P,Q], ([P,A,B] :- [[Q,A,B], @(A < B)]), _).",
	"metarule(up, [P,Q], [P,A,B], [[Q,A,B], @(A < B)], _).",
	"\ufeffmetarule([], [P,A,B], [[Q,A,B], @(A < B)]).\r\n",
	"p(1). user:metarule([P,Q,Unused], [P,A,B], [[Q,A,B], @(A < B)]).",
}

func TestEverySpellingGivesOneMetarule(t *testing.T) {
	args := []logic.Term{logic.Var("A"), logic.Var("B")}
	for _, text := range spellings {
		path := save(t, text+call)
		loaded, err := Read(t.Context(), File{Path: path})
		if err != nil || !Recognises(path) {
			t.Fatalf("%s: not recognised, or %v", text, err)
		}
		got := loaded.Bias.Meta.Metarules[0]
		want := task.Metarule{
			Subs: []logic.Var{"P", "Q"}, Head: task.Atom{Pred: logic.Var("P"), Args: args}, Place: got.Place,
			Body: []task.Atom{{Pred: logic.Var("Q"), Args: args}, {Pred: logic.Atom("<"), Args: args, Side: true}},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v", text, got)
		}
	}
}

func TestWaysToStart(t *testing.T) {
	for _, text := range []string{
		call,
		"a :- learn([f(1,2)], [], P), pprint(P).\n:- time(a).",
		":- initialization(main).\nmain :- writeln(learning), go.\ngo :- learn([f(1,2)], []).",
		":- initialization(main, main).\nother :- learn([g], []).\nmain :- learn([f(1,2)], []).",
		"a :- learn([f(1,2)], []).\nb :- learn([g], []).",
		"a :- learn([g], []).\nb :- learn([f(1,2)], []).\n:- b.",
		":- use_module(library(metagol)).\n:- call_with_time_limit(10, learn([f(1,2)], [])).",
		":- catch(learn([f(1,2)], []), _, writeln(timeout)).",
		":- learn([f(1,2)], []), halt.\n:- halt.",
	} {
		loaded, err := Read(t.Context(), File{Path: save(t, text)})
		if err != nil || len(loaded.Pos) != 1 || logic.Format(loaded.Background.Term(loaded.Pos[0])) != "f(1, 2)" {
			t.Errorf("%s: wrong examples, or %v", text, err)
		}
	}
}

var mistakes = map[string]string{
	"metarule(chain).":                               "its variables, a head and a body",
	"metarule([P], [P,A]).":                          "its variables, a head and a body",
	"metarule([P,q], [P,A], [[q,A]]).":               "list of its variables",
	"metarule([P], [], []).":                         "starts with its predicate",
	"metarule([P], [P,A], [[3,A]]).":                 "starts with its predicate",
	"metarule([P,Q], [P,A], [Q,A]).":                 "starts with its predicate",
	"metarule([P], [P,A], q(A)).":                    "a body is a list",
	"metarule([P], [P,A], [[_,A]]).":                 "a name, not _",
	"metarule([P], [P,A], []) :- metagol:secret(P).": "a guard may ask",
	"ibk([F,A], []).":                                "must start with a name",
	"interpreted(map/3).":                            "has no clauses",
	"body_pred(mother).":                             "expected name/arity",
	"body_pred(p/N) :- between(1, inf, N).":          "does not end",
	"metagol:max_clauses(many).":                     "whole number",
	"prefer(best).":                                  "smallest or cheapest",
	":- learn(f(1), []).":                            "must be a list",
	":- learn([3], []).":                             "is no example",
	":- learn([], []).":                              "no positive example",
	":- fail, learn([f], []).":                       "ends before it calls learn",
	":- nowhere, learn([f], []).":                    "an error stops this goal",
	":- learn_seq([[f]], _).":                        "no such pair",
	":- learn_seq([[f(1)]/[], [f(2)]/[]], _).":       "two lessons teach f/1",
}

func TestMistakesHaveAPlace(t *testing.T) {
	for text, want := range mistakes {
		_, err := Read(t.Context(), File{Path: save(t, "% a task\n"+text+call)})
		if err == nil || !strings.Contains(err.Error(), "task.pl:2:1: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestACommentIsNoMetarule(t *testing.T) {
	if Recognises(save(t, "% metarule([P], [P,A], []) is for metagol.\nbody_pred(metarule_count,1).")) {
		t.Error("recognised a Popper bias")
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range spellings {
		f.Add(text + call)
	}
	for text := range mistakes {
		f.Add(text + call)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if loaded, err := Read(ctx, File{Path: save(t, text)}); err == nil && len(loaded.Pos) == 0 {
			t.Error("no error and no example")
		}
	})
}
