package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// keywords suggests which conditions of a rule an answer in English describes.
type keywords struct {
	conditions []string
	terms      [][]string
	// uses counts the conditions in which each term stands.
	uses map[string]int
}

func newKeywords(conditions []string) *keywords {
	k := &keywords{conditions: conditions, uses: map[string]int{}}
	for _, condition := range conditions {
		terms := slices.Compact(slices.Sorted(slices.Values(slices.Concat(clauses(condition)...))))
		k.terms = append(k.terms, terms)
		for _, term := range terms {
			k.uses[term]++
		}
	}
	return k
}

// described returns the conditions of which some clause of the answer has at least half the terms.
// One term is enough only if it is a word that no other condition has.
func (k *keywords) described(answer string) (conditions []string) {
	parts := clauses(answer)
	for i, terms := range k.terms {
		if slices.ContainsFunc(parts, func(clause []string) bool {
			found, telling := 0, false
			for _, term := range terms {
				if slices.Contains(clause, term) {
					found, telling = found+1, telling || k.uses[term] == 1 && unicode.IsLetter([]rune(term)[0])
				}
			}
			return 2*found >= len(terms) && (found > 1 || telling)
		}) {
			conditions = append(conditions, k.conditions[i])
		}
	}
	return conditions
}

// clauses splits text at punctuation and conjunctions, and gives the terms of each part.
func clauses(text string) [][]string {
	parts := [][]string{nil}
	var spaced strings.Builder
	letters := []rune(" " + strings.ToLower(text) + " ")
	for i, r := range letters {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			spaced.WriteRune(r)
		case r == '\'' || r == '’':
		case r == '.' && unicode.IsDigit(letters[i-1]) && unicode.IsDigit(letters[i+1]):
			spaced.WriteRune(r)
		case r == ',' && unicode.IsDigit(letters[i-1]) && unicode.IsDigit(letters[i+1]):
		case strings.ContainsRune(".,;!?\n", r):
			spaced.WriteString(" and ")
		case strings.ContainsRune("<≤", r):
			spaced.WriteString(" less ")
		case strings.ContainsRune(">≥", r):
			spaced.WriteString(" more ")
		default:
			spaced.WriteByte(' ')
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		if slices.Contains([]string{"and", "but", "while", "whereas", "because"}, word) {
			parts = append(parts, nil)
		} else if t := term(word); t != "" {
			parts[len(parts)-1] = append(parts[len(parts)-1], t)
		}
	}
	return parts
}

// term reduces a word to what its other forms and its synonyms share. A word that says nothing gives none.
func term(word string) string {
	switch word {
	case "a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "of", "at", "to", "in", "on", "for",
		"with", "by", "than", "that", "this", "it", "its", "i", "me", "my", "you", "your", "there", "or", "if", "as", "so", "some", "exactly":
		return ""
	case "no", "not", "none", "never", "zero", "0", "without", "nothing", "neither", "nor", "cannot", "cant", "wont", "dont", "doesnt",
		"didnt", "isnt", "arent", "wasnt", "hasnt", "havent":
		return "¬"
	case "more", "above", "over", "greater", "higher", "high", "larger", "bigger", "older", "exceeds", "least", "after":
		return ">"
	case "less", "below", "under", "fewer", "lower", "low", "smaller", "younger", "most", "before":
		return "<"
	case "both", "double", "twice":
		return "2"
	}
	if n := slices.Index([]string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, word); n >= 0 {
		return strconv.Itoa(n + 1)
	}
	for _, ending := range []string{"s", "ing", "ed", "ly", "e"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 3 {
			word = stem
		}
	}
	return word
}
