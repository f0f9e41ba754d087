package contrast

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/table"
)

// grid5 returns every row of three whole numbers from 0 to 4 and a category of three levels.
func grid5() *table.Table {
	t := &table.Table{Rows: 375}
	for _, name := range []string{"a", "b", "c"} {
		t.Columns = append(t.Columns, &table.Column{Field: table.Field{Name: name, Kind: table.Number}})
	}
	t.Columns = append(t.Columns, &table.Column{Field: table.Field{Name: "d", Kind: table.Category, Levels: []string{"x", "y", "z"}}})
	for row := range t.Rows {
		for i, step := range []int{1, 5, 25} {
			t.Columns[i].Numbers = append(t.Columns[i].Numbers, float64(row/step%5))
		}
		t.Columns[3].Codes = append(t.Columns[3].Codes, int32(row/125))
	}
	return t
}

func modelOf(l decision.List, knowsCuts bool) Model {
	m := Model{Target: "t", Classify: func(_ context.Context, rows *table.Table) (classes []string, _ error) {
		for _, v := range l.Predict(rows) {
			classes = append(classes, v.Class)
		}
		return classes, nil
	}}
	if knowsCuts {
		m.Cuts = func(string) []float64 { return []float64{1, 2, 3} }
	}
	return m
}

func TestChangeAltersTheAnswerAndIsSmallest(t *testing.T) {
	all, sizes := grid5(), map[int]int{}
	for seed := range uint64(400) {
		r, l := rand.New(rand.NewPCG(seed, 0)), decision.List{Default: "no"}
		for range 1 + r.IntN(3) {
			rule := decision.Rule{Class: []string{"yes", "maybe"}[r.IntN(2)]}
			for _, i := range r.Perm(4)[:2+r.IntN(3)] {
				c := decision.Condition{Column: all.Columns[i].Name, Op: decision.Op(r.IntN(6)), Value: float64(1 + r.IntN(3))}
				if i == 3 {
					c.Op, c.Levels = decision.In, []string{all.Columns[3].Levels[r.IntN(3)]}
				}
				rule.Conditions = append(rule.Conditions, c)
			}
			l.Rules = append(l.Rules, rule)
		}
		verdicts, row := l.Predict(all), r.IntN(all.Rows)
		opts := Options{Fixed: []string{"a", "d"}[:r.IntN(3)]}
		if verdicts[row].Class != "yes" && r.IntN(2) == 0 {
			opts.Class = "yes"
		}
		e, err := Row(t.Context(), modelOf(l, seed%2 == 0), explain.Case{Row: all.Select([]int32{int32(row)}), Number: 1, Reference: all}, opts)
		if err != nil {
			t.Fatal(err)
		}
		fewest, confirmed := 0, false
		for other, v := range verdicts {
			var changes []explain.Change
			for _, c := range all.Columns {
				if c.Text(other) != c.Text(row) {
					changes = append(changes, explain.Change{Column: c.Name, From: c.Text(row), To: c.Text(other)})
				}
			}
			if v.Class == verdicts[row].Class || opts.Class != "" && v.Class != opts.Class ||
				slices.ContainsFunc(changes, func(c explain.Change) bool { return slices.Contains(opts.Fixed, c.Column) }) {
				continue
			}
			if fewest == 0 || len(changes) < fewest {
				fewest = len(changes)
			}
			confirmed = confirmed || e.Foil != nil && slices.Equal(changes, e.Foil.Changes) && v.Class == e.Foil.Answer
		}
		if sizes[fewest]++; e.Quality.Size != fewest || confirmed != (fewest > 0) {
			t.Fatalf("seed %d: %d changes will do, and it says: %s", seed, fewest, e)
		}
	}
	if sizes[0] == 0 || sizes[2] == 0 || sizes[3] == 0 {
		t.Errorf("the cases are too easy: %v", sizes)
	}
}

func TestManyChangesInAWideTable(t *testing.T) {
	const columns, needed = 40, 6
	r, rows, rule := rand.New(rand.NewPCG(1, 1)), &table.Table{Rows: 500}, decision.Rule{Class: "yes"}
	for i := range columns {
		c := &table.Column{Field: table.Field{Name: "c" + strconv.Itoa(i), Kind: table.Number}, Numbers: make([]float64, rows.Rows)}
		for row := 1; row < rows.Rows; row++ {
			c.Numbers[row] = float64(r.IntN(100))
		}
		if rows.Columns = append(rows.Columns, c); i < needed {
			rule.Conditions = append(rule.Conditions, decision.Condition{Column: c.Name, Op: decision.AtLeast, Value: 40})
		}
	}
	e, err := Row(t.Context(), modelOf(decision.List{Rules: []decision.Rule{rule}, Default: "no"}, false), explain.Case{Row: rows.Select([]int32{0}), Number: 1, Reference: rows}, Options{})
	if err != nil || e.Foil == nil || len(e.Foil.Changes) != needed {
		t.Fatal(e, err)
	}
	for i, change := range e.Foil.Changes {
		if want := (explain.Change{Column: fmt.Sprint("c", i), From: "0", To: "40"}); change != want {
			t.Errorf("got %v, want %v", change, want)
		}
	}
}
