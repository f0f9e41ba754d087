package rulelist

import (
	"math/rand/v2"
	"testing"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/table"
)

func TestArrangedKeepsClassesAndSavesTests(t *testing.T) {
	r, rows := rand.New(rand.NewPCG(1, 1)), &table.Table{Rows: 200}
	for _, name := range []string{"a", "b", "c", "d"} {
		c := &table.Column{Field: table.Field{Name: name, Kind: table.Number}}
		for range rows.Rows {
			c.Numbers = append(c.Numbers, float64(r.IntN(10)))
		}
		rows.Columns = append(rows.Columns, c)
	}
	run := func(l decision.List, row int, tests *int) string {
	rules:
		for _, rule := range l.Rules {
			for _, c := range rule.Conditions {
				if *tests++; !c.Test(rows.Column(c.Column))(row) {
					continue rules
				}
			}
			return rule.Class
		}
		return l.Default
	}
	var before, after int
	for range 50 {
		l := decision.List{Default: "no"}
		for range 4 {
			rule := decision.Rule{Class: []string{"yes", "maybe"}[r.IntN(2)]}
			for _, i := range r.Perm(4)[:3] {
				rule.Conditions = append(rule.Conditions, decision.Condition{Column: rows.Columns[i].Name, Op: decision.AtLeast, Value: float64(1 + r.IntN(8))})
			}
			l.Rules = append(l.Rules, rule)
		}
		light := arranged(l, rows)
		for row := range rows.Rows {
			if run(l, row, &before) != run(light, row, &after) {
				t.Fatalf("row %d changes class: %v became %v", row, l, light)
			}
		}
	}
	if after > before*9/10 {
		t.Errorf("%d tests became %d", before, after)
	}
}
