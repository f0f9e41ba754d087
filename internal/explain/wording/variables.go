package wording

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/logic"
)

// variables is the namer for one clause. A variable is "a car" and then "the car", or "car A" if there are several.
type variables struct {
	nouns map[logic.Var]string
	uses  map[logic.Var]int
	// spelled holds those that are part of a larger term, and so keep their names.
	spelled map[logic.Var]bool
	shared  map[string]int
	letters map[logic.Var]string
	met     map[logic.Var]bool
	// phrases stand for the variables whose values are looked up in passing.
	phrases    map[logic.Var]string
	concluding bool
}

func (w *Writer) variablesOf(c logic.Clause) *variables {
	n := &variables{nouns: map[logic.Var]string{}, uses: map[logic.Var]int{}, spelled: map[logic.Var]bool{}, shared: map[string]int{}, letters: map[logic.Var]string{}, met: map[logic.Var]bool{}, phrases: map[logic.Var]string{}}
	guessed := map[logic.Var]string{}
	for _, goal := range append(simpleGoals(c.Body), c.Head) {
		pred, _ := logic.PredOf(goal)
		p := w.phraseOf(goal)
		_, values := w.templateFor(goal, false)
		for i, arg := range logic.Args(goal) {
			v, isVariable := arg.(logic.Var)
			if at := w.placeOf(pred, p, i); isVariable && at.declared {
				n.nouns[v] = cmp.Or(n.nouns[v], at.noun)
			} else if isVariable && (guessed[v] == "" || guessed[v] == "state" || guessed[v] == "item") {
				guessed[v] = cmp.Or(at.noun, guessed[v])
			}
			for part := range logic.Subterms(arg) {
				if v, ok := part.(logic.Var); ok && !isVariable && values == nil {
					if n.spelled[v] = n.spelled[v] || !isPlainSum(arg); !n.spelled[v] {
						guessed[v] = "number"
					}
				}
			}
		}
		for _, slot := range slices.Sorted(maps.Keys(values)) {
			if v, ok := values[slot].(logic.Var); ok {
				n.nouns[v] = cmp.Or(n.nouns[v], nounOf(string(slot)))
			}
		}
	}
	for t := range logic.Subterms(c.Term()) {
		if v, ok := t.(logic.Var); ok && v != logic.Anonymous {
			n.nouns[v] = cmp.Or(nounOf(string(v)), n.nouns[v], guessed[v], "thing")
			if n.uses[v]++; n.uses[v] == 2 {
				n.shared[n.nouns[v]]++
			}
		}
	}
	return n
}

// simpleGoals is derive.Literals that also looks into the goals of forall and findall.
func simpleGoals(goals []logic.Term) (simple []logic.Term) {
	for _, goal := range derive.Literals(goals...) {
		switch pred, _ := logic.PredOf(goal); pred.String() {
		case "forall/2":
			simple = append(simple, simpleGoals(logic.Args(goal))...)
		case "findall/3", "bagof/3", "setof/3":
			simple = append(simple, simpleGoals(logic.Args(goal)[1:2])...)
		default:
			simple = append(simple, goal)
		}
	}
	return simple
}

// isSum reports whether t is arithmetic, in which a noun can stand for a variable.
func isSum(t logic.Term) bool {
	pred, _ := logic.PredOf(t)
	return pred.Arity == 2 && vocabulary(" + - * / // mod ").has(string(pred.Name))
}

// isPlainSum reports whether t is arithmetic all the way down to its variables and constants.
func isPlainSum(t logic.Term) bool {
	args := logic.Args(t)
	return args == nil || isSum(t) && isPlainSum(args[0]) && isPlainSum(args[1])
}

func (n *variables) open(t logic.Term) bool {
	v, ok := t.(logic.Var)
	return ok && n.uses[v] < 2
}

func (n *variables) nounOf(t logic.Term) string {
	v, _ := t.(logic.Var)
	if v == logic.Anonymous {
		return "thing"
	} else if n.spelled[v] || n.phrases[v] != "" {
		return ""
	}
	return n.nouns[v]
}

func (n *variables) name(t logic.Term, at place) string {
	v, ok := t.(logic.Var)
	noun := n.nouns[v]
	switch {
	case !ok && isSum(t) && isPlainSum(t):
		parts := logic.Args(t)
		operand := func(t logic.Term) string {
			if isSum(t) {
				return "(" + n.name(t, place{}) + ")"
			}
			return n.name(t, place{})
		}
		return operand(parts[0]) + " " + string(t.(*logic.Compound).Name) + " " + operand(parts[1])
	case !ok && logic.Args(t) != nil:
		return logic.Format(t)
	case !ok:
		return constant(t)
	case n.phrases[v] != "":
		return n.phrases[v]
	case n.open(t) && at.none:
		return strings.Replace("no "+cmp.Or(noun, at.noun, "thing"), "no thing", "nothing", 1)
	case n.open(t):
		some := map[bool]string{true: "any", false: "some"}[at.denied || n.concluding]
		if noun = cmp.Or(noun, at.noun, "thing"); noun == "thing" {
			return some + noun
		}
		return some + " " + noun
	case n.spelled[v]:
		return string(v)
	case n.shared[noun] > 1:
		for next := 0; n.letters[v] == ""; next++ {
			if letter := logic.VarName(next); !n.spelled[letter] && !slices.Contains(slices.Collect(maps.Values(n.letters)), string(letter)) {
				n.letters[v] = string(letter)
			}
		}
		return noun + " " + n.letters[v]
	case n.met[v]:
		return "the " + noun
	}
	n.met[v] = true
	return article(noun)
}
