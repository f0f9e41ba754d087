package meta

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// rule is a metarule or an interpreted clause, with its variables numbered, Subs first.
type rule struct {
	id         int
	subs, vars int32
	head       literal
	body       []literal
	// first tells which of the head's arguments are variables met there for the
	// first time, which need no unification.
	first []bool
	// recursive rules repeat the head's predicate, and mutual ones may call any learned predicate.
	recursive, mutual bool
	// alias marks P(A,B) :- Q(A,B), at any arity.
	alias bool
}

type literal struct {
	pred    ref
	args    []ref
	side    bool
	learned bool // see task.Metarule.Learned
	// step marks a literal on the rule's path: see markPath.
	step bool
}

func compile(values *prove.Values, id int, m task.Metarule) *rule {
	atoms := append([]task.Atom{m.Head}, m.Body...)
	var terms []logic.Term
	for _, v := range m.Subs {
		terms = append(terms, v)
	}
	for _, a := range atoms {
		terms = append(append(terms, a.Pred), a.Args...)
	}
	whole := values.Intern(logic.New("rule", terms...))
	scratch := store{values: values}
	_, parts := values.Split(whole)
	var refs []ref
	for _, v := range parts[len(m.Subs):] {
		refs = append(refs, scratch.at(v, 0))
	}

	r := &rule{id: id, subs: int32(len(m.Subs)), vars: scratch.widen(shape{}, whole).width}
	for _, a := range atoms {
		v, _ := a.Pred.(logic.Var)
		l := literal{pred: refs[0], args: refs[1 : 1+len(a.Args)], side: a.Side, learned: slices.Contains(m.Learned, v)}
		r.body, refs = append(r.body, l), refs[1+len(a.Args):]
	}
	r.head, r.body = r.body[0], r.body[1:]
	for _, l := range r.body {
		r.recursive = r.recursive || l.pred == r.head.pred && len(l.args) == len(r.head.args)
		r.mutual = r.mutual || l.learned
	}
	met := shape{width: r.subs}
	for i, arg := range r.head.args {
		r.first = append(r.first, arg.isVar() && arg.env >= met.width && arg != r.head.pred)
		met = scratch.widen(met, parts[len(m.Subs)+1+i])
	}
	r.alias = len(r.body) == 1 && r.subs == 2 && r.head.pred.isVar() && r.body[0].pred.isVar() && !r.recursive &&
		!slices.Contains(r.first, false) && slices.Equal(r.head.args, r.body[0].args)
	return r
}

// cyclic reports whether a clause made from r can lead back to itself.
func (r *rule) cyclic() bool { return r.recursive || r.mutual }

// usable drops the metarules with a literal that no predicate could fill.
func usable(rules []*rule, given func(arity int) bool) []*rule {
	for {
		before := slices.Clone(rules)
		unfillable := func(l literal) bool {
			defines := func(r *rule) bool { return len(r.head.args) == len(l.args) }
			return l.pred.isVar() && !given(len(l.args)) && !slices.ContainsFunc(before, defines)
		}
		rules = slices.DeleteFunc(rules, func(r *rule) bool { return slices.ContainsFunc(r.body, unfillable) })
		if len(rules) == len(before) {
			return rules
		}
	}
}
