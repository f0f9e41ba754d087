package record

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/table"
)

// Limits that keep a report readable, and its work in step with the number of rows.
const (
	MaxArms       = 32
	MaxConcepts   = 200
	MaxConditions = 1000
)

// input reads the rows of one table. It keeps the first error.
type input struct {
	*builder
	sheet *table.Sheet
	row   int
	at    [columnCount]int // each of our columns' place in the sheet, or -1
	where map[int][]string
	err   error
	// newest is the person who was added last.
	newest *member

	phases        map[string]phaseCell
	otherPhases   map[string]bool
	unscored      int
	firstUnscored diag.Place
}

func (in *input) findColumns() error {
	if in.phases != nil {
		return nil
	}
	in.phases, in.where = map[string]phaseCell{}, map[int][]string{}
	var names []string
	for _, name := range in.sheet.Names {
		names = append(names, squash(name))
	}
	for name, values := range in.opts.Where {
		if at := slices.Index(names, squash(name)); at >= 0 {
			in.where[at], in.found[name] = values, true
		}
	}
	named := map[string]int{}
	for ours, theirs := range in.opts.Columns {
		if at := slices.Index(names, squash(theirs)); at >= 0 {
			named[ours], in.found[theirs] = at, true
		}
	}
	for _, at := range named {
		names[at] = "" // it is no longer what its name would say
	}
	for i, c := range columns() {
		at, ok := named[c.Name]
		if !ok {
			at = c.in(names)
		}
		in.at[i] = at
	}
	in.answered = in.answered || in.has(colScore, colWeights, colCode, colPost)
	in.phased = in.phased || in.has(colPhase)
	missing := ""
	switch {
	case !in.has(colParticipant):
		missing = "participant"
	case in.has(colPhase) && !in.has(colScore, colWeights, colCode, colStrategy):
		missing = "score"
	default:
		return nil
	}
	return diag.At(diag.Place{File: in.sheet.File}, "there is no column called %s among %s; name it with --column %[1]s=NAME", missing, table.Some(in.sheet.Names, 8))
}

// has reports whether the table has any of the columns.
func (in *input) has(columns ...int) bool {
	for _, c := range columns {
		if in.at[c] >= 0 {
			return true
		}
	}
	return false
}

func (in *input) fail(format string, args ...any) {
	if in.err == nil {
		in.err = diag.At(in.sheet.Place(in.row), format, args...)
	}
}

func (in *input) refuse(column int, want string) {
	in.fail("%s is %s; %s", in.sheet.Names[in.at[column]], table.Some([]string{in.text(column)}, 1), want)
}

// text returns a cell without the spaces around it, or the apostrophe that keeps a spreadsheet from running it.
func (in *input) text(column int) string {
	if in.at[column] < 0 {
		return ""
	}
	return in.cell(column)
}

func (in *input) cell(column int) string {
	cell := in.sheet.Columns[in.at[column]].At(in.row)
	if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte("=@+-", cell[1]) >= 0 {
		cell = cell[1:]
	}
	return strings.TrimSpace(cell)
}

// value is text for a column in which a mark such as NA means that there is none.
func (in *input) value(column int) string {
	cell := in.text(column)
	if cell == "" || cell == "-" || len(cell) <= len("#n/a") && slices.Contains(table.MissingMarks(), strings.ToLower(cell)) {
		return ""
	}
	return cell
}

// number returns NaN for a blank. No figure of a study is in thousands, so a comma is a decimal mark.
func (in *input) number(column int) (v float64, ok bool) {
	cell := in.text(column)
	if cell == "" {
		return math.NaN(), true
	} else if len(cell) == 1 && cell[0]-'0' <= 9 {
		return float64(cell[0] - '0'), true
	}
	digits, percent := strings.CutSuffix(strings.Replace(cell, ",", ".", 1), "%")
	if v, err := strconv.ParseFloat(strings.TrimSpace(digits), 64); err == nil && !math.IsInf(v, 0) {
		if percent {
			v /= 100
		}
		return v, true
	}
	return math.NaN(), in.value(column) == ""
}

// seconds is lenient, since no effect rests on a time.
func (in *input) seconds(column int) float64 {
	v, ok := in.number(column)
	if !ok {
		if whole, ok := table.ParseNumber(strings.TrimRight(in.text(column), "second ")); ok {
			return whole
		}
	}
	return v
}

func (in *input) flag(column int) bool {
	cell := in.value(column)
	if cell == "" {
		return false
	}
	value, ok := table.Truth(cell)
	if !ok {
		in.refuse(column, "write yes or no")
	}
	return value
}

func (in *input) meetsWhere() bool {
	for at, values := range in.where {
		cell := table.Fold(in.sheet.Columns[at].At(in.row))
		if !slices.ContainsFunc(values, func(v string) bool { return table.Fold(v) == cell }) {
			return false
		}
	}
	return true
}

