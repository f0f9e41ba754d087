package sqltext

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

// Table is a table as a query reaches it.
type Table struct {
	// From is its quoted name, or a query in brackets.
	From string
	// Columns is nil if they are not known. They are then taken to be named as the model has them.
	Columns []Column
}

// Column finds a column by the name that a model or a person has for it.
func (t Table) Column(name string) (Column, error) {
	if t.Columns == nil {
		return Column{Name: name}, nil
	}
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	i, err := table.Find(names, name)
	return t.Columns[i], err
}

// Query gathers what one SELECT over a target table needs. It calls that table t.
//
// Each feature is a grouped subquery that is joined to t, rather than one that is
// run for each row, so the time is linear even where no key has an index.
type Query struct {
	d       Dialect
	target  Table
	related func(name string) (Table, error)

	own      *reading   // of t
	readings []*reading // of related tables, each a WITH query
	joins    []string
	features map[string]string // by name, the column that holds the value
	taken    aliases           // for tables
	err      error
}

// reading is the values that are read from the columns of one table.
type reading struct {
	name, alias string
	table       Table
	items       []string
	aliasOf     map[string]string // by expression
	taken       aliases
}

func newReading(name, alias string, t Table) *reading {
	return &reading{name: name, alias: alias, table: t, aliasOf: map[string]string{}, taken: aliases{}}
}

// NewQuery starts a query. related finds a table that a model joins to.
func (d Dialect) NewQuery(target Table, related func(name string) (Table, error)) *Query {
	return &Query{d: d, target: target, related: related, own: newReading("", "", target), features: map[string]string{}, taken: aliases{}}
}

func (q *Query) cell(t Table, prefix, name string) cell {
	c, err := t.Column(name)
	if err != nil {
		q.err = cmp.Or(q.err, fmt.Errorf("the model needs a column that is not in %s: %w", t.From, err))
	}
	return cell{q.d, prefix + q.d.Name(c.Name), c.Storage}
}

// value reads the column of a field, as far as these conditions can tell.
func (q *Query) value(t Table, prefix string, f *table.Field, tests []decision.Condition) string {
	c := q.cell(t, prefix, f.Name)
	q.err = cmp.Or(q.err, c.check(f))
	return c.value(f, tests)
}

// Text gives a column of t as text.
func (q *Query) Text(column string) string { return q.d.AsText(q.cell(q.target, "t.", column).sql) }

// read has r give an expression, and returns its quoted name there.
func (q *Query) read(r *reading, name, expression string) string {
	if r.aliasOf[expression] == "" {
		r.aliasOf[expression] = q.d.Name(r.taken.fresh(name))
		r.items = append(r.items, expression+" AS "+r.aliasOf[expression])
	}
	return r.aliasOf[expression]
}

func (q *Query) reading(name string) *reading {
	if i := slices.IndexFunc(q.readings, func(r *reading) bool { return r.name == name }); i >= 0 {
		return q.readings[i]
	}
	t, err := q.related(name)
	q.err = cmp.Or(q.err, err)
	q.readings = append(q.readings, newReading(name, q.d.Name(q.taken.fresh("read "+name)), t))
	return q.readings[len(q.readings)-1]
}

// testsOf returns the conditions on one column.
func testsOf(column string, conditions []decision.Condition) []decision.Condition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c decision.Condition) bool { return c.Column != column })
}

