package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const maxSteps = 1_000_000

func (a atom) term() logic.Term {
	var args []logic.Term
	for _, arg := range a[1:] {
		args = append(args, logic.Atom(arg))
	}
	return logic.New(logic.Atom(a[0]), args...)
}

func (w world) task() *task.Task {
	t := &task.Task{Background: prove.NewDB()}
	for _, f := range w.facts {
		t.Background.Add(logic.Clause{Head: f.term()})
	}
	for _, a := range w.pos {
		t.Pos = append(t.Pos, t.Background.Intern(a.term()))
	}
	for _, a := range w.neg {
		t.Neg = append(t.Neg, t.Background.Intern(a.term()))
	}
	return t
}

// errorRate returns the share of t's examples that p gets wrong.
func errorRate(t *task.Task, p logic.Program) (float64, error) {
	t, err := t.Perceived(p)
	if err != nil {
		return 0, err
	}
	prover, err := chance.NewBackground(t.Background, t.Uncertain).Prover(context.Background(), p, maxSteps)
	if err != nil {
		return 0, err
	}
	wrong := 0
	for i, e := range prover.Probabilities(slices.Concat(t.Pos, t.Neg), 256) {
		if e.Undecided || chance.Likely(e.Probability) != (i < len(t.Pos)) {
			wrong++
		}
	}
	return float64(wrong) / float64(len(t.Pos)+len(t.Neg)), nil
}

// record sums the runs on one task.
type record struct {
	runs, right    int
	errors         float64
	total, longest time.Duration
}

func (r record) String() string {
	return fmt.Sprintf("%3d/%-3d right   error %.4f   CPU mean %.3f s, longest %.3f s", r.right, r.runs,
		r.errors/float64(r.runs), r.total.Seconds()/float64(r.runs), r.longest.Seconds())
}

func (r *record) add(o record) {
	*r = record{r.runs + o.runs, r.right + o.right, r.errors + o.errors, r.total + o.total, max(r.longest, o.longest)}
}

func (c config) options(seed int) fit.Options {
	return fit.Options{Seed: uint64(seed), Threads: 1, MaxSteps: maxSteps, Budget: fit.NewBudget(context.Background(), int64(c.effort*fit.WorkPerSecond))}
}

// table learns each chosen task once for each seed, from what train makes, and prints how it does on unseen worlds.
func (c config) table(tasks []symbolic, train func(symbolic, *rand.Rand) *task.Task) error {
	var all record
	for _, s := range tasks {
		if len(c.only) > 0 && !slices.Contains(c.only, s.name) {
			continue
		}
		var sum record
		for seed := range c.seeds {
			rng := rand.New(rand.NewPCG(uint64(seed), 1))
			t := train(s, rng)
			start := cpuTime()
			found, err := c.settings.Learn(t, c.options(seed))
			if err != nil {
				return err
			}
			took := cpuTime() - start
			r := record{runs: 1, total: took, longest: took}
			if r.errors, err = errorRate(s.unseen(rng).task(), found.Program); err != nil {
				return err
			} else if r.errors == 0 {
				r.right = 1
			}
			if sum.add(r); c.verbose {
				fmt.Printf("%s seed %d: %v\n%v\n", s.name, seed, r, found.Program)
			}
		}
		fmt.Printf("%-14s %v\n", s.name, sum)
		all.add(sum)
	}
	fmt.Printf("%-14s %v\n", "all", all)
	return nil
}

func clean(c config) error {
	return c.table(symbolicTasks(), func(s symbolic, rng *rand.Rand) *task.Task { return s.generate(rng, s.worlds, s.size).task() })
}

func named(names ...string) []symbolic {
	return slices.DeleteFunc(symbolicTasks(), func(s symbolic) bool { return !slices.Contains(names, s.name) })
}

// noise swaps the side of a share of the positives and of the negatives.
func noise(c config) error {
	tasks := named("predecessor", "less-than", "member", "son", "connected", "undirected")
	return c.table(tasks, func(s symbolic, rng *rand.Rand) *task.Task {
		w := s.generate(rng, cmp.Or(c.worlds, 100), s.size)
		cut := func(atoms []atom) (swapped, kept []atom) {
			rng.Shuffle(len(atoms), func(i, j int) { atoms[i], atoms[j] = atoms[j], atoms[i] })
			n := int(c.flip*float64(len(atoms)) + 0.5)
			return atoms[:n], atoms[n:]
		}
		toNeg, pos := cut(w.pos)
		toPos, neg := cut(w.neg)
		w.pos, w.neg = slices.Concat(pos, toPos), slices.Concat(neg, toNeg)
		return w.task()
	})
}

// uncertain labels the true worlds, but shows the learner only what a calibrated
// detector says of each possible fact of two arguments. The detector's score has
// unit variance, and means that are c.separation apart for true and false facts.
func uncertain(c config) error {
	tasks := named("less-than", "member", "grandparent", "uncle", "related", "connected")
	return c.table(tasks, func(s symbolic, rng *rand.Rand) *task.Task {
		var seen world
		var doubtful []atom
		var probabilities []float64
		for i := range cmp.Or(c.worlds, 40) {
			b := &builder{Rand: rng, prefix: fmt.Sprintf("w%d_", i), n: s.size}
			s.build(b)
			seen.pos, seen.neg = append(seen.pos, b.pos...), append(seen.neg, b.neg...)
			b.detect(c.separation, func(a atom, p float64) {
				if chance.Likely(p) {
					seen.facts = append(seen.facts, a)
				}
				if p >= 0.01 && p < 1 && !c.threshold {
					doubtful, probabilities = append(doubtful, a), append(probabilities, p)
				}
			})
		}
		t := seen.task()
		for i, a := range doubtful {
			t.Uncertain = append(t.Uncertain, chance.Fact{Atom: t.Background.Intern(a.term()), Choice: i, To: probabilities[i]})
		}
		return t
	})
}

// detect reports each unary fact as certain, and the posterior probability of each possible binary one.
func (b *builder) detect(separation float64, report func(atom, float64)) {
	counts := map[string]float64{}
	for _, f := range b.facts {
		if len(f) == 2 {
			report(f, 1)
		} else {
			counts[f[0]]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		priorOdds := counts[name] / (float64(b.n*b.n) - counts[name])
		for cell := range b.n * b.n {
			a, score := b.atom(name, cell/b.n, cell%b.n), b.NormFloat64()-separation/2
			if slices.ContainsFunc(b.facts, func(f atom) bool { return slices.Equal(f, a) }) {
				score += separation
			}
			odds := priorOdds * math.Exp(separation*score)
			report(a, odds/(1+odds))
		}
	}
}
