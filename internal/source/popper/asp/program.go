package asp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// Program is a set of stratified rules. What does not depend on its inputs is
// derived once; the rest is derived for each Model. Goroutines may share it
// once its queries are made.
type Program struct {
	*prove.Values
	relations map[logic.Pred]*relation
	strata    []stratum // those that depend on inputs, lowest first
	fixed     *Model
	slots     int // the most variables in a rule
	varying   int // relations that depend on inputs
}

// relation is what is known of one predicate.
type relation struct {
	pred   logic.Pred
	rules  []Rule
	input  bool
	slot   int                // in Model.tables, or -1 if it depends on no input
	fixed  table              // its atoms, if so
	places []diag.Place       // of the rule that derived each
	below  map[*relation]bool // all that it depends on, and itself
}

// stratum is the rules of predicates that depend on one another.
type stratum struct {
	member    *relation
	rules     []goal
	recursive bool
}

// Fact is a derived atom.
type Fact struct {
	Args  []logic.Term
	Place diag.Place
}

// Ground derives all that follows from rules without the inputs. It passes over constraints.
func Ground(rules []Rule, inputs []logic.Pred) (p *Program, warnings []diag.Message, err error) {
	defer catch(&err)
	p = &Program{Values: prove.NewValues(), relations: map[logic.Pred]*relation{}}
	for _, pred := range inputs {
		p.relation(pred).input = true
	}
	var heads []*relation
	for _, rule := range rules {
		if rule.Head != nil {
			r := p.relation(rule.Pred())
			if r.rules = append(r.rules, rule); len(r.rules) == 1 {
				heads = append(heads, r)
			}
		}
	}
	for _, r := range heads {
		p.reach(r, r)
	}
	for _, r := range p.relations {
		for lower := range r.below {
			if lower.input && r.slot < 0 {
				r.slot, p.varying = p.varying, p.varying+1
			}
		}
	}
	// A predicate reaches more than any that it depends on, unless they depend on each other.
	slices.SortStableFunc(heads, func(a, b *relation) int { return cmp.Compare(len(a.below), len(b.below)) })
	p.fixed = p.NewModel()
	done := map[*relation]bool{}
	for _, r := range heads {
		if done[r] {
			continue
		}
		s := stratum{member: r}
		members := []*relation{r}
		if len(r.below) > 1 {
			members = slices.DeleteFunc(slices.Clone(heads), func(m *relation) bool { return !m.below[r] || !r.below[m] })
		}
		for _, member := range members {
			done[member] = true
			warnings = append(warnings, p.compileInto(&s, member)...)
		}
		if r.slot >= 0 {
			p.strata = append(p.strata, s)
		} else {
			p.fixed.derive(s)
		}
	}
	return p, warnings, nil
}

func (p *Program) relation(pred logic.Pred) *relation {
	r := p.relations[pred]
	if r == nil {
		r = &relation{pred: pred, slot: -1}
		r.below = map[*relation]bool{r: true}
		p.relations[pred] = r
	}
	return r
}

// reach adds to top.below all that from depends on.
func (p *Program) reach(top, from *relation) {
	for _, rule := range from.rules {
		for _, use := range Uses(rule.Body) {
			if r := p.relation(use.Pred); !top.below[r] {
				top.below[r] = true
				p.reach(top, r)
			}
		}
	}
}

func (p *Program) compileInto(s *stratum, r *relation) (warnings []diag.Message) {
rules:
	for _, rule := range r.rules {
		if r.slot < 0 && len(s.rules) == 0 && len(rule.Body) == 0 && isValue(rule.Head) {
			p.fixed.conclude(r, p.Intern(logic.New(Tuple, logic.Args(rule.Head)...)), rule.Place)
			continue
		}
		for _, use := range Uses(rule.Body) {
			cyclic := p.relation(use.Pred).below[r]
			if cyclic && (use.Negated || use.Counted) {
				warnings = append(warnings, diag.At(rule.Place, "ignoring this rule: %s depends on itself through not or an aggregate", r.pred))
				continue rules
			}
			s.recursive = s.recursive || cyclic
		}
		s.rules = append(s.rules, p.compile(rule))
	}
	return warnings
}

// isValue reports whether t needs no evaluating.
func isValue(t logic.Term) bool {
	_, isVar := t.(logic.Var)
	return !isVar && !IsArithmetic(t) && !slices.ContainsFunc(logic.Args(t), func(arg logic.Term) bool { return !isValue(arg) })
}

// Use is one atom of a body.
type Use struct {
	logic.Pred
	Args             []logic.Term
	Negated, Counted bool
}

// Uses lists the atoms of body, those inside aggregates too.
func Uses(body []logic.Term) []Use {
	var uses []Use
	for _, literal := range body {
		pred, _ := logic.PredOf(literal)
		args := logic.Args(literal)
		switch {
		case pred.Name == Not:
			pred, _ = logic.PredOf(args[0])
			uses = append(uses, Use{Pred: pred, Args: logic.Args(args[0]), Negated: true})
		case pred.Name == Count || pred.Name == Sum:
			for _, element := range args[1:] {
				for _, use := range Uses(logic.Args(element)[1:]) {
					use.Counted = true
					uses = append(uses, use)
				}
			}
		case isName(pred.Name):
			uses = append(uses, Use{Pred: pred, Args: args})
		}
	}
	return uses
}

// Facts returns the atoms of a predicate that depends on no input, in the order derived.
func (p *Program) Facts(pred logic.Pred) []Fact {
	r := p.relations[pred]
	if r == nil {
		return nil
	}
	facts := make([]Fact, len(r.fixed.atoms))
	for i, atom := range r.fixed.atoms {
		facts[i] = Fact{logic.Args(p.Term(atom)), r.places[i]}
	}
	return facts
}

// Varies reports whether pred depends on an input.
func (p *Program) Varies(pred logic.Pred) bool {
	r := p.relations[pred]
	return r != nil && r.slot >= 0
}

// Rules returns the facts and rules for pred.
func (p *Program) Rules(pred logic.Pred) []Rule {
	if r := p.relations[pred]; r != nil {
		return r.rules
	}
	return nil
}

// Query is a set of constraints, with the rules that they need.
type Query struct {
	program     *Program
	needs       map[*relation]bool
	strata      []stratum
	constraints []goal
}

// Query compiles constraints.
func (p *Program) Query(constraints []Rule) (q *Query, err error) {
	defer catch(&err)
	q = &Query{program: p, needs: map[*relation]bool{}}
	for _, c := range constraints {
		q.constraints = append(q.constraints, p.compile(c))
		for _, use := range Uses(c.Body) {
			maps.Copy(q.needs, p.relation(use.Pred).below)
		}
	}
	for _, s := range p.strata {
		if q.needs[s.member] {
			q.strata = append(q.strata, s)
		}
	}
	return q, nil
}

// Input stands for an input predicate in a Model.
type Input struct{ relation *relation }

// Needs returns the input for pred, and whether q's answer depends on it.
func (q *Query) Needs(pred logic.Pred) (Input, bool) {
	r := q.program.relations[pred]
	return Input{r}, q.needs[r]
}
