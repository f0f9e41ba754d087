package compose

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/explain/wording"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// maxFacts is the most that one item lists, and fewFacts the most that it lists when it could do with fewer.
	maxFacts = 60
	fewFacts = 24
	// maxLinks is the farthest that a listed fact lies from the goal.
	maxLinks = 6
)

// scenery finds the facts that a person needs in order to judge a goal.
type scenery struct {
	runner
	// all are the predicates of the background that are made of facts, and used those that the program may call.
	all, used []*prove.Predicate
	// common are those of used that are so small, or so like arithmetic, that they belong to no one case.
	common []*prove.Predicate
}

func newScenery(r runner, target logic.Pred) *scenery {
	s, db := &scenery{runner: r}, r.Task.Background
	rules := slices.Clone(r.Clauses)
	for _, p := range db.Preds() {
		if !r.defines(p) {
			rules = append(rules, db.Predicate(p).Clauses...)
		}
	}
	own := slices.DeleteFunc(slices.Clone(r.Clauses), func(c logic.Clause) bool { return c.Pred() != target })
	called := map[logic.Pred]bool{}
	for _, c := range slices.Concat(own, logic.Needed(own, rules)) {
		for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
			p, _ := logic.PredOf(t)
			called[p] = true
		}
	}
	for _, p := range db.Preds() {
		switch def := db.Predicate(p); {
		case def.Facts == nil || def.Facts.Len() == 0 || p.Arity == 0 || p.Arity > 64 || r.defines(p):
		case def.Facts.Len() <= 2 || !slices.ContainsFunc(def.Facts.Row(0), s.isThing) && s.casesAreNamed():
			if called[p] {
				s.common = append(s.common, def)
			}
		default:
			if s.all = append(s.all, def); called[p] {
				s.used = append(s.used, def)
			}
		}
	}
	return s
}

func (s *scenery) isThing(v prove.Value) bool {
	_, isNumber := s.Task.Background.Number(v)
	return !isNumber
}

// casesAreNamed tells whether facts that hold only numbers are a table such as succ/2, and not about numbered cases.
func (s *scenery) casesAreNamed() bool {
	_, args := s.Task.Background.Split(s.Task.Pos[0])
	return len(args) > 0 && s.isThing(args[0])
}

// general words the common facts, if they are few enough to read.
func (s *scenery) general(words *wording.Writer) (text string) {
	for _, def := range s.common {
		if def.Facts.Len() <= fewFacts {
			for _, fact := range s.Task.Background.ClausesOf(def) {
				if logic.Args(fact.Head)[0] != logic.Term(def.Name) { // coal(coal) only names a constant
					text += "- " + words.Atom(fact.Head) + "\n"
				}
			}
		}
	}
	return text
}

// around returns the facts near a goal, and whether the program gets the same outcome from them alone.
// It prefers to list those of every predicate, so that the list does not tell which ones matter.
func (s *scenery) around(goal prove.Value, outcome prove.Outcome) ([]prove.Value, bool) {
	for _, try := range []struct {
		preds []*prove.Predicate
		limit int
	}{{s.all, fewFacts}, {s.used, maxFacts}} {
		if facts := s.reach(goal, try.preds, try.limit); s.alone(facts).Prove(goal) == outcome && (facts != nil || s.used == nil) {
			return facts, true
		}
	}
	return nil, false
}

// alone returns the program on a background that has no facts about cases but these.
func (s *scenery) alone(facts []prove.Value) *prove.Machine {
	var only logic.Program
	for _, def := range s.used {
		only.Clauses = append(only.Clauses, logic.Clause{Head: logic.New(def.Name, slices.Repeat([]logic.Term{logic.Anonymous}, def.Arity)...), Body: []logic.Term{logic.Atom("fail")}})
	}
	for _, fact := range facts {
		only.Clauses = append(only.Clauses, logic.Clause{Head: s.Task.Background.Term(fact)})
	}
	return s.machine(s.Extended(only))
}

// reach follows facts out from the goal's arguments, a link at a time, for as long as they stay within the limit.
// It goes from a fact's first argument to its others. It goes back only where few facts share the value.
// Facts about one thing are listed together.
func (s *scenery) reach(goal prove.Value, preds []*prove.Predicate, limit int) []prove.Value {
	db := s.Task.Background
	_, args := db.Split(goal)
	var things, facts []prove.Value
	for _, arg := range args {
		if !slices.Contains(things, arg) {
			things = append(things, arg)
		}
	}
	for links, from := 0, 0; links < maxLinks && from < len(things); links++ {
		var found []prove.Value
		for _, thing := range things[from:] {
			found = append(found, s.mentioning(thing, preds, limit)...)
		}
		from = len(things)
		wider := slices.Clone(facts)
		for _, fact := range found {
			if !slices.Contains(wider, fact) {
				wider = append(wider, fact)
			}
		}
		if len(wider) > limit {
			break
		}
		for _, fact := range wider[len(facts):] {
			_, cells := db.Split(fact)
			for _, v := range cells {
				if !slices.Contains(things, v) {
					things = append(things, v)
				}
			}
		}
		facts = wider
	}
	place := func(fact prove.Value) int {
		_, cells := db.Split(fact)
		return slices.Index(things, cells[0])
	}
	slices.SortStableFunc(facts, func(a, b prove.Value) int { return cmp.Compare(place(a), place(b)) })
	return facts
}

// mentioning returns the facts that lead on from a thing. It stops soon after the limit.
func (s *scenery) mentioning(thing prove.Value, preds []*prove.Predicate, limit int) []prove.Value {
	db := s.Task.Background
	var facts []prove.Value
	for _, def := range preds {
		key := slices.Repeat([]prove.Value{thing}, def.Arity)
		for column := range def.Arity {
			rows := def.Facts.Index(1 << column).Lookup(key)
			if column > 0 && (!s.isThing(thing) || len(rows) > crowd*def.Arity) {
				continue
			}
			for row := range slices.Chunk(rows, def.Arity) {
				if facts = append(facts, db.Compound(db.Atom(string(def.Name)), row...)); len(facts) > limit {
					return facts
				}
			}
		}
	}
	return facts
}
