package educe_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/database"
	"github.com/educe-ilp/educe/internal/database/scratch"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// unusualDates are layouts that plain SQL does not read.
var unusualDates = []string{"2 January 2006 15:04:05", "Mon, Jan 2, 2006 3:04:05 PM", "02-Jan-06 15:04:05", "2006-1-2 3:04:05pm", "02.01.06 15:04:05", "2006-01-02 15:04:05 -0700", "2006 Jan 2"}

// learned returns a column as learning would read these cells, given the kind and style of f.
func learned(t *testing.T, f table.Field, cells ...string) *table.Column {
	t.Helper()
	var rows [][]string
	for _, cell := range cells {
		rows = append(rows, []string{cell, "filler"})
	}
	sheet, err := table.FromRows("cells", []string{f.Name, "other"}, rows).All()
	check(t, err)
	styles := table.Styles{Decimal: table.Point, Dates: table.DayFirst}
	if f.Style == table.Comma || f.Style == table.MonthFirst {
		styles = table.Styles{Decimal: table.Comma, Dates: table.MonthFirst}
	}
	read, _, err := sheet.Infer(table.Typing{Styles: styles, Kinds: map[int]table.Kind{0: f.Kind}})
	check(t, err)
	return read.Columns[0]
}

// TestSQLReadsEachSpelling learns a column from each cell, as it is and with a slip of the hand, and
// has the engines read it. They must come to educe's value, unless the export is refused.
func TestSQLReadsEachSpelling(t *testing.T) {
	dates := strings.Split("2024-03-21|2024/03/21 13:30|21/3/2024|3/21/2024|3.4.2024|03-04-2024 01:02:03|20240321|2024-03|2024-02-30|2023-02-29|2000-02-29|0000-00-00|1.2.10|"+
		"3/4/68|3/4/69|45372|45372.5625|45372.25|9999|March 3rd, 2024|1st Sept 2024|21MAR2024|Thursday 21 march 24|2024-03-21 12:00 AM|2024-03-21 12:30 p|3/4/2024 12:05\u202fPM|"+
		"2024-03-21T24:00|2024-12-31 23:59:60|2024-03-21 10:00:01.9999|2024-03-21 10:00:01.999|2024-03-21 10:00:01.99999999|21/3/2024 10:00:01.9999+00|2024-03-21T01:00:00+05:30|2024-03-21 01:00-03|2024-03-21 01:00 UTC|2024-03-21 01:00 CET|\t2024-03-21\u00a0|soon", "|")
	for _, layout := range unusualDates {
		dates = append(dates, time.Date(1987, 11, 5, 17, 4, 9, 0, time.UTC).Format(layout))
	}
	numbers := strings.Split("12|-1,234|1.234|(12)|($1,200)|$ (7)|12-|−12|- 12|1 234|1\u00a0234|1'234|1,234 kg|12KG|€5|-$5|12%|12.|1e3|inf|-Infinity|\u00a012|-|none|12 or so", "|")
	words := strings.Split("e\u0301te\u0301|éTÉ|ÉtÉ|Straße|ΟΔΟΣ|ｗｉｄｅ|a\u00a0b|a      b|a\tb|zero\u200bwidth|\u00a0|N/A.|7.00|'=sum|Yes\u00a0|m²", "|")
	for d, slips := range map[sqltext.Dialect]int{sqltext.SQLite: 5, sqltext.Postgres: 0, sqltext.Trino: 0} { // a server is slow to ask
		t.Run(string(d), func(t *testing.T) {
			db, r := scratch.For(t, d), rand.New(rand.NewPCG(1, 2))
			check(t, db.Exec("CREATE TABLE unused (x integer)")) // SQLite has no file until then
			engine, err := database.Open(db.Address)
			check(t, err)
			try := func(f table.Field, cells ...string) (refusal error) {
				c, cell := learned(t, f, cells...), cells[len(cells)-1]
				test := decision.Condition{Column: f.Name, Op: decision.Missing}
				if row := len(cells) - 1; !c.IsMissing(row) && f.Kind.Ordered() {
					test.Op, test.Value = decision.Equal, c.Numbers[row]
				} else if !c.IsMissing(row) {
					test.Op, test.Levels = decision.In, []string{c.Text(row)}
				}
				q := d.NewQuery(sqltext.Table{From: "(SELECT " + d.AsText(d.Text(cell)) + " AS x)"}, nil)
				list := decision.List{Rules: []decision.Rule{{Conditions: []decision.Condition{test}}}}
				sql, err := q.Select(q.Case(list, table.Schema{c.Field}, func(rule int) string { return fmt.Sprint(rule) }))
				if err != nil {
					return err
				}
				check(t, engine.Each(t.Context(), sql, func(row []string) error {
					if row[0] != "0" {
						t.Errorf("SQL does not read %q as %q, in %+v", cell, c.Text(len(cells)-1), c.Field)
					}
					return nil
				}))
				return nil
			}
			for _, set := range []struct {
				kind  table.Kind
				style table.Style
				cells []string
			}{
				{table.Date, table.DayFirst, dates}, {table.Date, table.MonthFirst, dates}, {table.Number, table.Point, numbers}, {table.Number, table.Comma, numbers},
				{table.Category, "", words}, {table.Exact, "", words},
			} {
				f := table.Field{Name: "x", Kind: set.kind, Style: set.style}
				if d == sqltext.Trino && (f.Style == table.MonthFirst || f.Style == table.Comma || f.Kind == table.Exact) {
					continue
				}
				for _, cell := range set.cells {
					if err := try(f, cell); err != nil && (d != sqltext.Trino || f.Kind != table.Date) {
						t.Error(err)
					}
					if !f.Kind.Ordered() {
						check(t, try(f, table.Fold(cell), table.Fold(cell), cell))
						continue
					}
					for range slips {
						slip := []rune(cell)
						slip[r.IntN(len(slip))] = pick(r, []rune("001239 -/.,:Ta(")...)
						if err := try(f, string(slip)); err != nil && f.Kind == table.Date {
							t.Error(err)
						}
					}
				}
			}
		})
	}
}

