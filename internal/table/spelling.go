package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spelling is a way of writing values that a column showed, beyond the plain ways that any SQL is written to read.
type Spelling struct {
	Form Form `json:"form"`
	// Text is the mark itself for a Mark, and else the first cell of the form.
	Text string `json:"text"`
}

// Form is a kind of Spelling.
type Form string

// The forms of dates, of numbers, and of levels.
const (
	MonthName  Form = "month_name"  // 3 March 2024
	ShortYear  Form = "short_year"  // 03/04/24
	DayCount   Form = "day_count"   // 45372
	TwelveHour Form = "twelve_hour" // 2024-03-21 1:30 PM
	NamedUTC   Form = "named_utc"   // 2024-03-21 13:30 UTC
	ShortZone  Form = "short_zone"  // 2024-03-21 13:30+01
	NearSecond Form = "near_second" // 2024-03-21 13:30:00.9997
	NoSuchDay  Form = "no_such_day" // 2024-02-30, which counts as missing
	LooseDate  Form = "loose_date"  // any other, such as 2024-3-5, 2024-03, or day and month in the other order

	Brackets  Form = "brackets"   // (12)
	MinusLast Form = "minus_last" // 12-
	MinusSign Form = "minus_sign" // −12
	Infinity  Form = "infinity"   // inf
	Mark      Form = "mark"       // a space, apostrophe, currency or unit that does not change the number
	Irregular Form = "irregular"  // any other, such as 1,5 among decimal points

	Variant Form = "variant" // differs from its level by more than outer spaces and plain letter case
)

func formsOf(k Kind) []Form {
	switch k {
	case Date:
		return []Form{MonthName, ShortYear, DayCount, TwelveHour, NamedUTC, ShortZone, NearSecond, NoSuchDay, LooseDate}
	case Number:
		return []Form{Brackets, MinusLast, MinusSign, Infinity, Mark, Irregular}
	}
	return []Form{Variant}
}

// Spelled returns the texts of f's spellings of one form.
func (f *Field) Spelled(form Form) (texts []string) {
	for _, s := range f.Spellings {
		if s.Form == form {
			texts = append(texts, s.Text)
		}
	}
	return texts
}

// note adds a spelling, unless f has one that says the same.
func (f *Field) note(form Form, text string) {
	if texts := f.Spelled(form); texts == nil || form == Mark && !slices.Contains(texts, text) {
		f.Spellings = append(f.Spellings, Spelling{form, strings.Clone(text)})
	}
}

// shapes returns the first row of each shape that the cells have. Cells have one shape if they differ only in
// which digits they have, and both or neither gave a value. A zero that leads a number counts, as it rules out thousands.
func (sc *scan) shapes() (rows []int) {
	seen := map[string]bool{}
	var shape []byte
	for row, cell := range sc.sheet.Columns[sc.column].All() {
		missing := math.IsNaN(sc.values[row])
		if sc.Kind == Number && !missing && isBare(cell, sc.Style) {
			continue
		}
		shape = append(shape[:0], cell...)
		for i, c := range shape {
			if isDigit(rune(c)) && (c != '0' || sc.Kind == Date || i > 0 && isDigit(rune(cell[i-1]))) {
				shape[i] = '9'
			}
		}
		if missing {
			shape = append(shape, 0)
		}
		if sc.Kind == Date && rollsOver(cell) {
			shape = append(shape, 1)
		} else if sc.Kind == Date && goesOn(cell, ".999") {
			shape = append(shape, 2)
		}
		if !seen[string(shape)] {
			seen[string(shape)], rows = true, append(rows, row)
		}
	}
	return rows
}

// isBare reports whether a cell that gave a number has only digits, and perhaps a minus first and a point.
func isBare(cell string, style Style) bool {
	points := 0
	for i := range len(cell) {
		if c := cell[i]; c == '.' && style != Comma {
			points++
		} else if c-'0' > 9 && (c != '-' || i > 0) {
			return false
		}
	}
	return points <= 1
}

