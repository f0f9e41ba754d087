package trace

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/stats"
)

// MaxItems is the most items that a trace may be about.
const MaxItems = 64

// Items are the things to be sorted, in the order in which they were presented.
type Items struct {
	Weights []float64
	// Labels name the items, and may be nil. Letter case does not count.
	Labels []string
}

// fields splits a list at spaces, commas, semicolons and brackets.
func fields(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;()[]", r) })
}

// ParseItems reads lists such as "4 6 5" and "A D C". The labels may be empty.
func ParseItems(weights, labels string) (Items, error) {
	var items Items
	words := fields(weights)
	if len(words) < 2 || len(words) > MaxItems {
		return items, fmt.Errorf("give from 2 to %d weights, not %d", MaxItems, len(words))
	}
	for _, word := range words {
		weight, err := strconv.ParseFloat(word, 64)
		switch {
		case err != nil || math.IsNaN(weight) || math.IsInf(weight, 0):
			return items, fmt.Errorf("the weight %q is not a number", word)
		case slices.Contains(items.Weights, weight):
			return items, fmt.Errorf("the weight %s is given twice; weights must differ", word)
		}
		items.Weights = append(items.Weights, weight)
	}
	names := fields(labels)
	if len(names) > 0 && len(names) != len(words) {
		return items, fmt.Errorf("there are %d labels for %d weights", len(names), len(words))
	}
	for _, name := range names {
		if labelled(items.Labels, name) >= 0 {
			return items, fmt.Errorf("the label %q is given twice", name)
		}
		items.Labels = append(items.Labels, name)
	}
	return items, nil
}

func labelled(labels []string, name string) int {
	return slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, name) })
}

// find returns the place of the item with this label, or else this weight, or else -1.
func (items Items) find(name string) int {
	if at := labelled(items.Labels, name); at >= 0 {
		return at
	}
	weight, err := strconv.ParseFloat(name, 64)
	if err != nil {
		return -1
	}
	return slices.Index(items.Weights, weight)
}

// ParseComparisons reads a list such as "A-D C-A", or "(4, 6), (5, 4)". It names items by label or by weight.
func (items Items) ParseComparisons(text string) ([]Pair, error) {
	words := fields(strings.ReplaceAll(text, "–", "-"))
	if strings.ContainsAny(text, "([") && !slices.ContainsFunc(words, func(word string) bool { return items.find(word) < 0 }) {
		if len(words)%2 != 0 {
			return nil, errors.New("the last comparison has only one item")
		}
		for i := range len(words) / 2 {
			words[i] = words[2*i] + "-" + words[2*i+1]
		}
		words = words[:len(words)/2]
	}
	pairs := make([]Pair, len(words))
	for i, word := range words {
		var ok bool
		if pairs[i], ok = items.parsePair(word); !ok {
			return nil, fmt.Errorf("comparison %d is %q; write two of the %s", i+1, word, items.hint())
		}
	}
	return pairs, nil
}

// parsePair tries each hyphen in turn, since a label or a weight may hold one.
func (items Items) parsePair(word string) (Pair, bool) {
	const longest = 200
	for i := 0; i < len(word) && len(word) <= longest; i++ {
		if word[i] == '-' {
			if pair := (Pair{items.find(word[:i]), items.find(word[i+1:])}); min(pair[0], pair[1]) >= 0 {
				return pair, true
			}
		}
	}
	return Pair{}, false
}

func (items Items) hint() string {
	if items.Labels == nil {
		return fmt.Sprintf("weights, as in %g-%g, or give labels", items.Weights[0], items.Weights[1])
	}
	return fmt.Sprintf("labels, as in %s-%s", items.Labels[0], items.Labels[1])
}

// Score is the function Score on an answer as it was typed.
func (items Items) Score(answer string) float64 {
	return Score(items.Weights, items.Labels, fields(answer))
}

// Score is the published measure, from 0 to 1, of an answer that should run from the lightest item to the
// heaviest: Spearman's rho to three places, or half its size if it is negative. An answer
// of the wrong length, or with something in it that names no item, scores 0.
func Score(weights []float64, labels, answer []string) float64 {
	if len(answer) != len(weights) {
		return 0
	}
	given := make([]float64, len(answer))
	for i, name := range answer {
		at := labelled(labels, name)
		if labels == nil {
			at = Items{Weights: weights}.find(name)
		}
		if at < 0 {
			return 0
		}
		given[i] = weights[at]
	}
	rho := math.Round(1000*stats.Spearman(given, slices.Sorted(slices.Values(weights)))) / 1000
	if math.IsNaN(rho) {
		return 0
	}
	return max(rho, -rho/2)
}
