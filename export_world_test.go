package educe_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/educe-ilp/educe/internal/database/scratch"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// world is three random tables with awkward names and many blanks, for which random rules are made.
// In a typed world each column has its own type in a database. In the other all are text, spelled in many ways.
// An unusual world adds the spellings that SQL reads only where a model has noted them.
type world struct {
	*rand.Rand
	typed, unusual bool
	tables         []*worldTable
	layout         *relate.Layout
}

type worldTable struct {
	name    string
	columns []worldColumn
	rows    [][]string
}

type worldColumn struct {
	table.Field
	sqlType string
	key     bool
	cell    func() string
}

const (
	ordersTable, linesTable, partsTable = `order "s"`, "select", "it's; drop -- é"
	firstDay                            = 19800
)

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func newWorld(t *testing.T, seed uint64, typed, unusual bool) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), typed: typed, unusual: unusual}
	w.tables = []*worldTable{
		w.table(ordersTable, 60, w.key("Order Id", 25), w.key("shop", 2), w.key("main part", 12), w.date("as of", ""), w.number("Total (€)", "", ""),
			w.category(`say "hi"`), w.truth("2nd visit?"), w.number("prix", table.Comma, "€"), w.date("from", table.MonthFirst), w.exact("case")),
		w.table(linesTable, 150, w.key("order", 28), w.key("shop", 2), w.key("k1", 12), w.date("when", table.DayFirst), w.number("qty", "", ""), w.category(`a\b'c`), w.whole("t")),
		w.table(partsTable, 14, w.key("k1", 10), w.category("Größe"), w.number("v", "", "%"), w.truth("group")),
	}
	for _, tab := range w.tables {
		for i, c := range tab.columns {
			if unusual && !c.key {
				var cells []string
				for _, row := range tab.rows {
					cells = append(cells, row[i])
				}
				tab.columns[i].Spellings = learned(t, c.Field, cells...).Spellings
			}
		}
	}
	link := func(name, from, to string, many bool, columns ...string) *relate.Link {
		return &relate.Link{Name: name, From: from, To: to, FromColumns: columns[:len(columns)/2], ToColumns: columns[len(columns)/2:], Many: many}
	}
	w.layout = &relate.Layout{
		Target: ordersTable, AsOf: w.tables[0].schema().Field("as of"),
		Tables: []*relate.Table{{Name: linesTable, Schema: w.tables[1].schema(), Dated: w.tables[1].schema().Field("when")}, {Name: partsTable, Schema: w.tables[2].schema()}},
		Links: []*relate.Link{
			link("lines", ordersTable, linesTable, true, "Order Id", "order"),
			link("lines here", ordersTable, linesTable, true, "Order Id", "shop", "order", "shop"),
			link("main", ordersTable, partsTable, false, "main part", "k1"),
			link("part", linesTable, partsTable, false, "k1", "k1"),
		},
	}
	return w
}

func (w *world) table(name string, rows int, columns ...worldColumn) *worldTable {
	t := &worldTable{name: name, columns: append([]worldColumn{{Field: table.Field{Name: "n"}, sqlType: "integer", key: true}}, columns...)}
	for n := range rows {
		row := []string{strconv.Itoa(n)}
		for _, c := range columns {
			switch {
			case w.IntN(7) > 0:
				row = append(row, c.cell())
			case w.typed || c.key:
				row = append(row, "")
			default:
				row = append(row, pick(w.Rand, "", "", " ", "NA", "?", "null"))
			}
		}
		t.rows = append(t.rows, row)
	}
	return t
}

func (t *worldTable) schema() (schema table.Schema) {
	for _, c := range t.columns {
		if !c.key {
			schema = append(schema, c.Field)
		}
	}
	return schema
}

// spell returns the first spelling in a typed world, and else any.
func (w *world) spell(spellings ...string) string {
	if w.typed {
		return spellings[0]
	}
	return pick(w.Rand, spellings...)
}

func (w *world) key(name string, values int) worldColumn {
	return worldColumn{table.Field{Name: name}, "integer", true, func() string {
		key := strconv.Itoa(w.IntN(values))
		return w.spell(key, key, key+".0", " "+key)
	}}
}

func (w *world) whole(name string) worldColumn {
	return worldColumn{table.Field{Name: name, Kind: table.Number}, "integer", false, func() string { return strconv.Itoa(w.IntN(9) - 2) }}
}

