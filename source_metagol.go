package educe

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/metagol"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
)

// What Options.Prefer may be, among programs that fit.
const (
	// Smallest is the program with the fewest clauses.
	Smallest = "smallest"
	// Cheapest is the one that takes the fewest proof steps on the positive
	// examples, or that has the least worst cost where the task defines run_cost/2.
	Cheapest = "cheapest"
	// Comprehensible is the one that costs a person least to run, within the clauses that a person takes in. It suits any method.
	Comprehensible = "comprehensible"
)

func metagolSource() source {
	return source{
		described: "a Metagol task: a Prolog file with metarules, or a folder whose bias.pl has them",
		recognises: func(path string, opts LoadOptions) bool {
			info, err := os.Stat(path)
			if err == nil && info.IsDir() {
				return metagol.Recognises(cmp.Or(opts.Bias, popper.Locate(path).Bias))
			}
			return err == nil && strings.HasSuffix(strings.ToLower(path), ".pl") && metagol.Recognises(path)
		},
		load: loadMetagol,
	}
}

func loadMetagol(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		t, err := metagol.Read(ctx, metagol.File{
			Path: path, Goal: opts.Goal, Background: opts.Background, Examples: opts.Examples, Bias: opts.Bias, ToRun: opts.For != nil,
		})
		return &Task{task: t, files: []string{path, opts.Background, opts.Examples, opts.Bias}}, err
	}
	// A model may need the bias too, for a side condition that is defined there.
	files, own := popperFiles(path, opts), popper.Locate(path)
	files.Bias = cmp.Or(opts.Bias, own.Bias)
	t, err := metagol.ReadFolder(ctx, files)
	return &Task{task: t, files: []string{files.Background, files.Examples, files.Bias, own.Background, own.Examples, own.Bias}}, err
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