// Case writes a list as an expression. outcome gives what it is for each rule, the default last.
// It can be called once.
func (q *Query) Case(l decision.List, schema table.Schema, outcome func(rule int) string) string {
	if len(l.Rules) == 0 {
		return outcome(0)
	}
	var all []decision.Condition
	for _, r := range l.Rules {
		all = append(all, r.Conditions...)
	}
	text := "CASE"
	for i, r := range l.Rules {
		var tests []string
		for _, c := range r.Conditions {
			f := schema.Field(c.Column)
			feature, derived := f.Derived.(*relate.Feature)
			switch {
			case !derived:
				value := q.read(q.own, f.Name, q.value(q.target, "t.", f, testsOf(f.Name, all)))
				tests = append(tests, q.d.test("v."+value, f, c))
			case feature.Aggregate != relate.Exists:
				tests = append(tests, q.d.test(q.Derived(f), f, c))
			case (c.Levels[0] == relate.Yes) == (c.Op == decision.In):
				tests = append(tests, q.feature(f)+" IS NOT NULL")
			default:
				tests = append(tests, q.feature(f)+" IS NULL")
			}
		}
		text += "\n  WHEN " + strings.Join(tests, " AND ") + " THEN " + outcome(i)
	}
	text += "\n  ELSE " + outcome(len(l.Rules)) + "\nEND"
	if q.d == SQLite && q.own.items != nil { // which has no LATERAL
		return bracket("SELECT " + text + "\nFROM " + bracket(q.own.selection()) + " AS v")
	}
	return text
}

func (r *reading) selection() string {
	return "SELECT " + Comment("each value as the rules read it, or NULL") + indent("\n"+strings.Join(r.items, ",\n"))
}

// Derived gives the value of a derived field.
func (q *Query) Derived(f *table.Field) string {
	switch value := q.feature(f); f.Derived.(*relate.Feature).Aggregate {
	case relate.Exists:
		return "CASE WHEN " + value + " IS NULL THEN " + q.d.Text(relate.No) + " ELSE " + q.d.Text(relate.Yes) + " END"
	case relate.Count, relate.Sum:
		return "coalesce(" + value + ", 0)"
	default:
		return value
	}
}

// keys gives two expressions that are equal where two columns join.
func (q *Query) keys(a, b cell) (string, string) {
	if a.storage == Integer && b.storage == Integer {
		return a.sql, b.sql
	}
	return q.d.Key(a.sql, a.storage), q.d.Key(b.sql, b.storage)
}

// feature joins the subquery of a derived field to t. It returns the column that has the value, which is NULL with no match.
func (q *Query) feature(field *table.Field) string {
	if value, ok := q.features[field.Name]; ok {
		return value
	}
	f := field.Derived.(*relate.Feature)
	// The matches are grouped by some expressions over t. Unless those are just the
	// keys of the first step, the subquery starts from their distinct values.
	simple := !f.Dated() && !slices.ContainsFunc(f.Steps[1:], func(s relate.Step) bool { return s.From == relate.Root })
	var outer, groups, from, where []string
	group := func(expression, partner string) string {
		if !simple {
			partner = "r.k" + strconv.Itoa(len(outer)+1)
		}
		outer, groups = append(outer, expression), append(groups, partner)
		return partner
	}
	asOf, value := "", "count(*)"
	if f.Dated() {
		asOf = group(q.value(q.target, "t.", f.Layout.AsOf, nil), "")
	}
	step := func(i int) string { return "s" + strconv.Itoa(i+1) }
	for i, s := range f.Steps {
		to := q.reading(s.Link.To)
		read := func(field *table.Field) string {
			return step(i) + "." + q.read(to, field.Name, q.value(to.table, "r.", field, testsOf(field.Name, s.Conditions)))
		}
		var on []string
		for k, column := range s.Link.ToColumns {
			source, prefix := q.own, "t."
			if s.From != relate.Root {
				source, prefix = q.reading(s.Link.From), "r."
			}
			left, right := q.keys(q.cell(source.table, prefix, s.Link.FromColumns[k]), q.cell(to.table, "r.", column))
			if right = step(i) + "." + q.read(to, column, right); s.From == relate.Root {
				left = group(left, right)
			} else {
				left = step(s.From) + "." + q.read(source, s.Link.FromColumns[k], left)
			}
			on = append(on, right+" = "+left)
		}
		if i == 0 && simple {
			from = append(from, "FROM "+to.alias+" AS "+step(i))
		} else {
			from = append(from, "JOIN "+to.alias+" AS "+step(i)+" ON "+strings.Join(on, " AND "))
		}
		if s.Earlier {
			where = append(where, read(f.Layout.Table(s.Link.To).Dated)+" < "+asOf)
		}
		for _, c := range s.Conditions {
			tested := f.Schema(i).Field(c.Column)
			where = append(where, q.d.test(read(tested), tested, c))
		}
		if f.Column != "" && i == f.Of {
			value = q.d.aggregate(f.Aggregate, read(f.Schema(i).Field(f.Column)))
		}
	}
	alias := "f" + strconv.Itoa(len(q.joins)+1)
	var items, distinct, on []string
	for k := range groups {
		key := "k" + strconv.Itoa(k+1)
		items, distinct, on = append(items, groups[k]+" AS "+key), append(distinct, outer[k]+" AS "+key), append(on, alias+"."+key+" = "+outer[k])
	}
	lines := []string{Comment(field.Name), "SELECT " + strings.Join(items, ", ") + ", " + value + " AS " + resultOf(f.Aggregate)}
	if !simple {
		lines = append(lines, "FROM "+bracket("SELECT DISTINCT"+indent("\n"+strings.Join(distinct, ",\n"))+"\nFROM "+q.target.From+" AS t")+" AS r")
	}
	if lines = append(lines, from...); where != nil {
		lines = append(lines, "WHERE "+strings.Join(where, " AND "))
	}
	lines = append(lines, "GROUP BY "+strings.Join(groups, ", "))
	q.joins = append(q.joins, "LEFT JOIN "+bracket(strings.Join(lines, "\n"))+" AS "+alias+" ON "+strings.Join(on, " AND "))
	q.features[field.Name] = alias + "." + resultOf(f.Aggregate)
	return q.features[field.Name]
}

