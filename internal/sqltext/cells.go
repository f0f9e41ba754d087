package sqltext

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/table"
)

// Storage is what is known of a column's type in the engine. The zero value is nothing.
type Storage uint8

// Fraction is a double or a decimal, and Moment a timestamp with no zone.
const (
	Integer Storage = iota + 1
	Fraction
	Text
	Day
	Moment
)

// Column is a column as the engine has it.
type Column struct {
	Name    string
	Storage Storage
}

// cell is a column within a query.
type cell struct {
	Dialect
	sql     string
	storage Storage
}

func (c cell) text() string {
	if c.storage == Text || c.Dialect == SQLite { // whose functions on text take any value
		return c.sql
	}
	return c.AsText(c.sql)
}

// Key gives the expression that is relate.Key of a column, or NULL where that is empty.
func (d Dialect) Key(column string, storage Storage) string {
	x := cell{d, column, storage}.text()
	switch {
	case storage == Integer:
		return d.AsText(column)
	case d == SQLite: // the line feed marks the end
		return "nullif(rtrim(replace(trim(" + x + ") || char(10), '.0' || char(10), ''), char(10)), '')"
	}
	return "nullif(regexp_replace(trim(" + x + ", ' '), '[.]0$', ''), '')"
}

// value reads c as the field is read from a file, as far as these conditions can tell.
func (c cell) value(f *table.Field, tests []decision.Condition) string {
	switch f.Kind {
	case table.Number:
		return c.number(f)
	case table.Date:
		return c.date(f)
	}
	return c.category(f, tests)
}

// check refuses a field that was learned from a spelling which value would not read exactly.
func (c cell) check(f *table.Field) error {
	for _, s := range f.Spellings {
		remedy := "write that cell as a plain number and learn again"
		switch {
		case s.Form == table.Irregular && c.Dialect == SQLite: // whose columns may hold anything
		case s.Form == table.Irregular && c.storage != Integer && c.storage != Fraction:
			remedy += ", or store the column as numbers and name the database after the model"
		case f.Kind == table.Date && c.Dialect == Trino && c.storage != Day && c.storage != Moment && c.misreadsDate(s):
			remedy = "write its dates as 2024-03-21 13:30:00 and learn again, or store the column as date or timestamp and name the database after the model"
		default:
			continue
		}
		return fmt.Errorf("the column %q has cells such as %q, which SQL for %s would not read as educe does; %s", f.Name, s.Text, c.Dialect, remedy)
	}
	return nil
}

func (c cell) replace(x, old, with string) string {
	return "replace(" + x + ", " + c.Text(old) + ", " + c.Text(with) + ")"
}

func (c cell) number(f *table.Field) string {
	switch {
	case c.storage == Integer && c.Dialect != SQLite: // whose columns may hold anything
		return c.sql
	case c.storage == Fraction && c.Dialect == Postgres:
		return "nullif(" + c.sql + ", 'NaN')"
	case c.storage == Fraction && c.Dialect == Trino:
		return fmt.Sprintf("if(NOT is_nan(%s), %[1]s)", c.sql)
	}
	x := c.text()
	for _, pair := range f.Rewrites() {
		x = c.replace(x, pair[0], pair[1])
	}
	if f.Spelled(table.Infinity) == nil {
		return c.finite(f, x)
	}
	return fmt.Sprintf("CASE WHEN lower(%s) IN ('inf', '+inf', 'infinity', '+infinity') THEN %g WHEN lower(%[1]s) IN ('-inf', '-infinity') THEN -%[2]g ELSE %s END",
		x, math.MaxFloat64, c.finite(f, x))
}

