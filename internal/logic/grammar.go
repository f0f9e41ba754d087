package logic

import (
	"slices"
	"strconv"
)

// grammar translates one grammar rule. It counts the variables that it has made.
type grammar struct{ vars int }

// fresh returns a variable whose name no text can hold.
func (g *grammar) fresh() Var {
	g.vars++
	return Var("_ " + strconv.Itoa(g.vars))
}

func translateGrammarRule(head, body Term) (Term, []Term) {
	var g grammar
	from, to := g.fresh(), g.fresh()
	if pair, ok := Match(head, ",", 2); ok {
		rest := g.fresh()
		return extended(pair[0], from, to), Conjuncts(New(",", g.body(body, from, rest), g.body(pair[1], to, rest)))
	}
	return extended(head, from, to), Conjuncts(g.body(body, from, to))
}

// GrammarGoal returns the goal that phrase(body, from, to) runs.
func GrammarGoal(body, from, to Term) Term { return new(grammar).body(body, from, to) }

// extended adds two arguments to t. A term that cannot be called is left for ClauseOf to refuse.
func extended(t, from, to Term) Term {
	t = Unqualified(t)
	if p, ok := PredOf(t); ok && p.Name != Cons {
		return New(p.Name, append(slices.Clip(Args(t)), from, to)...)
	}
	return t
}

func (g *grammar) body(t, from, to Term) Term {
	switch t := t.(type) {
	case Var:
		return New("phrase", t, from, to)
	case String:
		return g.body(textTerm(string(t), "codes"), from, to)
	}
	if items, ok := Items(t); ok {
		for _, item := range slices.Backward(items) {
			to = New(Cons, item, to)
		}
		return New("=", from, to)
	}
	p, _ := PredOf(t)
	args, still := Args(t), New("=", from, to)
	switch p {
	case Pred{",", 2}, Pred{"->", 2}, Pred{"*->", 2}:
		middle := g.fresh()
		return New(p.Name, g.body(args[0], from, middle), g.body(args[1], middle, to))
	case Pred{";", 2}, Pred{"|", 2}:
		return New(";", g.body(args[0], from, to), g.body(args[1], from, to))
	case Pred{`\+`, 1}:
		return Conjunction(New(p.Name, g.body(args[0], from, g.fresh())), still)
	case Pred{"{}", 1}:
		return Conjunction(args[0], still)
	case Pred{"{}", 0}:
		return still
	case Pred{"!", 0}:
		return Conjunction(t, still)
	}
	return extended(t, from, to)
}
