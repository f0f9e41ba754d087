// Package chart draws small SVG charts to stand inside an HTML page. They take
// the colour and font of the text around them, so they suit light and dark pages.
package chart

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strconv"
	"strings"
)

// Colour returns the i-th of a few colours that people with colour blindness can tell apart.
func Colour(i int) string {
	colours := [...]string{"#2b7bba", "#d9730d", "#1b9e77", "#b5589b", "#888888"}
	return colours[i%len(colours)]
}

// Canvas collects shapes. Its coordinates are pixels from the top left.
type Canvas struct {
	Width, Height float64
	// Title tells what the chart shows to those who cannot see it.
	Title string
	body  strings.Builder
}

// Line draws a path through the points (x, y, x, y and so on).
func (c *Canvas) Line(colour string, width float64, dashed bool, points ...float64) {
	c.body.WriteString(`<polyline fill="none" points="`)
	for _, v := range points {
		fmt.Fprintf(&c.body, "%.1f ", v)
	}
	if dashed {
		c.body.WriteString(`" stroke-dasharray="5 4`)
	}
	fmt.Fprintf(&c.body, `" stroke="%s" stroke-width="%g"/>`, html.EscapeString(colour), width)
}

// Dot draws a disc, with a tip that shows when it is pointed at.
func (c *Canvas) Dot(colour string, x, y, radius float64, tip string) {
	fmt.Fprintf(&c.body, `<circle cx="%.1f" cy="%.1f" r="%g" fill="%s"><title>%s</title></circle>`, x, y, radius, html.EscapeString(colour), html.EscapeString(tip))
}

// Anchor says which part of a text stands at its position.
type Anchor string

// A text is always centred on its position from top to bottom.
const (
	Start  Anchor = "start"
	Middle Anchor = "middle"
	End    Anchor = "end"
)

// Text writes a label.
func (c *Canvas) Text(anchor Anchor, x, y float64, text string) {
	fmt.Fprintf(&c.body, `<text x="%.1f" y="%.1f" dy=".35em" text-anchor="%s">%s</text>`, x, y, anchor, html.EscapeString(text))
}

// SVG returns the drawing, which shrinks to fit a narrow page. All text in it is escaped.
func (c *Canvas) SVG() template.HTML {
	return template.HTML(fmt.Sprintf(
		`<svg viewBox="0 0 %g %g" width="%[1]g" style="max-width:100%%;height:auto" role="img" aria-label="%[3]s" font-size="13" fill="currentColor">%[4]s</svg>`,
		c.Width, c.Height, html.EscapeString(c.Title), c.body.String()))
}

// Scale maps values from Low to High onto pixels from From to To.
type Scale struct {
	Low, High, From, To float64
	// Ticks are round values from Low to High.
	Ticks []float64
}

// NewScale widens low and high to round values, with about five ticks that are at least minStep apart.
func NewScale(low, high, minStep, from, to float64) Scale {
	if !(high > low) {
		high = low + max(minStep, 1)
	}
	rough := max((high-low)/6, minStep)
	step := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	s := Scale{From: from, To: to}
	for k := math.Floor(low / step); k <= math.Ceil(high/step) && len(s.Ticks) < 20; k++ {
		s.Ticks = append(s.Ticks, k*step+0) // adding zero turns -0 into 0
	}
	if len(s.Ticks) > 0 {
		s.Low, s.High = s.Ticks[0], s.Ticks[len(s.Ticks)-1]
	}
	return s
}

// At returns the pixel of a value.
func (s Scale) At(v float64) float64 { return s.From + (v-s.Low)/(s.High-s.Low)*(s.To-s.From) }

// Axis describes one side of a chart.
type Axis struct {
	Label string
	// Unit follows each number, as % does.
	Unit string
	// MinStep keeps ticks apart. With 1 they are whole numbers.
	MinStep float64
}

func (a Axis) format(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + a.Unit
}

// Series is points joined in order. A Dashed one is a reference, and has no dots.
type Series struct {
	Name   string
	X, Y   []float64
	Dashed bool
}

// Lines plots series of finite values on shared axes, with a legend above.
func Lines(title string, x, y Axis, series ...Series) template.HTML {
	c := &Canvas{Width: 640, Height: 330, Title: title}
	lowX, highX, lowY, highY := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, s := range series {
		for i := range s.X {
			lowX, highX, lowY, highY = min(lowX, s.X[i]), max(highX, s.X[i]), min(lowY, s.Y[i]), max(highY, s.Y[i])
		}
	}
	across, up := NewScale(lowX, highX, x.MinStep, 56, c.Width-20), NewScale(lowY, highY, y.MinStep, c.Height-48, 44)
	for _, tick := range up.Ticks {
		c.Line("#8884", 1, false, across.From, up.At(tick), across.To, up.At(tick))
		c.Text(End, across.From-10, up.At(tick), y.format(tick))
	}
	for _, tick := range across.Ticks {
		c.Text(Middle, across.At(tick), up.From+16, x.format(tick))
	}
	c.Text(Middle, (across.From+across.To)/2, c.Height-10, x.Label)
	c.Text(Start, 0, 14, y.Label)
	const letter = 7 // about the width of one
	legend := float64(letter*len(y.Label) + 40)
	for n, s := range series {
		colour := Colour(n)
		if s.Dashed {
			colour = "#888888"
		}
		var points []float64
		for i := range s.X {
			points = append(points, across.At(s.X[i]), up.At(s.Y[i]))
		}
		c.Line(colour, 2, s.Dashed, points...)
		for i := 0; i < len(s.X) && !s.Dashed; i++ {
			c.Dot(colour, points[2*i], points[2*i+1], 3.5, fmt.Sprintf("%s: %s at %s", s.Name, y.format(s.Y[i]), x.format(s.X[i])))
		}
		c.Line(colour, 2, s.Dashed, legend, 14, legend+22, 14)
		c.Text(Start, legend+28, 14, s.Name)
		legend += float64(letter*len(s.Name) + 48)
	}
	return c.SVG()
}
