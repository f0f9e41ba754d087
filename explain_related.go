package educe

import (
	"context"

	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

// joined is a target table in memory, with what a model reads of the tables around it.
type joined struct {
	target *relate.Rows
	data   relate.Data
}

// evidenceOf describes, for each derived column, the related rows behind its value in a row, counted from 1.
// It gives none for a server, whose rows come in no fixed order, or for a database too large to hold.
func (m tableRules) evidenceOf(ctx context.Context, t *Task, number int) (map[string][]string, error) {
	s, schema := t.rows.related, m.Needs()
	needs := relate.NeedsOf(relate.FeaturesOf(schema))
	if s == nil || needs == nil || len(s.Files) == 0 {
		return nil, nil
	}
	type key struct{ model tableRules }
	j, err := remember(t, key{m}, func() (j joined, err error) {
		if heavy, err := s.Heavy(ctx, needs, engineRows); heavy || err != nil {
			return j, err
		}
		var reader *table.Reader
		if j.data, _, err = s.Data(ctx, needs); err != nil {
			return j, err
		} else if reader, err = s.OpenTarget(ctx); err != nil {
			return j, err
		}
		defer reader.Close()
		sheet, err := reader.All()
		if err == nil {
			j.target, _, err = needs[0].Read(sheet, t.rows.styles)
		}
		return j, err
	})
	if err != nil || j.target == nil || number > j.target.Sheet.Rows() {
		return nil, err
	}
	evidence := map[string][]string{}
	for _, f := range schema {
		if feature, ok := f.Derived.(*relate.Feature); ok {
			evidence[f.Name] = feature.Evidence(j.target, number-1, j.data, s.DB == nil)
		}
	}
	return evidence, nil
}
