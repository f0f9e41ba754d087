package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

const (
	// shownShares is how many columns get a bar of their own.
	shownShares = 12
	// barWidth is the characters in the longest bar.
	barWidth = 20
	// longRule is the characters beyond which a rule gets a line for each condition.
	longRule = 140
)

// String writes e for a terminal. A control character in the user's text is shown as its escape.
func (e *Explanation) String() string {
	var p paragraphs
	p.line(0, e.Headline)
	p.gap()
	for i, r := range e.Rules {
		number := ""
		if len(e.Rules) > 1 && (len(r.Conditions) > 0 || r.Fact || i < len(e.Rules)-1) {
			number = strconv.Itoa(i+1) + ". "
		}
		p.rule(number, r)
		if r.Evidence != "" {
			p.line(2, r.Evidence)
		}
	}
	p.gap()
	p.outline(e.Steps)
	if e.Foil != nil {
		for _, c := range e.Foil.Changes {
			p.line(1, fmt.Sprintf("%s: %s → %s", c.Column, shownCell(c.From), shownCell(c.To)))
		}
		p.gap()
		p.outline(e.Foil.Steps)
	}
	if e.Attribution != nil {
		p.attribution(e.Attribution)
	}
	p.gap()
	width := 0
	for _, t := range e.Things {
		width = max(width, utf8.RuneCountInString(t.Name))
	}
	for _, t := range e.Things {
		p.line(0, fmt.Sprintf("%-*s = %s", width, t.Name, t.Term))
	}
	p.grids(e.Things)
	p.gap()
	for _, note := range e.Notes {
		p.line(0, note)
	}
	return p.text.String()
}

// paragraphs is text in which no two blank lines meet.
type paragraphs struct {
	text  strings.Builder
	apart bool
}

func (p *paragraphs) gap() { p.apart = p.text.Len() > 0 }

func (p *paragraphs) line(depth int, text string) {
	if p.apart {
		p.text.WriteByte('\n')
	}
	p.apart = false
	p.text.WriteString(strings.Repeat("  ", depth))
	for _, r := range text {
		if unicode.IsControl(r) {
			p.text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			p.text.WriteRune(r)
		}
	}
	p.text.WriteByte('\n')
}

// outline writes steps, and sets apart each that is a heading.
func (p *paragraphs) outline(steps []Step) {
	for _, s := range steps {
		if s.Verdict == "" {
			p.gap()
		}
		p.step(s, 0)
	}
	p.gap()
}

func (p *paragraphs) step(s Step, depth int) {
	p.line(depth, strings.TrimLeft(s.Verdict.Mark()+" ", " ")+s.Text)
	for _, below := range s.Steps {
		p.step(below, depth+1)
	}
}

func (p *paragraphs) attribution(a *Attribution) {
	p.line(0, a.Caption())
	bars := a.Bars()
	label, figure := 0, 0
	for _, b := range bars {
		label, figure = max(label, utf8.RuneCountInString(b.Label)), max(figure, utf8.RuneCountInString(b.Figure))
	}
	for _, b := range bars {
		block := "█"
		if b.Length < 0 {
			block = "░"
		}
		bar := strings.Repeat(block, int(math.Round(math.Abs(b.Length)*barWidth)))
		p.line(1, strings.TrimRight(fmt.Sprintf("%-*s  %*s  %s", label, b.Label, figure, b.Figure, bar), " "))
	}
}

// Mark returns the sign that stands before a step.
func (v Verdict) Mark() string {
	switch v {
	case Holds:
		return "✓"
	case Fails:
		return "✗"
	case Undecided:
		return "?"
	}
	return ""
}

// Sentence joins the parts of r.
func (r Rule) Sentence() string {
	if r.Fact {
		return "Always, " + r.Conclusion + "."
	} else if len(r.Conditions) == 0 {
		return "Otherwise, " + r.Conclusion + "."
	}
	return "If " + strings.Join(r.Conditions, " and ") + ", then " + r.Conclusion + "."
}

func shownCell(cell string) string { return cmp.Or(cell, "(missing)") }

// Caption names the class, the unit and the baseline.
func (a *Attribution) Caption() string {
	what := "The output, in " + a.Unit + ","
	if a.Class != "" {
		what = "The " + a.Unit + " of " + a.Class
	}
	return fmt.Sprintf("%s is %.4g, against a baseline of %.4g (%s).", what, a.Output, a.Baseline, a.BaselineOf)
}

// Bar is a Share as it is drawn.
type Bar struct {
	Label, Figure string
	// Length is from -1 to 1.
	Length float64
}

// Bars gives the first shares a bar each, and the rest one between them.
func (a *Attribution) Bars() []Bar {
	shares := a.Shares
	if len(shares) > shownShares+1 {
		rest := Share{Column: fmt.Sprintf("%d other columns", len(shares)-shownShares)}
		for _, s := range shares[shownShares:] {
			rest.Effect += s.Effect
		}
		shares = append(shares[:shownShares:shownShares], rest)
	}
	longest := math.SmallestNonzeroFloat64
	for _, s := range shares {
		longest = max(longest, math.Abs(s.Effect))
	}
	// The largest effect gets three significant digits, and the others as many decimals.
	decimals := min(max(2-int(math.Floor(math.Log10(longest))), 0), 6)
	bars := make([]Bar, len(shares))
	for i, s := range shares {
		bars[i] = Bar{s.Column, fmt.Sprintf("%+.*f", decimals, s.Effect), s.Effect / longest}
		if s.Value != "" {
			bars[i].Label += " = " + s.Value
		}
		if s.Error > 0 {
			bars[i].Figure += fmt.Sprintf(" ± %.*f", decimals, s.Error)
		}
	}
	return bars
}

func (p *paragraphs) rule(number string, r Rule) {
	if sentence := r.Sentence(); len(sentence) <= longRule || len(r.Conditions) < 2 {
		p.line(0, number+sentence)
		return
	}
	margin := strings.Repeat(" ", len(number))
	p.line(0, number+"If "+r.Conditions[0])
	for _, condition := range r.Conditions[1:] {
		p.line(0, margin+"  and "+condition)
	}
	p.line(0, margin+"then "+r.Conclusion+".")
}

// grids draws side by side the things that are squares of cells.
func (p *paragraphs) grids(things []Thing) {
	const across = 7
	things = slices.DeleteFunc(slices.Clone(things), func(t Thing) bool { return t.Grid == nil })
	for band := range slices.Chunk(things, across) {
		var text strings.Builder
		columns := tabwriter.NewWriter(&text, 0, 0, 4, ' ', 0)
		for row := -1; row < len(band[0].Grid); row++ {
			for _, t := range band {
				if row < 0 {
					fmt.Fprint(columns, t.Name)
				} else if row < len(t.Grid) {
					fmt.Fprint(columns, strings.Join(t.Grid[row], " "))
				}
				fmt.Fprint(columns, "\t")
			}
			fmt.Fprintln(columns)
		}
		columns.Flush()
		p.gap()
		for line := range strings.Lines(text.String()) {
			p.line(0, strings.TrimRight(line, " \n"))
		}
	}
}
