package sqltext

import (
	"fmt"
	"strings"

	"github.com/educe-ilp/educe/internal/table"
)

// steps is a subquery that names one value after another, so that no expression is written or worked out twice.
type steps []string

// let adds a step. Its items may use the names of all earlier steps.
func (s *steps) let(items ...string) {
	list, from := strings.Join(items, ", "), ""
	if len(*s) > 0 {
		list, from = "*, "+list, fmt.Sprintf(" FROM d%d", len(*s))
	}
	// OFFSET keeps both engines from copying a step's expressions into the next.
	*s = append(*s, fmt.Sprintf("d%d AS (SELECT %s%s LIMIT 1 OFFSET 0)", len(*s)+1, list, from))
}

func (s steps) result(comment, x string) string {
	return bracket(fmt.Sprintf("%s\nWITH %s\nSELECT %s FROM d%d", Comment(comment), strings.Join(s, ",\n"), x, len(s)))
}

const (
	digits  = "'0123456789'"
	letters = "'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'"
)

// head gives the run of these characters with which x starts.
func head(x, characters string) string {
	return fmt.Sprintf("substr(%s, 1, length(%[1]s) - length(ltrim(%[1]s, %s)))", x, characters)
}

// whole gives the number of a text that has only digits, or NULL if it has none.
func whole(x string) string { return "CAST(nullif(substr(" + x + ", 1, 9), '') AS integer)" }

// indexOfName gives which of the names a word is or abbreviates, counting from 1, and else 0.
func (d Dialect) indexOfName(names, word string) string {
	padded, find := "", map[Dialect]string{SQLite: "instr", Postgres: "strpos"}[d]
	for name := range strings.FieldsSeq(names) {
		padded += fmt.Sprintf(" %-9s", name)
	}
	return fmt.Sprintf("CASE WHEN length(%s) < 3 THEN 0 ELSE (%s('%s', ' ' || lower(%[1]s)) + 9) / 10 END", word, find, padded)
}

// trimSpace also drops tabs, line ends and spaces that do not break.
func (d Dialect) trimSpace(x string) string {
	if d == SQLite {
		return "trim(" + x + ", char(32, 9, 10, 13, 160, 8239))"
	}
	return "btrim(" + x + `, E' \t\n\r\u00A0\u202F')`
}