// finite reads x, which is the text of c after the field's rewrites.
func (c cell) finite(f *table.Field, x string) string {
	if f.Spelled(table.MinusLast) != nil {
		x = fmt.Sprintf("CASE WHEN %s LIKE '%%-' THEN '-' || substr(%[1]s, 1, length(%[1]s) - 1) ELSE %[1]s END", x)
	}
	plain := c.replace(x, ",", "")
	if f.Style == table.Comma {
		isText := map[Dialect]string{SQLite: "typeof(%s) = 'text'", Postgres: "CAST(pg_typeof(%s) AS text) SIMILAR TO 'text|char%%'", Trino: "typeof(%s) LIKE '%%char%%'"}
		plain = fmt.Sprintf("CASE WHEN %s AND (%s LIKE '%%,%%' OR %[2]s LIKE '%%.___') THEN %s ELSE %[2]s END",
			fmt.Sprintf(isText[c.Dialect], c.sql), x, c.replace(c.replace(x, ".", ""), ",", "."))
	}
	pattern := c.Text(`^\s*([-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*$`)
	switch c.Dialect {
	case Postgres:
		return "CAST(substring(" + plain + " FROM " + pattern + ") AS double precision)"
	case Trino:
		return "CAST(regexp_extract(" + plain + ", " + pattern + ", 1) AS double)"
	}
	// A cast equals its argument only if that is wholly a number.
	return fmt.Sprintf("CASE WHEN typeof(%s) IN ('integer', 'real') THEN %[1]s * 1.0 WHEN CAST(%s AS numeric) = %[2]s THEN CAST(%[2]s AS real) END", c.sql, plain)
}

// misreadsDate reports whether the engine's own reading of dates falls short of a spelling.
func (d Dialect) misreadsDate(s table.Spelling) bool {
	switch s.Form {
	case table.NamedUTC, table.NearSecond:
		return d == SQLite
	case table.ShortZone:
		return d != Postgres
	case table.NoSuchDay:
		return d != Trino
	}
	return true
}

