package popper

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper/asp"
	"github.com/educe-ilp/educe/internal/task"
)

// readConstraints sorts the constraints into the forms of task.Constraints.
func (r *biasReader) readConstraints(rules []asp.Rule) {
	var bans, plain, lasting, ordered, numbered []asp.Rule
	for _, c := range slices.Concat(rules, r.badBodyConstraints()) {
		if c.Head != nil || !r.evaluable(c) || r.recognise(c.Body) {
			continue
		}
		switch a := r.analyse(c); {
		case a.numbered:
			numbered = append(numbered, c)
		case a.ordered:
			ordered = append(ordered, c)
		case r.aboutOneLiteral(c):
			bans = append(bans, c)
		case a.transient:
			plain = append(plain, c)
		default:
			plain, lasting = append(plain, c), append(lasting, c)
		}
	}
	others := len(plain) + len(ordered) + len(numbered)
	if len(bans)+others == 0 {
		return
	}
	c := newChecker(r.program, r.Bias)
	c.bans, c.plain, c.ordered, c.numbered = r.query(bans), r.query(plain), r.query(ordered), r.query(numbered)
	if len(r.errors) == 0 {
		c.lasting = r.query(lasting)
	}
	if len(bans) > 0 {
		r.Constraints.Bans = c.banned
	}
	if others > 0 {
		r.Constraints.Other = c
	}
}

func (r *biasReader) query(constraints []asp.Rule) *query {
	if len(constraints) == 0 {
		return nil
	}
	compiled, err := r.program.Query(constraints)
	if err != nil {
		r.errors = append(r.errors, diag.Messages(err)...)
		return nil
	}
	q := &query{Query: compiled}
	for i, s := range signatures {
		q.inputs[i], q.needs[i] = compiled.Needs(s.pred())
	}
	return q
}

// badBodyConstraints restates each rule for bad_body, which names literals to leave out, as a constraint.
func (r *biasReader) badBodyConstraints() []asp.Rule {
	var constraints []asp.Rule
	for _, arity := range []int{2, 3} {
		p := logic.Pred{Name: "bad_body", Arity: arity}
		r.asked[p] = true
		for _, rule := range r.program.Rules(p) {
			head := logic.Args(rule.Head)
			args := []logic.Term{logic.Anonymous, head[0], logic.Anonymous, head[arity-1]}
			copy(args[2:3], head[1:arity-1])
			body := append([]logic.Term{logic.New(signatures[bodyLiteral].name, args...)}, rule.Body...)
			constraints = append(constraints, asp.Rule{Body: body, Place: rule.Place})
		}
	}
	return constraints
}

// evaluable reports whether all that c tests is defined, and warns if not.
func (r *biasReader) evaluable(c asp.Rule) bool {
	for _, rule := range r.support(c) {
		for _, use := range asp.Uses(rule.Body) {
			if generatorIndex(use.Pred) < 0 && !r.asked[use.Pred] && len(r.program.Rules(use.Pred)) == 0 {
				r.warn(c.Place, "ignoring this constraint: it tests %s, which is not defined", use.Pred)
				return false
			}
		}
	}
	return true
}

// support returns c and the rules that it depends on, less those that hold whatever the candidate.
func (r *biasReader) support(c asp.Rule) []asp.Rule {
	rules, seen := []asp.Rule{c}, map[logic.Pred]bool{}
	for i := 0; i < len(rules); i++ {
		for _, use := range asp.Uses(rules[i].Body) {
			if !seen[use.Pred] && r.program.Varies(use.Pred) {
				seen[use.Pred] = true
				rules = append(rules, r.program.Rules(use.Pred)...)
			}
		}
	}
	return rules
}

// aboutOneLiteral reports whether c, which no arrangement affects, looks at one body literal and no more.
func (r *biasReader) aboutOneLiteral(c asp.Rule) bool {
	var tuples []logic.Term
	literals := 0
	for _, use := range asp.Uses(c.Body) {
		switch i := generatorIndex(use.Pred); {
		case !r.program.Varies(use.Pred), i == clausePred && !use.Negated && !use.Counted:
		case i == bodyLiteral && !use.Negated && !use.Counted:
			literals, tuples = literals+1, append(tuples, use.Args[3])
		case i == varsPred || i == varMember || i == varPos:
			tuples = append(tuples, use.Args[1])
		default:
			return false
		}
	}
	same := func(a, b logic.Term) bool { return a != logic.Anonymous && logic.Format(a) == logic.Format(b) }
	return literals == 1 && len(slices.CompactFunc(tuples, same)) == 1
}

// headArity returns how many variables every head has.
func (r *biasReader) headArity() int {
	if len(r.Heads) == 0 || r.Invention {
		return 0
	}
	return slices.MinFunc(r.Heads, func(a, b task.Mode) int { return a.Arity - b.Arity }).Arity
}

// recognise records a constraint that has one of the common forms, and reports whether that says it all.
func (r *biasReader) recognise(body []logic.Term) bool {
	// The constraint is about every clause if it ranges over clause(C), or if each stands alone.
	var clause logic.Term
	body = slices.DeleteFunc(slices.Clone(body), func(t logic.Term) bool {
		args, ok := logic.Match(t, "clause", 1)
		if ok = ok && clause == nil && isVar(args[0]); ok {
			clause = args[0]
		}
		return ok
	})
	alone := !r.Recursion && !r.Invention
	every := func(c logic.Term) bool {
		return isVar(c) && c == clause || alone && (c == logic.Anonymous || c == logic.Int(0))
	}
	switch len(body) {
	case 1:
		absent, ok := logic.Match(body[0], asp.Not, 1)
		return ok && (r.recogniseUsedVar(absent[0], every) || r.recogniseRequired(absent[0], alone, every))
	case 2:
		return r.recogniseTypeCount(body[0], body[1], every)
	case 3:
		return r.recogniseTypePair(body)
	}
	return false
}

