package search

// "Every step of the job is done" is no conjunction, but its opposite is: "some step is not done". So where
// nothing fits, the target is defined as what all positives have in common, less what rules for the negatives cover.

import (
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
)

// The negatives are tried after so much work, and again at ten times that. They get a quarter of it.
const firstComplement, lastComplement = 100 * millisecond, 1000 * millisecond

// complement offers the negation of a program that fits the examples with their signs swapped.
func (l *learner) complement(work int64) {
	j, _ := l.judge.(bitsJudge)
	limited := l.Bias.MaxClauses == 1 || l.Bias.Constraints.Other != nil || l.Bias.Acceptance != nil
	if j.random || limited || len(l.Neg) == 0 || len(l.Bias.Heads) > 1 || l.structured || !l.wantsWider() || l.noisy() && l.compression() < 0.3 {
		return
	}
	common := l.common()
	survey := *l.Survey
	survey.Pos, survey.Neg = nil, l.Pos
	for k := range l.coverage(common, l.Neg).All() {
		survey.Pos = append(survey.Pos, l.Neg[k])
	}
	if len(survey.Pos) == 0 {
		return
	}
	opposite := &learner{Survey: &survey, opts: l.opts, memo: l.memo, directed: l.directed, judge: exactJudge{}}
	defer opposite.close()
	opposite.opts.Progress, opposite.opts.Budget = nil, fit.NewBudget(l.opts.Budget.Context(), work)
	opposite.best.missed = len(survey.Pos)
	opposite.stages = slices.DeleteFunc(opposite.plan(), func(s *stage) bool { return !s.negation })
	opposite.search()
	l.opts.Budget.Charge(opposite.opts.Budget.Used())
	if found := opposite.best; found.from != nil && found.perfect() && len(found.rules) <= max(1, len(survey.Pos)/4) {
		program := l.except(common.Clause(common.body), found.program)
		from := &attempt{stage: &stage{widening: "the negation of an invented predicate, which says “for all”"}}
		l.offer(candidate{tally: tally{size: program.Size(), constants: found.constants}, program: program, from: from})
	}
}

// common returns a rule of facts about the head's variables that covers every positive. Each literal rules out
// the most negatives, or else binds a variable, of which a bare negation would hold whatever it was.
func (l *learner) common() rule {
	r := rule{Space: l.stages[0].spaces[0]}
	refiner := space.Refiner{Space: r.Space}
	refiner.Start(nil)
	var shared []space.Literal
	for symbol := range r.Symbols {
		for _, literal := range refiner.Literals(symbol, nil) {
			if r.Symbol(literal).Facts() != nil && literal.Vars()&^r.HeadVars() == 0 && !l.opts.Budget.Stopped() &&
				l.coverage(rule{r.Space, space.Body{literal}}, l.Pos[:1]).Count() == 1 &&
				l.coverage(rule{r.Space, space.Body{literal}}, l.Pos).Count() == len(l.Pos) {
				shared = append(shared, literal)
			}
		}
	}
	for wrong := len(l.Neg); len(r.body)+1 < r.MaxBody; {
		best, before := r.body, wrong
		for _, literal := range shared {
			body := append(slices.Clip(r.body), literal)
			if n := l.coverage(rule{r.Space, body}, l.Neg).Count(); n < wrong || wrong == before && body.Vars().Count() > best.Vars().Count() {
				best, wrong = body, n
			}
		}
		if len(best) == len(r.body) {
			break
		}
		r.body = best
	}
	return r
}

// except returns a program that holds where c does and p does not. The two have one target.
func (l *learner) except(c logic.Clause, p logic.Program) logic.Program {
	var used []int
	for i := range logic.Args(c.Head) {
		if slices.ContainsFunc(p.Clauses, func(c logic.Clause) bool {
			arg := logic.Args(c.Head)[i]
			_, variable := arg.(logic.Var)
			return !variable || slices.Contains(slices.Collect(logic.Subterms(logic.Conjunction(c.Body...))), arg)
		}) {
			used = append(used, i)
		}
	}
	name := logic.Atom("inv1")
	for n := 2; l.Background.Defines(logic.Pred{Name: name, Arity: len(used)}); n++ {
		name = logic.Atom(fmt.Sprint("inv", n))
	}
	helper := func(head logic.Term) logic.Term {
		var args []logic.Term
		for _, i := range used {
			args = append(args, logic.Args(head)[i])
		}
		return logic.New(name, args...)
	}
	c.Body = append(c.Body, logic.New(`\+`, helper(c.Head)))
	clauses := []logic.Clause{c}
	for _, c := range p.Clauses {
		clauses = append(clauses, logic.Clause{Head: helper(c.Head), Body: c.Body})
	}
	return logic.Program{Clauses: clauses}
}
