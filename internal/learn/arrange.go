package learn

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/cognition"
	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// arranged puts a learner's program in the order that costs a person least, if the options ask for that.
// It has work of its own, since the learner may have used up the budget.
func arranged(t *task.Task, p logic.Program, opts fit.Options) logic.Program {
	if !opts.Comprehensible {
		return p
	}
	opts.Budget = fit.NewBudget(opts.Budget.Context(), fit.WorkPerSecond)
	return cognition.Arrange(t, p, func(p logic.Program) float64 {
		if opts.Budget.Spent() {
			return math.Inf(1)
		}
		return opts.Burden(t, p)
	})
}

// deferTests orders the rules of p so that they also answer queries with variables.
func deferTests(t *task.Task, p logic.Program) logic.Program {
	db := t.Background.With(p)
	p.Clauses = slices.Clone(p.Clauses)
	for i, c := range p.Clauses {
		p.Clauses[i] = derive.DeferTests(db, c)
	}
	return p
}
