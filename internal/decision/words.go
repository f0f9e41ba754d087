package decision

import (
	"strings"

	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/table"
)

// Words puts a condition on the field f into English, as in "age is at least 40".
func (c Condition) Words(f *table.Field) string {
	if c.Op == In && len(c.Levels) == 1 && f.Statement(c.Levels[0]) != "" {
		return f.Statement(c.Levels[0])
	}
	value := quantity(f, c.Value)
	var test string
	switch c.Op {
	case Missing:
		test = "missing"
	case Present:
		test = "not missing"
	case In:
		test = [...]string{"", "either ", "one of "}[min(len(c.Levels), 3)-1] + alternatives(c.Levels, "or")
	case NotIn:
		n := min(len(c.Levels), 3) - 1
		test = [...]string{"not ", "neither ", "none of "}[n] + alternatives(c.Levels, [...]string{"", "nor", "or"}[n])
	default:
		test = [...]string{"at least ", "over ", "at most ", "under ", "", "not "}[c.Op] + value
		if f.Kind == table.Date {
			test = [...]string{"on or after ", "after ", "on or before ", "before ", "", "not "}[c.Op] + value
		}
	}
	return c.Column + " is " + test
}

// Words puts the conditions of r into English, one phrase each, but one for both ends of a range.
func (r Rule) Words(schema table.Schema) []string {
	var phrases []string
	for i := 0; i < len(r.Conditions); i++ {
		c := r.Conditions[i]
		f := schema.Field(c.Column)
		if next := r.Conditions[min(i+1, len(r.Conditions)-1)]; c.Op == AtLeast && next.Op == AtMost && next.Column == c.Column {
			phrases = append(phrases, c.Column+" is from "+quantity(f, c.Value)+" to "+quantity(f, next.Value))
			i++
		} else {
			phrases = append(phrases, c.Words(f))
		}
	}
	return phrases
}

func quantity(f *table.Field, v float64) string {
	switch {
	case f.Unit == "" || f.Unit == "%":
		return f.Format(v) + f.Unit
	case strings.ContainsAny(f.Unit, "$£¥") && v >= 0:
		return f.Unit + f.Format(v)
	}
	return f.Format(v) + " " + f.Unit
}

// alternatives lists levels, quoting those that would run into the sentence.
func alternatives(levels []string, last string) string {
	shown := make([]string, len(levels))
	for i, level := range levels {
		if shown[i] = level; strings.ContainsAny(level, " ,") || strings.EqualFold(level, "missing") {
			shown[i] = `"` + level + `"`
		}
	}
	return english.Series(shown, last)
}
