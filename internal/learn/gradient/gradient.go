// Package gradient learns rules by gradient descent through soft forward
// chaining, after ∂ILP (Evans and Grefenstette, 2018) but with no templates.
//
// The data is cut into small worlds (world.go). Descent (descent.go) runs on one
// space of programs (space.go), annealing polishes what it finds (polish.go),
// and the prover judges the clauses extracted from that (extract.go). With
// images, a network names their symbols first (symbols.go).
package gradient

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/perceive"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Settings leave out parts of the learner, to measure what each contributes.
type Settings struct {
	// NoPolish keeps programs as descent leaves them.
	NoPolish bool
	// NoDescent polishes random programs.
	NoDescent bool
	// Reader, if not nil, reads the task's percepts, so that no network is trained.
	Reader *perceive.Reader
}

// Suits reports whether t has what no other method can weigh: uncertain facts, or percepts.
func Suits(t *task.Task, _ fit.Options) bool { return len(t.Uncertain) > 0 || t.Percepts != nil }

// Learn finds a program for t with every part of the learner on.
func Learn(t *task.Task, opts fit.Options) (fit.Result, error) { return Settings{}.Learn(t, opts) }

// Learn finds a program for t.
func (settings Settings) Learn(t *task.Task, opts fit.Options) (fit.Result, error) {
	target, err := targetOf(t)
	if err != nil {
		return fit.Result{}, err
	} else if t.Percepts != nil {
		return settings.perceive(t, target, opts)
	}
	d, err := gather(t, target, opts)
	if err != nil {
		return fit.Result{}, err
	}
	parts := split(&d.world, d.givens)
	if size := parts.largest(); size > maxSize {
		return fit.Result{}, tooLarge(size)
	}
	l := newLearner(t, target, d.givens, opts)
	s := l.newSearch(parts.worlds(rand.New(rand.NewPCG(opts.Seed, math.MaxUint64))), settings)
	result := func(c candidate) fit.Result {
		return fit.Result{Program: l.prolog(&c.program), Status: fit.BestSoFar, Cost: s.of(&c), Tested: s.tested, Warnings: d.warnings,
			Figures: []fit.Figure{{Key: "descent_steps", Value: s.steps}}}
	}
	finalists := s.run(func(c candidate) {
		if opts.Progress != nil {
			opts.Progress(result(c))
		}
	})
	best, err := l.choose(finalists, totalLabels(&d.world), s.crisp.total)
	return result(best), err
}

func tooLarge(size int) error {
	return fmt.Errorf("the facts link %d constants into one world, and --method gradient takes up to %d; use --method search", size, maxSize)
}

// learner ties a space of programs to a task.
type learner struct {
	*space
	task *task.Task
	opts fit.Options
}

func newLearner(t *task.Task, target logic.Pred, givens []given, opts fit.Options) *learner {
	l := &learner{space: newSpace(target, givens), task: t, opts: opts}
	if opts.Strict {
		if l.recursion = t.Bias.Recursion; !t.Bias.Invention {
			l.helpers = 0
		}
	}
	return l
}

func (l *learner) rulesOf(p *program) *rules {
	const longestBody = 4 // unless the bias allows more: helpers keep a longer body readable
	return l.rules(p, limits{cmp.Or(l.task.Bias.MaxBody, longestBody), cmp.Or(l.task.Bias.MaxVars, math.MaxInt)})
}

// admits reports whether rs keeps to the task's bias.
func (l *learner) admits(rs *rules) bool {
	return !slices.ContainsFunc(rs.list, func(r rule) bool { return !rs.allow(r) }) && rs.wellTyped(l.declaredArgs)
}

// prolog returns p as clauses.
func (l *learner) prolog(p *program) logic.Program {
	return l.extract(l.rulesOf(p), func(name logic.Atom) bool {
		return name == l.target.Name || slices.ContainsFunc(l.task.Background.Preds(), func(p logic.Pred) bool { return p.Name == name })
	})
}

// declaredArgs returns what the bias says of the arguments of a rule's predicate, if it says one thing.
func (l *learner) declaredArgs(pred int) []task.Arg {
	modes, p := l.task.Bias.Heads, l.target
	if pred < top {
		return nil
	} else if pred >= 0 {
		if modes, p = l.task.Bias.Body, l.givens[pred].Pred; l.givens[pred].class != nil {
			p.Arity++
		}
	}
	if modes = slices.DeleteFunc(slices.Clone(modes), func(m task.Mode) bool { return m.Pred != p }); len(modes) != 1 {
		return nil
	}
	return modes[0].Args
}

const (
	// maxJudged is the most finalists that the prover tries.
	maxJudged = 6
	// judgeWorlds is the most possible worlds in which it tries an example.
	judgeWorlds = 256
	// It gives up on a program that takes judgeSteps more steps than exampleSteps for each example.
	judgeSteps, exampleSteps = 5_000_000, 1000
)

// choose runs finalists on the whole task, until one does about as well as it did
// in the search, and returns the best. The search saw the labels in sample out of
// all, and none of the proofs that pass from one world to another.
func (l *learner) choose(finalists []candidate, all, sample counts) (candidate, error) {
	background := chance.NewBackground(l.task.Background, l.task.Uncertain)
	price := l.newPricing(l.opts.Cost, all)
	best := price.rate(program{}, 0, &tally{levels: [maxDraws + 1]counts{all}, top: 1})
	finalists = slices.CompactFunc(finalists[:len(finalists)-1], func(a, b candidate) bool { return a.bits == b.bits })
	judged := false
	for _, c := range finalists[:min(len(finalists), maxJudged)] {
		t, decided, err := l.judge(background, &c.program)
		switch {
		case err != nil:
			return best, err
		case l.opts.Budget.Stopped():
			return finalists[0], nil
		case !decided:
			continue
		}
		judged = true
		rated := price.rate(c.program, c.size, &t)
		if price.better(&rated, &best) {
			best = rated
		}
		if (rated.fn+rated.fp)/float64(all.pos+all.neg) <= 1.5*(c.fn+c.fp)/float64(sample.pos+sample.neg) {
			break
		}
	}
	if !judged && len(finalists) > 0 {
		return finalists[0], nil // scoring will say which examples are undecided
	}
	return best, nil
}

// judge has the prover run p on every example, and reports whether it decided them all.
func (l *learner) judge(background *chance.Background, p *program) (t tally, decided bool, err error) {
	prover, err := background.Prover(l.opts.Budget.Context(), l.prolog(p), l.opts.MaxSteps)
	if err != nil {
		return t, false, err
	}
	t.top = maxDraws
	for i, example := range slices.Concat(l.task.Pos, l.task.Neg) {
		e := prover.Probabilities([]prove.Value{example}, judgeWorlds)[0]
		if e.Undecided || prover.Steps() > judgeSteps+exampleSteps*int64(i) {
			return t, false, nil
		}
		if level := &t.levels[int(e.Probability*maxDraws)]; i < len(l.task.Pos) {
			level.pos++
		} else {
			level.neg++
		}
	}
	return t, true, nil
}
