package meta

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// relation is a set of pairs of nodes: bit b of row a holds (a, b).
type relation [nodes]uint8

const nodes = 6

func (r relation) has(a, b int) bool { return r[a]>>b&1 != 0 }

func where(holds func(a, b int) bool) (r relation) {
	for a := range nodes {
		for b := range nodes {
			if holds(a, b) {
				r[a] |= 1 << b
			}
		}
	}
	return r
}

func compose(q, r relation) (out relation) {
	for a := range nodes {
		for c := range nodes {
			if q.has(a, c) {
				out[a] |= r[c]
			}
		}
	}
	return out
}

// form is a metarule beside its meaning, given the relations p of its head and q and r of its body.
type form struct {
	text  string
	calls int
	apply func(p, q, r relation) relation
}

var forms = []form{
	{"metarule([P,Q], [P,A,B], [[Q,A,B]]).", 1, func(_, q, _ relation) relation { return q }},
	{"metarule([P,Q,R], [P,A,B], [[Q,A,C],[R,C,B]]).", 2, func(_, q, r relation) relation { return compose(q, r) }},
	{"metarule([P,Q], [P,A,B], [[Q,A,C],[P,C,B]]).", 1, func(p, q, _ relation) relation { return compose(q, p) }},
	{"metarule([P,Q,R], [P,A,B], [[Q,A,B],[R,A,B]]).", 2, func(_, q, r relation) relation {
		return where(func(a, b int) bool { return q.has(a, b) && r.has(a, b) })
	}},
	{"metarule([P,Q], [P,A,B], [[Q,B,A]]).", 1, func(_, q, _ relation) relation {
		return where(func(a, b int) bool { return q.has(b, a) })
	}},
	{"metarule([P,Q], [P,A,B], [[P,A,C],[Q,C,B]]).", 1, func(p, q, _ relation) relation { return compose(p, q) }},
}

// bruteForce yields the meaning of every program of at most n more clauses whose
// predicates are defined one after another, each from those known before it.
func bruteForce(forms []form, known []relation, n int, yield func(r relation, left int)) {
	type instance struct {
		form
		q, r relation
	}
	var instances []instance
	for _, f := range forms {
		for _, q := range known {
			for _, r := range known[:1+(f.calls-1)*(len(known)-1)] {
				instances = append(instances, instance{f, q, r})
			}
		}
	}
	var define func(chosen []instance, from int)
	define = func(chosen []instance, from int) {
		for i := from; i < len(instances) && len(chosen) < n; i++ {
			clauses := append(chosen, instances[i])
			var p relation
			for changed := true; changed; {
				before := p
				for _, c := range clauses {
					for a, row := range c.apply(p, c.q, c.r) {
						p[a] |= row
					}
				}
				changed = p != before
			}
			yield(p, n-len(clauses))
			if n > len(clauses) {
				bruteForce(forms, append(slices.Clip(known), p), n-len(clauses), yield)
			}
			define(clauses, i+1)
		}
	}
	define(nil, 0)
}

// randomTask makes two sparse relations, and examples of a random program over them or of none.
func randomTask(rng *rand.Rand, forms []form, most int) (text string, fewest int) {
	var b strings.Builder
	fmt.Fprintf(&b, "max_clauses(%d).\n:- dynamic e0/2, e1/2.\n", most)
	for _, f := range forms {
		fmt.Fprintln(&b, f.text)
	}
	edges := make([]relation, 2)
	for i := range edges {
		fmt.Fprintf(&b, "body_pred(e%d/2).\n", i)
		edges[i] = where(func(x, y int) bool {
			edge := rng.IntN(5) == 0
			if edge {
				fmt.Fprintf(&b, "e%d(n%d, n%d).\n", i, x, y)
			}
			return edge
		})
	}
	least := map[relation]int{}
	var meanings []relation
	bruteForce(forms, edges, most, func(r relation, left int) {
		if size, met := least[r]; !met || most-left < size {
			least[r], meanings = most-left, append(meanings, r)
		}
	})
	truth := meanings[rng.IntN(len(meanings))]
	truth[rng.IntN(nodes)] ^= uint8(rng.IntN(4)/3) << rng.IntN(nodes)
	asked := where(func(int, int) bool { return rng.IntN(3) > 0 })
	var pos, neg []string
	where(func(x, y int) bool {
		if example := fmt.Sprintf("f(n%d,n%d)", x, y); asked.has(x, y) && truth.has(x, y) {
			pos = append(pos, example)
		} else if asked.has(x, y) {
			neg = append(neg, example)
		}
		return false
	})
	if len(pos) == 0 {
		return randomTask(rng, forms, most)
	}
	fmt.Fprintf(&b, ":- learn([%s], [%s]).\n", strings.Join(pos, ","), strings.Join(neg, ","))
	for r, size := range least {
		if where(func(x, y int) bool { return asked.has(x, y) && r.has(x, y) != truth.has(x, y) }) == (relation{}) && (fewest == 0 || size < fewest) {
			fewest = size
		}
	}
	return b.String(), fewest
}

func TestFewestClausesAsByBruteForce(t *testing.T) {
	rng, sizes := rand.New(rand.NewPCG(1, 2)), map[int]int{}
	for round := range 200 {
		var chosen []form
		for _, i := range rng.Perm(len(forms))[:2+rng.IntN(2)] {
			chosen = append(chosen, forms[i])
		}
		text, fewest := randomTask(rng, chosen, 3+round%16/15)
		sizes[fewest]++
		for _, planned := range []bool{false, true} {
			s, err := newSearch(read(t, text), options(t))
			if err != nil {
				t.Fatal(err)
			}
			if planned && s.planner != nil {
				for _, e := range s.pos {
					e.distance = s.distances(e.atom, mostWork)
				}
			} else {
				s.planner = nil
			}
			r := s.learn()
			// Left recursion may hide a program, and the result must then say so.
			got := len(r.Program.Clauses)
			if got != fewest && (!strings.Contains(text, "[[P,") || !s.cutShort || r.Status == fit.Optimal || got > 0 && (got < fewest || fewest == 0)) {
				t.Fatalf("with plans %v, got %d clauses (%s) where the fewest is %d:\n%s\n%s", planned, got, r.Status, fewest, r.Program, text)
			}
			if got != fewest {
				sizes[-1]++
			}
		}
	}
	t.Logf("tasks by fewest clauses, with 0 for no program and -1 for runs that missed it and said so: %v", sizes)
	if sizes[0] == 0 || sizes[3] < 20 || sizes[4] == 0 {
		t.Errorf("the tasks are too much alike: %v", sizes)
	}
}
