package educe

import (
	"context"
	"errors"
	"fmt"

	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/table"
)

// reference is rows that show what values are usual.
type reference struct {
	*table.Table
	// of says which rows they are, as in "all 500 rows of the reference".
	of       string
	warnings []Message
}

// referenceOf reads q's reference, or else the table of t, and keeps at most so many rows.
func referenceOf(ctx context.Context, m rowModel, t *Task, q Question, most int, seed uint64) (*reference, error) {
	type key struct {
		model rowModel
		from  *Task
		most  int
		seed  uint64
	}
	from, name := t, "this table"
	if t == nil {
		return nil, errors.New("this model is explained by its answers on a table; name one after the model")
	} else if q.Reference != nil {
		from, name = q.Reference, "the reference"
	}
	return remember(t, key{m, from, most, seed}, func() (*reference, error) {
		var sampler *attribution.Sampler
		warnings, err := from.batches(ctx, m, func(batch *table.Table) error {
			if sampler == nil {
				sampler = attribution.NewSampler(min(most, referenceCells/max(1, len(batch.Columns))), seed)
			}
			sampler.Add(batch)
			return nil
		})
		if err != nil {
			return nil, err
		} else if sampler.Seen == 0 {
			return nil, errors.New(name + " has no rows")
		}
		r := &reference{Table: sampler.Rows(), warnings: warnings, of: fmt.Sprintf("all %s of %s", english.Count(sampler.Seen, "row"), name)}
		if r.Rows < sampler.Seen {
			r.of = fmt.Sprintf("%d rows drawn from the %d of %s", r.Rows, sampler.Seen, name)
		}
		return r, nil
	})
}
