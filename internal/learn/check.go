package learn

import (
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/task"
)

// check looks for mistakes in a task that a person wrote. One that educe made from a table has no examples file.
func check(t *task.Task) ([]diag.Message, error) {
	if t.ExamplesFile == "" {
		return nil, nil
	}
	return t.Check()
}

// suspicions says what may be wrong with the task, if r misses at least a quarter of its positives.
func suspicions(t *task.Task, r Result) []diag.Message {
	if t.ExamplesFile == "" || r.Method == "oneshot" && len(t.Background.Preds()) == 0 || 4*len(r.Train.Missed) < len(t.Pos) {
		return nil
	}
	return t.Suspicions()
}
