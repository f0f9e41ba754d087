package wording

import (
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

func writerOf(t *testing.T, text string) *Writer {
	t.Helper()
	p, err := logic.ParseProgram("rules.pl", text)
	if err != nil {
		t.Fatal(err)
	}
	w, err := New(p, nil)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAtoms(t *testing.T) {
	w := writerOf(t, `% educe note: says(owes(A, B, 0), "{A} and {B} are quits")
% educe note: says(owes(A, B, N), "{A} owes {B} {N} pounds")
% educe note: says(late(A), "{A} is in arrears")
% educe note: says(\+ paid(A), "no payment has come from {A}")
p.`)
	for text, want := range map[string]string{
		"long(c1)":                "c1 is long",
		`\+ bird(rex)`:            "rex is not a bird",
		"three_wheels(c1)":        "c1 has three wheels",
		`\+ can_swim(al)`:         "al cannot swim",
		`\+ carries(c1, coal)`:    "c1 does not carry coal",
		`\+ carries(_, coal)`:     "nothing carries coal",
		`\+ has_car(t1, _)`:       "t1 has no car",
		"advisedBy(al, 'Bo Li')":  "al is advised by Bo Li",
		"less_of(0, 2)":           "0 is less than 2",
		"part_of(a, b)":           "a is part of b",
		"uncle(al, bo)":           "al is an uncle of bo",
		"size(p1, 3)":             "the size of p1 is 3",
		"not_adjacent(a, b)":      "a is not adjacent to b",
		"edge(a, b)":              "there is an edge from a to b",
		"move_up(w(1,1), w(1,2))": "“move up” leads from w(1, 1) to w(1, 2)",
		"q(a, b, c)":              "“q” holds of a, b and c",
		`\+ 0.00012345678912 > 1`: "0.0001234567… is not greater than 1",
		"owes(al, bo, 0)":         "al and bo are quits",
		"owes(al, '{N}', 5)":      "al owes '{N}' 5 pounds",
		`\+ owes(al, bo, 5)`:      "al does not owe bo 5 pounds",
		`\+ owes(al, bo, 0)`:      "it is not the case that al and bo are quits",
		`\+ late(al)`:             "al is not in arrears",
		`\+ paid(al)`:             "no payment has come from al",
	} {
		goal, err := logic.ParseTerm(text)
		if got := w.Atom(goal); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestPrograms(t *testing.T) {
	for text, want := range map[string][]string{
		"g(A, B) :- g_1(A, C), parent(C, B).\ng_1(A, B) :- mother(A, B).\ng_1(A, B) :- aunt(A, C), cousin(C, B).": {
			"If person A is the mother of person B and person B is a parent of person C, then “g” leads from person A to person C.",
			"If person A is an aunt of person B and person B is a cousin of person C and person C is a parent of person D, then “g” leads from person A to person D.",
		},
		"heavy(Box) :- weight(Box, W), W > 9.\nheavy(anvil).": {"If the weight of a box is greater than 9, then the box is heavy.", "Always, anvil is heavy."},
		"flies(Animal) :- penguin(Animal), !, fail.\nflies(Animal) :- \\+ has_cage(Animal, _).": {
			"If an animal is a penguin, then the animal does not fly.",
			"If no rule above has settled it and an animal has no cage, then the animal flies.",
		},
		"safe(Room) :- inv1(Room).\ninv1(A) :- lit(A).\ninv1(A) :- path(A, B), inv1(B).": {
			"If “safe loop” holds of a room, then the room is safe.",
			"If a room is lit, then “safe loop” holds of the room.",
			"If there is a path from room A to room B and “safe loop” holds of room B, then “safe loop” holds of room A.",
		},
	} {
		var got []string
		for _, r := range writerOf(t, text).Program().Rules {
			got = append(got, r.Sentence())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngives\n%s", text, strings.Join(got, "\n"))
		}
	}
}
