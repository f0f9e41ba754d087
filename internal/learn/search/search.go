// Package search learns the cheapest program that a bias allows.
package search

import (
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/search/flat"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Learn searches for the cheapest program for each target of t.
func Learn(t *task.Task, opts fit.Options) (fit.Result, error) {
	memo := prove.NewMemo(opts.Budget.Context(), t.Background, opts.MaxSteps)
	result := fit.Result{Status: fit.Optimal}
	for i, head := range t.Bias.Heads {
		sp := space.New(t.Background, t.Bias, head)
		of := func(atoms []prove.Value) (own []prove.Value) {
			name := t.Background.Atom(string(head.Name))
			for _, atom := range atoms {
				if n, args := t.Background.Split(atom); n == name && len(args) == head.Arity {
					own = append(own, atom)
				}
			}
			return own
		}
		p := flat.Problem{Space: sp, Memo: memo, Pos: of(t.Pos), Neg: of(t.Neg), Literal: 1, Threads: opts.Threads, Seed: opts.Seed, Memory: 300 << 20}
		if opts.Cost == fit.Noisy {
			p.Miss, p.FalsePositive = 1, 1
		}
		s := flat.New(p)
		if s.Run(opts.Budget.Share(opts.Budget.Left()/int64(len(t.Bias.Heads)-i))) != flat.Proved {
			result.Status = fit.BestSoFar
		}
		best := s.Best()
		for _, body := range best.Bodies {
			result.Program.Clauses = append(result.Program.Clauses, sp.Clause(body))
		}
		result.Cost += float64(int64(best.Size) + p.Miss*int64(best.Missed+best.FalsePositives))
		result.Tested += s.Tested()
	}
	if result.Status == fit.Optimal {
		result.LowerBound = result.Cost
	}
	return result, nil
}