// TestSQLKeepsSpellingsOrRefuses goes from a file, through a saved model, to the export.
func TestSQLKeepsSpellingsOrRefuses(t *testing.T) {
	export := func(dialect string, cell func(i int) string) (string, error) {
		text := "x,y\n"
		for i := range 60 {
			text += fmt.Sprintf("%q,%v\n", cell(i*7%20+1), i*7%20 < 10)
		}
		path := filepath.Join(t.TempDir(), "rows.csv")
		check(t, os.WriteFile(path, []byte(text), 0o666))
		task, err := educe.Load(t.Context(), path, educe.LoadOptions{Target: "y"})
		check(t, err)
		result, err := educe.Learn(t.Context(), task, educe.Options{})
		check(t, err)
		check(t, result.Model.Save(path+".pl"))
		m, err := educe.Open(path + ".pl")
		check(t, err)
		return m.SQL(t.Context(), educe.SQLOptions{Dialect: dialect, Table: "rows"})
	}
	for _, c := range []struct{ dialect, format, last, has, lacks string }{
		{"sqlite", "2024-03-%02d", "2024-03-20", "datetime(", "january"},
		{"postgres", "%d March 2024", "20 March 2024", "january", "would not read"},
		{"trino", "%d March 2024", "20 March 2024", `the column "x" has cells such as "1 March 2024"`, "SELECT"},
		{"trino", "(%d)", "(20)", "'(', '-'", "would not read"},
		{"sqlite", "%d.5", "20.5", "AS real", "'('"},
		{"postgres", "%d.5", "20,5", `the column "x" has cells such as "20,5"`, "SELECT"},
	} {
		got, err := export(c.dialect, func(i int) string {
			if i == 20 {
				return c.last
			}
			return fmt.Sprintf(c.format, i)
		})
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%s, %s: want %q and no %q in\n%s", c.dialect, c.last, c.has, c.lacks, got)
		}
	}
}
