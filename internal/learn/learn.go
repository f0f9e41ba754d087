// Package learn picks a method for a task, runs it, and has the prover score its program.
package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/gradient"
	"github.com/educe-ilp/educe/internal/learn/meta"
	"github.com/educe-ilp/educe/internal/learn/oneshot"
	"github.com/educe-ilp/educe/internal/learn/search"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/score"
	"github.com/educe-ilp/educe/internal/task"
)

// Method is one learner of programs.
type Method struct {
	Name string
	// Alternatives, Library and Limits say whether it follows those options, and the bias's limits on a clause.
	Alternatives, Library, Limits bool
	// suits reports whether Auto should choose this method. Nil means always.
	suits func(*task.Task, fit.Options) bool
	learn func(*task.Task, fit.Options) (fit.Result, error)
}

// methods lists the learners in the order in which Auto tries them.
func methods() []Method {
	return []Method{
		{Name: "gradient", Limits: true, suits: gradient.Suits, learn: gradient.Learn},
		{Name: "meta", Library: true, suits: meta.Suits, learn: meta.Learn},
		{Name: "oneshot", Library: true, suits: oneshot.Suits, learn: oneshot.Learn},
		{Name: "search", Alternatives: true, Library: true, Limits: true, learn: search.Learn},
	}
}

// Auto is the method that chooses among the others from the task.
const Auto = "auto"

// Methods names the learners.
func Methods() []string {
	var names []string
	for _, m := range methods() {
		names = append(names, m.Name)
	}
	return names
}

// Result is a learner's result, with the prover's counts.
type Result struct {
	fit.Result
	Method string
	Train  score.Sheet
}

// Learn runs the named method on t. The budget in opts bounds the learner, and
// scoring bounds the count that follows, so it should end a little later.
func Learn(scoring context.Context, t *task.Task, name string, opts fit.Options) (Result, error) {
	warnings, err := check(t)
	if err != nil {
		return Result{}, err
	}
	m, err := Choose(t, name, opts)
	if err != nil {
		return Result{}, err
	}
	opts.Spell = func(p logic.Program) logic.Program { return t.SpellOut(nameVariables(deferTests(t, p), t.Bias)) }
	if report := opts.Progress; report != nil {
		opts.Progress = func(r fit.Result) {
			r.Program = opts.Spell(r.Program)
			report(r)
		}
	}
	found, err := m.follow(scoring, t, opts)
	if err != nil {
		return Result{}, err
	}
	r := Result{Result: found, Method: m.Name}
	r.Program = opts.Spell(arranged(t, r.Program, opts))
	if len(r.Program.Clauses) == 0 {
		r.Status = fit.None
	}
	if t, err = t.Perceived(r.Program); err != nil {
		return Result{}, err
	}
	r.Program, r.Train = settle(scoring, t, r.Program, score.Options{Threads: opts.Threads, MaxSteps: opts.MaxSteps})
	worse := len(r.Train.Missed)+len(r.Train.Covered) > r.Errors
	if (worse || len(r.Train.Undecided) > 0 || len(r.Train.Missed) == len(t.Pos)) && r.Status == fit.Optimal {
		r.Status = fit.BestSoFar
	}
	r.Warnings = slices.Concat(warnings, r.Warnings, suspicions(t, r))
	return r, nil
}

// Choose returns the named method, or for Auto the first that suits t.
func Choose(t *task.Task, name string, opts fit.Options) (Method, error) {
	for _, m := range methods() {
		if m.Name == name || name == Auto && (m.suits == nil || m.suits(t, opts)) {
			return m, nil
		}
	}
	return Method{}, fmt.Errorf("the method %s cannot learn from this source", name)
}

// settle scores p, and tables its recursive predicates if that decides more examples.
func settle(ctx context.Context, t *task.Task, p logic.Program, opts score.Options) (logic.Program, score.Sheet) {
	tabled := p
	tabled.Tabled = slices.Clip(p.Tabled)
	for _, pred := range recursivePreds(p) {
		if !slices.Contains(tabled.Tabled, pred) {
			tabled.Tabled = append(tabled.Tabled, pred)
		}
	}
	if len(tabled.Tabled) == len(p.Tabled) {
		return p, score.Program(ctx, t, p, opts)
	}
	if sheet, ok := score.Decided(ctx, t, p, opts); ok {
		return p, sheet
	}
	with := score.Program(ctx, t, tabled, opts)
	if len(with.Undecided) > 0 {
		if without := score.Program(ctx, t, p, opts); len(without.Undecided) <= len(with.Undecided) {
			return p, without
		}
	}
	return tabled, with
}

// recursivePreds lists the predicates of p that can reach themselves.
func recursivePreds(p logic.Program) []logic.Pred {
	outline := derive.NewOutline(logic.Program{Clauses: p.Clauses})
	return slices.DeleteFunc(slices.Clone(outline.Preds), func(pred logic.Pred) bool { return !outline.Recursive(pred) })
}
