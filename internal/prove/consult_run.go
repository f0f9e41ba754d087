package prove

import (
	"context"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

func (l *Loader) run(_ context.Context, goal logic.Term, at diag.Place) error {
	l.Warn(at, "ignoring the directive %.60s", logic.Format(goal))
	return nil
}

func (l *Loader) holds(_ context.Context, goal logic.Term, at diag.Place) bool {
	l.Warn(at, "taking %.60s as false", logic.Format(goal))
	return false
}
