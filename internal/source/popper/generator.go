package popper

import (
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper/asp"
	"github.com/educe-ilp/educe/internal/task"
)

// The predicates by which Popper's generator describes a candidate, and which constraints may test.
const (
	clausePred = iota
	headLiteral
	bodyLiteral
	clauseVar
	headVar
	bodyVar
	varType
	varInLiteral
	varsPred
	varMember
	varPos
	recursivePred
	recursiveClause
	multiclause
	invented
	bodySize
	sizePred
	generatorCount
)

// signature gives a generator predicate's name, and a letter for each argument:
// c for the number of a clause, v for a variable's number or a tuple of them, and - for the rest.
type signature struct {
	name logic.Atom
	args string
}

var signatures = [generatorCount]signature{
	clausePred: {"clause", "c"}, headLiteral: {"head_literal", "c--v"}, bodyLiteral: {"body_literal", "c--v"},
	clauseVar: {"clause_var", "cv"}, headVar: {"head_var", "cv"}, bodyVar: {"body_var", "cv"},
	varType: {"var_type", "cv-"}, varInLiteral: {"var_in_literal", "c-vv"},
	varsPred: {"vars", "-v"}, varMember: {"var_member", "vv"}, varPos: {"var_pos", "vv-"},
	recursivePred: {"recursive", ""}, recursiveClause: {"recursive_clause", "c--"}, multiclause: {"multiclause", ""},
	invented: {"invented", "--"}, bodySize: {"body_size", "c-"}, sizePred: {"size", "-"},
}

func (s signature) pred() logic.Pred { return logic.Pred{Name: s.name, Arity: len(s.args)} }

func generatorPreds() []logic.Pred {
	preds := make([]logic.Pred, len(signatures))
	for i, s := range signatures {
		preds[i] = s.pred()
	}
	return preds
}

// generatorIndex returns which generator predicate p is, or -1.
func generatorIndex(p logic.Pred) int {
	return slices.IndexFunc(signatures[:], func(s signature) bool { return s.pred() == p })
}

// query is a set of constraints, and the generator predicates that they need.
type query struct {
	*asp.Query
	inputs [generatorCount]asp.Input
	needs  [generatorCount]bool
}

// describer states candidates as the generator's facts. It is for one goroutine.
type describer struct {
	*checker
	model *asp.Model
	query *query
	vars  []prove.Value
}

func (d *describer) violates(q *query, rules []task.Rule) bool {
	if q == nil {
		return false
	}
	d.query = q
	d.model.Reset()
	size := 0
	for i, rule := range rules {
		d.rule(d.number(i), rule)
		size += 1 + len(rule.Body)
	}
	d.add(sizePred, d.number(size))
	if len(rules) > 1 {
		d.add(multiclause)
	}
	return d.model.Violates(q.Query)
}

func (d *describer) add(pred int, args ...prove.Value) {
	if d.query.needs[pred] {
		d.model.Add(d.query.inputs[pred], args...)
	}
}

func (d *describer) number(n int) prove.Value {
	if 0 <= n && n < len(d.numbers) {
		return d.numbers[n]
	}
	return d.program.Int(int64(n))
}

func predOf(l task.Literal) logic.Pred { return logic.Pred{Name: l.Name, Arity: len(l.Vars)} }

func (d *describer) rule(c prove.Value, rule task.Rule) {
	d.add(clausePred, c)
	d.add(bodySize, c, d.number(len(rule.Body)))
	name, arity := d.literal(c, rule.Head, headLiteral, headVar), d.number(len(rule.Head.Vars))
	if _, declared := d.types[predOf(rule.Head)]; !declared && strings.HasPrefix(string(rule.Head.Name), "inv") {
		d.add(invented, name, arity)
	}
	for _, l := range rule.Body {
		d.literal(c, l, bodyLiteral, bodyVar)
		if predOf(l) == predOf(rule.Head) {
			d.add(recursivePred)
			d.add(recursiveClause, c, name, arity)
		}
	}
}

// literal describes l, which is in the head or the body as the two predicates say, and returns its name.
func (d *describer) literal(c prove.Value, l task.Literal, literalPred, varPred int) prove.Value {
	d.vars = d.vars[:0]
	for _, v := range l.Vars {
		d.vars = append(d.vars, d.number(v))
	}
	name, arity, tuple := d.program.Atom(string(l.Name)), d.number(len(l.Vars)), d.model.Tuple(d.vars...)
	d.add(literalPred, c, name, arity, tuple)
	d.add(varsPred, arity, tuple)
	var types []prove.Value
	if d.query.needs[varType] {
		types = d.types[predOf(l)]
	}
	for i, v := range d.vars {
		d.add(clauseVar, c, v)
		d.add(varPred, c, v)
		d.add(varInLiteral, c, name, tuple, v)
		d.add(varMember, v, tuple)
		d.add(varPos, v, tuple, d.number(i))
		if types != nil && types[i] != prove.Unbound {
			d.add(varType, c, v, types[i])
		}
	}
	return name
}
