package metagol

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// maxClauses is the most that a task may ask for.
const maxClauses = 1000

// declarations lists what is said to the learner and is no part of the background.
func declarations() (preds []logic.Pred) {
	for name, arities := range map[logic.Atom][]int{
		"metarule": {1, 2, 3, 4, 5, 6}, "ibk": {2}, "interpreted": {1}, "func_test": {3},
		"body_pred": {1, 2}, "prim": {1}, "head_pred": {1, 2}, "curriculum": {1}, "prefer": {1},
		"max_clauses": {1}, "min_clauses": {1}, "max_inv_preds": {1}, "functional": {0},
	} {
		for _, arity := range arities {
			preds = append(preds, logic.Pred{Name: name, Arity: arity})
		}
	}
	return preds
}

func (r *reader) clauses(name logic.Atom, arities ...int) (clauses []logic.Clause) {
	for _, arity := range arities {
		clauses = append(clauses, r.DB.ClausesOf(r.aside[logic.Pred{Name: name, Arity: arity}])...)
	}
	if len(arities) > 1 {
		slices.SortStableFunc(clauses, func(a, b logic.Clause) int { return a.Place.Line - b.Place.Line })
	}
	return clauses
}

type fact struct {
	args []logic.Term
	at   diag.Place
}

// facts returns the answers of a declaration, which may be a rule over the background.
func (r *reader) facts(name logic.Atom, arities ...int) (facts []fact) {
	for _, c := range r.clauses(name, arities...) {
		if len(c.Body) == 0 {
			facts = append(facts, fact{logic.Args(c.Head), c.Place})
			continue
		}
		m := prove.NewMachine(r.DB, prove.DefaultMaxSteps)
		m.SetContext(r.ctx)
		outcome := m.Solve(logic.New(",", logic.New("=", logic.Anonymous, c.Head), logic.Conjunction(c.Body...)), func(answer logic.Term) bool {
			facts = append(facts, fact{logic.Args(logic.Args(logic.Args(answer)[0])[0]), c.Place})
			return true
		})
		if err := m.LastError(); err != nil {
			r.fail(c.Place, "%s", err.Text)
		} else if outcome == prove.Undecided {
			r.fail(c.Place, "this rule for %s does not end", name)
			return nil
		}
	}
	return facts
}

func (r *reader) readBias() {
	bias := &r.task.Bias
	bias.Heads = r.modes(r.facts("head_pred", 1, 2))
	bias.Body = r.modes(append(r.facts("body_pred", 1, 2), r.facts("prim", 1)...))
	bias.MaxClauses, _ = r.number("max_clauses", 1)
	bias.Meta.MinClauses, _ = r.number("min_clauses", 0)
	if n, given := r.number("max_inv_preds", 0); given {
		bias.Meta.MaxInvented = &n
	}
	for _, f := range r.facts("curriculum", 1) {
		targets, isList := logic.Items(f.args[0])
		if !isList {
			targets = logic.Conjuncts(f.args[0])
		}
		bias.Syllabus = task.Syllabus{Targets: targets, Place: f.at}
	}
	for _, f := range r.facts("prefer", 1) {
		if bias.Meta.Cheapest = f.args[0] == logic.Atom("cheapest"); !bias.Meta.Cheapest && f.args[0] != logic.Atom("smallest") {
			r.fail(f.at, "prefer takes smallest or cheapest")
		}
	}
	for _, c := range r.clauses("metarule", 1, 2, 3, 4, 5, 6) {
		if m, err := r.metarule(c); err != nil {
			r.errors = append(r.errors, diag.Messages(err)...)
		} else {
			bias.Meta.Metarules = append(bias.Meta.Metarules, m)
		}
	}
	r.readInterpreted()
	if len(r.facts("functional", 0)) > 0 {
		r.readFunctional()
	}
}

// modes reads name/arity, or a name and an arity as Popper has them.
func (r *reader) modes(facts []fact) (modes []task.Mode) {
	for _, f := range facts {
		spec := f.args[0]
		if len(f.args) == 2 {
			spec = logic.New("/", f.args...)
		}
		p, ok := logic.Indicator(spec)
		if !ok {
			r.fail(f.at, "expected name/arity, found %.40s", logic.Format(spec))
		} else if !slices.ContainsFunc(modes, func(m task.Mode) bool { return m.Pred == p }) {
			modes = append(modes, task.Mode{Pred: p, Args: make([]task.Arg, p.Arity), Place: f.at})
		}
	}
	return modes
}

