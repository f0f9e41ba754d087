package fill

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// order says how to read a date whose spelling leaves the order of its fields
// open. A month's name or a leading year of four digits speaks for itself, so
// one order reads a column of mixed spellings.
type order string

const (
	dayFirst   order = "dmy"
	monthFirst order = "mdy"
	yearFirst  order = "ymd"
	monthOnly  order = "month"
	monthYear  order = "month_year"
	serial     order = "serial" // a spreadsheet's count of days
	unix       order = "unix"   // seconds since 1970
	clock      order = "time"
	bareClock  order = "hhmm"
)

// orders lists them all, the likeliest first.
var orders = [...]order{dayFirst, monthFirst, yearFirst, monthOnly, clock, monthYear, serial, unix, bareClock}

// dateFormat reads a date, a month or a time of day, and writes it anew.
type dateFormat struct {
	order  order
	layout []layoutItem
}

// layoutItem is a part of a date, or else literal text.
type layoutItem struct {
	part *datePart
	text string
}

// datePart is one way to write one field.
type datePart struct {
	name   string // in Prolog
	field  byte   // no layout writes a field twice
	padded int    // 1 if it has a leading zero, -1 if it could and has none
	cost   float64
}

var (
	yearParts = [...]datePart{{"year", 'y', 0, 0.2}, {"yy", 'y', 0, 0.6}, {"quarter", 'm', 0, 0.6}}
	dayParts  = [...]datePart{
		{"dd", 'd', 1, 0.3}, {"day", 'd', -1, 0.35}, {"ordinal", 'd', 0, 0.5},
		{"weekday", 'w', 0, 0.5}, {"wkd", 'w', 0, 0.6},
	}
	monthParts = [...]datePart{{"mm", 'm', 1, 0.3}, {"month", 'm', -1, 0.35}, {"month_name", 'm', 0, 0.3}, {"mon", 'm', 0, 0.35}}
	clockParts = [...]datePart{
		{"hh", 'h', 0, 0.3}, {"hour", 'h', 0, 0.4}, {"hour12", 'h', 0, 0.5}, {"hh12", 'h', 0, 0.6},
		{"minute", 'i', 0, 0.3}, {"second", 's', 0, 0.5}, {"am_pm", 'p', 0, 0.1}, {"AM_PM", 'p', 0, 0.1},
	}
)

func (o order) parts() [][]datePart {
	switch o {
	case clock, bareClock:
		return [][]datePart{clockParts[:]}
	case monthOnly:
		return [][]datePart{monthParts[:]}
	case monthYear:
		return [][]datePart{yearParts[:], monthParts[:]}
	case unix:
		return [][]datePart{yearParts[:], dayParts[:], monthParts[:], clockParts[:]}
	}
	return [][]datePart{yearParts[:], dayParts[:], monthParts[:]}
}

func (p *datePart) write(t time.Time) string {
	switch p.name {
	case "ordinal":
		return ordinal(t.Day())
	case "quarter":
		return "Q" + strconv.Itoa((int(t.Month())+2)/3)
	case "hour":
		return strconv.Itoa(t.Hour())
	}
	for _, l := range [...][2]string{
		{"year", "2006"}, {"mm", "01"}, {"dd", "02"}, {"yy", "06"}, {"day", "2"}, {"month", "1"},
		{"month_name", "January"}, {"mon", "Jan"}, {"weekday", "Monday"}, {"wkd", "Mon"},
		{"hh", "15"}, {"hour12", "3"}, {"hh12", "03"}, {"minute", "04"}, {"second", "05"}, {"am_pm", "pm"},
	} {
		if l[0] == p.name {
			return t.Format(l[1])
		}
	}
	return t.Format("PM")
}

func ordinal(n int) string {
	if ones := n % 10; 1 <= ones && ones <= 3 && n%100/10 != 1 {
		return fmt.Sprint(n, [...]string{"st", "nd", "rd"}[ones-1])
	}
	return fmt.Sprint(n, "th")
}

