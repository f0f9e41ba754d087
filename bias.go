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
	opts = opts.withDefaults()
	if _, err := t.task.Check(); err != nil {
		return "", err
	}
	return popper.FormatBias(infer.Complete(ctx, opts.bound(t.task), opts.Strict, opts.MaxSteps).Bias), nil
}
