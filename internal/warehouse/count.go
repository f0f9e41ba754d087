package warehouse

import (
	"context"
	"fmt"
	"strconv"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/source/related"
	"github.com/educe-ilp/educe/internal/source/tabular"
	"github.com/educe-ilp/educe/internal/table"
)

// cell is the rows that one rule decides and that spell their class in one way.
type cell struct {
	rule  int
	class string
}

// census counts the rows of each cell that has a class.
type census struct {
	cells []cell
	rows  map[cell]int
	blank int // rows with no class
}

// countCells has the engine run a list on every row.
func countCells(ctx context.Context, s *related.Source, l decision.List, schema table.Schema, target table.Field) (census, error) {
	c := census{rows: map[cell]int{}}
	q := s.Query(ctx)
	sql, err := q.Select(q.Case(l, schema, strconv.Itoa), q.Text(target.Name), "count(*)")
	if err != nil {
		return c, err
	}
	spellings := map[string]bool{}
	err = s.DB.Each(ctx, sql+"\nGROUP BY 1, 2\nORDER BY 1, 2", func(row []string) error {
		rule, _ := strconv.Atoi(row[0])
		n, err := strconv.Atoi(row[2])
		if spellings[row[1]] = true; len(spellings) > 2*tabular.MaxClasses {
			return fmt.Errorf("%q has more than %d different values, too many to be classes", target.Name, tabular.MaxClasses)
		} else if target.IsMissing(row[1]) {
			c.blank += n
		} else {
			c.cells, c.rows[cell{rule, row[1]}] = append(c.cells, cell{rule, row[1]}), n
		}
		return err
	})
	return c, err
}

// byClass pools the cells that spell one class, under its key.
func (c census) byClass(target table.Field) map[cell]int {
	sizes := map[cell]int{}
	for at, n := range c.rows {
		sizes[cell{at.rule, target.Key(at.class)}] += n
	}
	return sizes
}

func (c census) tally(l decision.List, target table.Field) *decision.Tally {
	tally := decision.NewTally(target)
	for _, at := range c.cells {
		tally.Count(decision.Verdict{Class: l.Class(at.rule), Rule: at.rule}, at.class, c.rows[at])
	}
	return tally
}

// Count scores a model that is a list on every row of a database's target table, in the engine.
// It also returns how many rows have no class.
func Count(ctx context.Context, s *related.Source, m *decision.Model, target table.Field) (*decision.Tally, int, error) {
	c, err := countCells(ctx, s, *m.List, m.Schema, target)
	return c.tally(*m.List, target), c.blank, err
}
