package educe

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/recommend"
)

// Audience is who an explanation is for. It decides the form of a row's explanation when none is asked for.
// The zero value wants to justify a decision, and goes by measured quality alone.
type Audience struct {
	// Goal is justify, debug or learn.
	Goal string
	// Log, if not empty, is a file of choices from educe serve, and Person is the name that they were made under.
	Log, Person string
	// Policy, if not empty, is a file from educe recommend train.
	Policy string
}

// policy returns the one that suits a.
func (a Audience) policy() (*recommend.Policy, error) {
	policy, err := recommend.OpenPolicy(a.Policy)
	if err != nil || a.Log == "" {
		return policy, err
	}
	log, err := recommend.OpenLog(a.Log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	history, err := log.History(a.Person)
	return policy.For(history), err
}

// isOpen reports whether q names a row, and nothing that belongs to one form.
func (q Question) isOpen() bool {
	return q.Row > 0 && reflect.DeepEqual(q, Question{Row: q.Row, Audience: q.Audience})
}

// explainAll answers q in each form that suits it. A form that fails is left out, unless all do.
func (m *Model) explainAll(ctx context.Context, t *Task, q Question, opts Options) ([]*Explanation, error) {
	forms := m.forms(q)
	all, errs := make([]*Explanation, len(forms)), make([]error, len(forms))
	parallel.For(opts.Threads, len(forms), func(_, i int) {
		one := q
		one.As = forms[i]
		all[i], errs[i] = m.Explain(ctx, t, one, opts)
	})
	if all = slices.DeleteFunc(all, func(e *Explanation) bool { return e == nil }); len(all) == 0 || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), cmp.Or(errs...))
	}
	return all, nil
}

// recommended answers a question about a row with the faithful explanation that best suits its Audience.
func (m *Model) recommended(ctx context.Context, t *Task, q Question, opts Options) (*Explanation, error) {
	goal, err := recommend.ParseGoal(q.Audience.Goal)
	if err != nil {
		return nil, err
	}
	policy, err := q.Audience.policy()
	if err != nil {
		return nil, err
	}
	var forms []explain.Form
	for _, form := range m.forms(q) {
		forms = append(forms, explain.Form(form))
	}
	best, err := policy.Best(goal, forms, func(form explain.Form) (*Explanation, error) {
		return m.Explain(ctx, t, Question{As: string(form), Row: q.Row}, opts)
	})
	if best == nil && err == nil {
		err = fmt.Errorf("no explanation of row %d agrees with the model well enough to be recommended; to see one all the same, name its form with --as", q.Row)
	}
	return best, cmp.Or(ctx.Err(), err)
}