// date gives whole seconds in UTC: a timestamp, or in SQLite its text.
func (c cell) date(f *table.Field) string {
	switch {
	case c.storage == Day:
		return "CAST(" + c.sql + " AS timestamp)"
	case c.storage == Moment:
		return "date_trunc('second', " + c.sql + ")"
	case c.Dialect != Trino && slices.ContainsFunc(f.Spellings, c.misreadsDate):
		return c.anyDate(f)
	}
	x := "trim(" + c.text() + ")"
	if c.Dialect == SQLite {
		// A cast to integer reads the digits at the start of a text.
		second := "substr(ltrim(" + x + ", '0123456789'), 2)"
		third := "substr(ltrim(" + second + ", '0123456789'), 2)"
		month, day := second, x
		if f.Style == table.MonthFirst {
			month, day = x, second
		}
		return fmt.Sprintf("datetime(CASE WHEN %s GLOB '[0-9][0-9][0-9][0-9][-/]*' THEN replace(%[1]s, '/', '-') "+
			"WHEN length(%[1]s) = 8 AND %[1]s NOT GLOB '*[^0-9]*' THEN printf('%%.4s-%%.2s-%%s', %[1]s, substr(%[1]s, 5), substr(%[1]s, 7)) "+
			"ELSE printf('%%.4s-%%02d-%%02d%%s', %[2]s, %[3]s, %[4]s, substr(%[2]s, 5)) END)", x, third, month, day)
	}
	order := "$3-$2-$1"
	if f.Style == table.MonthFirst {
		order = "$3-$1-$2"
	}
	rewrite := func(pattern, with string) {
		if c.Dialect == Postgres {
			with = strings.ReplaceAll(with, "$", `\`)
		}
		x = "regexp_replace(" + x + ", " + c.Text(pattern) + ", " + c.Text(with) + ")"
	}
	rewrite("^([0-9][0-9]?)[-/.]([0-9][0-9]?)[-/.]([0-9]{4})", order)
	rewrite("^([0-9]{4})([0-9]{2})([0-9]{2})$", "$1-$2-$3")
	rewrite("^([-/0-9]+([ T][0-9:.]+)?)$", "$1 UTC")
	if c.Dialect == Trino {
		rewrite("^([0-9]{4})[-/]([0-9]+)[-/]([0-9]+)[ T]", "$1-$2-$3 ")
		return "date_trunc('second', CAST(try_cast(" + x + " AS timestamp(6) with time zone) AT TIME ZONE 'UTC' AS timestamp(6)))"
	}
	return "date_trunc('second', CAST(substring(" + x + " FROM '^[0-9]{4}[-/](?:0?[1-9]|1[0-2])[-/][0-9].*') AS timestamptz) AT TIME ZONE 'UTC')"
}

// category gives the text that spellings compares. It is NULL for a missing value if the tests can tell.
func (c cell) category(f *table.Field, tests []decision.Condition) string {
	x, spaced, blanksMatter := c.text(), false, false
	for _, t := range tests {
		spaced = spaced || slices.ContainsFunc(t.Levels, func(level string) bool { return strings.Contains(level, " ") })
		blanksMatter = blanksMatter || t.Op != decision.In
	}
	variants := ""
	for _, text := range f.Spelled(table.Variant) {
		key := f.Key(text)
		tested := func(t decision.Condition) bool {
			return slices.ContainsFunc(t.Levels, func(level string) bool { return f.Key(level) == key })
		}
		if slices.ContainsFunc(tests, tested) || blanksMatter && slices.Contains(table.MissingMarks(), key) {
			variants += " WHEN " + c.Text(text) + " THEN " + c.Text(key)
		}
	}
	if variants != "" {
		x = fmt.Sprintf("CASE %s%s ELSE %[1]s END", c.AsText(c.sql), variants)
	}
	if spaced {
		x = c.replace(c.replace(x, "   ", " "), "  ", " ")
	}
	x = "trim(" + x + map[Dialect]string{SQLite: ", char(32, 9, 10, 13, 160))", Postgres: `, E' \t\n\r')`, Trino: ")"}[c.Dialect]
	marks := []string{""}
	if f.Kind != table.Exact {
		x = "lower(" + x + ")"
		if !keepsStop(f) {
			x = "rtrim(" + x + ", '.')"
		}
		marks = slices.DeleteFunc(table.MissingMarks(), func(mark string) bool {
			return mark != "" && slices.ContainsFunc(f.Levels, func(level string) bool { return f.Key(level) == mark })
		})
	}
	if !blanksMatter {
		return x
	}
	return fmt.Sprintf("CASE WHEN %s NOT IN %s THEN %[1]s END", x, c.List(marks))
}

// keepsStop reports whether a full stop at the end of a value of f can matter.
func keepsStop(f *table.Field) bool {
	return slices.ContainsFunc(f.Levels, func(level string) bool { return strings.HasSuffix(f.Key(level), ".") })
}

// spellings returns the texts that category gives for these levels.
func (d Dialect) spellings(f *table.Field, levels []string) (all []string) {
	add := func(texts ...string) {
		for _, text := range texts {
			if !slices.Contains(all, text) {
				all = append(all, text)
			}
		}
	}
	for _, level := range levels {
		key := f.Key(level)
		truth, isTruth := table.Truth(level)
		_, notWhole := strconv.Atoi(key)
		switch {
		case f.Kind == table.Exact:
			add(key)
		case f.Kind == table.Boolean && isTruth && truth:
			add("yes", "true", "y", "t", "1", "1.0")
		case f.Kind == table.Boolean && isTruth:
			add("no", "false", "n", "f", "0", "0.0")
		case notWhole == nil:
			add(key, key+".0")
		default:
			if keepsStop(f) && table.Fold(key+".") == key {
				add(key + ".")
			} else if !keepsStop(f) {
				level = strings.TrimRight(level, ".")
			}
			// SQLite, and PostgreSQL in the C locale, lower only the letters of ASCII.
			if add(key, strings.ToLower(level)); d != Trino {
				add(table.LowerASCII(level))
				add(table.Capitals(key)...)
			}
		}
	}
	return all
}

// test writes a condition on x, which holds the value of the field f.
func (d Dialect) test(x string, f *table.Field, c decision.Condition) string {
	switch c.Op {
	case decision.Missing:
		return x + " IS NULL"
	case decision.Present:
		return x + " IS NOT NULL"
	case decision.In, decision.NotIn:
		one, many := " = ", " IN "
		if c.Op == decision.NotIn {
			one, many = " <> ", " NOT IN "
		}
		texts := d.spellings(f, c.Levels)
		if len(texts) == 1 {
			return x + one + d.Text(texts[0])
		}
		return x + many + d.List(texts)
	}
	value := table.FormatNumber(c.Value)
	if f.Kind == table.Date {
		if value = d.Text(time.Unix(int64(c.Value), 0).UTC().Format(time.DateTime)); d != SQLite {
			value = "TIMESTAMP " + value
		}
	}
	return x + [...]string{" >= ", " > ", " <= ", " < ", " = ", " <> "}[c.Op] + value
}
