package aleph

import (
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// mode is one declaration, for heads, bodies or both.
type mode struct {
	task.Mode
	head, body bool
}

func (r *reader) addMode(declaration logic.Atom, template logic.Term, at diag.Place) error {
	p, ok := logic.PredOf(template)
	if !ok || p.Arity > task.MaxArity {
		return diag.At(at, "%s takes a recall and a template, as in %[1]s(*, parent(+person, -person))", declaration)
	}
	m := mode{task.Mode{Pred: p, Place: at}, declaration != "modeb", declaration != "modeh"}
	for _, t := range logic.Args(template) {
		arg, marked := marker(t)
		switch {
		case marked:
		case hasMarker(t):
			r.Warn(at, "ignoring the mode %s: +, - and # inside a term are not supported", logic.Format(template))
			return nil
		default:
			r.Warn(at, "any constant may stand where the mode %s has %s", logic.Format(template), logic.Format(t))
			arg = task.Arg{Direction: task.Out, Constant: task.MustBeConstant}
		}
		m.Args = append(m.Args, arg)
	}
	r.modes = append(r.modes, m)
	return nil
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
		if m.head && targets[m.Pred] {
			bias.Heads = appendNew(bias.Heads, m.Mode)
		} else if !m.body {
			unused = append(unused, m.Mode)
		}
		switch {
		case !m.body || len(allowed) > 0 && allowed[m.Pred] == 0:
		case targets[m.Pred]:
			bias.Recursion = bias.Recursion || allowed[m.Pred] > 0 || !m.head
		default:
			bias.Body = appendNew(bias.Body, m.Mode)
			if n := allowed[m.Pred]; n > 0 && n < len(targets) {
				r.Warn(m.Place, "the targets have different determinations, but each may use the predicates of all")
			}
		}
	}
	if len(bias.Heads) == 0 {
		bias.Heads = unused // so that the checks can show how they differ from the examples
	}
}

func byName(a, b logic.Pred) int { return strings.Compare(a.String(), b.String()) }
