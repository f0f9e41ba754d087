package table

import (
	"cmp"
	"math"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/parallel"
)

// Styles are what the user says of cells that can be read in two ways.
type Styles struct {
	Decimal Style // Point or Comma
	Dates   Style // DayFirst or MonthFirst
}

func (s Styles) of(k Kind) Style {
	if k == Date {
		return s.Dates
	}
	return s.Decimal
}

// Check refuses styles that do not exist.
func (s Styles) Check() error {
	if s.Decimal != "" && s.Decimal != Point && s.Decimal != Comma {
		return diag.At(diag.Place{}, "--decimal takes point or comma, not %q", s.Decimal)
	}
	if s.Dates != "" && s.Dates != DayFirst && s.Dates != MonthFirst {
		return diag.At(diag.Place{}, "--dates takes dmy or mdy, not %q", s.Dates)
	}
	return nil
}

// Typing guides Infer. The zero value leaves all to the data.
type Typing struct {
	Styles
	Kinds   map[int]Kind // by column; a Category of yes and no becomes a Boolean
	Skip    map[int]bool // columns to leave out
	Threads int
}

// Infer chooses a type for each column from all its cells, and reads it so. A
// few words in a column of numbers or dates count as missing, with a warning.
// It is an error if nothing settles how an ambiguous cell is read.
func (s *Sheet) Infer(how Typing) (*Table, []diag.Message, error) {
	if err := how.Check(); err != nil {
		return nil, nil, err
	}
	columns, scans := make([]*Column, len(s.Names)), make([]*scan, len(s.Names))
	parallel.For(how.Threads, len(columns), func(_, i int) {
		if !how.Skip[i] {
			columns[i], scans[i] = s.inferColumn(i, how)
		}
	})
	// A column that does not show its style follows the others, if they agree.
	shown := map[Style]bool{}
	for _, sc := range scans {
		if sc != nil && s.Separator != 0 && sc.values != nil {
			shown[sc.shown()] = true
		}
	}
	t := &Table{Rows: s.Rows()}
	var warnings []diag.Message
	for i, c := range columns {
		if c == nil {
			continue
		}
		t.Columns = append(t.Columns, c)
		sc := scans[i]
		if !c.Kind.Ordered() {
			if sc != nil {
				odd := sc.example(unreadable)
				warnings = append(warnings, diag.At(odd.place, "%q is read as categories, because %d cells such as %s are not a %s; --type %q takes those as missing",
					c.Name, sc.fits[unreadable], quote(odd.text), sc.Kind, c.Name+"="+string(sc.Kind)))
			}
			continue
		}
		fallback := sc.usual()
		if style := sc.Style; shown[style] != shown[style.other()] && (fallback != Point || s.Separator != ',') {
			if fallback = style; !shown[style] {
				fallback = style.other()
			}
		}
		style, err := sc.settle(how.of(c.Kind), fallback)
		if err != nil {
			return nil, nil, err
		}
		c.Style, c.Numbers = style, sc.values
		if sc.fits[unreadable] > 0 {
			warnings = append(warnings, strayWarning(sc.example(unreadable), c.Field, sc.fits[unreadable]))
		}
	}
	parallel.For(how.Threads, len(columns), func(_, i int) {
		if c := columns[i]; c != nil && c.Kind.Ordered() {
			scans[i].noteSpellings(&c.Field)
		}
	})
	return t, warnings, nil
}

// example is a cell to quote in a message.
type example struct {
	place diag.Place
	text  string
}

func strayWarning(first example, f Field, count int) diag.Message {
	what := "a " + string(f.Kind)
	if f.Unit != "" {
		what += " in " + f.Unit
	}
	if count == 1 {
		return diag.At(first.place, "%s in %q is not %s, and counts as missing", quote(first.text), f.Name, what)
	}
	return diag.At(first.place, "%s in %q is not %s; all %d such cells count as missing", quote(first.text), f.Name, what, count)
}

