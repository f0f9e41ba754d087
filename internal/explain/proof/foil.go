package proof

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// otherAnswers is how many answers of a goal are looked at for a foil.
const otherAnswers = 8

// Foil returns a goal that differs little from n's and has the other outcome, or
// Unbound. It looks among the examples given, and for a goal that fails, first among its other answers.
func (t *Tracer) Foil(n *Node, examples []prove.Value) prove.Value {
	var near []prove.Value
	if _, args := t.Split(n.Goal); n.Outcome == prove.False && len(args) > 1 {
		near, _ = t.Nearby(n.Goal, otherAnswers)
	}
	for _, example := range examples {
		if t.Pred(example) == t.Pred(n.Goal) && example != n.Goal {
			near = append(near, example)
		}
	}
	// Arguments count from the first, so that a move from the same position comes before a like move from another.
	apart := make(map[prove.Value][]int, len(near))
	_, own := t.Split(n.Goal)
	for _, goal := range near {
		_, args := t.Split(goal)
		apart[goal] = make([]int, len(args))
		for i, arg := range args {
			apart[goal][i] = t.distance(own[i], arg)
		}
	}
	slices.SortStableFunc(near, func(a, b prove.Value) int { return slices.CompareFunc(apart[a], apart[b], cmp.Compare) })
	limit := t.Work() + t.maxSteps
	for _, goal := range near {
		if outcome := t.Holds(goal); outcome != n.Outcome && outcome != prove.Undecided {
			return goal
		} else if t.Work() > limit {
			break
		}
	}
	return prove.Unbound
}

// distance counts the parts in which two terms differ.
func (t *Tracer) distance(a, b prove.Value) (sum int) {
	if a == b {
		return 0
	}
	name, parts := t.Split(a)
	other, others := t.Split(b)
	if name != other || len(parts) != len(others) {
		return 1
	}
	for i, part := range parts {
		sum += t.distance(part, others[i])
	}
	return sum
}
