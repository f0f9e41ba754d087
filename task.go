package educe

import (
	"context"
	"errors"

	"github.com/educe-ilp/educe/internal/learn/infer"
	"github.com/educe-ilp/educe/internal/source/popper"
)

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
