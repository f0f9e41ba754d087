package learn

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/score"
	"github.com/educe-ilp/educe/internal/task"
)

// follow runs m on t, a lesson at a time if t has a curriculum. The result is optimal
// if each lesson's is, given those before it. A lesson that finds nothing is skipped.
func (m Method) follow(scoring context.Context, t *task.Task, opts fit.Options) (fit.Result, error) {
	if len(t.Curriculum) == 0 {
		return m.learn(t, opts)
	}
	whole := fit.Result{Status: fit.Optimal}
	for n, lesson := range t.Curriculum {
		step, own := t.Step(n, whole.Program), opts
		if opts.Progress != nil {
			own.Progress = func(r fit.Result) { opts.Progress(joined(whole, r)) }
		}
		var release func()
		own.Budget, release = share(opts.Budget, len(t.Curriculum)-n)
		r, err := m.learn(step, own)
		release()
		if err != nil {
			return whole, fmt.Errorf("in the lesson on %s: %w", lesson[0], err)
		}
		if len(r.Program.Clauses) == 0 {
			r.Status = fit.None
			r.Warnings = append(r.Warnings, diag.Message{Text: fmt.Sprintf("nothing was learned for %s, so the curriculum goes on without it", lesson[0])})
		} else if len(recursivePreds(r.Program)) > 0 {
			// Later lessons call it, so it must terminate now.
			r.Program, _ = settle(scoring, step, r.Program, score.Options{Threads: opts.Threads, MaxSteps: opts.MaxSteps})
		}
		whole = joined(whole, r)
	}
	return whole, nil
}

// share gives one of several lessons its part of the work and time that are left.
// What it does not use goes to the others.
func share(b *fit.Budget, lessons int) (part *fit.Budget, release func()) {
	ctx, cancel := b.Context(), func() {}
	if deadline, ok := ctx.Deadline(); ok {
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/time.Duration(lessons))
	}
	part = fit.NewBudget(ctx, b.Left()/int64(lessons))
	return part, func() { cancel(); b.Charge(part.Used()) }
}

func joined(a, b fit.Result) fit.Result {
	if b.Status != fit.Optimal {
		a.Status = fit.BestSoFar
	}
	a.Program = a.Program.Extended(b.Program)
	a.Cost, a.LowerBound, a.Tested = a.Cost+b.Cost, a.LowerBound+b.LowerBound, a.Tested+b.Tested
	a.Errors += b.Errors
	a.Warnings = slices.Concat(a.Warnings, b.Warnings)
	return a
}
