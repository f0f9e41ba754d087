// Package english puts numbers and lists into sentences.
package english

import (
	"fmt"
	"strconv"
	"strings"
)

// Count gives a number with its noun, as in "1 rule" and "2 rules".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Series joins items as "a, b and c", with the given word before the last.
func Series(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}

// Percent writes a share from 0 to 1. It never rounds up to 100%.
func Percent(share float64) string {
	if share < 1 {
		share = min(share, 0.999)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}

// Shorten cuts text to at most so many characters, of which the last is then an ellipsis.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
