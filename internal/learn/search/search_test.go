package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/infer"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/score"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
)

// world is a task in the making. Some of its examples are held out.
type world struct {
	*rand.Rand
	bk, train, test, bias string
}

func newWorld(seed uint64) *world { return &world{Rand: rand.New(rand.NewPCG(seed, 7))} }

func (w *world) fact(format string, args ...any) { w.bk += fmt.Sprintf(format, args...) + ".\n" }

func (w *world) example(heldOut, positive bool, format string, args ...any) {
	line := fmt.Sprintf("%s(%s).\n", map[bool]string{true: "pos", false: "neg"}[positive], fmt.Sprintf(format, args...))
	if heldOut {
		w.test += line
	} else {
		w.train += line
	}
}

func (w *world) load(t *testing.T, examples string) *task.Task {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"bk.pl": w.bk, "exs.pl": examples, "bias.pl": w.bias} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := popper.Read(t.Context(), popper.Locate(dir))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

const testSteps = 1_000_000

func (w *world) learn(t *testing.T, opts fit.Options) fit.Result {
	t.Helper()
	opts.Threads, opts.MaxSteps, opts.Budget = max(1, opts.Threads), testSteps, fit.NewBudget(t.Context(), fit.DefaultEffort)
	opts.Spell = func(p logic.Program) logic.Program { return p }
	r, err := Learn(w.load(t, w.train), opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// check learns with default options, and wants every held-out example right.
func (w *world) check(t *testing.T) fit.Result {
	t.Helper()
	r := w.learn(t, fit.Options{})
	sheet := score.Program(t.Context(), w.load(t, w.test), r.Program, score.Options{Threads: 1, MaxSteps: testSteps})
	if sheet.TP == 0 || len(sheet.Missed)+len(sheet.Covered)+len(sheet.Undecided) > 0 {
		t.Errorf("tp %d, fn %d, fp %d on held-out examples for\n%v", sheet.TP, len(sheet.Missed), len(sheet.Covered), clauseLines(r.Program))
	}
	return r
}

// counters numbers its examples with the same small integers that it counts with.
func counters(seed uint64) *world {
	w := newWorld(seed)
	for n := range 6 {
		w.fact("step(%d, %d)", n, n+1)
	}
	for id := 1; id <= 60; id++ {
		level, action := w.IntN(6), []string{"raise", "wait"}[id%2]
		w.fact("level(%d, %d)", id, level)
		w.fact("does(%d, %s)", id, action)
		for n := range 7 {
			w.example(id > 12, n == level+1-id%2, "after(%d, %d)", id, n)
		}
	}
	return w
}

func TestNumberedExamplesAreNoQuantities(t *testing.T) {
	for seed := range uint64(4) {
		counters(seed).check(t)
	}
}

func TestShownBiasGivesTheSameProgram(t *testing.T) {
	w := counters(1)
	inferred := w.learn(t, fit.Options{})
	w.bias = popper.FormatBias(infer.Complete(t.Context(), w.load(t, w.train), false, testSteps).Bias)
	if declared := w.check(t); declared.Cost != inferred.Cost {
		t.Errorf("cost %v with the bias shown, %v without\n%s", declared.Cost, inferred.Cost, w.bias)
	}
}

func TestFunctionsComputeTheirOutput(t *testing.T) {
	w := newWorld(1)
	w.bk = "head([H|_], H).\ntail([_|T], T).\nempty([]).\nadd_last(L, X, M) :- append(L, [X], M).\n"
	list := func(items []int) string { return strings.ReplaceAll(fmt.Sprint(items), " ", ",") }
	for i := range 40 {
		items := w.Perm(50)[:4+w.IntN(5)]
		other := slices.Clone(items)
		slices.Reverse(other)
		w.example(i >= 8, true, "f(%s, %s)", list(items), list(other))
		// A rule that only checks the ends fits the training negatives, but not the held-out ones.
		if other[1], other[2] = other[2], other[1]; i < 8 {
			other = w.Perm(50)[:len(items)]
		}
		w.example(i >= 8, false, "f(%s, %s)", list(items), list(other))
	}
	w.check(t)
}

func TestOneClassEachImpliesTheNegatives(t *testing.T) {
	w := newWorld(2)
	for i := range 90 {
		heavy, urgent, class := w.IntN(2) == 0, w.IntN(2) == 0, "post"
		w.fact("weight(p%d, %s)", i, map[bool]string{true: "heavy", false: "light"}[heavy])
		w.fact("speed(p%d, %s)", i, map[bool]string{true: "urgent", false: "slow"}[urgent])
		if heavy {
			class = "freight"
		} else if urgent {
			class = "courier"
		}
		for _, c := range []string{"post", "freight", "courier"} {
			if i >= 30 || c == class {
				w.example(i >= 30, c == class, "send(p%d, %s)", i, c)
			}
		}
	}
	w.check(t)
}

func TestWidensToMoreVariables(t *testing.T) {
	w := newWorld(3)
	w.bias = "head_pred(f,2).\n"
	const hops, width = 6, 40
	ends := make([]int, width)
	for i := range ends {
		ends[i] = i
	}
	for hop := range hops {
		w.bias += fmt.Sprintf("body_pred(e%d,2).\n", hop)
		next := w.Perm(width)
		for i := range ends {
			w.fact("e%d(n%d_%d, n%d_%d)", hop, hop, i, hop+1, next[i])
			ends[i] = next[ends[i]]
		}
	}
	for i, end := range ends {
		w.example(i >= 30, true, "f(n0_%d, n%d_%d)", i, hops, end)
		w.example(i >= 30, false, "f(n0_%d, n%d_%d)", i, hops, ends[(i+1)%width])
	}
	w.check(t)
}

func TestTwoDifferentThings(t *testing.T) {
	w := newWorld(1)
	for person := range 100 {
		cars := w.Perm(100)[:w.IntN(4)]
		for _, car := range cars {
			w.fact("owns(p%d, c%d)", person, car)
		}
		w.example(person >= 45, len(cars) > 1, "has_two(p%d)", person)
	}
	if r := w.check(t); r.Program.Size() != 4 {
		t.Errorf("%v is not the smallest", clauseLines(r.Program))
	}
}

func TestLongRuleGetsItsLastTest(t *testing.T) {
	w := newWorld(2)
	parents := make([][]int, 70)
	for child := 14; child < len(parents); child++ {
		for _, back := range w.Perm(10)[:2] {
			parents[child] = append(parents[child], child-4-back)
			w.fact("parent(p%d, p%d)", child-4-back, child)
		}
	}
	for man := 0; man < len(parents); man += 2 {
		w.fact("male(p%d)", man)
	}
	for a := range parents {
		for child := max(0, a-3); child < min(a+25, len(parents)); child++ {
			brother := func(p int) bool {
				return p != a && slices.ContainsFunc(parents[p], func(g int) bool { return slices.Contains(parents[a], g) })
			}
			w.example(w.IntN(3) == 0, a%2 == 0 && slices.ContainsFunc(parents[child], brother), "uncle(p%d, p%d)", a, child)
		}
	}
	w.check(t)
}

func TestComparesTwoMeasures(t *testing.T) {
	w := newWorld(1)
	for job := range 200 {
		due, shipped := w.Float64(), w.Float64()
		w.fact("due(j%d, %f)", job, due)
		w.fact("shipped(j%d, %f)", job, shipped)
		w.example(job >= 60, shipped > due, "late(j%d)", job)
	}
	w.check(t)
}

func TestQuantityAmongForeignKeys(t *testing.T) {
	w := newWorld(1)
	for customer := 1; customer <= 30; customer++ {
		w.fact("region(%d, r%d)", customer, customer%3)
	}
	for order := 1; order <= 240; order++ {
		customer, quantity := 1+w.IntN(30), 1+w.IntN(9)
		w.fact("buyer(%d, %d)", order, customer)
		w.fact("quantity(%d, %d)", order, quantity)
		w.example(order > 180, customer%3 == 0 && quantity > 3, "late(%d)", order)
	}
	w.check(t)
}

func TestRecursionFromPositivesAlone(t *testing.T) {
	w := newWorld(1)
	above := make([][]int, 60)
	for i := 1; i < len(above); i++ {
		boss := max(0, i-1-w.IntN(20))
		above[i] = append([]int{boss}, above[boss]...)
		w.fact("boss(e%d, e%d)", boss, i)
		w.fact("knows(e%d, e%d)", w.IntN(60), w.IntN(60))
		for j := range i {
			positive := slices.Contains(above[i], j)
			w.example(!positive || w.IntN(4) > 0, positive, "over(e%d, e%d)", j, i)
		}
	}
	w.check(t)
}

func TestSlowPredicatesAreLeftOutAndNamed(t *testing.T) {
	w := newWorld(4)
	w.bk = "spin(N) :- M is N + 1, spin(M).\nrank(_, _) :- spin(0).\n"
	w.bias = "head_pred(f,1). type(f,(item,)). direction(f,(in,)).\n" +
		"body_pred(rank,2). type(rank,(item,int)). direction(rank,(in,out)).\nbody_pred(red,1). type(red,(item,)). direction(red,(in,)).\n"
	for i := range 200 {
		if i%3 == 0 {
			w.fact("red(i%d)", i)
		}
		w.example(i >= 150, i%3 == 0, "f(i%d)", i)
	}
	if r := w.check(t); r.Status == fit.Optimal || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Text, "rank/2") {
		t.Errorf("status %s, warnings %v", r.Status, r.Warnings)
	}
}

// orders has a rule with a constant and a threshold, and some wrong labels.
func orders(seed uint64) *world {
	w := newWorld(seed)
	for i := range 400 {
		amount, region := 10*w.IntN(20), w.IntN(4)
		w.fact("amount(o%d, %d)", i, amount)
		w.fact("region(o%d, r%d)", i, region)
		w.fact("day(o%d, d%d)", i, w.IntN(5))
		w.example(i >= 300, (amount >= 120 && region == 1 || region == 3) != (i < 300 && i%40 == 0), "held(o%d)", i)
	}
	return w
}

func TestThresholdsAndConstantsThroughNoise(t *testing.T) { orders(5).check(t) }

func TestThreadsChangeNothing(t *testing.T) {
	w := orders(6)
	for _, opts := range []fit.Options{{}, {Cost: fit.Noisy, Strict: true}} {
		one := w.learn(t, opts)
		opts.Threads = 4
		if four := w.learn(t, opts); !slices.Equal(clauseLines(one.Program), clauseLines(four.Program)) || one.Tested != four.Tested {
			t.Errorf("one thread tested %d for %v\nfour tested %d for %v", one.Tested, clauseLines(one.Program), four.Tested, clauseLines(four.Program))
		}
	}
}

func TestAlternativesFitAndDiffer(t *testing.T) {
	w := &world{
		bk:    "red(a). red(b). red(e).\nround(a). round(b). round(f).\nthing(a). thing(b). thing(c). thing(d). thing(e). thing(f).\n",
		train: "pos(p(a)). pos(p(b)). neg(p(c)). neg(p(d)).",
	}
	r := w.learn(t, fit.Options{Alternatives: 3})
	at := slices.IndexFunc(r.Figures, func(f fit.Figure) bool { return f.Key == "alternatives" })
	others := r.Figures[at].Value.([]Alternative)
	if len(others) == 0 {
		t.Fatal("no alternative")
	}
	covers := func(p logic.Program, examples string) score.Sheet {
		return score.Program(t.Context(), w.load(t, examples), p, score.Options{Threads: 1, MaxSteps: testSteps})
	}
	for _, other := range others {
		p, err := logic.ParseProgram("alternative", other.Program)
		if err != nil {
			t.Fatal(err)
		}
		asked := "pos(" + other.Example + ")."
		if sheet := covers(p, w.train); len(sheet.Missed)+len(sheet.Covered) > 0 || (covers(p, asked).TP == 1) != other.Covers || (covers(r.Program, asked).TP == 1) == other.Covers {
			t.Errorf("%+v does not fit, or does not differ there", other)
		}
	}
}
