package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/htmlpage"
	"github.com/educe-ilp/educe/internal/stats"
)

// block is one part of a report, which is set as text or as HTML. It has one of its fields.
type block struct {
	Heading, Finding, Warning, Text, Note string
	Grid                                  *grid
	// Figure is drawn only when HTML is wanted.
	Figure func() template.HTML
}

// grid is a table whose first Labels columns hold words, and the rest figures.
type grid struct {
	Labels int
	Header []string
	Rows   [][]string
}

func (g *grid) add(cells ...string) { g.Rows = append(g.Rows, cells) }

// block leaves out the columns in which no row has anything.
func (g *grid) block() block {
	for column := len(g.Header) - 1; column >= 0; column-- {
		if slices.ContainsFunc(g.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		g.Header, g.Labels = slices.Delete(g.Header, column, column+1), g.Labels-count(column < g.Labels)
		for i := range g.Rows {
			g.Rows[i] = slices.Delete(g.Rows[i], column, column+1)
		}
	}
	return block{Grid: g}
}

//go:embed page.html
var pageSource string

// WriteHTML writes the report, with its plots, as a page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	return htmlpage.Must(pageSource, nil).Execute(w, map[string]any{"Title": r.heading(r.Title), "Blocks": r.blocks()})
}

// String gives the report for a terminal.
func (r *Report) String() string {
	var text strings.Builder
	text.WriteString(printable(r.heading(r.Title)) + "\n")
	for _, b := range r.blocks() {
		switch {
		case b.Heading != "":
			heading := printable(b.Heading)
			fmt.Fprintf(&text, "\n%s\n%s\n", heading, strings.Repeat("─", utf8.RuneCountInString(heading)))
		case b.Grid != nil:
			b.Grid.write(&text)
		case b.Figure == nil:
			wrap(&text, b.Finding+b.Warning+b.Text+b.Note)
		}
	}
	return strings.ReplaceAll(text.String(), "─\n\n", "─\n")
}

// printable keeps users' text from sending commands to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func wrap(text *strings.Builder, paragraph string) {
	const width = 110
	used := width
	for word := range strings.FieldsSeq(printable(paragraph)) {
		gap, length := " ", utf8.RuneCountInString(word)
		if used += 1 + length; used > width {
			gap, used = "\n", length
		}
		text.WriteString(gap + word)
	}
	text.WriteByte('\n')
}

func (g *grid) write(text *strings.Builder) {
	rows, widths := append([][]string{g.Header}, g.Rows...), make([]int, len(g.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), 60))
		}
	}
	text.WriteByte('\n')
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if i < g.Labels {
				line += fmt.Sprintf("  %-*s", widths[i], printable(cell))
			} else {
				line += fmt.Sprintf("  %*s", widths[i], printable(cell))
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

// figure formats v, or gives nothing if it is unknown. Rounding error is dropped first, so that zero has no minus sign.
func figure[N ~float64](format string, v N) string {
	if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
		return ""
	}
	return fmt.Sprintf(format, math.Round(float64(v)*1e9)/1e9+0)
}

func score[N ~float64](v N) string { return figure("%.3f", v) }

func pValue[N ~float64](p N) string {
	switch {
	case p < 0.0001:
		return "<0.0001"
	case p < 0.01:
		return figure("%.4f", p)
	}
	return score(p)
}

func interval(e stats.Estimate) string {
	if math.IsNaN(e.Low) {
		return ""
	}
	return figure("%+.3f", e.Low) + " to " + figure("%+.3f", e.High)
}

// tested gives a difference and its t test. It is empty for one that is absent.
func tested(e *stats.Estimate) string {
	if e == nil {
		return ""
	}
	if math.IsNaN(e.T) {
		return figure("%+.3f", e.Value)
	}
	return fmt.Sprintf("%s, t(%g) = %s, p %s", figure("%+.3f", e.Value), e.DF, figure("%.2f", e.T), pValue(e.P))
}
