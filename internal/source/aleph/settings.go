package aleph

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

type setting struct {
	name  string
	value logic.Term
	at    diag.Place
}

// setting returns the last value given to name.
func (r *reader) setting(name string) (setting, bool) {
	for _, s := range slices.Backward(r.settings) {
		if s.name == name {
			return s, true
		}
	}
	return setting{}, false
}

// unlimited is the value of a limit that is not set.
const unlimited = 1 << 20

// limit returns a numeric setting. As in Aleph, a value out of range is passed over.
func (r *reader) limit(name string, least int) int {
	s, ok := r.setting(name)
	if !ok || s.value == logic.Atom("inf") {
		return unlimited
	}
	n, ok := s.value.(logic.Int)
	if !ok || n < logic.Int(least) || n > task.MaxLimit {
		r.Warn(s.at, "ignoring %s: it takes a whole number from %d to %d", name, least, task.MaxLimit)
		return unlimited
	}
	return int(n)
}

// readSettings follows the settings that limit the space of clauses, and names the rest.
func (r *reader) readSettings() {
	bias := &r.task.Bias
	maxBody := r.limit("clauselength", 2) - 1
	if maxBody < task.MaxLimit {
		bias.MaxBody = maxBody
	}
	l := limits{slices.Concat(bias.Heads, bias.Body), r.limit("i", 1), r.limit("language", 1), r.limit("newvars", 0)}
	if l.layers < maxBody || l.uses < maxBody || l.newVars < unlimited {
		bias.Constraints.Other = l
	}
	r.readAcceptance()
	var names []string
	var first diag.Place
	for _, s := range slices.Concat(r.settings, r.unfollowed) {
		switch s.name {
		case "clauselength", "i", "language", "newvars", "minpos", "noise", "minacc", "train_pos", "train_neg", "test_neg":
		case "test_pos":
			r.Warn(s.at, "test_pos and test_neg are scored by educe test, not while learning")
		default:
			if first = cmp.Or(first, s.at); !slices.Contains(names, s.name) {
				names = append(names, s.name)
			}
		}
	}
	if len(names) > 0 {
		r.Warn(first, "not following these of Aleph's settings and hooks: %s", strings.Join(names, ", "))
	}
}

// readAcceptance follows the settings that say what a rule must achieve.
func (r *reader) readAcceptance() {
	unset := task.Acceptance{Noise: math.MaxInt}
	number := func(name string, most float64) (float64, bool) {
		s, ok := r.setting(name)
		x, isFloat := s.value.(logic.Float)
		n, isInt := s.value.(logic.Int)
		value := float64(x) + float64(n)
		if !ok || s.value == logic.Atom("inf") {
			return 0, false
		} else if !isFloat && !isInt || !(0 <= value && value <= most) {
			r.Warn(s.at, "ignoring %s: it takes a number from 0 to %.0f", name, most)
			return 0, false
		}
		return value, true
	}
	a := unset
	if n, ok := number("noise", math.MaxInt32); ok {
		a.Noise = int(n)
	}
	if n, _ := number("minpos", math.MaxInt32); n > 1 {
		a.MinPositives = int(n)
	}
	if a.MinAccuracy, _ = number("minacc", 1); a != unset {
		r.task.Bias.Acceptance = &a
	}
}

// limits is the task.Checker for the settings i, language and newvars.
type limits struct {
	modes   []task.Mode
	layers  int // the longest chain of literals from the head's inputs
	uses    int // of one predicate in a body
	newVars int
}

// Hopeless implements task.Checker.
func (l limits) Hopeless(rules []task.Rule) bool {
	return slices.ContainsFunc(rules, func(rule task.Rule) bool {
		var newVars []int
		for i, literal := range rule.Body {
			uses := 0
			for _, other := range rule.Body[i:] {
				if other.Name == literal.Name && len(other.Vars) == len(literal.Vars) {
					uses++
				}
			}
			if uses > l.uses {
				return true
			}
			for arg, v := range literal.Vars {
				if v >= len(rule.Head.Vars) && !slices.Contains(newVars, v) && !l.always(literal, func(m task.Mode) bool { return m.Args[arg].Constant == task.MustBeConstant }) {
					newVars = append(newVars, v)
				}
			}
		}
		return len(newVars) > l.newVars
	})
}

// always reports whether literal has modes, and all of them pass the test.
func (l limits) always(literal task.Literal, test func(task.Mode) bool) bool {
	found := false
	for _, m := range l.modes {
		if m.Name == literal.Name && m.Arity == len(literal.Vars) {
			if found = true; !test(m) {
				return false
			}
		}
	}
	return found
}

// Allows implements task.Checker.
func (l limits) Allows(rules []task.Rule) bool {
	return !l.Hopeless(rules) && !slices.ContainsFunc(rules, l.tooDeep)
}

// tooDeep runs, layer by layer, the literals whose inputs are bound, and reports whether any is left.
func (l limits) tooDeep(rule task.Rule) bool {
	if len(rule.Body) <= l.layers {
		return false
	}
	var bound []int
	for arg, v := range rule.Head.Vars {
		if !l.always(rule.Head, func(m task.Mode) bool { return m.Args[arg].Direction == task.Out }) {
			bound = append(bound, v)
		}
	}
	waiting := slices.Clone(rule.Body)
	for range l.layers {
		known := bound
		waiting = slices.DeleteFunc(waiting, func(literal task.Literal) bool {
			blocked := l.always(literal, func(m task.Mode) bool {
				for arg, v := range literal.Vars {
					if m.Args[arg].Direction == task.In && v >= 0 && !slices.Contains(known, v) {
						return true
					}
				}
				return false
			})
			if !blocked {
				bound = append(bound, literal.Vars...)
			}
			return !blocked
		})
	}
	return len(waiting) > 0
}
