package attribution

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// Stack returns the rows of tables that have the same columns, one after another.
// Levels that the first lacks are matched by their keys.
func Stack(tables ...*table.Table) *table.Table {
	all := new(table.Table)
	for _, t := range tables {
		all.Rows += t.Rows
	}
	for i, first := range tables[0].Columns {
		c := &table.Column{Field: first.Field}
		c.Levels = slices.Clip(c.Levels)
		var codes map[string]int32 // made only if some table has other levels
		for _, t := range tables {
			next := t.Columns[i]
			if c.Numbers = append(c.Numbers, next.Numbers...); len(next.Levels) <= len(c.Levels) && slices.Equal(next.Levels, c.Levels[:len(next.Levels)]) {
				c.Codes = append(c.Codes, next.Codes...)
				continue
			}
			if codes == nil {
				codes = map[string]int32{}
				for code, level := range c.Levels {
					codes[c.Key(level)] = int32(code)
				}
			}
			appendRecoded(c, next, codes)
		}
		all.Columns = append(all.Columns, c)
	}
	return all
}

func appendRecoded(c, next *table.Column, codes map[string]int32) {
	for _, code := range next.Codes {
		if code != table.Missing {
			level, known := next.Levels[code], false
			if code, known = codes[c.Key(level)]; !known {
				code = int32(len(c.Levels))
				codes[c.Key(level)], c.Levels = code, append(c.Levels, level)
			}
		}
		c.Codes = append(c.Codes, code)
	}
}

// Sampler keeps a uniform sample of the rows that stream past, in their order: those with the least random keys.
type Sampler struct {
	// Seen counts the rows so far.
	Seen int

	size  int
	rng   *rand.Rand
	parts []*table.Table
	keys  []uint64
	// cutoff is the greatest key that can still be kept.
	cutoff uint64
}

// NewSampler keeps at most size rows.
func NewSampler(size int, seed uint64) *Sampler {
	return &Sampler{size: size, rng: rand.New(rand.NewPCG(seed, 1<<32)), cutoff: 1<<64 - 1}
}

// Add offers more rows.
func (s *Sampler) Add(rows *table.Table) {
	var kept []int32
	for row := range rows.Rows {
		if key := s.rng.Uint64(); key <= s.cutoff {
			kept, s.keys = append(kept, int32(row)), append(s.keys, key)
		}
	}
	s.Seen += rows.Rows
	if s.parts = append(s.parts, rows.Select(kept)); len(s.keys) > 2*s.size || len(s.parts) > 64+s.size/64 {
		s.Rows()
	}
}

// Rows returns the sample. Add must have been called.
func (s *Sampler) Rows() *table.Table {
	all := Stack(s.parts...)
	if len(s.keys) > s.size {
		s.cutoff = slices.SortedFunc(slices.Values(s.keys), cmp.Compare)[s.size-1]
		var kept []int32
		for row, key := range s.keys {
			if key <= s.cutoff {
				s.keys[len(kept)], kept = key, append(kept, int32(row))
			}
		}
		all, s.keys = all.Select(kept), s.keys[:len(kept)]
	}
	s.parts = []*table.Table{all}
	return all
}

// Sample returns at most size of the rows.
func Sample(rows *table.Table, size int, seed uint64) *table.Table {
	s := NewSampler(size, seed)
	s.Add(rows)
	return s.Rows()
}
