package chart

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		low, high, step float64
		want            []float64
	}{
		{72.4, 93.1, 0, []float64{70, 75, 80, 85, 90, 95}},
		{0, 2, 1, []float64{0, 1, 2}},
		{3, 3, 1, []float64{3, 4}},
		{-130, 40, 0, []float64{-150, -100, -50, 0, 50}},
	} {
		if got := NewScale(c.low, c.high, c.step, 0, 1).Ticks; !slices.Equal(got, c.want) {
			t.Errorf("%v to %v: got %v", c.low, c.high, got)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	const label = `"><script>&`
	svg := string(Lines(label, Axis{Label: label}, Axis{Unit: label}, Series{Name: label, X: []float64{0, 1}, Y: []float64{5, 5}}))
	var parsed struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(svg), &parsed); err != nil || !slices.Contains(parsed.Text, label) || strings.Contains(svg, "<script") || strings.Contains(svg, "NaN") {
		t.Error(err, svg)
	}
}