func (w *world) tenths() float64 { return float64(w.IntN(16)-4) / 10 * pick(w.Rand, 1.0, 1, 1, 10000) }

func (w *world) number(name string, style table.Style, unit string) worldColumn {
	return worldColumn{table.Field{Name: name, Kind: table.Number, Style: style, Unit: unit}, "double precision", false, func() string {
		plain := table.FormatNumber(w.tenths())
		group, written := ",", plain
		if style == table.Comma {
			group, written = ".", strings.Replace(plain, ".", ",", 1)
		}
		if whole, ok := strings.CutSuffix(written, "000"); ok && !strings.ContainsAny(whole, ",.") && w.IntN(2) == 0 {
			written = whole + group + "000"
		}
		if w.typed {
			return plain
		}
		if size, negative := strings.CutPrefix(written, "-"); w.unusual && negative {
			written = w.spell("("+size+")", size+"-", "−"+size)
			return w.spell(written, "\u00a0"+written)
		}
		return w.spell(written, " "+written+" ", written+unit, written+" "+unit)
	}}
}

func (w *world) moment() float64 {
	return float64((firstDay+w.IntN(20))*table.Day + pick(w.Rand, 0, 0, 3600*13+61))
}

func (w *world) date(name string, style table.Style) worldColumn {
	return worldColumn{table.Field{Name: name, Kind: table.Date, Style: style}, "timestamp", false, func() string {
		seconds := w.moment()
		t, plain := time.Unix(int64(seconds), 0).UTC(), table.FormatDate(seconds)
		if w.unusual && w.IntN(2) == 0 {
			return w.spell(t.Format(pick(w.Rand, unusualDates...)), t.Format(pick(w.Rand, unusualDates...)), fmt.Sprintf("%.6f", seconds/table.Day+25569))
		}
		local := map[table.Style]string{"": "02.01.2006", table.DayFirst: "2/1/2006", table.MonthFirst: "01/02/2006"}[style]
		return w.spell(t.Format(time.DateTime), plain, t.Format(local)+plain[10:], t.Format(time.RFC3339), t.In(time.FixedZone("", -7200)).Format(time.RFC3339),
			t.Format(time.DateTime)+".25", t.Format("2006/01/02")+plain[10:], t.Format("20060102"))
	}}
}

func (w *world) category(name string) worldColumn {
	levels := []string{"North", "o'neil", "two words", `back\slash`, "Été", "7", "100%_", `"; --`}
	return worldColumn{table.Field{Name: name, Kind: table.Category, Levels: levels}, "varchar(40)", false, func() string {
		level := pick(w.Rand, append(levels[:len(levels):len(levels)], "unseen")...)
		if w.unusual && w.IntN(2) == 0 {
			return strings.NewReplacer("Été", w.spell("E\u0301te\u0301", "étÉ"), " ", "\u00a0", "7", "7.00").Replace(level)
		}
		return pick(w.Rand, level, strings.ToUpper(level), strings.ToLower(level), " "+strings.ReplaceAll(level, " ", "  ")+"\t", strings.NewReplacer("7", "7.0", "th", "th.").Replace(level))
	}}
}

func (w *world) exact(name string) worldColumn {
	levels := []string{"a", "A", "NA"}
	return worldColumn{table.Field{Name: name, Kind: table.Exact, Levels: levels}, "varchar(40)", false, func() string { return pick(w.Rand, levels...) }}
}

func (w *world) truth(name string) worldColumn {
	return worldColumn{table.Field{Name: name, Kind: table.Boolean, Levels: []string{"Yes", "No"}}, "boolean", false, func() string {
		return pick(w.Rand, w.spell("true", "Y", "yes", "1"), w.spell("false", "n", "NO", "0"))
	}}
}

func (w *world) condition(f table.Field) decision.Condition {
	c := decision.Condition{Column: f.Name}
	switch {
	case f.Derived != nil && f.Kind == table.Boolean:
		c.Op, c.Levels = decision.In, []string{pick(w.Rand, f.Levels...)}
	case w.IntN(6) == 0:
		c.Op = pick(w.Rand, decision.Missing, decision.Present)
	case f.Kind == table.Date:
		c.Op, c.Value = decision.Op(w.IntN(int(decision.Unequal)+1)), w.moment()
	case f.Kind == table.Number:
		c.Op, c.Value = decision.Op(w.IntN(int(decision.Unequal)+1)), pick(w.Rand, w.tenths(), float64(w.IntN(4)))
	default:
		c.Op = pick(w.Rand, decision.In, decision.NotIn)
		for _, i := range w.Perm(len(f.Levels))[:1+w.IntN(len(f.Levels)-1)] {
			c.Levels = append(c.Levels, f.Levels[i])
		}
	}
	return c
}

