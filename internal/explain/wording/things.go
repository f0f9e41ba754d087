package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/logic"
)

const (
	// longTerm is the most characters of a term that a sentence holds. A longer one gets a name.
	longTerm = 28
	// longestTerm is where the spelling of a named term is cut off.
	longestTerm = 400
	// shownDigits is where a long fraction is cut off.
	shownDigits = 7
	// fewChanges is the most differences between two terms that a sentence lists.
	fewChanges = 4
)

// things is the namer for goals with values. It names long terms "state 1", "state 2" and so on.
type things struct {
	inline bool
	names  map[string]string
	nouns  map[logic.Pred]string
	counts map[string]int
	list   []explain.Thing
}

// spell writes a term with each variable as _.
func spell(t logic.Term) string {
	blank := map[logic.Var]logic.Var{}
	for part := range logic.Subterms(t) {
		if v, ok := part.(logic.Var); ok {
			blank[v] = logic.Anonymous
		}
	}
	return logic.Format(logic.Substitute(t, blank))
}

func shortened(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

// constant writes a term as a sentence holds it: an atom that is made of words goes without quotes.
func constant(t logic.Term) string {
	if a, ok := t.(logic.Atom); ok && a != "" && !strings.ContainsFunc(string(a), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-", r)
	}) {
		return string(a)
	}
	text := spell(t)
	if _, isFloat := t.(logic.Float); isFloat && !strings.Contains(text, "e") {
		return shortened(text, len(text)-len(strings.TrimLeft(text, "-0."))+max(shownDigits, strings.Index(text, ".")+3))
	}
	return text
}

// lettered returns goal with a letter for each variable that it repeats, and those letters.
func lettered(goal logic.Term) (logic.Term, []string) {
	var letters []string
	seen, names := map[logic.Var]bool{}, map[logic.Var]logic.Atom{}
	for part := range logic.Subterms(goal) {
		if v, ok := part.(logic.Var); ok && seen[v] && names[v] == "" {
			letters = append(letters, string(logic.VarName(len(letters))))
			names[v] = logic.Atom(letters[len(letters)-1])
		} else if ok {
			seen[v] = true
		}
	}
	return logic.Substitute(goal, names), letters
}

func (*things) open(t logic.Term) bool { return logic.IsVar(t) }

func (th *things) nounOf(t logic.Term) string {
	if !th.inline && logic.Args(t) != nil && len(spell(t)) > longTerm {
		return "term"
	}
	return ""
}

func (th *things) name(t logic.Term, at place) string {
	if logic.IsVar(t) && at.templated && at.noun != "" {
		return map[bool]string{true: "any ", false: "some "}[at.denied] + at.noun
	} else if logic.IsVar(t) && at.none {
		return "nothing"
	} else if logic.IsVar(t) {
		return map[bool]string{true: "anything", false: "something"}[at.denied]
	}
	text := constant(t)
	if _, isInt := t.(logic.Int); isInt && at.subject && (cases.has(at.noun) || kinds.has(at.noun)) && at.declared && at.noun != "number" {
		return at.noun + " " + text
	} else if th.nounOf(t) == "" || at.templated && text[0] == '[' && len(text) <= 3*longTerm {
		return text
	}
	if th.names == nil {
		th.names, th.nouns, th.counts = map[string]string{}, map[logic.Pred]string{}, map[string]int{}
	}
	if th.names[text] == "" {
		pred, _ := logic.PredOf(t)
		noun := cmp.Or(nounOf(string(pred.Name)), at.noun, "state")
		if at.declared && at.noun != "" {
			noun = at.noun
		} else if pred.Name == logic.Cons {
			noun = "list"
		}
		// Terms of one shape are one kind of thing.
		noun = cmp.Or(th.nouns[pred], noun)
		th.nouns[pred] = noun
		th.counts[noun]++
		th.names[text] = noun + " " + strconv.Itoa(th.counts[noun])
		th.list = append(th.list, explain.Thing{Name: th.names[text], Term: shortened(text, longestTerm), Grid: gridIn(t)})
	}
	return th.names[text]
}

// side returns the side of the square that the arguments of t fill, if they are at least nine constants. Otherwise it is 0.
func side(t logic.Term) int {
	cells := logic.Args(t)
	n := int(math.Sqrt(float64(len(cells))))
	if n < 3 || n*n != len(cells) || slices.ContainsFunc(cells, func(cell logic.Term) bool { return logic.Args(cell) != nil }) {
		return 0
	}
	return n
}

// gridIn lays out the first square within t, or returns nil.
func gridIn(t logic.Term) (grid [][]string) {
	for part := range logic.Subterms(t) {
		if n := side(part); n > 0 {
			for cells := range slices.Chunk(logic.Args(part), n) {
				grid = append(grid, nil)
				for _, cell := range cells {
					grid[len(grid)-1] = append(grid[len(grid)-1], constant(cell))
				}
			}
			break
		}
	}
	return grid
}

// changes lists the parts in which two terms of one shape differ. An open part differs from nothing.
func changes(from, to logic.Term) (list []string) {
	shape, _ := logic.PredOf(from)
	parts, same := logic.Match(to, shape.Name, shape.Arity)
	switch {
	case logic.IsVar(from) || logic.IsVar(to) || spell(from) == spell(to):
		return nil
	case !same || shape.Arity == 0 || shape.Name == logic.Cons:
		return []string{shortened(constant(from), 2*longTerm) + " → " + shortened(constant(to), 2*longTerm)}
	}
	n := side(from)
	for i, part := range logic.Args(from) {
		// Where there is a board, what happens on it says enough.
		if side(part) > 0 && changes(part, parts[i]) != nil {
			return changes(part, parts[i])
		}
		for _, change := range changes(part, parts[i]) {
			if n > 0 {
				change += fmt.Sprintf(" at row %d, column %d", i/n+1, i%n+1)
			}
			list = append(list, change)
		}
	}
	return list
}

// clash returns the path, by argument, to the first part in which two terms cannot agree, and whether there is one.
func clash(a, b logic.Term) ([]int, bool) {
	shape, _ := logic.PredOf(a)
	parts, same := logic.Match(b, shape.Name, shape.Arity)
	if logic.IsVar(a) || logic.IsVar(b) {
		return nil, false
	} else if !same || shape.Arity == 0 {
		return nil, spell(a) != spell(b)
	}
	for i, part := range logic.Args(a) {
		if path, found := clash(part, parts[i]); found {
			return append([]int{i}, path...), true
		}
	}
	return nil, false
}

// partAt returns the part of t at the end of a path, or nil.
func partAt(t logic.Term, path []int) logic.Term {
	for _, i := range path {
		if i >= len(logic.Args(t)) {
			return nil
		}
		t = logic.Args(t)[i]
	}
	return t
}
