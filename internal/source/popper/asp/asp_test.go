package asp

import (
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

// derived returns the atoms of out/1, sorted, or else the first message.
func derived(text string) string {
	rules, warnings, err := Parse("f", text)
	if err != nil {
		return err.Error()
	}
	p, more, err := Ground(rules, nil)
	if err != nil {
		return err.Error()
	} else if warnings = append(warnings, more...); len(warnings) > 0 {
		return warnings[0].Error()
	}
	var atoms []string
	for _, f := range p.Facts(logic.Pred{Name: "out", Arity: 1}) {
		atoms = append(atoms, strings.ReplaceAll(logic.Style{}.Format(f.Args[0]), string(Tuple), ""))
	}
	slices.Sort(atoms)
	return strings.Join(atoms, " ")
}

// Each program's atoms are those that clingo 5.8 gives, but for quotes and the trailing comma of a short tuple.
var programs = []struct{ text, want string }{
	{"out(a;b). out((a,)). out((a)). out((a,b,)). %* out(c).\n *% out(f(1;2)).", "(a) (a,b) a b f(1) f(2)"},
	{"#const n=3. out(1..n). out(n*2+1). out(-7/2). out(7\\4+10). out(2**3**2). out(|-9|). out(1/0).", "-3 1 13 2 3 512 7 9"},
	{"e(1,2;2,3;3,4). r(X,Y) :- e(X,Y). r(X,Z) :- r(X,Y), r(Y,Z). out(X) :- r(1,X).", "2 3 4"},
	{"out(X) :- not q(X,_), p(X). p(1..3). q(2,a).", "1 3"},
	{"out(X) :- even(X). even(0). even(Y) :- odd(X), Y = X+1, Y < 5. odd(Y) :- even(X), X+1 = Y.", "0 2 4"},
	{"p(a,1;a,2;b,1). out(K) :- p(K,_), #count{V : p(K,V)} != 1.", "a"},
	{"p(a,1;a,2;b,1). out((K,N)) :- N = #count{V : p(K,V)}, p(K,_).", "(a,2) (b,1)"},
	{"p(a,1;a,2;b,1). out(N) :- N = #sum{V,K : p(K,V)}. out(N) :- N = #sum{V : p(_,V)}.", "3 4"},
	{"p(1..3). out(a) :- 2 #count{X : p(X)} 3. out(b) :- not #count{X : p(X); 9} > 3. out(c) :- 3 < #count{X : p(X); 9}.", "a c"},
	{"p((1,a);(2,b)). out(X) :- p(T), T = (N,X), not N > 1.", "a"},
	{"p(1;a;f(x);\"s\"). out((X,Y)) :- p(X), p(Y), X < Y, X != 1, Y != f(x).", "(a,s)"},
	{"q(2). out(a) :- q(1;2). out(b) :- q(3..4). #show out/1. #defined r/1.", "a"},
}

func TestAgreesWithClingo(t *testing.T) {
	for _, p := range programs {
		if got := derived(p.text); got != p.want {
			t.Errorf("%s gives %s, want %s", p.text, got, p.want)
		}
	}
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		"a.\n{b}.":                       "f:2:1: ignoring this statement: a choice rule",
		"1 {a;b} 1.":                     "a choice rule",
		"a | b.":                         "a disjunction",
		":~ a. [1@2]\nb.":                "a weak constraint",
		"#include \"x.lp\".":             "#include",
		"#script (python)\nx='.\n#end.":  "#script",
		":- #max{X : p(X)} > 1.":         "#max",
		":- p(X) : q(X).":                "a conditional literal",
		"a :- not b. b :- not a.":        "depends on itself through not",
		"a(1)\nb(2).":                    "f:2:1: syntax error: expected a full stop",
		"%* a.":                          "f:1:1: syntax error: this is never closed",
		"a(Name).":                       "Name starts with a capital",
		"a(X) :- not b(X).":              "X starts with a capital",
		"#const a=f(a). p(a).":           "defined by itself",
		"p(1..1000000000).":              "steps",
		"p" + strings.Repeat("(f", 1000): "nested more than",
		"p(" + strings.Repeat("(1;2),", 40) + ").": "expand to more than",
	} {
		if got := derived(text); !strings.Contains(got, want) {
			t.Errorf("%.40q gives %q, want %q", text, got, want)
		}
	}
}
