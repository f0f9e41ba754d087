package popper

import (
	"fmt"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

const declarations = `head_pred(f,2). type(f,(ex,item)).
body_pred(p,2). type(p,(ex,item)). body_pred(q,2). type(q,(item,item)). body_pred(r,1). type(r,(item,)).
`

func parse(t testing.TB, text string) task.Bias {
	t.Helper()
	bias, warnings, err := ParseBias("bias.pl", text)
	if err != nil || len(warnings) > 0 {
		t.Fatalf("%s: %v, %v", text, warnings, err)
	}
	return bias
}

func describe(modes []task.Mode) string {
	var text string
	for _, m := range modes {
		text += fmt.Sprint(m.Name, m.Args)
	}
	return text
}

func TestDeclarations(t *testing.T) {
	bias := parse(t, `max_vars(5). enable_recursion. allow_singletons.
		head_pred(f,1). direction(f,(in,)). type(f,(list)).
		constant(zero,int). body_pred(P,1) :- constant(P,_). type(P,(T,)) :- constant(P,T).
		body_pred('Is big',1). magic_value('Is big',0).
		body_pred(geq,1). type(geq,(int,);geq,(real,)). magic_value_type(real).
		modeb(old,1). direction(old,0,out).
		type(absent,(a,b)).`)
	got := fmt.Sprint(describe(bias.Heads), " ", describe(bias.Body), bias.MaxVars, bias.MaxBody, bias.Recursion, bias.Invention)
	if want := "f[{list 1 0}] zero[{int 0 0}]Is big[{ 0 1}]geq[{int 0 0}]geq[{real 0 1}]old[{ 2 0}]5 0 true false"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBiasMessages(t *testing.T) {
	for text, want := range map[string]string{
		"max_var(3).":                       "bias.pl:3:1: ignoring max_var/1, which is no declaration; did you mean max_vars?",
		"functional(p,2).":                  "ignoring functional/2",
		"type(r,(a,b)).":                    "it has 2 arguments, and the predicate is r/1",
		":- not head_connected(0,1).":       "it tests head_connected/2, which is not defined",
		":- body_literal(_,p,_).":           "it tests body_literal/3",
		"max_body(0).":                      "a whole number from 1",
		"direction(r,(inn,)).":              "in or out, not inn",
		"body_pred(s,many).":                "takes a name and an arity",
		"body_pred(P,1) :- clause(P).":      "cannot depend on the clauses",
		":- clause(C), not r(C,V). r(1,1).": "V starts with a capital",
	} {
		_, warnings, err := ParseBias("bias.pl", declarations+text)
		if got := fmt.Sprint(warnings, err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestCommonFormsAreRecognised(t *testing.T) {
	for text, want := range map[string]string{
		":- clause(C), #count{V : var_type(C,V,ex)} != 1.":                   "map[ex:1] [] [] false false",
		":- 2 < #count{X : clause_var(R,X), var_type(R,X,item)}, clause(R).": "map[item:2] [] [] false false",
		":- clause(C), #count{V : var_type(C,V,item)} != 2.":                 "map[item:2] [] [] false true",
		":- var_type(C,A,ex), var_type(C,B,ex), A < B.":                      "map[ex:1] [] [] false false",
		":- not body_var(_,1).":                                              "map[] [1] [] false false",
		"enable_recursion. :- not body_var(_,1).":                            "map[] [] [] false true",
		":- not body_literal(0,p,2,(0,1)).":                                  "map[] [] [{p [0 1]}] false false",
		":- not body_literal(0,p,2,(0,2)).":                                  "map[] [] [] false true",
		"bad_body(p,Vars) :- vars(_,Vars), Vars = (V,_), V != 0.":            "map[] [] [] true false",
		":- body_literal(_,q,_,(_,1)).":                                      "map[] [] [] true false",
		"bad_body(q,Vars) :- vars(_,Vars), Vars = (A,B), A > B.":             "map[] [] [] false true",
	} {
		c := parse(t, declarations+text).Constraints
		if got := fmt.Sprint(c.MaxOfType, c.UsedHeadVars, c.Required, c.Bans != nil, c.Other != nil); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

// candidate reads rules such as "f01 p02 r2; f01 q10", each a head and then a body.
func candidate(text string) []task.Rule {
	var rules []task.Rule
	for rule := range strings.SplitSeq(text, ";") {
		var literals []task.Literal
		for word := range strings.FieldsSeq(rule) {
			l := task.Literal{Name: logic.Atom(word[:1])}
			for _, digit := range word[1:] {
				l.Vars = append(l.Vars, int(digit-'0'))
			}
			literals = append(literals, l)
		}
		rules = append(rules, task.Rule{Head: literals[0], Body: literals[1:]})
	}
	return rules
}

func TestBans(t *testing.T) {
	bans := parse(t, declarations+"bad_body(p,Vars) :- vars(_,Vars), Vars = (V,_), V != 0. bad_body(r,1,(1,)).").Constraints.Bans
	for literal, want := range map[string]bool{"p01": false, "p04": false, "p21": true, "q21": false, "r1": true, "r2": false} {
		if got := bans(candidate(literal)[0].Head); got != want {
			t.Errorf("banning %s is %v", literal, got)
		}
	}
}

func TestChecker(t *testing.T) {
	const allowed, refused, hopeless = "allowed", "refused", "hopeless"
	for text, verdicts := range map[string]map[string]string{
		"once(q). :- once(P), clause(C), #count{Vars : body_literal(C,P,_,Vars)} > 1.": {
			"f01 p01 p02 q12": allowed, "f01 q12 q21": hopeless, "f01 q12; f01 q21": allowed,
		},
		"uses(C) :- body_literal(C,r,_,_). :- clause(C), not uses(C).": {"f01 r1": allowed, "f01 p01": refused},
		":- body_size(_,1).":                      {"f01 p01": refused, "f01 p01 r1": allowed},
		":- recursive.":                           {"f01 p01": allowed, "f01 p01; f01 q12 f02": hopeless},
		":- not body_literal(0,r,1,(3,)).":        {"f01 r2 q23": allowed, "f01 r2": refused},
		":- body_literal(0,q,_,_).":               {"f01 q12": refused, "f01 q12; f01 r1": allowed},
		":- body_literal(_,q,_,(A,B)), B != A+1.": {"f01 q13 q32": allowed, "f01 q13 q12": refused},
		":- clause_var(C,V), #count{P,Vars : var_in_literal(C,P,Vars,V)} < 2.": {"f01 p01": allowed, "f01 p01 q12": refused},
	} {
		checker := parse(t, declarations+text).Constraints.Other
		for rules, want := range verdicts {
			given := candidate(rules)
			allows, isHopeless := checker.Allows(given), checker.Hopeless(given)
			if allows != (want == allowed) || isHopeless != (want == hopeless) || fmt.Sprint(given) != fmt.Sprint(candidate(rules)) {
				t.Errorf("%s: %s is allowed %v and hopeless %v, want %s", text, rules, allows, isHopeless, want)
			}
		}
	}
}

func BenchmarkChecker(b *testing.B) {
	checker := parse(b, declarations+":- clause(C), #count{V : body_literal(C,q,2,V)} > 1.").Constraints.Other
	rules := candidate("f01 p02 q23 r3 p01")
	for b.Loop() {
		checker.Allows(rules)
	}
}

func FuzzBias(f *testing.F) {
	for _, seed := range []string{
		"#const n=2. c(a;b,1..n). body_pred(P,N) :- c(P,N), not d(P,_). d(b,-1).", "direction(p,(in,out,)). magic_value(p,1).",
		":- clause(C), #count{V : var_type(C,V,ex)} != 1.", ":- not body_literal(0,p,2,(0,1)).", "{a}. :~ a. [1]",
		"bad_body(p,V) :- vars(_,V), V = (A,_), A != 0.", ":- body_literal(C,P,_,(A,B)), |B-A| > 1, 1 #sum{A,'x' : u(A)} 2. u(\"s\").",
	} {
		f.Add(seed)
	}
	rules := candidate("f01 p02 q23 r3; f01 q12 f02")
	f.Fuzz(func(t *testing.T, text string) {
		bias, _, err := ParseBias("bias.pl", declarations+text)
		if c := bias.Constraints; err == nil && c.Other != nil && c.Other.Hopeless(rules[:1]) && c.Other.Allows(rules) {
			t.Error("a hopeless rule is allowed once another is added")
		}
	})
}
