package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

// Status says how much is known of a learned model.
type Status = fit.Status

const (
	// Optimal means that no program within the bias costs less, and that this was proved.
	Optimal = fit.Optimal
	// BestSoFar means that a better model may exist.
	BestSoFar = fit.BestSoFar
	// None means that nothing was found. The model is then empty.
	None = fit.None
)

// Figure is a measure that only some methods give: its Key in JSON, its Value,
// and a line of Text that states it.
type Figure = fit.Figure

// Result is what Learn found.
type Result struct {
	Model  *Model
	Method string
	Status Status
	// Size counts the literals, heads included.
	Size int
	// Cost is the model's, and LowerBound what any must cost: in literals for
	// Exact, in literals and errors for Noisy, and otherwise in bits.
	Cost, LowerBound float64
	// Tested counts the candidates tried.
	Tested int64
	// Train is the score on the examples learned from.
	Train Score
	// Validation is nil unless Options.Folds asked for it.
	Validation *Validation
	// Table is nil unless the model is of TableKind.
	Table *TableResult
	// Forest is nil unless the model is of ForestKind.
	Forest  *ForestResult
	Figures []Figure
	// Warnings hold those of the task, of the learner and of the scoring.
	Warnings []Message
}

// Methods names the learners that Options.Method can choose.
func Methods() []string {
	var names []string
	for _, k := range kinds() {
		names = append(names, k.methods...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Learn finds a model for t. If ctx ends first, the result is the best so far.
// Finding nothing is no error: the status is then None.
func Learn(ctx context.Context, t *Task, opts Options) (*Result, error) {
	opts = opts.withDefaults()
	if opts.Method != learn.Auto && !slices.Contains(Methods(), opts.Method) {
		return nil, fmt.Errorf("there is no method %q; choose auto, %s", opts.Method, strings.Join(Methods(), ", "))
	}
	if opts.Prefer != "" && !slices.Contains([]string{Smallest, Cheapest, Comprehensible}, opts.Prefer) {
		return nil, fmt.Errorf("cannot prefer %q; choose %s, %s or %s", opts.Prefer, Smallest, Cheapest, Comprehensible)
	}
	if err := opts.check(t); err != nil {
		return nil, err
	}
	for _, k := range kinds() {
		switch {
		case k.learns == nil || !k.learns(t, opts):
		case opts.Folds != 0:
			return k.crossValidate(ctx, t, opts)
		default:
			return k.run(ctx, t, opts)
		}
	}
	return nil, fmt.Errorf("the method %s cannot learn from this source", opts.Method)
}

// run learns once, within the limits of opts.
func (k kind) run(ctx context.Context, t *Task, opts Options) (*Result, error) {
	learning, scoring, release := phases(ctx, opts.Deadline)
	defer release()
	learning, stop := context.WithCancelCause(learning)
	defer stop(nil)
	effort := int64(fit.DefaultEffort)
	if !opts.Deadline.IsZero() {
		effort = math.MaxInt64
	}
	work := fit.Options{
		Cost: opts.Cost, Strict: opts.Strict, Seed: opts.Seed, Threads: opts.Threads, MaxSteps: opts.MaxSteps,
		Budget: fit.NewBudget(learning, effort), Memory: opts.Memory, Alternatives: opts.Alternatives, Comprehensible: opts.Prefer == Comprehensible,
	}
	opts.Memory = cmp.Or(opts.Memory, DefaultMemory)
	defer watch(&work, opts, stop)()
	r, err := k.learn(scoring, t, opts, work)
	if err != nil {
		return nil, err
	}
	r.Model.inputs = t.Files()
	switch cause := context.Cause(learning); {
	case r.Status != Optimal && errors.Is(cause, errMemory):
		r.Warnings = append(r.Warnings, Message{Text: fmt.Sprintf(
			"stopped near the memory cap of %d MB; a higher --memory may find a better model", opts.Memory>>20)})
	case r.Status == None && errors.Is(cause, context.DeadlineExceeded):
		r.Warnings = append(r.Warnings, Message{Text: "the time ran out before anything was found; try a longer --timeout"})
	}
	return r, nil
}

// phases returns a context for learning and one for the scoring after it. With
// a deadline, a twentieth of the time on each side of it is kept for scoring.
// Without one, scoring outlasts ctx by a fixed grace.
func phases(ctx context.Context, deadline time.Time) (learning, scoring context.Context, release func()) {
	const grace, leastMargin = 2 * time.Second, 30 * time.Millisecond
	scoring, endScoring := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, endScoring) })
	if deadline.IsZero() {
		return ctx, scoring, func() { forget(); endScoring() }
	}
	margin := time.Until(deadline) / 20
	learning, endLearning := context.WithDeadline(ctx, deadline.Add(-min(margin, grace)))
	timer := time.AfterFunc(time.Until(deadline)+max(margin, leastMargin), endScoring)
	return learning, scoring, func() { forget(); timer.Stop(); endLearning(); endScoring() }
}
