package prove

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Relation is a table of ground rows. Goroutines may share it once the last row is added.
type Relation struct {
	arity   int
	count   int
	cells   []Value
	mu      sync.Mutex
	indexes atomic.Pointer[[]*Index]
}

// NewRelation returns a relation with no rows.
func NewRelation(arity int) *Relation { return &Relation{arity: arity} }

// Add appends a copy of row.
func (r *Relation) Add(row []Value) {
	if len(r.cells)+len(row) > cap(r.cells) {
		r.cells = slices.Grow(r.cells, max(len(row), len(r.cells)))
	}
	r.cells = append(r.cells, row...)
	r.count++
	if r.indexes.Load() != nil {
		r.indexes.Store(nil)
	}
}

// Arity returns the number of columns.
func (r *Relation) Arity() int { return r.arity }

// Len returns the number of rows, repeats included.
func (r *Relation) Len() int { return r.count }

// Row returns row i, which must not be changed.
func (r *Relation) Row(i int) []Value { return r.cells[i*r.arity : (i+1)*r.arity] }

// Index returns the index on the columns whose bits are set, built on first use.
func (r *Relation) Index(columns uint64) *Index {
	if ix := r.built(columns); ix != nil {
		return ix
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if ix := r.built(columns); ix != nil {
		return ix
	}
	all := []*Index{newIndex(r, columns)}
	if old := r.indexes.Load(); old != nil {
		all = append(all, *old...)
	}
	r.indexes.Store(&all)
	return all[0]
}

func (r *Relation) built(columns uint64) *Index {
	if all := r.indexes.Load(); all != nil {
		for _, ix := range *all {
			if ix.columns == columns {
				return ix
			}
		}
	}
	return nil
}
