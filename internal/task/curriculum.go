package task

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// Lesson lists the targets of one step of a curriculum. They may use all that earlier lessons defined.
type Lesson []logic.Pred

// Teach sets a curriculum of one lesson for each target, which is a name or name/arity.
func (t *Task) Teach(targets []logic.Term, at diag.Place) error {
	lessons := make([]Lesson, len(targets))
	for i, atom := range slices.Concat(t.Pos, t.Neg) {
		p := t.Background.Pred(atom)
		n := slices.IndexFunc(targets, func(target logic.Term) bool {
			named, ok := logic.Indicator(target)
			return ok && named == p || target == p.Name
		})
		if n < 0 {
			return diag.At(at, "there are examples of %s, which the curriculum leaves out", p)
		}
		if i < len(t.Pos) && !slices.Contains(lessons[n], p) {
			lessons[n] = append(lessons[n], p)
		}
	}
	if i := slices.IndexFunc(lessons, func(l Lesson) bool { return l == nil }); i >= 0 {
		return diag.At(at, "lesson %d of the curriculum, %.40s, has no positive example of its own", i+1, logic.Format(targets[i]))
	}
	t.Curriculum = lessons
	return nil
}

// Step returns the task of lesson n alone. What the earlier lessons learned is in its
// background, and in its bias unless that is left to be inferred.
func (t *Task) Step(n int, learned logic.Program) *Task {
	lesson, step := t.Curriculum[n], *t
	other := func(atom prove.Value) bool { return !slices.Contains(lesson, t.Background.Pred(atom)) }
	step.Curriculum, step.Background = nil, t.Background.With(learned)
	step.Pos, step.Neg = slices.DeleteFunc(slices.Clone(t.Pos), other), slices.DeleteFunc(slices.Clone(t.Neg), other)

	elsewhere := func(m Mode) bool {
		return !slices.Contains(lesson, m.Pred) && slices.ContainsFunc(t.Curriculum, func(l Lesson) bool { return slices.Contains(l, m.Pred) })
	}
	step.Bias.Heads = slices.DeleteFunc(slices.Clone(t.Bias.Heads), elsewhere)
	if len(t.Bias.Body) == 0 && len(t.Bias.Meta.Metarules) == 0 {
		return &step
	}
	// The latest lesson's predicates go first, since a curriculum is ordered to use them.
	step.Bias.Body = nil
	declared := slices.Concat(t.Bias.Body, t.Bias.Heads)
	for _, c := range slices.Backward(learned.Clauses) {
		is := func(m Mode) bool { return m.Pred == c.Pred() }
		if slices.ContainsFunc(step.Bias.Body, is) {
			continue
		}
		mode := Mode{Pred: c.Pred(), Args: make([]Arg, c.Pred().Arity)}
		if i := slices.IndexFunc(declared, is); i >= 0 {
			mode = declared[i]
		}
		step.Bias.Body = append(step.Bias.Body, mode)
	}
	step.Bias.Body = append(step.Bias.Body, slices.DeleteFunc(slices.Clone(t.Bias.Body), elsewhere)...)
	return &step
}