// isSummary reports whether the row is a spreadsheet's total or mean.
func (in *input) isSummary() bool {
	id := in.text(colParticipant)
	return id != in.newest.ID && slices.Contains([]string{"total", "totals", "grandtotal", "sum", "mean", "average"}, squash(id))
}

func (in *input) member() *member {
	id := in.text(colParticipant)
	if id == "" {
		in.refuse(colParticipant, "each row needs one")
		return nil
	}
	if id == in.newest.ID {
		return in.newest
	}
	key := table.Fold(id)
	if in.people[key] == nil {
		// Rows mostly come person by person, and as many for each.
		in.newest = &member{Person: Person{ID: id, Responses: slices.Grow([]Response(nil), len(in.newest.Responses))}, first: in.sheet.Place(in.row)}
		in.people[key] = in.newest
	}
	return in.people[key]
}

// readRow takes what a row says of its person, and its responses. A table with no
// phases holds raters' codes, or a post-test alone, or a pre-test and a post-test side by side.
// After a table with phases, a score that has no item is taken to be the person's total.
func (in *input) readRow(m *member) {
	in.readArm(m)
	in.readPerson(&m.Person)
	switch {
	case in.has(colPhase):
		cell := in.text(colPhase)
		p, ok := in.phases[cell]
		if !ok {
			p = parsePhase(cell)
			in.phases[cell] = p
		}
		if p.phase != "" {
			in.readResponse(m, p, colScore)
		} else if cell != "" {
			in.otherPhases[cell] = true
		}
	case in.has(colCode):
		in.readResponse(m, phaseCell{phase: Written}, colScore)
	case in.has(colPost):
		if in.value(colPre) != "" {
			in.readResponse(m, phaseCell{phase: Pre}, colPre)
		}
		if in.value(colPost) != "" {
			in.readResponse(m, phaseCell{phase: Post}, colPost)
		}
	case in.has(colScore, colWeights) && (!in.phased || in.has(colItem)):
		in.readResponse(m, phaseCell{phase: Post}, colScore)
	}
}

func (in *input) readArm(m *member) {
	name := in.text(colArm)
	if name == "" && m.Arm == "" {
		name = strings.TrimSpace(in.text(colOrder) + " " + in.text(colExplanation))
	}
	if name = cmp.Or(name, m.Arm); name == "" || name == m.Arm && !in.has(colOrder, colExplanation) {
		return
	}
	key := table.Fold(name)
	if in.arms[key] == nil {
		if len(in.arms) == MaxArms {
			in.fail("there are more than %d arms; if another column holds the arms, name it with --column arm=NAME", MaxArms)
		}
		in.arms[key] = &armSeen{Arm: Arm{Name: name}}
		if strings.TrimRight(name, "0") == key+"." {
			in.arms[key].Name = key // a number that a data frame wrote as 1.0
		}
	}
	a := in.arms[key]
	if m.Arm != "" && m.Arm != a.Name {
		in.fail("participant %q is in arm %q here, and in arm %q at %v; each person needs one name and one arm", m.ID, name, m.Arm, m.first)
	}
	m.Arm = a.Name
	if order := in.text(colOrder); order != "" && !strings.EqualFold(order, a.Order) {
		if a.Order != "" {
			in.refuse(colOrder, "other rows of arm "+strconv.Quote(name)+" differ")
		}
		a.Order = order
	}
	if form := in.text(colExplanation); form != "" && !strings.EqualFold(form, a.Explanation) {
		if yes, _ := table.Truth(form); yes || strings.EqualFold(form, "WEX") {
			form = "explained"
		} else if unaided(form) {
			form = ""
		}
		if a.stated && form != a.Explanation {
			in.refuse(colExplanation, "other rows of arm "+strconv.Quote(name)+" differ")
		}
		a.Explanation, a.stated = form, true
	}
}

func (in *input) readPerson(p *Person) {
	if status := in.text(colStatus); status != "" && status != string(p.Status) {
		switch squash(status) {
		case "finished", "complete", "completed", "done", "approved", "awaitingreview":
			p.Status = Finished
		case "active", "started", "inprogress":
			p.Status = Active
		case "abandoned", "incomplete", "dropped", "dropout", "timedout":
			p.Status = Abandoned
		case "withdrew", "withdrawn", "returned":
			p.Status = Withdrew
		default:
			in.refuse(colStatus, "write finished, active, abandoned or withdrew")
		}
	}
	if reason := in.value(colExcluded); reason != "" {
		if yes, ok := table.Truth(reason); !ok {
			p.Excluded = reason
		} else if yes {
			p.Excluded = "marked as excluded"
		}
	}
	if in.value(colIncluded) != "" && !in.flag(colIncluded) {
		p.Excluded = "marked as not included"
	}
	p.Simulated = p.Simulated || in.flag(colSimulated)
	if aptitude, ok := in.number(colAptitude); !ok {
		in.refuse(colAptitude, "write a number")
	} else if !math.IsNaN(aptitude) && p.Aptitude == nil {
		p.Aptitude = new(aptitude)
	}
}
