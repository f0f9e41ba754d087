package fill

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// This file has the steps that respell text: dropping accents, and swapping whole words.

// accents lists plain letters, each with the Latin letters that it stands for.
const accents = "A:ÀÁÂÃÄÅĀĂĄ a:àáâãäåāăą C:ÇĆČ c:çćč D:ĎĐ d:ďđ E:ÈÉÊËĒĖĘĚ e:èéêëēėęě G:ĞĢ g:ğģ I:ÌÍÎÏĪĮİ i:ìíîïīįı K:Ķ k:ķ " +
	"L:ĹĻĽŁ l:ĺļľł N:ÑŃŅŇ n:ñńņň O:ÒÓÔÕÖØŌŐ o:òóôõöøōő R:ŔŘ r:ŕř S:ŚŞŠȘ s:śşšș T:ŢŤȚ t:ţťț U:ÙÚÛÜŪŮŰŲ u:ùúûüūůűų " +
	"Y:ÝŸ y:ýÿ Z:ŹŻŽ z:źżž ss:ß AE:Æ ae:æ OE:Œ oe:œ :\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0326\u0327\u0328"

var unaccenter = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for entry := range strings.FieldsSeq(accents) {
		plain, letters, _ := strings.Cut(entry, ":")
		for _, r := range letters {
			pairs = append(pairs, string(r), plain)
		}
	}
	return strings.NewReplacer(pairs...)
})

func unaccented(text string) string { return unaccenter().Replace(text) }

// dropsAccents reports whether some word of an example's row stands in its output without its accents.
func (s *search) dropsAccents() bool {
	for r, output := range s.folded {
		for _, word := range tokenPattern(wordToken).matches(strings.ToLower(strings.Join(s.rows[r], " "))) {
			if plain := unaccented(word); plain != word && len(plain) > 1 && strings.Contains(output, plain) && !strings.Contains(output, word) {
				return true
			}
		}
	}
	return false
}

// swap is a word, and what to write in its place.
type swap struct{ from, to string }

func swapped(swaps []swap, word string) string {
	if i := slices.IndexFunc(swaps, func(s swap) bool { return s.from == word }); i >= 0 {
		return swaps[i].to
	}
	return word
}

// proposeSwaps proposes swapping the matches of p in which the outputs differ from a cell, as St for Street.
func (s *search) proposeSwaps(c *chain, p pattern, propose func(step, float64)) {
	var swaps []swap
	cost, found := rewriteCost+p.cost(), c.matches(p)
	for r, output := range s.outputs {
		words, kept := p.matches(output), 0
		if len(words) != len(found[r]) {
			return
		}
		for i, to := range words {
			switch from := found[r][i].of(c.values[r].text()); {
			case from == to:
				kept++
			case strings.EqualFold(from, to) || firstClass(from) == digit:
				return
			case swapped(swaps, from) == from:
				swaps, cost = append(swaps, swap{from, to}), cost+swapShare*constantCost(to, s.inputWords)
			}
		}
		if kept == 0 {
			return
		}
	}
	// A word that no other row holds is no evidence of a rule.
	touched, untouched := 0, 0.0
	for r, v := range c.values {
		if slices.ContainsFunc(found[r], func(at span) bool { return swapped(swaps, at.of(v.text())) != at.of(v.text()) }) {
			touched++
		} else {
			untouched += s.weights[r]
		}
	}
	if touched > len(swaps) {
		propose(step{op: opSwap, pattern: p, swaps: swaps}, cost+math.Log1p(untouched))
	}
}
