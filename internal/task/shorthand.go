package task

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
)

// AddShorthand makes name(params...) stand for goal, which has no other
// variables. A learner sees a flat literal that the background defines, and
// SpellOut puts the goal in its place.
func (t *Task) AddShorthand(name logic.Atom, params []logic.Term, goal logic.Term) logic.Pred {
	c := logic.Clause{Head: logic.New(name, params...), Body: []logic.Term{goal}}
	if t.Background.Predicate(c.Pred()) == nil {
		t.Background.Add(c)
		t.shorthands = append(t.shorthands, c)
	}
	return c.Pred()
}

// SpellOut returns p without shorthands, so that it runs beside the user's own background.
func (t *Task) SpellOut(p logic.Program) logic.Program {
	if len(t.shorthands) == 0 {
		return p
	}
	p.Clauses = slices.Clone(p.Clauses)
	for i, c := range p.Clauses {
		p.Clauses[i].Body = t.spellOut(c.Body)
	}
	return p
}

func (t *Task) spellOut(goals []logic.Term) []logic.Term {
	goals = slices.Clone(goals)
	for i, goal := range goals {
		if negated, ok := logic.Match(goal, `\+`, 1); ok {
			goals[i] = logic.New(`\+`, logic.Conjunction(t.spellOut(logic.Conjuncts(negated[0]))...))
		}
		for _, c := range t.shorthands {
			if args, ok := logic.Match(goal, c.Pred().Name, c.Pred().Arity); ok {
				values := map[logic.Var]logic.Term{}
				for n, param := range logic.Args(c.Head) {
					values[param.(logic.Var)] = args[n]
				}
				goals[i] = logic.Substitute(c.Body[0], values)
			}
		}
	}
	return goals
}