// rollsOver reports whether a time is one that engines carry into the next second, minute or day, each in its own way.
func rollsOver(cell string) bool {
	i := strings.IndexByte(cell, ':')
	return i >= 2 && (cell[i-2:i] == "24" || strings.Contains(cell[i:], ":60") || goesOn(cell[i:], ".999999"))
}

// goesOn reports whether a digit follows the start of a fraction in a cell.
func goesOn(cell, start string) bool {
	_, rest, _ := strings.Cut(cell, start)
	return rest != "" && isDigit(rune(rest[0]))
}

// noteSpellings gives f, which has its final style, the spellings of the cells that sc read.
func (sc *scan) noteSpellings(f *Field) {
	cells := sc.sheet.Columns[sc.column]
	if f.Kind == Number {
		tried := *sc
		tried.Style = f.Style
		rows := tried.shapes()
		for _, row := range rows {
			f.noteNumber(cells.At(row), sc.values[row])
		}
		for _, row := range rows { // now that all the marks are known
			if !f.rewritesTo(cells.At(row), sc.values[row]) {
				f.note(Irregular, cells.At(row))
			}
		}
		return
	}
	const clock = `\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d(:\d\d)?)?`
	local := `\d\d?/\d\d?/|\d\d?-\d\d?-`
	if f.Style != MonthFirst {
		local += `|\d\d?\.\d\d?\.`
	}
	plain := regexp.MustCompile(`^ *(\d{8}|\d{4}-\d\d-\d\dT` + clock + `|(\d{4}-\d\d-\d\d|\d{4}/\d\d/\d\d|(` + local + `)\d{4})( ` + clock + `)?) *$`)
	for _, row := range sc.shapes() {
		cell := cells.At(row)
		switch trimmed := strings.TrimSpace(cell); {
		case !strings.ContainsFunc(cell, isDigit):
		case !plain.MatchString(strings.TrimSuffix(cell, " UTC")) || rollsOver(cell):
			f.note(formOfDate(trimmed), cell)
		case readKnownDate(trimmed, sc.Style).fit == unreadable:
			f.note(NoSuchDay, cell)
		case strings.HasSuffix(cell, " UTC"):
			f.note(NamedUTC, cell)
		case strings.Contains(cell, ":") && strings.LastIndexAny(trimmed, "+-") == len(trimmed)-3:
			f.note(ShortZone, cell)
		case goesOn(cell, ".999"):
			f.note(NearSecond, cell)
		}
	}
	against := refutes
	if (f.Style == MonthFirst) != (sc.Style == MonthFirst) {
		against = confirms
	}
	if sc.fits[against] > 0 {
		f.note(LooseDate, sc.example(against).text)
	}
}

// formOfDate names what is most unusual in a date that is not plain.
func formOfDate(cell string) Form {
	words := strings.FieldsFunc(strings.ToLower(cell), func(c rune) bool { return !isLetter(c) })
	numbers := strings.FieldsFunc(cell, func(c rune) bool { return !isDigit(c) })
	switch _, isNumber := readPlain(cell, Point); {
	case isNumber:
		return DayCount
	case slices.ContainsFunc(words, func(w string) bool { return indexOfName(Months, w) > 0 }):
		return MonthName
	case slices.Contains(words, "am") || slices.Contains(words, "pm"):
		return TwelveHour
	case len(numbers) >= 3 && len(numbers[0]) <= 2 && len(numbers[2]) == 2:
		return ShortYear
	}
	return LooseDate
}

// noteNumber adds the spellings without which a cell is not rewritten to its value.
func (f *Field) noteNumber(cell string, value float64) {
	if math.IsNaN(value) || f.rewritesTo(cell, value) {
		return
	}
	trimmed := strings.TrimSpace(cell)
	switch {
	case !strings.ContainsFunc(cell, unicode.IsDigit):
		f.note(Infinity, cell)
	case strings.Contains(cell, "("):
		f.note(Brackets, cell)
	case strings.HasSuffix(trimmed, "-") || strings.HasSuffix(trimmed, "−"):
		f.note(MinusLast, cell)
	}
	if strings.Contains(cell, "−") {
		f.note(MinusSign, cell)
	}
	if unit := readNumber(trimmed, Point).unit; unit != "" && unit != f.Unit {
		f.note(Mark, unit)
	}
	for _, c := range cell {
		if (unicode.IsSpace(c) || c == '\'' || c == '’') && !f.rewritesTo(cell, value) {
			f.note(Mark, string(c))
		}
	}
}