// anyDate reads a date in every spelling that package table does, by the same steps. It is for SQLite and PostgreSQL.
func (c cell) anyDate(f *table.Field) string {
	var s steps
	s.let(c.trimSpace(c.text()) + " AS cell")
	s.let("ltrim(cell, " + digits + ") AS tail")
	s.let("CASE WHEN length(cell) = 8 AND tail = '' THEN substr(cell, 1, 4) || '-' || substr(cell, 5, 2) || '-' || substr(cell, 7) "+
		"WHEN length(cell) = 7 AND substr(cell, 5, 1) = '-' THEN cell || '-01' WHEN length(cell) BETWEEN 6 AND 48 THEN cell END AS written",
		"CASE WHEN length(cell) BETWEEN 5 AND 15 AND (tail = '' AND length(cell) <> 8 OR tail LIKE '._%' AND ltrim(substr(tail, 2), "+digits+") = '') "+
			"THEN CAST(cell AS double precision) END AS days",
		head("cell", letters)+" AS weekday")
	s.let("CASE WHEN " + c.indexOfName(table.Weekdays, "weekday") + " > 0 THEN ltrim(substr(written, length(weekday) + 1), ', ') ELSE written END AS s1")
	// Each of the three parts is a number n or a word w, and r is what follows it.
	for _, i := range []string{"1", "2", "3"} {
		part := strings.NewReplacer("#", i).Replace
		if i != "1" {
			s.let(fmt.Sprintf("ltrim(r%c, '-/., ') AS s%s", i[0]-1, i))
		}
		s.let(part(head("s#", digits)+" AS n#"), part(head("s#", letters)+" AS w#"))
		s.let(part("substr(s#, length(n# || w#) + CASE WHEN substr(s#, length(n#) + 1, 2) IN ('st', 'nd', 'rd', 'th') THEN 3 ELSE 1 END) AS r#"),
			part("coalesce("+whole("n#")+", "+c.indexOfName(table.Months, "w#")+") AS p#"))
	}
	monthFirst := "p2 > 12 OR length(n1) > 2"
	if f.Style == table.MonthFirst {
		monthFirst = "CASE WHEN r1 LIKE '.%' THEN " + monthFirst + " ELSE p1 <= 12 AND length(n2) <= 2 END"
	}
	s.let("length(n1) <> 4 AND w2 = '' AND (w1 <> '' OR "+monthFirst+") AS month_first",
		"CASE WHEN length(n1) = 4 THEN p1 WHEN length(n3) = 4 THEN p3 WHEN length(n3) = 2 THEN 1969 + (p3 + 31) % 100 END AS y",
		"w1 || w2 <> '' OR substr(r1, 1, 1) NOT IN (' ', ',') AND NOT (r1 LIKE '.%' AND length(n3) = 2 AND length(n1 || n2) < 4) AS parted",
		"CASE WHEN r3 = '' THEN '0:0' ELSE ltrim(r3, 'T, ') END AS clock")
	s.let("CASE WHEN month_first THEN p1 ELSE p2 END AS m", "CASE WHEN length(n1) = 4 THEN n3 WHEN month_first THEN n2 ELSE n1 END AS dd")
	c.clock(&s)
	at := "datetime(printf('%%04d-%%02d-01', %s, %s), (%s) || ' seconds')"
	if c.Dialect == Postgres {
		at = "TIMESTAMP '2000-01-01' + make_interval(%s - 2000, %s - 1, 0, 0, 0, 0, %s)"
	}
	// A spreadsheet's count of days is as if 1 January 1900 were day 2.
	const lastDay = "CASE WHEN m <> 2 THEN 30 + (m + m / 8) % 2 WHEN y % 4 = 0 AND (y % 100 <> 0 OR y % 400 = 0) THEN 29 ELSE 28 END"
	return s.result("a date that may be spelled as "+f.Spellings[0].Text+" is",
		"CASE WHEN days >= 10000 AND days < 100000 THEN "+fmt.Sprintf(at, "1900", "1", "round((days - 2) * 86400)")+
			"\nWHEN parted AND y IS NOT NULL AND m BETWEEN 1 AND 12 AND length(dd) <= 2 AND "+whole("dd")+" BETWEEN 1 AND "+lastDay+
			"\nTHEN "+fmt.Sprintf(at, "y", "m", "("+whole("dd")+" - 1) * 86400 + seconds")+" END")
}

// clock adds the steps that read the text clock as seconds since midnight UTC, which are NULL if it is no time.
func (d Dialect) clock(s *steps) {
	field := func(name string, most int) string {
		return fmt.Sprintf("CASE WHEN length(%s) <= 2 AND %s <= %d THEN %[2]s END", name, whole(name), most)
	}
	s.let(head("clock", digits)+" AS hh", "ltrim(clock, "+digits+") AS c1")
	s.let("CASE WHEN c1 LIKE ':%' THEN "+head("substr(c1, 2)", digits)+" END AS mi", "ltrim(substr(c1, 2), "+digits+") AS c2")
	s.let("CASE WHEN c2 LIKE ':%' THEN "+head("substr(c2, 2)", digits)+" ELSE '0' END AS ss",
		"CASE WHEN c2 LIKE ':%' THEN ltrim(substr(c2, 2), "+digits+") ELSE c2 END AS c3")
	s.let("upper(" + d.trimSpace("CASE WHEN c3 LIKE '.%' THEN ltrim(substr(c3, 2), "+digits+") ELSE c3 END") + ") AS c4")
	s.let(field("hh", 24)+" AS h", "CASE WHEN substr(c4, 1, 2) IN ('AM', 'PM') THEN "+d.trimSpace("substr(c4, 3)")+" ELSE c4 END AS z")
	s.let("replace(substr(z, 2), ':', '') AS zz")
	s.let("CASE substr(c4, 1, 2) WHEN 'AM' THEN h % 12 WHEN 'PM' THEN h % 12 + 12 ELSE h END * 3600 + " + field("mi", 60) + " * 60 + " + field("ss", 60) +
		" + CASE WHEN z IN ('', 'Z', 'UTC', 'GMT') THEN 0 WHEN length(zz) IN (2, 4) AND ltrim(zz, " + digits + ") = '' " +
		"THEN CASE substr(z, 1, 1) WHEN '+' THEN -60 WHEN '-' THEN 60 END * (" + whole("substr(zz, 1, 2)") + " * 60 + coalesce(" + whole("substr(zz, 3)") + ", 0)) END AS seconds")
}