func (f *dateFormat) rewrite(text string) string {
	if t, ok := f.order.read(text); ok {
		return f.write(t)
	}
	return ""
}

func (f *dateFormat) write(t time.Time) string {
	var b strings.Builder
	for _, item := range f.layout {
		if b.WriteString(item.text); item.part != nil {
			b.WriteString(item.part.write(t))
		}
	}
	return b.String()
}

// dateField is a run of digits, or with no digits a month's name.
type dateField struct{ value, digits int }

// dateFields lists the runs of digits and the months' names in text.
func dateFields(text string) []dateField {
	fields := make([]dateField, 0, 8)
	for i := 0; i < len(text); {
		if j := tokens[digitsToken].end(text, i); j > i {
			value, _ := strconv.Atoi(text[i:min(j, i+8)])
			fields, i = append(fields, dateField{value, j - i}), j
		} else if j := i + asciiWord(text[i:]); j > i {
			if month := monthNamed(text[i:j]); month != 0 {
				fields = append(fields, dateField{month, 0})
			}
			i = j
		} else {
			i++
		}
	}
	return fields
}

func asciiWord(text string) int {
	i := 0
	for i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z' {
		i++
	}
	return i
}

// monthNamed returns the month whose English name starts with word, of three letters or more, or else 0.
func monthNamed(word string) int {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if name := m.String(); len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) {
			return int(m)
		}
	}
	return 0
}

func (o order) read(text string) (time.Time, bool) {
	if o == clock {
		return readClock(text)
	} else if o.counts() {
		return o.readCount(text)
	}
	f := dateFields(text)
	switch first := (dateField{1, 1}); {
	case o == monthOnly && len(f) == 1:
		return makeDate(dateField{2001, 4}, f[0], first)
	case o == monthYear && len(f) == 2 && (f[0].digits == 4 || f[1].digits == 0):
		return makeDate(f[0], f[1], first)
	case o == monthYear && len(f) == 2:
		return makeDate(f[1], f[0], first)
	case o == monthOnly || o == monthYear:
		return time.Time{}, false
	}
	if len(f) > 0 && f[0].digits == 8 {
		v := f[0].value
		if f = []dateField{{v / 1e6, 2}, {v / 1e4 % 100, 2}, {v % 1e4, 4}}; o == yearFirst {
			f = []dateField{{v / 1e4, 4}, {v / 100 % 100, 2}, {v % 100, 2}}
		}
	}
	switch {
	case len(f) < 3:
		return time.Time{}, false
	case f[0].digits == 0:
		return makeDate(f[2], f[0], f[1])
	case f[0].digits == 4 || o == yearFirst && f[2].digits != 4:
		return makeDate(f[0], f[1], f[2])
	case f[1].digits == 0 || o == dayFirst:
		return makeDate(f[2], f[1], f[0])
	case o == monthFirst:
		return makeDate(f[2], f[0], f[1])
	}
	return time.Time{}, false
}

// counts reports whether o reads a bare number. Any number might be such a moment, so one field of it is no evidence.
func (o order) counts() bool { return o == serial || o == unix || o == bareClock }

func (o order) readCount(text string) (time.Time, bool) {
	n, err := strconv.ParseUint(text, 10, 40)
	switch size := len(text); o {
	case serial:
		return time.Date(1899, 12, 30+int(n%1e5), 0, 0, 0, 0, time.UTC), err == nil && size == 5
	case unix:
		return time.Unix(int64(n), 0).UTC(), err == nil && (size == 9 || size == 10)
	default:
		return time.Date(2001, 1, 1, int(n/100%100), int(n%100), 0, 0, time.UTC), err == nil && size <= 4 && n/100 < 24 && n%100 < 60
	}
}

// makeDate takes a year of two digits to lie in 1969 to 2068, as POSIX does.
func makeDate(year, month, day dateField) (time.Time, bool) {
	y := year.value
	if year.digits == 2 {
		y = 1969 + (y+31)%100
	}
	t := time.Date(y, time.Month(month.value), day.value, 0, 0, 0, 0, time.UTC)
	return t, (year.digits == 2 || year.digits == 4) && y >= 1000 && month.digits <= 2 && day.digits != 0 && day.digits <= 2 &&
		int(t.Month()) == month.value && t.Day() == day.value
}

