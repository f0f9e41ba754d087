package educe

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper"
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
