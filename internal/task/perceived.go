package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/perceive"
)

// Perceived returns t as p sees it: if p has a network, with what that makes of each percept among the uncertain facts.
func (t *Task) Perceived(p logic.Program) (*Task, error) {
	shows := logic.Pred{Name: perceive.Shows, Arity: 2}
	reader, err := perceive.ReaderOf(p)
	if reader == nil {
		return t, err
	} else if t.Percepts == nil {
		return nil, errors.New("this model reads images or vectors; name them with --images")
	} else if t.Background.Defines(shows) {
		return nil, fmt.Errorf("%s is how rules see an image or a vector; rename the task's own", shows)
	}
	choices := 0
	for _, f := range t.Uncertain {
		choices = max(choices, f.Choice+1)
	}
	facts, err := reader.Facts(t.Percepts, t.Background.Values, choices)
	seen := *t
	seen.Background = t.Background.With(logic.Program{})
	likely := seen.Background.Declare(shows, diag.Place{})
	for _, f := range facts {
		if _, args := t.Background.Split(f.Atom); chance.Likely(f.Probability()) {
			seen.Background.AddFact(likely, args)
		}
	}
	seen.Uncertain = slices.Concat(t.Uncertain, facts)
	return &seen, err
}
