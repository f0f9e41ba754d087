package educe

import (
	"context"
	"errors"
	"fmt"

	"github.com/educe-ilp/educe/internal/explain/window"
)

// Window says of each concept in a model whether teaching it may help a person, and proposes an order of lessons.
type Window = window.Report

// WindowOptions steer Model.Window. The zero value is the default for each.
type WindowOptions struct {
	// Capacity is the most clauses that the people to be taught can take in at once. The default is 4.
	Capacity int
	// Baseline solves the task from primitives alone. Left nil, such a program is learned.
	Baseline *Model
	// Primitives names those that a learned baseline may use. Left nil, it uses as few as will do.
	Primitives []string
}

// Window applies the cognitive window to m. Load t with WithBias, so that a baseline can be learned.
// The rules of a table are judged by their number alone. Of the options it uses Threads and MaxSteps.
func (m *Model) Window(ctx context.Context, t *Task, w WindowOptions, opts Options) (*Window, error) {
	opts = opts.withDefaults()
	how := window.Options{Capacity: max(w.Capacity, 0), Primitives: w.Primitives, MaxSteps: opts.MaxSteps, Threads: opts.Threads}
	p, isProgram := m.model.(program)
	rules, isList := listOf(m.model)
	switch {
	case w.Baseline != nil && w.Primitives != nil:
		return nil, errors.New("give a --baseline, or the --primitives to learn one from, and not both")
	case isList && w.Baseline == nil && w.Primitives == nil:
		return window.AssessList(rules.Model, how), nil
	case !isProgram:
		return nil, fmt.Errorf("the window is for a Prolog program, or, with no baseline, for the rule list of a table; this model is of kind %s", m.Kind())
	case t == nil || !t.isProlog():
		return nil, errNotProlog
	}
	if w.Baseline != nil {
		baseline, ok := w.Baseline.model.(program)
		if !ok {
			return nil, errors.New("the baseline must be a Prolog program")
		}
		how.Baseline = &baseline.Program
	}
	known, err := t.task.Perceived(p.Program)
	if err != nil {
		return nil, err
	}
	return window.Assess(ctx, p.Program, known, how)
}
