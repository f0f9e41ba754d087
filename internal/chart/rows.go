package chart

import (
	"fmt"
	"html/template"
	"math"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/english"
)

const (
	rowHeight   = 30
	letterWidth = 7 // about
	longestName = 44
)

// Interval is a value and its range. Any of them may be NaN, and is then not drawn.
type Interval struct {
	Label, Colour    string
	Value, Low, High float64
	// Points are the observations, drawn faintly behind.
	Points []float64
}

// labelled starts a chart with a row for each label, below a margin, and returns where the plot may begin.
func labelled(title string, top float64, labels []string) (c *Canvas, left float64) {
	c = &Canvas{Width: 760, Height: top + float64(rowHeight*len(labels)) + 48, Title: title}
	for _, label := range labels {
		left = max(left, float64(letterWidth*min(utf8.RuneCountInString(label), longestName)+20))
	}
	for i, label := range labels {
		c.Text(End, left-14, top+rowHeight*(float64(i)+0.5), english.Shorten(label, longestName))
	}
	return c, left
}

// across draws the ticks and label of the lower axis. The line at zero is darker.
func (c *Canvas) across(s Scale, x Axis, top float64) {
	for _, tick := range s.Ticks {
		colour := "#8883"
		if tick == 0 {
			colour = "#888"
		}
		c.Line(colour, 1, false, s.At(tick), top, s.At(tick), c.Height-48)
		c.Text(Middle, s.At(tick), c.Height-34, x.format(tick))
	}
	c.Text(Middle, (s.From+s.To)/2, c.Height-12, x.Label)
}

// Intervals plots a row for each interval, on an axis that takes in zero. A range is cut off at low and high.
func Intervals(title string, x Axis, low, high float64, rows []Interval) template.HTML {
	var labels []string
	least, most := 0.0, 0.0
	for _, r := range rows {
		labels = append(labels, r.Label)
		for _, v := range append([]float64{r.Value, r.Low, r.High}, r.Points...) {
			if !math.IsNaN(v) {
				least, most = min(least, v), max(most, v)
			}
		}
	}
	c, left := labelled(title, 0, labels)
	s := NewScale(max(least, low), min(most, high), x.MinStep, left, c.Width-24)
	c.across(s, x, 0)
	at := func(v float64) float64 { return s.At(min(max(v, s.Low), s.High)) }
	for i, r := range rows {
		y := rowHeight * (float64(i) + 0.5)
		const mostPoints = 200
		for j := 0; j < len(r.Points); j += 1 + len(r.Points)/mostPoints {
			_, jitter := math.Modf(float64(j) * math.Phi)
			c.Dot(r.Colour+"40", at(r.Points[j]), y+18*(jitter-0.5), 2.5, x.format(r.Points[j]))
		}
		tip := r.Label + ": " + x.format(r.Value)
		if !math.IsNaN(r.Low + r.High) {
			c.Line(r.Colour, 3, false, at(r.Low), y, at(r.High), y)
			tip += fmt.Sprintf(", from %s to %s", x.format(r.Low), x.format(r.High))
		}
		if !math.IsNaN(r.Value) {
			c.Dot(r.Colour, at(r.Value), y, 5.5, tip)
		}
	}
	return c.SVG()
}

// Part is one of the kinds that the rows of Shares are divided among.
type Part struct{ Name, Colour string }

// Shares draws a bar for each label, divided among the parts in proportion to its counts.
func Shares(title string, x Axis, parts []Part, labels []string, counts [][]int) template.HTML {
	const top = 30
	c, left := labelled(title, top, labels)
	s := Scale{High: 100, From: left, To: c.Width - 24, Ticks: []float64{0, 25, 50, 75, 100}}
	c.across(s, x, top)
	for _, p := range parts {
		c.Line(p.Colour, 12, false, left, 12, left+12, 12)
		c.Text(Start, left+16, 12, p.Name)
		left += float64(letterWidth*len(p.Name) + 32)
	}
	for i, row := range counts {
		total, from, y := 0, 0.0, top+rowHeight*(float64(i)+0.5)
		for _, n := range row {
			total += n
		}
		for j, n := range row {
			if n > 0 {
				to := from + 100*float64(n)/float64(total)
				c.Line(parts[j].Colour, 20, false, s.At(from), y, s.At(to)-1, y)
				from = to
			}
		}
	}
	return c.SVG()
}
