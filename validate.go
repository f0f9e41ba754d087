package educe

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Validation is the result of cross-validation. Its Score pools the folds, so
// each example counts once, by a model that did not see it.
type Validation struct {
	Score
	Folds []Score `json:"folds"`
}

// crossValidate learns from all of t, then once for each fold. Each run has the
// default effort, or an equal share of the time left before the deadline.
func (k kind) crossValidate(ctx context.Context, t *Task, opts Options) (*Result, error) {
	switch {
	case opts.Folds < 2:
		return nil, errors.New("cross-validation needs at least 2 folds")
	case k.split == nil:
		return nil, errors.New("this kind of model cannot be cross-validated")
	}
	folds, err := k.split(t, opts.Folds, opts.Seed)
	if err != nil {
		return nil, err
	}
	r, err := k.run(ctx, t, opts.forRun(0))
	if err != nil {
		return nil, err
	}
	v := &Validation{Folds: []Score{}}
	for train, test := range folds {
		s, err := k.tryFold(ctx, train, test, opts.forRun(1+len(v.Folds)))
		if err != nil {
			return nil, fmt.Errorf("in fold %d: %v", 1+len(v.Folds), err)
		}
		if ctx.Err() != nil {
			r.Warnings = append(r.Warnings, Message{Text: fmt.Sprintf("stopped after %d of %d folds", len(v.Folds), opts.Folds)})
			break
		}
		v.Score, v.Folds = v.Score.plus(s), append(v.Folds, s)
	}
	if len(v.Folds) > 0 {
		r.Validation = v
	}
	return r, nil
}

func (k kind) tryFold(ctx context.Context, train, test *Task, opts Options) (Score, error) {
	if ctx.Err() != nil {
		return Score{}, nil
	}
	_, scoring, release := phases(ctx, opts.Deadline)
	defer release()
	r, err := k.run(ctx, train, opts)
	if err != nil {
		return Score{}, err
	}
	return r.Model.model.test(scoring, test, opts)
}

// forRun returns the options for run i of a cross-validation, counting from 0.
func (o Options) forRun(i int) Options {
	runs := o.Folds + 1
	if !o.Deadline.IsZero() {
		o.Deadline = time.Now().Add(time.Until(o.Deadline) / time.Duration(runs-i))
	}
	if report := o.Progress; report != nil {
		o.Progress = func(p Progress) {
			p.Done = (float64(i) + p.Done) / float64(runs)
			report(p)
		}
	}
	o.Folds = 0
	return o
}