func isVar(t logic.Term) bool {
	v, ok := t.(logic.Var)
	return ok && v != logic.Anonymous
}

func (r *biasReader) headVar(t logic.Term) (int, bool) {
	n, ok := t.(logic.Int)
	return int(n), ok && 0 <= n && int(n) < r.headArity()
}

// recogniseUsedVar reads ":- not body_var(_,1)".
func (r *biasReader) recogniseUsedVar(absent logic.Term, every func(logic.Term) bool) bool {
	args, ok := logic.Match(absent, "body_var", 2)
	if !ok || !every(args[0]) {
		return false
	}
	v, ok := r.headVar(args[1])
	if ok {
		r.Constraints.UsedHeadVars = append(r.Constraints.UsedHeadVars, v)
	}
	return ok
}

// recogniseRequired reads ":- not body_literal(0,p,2,(0,1))".
func (r *biasReader) recogniseRequired(absent logic.Term, alone bool, every func(logic.Term) bool) bool {
	args, ok := logic.Match(absent, "body_literal", 4)
	if !ok || args[0] != logic.Int(0) && !(alone && every(args[0])) {
		return false
	}
	name, ok := args[1].(logic.Atom)
	required := task.Literal{Name: name}
	for _, item := range items(args[3]) {
		v, isHeadVar := r.headVar(item)
		ok, required.Vars = ok && isHeadVar, append(required.Vars, v)
	}
	if ok = ok && (args[2] == logic.Anonymous || args[2] == logic.Int(len(required.Vars))); ok {
		r.Constraints.Required = append(r.Constraints.Required, required)
	}
	return ok
}

// recogniseTypeCount reads ":- clause(C), #count{V : var_type(C,V,t)} != 1" and its variants.
func (r *biasReader) recogniseTypeCount(count, comparison logic.Term, every func(logic.Term) bool) bool {
	aggregate, ok := logic.Match(count, asp.Count, 2)
	if !ok {
		return false
	}
	op, bound := boundOn(aggregate[0], comparison)
	limit, isInt := bound.(logic.Int)
	element := logic.Args(aggregate[1])
	counted, ok := logic.Match(element[0], asp.Tuple, 1)
	if !isInt || !ok || !isVar(counted[0]) {
		return false
	}
	var types []logic.Term
	for _, t := range element[1:] {
		p, _ := logic.PredOf(t)
		i, args := generatorIndex(p), logic.Args(t)
		if i != varType && i != clauseVar || !every(args[0]) || args[1] != counted[0] {
			return false
		}
		types = append(types, args[2:]...)
	}
	if op == ">=" {
		op, limit = ">", limit-1
	}
	if len(types) != 1 || op != ">" && op != "!=" || !r.limitType(types[0], int(limit)) {
		return false
	}
	// Too few is impossible if the heads have enough.
	return op == ">" || r.headArity() > 0 && !slices.ContainsFunc(r.Heads, func(m task.Mode) bool {
		others := func(a task.Arg) bool { return a.Type != label(types[0]) }
		return len(slices.DeleteFunc(slices.Clone(m.Args), others)) < int(limit)
	})
}

// boundOn reads a comparison as "v op bound". It gives a nil bound for any other literal.
func boundOn(v, comparison logic.Term) (op logic.Atom, bound logic.Term) {
	p, _ := logic.PredOf(comparison)
	operators, mirrored := []logic.Atom{"=", "!=", "<", "<=", ">", ">="}, []logic.Atom{"=", "!=", ">", ">=", "<", "<="}
	i, args := slices.Index(operators, p.Name), logic.Args(comparison)
	switch {
	case i >= 0 && args[0] == v:
		return p.Name, args[1]
	case i >= 0 && args[1] == v:
		return mirrored[i], args[0]
	}
	return "", nil
}

// recogniseTypePair reads ":- var_type(C,A,t), var_type(C,B,t), A != B".
func (r *biasReader) recogniseTypePair(body []logic.Term) bool {
	a, isFirst := logic.Match(body[0], "var_type", 3)
	b, isSecond := logic.Match(body[1], "var_type", 3)
	if !isFirst || !isSecond || !isVar(a[0]) || a[0] != b[0] || a[2] != b[2] || !isVar(a[1]) || !isVar(b[1]) || a[1] == b[1] {
		return false
	}
	op, other := boundOn(a[1], body[2])
	return other == b[1] && (op == "!=" || op == "<" || op == ">") && r.limitType(a[2], 1)
}

func (r *biasReader) limitType(t logic.Term, limit int) bool {
	name, ok := t.(logic.Atom)
	if !ok || limit < 1 {
		return false
	}
	if r.Constraints.MaxOfType == nil {
		r.Constraints.MaxOfType = map[string]int{}
	}
	if old, ok := r.Constraints.MaxOfType[string(name)]; !ok || limit < old {
		r.Constraints.MaxOfType[string(name)] = limit
	}
	return true
}
