package chance

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/testkit"
)

const maxSteps = 100_000

// read loads a Prolog file, or a table.
func read(path string) (*prove.DB, []Fact, error) {
	db := prove.NewDB()
	loader := prove.NewLoader(db)
	r := NewReader(loader)
	var err error
	if filepath.Ext(path) == ".pl" {
		err = loader.Consult(context.Background(), path)
	} else {
		err = r.Table(path)
	}
	return db, r.Finish(), err
}

func parse(t *testing.T, text string) logic.Term {
	term, err := logic.NewReader("test", text).Only()
	if err != nil {
		t.Fatal(err)
	}
	return term
}

// prover loads a file, and rules whose predicates are all tabled. It returns the prover and a way to name goals.
func prover(t *testing.T, path string, rules ...string) (*Prover, func(string) prove.Value) {
	db, facts, err := read(path)
	if err != nil {
		t.Fatal(err)
	}
	var program logic.Program
	for _, rule := range rules {
		sides, _ := logic.Match(parse(t, rule), ":-", 2)
		c := logic.Clause{Head: sides[0], Body: logic.Conjuncts(sides[1])}
		if program.Clauses = append(program.Clauses, c); !slices.Contains(program.Tabled, c.Pred()) {
			program.Tabled = append(program.Tabled, c.Pred())
		}
	}
	p, err := NewBackground(db, facts).Prover(t.Context(), program, maxSteps)
	if err != nil {
		t.Fatal(err)
	}
	return p, func(goal string) prove.Value { return db.Intern(parse(t, goal)) }
}

const nodes = 5

type edge struct {
	from, to    int
	probability float64
}

// reachability sums, over every way to take at most one edge from each choice, the chance of a path between each two nodes.
func reachability(choices [][]edge, taken []edge, weight float64, sum *[nodes][nodes]float64) {
	if len(choices) > 0 {
		none := 1.0
		for _, e := range choices[0] {
			none -= e.probability
			reachability(choices[1:], append(taken, e), weight*e.probability, sum)
		}
		reachability(choices[1:], taken, weight*none, sum)
		return
	}
	var path [nodes][nodes]bool
	for range nodes {
		for _, e := range taken {
			for to := range nodes {
				path[e.from][to] = path[e.from][to] || e.to == to || path[e.to][to]
			}
		}
	}
	for cell := range nodes * nodes {
		if path[cell/nodes][cell%nodes] {
			sum[cell/nodes][cell%nodes] += weight
		}
	}
}

func TestProbabilitiesEqualTheSumOverWorlds(t *testing.T) {
	steps := []string{"link(A,C), path(C,B)", "link(C,B), path(A,C)", "path(A,C), link(C,B)", "path(A,C), path(C,B)"}
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		var text strings.Builder
		choices := make([][]edge, 3+rng.IntN(7))
		for i := range choices {
			var alternatives []string
			for left := 100; len(alternatives) == 0 || left > 0 && len(alternatives) < 3 && rng.IntN(3) == 0; {
				percent := min(left, 1+rng.IntN(110))
				e := edge{rng.IntN(nodes), rng.IntN(nodes), float64(percent) / 100}
				choices[i], left = append(choices[i], e), left-percent
				alternatives = append(alternatives, fmt.Sprintf("%.2f::link(%d,%d)", e.probability, e.from, e.to))
			}
			fmt.Fprintf(&text, "%s.\n", strings.Join(alternatives, "; "))
		}
		var want [nodes][nodes]float64
		reachability(choices, nil, 1, &want)

		p, goal := prover(t, testkit.Write(t, "bk.pl", text.String()), "path(A,B) :- link(A,B)", "path(A,B) :- "+steps[trial%len(steps)])
		// One prover takes every limit in turn, so that what it keeps from one must not spoil the next.
		for _, limit := range []int{64, 1 << 20, 1024, 64} {
			for cell := range nodes * nodes {
				e := p.Probabilities([]prove.Value{goal(fmt.Sprintf("path(%d,%d)", cell/nodes, cell%nodes))}, limit)[0]
				tolerance := 1e-9
				if e.Sampled {
					tolerance = 2.2 / math.Sqrt(float64(limit))
				}
				if math.Abs(e.Probability-want[cell/nodes][cell%nodes]) > tolerance || e.Undecided || e.Sampled && limit == 1<<20 {
					t.Fatalf("%sby %s, limit %d: cell %d is %+v, want %v", &text, steps[trial%len(steps)], limit, cell, e, want[cell/nodes][cell%nodes])
				}
			}
		}
	}
}

