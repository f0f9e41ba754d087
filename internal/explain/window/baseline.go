package window

// The baseline stands for what a person could work out unaided: a minimum
// primitive solution, which fits the examples with no primitive to spare.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/score"
	"github.com/educe-ilp/educe/internal/task"
)

// baselineEffort is shared among the attempts to do without each primitive.
const baselineEffort = fit.WorkPerSecond

// Baseline is the program over primitives that costs are set against.
type Baseline struct {
	// Origin is given, learned, or itself: no program was found that does without one of this program's primitives.
	Origin     string   `json:"origin"`
	Primitives []string `json:"primitives"`
	Clauses    []string `json:"clauses"`
	// Errors counts the examples that it gets wrong.
	Errors int `json:"errors"`

	program logic.Program
}

// seeker looks for a program that makes no more errors than the one assessed.
type seeker struct {
	ctx  context.Context
	task *task.Task // with only the examples of what that program defines
	opts Options
	// offered lists the primitives that a baseline may ever use.
	offered []logic.Pred
	errors  int
}

func findBaseline(ctx context.Context, p logic.Program, t *task.Task, opts Options) (*Baseline, error) {
	s := &seeker{ctx: ctx, task: examplesOf(p, t), opts: opts, offered: vocabularyOf(p, t)}
	if opts.Baseline != nil {
		if !slices.ContainsFunc(opts.Baseline.Clauses, func(c logic.Clause) bool { return defines(p, c.Pred()) }) {
			return nil, fmt.Errorf("the baseline defines none of the program's predicates, such as %s", p.Clauses[0].Pred())
		}
		return s.describe("given", *opts.Baseline), nil
	}
	s.errors = s.errorsOf(p)
	if opts.Primitives != nil {
		allowed, err := s.named(opts.Primitives)
		if err != nil {
			return nil, err
		} else if !slices.ContainsFunc(primitivesOf(p), func(used logic.Pred) bool { return !slices.Contains(allowed, used) }) {
			return s.describe("itself", p), nil
		} else if found, ok := s.learn(allowed, fit.DefaultEffort); ok {
			return s.describe("learned", found), nil
		}
		return nil, fmt.Errorf("no program was found that fits as well from %s alone; give one with --baseline", strings.Join(opts.Primitives, ", "))
	}
	// The primitives declared last go first, since later ones tend to be built on earlier ones.
	origin, allowed := "itself", s.offered
	effort := baselineEffort / int64(max(4, len(primitivesOf(p))))
	for _, spare := range slices.Backward(s.offered) {
		if used := primitivesOf(p); slices.Contains(used, spare) && len(s.task.Pos) > 0 && !prove.Protected(spare) {
			fewer := slices.DeleteFunc(slices.Clone(allowed), func(pred logic.Pred) bool { return pred == spare })
			if found, ok := s.learn(fewer, effort); ok && len(primitivesOf(found)) <= len(used) {
				origin, allowed, p = "learned", fewer, found
			}
		}
	}
	return s.describe(origin, p), nil
}

func defines(p logic.Program, pred logic.Pred) bool {
	return slices.ContainsFunc(p.Clauses, func(c logic.Clause) bool { return c.Pred() == pred })
}

// examplesOf returns t with only the examples of what p defines.
func examplesOf(p logic.Program, t *task.Task) *task.Task {
	own, defined := *t, map[logic.Pred]bool{}
	for _, c := range p.Clauses {
		defined[c.Pred()] = true
	}
	other := func(atom prove.Value) bool { return !defined[t.Background.Pred(atom)] }
	own.Pos, own.Neg, own.Curriculum = slices.DeleteFunc(slices.Clone(t.Pos), other), slices.DeleteFunc(slices.Clone(t.Neg), other), nil
	// Each target is a lesson, in the order of its first example, so that it may use the earlier ones.
	for _, atom := range own.Pos {
		if pred := t.Background.Pred(atom); defined[pred] {
			defined[pred], own.Curriculum = false, append(own.Curriculum, task.Lesson{pred})
		}
	}
	return &own
}

// named returns the predicates of the background that have these names.
func (s *seeker) named(names []string) (preds []logic.Pred, err error) {
	all := slices.Concat(s.offered, s.task.Background.Preds())
	var known []string
	for _, pred := range all {
		known = append(known, string(pred.Name))
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if i := slices.IndexFunc(all, func(p logic.Pred) bool { return string(p.Name) == name || p.String() == name }); i >= 0 {
			preds = append(preds, all[i])
		} else if near, ok := diag.Nearest(name, known); ok {
			return nil, fmt.Errorf("the task has no primitive %q; did you mean %s?", name, near)
		} else {
			return nil, fmt.Errorf("the task has no primitive %q", name)
		}
	}
	return preds, nil
}

func (s *seeker) errorsOf(p logic.Program) int {
	sheet := score.Program(s.ctx, s.task, p, score.Options{Threads: s.opts.Threads, MaxSteps: s.opts.MaxSteps})
	return len(sheet.Missed) + len(sheet.Covered) + len(sheet.Undecided)
}

// learn looks for a program over the allowed primitives: by looking ahead, as in a game, and then by the task's own method.
func (s *seeker) learn(allowed []logic.Pred, effort int64) (logic.Program, bool) {
	if len(allowed) == 0 {
		return logic.Program{}, false
	}
	budget := fit.NewBudget(s.ctx, effort)
	if p, ok := lookAhead(s.task, allowed, budget.Share(effort/2), s.opts.MaxSteps); ok && s.errorsOf(p) <= s.errors {
		return p, true
	}
	narrow := *s.task
	barred := func(m task.Mode) bool { return slices.Contains(s.offered, m.Pred) && !slices.Contains(allowed, m.Pred) }
	narrow.Bias.Body, narrow.Bias.Primitives = slices.DeleteFunc(slices.Clone(narrow.Bias.Body), barred), slices.DeleteFunc(slices.Clone(narrow.Bias.Primitives), barred)
	narrow.Bias.Meta.Cheapest = false
	if len(narrow.Bias.Body)+len(narrow.Bias.Primitives) == 0 {
		for _, pred := range allowed {
			if narrow.Background.Predicate(pred) != nil {
				narrow.Bias.Body = append(narrow.Bias.Body, task.Mode{Pred: pred, Args: make([]task.Arg, pred.Arity)})
			}
		}
	}
	found, err := learn.Learn(s.ctx, &narrow, learn.Auto, fit.Options{Threads: max(1, s.opts.Threads), MaxSteps: s.opts.MaxSteps, Budget: budget})
	// A learner that refuses the narrower task has found no program. One may also widen its bias to what was barred.
	if err != nil || found.Status == fit.None || slices.ContainsFunc(primitivesOf(found.Program), func(p logic.Pred) bool { return barred(task.Mode{Pred: p}) }) {
		return logic.Program{}, false
	}
	return found.Program, len(found.Train.Missed)+len(found.Train.Covered)+len(found.Train.Undecided) <= s.errors
}

func (s *seeker) describe(origin string, p logic.Program) *Baseline {
	b := &Baseline{Origin: origin, Primitives: []string{}, Errors: s.errorsOf(p), program: p}
	for _, pred := range primitivesOf(p) {
		b.Primitives = append(b.Primitives, pred.String())
	}
	for _, c := range p.Clauses {
		b.Clauses = append(b.Clauses, c.String())
	}
	return b
}
