package educe

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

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
