package flat

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

var worlds = flag.Int("worlds", 300, "random tasks to compare with brute force")

// world is a small random task, in a form that shares nothing with the search.
type world struct {
	constants int
	relations []relation
	head      task.Mode
	pos, neg  [][]int
	bias      task.Bias
}

type relation struct {
	task.Mode
	rows   [][]int
	called bool // defined by a rule, so that it is not stored as facts
}

func tuples(n, constants int) [][]int {
	all := [][]int{{}}
	for range n {
		var longer [][]int
		for _, t := range all {
			for c := range constants {
				longer = append(longer, append(slices.Clone(t), c))
			}
		}
		all = longer
	}
	return all
}

func randomWorld(rng *rand.Rand) *world {
	w := &world{constants: 3 + rng.IntN(2)}
	typed, directed, called := rng.IntN(3) == 0, rng.IntN(3) == 0, rng.IntN(4) == 0
	mode := func(name string, arity int) task.Mode {
		m := task.Mode{Pred: logic.Pred{Name: logic.Atom(name), Arity: arity}, Args: make([]task.Arg, arity)}
		for i := range m.Args {
			if typed {
				m.Args[i].Type = []string{"s", "s", "t"}[rng.IntN(3)]
			}
			if directed {
				m.Args[i].Direction = task.In + task.Direction(rng.IntN(2))
			}
		}
		return m
	}
	w.head = mode("h", 1+rng.IntN(2))
	if w.head.Arity == 1 {
		w.constants += 2
	}
	for i := range 2 + rng.IntN(3) {
		r := relation{Mode: mode(fmt.Sprint("p", i), []int{1, 1, 2, 2, 2, 2, 2, 3}[rng.IntN(8)]), called: called && rng.IntN(2) == 0}
		functional, density := rng.IntN(3) == 0, 0.15+0.4*rng.Float64()
		for _, key := range tuples(r.Arity-1, w.constants) {
			only := rng.IntN(w.constants)
			for c := range w.constants {
				if functional && c == only || !functional && rng.Float64() < density {
					r.rows = append(r.rows, append(slices.Clone(key), c))
				}
			}
		}
		w.relations, w.bias.Body = append(w.relations, r), append(w.bias.Body, r.Mode)
	}
	if !directed && rng.IntN(3) == 0 {
		// A test, which links variables that other literals must bind.
		r := relation{Mode: mode("differ", 2), called: true}
		r.Args[0].Direction, r.Args[1].Direction = task.In, task.In
		r.rows = slices.DeleteFunc(tuples(2, w.constants), func(t []int) bool { return t[0] == t[1] })
		w.relations, w.bias.Body = append(w.relations, r), append(w.bias.Body, r.Mode)
	}
	for _, t := range tuples(w.head.Arity, w.constants) {
		if rng.IntN(2) == 0 && len(w.pos) < 9 {
			w.pos = append(w.pos, t)
		} else if rng.IntN(4) > 0 && len(w.neg) < 6 {
			w.neg = append(w.neg, t)
		}
	}
	if len(w.pos) == 0 {
		return randomWorld(rng)
	}
	w.bias.Heads, w.bias.NonDatalog = []task.Mode{w.head}, rng.IntN(4) == 0
	w.bias.MaxVars, w.bias.MaxBody = 3+rng.IntN(2), 3
	if w.bias.MaxVars == 3 {
		w.bias.MaxBody = 4
	}
	switch rng.IntN(10) {
	case 0:
		w.bias.Constraints.Other = evenBodies{}
	case 1:
		if typed {
			w.bias.Constraints.MaxOfType = map[string]int{"s": 2}
		}
	}
	return w
}

// evenBodies is a constraint that is not monotone.
type evenBodies struct{}

func (evenBodies) Allows(rules []task.Rule) bool { return len(rules[0].Body)%2 == 0 }
func (evenBodies) Hopeless([]task.Rule) bool     { return false }

