package derive

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// mapVars returns v with each variable replaced by what f gives for it.
func (w *Walker) mapVars(v prove.Value, f func(prove.Value) prove.Value) prove.Value {
	if w.Ground(v) {
		return v
	} else if w.Kind(v) == prove.VarKind {
		return f(v)
	}
	name, args := w.Split(v)
	mapped := make([]prove.Value, len(args))
	for i, arg := range args {
		mapped[i] = w.mapVars(arg, f)
	}
	return w.Compound(name, mapped...)
}

// Canonical numbers the variables of v from 0, so that terms which differ only in their names are equal.
func (w *Walker) Canonical(v prove.Value) prove.Value {
	var seen []prove.Value
	return w.mapVars(v, func(x prove.Value) prove.Value {
		n := slices.Index(seen, x)
		if n < 0 {
			n, seen = len(seen), append(seen, x)
		}
		return w.Var(n)
	})
}

// direct turns call(F, X) into the goal that it runs, if F is known.
func (w *Walker) direct(goal prove.Value) prove.Value {
	for {
		name, args := w.Split(goal)
		if name != w.call || len(args) == 0 || w.Kind(args[0]) != prove.AtomKind && w.Kind(args[0]) != prove.CompoundKind {
			return goal
		}
		callee, first := w.Split(args[0])
		goal = w.Compound(callee, slices.Concat(first, args[1:])...)
	}
}

// bound returns a with the variables of goal, a part of it, given their values in answer.
func (w *Walker) bound(a Attempt, goal, answer prove.Value) Attempt {
	if w.Ground(goal) {
		return a
	}
	values, base := map[prove.Value]prove.Value{}, a.fresh
	answer = w.mapVars(answer, func(x prove.Value) prove.Value {
		n := base + int(w.IntOf(x))
		a.fresh = max(a.fresh, n+1)
		return w.Var(n)
	})
	var match func(general, special prove.Value)
	match = func(general, special prove.Value) {
		if w.Kind(general) == prove.VarKind {
			values[general] = special
		} else if !w.Ground(general) {
			_, parts := w.Split(special)
			_, patterns := w.Split(general)
			for i, pattern := range patterns {
				match(pattern, parts[i])
			}
		}
	}
	match(goal, answer)
	a.instance = w.mapVars(a.instance, func(x prove.Value) prove.Value {
		if value, ok := values[x]; ok {
			return value
		}
		return x
	})
	return a
}

// Opened returns goal with its last argument left open.
func (w *Walker) Opened(goal prove.Value) prove.Value {
	name, args := w.Split(goal)
	if len(args) == 0 {
		return goal
	}
	// No term has a variable of this number, so it is apart from the others.
	return w.Canonical(w.Compound(name, append(slices.Clone(args[:len(args)-1]), w.Var(1<<30))...))
}