func (w *world) feature() *relate.Feature {
	f := &relate.Feature{Layout: w.layout, Aggregate: pick(w.Rand, relate.Exists, relate.Exists, relate.Count, relate.Sum, relate.Max, relate.Min)}
	for i := range 1 + w.IntN(3) {
		step := relate.Step{Link: pick(w.Rand, w.layout.Links[:3]...), From: relate.Root}
		if i > 0 && f.Steps[0].Link.To == linesTable && w.IntN(3) > 0 {
			step = relate.Step{Link: w.layout.Links[3]}
		} else if i > 0 && f.Aggregate == relate.Exists {
			break // two ways out of the target row are two features
		}
		step.Earlier = step.Link.To == linesTable && w.IntN(3) == 0
		for range w.IntN(2) + w.IntN(2)*w.IntN(2) {
			step.Conditions = append(step.Conditions, w.condition(pick(w.Rand, w.layout.Table(step.Link.To).Schema...)))
		}
		f.Steps = append(f.Steps, step)
	}
	if f.Aggregate != relate.Exists && f.Aggregate != relate.Count {
		f.Of = w.IntN(len(f.Steps))
		f.Column = pick(w.Rand, slices.DeleteFunc(slices.Clone(f.Schema(f.Of)), func(f table.Field) bool { return f.Kind != table.Number })...).Name
	}
	return f
}

// model writes random rules to a file. Each rule has a class of its own.
func (w *world) model(t *testing.T) (path string) {
	schema, list := w.tables[0].schema(), decision.List{Default: `it's "else"`}
	own := len(schema)
	for i := range 1 + w.IntN(4) {
		rule := decision.Rule{Class: fmt.Sprintf(`class\%d`, i)}
		for range 1 + w.IntN(2) {
			f := schema[w.IntN(own)]
			if w.IntN(2) == 0 {
				if f = w.feature().Field(); schema.Field(f.Name) == nil {
					schema = append(schema, f)
				}
			}
			rule.Conditions = append(rule.Conditions, w.condition(f))
		}
		list.Rules = append(list.Rules, rule)
	}
	m := decision.NewModel(list, schema, table.Field{Name: "outcome", Kind: table.Category}, "")
	m.Program.Notes = append(m.Program.Notes, w.layout.Notes(relate.FeaturesOf(schema))...)
	path = filepath.Join(t.TempDir(), "model.pl")
	check(t, os.WriteFile(path, []byte(relate.Program(m).String()), 0o666))
	return path
}

// folder writes the tables as CSV files.
func (w *world) folder(t *testing.T) string {
	dir := t.TempDir()
	for _, tab := range w.tables {
		var header []string
		for _, c := range tab.columns {
			header = append(header, c.Name)
		}
		var text strings.Builder
		check(t, csv.NewWriter(&text).WriteAll(append([][]string{header}, tab.rows...)))
		check(t, os.WriteFile(filepath.Join(dir, tab.name+".csv"), []byte(text.String()), 0o666))
	}
	return dir
}

// store puts the tables in a database.
func (w *world) store(t *testing.T, db *scratch.DB) {
	for _, tab := range w.tables {
		var columns, rows []string
		types := make([]string, len(tab.columns))
		for i, c := range tab.columns {
			types[i] = c.sqlType
			if !w.typed {
				types[i] = "varchar(40)"
			}
			columns = append(columns, db.Name(c.Name)+" "+types[i])
		}
		for _, row := range tab.rows {
			var values []string
			for i, cell := range row {
				switch {
				case cell == "" && (w.typed || w.IntN(2) == 0):
					values = append(values, "NULL")
				case types[i] == "boolean":
					values = append(values, cell)
				case db.Dialect == sqltext.Trino:
					values = append(values, "CAST("+db.Text(cell)+" AS "+types[i]+")")
				default:
					values = append(values, db.Text(cell))
				}
			}
			rows = append(rows, "("+strings.Join(values, ", ")+")")
		}
		check(t, db.Exec("CREATE TABLE "+db.Name(tab.name)+" ("+strings.Join(columns, ", ")+")", "INSERT INTO "+db.Name(tab.name)+" VALUES "+strings.Join(rows, ", ")))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
