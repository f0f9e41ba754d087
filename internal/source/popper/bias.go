package popper

import (
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/source/popper/asp"
	"github.com/educe-ilp/educe/internal/task"
)

// maxModes bounds the product of predicates, their types and their directions.
const maxModes = 1 << 20

// biasReader turns the facts that follow from a bias file into a task.Bias.
type biasReader struct {
	task.Bias
	program  *asp.Program
	arities  map[logic.Atom][]int // of the heads and body predicates
	asked    map[logic.Pred]bool  // the declarations that we know
	warnings []diag.Message
	errors   diag.List
}

// ParseBias returns what the text of a bias.pl declares, and warnings about what it cannot follow.
func ParseBias(file, text string) (task.Bias, []diag.Message, error) {
	rules, unread, err := asp.Parse(file, text)
	if err != nil && strings.Contains(text, "modeh(") && strings.Contains(text, "(+") {
		return task.Bias{}, nil, diag.At(diag.Place{File: file}, "these are Aleph's modes, and a bias.pl is Popper's; put them in NAME.b, with the examples in NAME.f and NAME.n")
	} else if err != nil {
		return task.Bias{}, nil, err
	}
	program, cyclic, err := asp.Ground(rules, generatorPreds())
	if err != nil {
		return task.Bias{}, nil, err
	}
	r := biasReader{program: program, arities: map[logic.Atom][]int{}, asked: map[logic.Pred]bool{}, warnings: append(unread, cyclic...)}
	r.Heads, r.Body = r.modes("head_pred", "modeh"), r.modes("body_pred", "modeb")
	r.MaxVars, r.MaxBody, r.MaxClauses = r.limit("max_vars"), r.limit("max_body"), r.limit("max_clauses")
	r.Recursion, r.Invention, r.NonDatalog = r.flag("enable_recursion"), r.flag("enable_pi"), r.flag("non_datalog")
	r.flag("allow_singletons") // as in Popper 5, they always are
	r.eachArgument("type", func(arg *task.Arg, value logic.Term, _ diag.Place) { arg.Type = label(value) })
	r.eachArgument("direction", r.setDirection)
	r.readMagic()
	for _, f := range r.facts("primitive", 1) {
		r.Primitives = append(r.Primitives, task.Mode{Pred: logic.Pred{Name: logic.Atom(label(f.Args[0])), Arity: 2}, Place: f.Place})
	}
	for _, f := range r.facts("curriculum", 1) {
		r.Syllabus = task.Syllabus{Targets: items(f.Args[0]), Place: f.Place}
	}
	if len(r.errors) == 0 {
		r.readConstraints(rules)
		r.nameUnused(rules)
	}
	return r.Bias, r.warnings, r.errors.Err()
}

func (r *biasReader) warn(at diag.Place, format string, args ...any) {
	r.warnings = append(r.warnings, diag.At(at, format, args...))
}

func (r *biasReader) fail(at diag.Place, format string, args ...any) {
	r.errors = append(r.errors, diag.At(at, format, args...))
}

func (r *biasReader) facts(name logic.Atom, arity int) []asp.Fact {
	p := logic.Pred{Name: name, Arity: arity}
	r.asked[p] = true
	if r.program.Varies(p) {
		r.fail(r.program.Rules(p)[0].Place, "%s cannot depend on the clauses being generated", p)
	}
	return r.program.Facts(p)
}

// label returns a name or a type as text.
func label(t logic.Term) string {
	if name, ok := t.(logic.Atom); ok {
		return string(name)
	}
	return logic.Style{}.Format(t)
}

func (r *biasReader) flag(name logic.Atom) bool { return len(r.facts(name, 0)) > 0 }

func (r *biasReader) limit(name logic.Atom) int {
	limit := 0
	for _, f := range r.facts(name, 1) {
		n, _ := f.Args[0].(logic.Int)
		if n < 1 || n > task.MaxLimit {
			r.fail(f.Place, "%s takes a whole number from 1 to %d", name, task.MaxLimit)
		} else if limit != 0 {
			r.warn(f.Place, "%s is given more than once; using %d", name, n)
		}
		limit = int(n)
	}
	return limit
}

// modes reads the predicates that a declaration lists, under its name or that of Popper's first dialect.
func (r *biasReader) modes(name, oldName logic.Atom) []task.Mode {
	var modes []task.Mode
	for _, f := range slices.Concat(r.facts(name, 2), r.facts(oldName, 2)) {
		arity, isInt := f.Args[1].(logic.Int)
		if _, isCompound := f.Args[0].(*logic.Compound); isCompound || !isInt || arity < 0 || arity > task.MaxArity {
			r.fail(f.Place, "%s takes a name and an arity of at most %d, as in %[1]s(parent,2)", name, task.MaxArity)
			continue
		}
		p := logic.Pred{Name: logic.Atom(label(f.Args[0])), Arity: int(arity)}
		r.arities[p.Name] = append(r.arities[p.Name], p.Arity)
		modes = append(modes, task.Mode{Pred: p, Args: make([]task.Arg, arity), Place: f.Place})
	}
	return modes
}

