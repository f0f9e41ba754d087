package recursive_test

import (
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/learn/search/recursive"
	"github.com/educe-ilp/educe/internal/logic"
)

var (
	worlds    = flag.Int("worlds", 150, "random tasks to compare with brute force")
	firstSeed = flag.Int("seed", 700, "of the first of them")
)

// randomWorld returns a task whose labels come from a random program that has a call, and the size to try up to.
func randomWorld(rng *rand.Rand) (w *world, most int) {
	coin := func(n int) bool { return rng.IntN(n) == 0 }
	w = &world{directed: coin(2), recursion: true, strict: coin(2), invention: coin(3), noisy: coin(3), maxBody: 2, maxClauses: 2 + rng.IntN(3)}
	w.rules = w.directed && coin(2)
	w.index()
	declare := func(name string, arity, inputs int) {
		if !w.directed {
			inputs = 0
		}
		w.preds = append(w.preds, twinPred{name, arity, inputs})
	}
	declare("p", 2, 1)
	declare("q", 2, 1)
	declare("u", 1, rng.IntN(2))
	for _, pred := range w.preds {
		var r relation
		functional := coin(2)
		for a := range constants {
			if pred.arity == 1 && coin(3) {
				r |= 1 << (a * constants)
			}
			for tries := 0; pred.arity == 2 && (tries == 0 && !coin(5) || !functional && coin(4)); tries++ {
				r |= 1 << (a*constants + rng.IntN(constants))
				if functional {
					break
				}
			}
		}
		w.facts = append(w.facts, r|1<<(constants*rng.IntN(constants))*relation(1-min(1, bits.OnesCount64(uint64(r)))))
	}
	targets := 1
	if !w.invention && coin(4) {
		targets++
	}
	for _, name := range []string{"f", "g"}[:targets] {
		arity := 1 + rng.IntN(2)
		declare(name, arity, 1+rng.IntN(arity))
	}
	w.pos, w.neg = make([]relation, targets), make([]relation, targets)
	most = 7
	switch {
	case w.invention:
		arity := 1 + rng.IntN(2)
		declare("inv", arity, 1+rng.IntN(arity))
		w.recursion = coin(2)
	case targets > 1:
		w.recursion = !coin(3)
	case coin(3):
		w.maxBody = 3
	default:
		most = 8
	}
	w.label(rng, most)
	return w, most
}

func (w *world) label(rng *rand.Rand, most int) {
	clauses := w.clauses()
	truth, best := make([]relation, len(w.pos)), 0
	for range 1500 {
		var program []twinClause
		for range 2 + rng.IntN(2) {
			program = append(program, clauses[rng.IntN(len(clauses))])
			if short := clauses[rng.IntN(len(clauses))]; len(short.body) < len(program[len(program)-1].body) {
				program[len(program)-1] = short
			}
		}
		if sizeOf(program) > most+1 {
			continue
		}
		// The best source of labels is the program that owes the most to its calls.
		model := w.model(program)
		flat := w.model(slices.DeleteFunc(program, func(c twinClause) bool { return w.calls(c, w.defined) }))
		gain := 0
		for i, r := range model {
			all := constants * max(1, constants*(w.preds[len(w.facts)+i].arity-1))
			gain += min(bits.OnesCount64(uint64(r&^flat[i])), all-bits.OnesCount64(uint64(r)))
		}
		if gain > best {
			truth, best = model, gain
		}
	}
	negatives, flips := rng.IntN(6) > 0, w.noisy || rng.IntN(4) == 0
	for i, r := range truth {
		for bit := range constants * constants {
			if w.preds[len(w.facts)+i].arity == 1 && bit%constants != 0 || rng.IntN(8) == 0 {
				continue
			}
			if r>>bit&1 != 0 != (flips && rng.IntN(20) == 0) {
				w.pos[i] |= 1 << bit
			} else if negatives {
				w.neg[i] |= 1 << bit
			}
		}
	}
}

// atoms writes each row of r by format.
func atoms(format string, pred twinPred, r relation) string {
	var text strings.Builder
	for ; r != 0; r &= r - 1 {
		bit := bits.TrailingZeros64(uint64(r))
		args := []string{fmt.Sprint("c", bit/constants), fmt.Sprint("c", bit%constants)}
		fmt.Fprintf(&text, format, pred.name+"("+strings.Join(args[:pred.arity], ",")+")")
	}
	return text.String()
}

