package metagol

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	usualForm = "metarule([P,Q,R], [P,A,B], [[Q,A,C],[R,C,B]])"
	// maxParts bounds the Subs of a metarule, its literals, and the arguments of each.
	maxParts = 256
)

// metarule reads metarule(Name, Subs, Head, Body, Signature), where the first and
// last may be missing, and where the older dialect has (Head :- Body) in one argument.
func (r *reader) metarule(c logic.Clause) (task.Metarule, error) {
	args := logic.Args(c.Head)
	if _, unnamed := logic.Items(args[0]); !unnamed {
		args = args[1:]
	}
	if len(args) > 1 {
		if parts, ok := logic.Match(args[1], ":-", 2); ok {
			args = slices.Concat(args[:1], parts, args[2:])
		}
	}
	if len(args) != 3 && (len(args) != 4 || !logic.IsVar(args[3])) {
		return task.Metarule{}, diag.At(c.Place, "a metarule has its variables, a head and a body, as in %s", usualForm)
	}
	m, err := clauseOfLists(args[1], args[2], c.Place)
	if err != nil {
		return m, err
	}
	subs, ok := logic.Items(args[0])
	if !ok || len(subs) > maxParts || slices.ContainsFunc(subs, func(t logic.Term) bool { return !logic.IsVar(t) }) {
		return m, diag.At(c.Place, "a metarule starts with a list of its variables for predicates and constants, as in %s", usualForm)
	}
	if err := readGuard(&m, c.Body, args[3:]); err != nil {
		return m, err
	}
	return m, r.readSubs(&m, subs)
}

// readSubs keeps the variables that the metarule uses, and adds any that stands for a predicate.
func (r *reader) readSubs(m *task.Metarule, subs []logic.Term) error {
	var preds, args []logic.Term
	for _, a := range append([]task.Atom{m.Head}, m.Body...) {
		if a.Pred == logic.Anonymous {
			return diag.At(m.Place, "give each predicate variable of a metarule a name, not _")
		}
		preds = append(preds, a.Pred)
		args = slices.AppendSeq(args, logic.Subterms(logic.List(a.Args...)))
	}
	for i, t := range slices.Concat(subs, preds) {
		v, ok := t.(logic.Var)
		switch {
		case !ok || slices.Contains(m.Subs, v):
		case v == logic.Anonymous || !slices.Contains(preds, t) && !slices.Contains(args, t):
			r.Warn(m.Place, "ignoring %s, which this metarule lists but does not use", v)
		case i <= len(subs) || !slices.Contains(args, t):
			m.Subs = append(m.Subs, v)
		}
	}
	return nil
}

// readGuard puts the goals of a metarule's guard before its body. Those that ask
// Metagol's tables for a predicate being learned become Learned.
func readGuard(m *task.Metarule, guard, signature []logic.Term) error {
	var rest []logic.Term
	for _, goal := range guard {
		var symbol logic.Term
		if args, ok := logic.Match(logic.Unqualified(goal), "type", 3); ok && args[2] == logic.Atom("head_pred") {
			symbol = args[0]
		} else if args, ok := logic.Match(goal, "member", 2); ok && len(signature) > 0 && args[1] == signature[0] {
			if sym, ok := logic.Match(args[0], "sym", 3); ok {
				symbol = sym[0]
			}
		}
		if v, ok := symbol.(logic.Var); ok {
			m.Learned = append(m.Learned, v)
			continue
		}
		for t := range logic.Subterms(goal) {
			if module, ok := logic.Match(t, ":", 2); ok && module[0] == logic.Atom("metagol") || len(signature) > 0 && t == signature[0] {
				return diag.At(m.Place, "a guard may ask of Metagol's own tables only metagol:type(P,Arity,head_pred) or member(sym(P,Arity,_),Signature)")
			}
		}
		rest = append(rest, goal)
	}
	m.Body = append(sides(rest), m.Body...)
	return nil
}

// clauseOfLists reads a clause whose atoms are lists that start with the predicate.
func clauseOfLists(head, body logic.Term, at diag.Place) (m task.Metarule, err error) {
	m.Place = at
	if m.Head, err = atomOfList(head, at); err != nil {
		return m, err
	}
	items, ok := logic.Items(body)
	if !ok || len(items) > maxParts {
		return m, diag.At(at, "a body is a list of at most %d atoms, as in [[Q,A,C],[R,C,B]], not %.40s", maxParts, logic.Format(body))
	}
	for _, item := range items {
		if goal, ok := logic.Match(item, "@", 1); ok {
			m.Body = append(m.Body, sides(goal)...)
			continue
		}
		a, err := atomOfList(item, at)
		if err != nil {
			return m, err
		}
		m.Body = append(m.Body, a)
	}
	return m, nil
}

func atomOfList(t logic.Term, at diag.Place) (task.Atom, error) {
	if items, ok := logic.Items(t); ok && len(items) > 0 && len(items) <= maxParts {
		if name, named := items[0].(logic.Atom); named && name != logic.Nil || logic.IsVar(items[0]) {
			return task.Atom{Pred: items[0], Args: items[1:]}, nil
		}
	}
	return task.Atom{}, diag.At(at, "an atom here is a list that starts with its predicate, as in [P,A,B], not %.40s", logic.Format(t))
}

// atomOf reads an ordinary goal, in which call/N passes a predicate.
func atomOf(goal logic.Term) task.Atom {
	goal = logic.Unqualified(goal)
	p, ok := logic.PredOf(goal)
	args := logic.Args(goal)
	switch {
	case ok && p.Name == "call" && len(args) > 1 && logic.IsVar(args[0]):
		return task.Atom{Pred: args[0], Args: args[1:]}
	case !ok || slices.Contains([]logic.Atom{",", ";", "->", "*->", `\+`, "!"}, p.Name):
		return task.Atom{Pred: logic.Atom("call"), Args: []logic.Term{goal}}
	}
	return task.Atom{Pred: p.Name, Args: args}
}

func sides(goals []logic.Term) (atoms []task.Atom) {
	for _, goal := range goals {
		a := atomOf(goal)
		if logic.IsVar(a.Pred) {
			a = task.Atom{Pred: logic.Atom("call"), Args: logic.Args(logic.Unqualified(goal))}
		}
		a.Side = true
		atoms = append(atoms, a)
	}
	return atoms
}
