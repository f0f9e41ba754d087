package educe

import (
	"context"
	"fmt"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/wording"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// programExplainer gives one form of explanation for a Prolog program.
func programExplainer(form explain.Form) explainer {
	return explainer{
		form: form,
		suits: func(m model, q Question) bool {
			_, ok := m.(program)
			return ok && (q.Query == "") == (form == explain.AsRules) && (q.Against == "" || form == explain.AsContrast)
		},
		explain: func(ctx context.Context, m model, t *Task, q Question, opts Options) (e *Explanation, err error) {
			p := m.(program)
			var known *task.Task
			if t != nil {
				if known, err = t.task.Perceived(p.Program); err != nil {
					return nil, err
				}
			}
			w, err := wording.New(p.Program, known)
			if err != nil {
				return nil, err
			} else if form == explain.AsRules {
				return w.Program(), nil
			}
			goal, err := p.goalOf(known, "query", q.Query)
			if err != nil {
				return nil, err
			}
			var foil logic.Term
			if q.Against != "" {
				if foil, err = p.goalOf(known, "against", q.Against); err != nil {
					return nil, err
				}
			}
			if form == explain.AsProof {
				e, err = w.Why(ctx, goal, opts.MaxSteps)
			} else {
				e, err = w.Contrast(ctx, goal, foil, opts.MaxSteps)
			}
			if err == nil {
				e.Warnings = append(e.Warnings, p.floundering(goal)...)
			}
			if err == nil && len(known.Uncertain) > 0 {
				e.Notes = append(e.Notes, "Uncertain facts are taken as true if they are likely; educe apply gives the probability.")
			}
			return e, err
		},
	}
}

// goalOf reads the one goal in text, which p or the background must define.
func (p program) goalOf(t *task.Task, flag, text string) (logic.Term, error) {
	goal, err := readGoal(flag, text)
	if err != nil {
		return nil, err
	}
	pred, _ := logic.PredOf(goal)
	if first := derive.Literals(goal)[0]; first != goal {
		return nil, fmt.Errorf("ask about one plain goal at a time, such as %.80s", logic.Format(first))
	} else if db := t.Background.With(p.Program); !db.Defines(pred) {
		return nil, undefined(db, pred)
	}
	return goal, nil
}