func (w *world) files() (bk, examples, bias string) {
	bias = fmt.Sprintf("max_vars(%d). max_body(%d). max_clauses(%d).\n", variables, w.maxBody, w.maxClauses)
	for i, pred := range w.preds[:len(w.facts)+len(w.pos)] {
		role := "body"
		switch target := i - len(w.facts); {
		case target >= 0:
			role = "head"
			examples += atoms("pos(%s).\n", pred, w.pos[target]) + atoms("neg(%s).\n", pred, w.neg[target])
		case w.rules:
			bk += atoms("%s :- 0 < 1.\n", pred, w.facts[i])
		default:
			bk += atoms("%s.\n", pred, w.facts[i])
		}
		bias += fmt.Sprintf("%s_pred(%s,%d).\n", role, pred.name, pred.arity)
		if w.directed {
			directions := strings.Repeat("in,", pred.inputs) + strings.Repeat("out,", pred.arity-pred.inputs)
			bias += fmt.Sprintf("direction(%s,(%s)).\n", pred.name, directions)
		}
	}
	return bk, examples, bias
}

// read returns a learned program as the twin's, and adds its invented predicates to w.
func (w *world) read(learned logic.Program) (program []twinClause) {
	for _, c := range learned.Clauses {
		var vars []logic.Term
		literal := func(t logic.Term) (l twinLiteral) {
			pred, _ := logic.PredOf(t)
			if l.pred = slices.IndexFunc(w.preds, func(p twinPred) bool { return p.name == string(pred.Name) }); l.pred < 0 {
				l.pred, w.preds = len(w.preds), append(w.preds, twinPred{name: string(pred.Name), arity: pred.Arity})
			}
			for i, arg := range t.(*logic.Compound).Args {
				if l.vars[i] = slices.Index(vars, arg); l.vars[i] < 0 || arg == logic.Anonymous {
					l.vars[i], vars = len(vars), append(vars, arg)
				}
			}
			return l
		}
		clause := twinClause{head: literal(c.Head).pred}
		for _, goal := range c.Body {
			clause.body = append(clause.body, literal(goal))
		}
		program = append(program, clause)
	}
	return program
}

func TestAgreesWithBruteForce(t *testing.T) {
	proofs, wins := 0, 0
	for seed := *firstSeed; seed < *firstSeed+*worlds; seed++ {
		w, most := randomWorld(rand.New(rand.NewPCG(uint64(seed), 1)))
		if slices.Contains(w.pos, 0) {
			continue
		}
		score := func(program []twinClause) (recursive.Bound, int) {
			missed, wrong := w.errors(program)
			return recursive.Bound{Missed: missed, FalsePositives: wrong, Size: sizeOf(program)}, w.cost(missed, wrong, sizeOf(program))
		}
		_, empty := score(nil)
		flat := w.best(slices.DeleteFunc(w.clauses(), func(c twinClause) bool { return w.invented(c.head) || w.calls(c, w.defined) }), most, empty)
		toBeat, flatCost := score(flat)
		want := flatCost
		better := w.best(w.clauses(), most, flatCost)
		if better != nil {
			_, want = score(better)
			wins++
		}

		bk, examples, bias := w.files()
		p := problem(t, bk, examples, bias)
		p.Recursion, p.Invention, p.Strict = w.recursion, w.invention, w.strict
		if w.noisy {
			p.Literal, p.Miss, p.FalsePositive = 1, 2, 3
		}
		found, proved := run(t, p, toBeat, 3_000_000)
		fail := func(why string) {
			t.Fatalf("seed %d: %s\n%s%s%s%+v\nfound %+v\n%sbrute force found %v", seed, why, bk, examples, bias, p, found.Bound, found.Program, better)
		}
		got := flatCost
		if found.Size > 0 {
			program := w.read(found.Program)
			var bound recursive.Bound
			if bound, got = score(program); bound != found.Bound {
				fail(fmt.Sprint("the program really scores ", bound))
			}
			for _, c := range program {
				if len(c.body) > w.maxBody || !w.linked(c) || !w.invention && (!w.runs(c) || !w.callsAllowed(c)) {
					fail("a clause is outside the bias")
				}
			}
		}
		if proved {
			proofs++
		}
		if proved && got > want {
			fail("a better program was missed")
		}
	}
	t.Logf("of %d tasks, %d were proved, and in %d a program with a call won", *worlds, proofs, wins)
	if proofs < *worlds/2 || wins < *worlds/3 {
		t.Error("too few to be a test")
	}
}