func resultOf(a relate.Aggregate) string {
	return map[relate.Aggregate]string{relate.Exists: "found", relate.Count: "number", relate.Sum: "total", relate.Max: "highest", relate.Min: "lowest"}[a]
}

func (d Dialect) aggregate(a relate.Aggregate, x string) string {
	x = string(a) + "(" + x + ")"
	if a != relate.Sum {
		return x
	} else if d == Postgres {
		x = "CAST(" + x + " AS numeric)"
	}
	return fmt.Sprintf("round(%s, %d)", x, relate.SumDecimals)
}

// Select finishes the query.
func (q *Query) Select(items ...string) (string, error) {
	var with, lines []string
	// SQLite joins on an expression by nested scans, but makes an index for a stored result.
	// PostgreSQL plans better if it sees through to the table.
	as := map[Dialect]string{SQLite: " AS MATERIALIZED ", Postgres: " AS NOT MATERIALIZED ", Trino: " AS "}[q.d]
	for _, r := range q.readings {
		with = append(with, r.alias+as+bracket(r.selection()+"\nFROM "+r.table.From+" AS r"))
	}
	if with != nil {
		lines = append(lines, "WITH "+strings.Join(with, ", "))
	}
	lines = append(lines, "SELECT"+indent("\n"+strings.Join(items, ",\n")), "FROM "+q.target.From+" AS t")
	if q.d != SQLite && q.own.items != nil {
		lines = append(lines, "CROSS JOIN LATERAL "+bracket(q.own.selection())+" AS v")
	}
	return strings.Join(append(lines, q.joins...), "\n"), q.err
}

// Predictions returns the query that gives each row of the target table with the class that a list gives it.
func (q *Query) Predictions(m *decision.Model) (string, error) {
	sql, err := q.Select("t.*", q.Case(*m.List, m.Schema, func(rule int) string { return q.d.Text(m.List.Class(rule)) })+" AS prediction")
	head := ""
	for _, sentence := range m.Sentences() {
		head += Comment(sentence) + "\n"
	}
	return head + sql, err
}