// inferColumn returns a column, and for an ordered one the scan that holds its
// values. A category comes with a scan only if most of it is numbers or dates.
func (s *Sheet) inferColumn(i int, how Typing) (*Column, *scan) {
	c := &Column{Field: Field{Name: s.Names[i], Kind: how.Kinds[i]}}
	var nearly *scan
	for _, kind := range []Kind{Number, Date} {
		if c.Kind != "" && c.Kind != kind {
			continue
		}
		sc := &scan{sheet: s, column: i, known: c.Kind == kind, Field: Field{Kind: kind, Style: how.of(kind), Unit: s.commonUnit(i, kind)}}
		if sc.known && sc.run(s.Rows()) || sc.run(s.Rows()/2) && sc.convincing() {
			c.Kind, c.Unit = kind, sc.Unit
			return c, sc
		}
		if strays := sc.fits[unreadable]; strays > 0 && strays < sc.read() && sc.codes == 0 && sc.varied() {
			nearly, sc.values = sc, nil
		}
	}
	codes, texts, counts := spellings(s.Columns[i], s.Rows())
	if c.Kind = cmp.Or(c.Kind, Category); c.Kind == Category && areTruths(texts) {
		c.Kind = Boolean
	}
	var known map[string]int32
	if areCapitals(texts) {
		c.Levels, known = []string{"NA"}, map[string]int32{c.Key("NA"): 0}
	}
	c.readLevels(codes, texts, counts, known)
	c.noteVariants(texts)
	return c, nearly
}

// commonUnit returns the unit that nearly all of the first numbers of a column bear, if any.
func (s *Sheet) commonUnit(column int, kind Kind) string {
	units, total := map[string]int{}, 0
	for row := 0; row < s.Rows() && total < 50 && row < BatchRows && kind == Number; row++ {
		if r := readNumber(strings.TrimSpace(s.Columns[column].At(row)), Point); r.fit != unreadable {
			units[r.unit]++
			total++
		}
	}
	for unit, n := range units {
		if 10*n >= 9*total {
			return unit
		}
	}
	return ""
}

// scan reads a column as numbers or dates, and gathers what its cells show.
type scan struct {
	Field  // Style is the one tried
	sheet  *Sheet
	column int
	known  bool // whether the kind is given, not guessed
	values []float64
	fits   [refutes + 1]int // how many cells of each fit, missing ones aside
	first  [refutes + 1]int // the row of the first of them
	codes  int              // cells that are codes rather than numbers
}

// run reads the column, but gives up after more than limit unreadable cells.
func (sc *scan) run(limit int) bool {
	read, usual := readNumber, Point
	if sc.Kind == Date {
		if read, usual = readDate, DayFirst; sc.known {
			read = readKnownDate
		}
	}
	sc.Style = cmp.Or(sc.Style, usual)
	sc.fits, sc.codes = [refutes + 1]int{}, 0
	for row, cell := range sc.sheet.Columns[sc.column].All() {
		cell = strings.TrimSpace(cell)
		r := read(cell, sc.Style)
		if r.unit != "" && !strings.EqualFold(r.unit, sc.Unit) && (sc.Unit != "" || !isCurrency(r.unit)) {
			r = reading{}
		}
		if sc.values == nil {
			if r.fit == unreadable && sc.fits[unreadable] > min(limit, 200) && limit < sc.sheet.Rows() {
				return false // plainly text: spare the memory
			}
			if r.fit != unreadable {
				sc.values = missingNumbers(sc.sheet.Rows())
			}
		}
		if r.fit != unreadable {
			sc.values[row] = r.value
		} else if isMissingQuantity(cell) {
			continue
		}
		if r.code {
			sc.codes++
		}
		if sc.fits[r.fit]++; sc.fits[r.fit] == 1 {
			sc.first[r.fit] = row
		}
		if sc.fits[unreadable] > limit {
			return false
		}
	}
	if sc.values == nil {
		sc.values = missingNumbers(sc.sheet.Rows())
	}
	return true
}

func missingNumbers(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = math.NaN()
	}
	return values
}

// read counts the cells that gave a value.
func (sc *scan) read() int {
	return sc.fits[neutral] + sc.fits[ambiguous] + sc.fits[confirms] + sc.fits[refutes]
}

