package warehouse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/database"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/table"
)

// draw is one pass over the target table. It takes each row with a chance that depends on its cell under a list.
type draw struct {
	list   decision.List
	schema table.Schema
	chance map[cell]float64
	// The rows that it took are from start up to end, among the target rows that are held.
	start, end int
}

// held is the rows that have been fetched from one table.
type held struct {
	*related.Table
	rows [][]string
	// fetched has, by the index of a column, the keys whose rows are all here. It is nil for a table that is here whole.
	fetched map[int]map[string]bool
}

// sample is the rows that are learned from. A target row that two draws take is held twice.
type sample struct {
	*related.Source
	draws  []draw
	tables map[string]*held
	bytes  int
	seed   uint64
}

func newSample(s *related.Source, seed uint64) *sample {
	all := &sample{Source: s, seed: seed, tables: map[string]*held{s.Target.Name: {Table: s.Target}}}
	for _, t := range s.Reached {
		h := &held{Table: t}
		for row := 0; t.Whole() && row < t.Rows; row++ {
			h.rows = append(h.rows, t.Sheet.Row(nil, row))
		}
		if all.tables[t.Name] = h; !t.Whole() {
			h.fetched = map[int]map[string]bool{}
		}
	}
	return all
}

func (s *sample) keep(h *held, row []string) error {
	for _, cell := range row {
		s.bytes += cellBytes + len(cell)
	}
	if h.rows = append(h.rows, row); s.bytes > maxSampleBytes {
		return fmt.Errorf("the sample outgrew %d MB at the table %q; give a smaller --sample, or leave the table out with --ignore", maxSampleBytes>>20, h.Name)
	}
	return nil
}