func TestSampleOfALongChain(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "0.99::link(%d,%d).\n", i, i+1)
	}
	p, goal := prover(t, testkit.Write(t, "bk.pl", text.String()), "path(A,B) :- link(A,B)", "path(A,B) :- link(A,C), path(C,B)")
	e := p.Probabilities([]prove.Value{goal("path(0,200)")}, 1<<16)[0]
	if want := math.Pow(0.99, 200); !e.Sampled || math.Abs(e.Probability-want) > 0.006 {
		t.Errorf("got %+v, want %v", e, want)
	}
}

func TestEndlessProofIsUndecided(t *testing.T) {
	p, goal := prover(t, testkit.Write(t, "bk.pl", "0.5::go."), "up(N) :- go, M is N+1, up(M)")
	if e := p.Probabilities([]prove.Value{goal("up(0)")}, 256)[0]; !e.Undecided {
		t.Errorf("got %+v", e)
	}
}

func TestFilesGiveTheseProbabilities(t *testing.T) {
	for _, c := range []struct {
		name, text string
		both       float64 // of kind(a,x) and kind(a,y)
	}{
		{"bk.pl", "0.6::kind(a,x). 0.4::kind(a,y).", 0.24},
		{"bk.pl", "3/5::kind(a,x). kind(a,y). 0.1::kind(a,y).", 0.6},
		{"bk.pl", "0.5::kind(a,x). 0.5::kind(a,x). 1::kind(a,y).", 0.75},
		{"bk.pl", "0.6::kind(a,x); 0.4::kind(a,y).", 0},
		{"bk.pl", "0.6::seen(x). 0.5::seen(y). kind(a,X) :- seen(X).", 0.3},
		{"kind.csv", "thing,class,probability\na,x,0.6\na,y,0.5\n", 0.3},
		{"kind.csv", ",thing,class,prob\n0,a,x,0.6\n1,a,y,0.5\n", 0.3},
		{"kind.csv", "Confidence;thing;class\r\n0,6;a;x\r\n50%;a;y\r\n", 0.3},
		{"kind.csv", "thing,class,probability\na,x,0.6\na,y,0.4\nb,x,0.333\nb,y,0.666\n", 0},
	} {
		p, goal := prover(t, testkit.Write(t, c.name, c.text), "both :- kind(a,x), kind(a,y)")
		if e := p.Probabilities([]prove.Value{goal("both")}, 256)[0]; math.Abs(e.Probability-c.both) > 1e-9 {
			t.Errorf("%q gives %v, want %v", c.text, e.Probability, c.both)
		}
	}
}

func TestBadInputIsNamedWithItsPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"bk.pl", "a.\n1.5::b.", "bk.pl:2:1: the probability of b is 1.5"},
		{"bk.pl", "-0.1::b.", "bk.pl:1:1: the probability of b is -0.1"},
		{"bk.pl", "high::b.", "bk.pl:1:1: the probability of b is high"},
		{"bk.pl", "0.5::b(X).", "bk.pl:1:1: only a fact with no variables"},
		{"bk.pl", "0.5::b :- a.", "bk.pl:1:1: only a fact with no variables"},
		{"bk.pl", "0.7::a; 0.7::b.", "sum to 1.4"},
		{"bk.pl", "0.7::a; b.", "b has no probability"},
		{"link.csv", "from,to,p\na,b,0.5\na,c,90\n", `link.csv:3: the probability is "90"`},
		{"link.csv", "from,to,p\na,,0.5\n", "link.csv:2: to is empty"},
		{"link.csv", "from,to\na,b\n", "link.csv: a table of uncertain facts needs"},
	} {
		if _, _, err := read(testkit.Write(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("0.5::a. 1/3::b(x); 0.2::b(y). a.", false)
	f.Add("from,to,probability\na,b,0.5\na,c,50%\n", true)
	f.Fuzz(func(t *testing.T, text string, isTable bool) {
		name := "link.csv"
		if !isTable {
			name = "bk.pl"
		}
		if !isTable && (strings.Contains(text, ":-") || strings.Contains(text, "?-")) {
			t.Skip("a directive may run for long")
		}
		_, facts, _ := read(testkit.Write(t, name, text))
		for _, fact := range facts {
			if !(0 <= fact.From && fact.From < fact.To && fact.To <= 1) {
				t.Fatalf("%+v", fact)
			}
		}
	})
}
