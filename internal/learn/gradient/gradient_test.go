package gradient

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/kernel"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
)

const maxSteps = 1_000_000

func load(t *testing.T, background, examples, bias string) *task.Task {
	dir := t.TempDir()
	for name, text := range map[string]string{"bk.pl": background, "exs.pl": examples, "bias.pl": bias} {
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

func options(t *testing.T, threads int) fit.Options {
	return fit.Options{Seed: 1, Threads: threads, MaxSteps: maxSteps, Budget: fit.NewBudget(t.Context(), fit.WorkPerSecond/2)}
}

// labelled returns an example of t/1 or t/2 for all the numbers under n.
func labelled(n, arity int, holds func(x, y int) bool) string {
	var text strings.Builder
	for cell := range n * n {
		x, y := cell/n, cell%n
		sign := map[bool]string{true: "pos", false: "neg"}[holds(x, y)]
		if arity == 2 {
			fmt.Fprintf(&text, "%s(t(%d,%d)).\n", sign, x, y)
		} else if x == y {
			fmt.Fprintf(&text, "%s(t(%d)).\n", sign, x)
		}
	}
	return text.String()
}

func numbers(n int) string {
	text := "zero(0).\n"
	for i := range n - 1 {
		text += fmt.Sprintf("next(%d,%d).\n", i, i+1)
	}
	return text
}

// randomWorld returns a learner over random facts, each written after what prefix gives, and its data.
func randomWorld(t *testing.T, rng *rand.Rand, arity int, prefix func() string) (*learner, *data) {
	const n = 6
	var facts strings.Builder
	for i := range n {
		fmt.Fprintf(&facts, "%sp(%d,%d). %sq(%d,%d). %sr(%d). %skind(%d,k%d).\n", prefix(), i, rng.IntN(n), prefix(), rng.IntN(n), rng.IntN(n), prefix(), rng.IntN(n), prefix(), i, i%2)
	}
	loaded := load(t, facts.String(), labelled(n, arity, func(x, y int) bool { return x == 0 || x > 1 && rng.IntN(2) == 0 }), "")
	target := logic.Pred{Name: "t", Arity: arity}
	d, err := gather(loaded, target, options(t, 1))
	if err != nil {
		t.Fatal(err)
	}
	return newLearner(loaded, target, d.givens, options(t, 1)), d
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 6 {
		l, data := randomWorld(t, rng, 1+trial%2, func() string { return fmt.Sprintf("0.%d::", 1+rng.IntN(9)) })
		d := newDescent(l.space, shape{1 + trial/2, 2}, rng)
		loss := func() (sum [kernel.Width]float64) {
			d.forward(&data.world)
			for _, label := range data.labels {
				value, _, _, _ := d.truth(label)
				for lane, v := range value {
					sum[lane] -= float64(label.pos)*math.Log(doubt+float64(v)) + float64(label.neg)*math.Log(doubt+1-float64(v))
				}
			}
			return sum
		}
		loss()
		d.seed()
		d.backward()
		largest := 0.0
		for i := range d.logits {
			const step = 0.02
			was := d.logits[i]
			move := func(by float32) [kernel.Width]float64 {
				for lane := range was {
					d.logits[i][lane] = was[lane] + by
				}
				return loss()
			}
			above, below := move(step), move(-step)
			d.logits[i] = was
			for lane, got := range d.gradient[i] {
				want := (above[lane] - below[lane]) / (2 * step)
				if largest = max(largest, math.Abs(want)); !(math.Abs(float64(got)-want) < 0.005+0.01*math.Abs(want)) {
					t.Fatalf("trial %d, logit %d, lane %d: got %v, want %v", trial, i, lane, got, want)
				}
			}
		}
		if largest < 0.1 {
			t.Errorf("trial %d compared no slope above %v", trial, largest)
		}
	}
}

// The bit matrices and the rewriting into clauses share no code with the prover.
func TestClausesProveWhatTheSearchScored(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	proved := 0
	for trial := range 30 {
		l, d := randomWorld(t, rng, 1+trial%2, func() string { return "" })
		s := l.newSearch([]*world{&d.world}, Settings{})
		p := s.newPolisher(s.crisp, rng)
		var prog program
		for range 60 {
			prog = p.edit(prog)
			o, clauses := p.outline(&prog), l.prolog(&prog)
			relation, db := p.run(&prog, &o), d.db.With(clauses)
			machine := prove.NewMachine(db, maxSteps)
			for _, label := range d.labels {
				row := bitset.Set(relation[label.first:][:1])
				want, args := row.Has(label.second), []prove.Value{d.constants[label.first], d.constants[label.second]}
				if l.target.Arity == 1 {
					want, args = !row.Empty(), args[:1]
				}
				goal := db.Compound(db.Atom("t"), args...)
				if got := machine.Prove(goal) == prove.True; got != want {
					t.Fatalf("%s is %v under\n%v", logic.Format(db.Term(goal)), got, clauses)
				} else if got {
					proved++
				}
			}
		}
	}
	if proved < 1000 {
		t.Errorf("only %d atoms were proved", proved)
	}
}

func TestProgramsHoldInALargerWorld(t *testing.T) {
	less := func(x, y int) bool { return x < y }
	for name, c := range map[string]struct {
		settings    Settings
		arity, flip int // one label in flip is wrong
		holds       func(x, y int) bool
	}{
		"even":                    {Settings{}, 1, math.MaxInt, func(x, _ int) bool { return x%2 == 0 }},
		"fizz":                    {Settings{}, 1, math.MaxInt, func(x, _ int) bool { return x%3 == 0 }},
		"less-than by descent":    {Settings{NoPolish: true}, 2, math.MaxInt, less},
		"less-than, wrong labels": {Settings{}, 2, 5, less},
	} {
		rng := rand.New(rand.NewPCG(3, 3))
		train := load(t, numbers(14), labelled(14, c.arity, func(x, y int) bool { return c.holds(x, y) != (rng.IntN(c.flip) == 0) }), "")
		found, err := c.settings.Learn(train, options(t, 1))
		if err != nil {
			t.Fatal(err)
		}
		test := load(t, numbers(30), labelled(30, c.arity, c.holds), "")
		machine := prove.NewMachine(test.Background.With(found.Program), maxSteps)
		for i, example := range slices.Concat(test.Pos, test.Neg) {
			if machine.Prove(example) == prove.True != (i < len(test.Pos)) {
				t.Fatalf("%s: wrong on %s:\n%v", name, logic.Format(test.Background.Term(example)), found.Program)
			}
		}
		if again, _ := c.settings.Learn(train, options(t, 3)); again.Program.String() != found.Program.String() || again.Tested != found.Tested {
			t.Errorf("%s: one thread gives\n%v\nand three\n%v", name, found.Program, again.Program)
		}
	}
}

// No fact here is likely, so rounding would leave nothing to learn from. The rule that derives seen/1 must be weighed too.
func TestRulesNameClassesAndWeighUnlikelyFacts(t *testing.T) {
	var facts, examples strings.Builder
	for i := range 120 {
		colours, signal, sign := "0.4::colour(%d,red); 0.02::colour(%[1]d,blue).\n", 0.45, "pos"
		switch i % 3 {
		case 1:
			colours, signal, sign = "0.02::colour(%d,red); 0.4::colour(%[1]d,blue).\n", 0.49, "neg"
		case 2:
			colours, signal, sign = "0.49::colour(%d,red); 0.02::colour(%[1]d,blue).\n", 0.02, "neg"
		}
		fmt.Fprintf(&facts, colours+"%.2f::signal(%[1]d).\n", i, signal)
		fmt.Fprintf(&examples, "%s(t(%d)).\n", sign, i)
	}
	bias := "head_pred(t,1). body_pred(colour,2). body_pred(seen,1)."
	found, err := Learn(load(t, facts.String()+"seen(X) :- signal(X).", examples.String(), bias), options(t, 1))
	if text := found.Program.String(); err != nil || len(found.Program.Clauses) != 1 || !strings.Contains(text, "colour(A, red)") || !strings.Contains(text, "seen(A)") {
		t.Errorf("got %v\n%s", err, text)
	}
}

func TestDeclaredTypesHold(t *testing.T) {
	examples := labelled(8, 2, func(x, y int) bool { return y == x+2 })
	for _, c := range []struct {
		second string
		learns bool
	}{{"a", true}, {"b", false}} {
		bias := fmt.Sprintf("head_pred(t,2). body_pred(next,2). type(t,(a,%s)). type(next,(a,%[1]s)).", c.second)
		found, err := Learn(load(t, numbers(8), examples, bias), options(t, 1))
		if text := found.Program.String(); err != nil || (strings.Contains(text, "next(A, C), next(C, B)") != c.learns) {
			t.Errorf("%s: got %v\n%s", bias, err, text)
		}
	}
}

func TestOnlyAConnectedWorldIsTooLarge(t *testing.T) {
	var pairs, chain strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&pairs, "next(%d,%d).\n", 2*i, 2*i+1)
		fmt.Fprintf(&chain, "next(%d,%d).\n", i, i+1)
	}
	examples := labelled(12, 2, func(x, y int) bool { return x%2 == 0 && y == x+1 })
	if found, err := Learn(load(t, pairs.String(), examples, ""), options(t, 1)); err != nil || !strings.Contains(found.Program.String(), "t(A, B) :- next(A, B).") {
		t.Errorf("got %v\n%v", err, found.Program)
	}
	if _, err := Learn(load(t, chain.String(), examples, ""), options(t, 1)); err == nil || !strings.Contains(err.Error(), "3001 constants") {
		t.Errorf("got %v", err)
	}
}

// Told only that 0<2, group 1 may stand first, between or last. Between is right most often.
func TestCentreIsTheBestGuess(t *testing.T) {
	less := naming{relation: []uint64{0b110, 0b100, 0}}
	for _, start := range [][]int{{1, 0, 2}, {0, 2, 1}} {
		less.symbolOf = start
		unsettled := less.centre([]label{{0, 2, counts{pos: 1}}}, rand.New(rand.NewPCG(4, 4)))
		if !slices.Equal(less.symbolOf, []int{0, 1, 2}) || unsettled != 4 {
			t.Errorf("got %v, with %d pairs unsettled", less.symbolOf, unsettled)
		}
	}
}
