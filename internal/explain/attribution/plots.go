package attribution

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/chart"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/table"
)

// The measures of a plot, in pixels.
const (
	plotWidth, plotTop, plotFoot = 800, 30, 48
	barRow, swarmRow, barHeight  = 26, 36, 16
	letterWidth, longestLabel    = 7.2, 44 // the second is in letters
	// figureRoom is kept at the right for the figure of each bar.
	figureRoom = 140
	swarmLanes = 12
)

const gridColour, plainColour = "#8884", "#888888"

// frame is a plot with a labelled lane for each column, over one axis.
type frame struct {
	chart.Canvas
	scale chart.Scale
	lane  float64
}

func newFrame(title, axis string, labels []string, lane, low, high float64) *frame {
	f := &frame{Canvas: chart.Canvas{Width: plotWidth, Height: plotTop + lane*float64(len(labels)) + plotFoot, Title: title}, lane: lane}
	margin := 0.0
	for i, label := range labels {
		labels[i] = english.Shorten(label, longestLabel)
		margin = max(margin, letterWidth*float64(len([]rune(labels[i])))+24)
	}
	f.scale = chart.NewScale(low, high, 0, margin, plotWidth-figureRoom)
	foot := f.Height - plotFoot
	for _, tick := range f.scale.Ticks {
		f.Line(gridColour, 1, false, f.scale.At(tick), plotTop, f.scale.At(tick), foot)
		f.Text(chart.Middle, f.scale.At(tick), foot+14, fmt.Sprintf("%.6g", tick))
	}
	f.Text(chart.Middle, (f.scale.From+f.scale.To)/2, f.Height-10, axis)
	for i, label := range labels {
		f.Text(chart.End, margin-12, f.middle(i), label)
	}
	return f
}

func (f *frame) middle(lane int) float64 { return plotTop + f.lane*(float64(lane)+0.5) }

// bar draws one from a value to another, and writes its figure at the right.
func (f *frame) bar(lane int, from, to float64, figure string) {
	colour, y, start, end := chart.Colour(0), f.middle(lane), f.scale.At(from), f.scale.At(to)
	if to < from {
		colour = chart.Colour(1)
	}
	f.Line(colour, barHeight, false, min(start, end), y, max(start, end, min(start, end)+1), y)
	f.Text(chart.Start, f.scale.To+12, y, figure)
}

// barsOf returns the bars of a, their labels and their effects.
func barsOf(a *explain.Attribution) (bars []explain.Bar, labels []string, effects []float64) {
	bars = a.Bars()
	for i, b := range bars {
		labels, effects = append(labels, b.Label), append(effects, a.Shares[i].Effect)
	}
	for _, s := range a.Shares[len(bars):] {
		effects[len(bars)-1] += s.Effect
	}
	return bars, labels, effects
}

// waterfall adds the shares to the baseline one by one, from the top down.
func waterfall(a *explain.Attribution, what string) template.HTML {
	bars, labels, effects := barsOf(a)
	sums := []float64{a.Baseline}
	for i, effect := range effects {
		sums = append(sums, sums[i]+effect)
	}
	f := newFrame("Waterfall of each column's share in "+what, what, append(labels, "the model's output"), barRow,
		min(slices.Min(sums), a.Output), max(slices.Max(sums), a.Output))
	start := f.scale.At(a.Baseline)
	f.Text(chart.Middle, start, plotTop-18, fmt.Sprintf("baseline %.3g", a.Baseline))
	f.Line(plainColour, 1, false, start, plotTop-8, start, f.middle(0))
	for i, b := range bars {
		x := f.scale.At(sums[i+1])
		f.Line(plainColour, 1, false, x, f.middle(i), x, f.middle(i+1))
		f.bar(i, sums[i], sums[i+1], b.Figure)
	}
	figure := fmt.Sprintf("%.3g", a.Output)
	f.Dot("currentColor", f.scale.At(a.Output), f.middle(len(bars)), 5, figure)
	f.Text(chart.Start, f.scale.To+12, f.middle(len(bars)), figure)
	return f.SVG()
}

// importance draws the mean size of each column's share.
func importance(a *explain.Attribution, what string) template.HTML {
	bars, labels, effects := barsOf(a)
	f := newFrame("Mean size of each column's share in "+what, "mean size of the share in "+what, labels, barRow, 0, slices.Max(append(effects, 0)))
	for i, b := range bars {
		f.bar(i, 0, effects[i], b.Figure[1:])
	}
	return f.SVG()
}

// beeswarm draws a dot for each row's share, coloured by the rank of its number. Dots pile up where they are dense.
func beeswarm(values, effects []*table.Column, order []int, what string) template.HTML {
	const radius = 2.2
	order = order[:min(len(order), swarmLanes)]
	var labels []string
	low, high := 0.0, 0.0
	for _, i := range order {
		labels, low, high = append(labels, values[i].Name), min(low, slices.Min(effects[i].Numbers)), max(high, slices.Max(effects[i].Numbers))
	}
	f := newFrame("Each row's share in "+what+", by column", "share in "+what, labels, swarmRow, low, high)
	f.Line(plainColour, 1, false, f.scale.At(0), plotTop, f.scale.At(0), f.Height-plotFoot)
	for lane, i := range order {
		slots, placed, fullest := map[int]int{}, map[int]int{}, 0
		slotOf := func(effect float64) int { return int(f.scale.At(effect) / (2 * radius)) }
		for _, effect := range effects[i].Numbers {
			slots[slotOf(effect)]++
			fullest = max(fullest, slots[slotOf(effect)])
		}
		colourOf := colouring(values[i])
		for row, effect := range effects[i].Numbers {
			n := placed[slotOf(effect)]
			placed[slotOf(effect)]++
			// The piles grow as the root of their size, so that one full slot does not flatten the rest.
			offset := math.Sqrt(float64((n+1)/2*2)/float64(max(fullest, 16))) * float64(1-n%2*2) * (swarmRow/2 - 2*radius)
			f.Dot(colourOf(row), f.scale.At(effect), f.middle(lane)+offset, radius, cmp.Or(values[i].Text(row), "missing"))
		}
	}
	for i, key := range [][2]string{{shade(1), "high value"}, {shade(0), "low value"}, {chart.Colour(2), "category"}, {plainColour, "missing"}} {
		f.Dot(key[0], f.scale.To+20, plotTop+12+20*float64(i), 4, key[1])
		f.Text(chart.Start, f.scale.To+30, plotTop+12+20*float64(i), key[1])
	}
	return f.SVG()
}

// colouring returns the colour of each row's dot.
func colouring(c *table.Column) func(row int) string {
	distinct := slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(c.Numbers)), math.IsNaN))
	return func(row int) string {
		if c.IsMissing(row) {
			return plainColour
		} else if !c.Kind.Ordered() {
			return chart.Colour(2)
		}
		rank, _ := slices.BinarySearch(distinct, c.Numbers[row])
		return shade(float64(rank) / float64(max(len(distinct)-1, 1)))
	}
}

// shade runs from blue at 0 through purple to red at 1.
func shade(level float64) string {
	mix := func(from, to float64) int { return int(from + (to-from)*level) }
	return fmt.Sprintf("#%02x%02x%02x", mix(0x1e, 0xf0), mix(0x88, 0x20), mix(0xe5, 0x60))
}