// take makes a draw, fetches the rows that are related to it, and puts all that is held in the sheets of the source.
func (s *sample) take(ctx context.Context, d draw) error {
	q, key := s.Query(ctx), ""
	limit := q.Case(d.list, d.schema, func(rule int) string {
		var whens []string
		for at, chance := range d.chance {
			if at.rule == rule {
				whens = append(whens, fmt.Sprintf(" WHEN %s THEN %d", s.DB.Text(at.class), int64(math.Ceil(chance*database.Lots))))
			}
		}
		if slices.Sort(whens); whens == nil {
			return "0"
		}
		return "CASE " + q.Text(s.Column) + strings.Join(whens, "") + " ELSE 0 END"
	})
	if s.Identifier != "" {
		key = q.Text(s.Identifier)
	}
	sql, err := q.Select(s.Target.Stored.Items()...)
	if err != nil {
		return err
	}
	sql += "\nWHERE " + s.DB.Lot(key, uint32(s.seed)*maxRounds+uint32(len(s.draws))) + " < " + limit
	target := s.tables[s.Target.Name]
	d.start = len(target.rows)
	if err := s.DB.Each(ctx, sql, func(row []string) error { return s.keep(target, row) }); err != nil {
		return err
	}
	d.end = len(target.rows)
	slices.SortFunc(target.rows[d.start:], slices.Compare) // an engine's workers answer in any order
	s.draws = append(s.draws, d)
	if err := s.follow(ctx, nil, target, target.rows[d.start:]); err != nil {
		return err
	}
	for _, h := range s.tables {
		if h.fetched != nil || h == target {
			if h.Sheet, err = table.FromRows(h.Name+" (a sample)", h.Sheet.Header, h.rows).All(); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow fetches the rows that lie further along any path, from some rows at the end of prefix.
func (s *sample) follow(ctx context.Context, prefix []*relate.Link, from *held, rows [][]string) error {
	for _, path := range s.Paths {
		if len(path) != len(prefix)+1 || !slices.Equal(path[:len(prefix)], prefix) {
			continue
		}
		link := path[len(prefix)]
		to := s.tables[link.To]
		// Of a composite key, the column that varies most narrows the rows enough.
		var keys map[string]bool
		column := 0
		for k, name := range link.FromColumns {
			own, i := map[string]bool{}, slices.Index(from.Sheet.Names, name)
			for _, row := range rows {
				own[relate.Key(row[i])] = true
			}
			if delete(own, ""); len(own) > len(keys) {
				keys, column = own, slices.Index(to.Sheet.Names, link.ToColumns[k])
			}
		}
		if err := s.fetch(ctx, to, column, keys); err != nil {
			return err
		}
		reached := slices.DeleteFunc(slices.Clone(to.rows), func(row []string) bool { return !keys[relate.Key(row[column])] })
		if err := s.follow(ctx, path, to, reached); err != nil {
			return err
		}
	}
	return nil
}

// fetch adds the rows that have these keys in a column, unless they are held already.
func (s *sample) fetch(ctx context.Context, h *held, column int, keys map[string]bool) error {
	var wanted []string
	for key := range keys {
		if h.fetched != nil && !h.fetched[column][key] {
			wanted = append(wanted, key)
		}
	}
	if slices.Sort(wanted); wanted == nil {
		return nil
	}
	before := len(h.rows)
	err := h.Stored.Fetch(ctx, h.Stored.Columns[column].Name, wanted, func(row []string) error {
		for other, fetched := range h.fetched {
			if fetched[relate.Key(row[other])] {
				return nil
			}
		}
		return s.keep(h, row)
	})
	slices.SortFunc(h.rows[before:], slices.Compare)
	if h.fetched[column] == nil {
		h.fetched[column] = map[string]bool{}
	}
	for _, key := range wanted {
		h.fetched[column][key] = true
	}
	return err
}

// fire returns the rule of a list that decides each target row that is held.
func (s *sample) fire(l decision.List, schema table.Schema) ([]int32, error) {
	used := slices.DeleteFunc(slices.Clone(schema), func(f table.Field) bool { return !slices.Contains(l.Columns(), f.Name) })
	own, _, err := relate.Own(used).Read(s.Target.Sheet, table.Styles{})
	if err != nil {
		return nil, err
	}
	data := relate.Data{}
	for _, n := range relate.NeedsOf(relate.FeaturesOf(used)) {
		if data[n.Table], _, err = n.Read(s.tables[n.Table].Sheet, table.Styles{}); err != nil {
			return nil, err
		}
	}
	return l.Fire(relate.Derive(used, own, data[s.Target.Name], data)), nil
}

// weights returns how many rows each example stands for, by the chances that the draws had to take it.
// They are scaled so that a typical error of the last list counts once: being drawn often must not pass for evidence.
func (s *sample) weights(origin []int32, target *table.Column) ([]float64, error) {
	chances, column := make([]float64, len(origin)), slices.Index(s.Target.Sheet.Names, s.Column)
	var ofErrors []float64
	for i, d := range s.draws {
		fired, err := s.fire(d.list, d.schema)
		if err != nil {
			return nil, err
		}
		chance := map[cell]float64{}
		for at, p := range d.chance {
			chance[cell{at.rule, target.Key(at.class)}] = p
		}
		strays := 0 // rows that this draw took, but should not have
		for example, row := range origin {
			at := cell{int(fired[row]), target.Key(s.Target.Sheet.Columns[column].At(int(row)))}
			if chances[example] += chance[at]; i == len(s.draws)-1 && at.class != target.Key(d.list.Class(at.rule)) {
				ofErrors = append(ofErrors, chances[example])
			}
			if d.start <= int(row) && int(row) < d.end && chance[at] == 0 {
				strays++
			}
		}
		if 10*strays > d.end-d.start { // a few are to be expected if the data changes meanwhile
			return nil, errors.New("the engine and educe disagree on which rule fits many rows; store the dates and numbers that the rules read in columns of those types")
		}
	}
	if ofErrors == nil {
		ofErrors = slices.Clone(chances)
	}
	slices.Sort(ofErrors)
	for example, chance := range chances {
		if chance > 0 { // else the row changed while it was being read
			chances[example] = ofErrors[len(ofErrors)/2] / chance
		}
	}
	return chances, nil
}
