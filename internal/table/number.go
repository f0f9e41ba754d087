package table

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Style settles a cell that can be read in two ways, such as 1.234 or 03/04/2024.
// The zero Style is unknown.
type Style string

// Point and Comma are decimal marks. DayFirst and MonthFirst are orders of dates.
const (
	Point      Style = "point"
	Comma      Style = "comma"
	DayFirst   Style = "dmy"
	MonthFirst Style = "mdy"
)

func (s Style) other() Style {
	switch s {
	case Point:
		return Comma
	case Comma:
		return Point
	case DayFirst:
		return MonthFirst
	}
	return DayFirst
}

// fit says what a cell shows about the style that it was read in.
type fit uint8

const (
	unreadable fit = iota
	neutral        // the same in either style
	ambiguous      // another value in the other style
	confirms       // readable in this style only
	refutes        // readable in the other style only, and read so
)

// reading is a cell taken as a number or a date.
type reading struct {
	value float64
	unit  string
	fit   fit
	code  bool // digits that a number would not keep: a leading zero, or too many
}

// either combines the readings of a cell in the preferred style and in the other.
func either(value float64, ok bool, other float64, otherOK bool) reading {
	switch {
	case ok && otherOK && value == other:
		return reading{value: value, fit: neutral}
	case ok && otherOK:
		return reading{value: value, fit: ambiguous}
	case ok:
		return reading{value: value, fit: confirms}
	case otherOK:
		return reading{value: other, fit: refutes}
	}
	return reading{}
}

// exactDigits is how many decimal digits a float64 always keeps.
const exactDigits = 15

// readNumber reads a trimmed cell as people write numbers: with thousands
// separators, a currency or unit, and a minus sign before, after or as brackets.
func readNumber(s string, style Style) reading {
	if r, ok := readPlain(s, style); ok {
		return r
	}
	if !isASCII(s) {
		s = strings.ReplaceAll(width.Fold.String(s), "−", "-")
	}
	first, last := strings.IndexFunc(s, isDigit), strings.LastIndexFunc(s, isDigit)+1
	if first < 0 {
		if strings.EqualFold(strings.TrimLeft(s, "+-"), "inf") || strings.EqualFold(strings.TrimLeft(s, "+-"), "infinity") {
			if v, err := strconv.ParseFloat(s, 64); err == nil {
				return reading{value: math.Copysign(math.MaxFloat64, v), fit: neutral}
			}
		}
		return reading{}
	}
	if first > 0 && (s[first-1] == '.' || s[first-1] == ',') {
		first--
	}
	digits := s[first:last]
	negative, unit, ok := readAffixes(s[:first], s[last:])
	if !ok {
		return reading{}
	}
	point, pointOK := readDigits(digits, '.', ',')
	comma, commaOK := readDigits(digits, ',', '.')
	r := either(point, pointOK, comma, commaOK)
	if style == Comma {
		r = either(comma, commaOK, point, pointOK)
	}
	if negative {
		r.value = -r.value
	}
	whole := !strings.ContainsFunc(digits, func(c rune) bool { return !isDigit(c) })
	r.unit, r.code = unit, whole && (len(digits) > exactDigits || len(digits) > 1 && digits[0] == '0')
	return r
}

// ParseNumber reads a number in any spelling. A cell such as 1.234 has a decimal point.
func ParseNumber(s string) (float64, bool) {
	r := readNumber(strings.TrimSpace(s), Point)
	return r.value, r.fit != unreadable
}

// readPlain is readNumber for the usual case: a sign, a few digits and at most one point.
func readPlain(s string, style Style) (reading, bool) {
	sign := 1.0
	if s != "" && s[0] == '-' {
		sign, s = -1, s[1:]
	}
	if s == "" || len(s) > exactDigits {
		return reading{}, false
	}
	n, point := int64(0), -1
	for i := range len(s) {
		switch c := s[i]; {
		case c-'0' <= 9:
			n = n*10 + int64(c-'0')
		case c == '.' && point < 0 && i > 0 && i < len(s)-1:
			point = i
		default:
			return reading{}, false
		}
	}
	if point < 0 {
		return reading{value: sign * float64(n), fit: neutral, code: len(s) > 1 && s[0] == '0'}, true
	}
	decimals := len(s) - 1 - point
	r := reading{value: sign * float64(n) / math.Pow10(decimals), fit: confirms}
	if decimals == 3 && point <= 3 && s[0] != '0' {
		r.fit = ambiguous
	}
	return r, style != Comma
}

// readAffixes reads what stands before and after the digits.
func readAffixes(before, after string) (negative bool, unit string, ok bool) {
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	switch {
	case strings.Contains(before, "(") && strings.Contains(after, ")"):
		negative, before, after = true, strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1)
	case strings.Contains(before, "-"):
		negative, before = true, strings.Replace(before, "-", "", 1)
	case after == "-":
		negative, after = true, ""
	case after == ".":
		after = ""
	}
	before, after = strings.TrimSpace(strings.TrimPrefix(before, "+")), strings.TrimSpace(after)
	if before != "" {
		return negative, before, after == "" && isCurrency(before)
	}
	strange := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.Sc, unicode.So, unicode.No) && r != '%' && r != '/'
	}
	return negative, after, len(after) <= 8 && !strings.ContainsFunc(after, strange)
}

func isCurrency(unit string) bool {
	r, size := utf8.DecodeLastRuneInString(unit)
	return unicode.Is(unicode.Sc, r) && len(unit)-size <= 2 || unit == "USD" || unit == "EUR" || unit == "GBP" || unit == "CHF"
}

// readDigits reads an unsigned number. Thousands, or lakhs, may be set apart by
// group, a space or an apostrophe.
func readDigits(s string, mark, group rune) (float64, bool) {
	var buffer [40]byte
	plain := buffer[:0]
	run, groups, whole := 0, 0, true // digits since the last separator; separators so far
	for _, c := range s {
		switch {
		case isDigit(c):
			plain, run = append(plain, byte(c)), run+1
		case whole && (c == group || c == '\'' || c == '’' || unicode.IsSpace(c)):
			if run == 0 || run > 3 || plain[0] == '0' || groups > 0 && run != 3 && (run != 2 || c != ',') {
				return 0, false
			}
			run, groups = 0, groups+1
		case whole && groups > 0 && run != 3:
			return 0, false
		case c == mark:
			plain, whole = append(plain, '.'), false
		case c == 'e' || c == 'E' || !whole && (c == '+' || c == '-'):
			plain, whole = append(plain, byte(c)), false
		default:
			return 0, false
		}
	}
	if whole && groups > 0 && run != 3 {
		return 0, false
	}
	v, err := strconv.ParseFloat(string(plain), 64)
	return v, err == nil
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// FormatNumber writes v in as few digits as read back to it, without an exponent unless it is extreme.
func FormatNumber(v float64) string {
	if a := math.Abs(v); a != 0 && (a < 1e-7 || a >= 1e18) {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v+0, 'f', -1, 64) // adding zero turns -0 into 0
}