func (w *world) problem(t *testing.T) Problem {
	db := prove.NewDB()
	atom := func(name logic.Atom, row []int) logic.Term {
		args := make([]logic.Term, len(row))
		for i, c := range row {
			args[i] = logic.Int(c)
		}
		return logic.New(name, args...)
	}
	for _, r := range w.relations {
		db.Declare(r.Pred, diag.Place{})
		for _, row := range r.rows {
			c := logic.Clause{Head: atom(r.Name, row)}
			if r.called {
				c.Body = []logic.Term{logic.Atom("true")}
			}
			db.Add(c)
		}
	}
	p := Problem{Space: space.New(db, w.bias, w.head), Memo: prove.NewMemo(t.Context(), db, 100_000), Literal: 1, Threads: 1, Memory: 1 << 30}
	for _, row := range w.pos {
		p.Pos = append(p.Pos, db.Intern(atom("h", row)))
	}
	for _, row := range w.neg {
		p.Neg = append(p.Neg, db.Intern(atom("h", row)))
	}
	return p
}

type bruteLiteral struct {
	*relation
	vars  []int
	holds [21]uint64 // a bit for each assignment to all variables
}

// allowed applies the definition of Popper's space.
func (w *world) allowed(body []*bruteLiteral) bool {
	var types [4]string
	var used, linked, safe [4]bool
	for v, arg := range w.head.Args {
		types[v], linked[v], safe[v] = arg.Type, true, arg.Direction != task.Out
	}
	for range body {
		for _, l := range body {
			ready := true
			for i, v := range l.vars {
				if types[v] != "" && types[v] != l.Args[i].Type {
					return false
				}
				types[v], used[v] = l.Args[i].Type, true
				ready = ready && (safe[v] || l.Args[i].Direction != task.In)
			}
			touches := slices.ContainsFunc(l.vars, func(v int) bool { return linked[v] })
			for _, v := range l.vars {
				linked[v], safe[v] = linked[v] || touches, safe[v] || ready
			}
		}
	}
	ofType := 0
	for v, label := range types {
		if used[v] && !(linked[v] && safe[v]) || !used[v] && v < w.head.Arity && !w.bias.NonDatalog {
			return false
		}
		if label == "s" {
			ofType++
		}
	}
	return (w.bias.Constraints.Other == nil || len(body)%2 == 0) && (w.bias.Constraints.MaxOfType == nil || ofType <= 2)
}

// smallestRules returns a shortest body for each set of examples, positives first, that some rule covers.
func (w *world) smallestRules() map[uint32][]*bruteLiteral {
	assignments := tuples(w.bias.MaxVars, w.constants)
	var literals []*bruteLiteral
	for i := range w.relations {
		for _, vars := range tuples(w.relations[i].Arity, w.bias.MaxVars) {
			if len(slices.Compact(slices.Sorted(slices.Values(vars)))) < len(vars) {
				continue
			}
			l := &bruteLiteral{relation: &w.relations[i], vars: vars}
			for a, values := range assignments {
				if slices.ContainsFunc(l.rows, func(row []int) bool {
					return slices.EqualFunc(row, vars, func(c, v int) bool { return values[v] == c })
				}) {
					l.holds[a/64] |= 1 << (a % 64)
				}
			}
			literals = append(literals, l)
		}
	}
	examples := slices.Concat(w.pos, w.neg)
	agrees, words := make([][21]uint64, len(examples)), make([][]int, len(examples))
	for e, row := range examples {
		for a, values := range assignments {
			if slices.Equal(values[:len(row)], row) {
				agrees[e][a/64] |= 1 << (a % 64)
				words[e] = slices.Compact(append(words[e], a/64))
			}
		}
	}
	smallest := map[uint32][]*bruteLiteral{}
	var extend func(body []*bruteLiteral, from int, holds [21]uint64)
	extend = func(body []*bruteLiteral, from int, holds [21]uint64) {
		covered := uint32(0)
		for e := range agrees {
			for _, i := range words[e] {
				if holds[i]&agrees[e][i] != 0 {
					covered |= 1 << e
				}
			}
		}
		if old, ok := smallest[covered]; len(body) > 0 && (!ok || len(body) < len(old)) && w.allowed(body) {
			smallest[covered] = slices.Clone(body)
		}
		for i := from; i < len(literals) && len(body) < w.bias.MaxBody && covered != 0; i++ {
			both := holds
			for k := range both {
				both[k] &= literals[i].holds[k]
			}
			extend(append(body, literals[i]), i+1, both)
		}
	}
	var all [21]uint64
	for i := range all {
		all[i] = math.MaxUint64
	}
	extend(nil, 0, all)
	return smallest
}

