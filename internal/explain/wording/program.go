package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/english"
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
	e.Headline = fmt.Sprintf("The program defines %s in %s.", english.Series(named, "and"), english.Count(len(e.Rules), "rule"))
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
	if denied, ok := derive.Negated(goal); ok {
		return noneOf(w.bodiesOf(denied, fresh))
	}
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

// noneOf returns the one body that holds where none of these does, or nil. "No A is not B" becomes "every A is B".
func noneOf(bodies [][]logic.Term) [][]logic.Term {
	var all []logic.Term
	for _, body := range bodies {
		if len(body) == 0 {
			return nil
		}
		last := len(body) - 1
		if needed, ok := derive.Negated(body[last]); ok && last > 0 {
			all = append(all, logic.New("forall", logic.Conjunction(body[:last]...), needed))
		} else {
			all = append(all, logic.New(`\+`, logic.Conjunction(body...)))
		}
	}
	if all == nil {
		return nil
	}
	return [][]logic.Term{all}
}

// Conditions words each goal in the body of c, in order.
func (w *Writer) Conditions(c logic.Clause) []string {
	n, texts := w.variablesOf(c), make([]string, len(c.Body))
	for i, goal := range c.Body {
		texts[i] = w.say(goal, false, n)
	}
	return texts
}

// fused words some goals, and folds one that only looks a value up into the next, if
// that alone uses it: "the size of the piece is at least 3". It also returns how many texts the first goals, up to a place, became.
func (w *Writer) fused(goals []logic.Term, place int, n *variables) (texts []string, before int) {
	lookups := map[int]logic.Var{}
	for i := 0; i < len(goals)-1; i++ {
		v, _ := lastOf(goals[i]).(logic.Var)
		template, values := w.templateFor(goals[i], false)
		_, slot, _ := strings.Cut(template, " is {")
		gives := values == nil && w.phraseOf(goals[i]).valued || values != nil && values[logic.Var(strings.TrimSuffix(slot, "}"))] == v
		_, negated := derive.Negated(goals[i+1])
		// A chain of lookups is folded only in pairs, which a reader can still follow.
		if gives && !negated && n.uses[v] == 2 && !n.spelled[v] && lookups[i-1] == "" && slices.Contains(slices.Collect(logic.Subterms(goals[i+1])), logic.Term(v)) {
			lookups[i] = v
			n.shared[n.nouns[v]]--
		}
	}
	for i, goal := range goals {
		if v := lookups[i]; v != "" {
			n.phrases[v] = "{}"
			n.phrases[v] = strings.TrimSuffix(w.say(goal, false, n), " is {}")
		} else if texts = append(texts, w.say(goal, false, n)); i < place {
			before = len(texts)
		}
	}
	return texts, before
}

// settled returns c with the constant in place of each variable that its last goals only set to one.
func settled(c logic.Clause) logic.Clause {
	for len(c.Body) > 0 {
		last := len(c.Body) - 1
		pair, ok := logic.Match(c.Body[last], "=", 2)
		if !ok || !logic.IsVar(pair[0]) || logic.IsVar(pair[1]) || logic.Args(pair[1]) != nil || slices.Contains(slices.Collect(logic.Subterms(logic.Conjunction(c.Body[:last]...))), pair[0]) {
			break
		}
		c.Head, c.Body = logic.Substitute(c.Head, map[logic.Var]logic.Term{pair[0].(logic.Var): pair[1]}), c.Body[:last]
	}
	return c
}

// readable returns c with a letter for each variable whose name nobody chose, such as those of a grammar rule.
func readable(c logic.Clause) logic.Clause {
	terms, names, next := slices.Collect(logic.Subterms(c.Term())), map[logic.Var]logic.Var{}, 0
	for _, t := range terms {
		if v, ok := t.(logic.Var); ok && v != logic.Anonymous && nounOf(string(v)) == "" && strings.ContainsAny(string(v), "_ ") {
			for ; names[v] == ""; next++ {
				if !slices.Contains(terms, logic.Term(logic.VarName(next))) {
					names[v] = logic.VarName(next)
				}
			}
		}
	}
	renamed := logic.Args(logic.Substitute(logic.New("clause", append([]logic.Term{c.Head}, c.Body...)...), names))
	c.Head, c.Body = renamed[0], renamed[1:]
	return c
}

func (w *Writer) rule(c logic.Clause, afterCut bool) explain.Rule {
	c = readable(settled(c))
	at, last := slices.IndexFunc(c.Body, isCut), len(c.Body)-1
	forbids := at == last-1 && derive.Forbids(c)
	goals := slices.Clone(c.Body)
	if forbids {
		goals = goals[:at]
	}
	goals = slices.DeleteFunc(goals, func(t logic.Term) bool { return isCut(t) || t == logic.Atom("true") })
	n := w.variablesOf(c)
	conditions, guards := w.fused(goals, at, n)
	r := explain.Rule{Conditions: append([]string{}, conditions...), Fact: len(goals) == 0 && !afterCut}
	n.concluding = true
	r.Conclusion = w.say(c.Head, forbids, n)
	if afterCut && len(goals) > 0 {
		r.Conditions = append([]string{"no rule above has settled it"}, r.Conditions...)
	}
	switch {
	case at >= 0 && (at == last || forbids):
		r.Evidence = "This settles it: no later rule is tried."
	case guards > 0:
		r.Evidence = fmt.Sprintf("Once %s, no later rule is tried, even if the rest fails.", english.Series(conditions[:guards], "and"))
	case derive.Cuts(c):
		r.Evidence = "This rule has a cut, so the later ones may not be tried."
	}
	return r
}
