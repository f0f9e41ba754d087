package task

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// Lesson lists the targets of one step of a curriculum. They may use all that earlier lessons defined.
type Lesson []logic.Pred

// Syllabus is a curriculum as a user declares it: one target for each lesson, by name or name/arity.
type Syllabus struct {
	Targets []logic.Term
	Place   diag.Place
}

// Teach sets the curriculum from a syllabus, unless that is empty.
func (t *Task) Teach(s Syllabus) error {
	targets, at := s.Targets, s.Place
	if len(targets) == 0 {
		return nil
	}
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

// Step returns the task of lesson n alone, knowing what the earlier lessons learned.
func (t *Task) Step(n int, learned logic.Program) *Task {
	lesson, step := t.Curriculum[n], t.Knowing(learned)
	other := func(atom prove.Value) bool { return !slices.Contains(lesson, t.Background.Pred(atom)) }
	step.Pos, step.Neg = slices.DeleteFunc(slices.Clone(t.Pos), other), slices.DeleteFunc(slices.Clone(t.Neg), other)

	taught := slices.Concat(t.Curriculum...)
	elsewhere := func(m Mode) bool { return slices.Contains(taught, m.Pred) && !slices.Contains(lesson, m.Pred) }
	step.Curriculum, step.Bias.Heads = nil, slices.DeleteFunc(slices.Clone(t.Bias.Heads), elsewhere)
	step.Bias.Body = slices.DeleteFunc(step.Bias.Body, func(m Mode) bool { return elsewhere(m) && step.Background.Predicate(m.Pred) == nil })
	return step
}

// Knowing returns t with learned in its background, and in its bias unless that is left
// to be inferred. The latest predicates come first, being the likeliest to be needed.
func (t *Task) Knowing(learned logic.Program) *Task {
	wiser := *t
	wiser.Background = t.Background.With(learned)
	if len(t.Bias.Body) == 0 && len(t.Bias.Meta.Metarules) == 0 {
		return &wiser
	}
	var body []Mode
	for _, c := range slices.Backward(learned.Clauses) {
		p := c.Pred()
		if declares(body, p) || declares(t.Bias.Body, p) {
			continue
		}
		mode := Mode{Pred: p, Args: make([]Arg, p.Arity)}
		if i := slices.IndexFunc(t.Bias.Heads, func(m Mode) bool { return m.Pred == p }); i >= 0 {
			mode = t.Bias.Heads[i]
		}
		body = append(body, mode)
	}
	wiser.Bias.Body = append(body, t.Bias.Body...)
	return &wiser
}
