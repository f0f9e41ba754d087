package task

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// checkOwnership finds a target that Prolog or the background defines already.
func (c *checker) checkOwnership() {
	for _, n := range c.countExamples() {
		def := c.Background.Predicate(n.Pred)
		switch {
		case prove.Protected(n.Pred):
			c.fail(c.placeOf(n.first), "%s is built into Prolog, so no program can define it; give the target another name, such as my_%s", n.Pred, n.Name)
		case def == nil || len(def.Clauses) == 0 && def.Facts.Len() == 0 || c.hasMetarules():
		case def.Dynamic:
			c.warn(def.Place, "the background defines the target %s too; the search does not see those clauses, but they count in the score", n.Pred)
		default:
			c.warn(def.Place, "the background defines the target %s too; the learned rules replace that definition", n.Pred)
		}
	}
}

// checkLeftRecursion finds a rule that calls itself before anything could have changed its arguments.
func (c *checker) checkLeftRecursion() {
	notVar := func(t logic.Term) bool { _, ok := t.(logic.Var); return !ok }
	for _, p := range c.Background.Preds() {
		def := c.Background.Predicate(p)
		if def.Tabled || len(c.Bias.Body) > 0 && !declares(c.Bias.Body, p) {
			continue
		}
		for _, clause := range def.Clauses {
			if slices.Contains(clause.Body, logic.Term(logic.Atom("!"))) {
				break
			} else if len(clause.Body) == 0 {
				continue
			}
			if args, ok := logic.Match(clause.Body[0], p.Name, p.Arity); ok && !slices.ContainsFunc(slices.Concat(args, logic.Args(clause.Head)), notVar) {
				c.warn(clause.Place, "%s calls itself first, so a call to it may never end; add the line :- table %s.", p, logic.Format(p.Term()))
				return
			}
		}
	}
}
