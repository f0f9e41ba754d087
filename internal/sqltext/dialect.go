// Package sqltext writes rules as SQL for SQLite, PostgreSQL and Trino.
//
// Every name and value passes through Dialect.Name or Dialect.Text. Unless the
// type of a column is known, the SQL reads it whether it is stored as text or not.
package sqltext

import (
	"fmt"
	"slices"
	"strings"
)

// Dialect is the SQL of one engine.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
	Trino    Dialect = "trino"
)

// DialectNamed returns the dialect that a person means.
func DialectNamed(name string) (Dialect, error) {
	switch d := Dialect(strings.ToLower(name)); d {
	case SQLite, Postgres, Trino:
		return d, nil
	case "postgresql":
		return Postgres, nil
	case "sqlite3":
		return SQLite, nil
	}
	return "", fmt.Errorf("there is no dialect %q; choose sqlite, postgres or trino", name)
}

// Name quotes the parts of a name, and joins them with dots.
func (Dialect) Name(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
	}
	return strings.Join(quoted, ".")
}

// Text quotes a value.
func (d Dialect) Text(value string) string {
	value = strings.ReplaceAll(strings.ReplaceAll(value, "\x00", ""), "'", "''")
	if d == Postgres && strings.Contains(value, `\`) { // a plain literal would depend on a setting of the server
		return "E'" + strings.ReplaceAll(value, `\`, `\\`) + "'"
	}
	return "'" + value + "'"
}

// List quotes values for IN.
func (d Dialect) List(values []string) string {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = d.Text(v)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

// AsText casts an expression to text.
func (d Dialect) AsText(x string) string {
	if d == Trino {
		return "CAST(" + x + " AS varchar)"
	}
	return "CAST(" + x + " AS text)"
}

// Split parts a name such as sales.jobs at its dots, but not at those in double quotes. SQLite has no schemas, so there a name is whole.
func (d Dialect) Split(name string) []string {
	if d == SQLite {
		return []string{name}
	}
	var parts []string
	for rest := name; ; {
		part, after, more := strings.Cut(rest, ".")
		if strings.HasPrefix(rest, `"`) {
			if end := strings.Index(rest[1:]+".", `".`); end >= 0 {
				part = strings.ReplaceAll(rest[1:1+end], `""`, `"`)
				after, more = strings.CutPrefix(rest[end+2:], ".")
			}
		}
		if parts, rest = append(parts, part), after; !more {
			return parts
		}
	}
}

// Join is the inverse of Split.
func (d Dialect) Join(parts ...string) string {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if d != SQLite && (strings.Contains(part, ".") || strings.HasPrefix(part, `"`)) {
			parts[i] = d.Name(part)
		}
	}
	return strings.Join(parts, ".")
}

// Comment makes one line of comment.
func Comment(text string) string {
	return "-- " + strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, text)
}

// Condition checks that SQL which a user typed is one expression, and puts it in brackets.
func Condition(sql string) (string, error) {
	depth, quote := 0, rune(0)
	for i, r := range sql {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '"':
			quote = r
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case r == ')' || r == ';' || strings.HasPrefix(sql[i:], "--") || strings.HasPrefix(sql[i:], "/*"):
			return "", fmt.Errorf("--where takes one condition with no comment, but has %q at character %d", r, i+1)
		}
	}
	if depth > 0 || quote != 0 {
		return "", fmt.Errorf("--where has a bracket or a quotation mark that is not closed")
	}
	return "(" + sql + ")", nil
}

// aliases gives out names that differ whatever their letter case, and that no engine cuts short.
type aliases map[string]bool

func (taken aliases) fresh(base string) string {
	const longest = 50 // bytes; PostgreSQL keeps 63
	if len(base) > longest {
		base = strings.ToValidUTF8(base[:longest], "")
	}
	name := base
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// indent moves every line of SQL but the first to the right. Lines within quotes stay as they are.
func indent(sql string) string {
	var b strings.Builder
	closer := rune(0) // of the quotation or comment that is open
	for i, r := range sql {
		switch {
		case r == closer:
			closer = 0
		case closer != 0:
		case r == '\'' || r == '"':
			closer = r
		case strings.HasPrefix(sql[i:], "--"):
			closer = '\n'
		}
		if b.WriteRune(r); r == '\n' && closer == 0 {
			b.WriteString("  ")
		}
	}
	return b.String()
}

// bracket sets SQL in brackets, on lines of its own.
func bracket(sql string) string { return "(" + indent("\n"+sql) + "\n)" }