// named returns the head and body modes with this name.
func (r *biasReader) named(name logic.Term) []task.Mode {
	var found []task.Mode
	text := logic.Atom(label(name))
	for _, modes := range [][]task.Mode{r.Heads, r.Body} {
		for _, m := range modes {
			if m.Name == text {
				found = append(found, m)
			}
		}
	}
	return found
}

// items returns the items of a tuple. Any other term is a tuple of one that lacks its comma.
func items(t logic.Term) []logic.Term {
	if p, _ := logic.PredOf(t); p.Name == asp.Tuple {
		return logic.Args(t)
	}
	return []logic.Term{t}
}

// eachArgument calls set for each argument that name(p,Tuple) or name(p,Position,Value)
// describes. A predicate with several tuples gets a mode for each.
func (r *biasReader) eachArgument(name logic.Atom, set func(*task.Arg, logic.Term, diag.Place)) {
	tuples := map[logic.Pred][]asp.Fact{}
	for _, f := range r.facts(name, 2) {
		p := logic.Pred{Name: logic.Atom(label(f.Args[0])), Arity: len(items(f.Args[1]))}
		if arities := r.arities[p.Name]; arities != nil && !slices.Contains(arities, p.Arity) {
			r.warn(f.Place, "ignoring this %s: it has %d arguments, and the predicate is %s/%d", name, p.Arity, p.Name, arities[0])
		}
		tuples[p] = append(tuples[p], f)
	}
	for _, modes := range []*[]task.Mode{&r.Heads, &r.Body} {
		described := make([]task.Mode, 0, len(*modes))
		for _, m := range *modes {
			if tuples[m.Pred] == nil {
				described = append(described, m)
			}
			for _, f := range tuples[m.Pred] {
				m.Args = slices.Clone(m.Args)
				for i, value := range items(f.Args[1]) {
					set(&m.Args[i], value, f.Place)
				}
				if described = append(described, m); len(described) > maxModes {
					r.fail(f.Place, "the bias has more than %d ways to call a predicate", maxModes)
					return
				}
			}
		}
		*modes = described
	}
	for _, f := range r.facts(name, 3) {
		for _, arg := range r.argsAt(f) {
			set(arg, f.Args[2], f.Place)
		}
	}
}

// argsAt returns the arguments that a fact points to with a name and a position from 0.
func (r *biasReader) argsAt(f asp.Fact) []*task.Arg {
	var args []*task.Arg
	for _, m := range r.named(f.Args[0]) {
		if i, ok := f.Args[1].(logic.Int); ok && 0 <= i && int(i) < m.Arity {
			args = append(args, &m.Args[i])
		} else {
			r.warn(f.Place, "ignoring this fact: %s has no argument numbered %s", m.Pred, label(f.Args[1]))
		}
	}
	return args
}

func (r *biasReader) setDirection(arg *task.Arg, value logic.Term, at diag.Place) {
	switch value {
	case logic.Atom("in"):
		arg.Direction = task.In
	case logic.Atom("out"):
		arg.Direction = task.Out
	default:
		r.fail(at, "a direction is in or out, not %s", label(value))
	}
}

// readMagic reads where MagicPopper would look for constants.
func (r *biasReader) readMagic() {
	for _, f := range r.facts("magic_value", 2) {
		for _, arg := range r.argsAt(f) {
			arg.Constant = task.MayBeConstant
		}
	}
	everywhere, types := r.flag("magic_value_all"), r.facts("magic_value_type", 1)
	for _, m := range slices.Concat(r.Heads, r.Body) {
		for i, arg := range m.Args {
			if everywhere || slices.ContainsFunc(types, func(f asp.Fact) bool { return label(f.Args[0]) == arg.Type }) {
				m.Args[i].Constant = task.MayBeConstant
			}
		}
	}
}

// nameUnused warns of each predicate that is neither a declaration nor used by a rule.
func (r *biasReader) nameUnused(rules []asp.Rule) {
	var known []string
	for p := range r.asked {
		known = append(known, string(p.Name))
	}
	slices.Sort(known)
	for _, rule := range rules {
		for _, use := range asp.Uses(rule.Body) {
			r.asked[use.Pred] = true
		}
	}
	for _, rule := range rules {
		p := rule.Pred()
		if rule.Head == nil || r.asked[p] {
			continue
		}
		r.asked[p] = true
		if p.Arity == 1 && (p.Name == "head_pred" || p.Name == "body_pred") {
			r.warn(rule.Place, "ignoring %s; write the name and the arity apart, as in %s(parent,2)", p, p.Name)
		} else if near, ok := diag.Nearest(string(p.Name), known); ok && !slices.Contains(known, string(p.Name)) {
			r.warn(rule.Place, "ignoring %s, which is no declaration; did you mean %s?", p, near)
		} else {
			r.warn(rule.Place, "ignoring %s, which is no declaration that educe follows", p)
		}
	}
}