// convincing reports whether the column is of the kind tried, and any other cells are slips.
func (sc *scan) convincing() bool {
	strays, read := sc.fits[unreadable], sc.read()
	switch {
	case read == 0 || 10*strays > read:
		return false
	case sc.codes > 0 && sc.fits[neutral] == read && sc.areCodes():
		return false
	}
	// Among a few distinct numbers, a frequent text such as 4+ is one more category.
	return strays <= 2+read/1000 || sc.varied()
}

// varied reports whether the column has more values than one of categories would.
func (sc *scan) varied() bool {
	distinct := map[float64]bool{}
	for _, v := range sc.values {
		if !math.IsNaN(v) {
			if distinct[v] = true; len(distinct) > 12 {
				return true
			}
		}
	}
	return false
}

// areCodes reports whether a column with some leading zeros or very long numbers holds
// codes. It does not if the zeros are a slip, or only pad hours and the like to two digits.
func (sc *scan) areCodes() bool {
	shortest, longest := math.MaxInt, 0
	for row, cell := range sc.sheet.Columns[sc.column].All() {
		if n := len(strings.TrimSpace(cell)); !math.IsNaN(sc.values[row]) {
			shortest, longest = min(shortest, n), max(longest, n)
		}
	}
	return longest > exactDigits || shortest == longest && longest > 2 || shortest < longest && 20*sc.codes > sc.read() && longest > 3
}

func (sc *scan) example(f fit) example {
	row := sc.first[f]
	return example{sc.sheet.Place(row), strings.Clone(sc.sheet.Columns[sc.column].At(row))}
}

// shown returns the style of nearly all the cells that have only one reading, if there is one.
func (sc *scan) shown() Style {
	switch {
	case sc.fits[confirms] > 20*sc.fits[refutes]:
		return sc.Style
	case sc.fits[refutes] > 20*sc.fits[confirms]:
		return sc.Style.other()
	}
	return ""
}

// usual returns the style that the file's format implies. Semicolons are common
// where the decimal mark is a comma, but not only there.
func (sc *scan) usual() Style {
	if sc.Kind == Date || sc.sheet.Separator == ';' {
		return ""
	}
	if sc.fits[ambiguous] > 0 && sc.sheet.Separator != ',' && strings.Contains(sc.example(ambiguous).text, ",") {
		return ""
	}
	return Point
}

// settle chooses the column's style and leaves the values read in it. What is
// declared comes first, then what the cells show, then the fallback.
func (sc *scan) settle(declared, fallback Style) (Style, error) {
	style := cmp.Or(declared, sc.shown())
	if sc.fits[ambiguous] == 0 {
		return style, nil
	}
	name, flags := sc.sheet.Names[sc.column], "--decimal point or --decimal comma"
	if sc.Kind == Date {
		flags = "--dates dmy or --dates mdy"
	}
	if sc.fits[refutes] > 0 && (style == "" || declared != "" && sc.shown() != declared) {
		odd := sc.example(refutes)
		return "", diag.At(odd.place, "%s in %q cannot be read as %s, which leaves %s on line %d in doubt; write them all one way, or give %s",
			quote(odd.text), name, sc.Style.describe(), quote(sc.example(ambiguous).text), sc.example(ambiguous).place.Line, flags)
	}
	if style = cmp.Or(style, fallback); style == "" {
		doubt := sc.example(ambiguous)
		return "", diag.At(doubt.place, "%s in %q is ambiguous: it can be read as %s or as %s; give %s",
			quote(doubt.text), name, sc.Style.describe(), sc.Style.other().describe(), flags)
	}
	if style != sc.Style {
		sc.Style = style
		sc.run(sc.sheet.Rows())
	}
	return style, nil
}

func (s Style) describe() string {
	switch s {
	case DayFirst:
		return "day first"
	case MonthFirst:
		return "month first"
	}
	return "a number with a decimal " + string(s)
}

// Describe gives the field's kind as it is shown to a person.
func (f *Field) Describe() string {
	text := string(f.Kind)
	if f.Unit != "" {
		text += " in " + f.Unit
	}
	switch f.Style {
	case Comma:
		text += " (decimal comma)"
	case DayFirst, MonthFirst:
		text += " (" + f.Style.describe() + ")"
	}
	return text
}