// cheapest returns the least cost of a union of rules.
func (w *world) cheapest(rules map[uint32][]*bruteLiteral, miss, falsePositive int) int {
	sizes := slices.Repeat([]int{math.MaxInt32}, 1<<(len(w.pos)+len(w.neg)))
	sizes[0] = 0
	var list [][2]int
	for covered, body := range rules {
		list = append(list, [2]int{int(covered), 1 + len(body)})
	}
	least := math.MaxInt
	for union, size := range sizes {
		if size == math.MaxInt32 {
			continue
		}
		wrong := bits.OnesCount(uint(union >> len(w.pos)))
		least = min(least, size+miss*(len(w.pos)-bits.OnesCount(uint(union))+wrong)+falsePositive*wrong)
		for _, rule := range list {
			sizes[union|rule[0]] = min(sizes[union|rule[0]], size+rule[1])
		}
	}
	return least
}

// replay scores found with the Prolog machine.
func replay(p Problem, found Found) (Found, string) {
	var program logic.Program
	for _, body := range found.Bodies {
		program.Clauses = append(program.Clauses, p.Space.Clause(body))
	}
	m := prove.NewMachine(p.Space.DB.With(program), 100_000)
	proved := func(atoms []prove.Value) int {
		return len(slices.DeleteFunc(slices.Clone(atoms), func(v prove.Value) bool { return m.Prove(v) != prove.True }))
	}
	return Found{found.Bodies, program.Size(), len(p.Pos) - proved(p.Pos), proved(p.Neg)}, strings.TrimSpace(program.String())
}

func TestSearchEqualsBruteForce(t *testing.T) {
	for seed := range uint64(*worlds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { compare(t, seed) })
	}
}

func compare(t *testing.T, seed uint64) {
	const hard = 1000
	rng := rand.New(rand.NewPCG(seed, 7))
	w := randomWorld(rng)
	rules := w.smallestRules()
	plant(t, w, rules)
	for _, weights := range [][2]int{{0, 0}, {1, 1}, {2 + rng.IntN(4), 1 + rng.IntN(4)}} {
		p := w.problem(t)
		p.Miss, p.FalsePositive, p.Seed = int64(weights[0]), int64(weights[1]), seed
		miss, falsePositive := weights[0], weights[1]
		if miss == 0 {
			miss, falsePositive = hard, hard*hard
		}
		// Tiny first samples make the search draw more, as it does on real tasks.
		s := newSearch(p, 1+rng.IntN(10), rng.IntN(7))
		state := s.Run(fit.NewBudget(t.Context(), fit.DefaultEffort))
		found := s.Best()
		scored, text := replay(p, found)
		got, want := scored.Size+miss*scored.Missed+falsePositive*scored.FalsePositives, w.cheapest(rules, miss, falsePositive)
		if state != Proved || got != want || scored.Missed != found.Missed || scored.FalsePositives != found.FalsePositives {
			t.Errorf("weights %v: state %v, cost %d, want %d; believed %v\n%s\n%v", weights, state, got, want, found, text, *w)
		}
	}
}

// plant labels the examples by each of the longest rules in turn. Random labels seldom need any one rule, and so hide its loss.
func plant(t *testing.T, w *world, rules map[uint32][]*bruteLiteral) {
	coverages := slices.Sorted(maps.Keys(rules))
	slices.SortStableFunc(coverages, func(a, b uint32) int { return len(rules[b]) - len(rules[a]) })
	for _, covered := range coverages[:min(len(coverages), 10)] {
		p := w.problem(t)
		all := slices.Concat(p.Pos, p.Neg)
		p.Pos, p.Neg = nil, nil
		for i, atom := range all {
			if covered>>i&1 != 0 {
				p.Pos = append(p.Pos, atom)
			} else {
				p.Neg = append(p.Neg, atom)
			}
		}
		s := New(p)
		s.Run(fit.NewBudget(t.Context(), fit.DefaultEffort))
		if found := s.Best(); found.Missed > 0 || found.Size > 1+len(rules[covered]) {
			var body []string
			for _, l := range rules[covered] {
				body = append(body, fmt.Sprint(l.Name, l.vars))
			}
			t.Errorf("found %v for the planted %v\n%v", found, body, *w)
		}
	}
}