func (r *reader) number(name logic.Atom, least logic.Int) (n int, given bool) {
	for _, f := range r.facts(name, 1) {
		value, ok := f.args[0].(logic.Int)
		if !ok || value < least || value > maxClauses {
			r.fail(f.at, "%s takes a whole number from %d to %d", name, least, maxClauses)
		}
		n, given = int(value), true
	}
	return n, given
}

// readInterpreted reads ibk/2, and the ordinary clauses that interpreted/1 names in the older dialect.
func (r *reader) readInterpreted() {
	meta := &r.task.Bias.Meta
	for _, c := range r.clauses("ibk", 2) {
		m, err := clauseOfLists(logic.Args(c.Head)[0], logic.Args(c.Head)[1], c.Place)
		if _, named := m.Head.Pred.(logic.Atom); err == nil && !named {
			err = diag.At(c.Place, "the head of an ibk clause must start with a name, as in [map,[],[],_]")
		}
		if err != nil {
			r.errors = append(r.errors, diag.Messages(err)...)
			continue
		}
		m.Body = append(sides(c.Body), m.Body...)
		meta.Interpreted = append(meta.Interpreted, m)
	}
	for _, mode := range r.modes(r.facts("interpreted", 1)) {
		def := r.DB.Predicate(mode.Pred)
		if def == nil {
			r.fail(mode.Place, "%s is to be interpreted, but has no clauses", mode.Pred)
			continue
		}
		for _, c := range r.DB.ClausesOf(def) {
			m := task.Metarule{Head: atomOf(c.Head), Place: c.Place}
			for _, goal := range c.Body {
				m.Body = append(m.Body, atomOf(goal))
			}
			meta.Interpreted = append(meta.Interpreted, m)
		}
	}
}

// lastIsOutput is the functional test of a task that gives none.
const lastIsOutput = "func_test(Seen, Other, Y = X) :- append(Inputs, [X], Seen), append(Inputs, [Y], Other)."

func (r *reader) readFunctional() {
	clauses := r.clauses("func_test", 3)
	if len(clauses) == 0 {
		clauses, _ = logic.ParseClauses("", lastIsOutput)
	}
	for _, c := range clauses {
		if slices.ContainsFunc(c.Body, mentionsDeduce) {
			var ok bool
			if c, ok = modernTest(c); !ok {
				r.fail(c.Place, `a func_test that calls prove_deduce must end in \+ (prove_deduce([Atom],PS,G), Wrong)`)
			}
		}
		r.task.Bias.Meta.Functional = append(r.task.Bias.Meta.Functional, c)
	}
}

func mentionsDeduce(goal logic.Term) bool {
	for t := range logic.Subterms(goal) {
		if _, ok := logic.Match(t, "prove_deduce", 3); ok {
			return true
		}
	}
	return false
}

// modernTest turns func_test(Seen,PS,G) :- Setup, \+ (prove_deduce([Other],PS,G), Wrong)
// into func_test(Seen, Other, \+ Wrong) :- Setup.
func modernTest(c logic.Clause) (logic.Clause, bool) {
	setup, last := c.Body[:len(c.Body)-1], c.Body[len(c.Body)-1]
	p, _ := logic.PredOf(last)
	if p.Arity != 1 || p.Name != `\+` && p.Name != "not" || slices.ContainsFunc(setup, mentionsDeduce) {
		return c, false
	}
	goals := logic.Conjuncts(logic.Args(last)[0])
	deduce, ok := logic.Match(logic.Unqualified(goals[0]), "prove_deduce", 3)
	if !ok || slices.ContainsFunc(goals[1:], mentionsDeduce) {
		return c, false
	}
	atoms, ok := logic.Items(deduce[0])
	if !ok || len(atoms) != 1 {
		return c, false
	}
	head := logic.New("func_test", logic.Args(c.Head)[0], atoms[0], logic.New(`\+`, logic.Conjunction(goals[1:]...)))
	return logic.Clause{Head: head, Body: setup, Place: c.Place}, true
}
