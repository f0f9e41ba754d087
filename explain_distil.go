package educe

import (
	"context"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/distil"
)

// distilExplainer learns a few rules from the answers of a model that has none, or one rule for a row.
func distilExplainer() explainer {
	return explainer{
		form: explain.AsRules,
		suits: func(m model, q Question) bool {
			_, ok := m.(scorer)
			return ok && (q.As != "" || q.Fixed == nil)
		},
		explain: func(ctx context.Context, m model, t *Task, q Question, opts Options) (*Explanation, error) {
			s := m.(scorer)
			r, err := referenceOf(ctx, s, t, q, referenceCells, opts.Seed)
			if err != nil {
				return nil, err
			}
			surrogate, err := remember(t, r, func() (_ *distil.Surrogate, err error) {
				asked := distil.Model{Target: s.predicts(), Positive: s.positive()}
				if asked.Classify, err = classifying(ctx, s, r.Table, opts); err != nil {
					return nil, err
				}
				return distil.New(ctx, asked, r.Table, opts.Seed, opts.Threads)
			})
			if err != nil {
				return nil, err
			} else if q.Row == 0 {
				e := surrogate.Whole()
				e.Warnings = slices.Clone(r.warnings)
				return e, nil
			}
			c, warnings, err := warnedCase(ctx, s, t, q.Row)
			if err != nil {
				return nil, err
			}
			e, err := surrogate.Row(ctx, c)
			if err == nil {
				e.Warnings = distinct(warnings, r.warnings, e.Warnings)
			}
			return e, err
		},
	}
}