// readClock reads the first time in text that is written H:MM or H:MM:SS, and an am or pm after it.
func readClock(text string) (time.Time, bool) {
	codes := tokenPattern(codeToken).find(nil, text)
	i := slices.IndexFunc(codes, func(s span) bool { return strings.Contains(s.of(text), ":") })
	if i < 0 {
		return time.Time{}, false
	}
	f := append(dateFields(codes[i].of(text)), dateField{0, 2})
	hour := f[0].value
	rest := span{codes[i].hi, len(text)}.trimmed(text).of(text)
	if half := strings.ToLower(rest[:asciiWord(rest)]); half == "am" || half == "pm" {
		if hour > 12 {
			return time.Time{}, false
		}
		if hour %= 12; half == "pm" {
			hour += 12
		}
	}
	return time.Date(2001, 1, 1, hour, f[1].value, f[2].value, 0, time.UTC),
		f[0].digits <= 2 && f[1].digits == 2 && f[2].digits == 2 && hour < 24 && f[1].value < 60 && f[2].value < 60
}

// dateSteps proposes the formats under which text gives some part of output, which is in lower case.
func dateSteps(text, output string, propose func(step, float64)) {
	for i, o := range orders {
		t, ok := o.read(text)
		if !ok {
			continue
		}
		search := layoutSearch{order: o, base: 2.6 + 0.1*float64(i), propose: propose}
		if o.counts() {
			search.base += 2
		}
		for _, parts := range o.parts() {
			for i := range parts {
				search.parts = append(search.parts, &parts[i])
				search.texts = append(search.texts, strings.ToLower(parts[i].write(t)))
			}
		}
		for start := range output {
			if lastClass(output[:start]) != firstClass(output[start:]) {
				search.extend(nil, output[start:])
			}
		}
	}
}

// layoutSearch finds the layouts that write one date as a prefix of some text.
type layoutSearch struct {
	order   order
	base    float64
	parts   []*datePart
	texts   []string // what each part writes
	propose func(step, float64)
}

func (s *layoutSearch) extend(layout []layoutItem, output string) {
	for i, part := range s.parts {
		rest, ok := strings.CutPrefix(output, s.texts[i])
		if !ok || slices.ContainsFunc(layout, func(l layoutItem) bool { return l.part != nil && l.part.field == part.field }) {
			continue
		}
		longer := append(slices.Clip(layout), layoutItem{part: part})
		if c := firstClass(rest); c != lastClass(s.texts[i]) && (layout != nil || !s.order.counts()) {
			s.propose(step{op: opDate, date: &dateFormat{s.order, longer}}, s.base+layoutCost(longer))
		}
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return classOf(r)&alnum == 0 })
		if after != rest {
			longer = append(longer, layoutItem{text: rest[:len(rest)-len(after)]})
		}
		s.extend(longer, after)
	}
}

// layoutCost favours the customs that decide what one example leaves open: day
// and month are padded alike, a day beside a month's name is not padded, a day
// does not follow the year, and am or pm goes with hours up to twelve.
func layoutCost(layout []layoutItem) float64 {
	var cost float64
	var fields, names string
	padded := map[byte]int{}
	for _, item := range layout {
		if p := item.part; p != nil {
			cost, fields, names, padded[p.field] = cost+p.cost, fields+string(p.field), names+p.name, p.padded
		}
	}
	for _, odd := range []bool{
		padded['d']*padded['m'] < 0,
		padded['d'] > 0 && strings.Contains(fields, "m") && padded['m'] == 0 && strings.HasPrefix(layout[1].text, " "),
		strings.Contains(fields, "ydm") || strings.Contains(fields, "dym") || strings.Contains(fields, "myd"),
		strings.Contains(fields, "p") != strings.Contains(names, "12"),
	} {
		if odd {
			cost += 1.5
		}
	}
	return cost
}
