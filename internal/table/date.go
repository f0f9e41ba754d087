package table

import (
	"math"
	"strings"
	"time"
)

// A date is held as the seconds since the start of 1970, UTC. Day is one day of them.
const Day = 24 * 60 * 60

// FormatDate writes a date as 2024-03-21, with the time unless it is midnight.
// Such texts sort as their dates do.
func FormatDate(seconds float64) string {
	t := time.Unix(int64(seconds), 0).UTC()
	if math.Mod(seconds, Day) == 0 {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime)
}

// ParseDate reads a date that can be read in only one way.
func ParseDate(s string) (seconds float64, ok bool) {
	r := readDate(s, DayFirst)
	return r.value, r.fit != unreadable && r.fit != ambiguous
}

// readDate reads a trimmed cell that holds a year, month and day in one of the
// usual orders, the month perhaps by its English name, and then perhaps a time.
func readDate(s string, style Style) reading {
	if len(s) < 6 || len(s) > 48 {
		return reading{}
	}
	if len(s) == 7 && s[4] == '-' { // a month stands for its first day
		s += "-01"
	}
	var parts, digits [3]int
	named, separator := -1, byte(0)
	for i := 0; i < 3; {
		if n, size := leadingInt(s); size > 0 {
			parts[i], digits[i], s = n, size, s[size:]
			if len(s) >= 2 && (s[:2] == "st" || s[:2] == "nd" || s[:2] == "rd" || s[:2] == "th") {
				s = s[2:]
			}
		} else {
			word := s[:len(s)-len(strings.TrimLeftFunc(s, isLetter))]
			s = s[len(word):]
			if i == 0 && indexOfName(Weekdays, word) > 0 {
				s = strings.TrimLeft(s, ", ")
				continue
			}
			if parts[i] = indexOfName(Months, word); parts[i] == 0 || named >= 0 {
				return reading{}
			}
			named = i
		}
		if i++; i < 3 {
			rest := strings.TrimLeft(s, "-/., ")
			if len(rest) == len(s) && named < 0 && (s == "" || !isLetter(rune(s[0]))) {
				return reading{}
			}
			if i == 1 && s != "" {
				separator = s[0]
			}
			s = rest
		}
	}
	clock, ok := readClock(s)
	if !ok || named < 0 && (separator == ' ' || separator == ',') {
		return reading{}
	}
	at := func(y, m, d int) (float64, bool) {
		year := parts[y]
		if digits[y] == 2 {
			year += 1900
			if year < 1969 { // as POSIX does
				year += 100
			}
		}
		t := time.Date(year, time.Month(parts[m]), parts[d], 0, 0, 0, 0, time.UTC)
		valid := (digits[y] == 2 || digits[y] == 4) && parts[m] >= 1 && parts[m] <= 12 && t.Day() == parts[d] && d != named && digits[d] <= 2
		return float64(t.Unix() + int64(clock)), valid
	}
	only := func(v float64, ok bool) reading { return either(v, ok, v, ok) }
	switch {
	case digits[0] == 4:
		return only(at(0, 1, 2))
	case named == 0:
		return only(at(2, 0, 1))
	case named < 0 && separator == '.' && digits[2] == 2 && digits[0]+digits[1] < 4:
		return reading{} // a version, such as 1.2.10
	}
	dmy, dmyOK := at(2, 1, 0)
	mdy, mdyOK := at(2, 0, 1)
	switch {
	case named >= 0:
		return only(dmy, dmyOK)
	case separator == '.' && dmyOK: // no country puts the month first between dots
		return only(dmy, true)
	case style == MonthFirst:
		return either(mdy, mdyOK, dmy, dmyOK)
	}
	return either(dmy, dmyOK, mdy, mdyOK)
}

// excelEpoch is the number by which a spreadsheet stores 1970-01-01.
const excelEpoch = 25569

// readKnownDate is readDate for a column known to hold dates. There a number is
// a date too: 20240321, or a spreadsheet's count of days.
func readKnownDate(s string, style Style) reading {
	n, ok := readPlain(s, Point)
	switch {
	case ok && len(s) == 8 && n.fit == neutral:
		return readDate(s[:4]+"-"+s[4:6]+"-"+s[6:], style)
	case ok && n.value >= 10_000 && n.value < 100_000:
		return reading{value: math.Round((n.value - excelEpoch) * Day), fit: neutral}
	}
	return readDate(s, style)
}

// Months and Weekdays are the names that a date may hold, whole or cut to three letters or more.
const (
	Months   = "january february march april may june july august september october november december"
	Weekdays = "monday tuesday wednesday thursday friday saturday sunday"
)

// indexOfName returns which of the names word is or abbreviates, counting from 1, and else 0.
func indexOfName(names, word string) int {
	i := 0
	for name := range strings.SplitSeq(names, " ") {
		if i++; len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(name[:len(word)], word) {
			return i
		}
	}
	return 0
}

// readClock reads what follows a date: nothing, or a time with perhaps a zone.
// It returns the seconds since midnight UTC.
func readClock(s string) (int, bool) {
	if s == "" {
		return 0, true
	}
	s = strings.TrimLeft(s, "T, ")
	var hms [3]int
	for i := range hms {
		n, size := leadingInt(s)
		if size == 0 || size > 2 || n > 60 {
			return 0, false
		}
		hms[i], s = n, s[size:]
		if i == 2 || !strings.HasPrefix(s, ":") {
			if i == 0 || hms[0] > 24 {
				return 0, false
			}
			break
		}
		s = s[1:]
	}
	if strings.HasPrefix(s, ".") {
		s = strings.TrimLeftFunc(s[1:], isDigit)
	}
	s = strings.ToUpper(strings.TrimSpace(s))
	if strings.HasPrefix(s, "AM") || strings.HasPrefix(s, "PM") {
		if hms[0] %= 12; s[0] == 'P' {
			hms[0] += 12
		}
		s = strings.TrimSpace(s[2:])
	}
	seconds := hms[0]*3600 + hms[1]*60 + hms[2]
	if s == "" || s == "Z" || s == "UTC" || s == "GMT" {
		return seconds, true
	}
	zone := strings.Replace(s[1:], ":", "", 1)
	n, size := leadingInt(zone)
	if s[0] != '+' && s[0] != '-' || size != len(zone) || size != 2 && size != 4 {
		return 0, false
	}
	if size == 2 {
		n *= 100
	}
	offset := n/100*3600 + n%100*60
	if s[0] == '+' {
		offset = -offset
	}
	return seconds + offset, true
}

// leadingInt returns the number that s starts with, and how many digits it has.
func leadingInt(s string) (n, size int) {
	for ; size < len(s) && size < 9 && isDigit(rune(s[size])); size++ {
		n = n*10 + int(s[size]-'0')
	}
	return n, size
}

func isLetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
