package aleph

import (
	"maps"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// mode is one declaration, for heads or for bodies.
type mode struct {
	task.Mode
	declared logic.Pred // as determinations name it, which differs if Mode is a shorthand
	head     bool
	either   bool // whether it was declared by mode/2, which makes one of each
	template logic.Term
}

func (r *reader) addMode(declaration logic.Atom, template logic.Term, at diag.Place) error {
	p, ok := logic.PredOf(template)
	var params []logic.Term
	var args []task.Arg
	goal := parameterise(template, &params, &args)
	if !ok || max(p.Arity, len(args)) > task.MaxArity {
		return diag.At(at, "%s takes a recall and a template, as in %[1]s(*, parent(+person, -person))", declaration)
	}
	m := mode{task.Mode{Pred: p, Args: args, Place: at}, p, false, declaration == "mode", template}
	flat := slices.Equal(logic.Args(goal), params)
	if declaration != "modeb" {
		head := m
		if head.head = true; !flat {
			head.Args = r.structuredHead(template, declaration == "modeh", at)
		}
		r.modes = append(r.modes, head)
	}
	if declaration != "modeh" {
		if negated, ok := logic.Match(goal, "not", 1); ok {
			goal = logic.New(`\+`, negated[0])
		}
		if !flat {
			m.Pred = r.task.AddShorthand(logic.Atom(logic.Format(template)), params, goal)
		}
		r.modes = append(r.modes, m)
	}
	return nil
}

// parameterise puts a new variable in place of each marker within t, and appends to params and args for it.
func parameterise(t logic.Term, params *[]logic.Term, args *[]task.Arg) logic.Term {
	p, ok := logic.PredOf(t)
	if !ok {
		return t
	}
	parts := slices.Clone(logic.Args(t))
	for i, part := range parts {
		if arg, marked := marker(part); marked {
			parts[i] = logic.VarName(len(*params))
			*params, *args = append(*params, parts[i]), append(*args, arg)
		} else {
			parts[i] = parameterise(part, params, args)
		}
	}
	return logic.New(p.Name, parts...)
}

// structuredHead describes a head whose template has constants or terms, each of which we can only take whole.
func (r *reader) structuredHead(template logic.Term, warn bool, at diag.Place) []task.Arg {
	var args []task.Arg
	for _, t := range logic.Args(template) {
		arg, marked := marker(t)
		if !marked && hasMarker(t) {
			if arg.Direction = task.In; warn {
				r.Warn(at, "taking %s in this head as one input; to reach its parts, add a modeb such as +list = [-item|-list]", logic.Format(t))
			}
		} else if !marked {
			arg = task.Arg{Direction: task.Out, Constant: task.MustBeConstant}
		}
		args = append(args, arg)
	}
	return args
}

// marker reads +type, -type or #type.
func marker(t logic.Term) (task.Arg, bool) {
	p, _ := logic.PredOf(t)
	if p.Arity > 1 || p.Name != "+" && p.Name != "-" && p.Name != "#" {
		return task.Arg{}, false
	}
	arg := task.Arg{Direction: task.Out}
	if p.Arity == 1 {
		arg.Type = logic.Style{}.Format(logic.Args(t)[0])
	}
	switch p.Name {
	case "+":
		arg.Direction = task.In
	case "#":
		arg.Constant = task.MustBeConstant
	}
	return arg, true
}

func hasMarker(t logic.Term) bool {
	for sub := range logic.Subterms(t) {
		if _, ok := marker(sub); ok {
			return true
		}
	}
	return false
}

func appendNew(modes []task.Mode, m task.Mode) []task.Mode {
	if slices.ContainsFunc(modes, func(old task.Mode) bool { return old.Pred == m.Pred && slices.Equal(old.Args, m.Args) }) {
		return modes
	}
	return append(modes, m)
}

// readModes keeps the head modes of the predicates that have positives, and the
// body modes that their determinations allow. With no determinations, it keeps every body mode.
func (r *reader) readModes() {
	bias := &r.task.Bias
	targets, allowed := map[logic.Pred]bool{}, map[logic.Pred]int{}
	for _, example := range r.task.Pos {
		if p := r.DB.Pred(example); !targets[p] {
			targets[p] = true
			for _, body := range slices.Compact(slices.SortedFunc(slices.Values(r.determinations[p]), byName)) {
				allowed[body]++
			}
		}
	}
	var unused []task.Mode // the heads of other predicates
	for _, m := range r.modes {
		switch {
		case m.head && targets[m.declared]:
			bias.Heads = appendNew(bias.Heads, m.Mode)
		case m.head && !m.either:
			unused = append(unused, m.Mode)
		case m.head:
		case len(allowed) > 0 && allowed[m.declared] == 0:
			r.checkUndetermined(m)
		case targets[m.declared]:
			bias.Recursion = bias.Recursion || allowed[m.declared] > 0 || !m.either
		default:
			bias.Body = appendNew(bias.Body, m.Mode)
			r.checkMarkers(m)
			if n := allowed[m.declared]; n > 0 && n < len(targets) {
				r.Warn(m.Place, "the targets have different determinations, but each may use the predicates of all")
			}
		}
	}
	if len(bias.Heads) == 0 {
		bias.Heads = unused // so that the checks can show how they differ from the examples
	}
}

// checkUndetermined finds the misspelt determination that was meant to allow m.
func (r *reader) checkUndetermined(m mode) {
	hasMode := func(p logic.Pred) bool {
		return slices.ContainsFunc(r.modes, func(m mode) bool { return m.declared == p })
	}
	for _, target := range slices.SortedFunc(maps.Keys(r.determinations), byName) {
		for _, body := range r.determinations[target] {
			_, near := diag.Nearest(body.String(), []string{m.declared.String()})
			if body == m.declared && !hasMode(target) || near && !hasMode(body) && !r.DB.Defines(body) {
				r.Warn(m.Place, "no determination of a target allows %s; is determination(%s, %s) misspelt?", m.declared, target, body)
				return
			}
		}
	}
}

// checkMarkers finds a type that lacks its marker, and so is read as a constant.
func (r *reader) checkMarkers(m mode) {
	for _, arg := range logic.Args(m.template) {
		name, ok := arg.(logic.Atom)
		isType := func(a task.Arg) bool { return a.Type == string(name) }
		if ok && slices.ContainsFunc(r.modes, func(m mode) bool { return m.head && slices.ContainsFunc(m.Args, isType) }) {
			r.Warn(m.Place, "taking %s as a constant; for the type, write +%[1]s, -%[1]s or #%[1]s", name)
			return
		}
	}
}

func byName(a, b logic.Pred) int { return strings.Compare(a.String(), b.String()) }
