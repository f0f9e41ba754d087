package metagol

import (
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// startSteps bounds the goal that builds the examples.
const startSteps = 50 * prove.DefaultMaxSteps

// learner stands in for Metagol. It notes the first examples that it is given
// before it throws, since the task may catch what is thrown.
const learner = `
learn(Pos, Neg) :- learn_seq([Pos/Neg], _).
learn(Pos, Neg, _) :- learn_seq([Pos/Neg], _).
learn_seq(Lessons, _) :-
	( nb_getval('$lessons', []) -> nb_setval('$lessons', [Lessons]) ; true ),
	throw('$learning').
'$start'(Goal, Lessons) :-
	nb_setval('$lessons', []),
	ignore(catch(Goal, '$learning', true)),
	nb_getval('$lessons', [Lessons]).
`

func (r *reader) readExamples(goal string) error {
	s, err := r.chooseStart(goal)
	if err != nil {
		return err
	}
	found, err := r.runToLearner(s)
	if err != nil {
		return err
	}
	pairs, ok := logic.Items(found)
	if !ok || len(pairs) == 0 {
		return diag.At(s.at, "learn_seq takes a list of Positives/Negatives")
	}
	var lessons []task.Lesson
	for _, pair := range pairs {
		lists, ok := logic.Match(pair, "/", 2)
		if !ok {
			return diag.At(s.at, "learn_seq takes a list of Positives/Negatives, and %.40s is no such pair", logic.Format(pair))
		}
		pos, neg := r.atoms(lists[0], s.at), r.atoms(lists[1], s.at)
		if len(pos) == 0 && len(r.errors) == 0 {
			return diag.At(s.at, "there is no positive example to learn from")
		}
		var lesson task.Lesson
		for _, atom := range pos {
			if p := r.DB.Pred(atom); slices.Contains(slices.Concat(lessons...), p) {
				return diag.At(s.at, "two lessons teach %s; put its examples in one", p)
			} else if !slices.Contains(lesson, p) {
				lesson = append(lesson, p)
			}
		}
		lessons, r.task.Pos, r.task.Neg = append(lessons, lesson), append(r.task.Pos, pos...), append(r.task.Neg, neg...)
	}
	if len(lessons) > 1 {
		r.task.Curriculum = lessons
	}
	return nil
}

func (r *reader) atoms(list logic.Term, at diag.Place) (atoms []prove.Value) {
	items, ok := logic.Items(list)
	if !ok {
		r.fail(at, "the examples must be a list, not %.40s", logic.Format(list))
	}
	for _, item := range items {
		if _, ok := logic.PredOf(item); !ok {
			r.fail(at, "%.40s is no example; write it as in target(a, b)", logic.Format(item))
			break
		}
		atoms = append(atoms, r.DB.Intern(item))
	}
	return atoms
}

// helpers lists the predicates without arguments that call the learner.
func (r *reader) helpers() (helpers []start) {
	for _, p := range r.DB.Preds() {
		if p.Arity == 0 && r.callsLearner(p.Name) {
			helpers = append(helpers, start{p.Name, r.DB.Predicate(p).Place})
		}
	}
	return helpers
}

func (r *reader) chooseStart(goal string) (start, error) {
	file, helpers := diag.Place{File: r.file}, r.helpers()
	var names []string
	for _, h := range helpers {
		names = append(names, logic.Format(h.goal))
	}
	if goal != "" {
		t, err := logic.ParseTerm(goal)
		if err != nil {
			return start{}, fmt.Errorf("cannot read the goal: %w", err)
		}
		if i := slices.Index(names, goal); i >= 0 {
			return helpers[i], nil
		} else if r.callsLearner(t) {
			return start{t, file}, nil
		} else if len(names) == 0 {
			return start{}, diag.At(file, "the goal %.60s does not call learn", goal)
		}
		return start{}, diag.At(file, "the goal %.60s does not call learn; choose from %s", goal, strings.Join(names, ", "))
	}
	switch {
	case len(r.starts) > 1:
		r.Warn(r.starts[1].at, "learning only from the first directive that calls learn; join several with learn_seq, or choose one with --goal")
		fallthrough
	case len(r.starts) == 1:
		return r.starts[0], nil
	case len(helpers) == 0:
		return start{}, diag.At(file, "nothing here calls learn; add :- learn(Positives, Negatives), or give a --goal")
	case len(helpers) > 1:
		r.Warn(helpers[0].at, "running %s; --goal chooses from %s", names[0], strings.Join(names, ", "))
	}
	return helpers[0], nil
}

// runToLearner returns the list of Pos/Neg that the learner is first given.
func (r *reader) runToLearner(s start) (lessons logic.Term, err error) {
	clauses, err := logic.ParseClauses("", learner)
	if err != nil {
		return nil, err
	}
	m := prove.NewMachine(r.DB.With(logic.Program{Clauses: clauses}), startSteps)
	m.SetContext(r.ctx)
	outcome := m.Solve(logic.New("$start", s.goal, logic.Anonymous), func(answer logic.Term) bool {
		lessons = logic.Args(answer)[1]
		return false
	})
	switch {
	case m.LastError() != nil:
		return nil, diag.At(s.at, "an error stops this goal before it calls learn: %s", m.LastError().Text)
	case outcome == prove.Undecided:
		return nil, diag.At(s.at, "this goal has not called learn after %d steps", startSteps)
	case lessons == nil:
		return nil, diag.At(s.at, "this goal ends before it calls learn")
	}
	return lessons, nil
}
