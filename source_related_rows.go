package educe

import (
	"context"
	"slices"

	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/warehouse"
)

// engineRows is how many rows the tables that a model reads may have before their database is given the work.
const engineRows = 300_000

// streamRelated is stream for a table that has others around it. It works out the derived columns of the schema.
func (r *rows) streamRelated(ctx context.Context, schema table.Schema, each func(*table.Sheet, *table.Table) error) ([]Message, error) {
	s, needs := r.related, relate.NeedsOf(relate.FeaturesOf(schema))
	plain := &rows{open: func() (*table.Reader, error) { return s.OpenTarget(ctx) }, styles: r.styles}
	if needs == nil {
		return plain.stream(ctx, schema, each)
	}
	if heavy, err := s.Heavy(ctx, needs, engineRows); err != nil {
		return nil, err
	} else if heavy {
		plain.open = func() (*table.Reader, error) { return s.OpenDerived(ctx, schema) }
		return plain.stream(ctx, schema, func(sheet *table.Sheet, typed *table.Table) error {
			own, n := *sheet, len(s.Target.Stored.Columns)
			own.Header, own.Names, own.Columns = own.Header[:n], own.Names[:n], own.Columns[:n]
			return each(&own, typed)
		})
	}
	data, warnings, err := s.Data(ctx, needs)
	if err != nil {
		return nil, err
	}
	joined, all := false, 0
	more, err := plain.stream(ctx, relate.Own(schema), func(sheet *table.Sheet, own *table.Table) error {
		target, _, err := needs[0].Read(sheet, r.styles)
		if err != nil {
			return err
		}
		joined, all = joined || relate.Joins(relate.FeaturesOf(schema), target, data), all+own.Rows
		return each(sheet, relate.Derive(schema, own, target, data))
	})
	if !joined && all > 0 {
		more = append(more, Message{Text: "no row has any related row; check that the related tables belong with this one, and spell the keys alike"})
	}
	return append(warnings, more...), err
}

// checkDerived refuses a lone table for a model that reads related ones, unless it has the derived columns ready made.
func checkDerived(schema table.Schema, reader *table.Reader) error {
	for _, f := range schema {
		if feature, ok := f.Derived.(*relate.Feature); ok && !slices.Contains(reader.Names, f.Name) {
			return related.Missing(relate.NeedsOf([]*relate.Feature{feature})[1])
		}
	}
	return nil
}

// testInEngine has a large database count the verdicts, and reports whether it did.
func (m tableRules) testInEngine(ctx context.Context, r *rows, target table.Field) (s Score, done bool, err error) {
	if r.related == nil || m.List == nil {
		return s, false, nil
	}
	if heavy, err := r.related.Heavy(ctx, relate.NeedsOf(relate.FeaturesOf(m.Schema)), engineRows); err != nil || !heavy {
		return s, false, err
	}
	tally, blank, err := warehouse.Count(ctx, r.related, m.Model, target)
	if err == nil {
		s = m.scoreOf(tally, true)
		s, err = s.ofRows(s.Examples+blank, target.Name, nil)
	}
	return s, true, err
}

// relatedFacts returns the function that appends the facts about the rows related to a batch, whose first row has a number.
func (r *rows) relatedFacts(ctx context.Context, schema table.Schema) (func(text []byte, batch *table.Sheet, first int) ([]byte, error), error) {
	features := relate.FeaturesOf(schema)
	needs := relate.NeedsOf(features)
	if needs == nil {
		return func(text []byte, _ *table.Sheet, _ int) ([]byte, error) { return text, nil }, nil
	} else if r.related == nil {
		return nil, related.Missing(needs[1])
	}
	data, _, err := r.related.Data(ctx, needs)
	return func(text []byte, batch *table.Sheet, first int) ([]byte, error) {
		target, _, err := needs[0].Read(batch, r.styles)
		if err != nil {
			return nil, err
		} else if first == 1 {
			text = append(text, ":- dynamic related/3, dated/2.\n:- discontiguous cell/3, related/3, dated/2.\n"...)
		}
		for fact := range relate.Facts(features, target, first, data) {
			text = append(append(text, fact.String()...), '\n')
		}
		return text, nil
	}, err
}
