package educe

import (
	"context"
	"errors"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/infer"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// Task is a learning problem: examples, and what is known about them.
type Task struct {
	task  *task.Task
	files []string
	rows  *rows // nil unless the source is a table
	// around is nil unless the table to learn from has others around it, or is in a database.
	around *around
	// held, in a Casebook, is the batches that its model scans.
	held []*table.Table
	memo memo
	// background is the file that holds a Popper task's.
	background string
	// stray says which example names no image. That stops a test, but not a query about other images.
	stray error
}

// Files lists the files that t was read from.
func (t *Task) Files() []string {
	files := slices.Clone(t.files)
	if t.isProlog() {
		for _, p := range t.task.Background.Preds() {
			files = append(files, t.task.Background.Predicate(p).Place.File)
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}

// Bias returns, as the text of a bias.pl, what a Prolog task declares together with what the search would infer for it.
func (t *Task) Bias(ctx context.Context, opts Options) (string, error) {
	if t.task == nil {
		return "", errors.New("only a Prolog task has a bias")
	}
	if opts = opts.withDefaults(); len(t.task.Bias.Meta.Metarules) > 0 && opts.Method != "search" {
		return "", errors.New("this task's bias is its metarules, and nothing is inferred; add --method search to see what that would use")
	}
	if _, err := t.task.Check(); err != nil {
		return "", err
	}
	return popper.FormatBias(infer.Complete(ctx, opts.bound(t.task), opts.Strict, opts.MaxSteps).Bias), nil
}

func (t *Task) isProlog() bool { return t.task != nil && t.task.Background != nil }

func (t *Task) isTable() bool { return t.task != nil && t.task.Table != nil }
