package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/logic"
)

const (
	// maxVariants and maxConditions bound what unfolding may make of one clause.
	maxVariants, maxConditions = 6, 24
)

// Program puts every rule of the program into words, with its invented predicates unfolded where they can be.
func (w *Writer) Program() *explain.Explanation {
	e := &explain.Explanation{Form: explain.AsRules, Quality: explain.Quality{Fidelity: 1, FidelityOf: "each sentence is made from the program's clauses", Stability: 1}}
	var named []string
	todo := slices.DeleteFunc(slices.Clone(w.outline.Preds), func(p logic.Pred) bool { return w.hidden(p) || w.outline.Stock(p) })
	for _, pred := range todo {
		named = append(named, quoted(strings.Join(words(string(pred.Name)), " ")))
	}
	queued := map[logic.Pred]bool{}
	for len(todo) > 0 {
		var parts []logic.Pred
		afterCut := false
		for _, written := range w.outline.Clauses[todo[0]] {
			for _, c := range w.Unfold(written) {
				e.Rules = append(e.Rules, w.rule(c, afterCut))
				e.Quality.Size += len(e.Rules[len(e.Rules)-1].Conditions)
				for _, p := range w.partsOf(c) {
					if !queued[p] {
						queued[p], parts = true, append(parts, p)
					}
				}
			}
			afterCut = afterCut || derive.Cuts(written)
		}
		todo = append(parts, todo[1:]...)
	}
	if len(named) > 6 {
		named = append(named[:5], fmt.Sprintf("%d more", len(named)-5))
	}
	e.Headline = fmt.Sprintf("The program defines %s in %s.", explain.Series(named, "and"), explain.Count(len(e.Rules), "rule"))
	if len(e.Rules) > 1 {
		e.Notes = append(e.Notes, "Any one rule is enough. What no rule gives is taken to be false.")
	}
	return e
}

// partsOf lists the hidden predicates that c still names.
func (w *Writer) partsOf(c logic.Clause) (parts []logic.Pred) {
	for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
		if goal, _ := logic.PredOf(t); w.labels[goal.Name] != "" {
			for _, pred := range w.outline.Preds {
				if pred.Name == goal.Name {
					parts = append(parts, pred)
				}
			}
		}
	}
	return parts
}

// Unfold returns clauses that together say what c says, without the invented predicates that can be written out.
func (w *Writer) Unfold(c logic.Clause) []logic.Clause {
	variants, fresh := []logic.Clause{c}, 0
	for i := 0; i < len(variants); i++ {
		for at := 0; at < len(variants[i].Body); at++ {
			v := variants[i]
			bodies := w.bodiesOf(v.Body[at], &fresh)
			// A cut would be repeated in each variant, and shut out the later ones.
			if bodies == nil || len(variants)+len(bodies)-1 > maxVariants || len(v.Body) > maxConditions || len(bodies) > 1 && derive.Cuts(v) {
				continue
			}
			var made []logic.Clause
			for _, body := range bodies {
				made = append(made, logic.Clause{Head: v.Head, Body: slices.Concat(v.Body[:at], body, v.Body[at+1:]), Place: v.Place})
			}
			variants = slices.Replace(variants, i, i+1, made...)
			at--
		}
	}
	return variants
}

func isCut(t logic.Term) bool { return t == logic.Atom("!") }

// bodiesOf returns what may stand in place of a call to a hidden predicate, with variables of its own, or nil.
func (w *Writer) bodiesOf(goal logic.Term, fresh *int) (bodies [][]logic.Term) {
	pred, _ := logic.PredOf(goal)
	if !w.hidden(pred) || w.loops(pred) {
		return nil
	}
	for _, c := range w.outline.Clauses[pred] {
		values := map[logic.Var]logic.Term{}
		for i, arg := range logic.Args(c.Head) {
			v, ok := arg.(logic.Var)
			if _, repeated := values[v]; !ok || repeated || derive.Cuts(c) {
				return nil
			}
			values[v] = logic.Args(goal)[i]
			if values[v] == logic.Anonymous {
				delete(values, v)
			}
		}
		delete(values, logic.Anonymous)
		for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
			if v, ok := t.(logic.Var); ok && values[v] == nil && v != logic.Anonymous {
				*fresh++
				values[v] = v + "_0" + logic.Var(strconv.Itoa(*fresh))
			}
		}
		body := []logic.Term{}
		for _, t := range c.Body {
			body = append(body, logic.Substitute(t, values))
		}
		bodies = append(bodies, body)
	}
	return bodies
}

// Conditions words each goal in the body of c, in order.
func (w *Writer) Conditions(c logic.Clause) []string { return w.conditions(c.Body, w.variablesOf(c)) }

func (w *Writer) conditions(goals []logic.Term, n namer) []string {
	texts := make([]string, len(goals))
	for i, goal := range goals {
		texts[i] = w.say(goal, false, n)
	}
	return texts
}

func (w *Writer) rule(c logic.Clause, afterCut bool) explain.Rule {
	at, last := slices.IndexFunc(c.Body, isCut), len(c.Body)-1
	forbids := at == last-1 && derive.Forbids(c)
	goals := slices.Clone(c.Body)
	if forbids {
		goals = goals[:at]
	}
	goals = slices.DeleteFunc(goals, func(t logic.Term) bool { return isCut(t) || t == logic.Atom("true") })
	n := w.variablesOf(c)
	r := explain.Rule{Conditions: w.conditions(goals, n), Fact: len(goals) == 0 && !afterCut}
	n.concluding = true
	r.Conclusion = w.say(c.Head, forbids, n)
	if afterCut && len(goals) > 0 {
		r.Conditions = append([]string{"no rule above has settled it"}, r.Conditions...)
	}
	switch {
	case at >= 0 && (at == last || forbids):
		r.Evidence = "This settles it: no later rule is tried."
	case at > 0:
		r.Evidence = fmt.Sprintf("Once %s, no later rule is tried, even if the rest fails.", explain.Series(w.conditions(goals[:at], n), "and"))
	case derive.Cuts(c):
		r.Evidence = "This rule has a cut, so the later ones may not be tried."
	}
	return r
}

// variables is the namer for one clause. A variable is "a car" and then "the car", or "car A" if there are several.
type variables struct {
	nouns map[logic.Var]string
	uses  map[logic.Var]int
	// spelled holds those that are part of a larger term, and so keep their names.
	spelled    map[logic.Var]bool
	shared     map[string]int
	letters    map[logic.Var]string
	met        map[logic.Var]bool
	concluding bool
}

func (w *Writer) variablesOf(c logic.Clause) *variables {
	n := &variables{nouns: map[logic.Var]string{}, uses: map[logic.Var]int{}, spelled: map[logic.Var]bool{}, shared: map[string]int{}, letters: map[logic.Var]string{}, met: map[logic.Var]bool{}}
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
	} else if n.spelled[v] {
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
