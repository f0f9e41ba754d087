package picker

import (
	"context"
	"sync"

	"github.com/educe-ilp/educe/internal/explain"
)

// recentRows is the most rows whose explanations are kept. When there are more, all are dropped.
const recentRows = 64

// recent spares a row from being explained again, as when the goal changes or the row was foreseen.
type recent struct {
	mutex sync.Mutex
	rows  map[int]func() ([]*explain.Explanation, error)
}

// explanations waits if the row is already being explained. The work outlives ctx, since others may wait on it.
func (r *recent) explanations(ctx context.Context, cases Cases, row int) ([]*explain.Explanation, error) {
	r.mutex.Lock()
	once := r.rows[row]
	if once == nil {
		if len(r.rows)%recentRows == 0 {
			r.rows = map[int]func() ([]*explain.Explanation, error){}
		}
		once = sync.OnceValues(func() ([]*explain.Explanation, error) { return cases.Explanations(context.WithoutCancel(ctx), row) })
		r.rows[row] = once
	}
	r.mutex.Unlock()
	return once()
}
