package window

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// Lesson is one step of a teaching order. It needs only what earlier lessons taught.
type Lesson struct {
	// Teaches is the predicate that it is about, and PartOf the concept that this serves, if it is a learner's helper.
	Teaches string `json:"teaches"`
	PartOf  string `json:"part_of,omitempty"`
	// Clauses are the new ones, as Prolog text.
	Clauses []string `json:"clauses"`
	// Fits is false if they are beyond the capacity, and call one another so that they cannot be divided.
	Fits bool `json:"fits"`
}

// Sequence compares learning a concept after its parts with learning it first,
// by n ln p for n clauses over p symbols (Ai, Langer, Muggleton and Schmid, 2023).
type Sequence struct {
	Concept string   `json:"concept"`
	After   []string `json:"after"`
	// Clauses and Symbols are n and p in sequence, and the Direct ones without the earlier lessons.
	Clauses       int     `json:"clauses"`
	Symbols       int     `json:"symbols"`
	Search        float64 `json:"search"`
	DirectClauses int     `json:"direct_clauses"`
	DirectSymbols int     `json:"direct_symbols"`
	DirectSearch  float64 `json:"direct_search"`
	// Preferred means that the sequence is predicted to do better.
	Preferred bool `json:"preferred"`
}

// syllabus divides a program into lessons.
type syllabus struct {
	*derive.Outline
	concepts   []logic.Pred
	primitives int
	capacity   int

	taught    map[logic.Pred]bool
	lessons   []Lesson
	sequences []Sequence
}

func newSyllabus(p logic.Program, t *task.Task, capacity int) *syllabus {
	s := &syllabus{Outline: derive.NewOutline(logic.Program{Clauses: p.Clauses}), primitives: len(vocabularyOf(p, t)), capacity: capacity,
		taught: map[logic.Pred]bool{}, lessons: []Lesson{}, sequences: []Sequence{}}
	s.concepts = slices.DeleteFunc(slices.Clone(s.Preds), s.Invented)
	return s
}

// space describes the programs like this one.
func (s *syllabus) space(t *task.Task) Space {
	space, shapes := Space{Symbols: max(2, s.primitives+len(s.Preds)), BodyLiterals: 1}, map[string]bool{}
	for _, pred := range s.Preds {
		for _, c := range s.Clauses[pred] {
			literals := derive.Literals(c.Body...)
			space.BodyLiterals, shapes[shapeOf(append(literals, c.Head))] = max(space.BodyLiterals, len(literals)), true
		}
	}
	if space.Metarules = max(1, len(shapes)); t != nil && len(t.Bias.Meta.Metarules) > 0 {
		space.Metarules = len(t.Bias.Meta.Metarules)
	}
	space.Bound = space.log10(s.capacity)
	return space
}

// shapeOf writes how some literals share their variables, without their names or constants.
func shapeOf(literals []logic.Term) string {
	var shape strings.Builder
	numbers := map[logic.Var]int{}
	for _, literal := range literals {
		for _, arg := range logic.Args(literal) {
			v, isVar := arg.(logic.Var)
			if isVar && numbers[v] == 0 {
				numbers[v] = len(numbers) + 1
			}
			fmt.Fprint(&shape, numbers[v], " ")
		}
		shape.WriteByte(',')
	}
	return shape.String()
}

// needs lists pred and all that it calls.
func (s *syllabus) needs(pred logic.Pred) []logic.Pred {
	return append([]logic.Pred{pred}, slices.DeleteFunc(s.Reach(pred, nil), func(p logic.Pred) bool { return p == pred })...)
}

// untaught is needs without what earlier lessons gave.
func (s *syllabus) untaught(pred logic.Pred) []logic.Pred {
	return slices.DeleteFunc(s.needs(pred), func(p logic.Pred) bool { return s.taught[p] })
}

func (s *syllabus) clausesOf(preds []logic.Pred) (n int) {
	for _, pred := range preds {
		n += len(s.Clauses[pred])
	}
	return n
}

func (s *syllabus) plan() ([]Lesson, []Sequence) {
	for _, concept := range s.concepts {
		s.teach(concept, concept)
	}
	return s.lessons, s.sequences
}

// teach adds the lessons for pred, which serves a concept: first those for the named
// predicates that it calls, then one for each helper that must be split off, then its own.
func (s *syllabus) teach(pred, concept logic.Pred) {
	if s.taught[pred] {
		return
	}
	parts := func() []logic.Pred {
		return slices.DeleteFunc(s.untaught(pred)[1:], func(p logic.Pred) bool { return slices.Contains(s.Reach(p, nil), pred) })
	}
	for _, part := range parts() {
		if !s.Invented(part) {
			s.teach(part, part)
		}
	}
	for all := s.clausesOf(s.untaught(pred)); all > s.capacity && len(parts()) > 0; all = s.clausesOf(s.untaught(pred)) {
		larger := func(part logic.Pred) int { n := s.clausesOf(s.untaught(part)); return max(n, all-n) }
		s.teach(slices.MinFunc(parts(), func(a, b logic.Pred) int { return larger(a) - larger(b) }), concept)
	}
	fresh := s.untaught(pred)
	var texts []string
	for _, p := range fresh {
		for _, c := range s.Clauses[p] {
			texts = append(texts, c.String())
		}
	}
	lesson, each := Lesson{Teaches: pred.String()}, len(texts)
	if pred != concept {
		lesson.PartOf = concept.String()
	} else {
		s.compare(concept, fresh)
	}
	// Rules that do not call one another can be taught a few at a time.
	if !s.Recursive(pred) {
		lessons := (len(texts) + s.capacity - 1) / s.capacity
		each = (len(texts) + lessons - 1) / lessons
	}
	for lesson.Clauses = range slices.Chunk(texts, each) {
		lesson.Fits = len(lesson.Clauses) <= s.capacity
		s.lessons = append(s.lessons, lesson)
	}
	for _, p := range fresh {
		s.taught[p] = true
	}
}

// compare predicts the effect of the earlier lessons on a concept whose own lesson teaches the fresh predicates.
func (s *syllabus) compare(concept logic.Pred, fresh []logic.Pred) {
	all := s.needs(concept)
	q := Sequence{Concept: concept.String(), Clauses: s.clausesOf(fresh), DirectClauses: s.clausesOf(all), DirectSymbols: s.primitives + len(all)}
	for _, lesson := range s.lessons {
		if slices.ContainsFunc(all, func(p logic.Pred) bool { return p.String() == lesson.Teaches }) && !slices.Contains(q.After, lesson.Teaches) {
			q.After = append(q.After, lesson.Teaches)
		}
	}
	if q.After == nil {
		return
	}
	q.Symbols = s.primitives + len(fresh) + len(q.After)
	q.Search, q.DirectSearch = rounded(float64(q.Clauses)*math.Log(float64(q.Symbols))), rounded(float64(q.DirectClauses)*math.Log(float64(q.DirectSymbols)))
	q.Preferred = q.Search < q.DirectSearch
	s.sequences = append(s.sequences, q)
}
