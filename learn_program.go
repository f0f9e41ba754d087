package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
)

const oneshotMethod = "oneshot"

// libraryOf joins the programs of earlier models. A later definition of a predicate replaces an earlier one.
func libraryOf(models []*Model) (logic.Program, error) {
	var all logic.Program
	for _, m := range models {
		p, ok := m.model.(program)
		if !ok {
			return all, fmt.Errorf("a library must be a Prolog program, not a model of kind %s", m.Kind())
		}
		all = all.Extended(p.Program)
	}
	return all, nil
}

// measure scores p on the file test.pl beside a Popper task's examples, if there is one.
// The one-example method needs that, as its own figures look only at a program's form.
func (p program) measure(ctx context.Context, t *Task, opts Options) ([]Figure, []Message) {
	files := popper.Files{Background: t.background, Examples: filepath.Join(filepath.Dir(t.task.ExamplesFile), "test.pl")}
	if t.task.ExamplesFile == "" || !exists(files.Examples) || len(p.Clauses) == 0 {
		return nil, nil
	}
	if own := filepath.Join(filepath.Dir(files.Examples), "test_bk.pl"); exists(own) {
		files.Background = own
	}
	var s Score
	tests, err := popper.Read(ctx, files)
	if err == nil {
		s, err = p.test(ctx, &Task{task: tests}, opts)
	}
	if err != nil {
		return nil, []Message{{Text: fmt.Sprintf("no accuracy was measured: %v", err)}}
	}
	return []Figure{{Key: "measured_accuracy", Value: s.Accuracy,
		Text: fmt.Sprintf("measured accuracy = %.2f%% (%d of the %d examples in test.pl)", 100*s.Accuracy, s.Right, s.Examples)}}, nil
}

// steer applies the options for curricula and for preference to t.
func (o Options) steer(t *task.Task) error {
	if o.Prefer != "" {
		if t.Bias.Meta.Cheapest = o.Prefer == Cheapest; t.Bias.Meta.Cheapest && len(t.Bias.Meta.Metarules) == 0 {
			return errors.New("preferring the cheapest program needs a task with metarules")
		}
	}
	if len(o.Curriculum) == 0 {
		return t.Teach(t.Bias.Syllabus)
	}
	var targets []logic.Term
	for _, name := range o.Curriculum {
		var target logic.Term = logic.Atom(strings.TrimSpace(name))
		if spec, err := logic.ParseTerm(name); err == nil && logic.Args(spec) != nil {
			target = spec
		}
		targets = append(targets, target)
	}
	return t.Teach(task.Syllabus{Targets: targets})
}

// bound returns a copy of t with the limits that o sets.
func (o Options) bound(t *task.Task) *task.Task {
	bounded := *t
	bounded.Bias.MaxVars, bounded.Bias.MaxBody = cmp.Or(o.MaxVars, t.Bias.MaxVars), cmp.Or(o.MaxBody, t.Bias.MaxBody)
	return &bounded
}

func learnProgram(ctx context.Context, t *Task, opts Options, work fit.Options) (*Result, error) {
	bounded := opts.bound(t.task)
	if err := opts.steer(bounded); err != nil {
		return nil, err
	}
	var err error
	if work.Library, err = libraryOf(opts.Library); err != nil {
		return nil, err
	}
	if m, err := learn.Choose(bounded, opts.Method, work); err != nil {
		return nil, err
	} else if err := opts.checkMethod(m); err != nil {
		return nil, err
	}
	found, err := learn.Learn(ctx, bounded, opts.Method, work)
	if err != nil {
		return nil, err
	}
	p := program{found.Program}
	if found.Method == oneshotMethod {
		figures, warnings := p.measure(ctx, t, opts)
		found.Figures, found.Warnings = append(found.Figures, figures...), append(found.Warnings, warnings...)
	}
	// The learner may have met an error of the background already, with another value in its text.
	found.Train.Warnings = slices.DeleteFunc(found.Train.Warnings, func(m Message) bool {
		return m.Line != 0 && slices.ContainsFunc(found.Warnings, func(told Message) bool { return told.Place == m.Place })
	})
	train := p.scoreOf(ctx, t, found.Train, opts)
	return &Result{
		Model: &Model{model: p}, Method: found.Method, Status: found.Status, Size: p.Size(),
		Cost: found.Cost, LowerBound: found.LowerBound, Tested: found.Tested, Train: train, Figures: found.Figures,
		Warnings: distinct(t.task.Warnings, found.Warnings, train.Warnings),
	}, nil
}

func splitExamples(t *Task, k int, seed uint64) (iter.Seq2[*Task, *Task], error) {
	folds, err := t.task.Folds(k, seed)
	return func(yield func(train, test *Task) bool) {
		for train, test := range folds {
			if !yield(&Task{task: train}, &Task{task: test}) {
				return
			}
		}
	}, err
}
