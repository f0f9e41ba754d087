package popper

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper/asp"
)

// analysis says what a constraint's verdict may depend on. When in doubt, it says yes.
type analysis struct {
	numbered  bool // on how the variables outside the head are numbered
	ordered   bool // on the order of the rules
	transient bool // on something being absent, so that a larger candidate might pass
}

func (r *biasReader) analyse(c asp.Rule) analysis {
	var a analysis
	for _, rule := range r.support(c) {
		a.numbered = a.numbered || r.distinguishes(rule, 'v', r.headArity())
		a.ordered = a.ordered || r.distinguishes(rule, 'c', 0)
		a.transient = a.transient || r.transient(rule.Body)
	}
	return a
}

// distinguishes reports whether a rule can tell apart the numbers that stand at
// the generator's arguments of one sort, other than the first few, which are fixed.
// It cannot if it only passes them on and tests them for equality.
func (r *biasReader) distinguishes(rule asp.Rule, sort byte, fixed int) bool {
	var numbers, others []logic.Term // the terms that hold such numbers, and those that look at their values
	var equations [][]logic.Term
	uses := asp.Uses(rule.Body)
	if rule.Head != nil {
		uses = append(uses, asp.Uses([]logic.Term{rule.Head})...)
	}
	for _, use := range uses {
		i := generatorIndex(use.Pred)
		for n, arg := range use.Args {
			if i >= 0 && signatures[i].args[n] == sort || i < 0 && r.program.Varies(use.Pred) {
				numbers = append(numbers, arg)
			} else {
				others = append(others, arg)
			}
		}
	}
	for t := range logic.Subterms(logic.New(asp.Tuple, rule.Body...)) {
		switch p, _ := logic.PredOf(t); p.Name {
		case "=", "!=":
			equations = append(equations, logic.Args(t))
		case "<", "<=", ">", ">=", asp.Range, asp.Sum:
			others = append(others, t)
		}
	}
	holds := func(t logic.Term) bool {
		vars := logic.Vars(logic.New(asp.Tuple, numbers...))
		return slices.ContainsFunc(logic.Vars(t), func(v logic.Var) bool { return slices.Contains(vars, v) })
	}
	for {
		i := slices.IndexFunc(equations, func(sides []logic.Term) bool { return slices.ContainsFunc(sides, holds) })
		if i < 0 {
			break
		}
		numbers = append(numbers, equations[i]...)
		equations = slices.Delete(equations, i, i+1)
	}
	for t := range logic.Subterms(logic.New(asp.Tuple, numbers...)) {
		if n, ok := t.(logic.Int); ok && int(n) >= fixed || asp.IsArithmetic(t) {
			return true
		}
	}
	return slices.ContainsFunc(others, holds)
}

// transient reports whether a body that holds might cease to as the candidate grows.
func (r *biasReader) transient(body []logic.Term) bool {
	for _, use := range asp.Uses(body) {
		if i := generatorIndex(use.Pred); use.Negated && r.program.Varies(use.Pred) || i == bodySize || i == sizePred {
			return true
		}
	}
	for _, aggregate := range body {
		if p, _ := logic.PredOf(aggregate); p.Name == asp.Sum {
			return true
		} else if p.Name != asp.Count {
			continue
		}
		for _, t := range body {
			if op, bound := boundOn(logic.Args(aggregate)[0], t); bound != nil && op != ">" && op != ">=" {
				return true
			}
		}
	}
	return false
}
