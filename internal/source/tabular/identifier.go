package tabular

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/table"
)

// The reasons to set a column aside.
const (
	empty      = "empty"
	identifier = "an identifier"
	counts     = "numbers the rows"
	freeText   = "an identifier or free text"
)

// WhyUseless returns why rules on a column would not carry over to new rows, or "".
func WhyUseless(c *table.Column) string {
	filled := 0
	for row := range c.Len() {
		if !c.IsMissing(row) {
			filled++
		}
	}
	word := LastWord(c.Name)
	key := slices.Contains([]string{"id", "uuid", "guid"}, word)
	serial := key || slices.Contains([]string{"key", "no", "nr", "num", "number", "#", "index", "idx", "row", "rownames", "serial", "code", "ref"}, word) ||
		strings.HasPrefix(c.Name, "column ") || strings.HasPrefix(c.Name, "Unnamed:")
	switch {
	case filled == 0:
		return empty
	case c.Kind == table.Date:
		return ""
	case !c.Kind.Ordered():
		if n := len(c.Levels); filled >= 10 && 10*n > 9*filled || n > 100 && 2*n > filled {
			return freeText
		} else if key && n > 20 && 20*n > filled {
			return identifier
		}
		return ""
	case slices.ContainsFunc(c.Numbers, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) }):
		return ""
	case serial:
		// Keys have an order only by accident, so even repeated ones are no quantity.
		if n := distinct(c); 10*n > 9*filled && n > 2 || key && n > 20 {
			return identifier
		}
	}
	if filled >= 20 && isCounter(c.Numbers, filled) {
		return counts
	}
	return ""
}

// isCounter reports whether whole numbers are all different, and either keep rising or leave hardly a gap.
func isCounter(values []float64, filled int) bool {
	low, high, rising := math.Inf(1), math.Inf(-1), true
	for _, v := range values {
		if !math.IsNaN(v) {
			rising = rising && v > high
			low, high = min(low, v), max(high, v)
		}
	}
	span := high - low + 1
	if rising {
		return span <= 2*float64(filled)
	}
	return filled >= 50 && span >= float64(filled) && span <= 1.5*float64(filled) &&
		distinct(&table.Column{Field: table.Field{Kind: table.Number}, Numbers: values}) == filled
}

// distinct counts the different values of a column.
func distinct(c *table.Column) int {
	if !c.Kind.Ordered() {
		return len(slices.DeleteFunc(c.Counts(), func(n int) bool { return n == 0 }))
	}
	values := slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN)
	slices.Sort(values)
	return len(slices.Compact(values))
}

// LastWord returns the last word of a name in lower case. In customerID that is id.
func LastWord(name string) string {
	runes := []rune(strings.TrimRight(name, ". "))
	if strings.HasSuffix(name, "#") {
		return "#"
	}
	i := len(runes)
	for i > 0 && unicode.IsLetter(runes[i-1]) {
		if i--; i > 0 && unicode.IsUpper(runes[i]) && unicode.IsLower(runes[i-1]) {
			break
		}
	}
	return strings.ToLower(string(runes[i:]))
}