// Rewrites lists the pairs of old and new text that, in order, strip the cells of a column of numbers down to signs, digits, points and commas.
func (f *Field) Rewrites() (pairs [][2]string) {
	marks := f.Spelled(Mark)
	if f.Unit != "" {
		marks = append(marks, f.Unit)
	}
	if (f.Unit != "" || f.Style == Comma || f.Spellings != nil) && !slices.Contains(marks, " ") {
		marks = append(marks, " ")
	}
	slices.SortStableFunc(marks, func(a, b string) int { return len(b) - len(a) }) // US$ before $
	for _, mark := range marks {
		pairs = append(pairs, [2]string{mark, ""})
	}
	if f.Spelled(MinusSign) != nil {
		pairs = append(pairs, [2]string{"−", "-"})
	}
	if f.Spelled(Brackets) != nil {
		pairs = append(pairs, [2]string{"(", "-"}, [2]string{")", ""})
	}
	return pairs
}

// rewritesTo reports whether a cell comes to its value, or to none if that is NaN, by the steps that SQL takes for f.
func (f *Field) rewritesTo(cell string, value float64) bool {
	for _, pair := range f.Rewrites() {
		cell = strings.ReplaceAll(cell, pair[0], pair[1])
	}
	if math.Abs(value) == math.MaxFloat64 && !strings.ContainsFunc(cell, isDigit) {
		return f.Spelled(Infinity) != nil && strings.TrimSpace(cell) == cell
	}
	if strings.HasSuffix(cell, "-") && f.Spelled(MinusLast) != nil {
		cell = "-" + cell[:len(cell)-1]
	}
	if f.Style != Comma {
		cell = strings.ReplaceAll(cell, ",", "")
	} else if strings.Contains(cell, ",") || len(cell) >= 4 && cell[len(cell)-4] == '.' {
		cell = strings.ReplaceAll(strings.ReplaceAll(cell, ".", ""), ",", ".")
	}
	cell = strings.Trim(cell, " \t\r\n")
	v, err := strconv.ParseFloat(cell, 64)
	if err != nil || strings.Trim(cell, "0123456789+-.eE") != "" || strings.Contains(cell, "_") {
		return math.IsNaN(value)
	}
	return v == value
}

// noteVariants lists those of a column's distinct texts that only Key can match to their level, or see to be missing.
func (f *Field) noteVariants(texts []string) {
	simple := func(s string) string {
		s = strings.ReplaceAll(strings.ReplaceAll(strings.Trim(s, " \t\r\n"), "   ", " "), "  ", " ")
		if f.Kind == Exact {
			return s
		}
		return LowerASCII(s)
	}
	for _, text := range texts {
		s, key := simple(text), f.Key(text)
		if f.Kind == Boolean {
			key = Fold(text)
		}
		usual := s == key || f.Kind != Exact && (s == key+".0" || s == key+"." && !isMissing(key))
		if !usual && (f.Kind != Category || !slices.Contains(Capitals(key), s)) {
			f.Spellings = append(f.Spellings, Spelling{Variant, strings.Clone(text)})
		}
	}
}

// Capitals returns what LowerASCII makes of a key that is written in capitals, and of one that starts with a capital.
func Capitals(key string) []string {
	_, first := utf8.DecodeRuneInString(key)
	return []string{LowerASCII(strings.ToUpper(key)), LowerASCII(strings.ToUpper(key[:first]) + key[first:])}
}

// LowerASCII lowers only the letters of ASCII, as SQLite does, and PostgreSQL in the C locale.
func LowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII {
			return unicode.ToLower(r)
		}
		return r
	}, s)
}
