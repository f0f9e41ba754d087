package search

// "Every step of the job is done" is no conjunction, but its opposite is: "some step is not done".
// So where nothing fits, rules are sought for the negatives, and the target is defined as their negation.

import (
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// complementAfter is the work after which the negatives are tried, once, and complementWork what they get.
const complementAfter, complementWork = 100 * millisecond, 30 * millisecond

// complement offers the negation of a program that fits the examples with their signs swapped.
func (l *learner) complement() {
	l.complemented = true
	j, _ := l.judge.(bitsJudge)
	limited := l.Bias.MaxClauses == 1 || l.Bias.Constraints.Other != nil || l.Bias.Acceptance != nil
	if l.opts.Strict || j.random || limited || len(l.Neg) == 0 || len(l.Bias.Heads) > 1 || l.structured || !l.wantsWider() || l.compression() < 0.3 {
		return
	}
	survey := *l.Survey
	survey.Pos, survey.Neg = l.Neg, l.Pos
	opposite := &learner{Survey: &survey, opts: l.opts, memo: l.memo, directed: l.directed, complemented: true}
	defer opposite.close()
	opposite.opts.Progress, opposite.opts.Budget = nil, fit.NewBudget(l.opts.Budget.Context(), complementWork)
	opposite.judge, opposite.best.missed = exactJudge{}, len(survey.Pos)
	opposite.stages = slices.DeleteFunc(opposite.plan(), func(s *stage) bool { return !s.negation })
	opposite.search()
	l.opts.Budget.Charge(opposite.opts.Budget.Used())
	if found := opposite.best; found.from != nil && found.perfect() && len(found.rules) <= max(1, len(l.Neg)/4) {
		program := l.negationOf(found.program)
		from := &attempt{stage: &stage{widening: "the negation of an invented predicate, which says “for all”"}}
		l.offer(candidate{tally: tally{size: program.Size(), constants: found.constants}, program: program, from: from})
	}
}

// negationOf returns a program in which the target holds just where it fails in p.
func (l *learner) negationOf(p logic.Program) logic.Program {
	target := l.Bias.Heads[0].Pred
	helper := logic.Pred{Name: "inv1", Arity: target.Arity}
	for n := 2; l.Background.Defines(helper); n++ {
		helper.Name = logic.Atom(fmt.Sprint("inv", n))
	}
	args := make([]logic.Term, target.Arity)
	var body []logic.Term
	for i := range args {
		args[i] = logic.VarName(i)
		if name, ok := l.rangeOf(i); ok && (l.Bias.MaxBody == 0 || len(body)+1 < l.Bias.MaxBody) {
			body = append(body, logic.New(name, args[i]))
		}
	}
	clauses := []logic.Clause{{Head: logic.New(target.Name, args...), Body: append(body, logic.New(`\+`, logic.New(helper.Name, args...)))}}
	for _, c := range p.Clauses {
		clauses = append(clauses, logic.Clause{Head: logic.New(helper.Name, logic.Args(c.Head)...), Body: c.Body})
	}
	return logic.Program{Clauses: clauses}
}

// rangeOf returns a property that holds of argument i of every example. Without one, a negation holds of anything.
func (l *learner) rangeOf(i int) (logic.Atom, bool) {
	at := slices.IndexFunc(l.Bias.Body, func(m task.Mode) bool {
		def := l.Background.Predicate(m.Pred)
		return m.Arity == 1 && def != nil && def.Facts != nil && !slices.ContainsFunc(slices.Concat(l.Pos, l.Neg), func(atom prove.Value) bool {
			_, args := l.Background.Split(atom)
			return i >= len(args) || len(def.Facts.Index(1).Lookup(args[i:i+1])) == 0
		})
	})
	if at < 0 {
		return "", false
	}
	return l.Bias.Body[at].Name, true
}
