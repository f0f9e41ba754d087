package compose

import (
	"cmp"
	"maps"
	"slices"

	"github.com/educe-ilp/educe/internal/explain/wording"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// maxFacts is the most that one item lists, and fewFacts the most that most items should.
	maxFacts = 60
	fewFacts = 30
)

// scenery finds the facts that a person needs in order to judge a goal. It follows the goal's
// arguments through the joins of the program, but applies none of its tests, so that which
// facts are listed does not depend on the answer.
type scenery struct {
	runner
	db *prove.DB
	// called holds the variables of a predicate's arguments, for each set of them that is given.
	called map[call][]*variable
	root   []*variable
	all    []*variable
	// followed says of each table of facts that the program calls whether the goal leads to it.
	followed map[*prove.Predicate]bool
}

type call struct {
	logic.Pred
	given uint64
}

// variable stands for all the values that a variable of the program may take.
type variable struct {
	// copies get each of its values, and parts get the arguments of those that are compound.
	copies, parts []*variable
	lookups       []lookup
	// columns are the places in facts where it stands, and others the tables whose first column holds such things.
	columns []column
	others  []lookup
}

type column struct {
	*prove.Predicate
	place int
}

func (c column) index() *prove.Index { return c.Facts.Index(1 << c.place) }

// rows returns, end to end, the facts that have v in this column.
func (c column) rows(v prove.Value) []prove.Value {
	return c.index().Lookup(slices.Repeat([]prove.Value{v}, c.Arity))
}

// lookup finds facts by one column, and gives the others to the variables that are not nil.
type lookup struct {
	column
	gives []*variable
}

func newScenery(r runner, target logic.Pred) *scenery {
	s := &scenery{runner: r, db: r.Task.Background, called: map[call][]*variable{}, followed: map[*prove.Predicate]bool{}}
	s.root = s.enter(call{target, 1<<target.Arity - 1})
	for _, p := range s.db.Preds() {
		// A table with many facts for each thing is listed only where the program reads it.
		if table := s.table(p); table != nil && table.Facts.Len() <= 3*(column{table, 0}).index().Keys() {
			for _, v := range s.all {
				if slices.ContainsFunc(v.columns, func(c column) bool { return isAbout(table, c) }) {
					v.others = append(v.others, lookup{column: column{table, 0}})
				}
			}
		}
	}
	return s
}

// table returns the facts of p, or nil if it is anything but a table of the background.
func (s *scenery) table(p logic.Pred) *prove.Predicate {
	if def := s.db.Predicate(p); def != nil && def.Facts != nil && def.Facts.Len() > 0 && p.Arity > 0 && p.Arity < 64 && !s.defines(p) {
		return def
	}
	return nil
}

// isAbout reports whether nearly all the first arguments of a table, by a sample, are in a column.
func isAbout(table *prove.Predicate, c column) bool {
	n, found := min(table.Facts.Len(), 20), 0
	for i := range n {
		if len(c.rows(table.Facts.Row(i * table.Facts.Len() / n)[0])) > 0 {
			found++
		}
	}
	return 10*found >= 9*n
}

func (s *scenery) fresh() *variable {
	s.all = append(s.all, new(variable))
	return s.all[len(s.all)-1]
}

// enter links the clauses of a predicate, and returns the variables of its arguments.
func (s *scenery) enter(c call) []*variable {
	if args, known := s.called[c]; known {
		return args
	}
	args := make([]*variable, c.Arity)
	for i := range args {
		args[i] = s.fresh()
	}
	s.called[c] = args
	for _, clause := range s.rules(c.Pred) {
		bound := map[logic.Term]*variable{}
		for i, arg := range logic.Args(clause.Head) {
			if c.given>>i&1 == 1 {
				s.match(arg, args[i], bound)
			}
		}
		// A goal waits until another has given it something to start from.
		for goals, before := flatten(clause.Body), -1; len(goals) != before; {
			before = len(goals)
			goals = slices.DeleteFunc(goals, func(goal logic.Term) bool { return s.link(goal, bound) })
		}
		for i, arg := range logic.Args(clause.Head) {
			if isNamed(arg) && c.given>>i&1 == 0 && bound[arg] != nil {
				bound[arg].copies = append(bound[arg].copies, args[i])
			}
		}
	}
	return args
}

// match binds the free variables of a pattern to a variable's values, or to their parts.
func (s *scenery) match(pattern logic.Term, v *variable, bound map[logic.Term]*variable) {
	if isNamed(pattern) && bound[pattern] == nil {
		bound[pattern] = v
	} else if inner := logic.Args(pattern); inner != nil {
		part := s.fresh()
		v.parts = append(v.parts, part)
		for _, arg := range inner {
			s.match(arg, part, bound)
		}
	}
}

// takesApart reports whether a built-in gives back pieces of what it is given.
func takesApart(p logic.Pred) bool {
	return slices.Contains([]logic.Atom{"=", "=..", "arg", "member", "memberchk", "select", "nth0", "nth1", "last", "append"}, p.Name)
}

func (s *scenery) rules(p logic.Pred) []logic.Clause {
	if def := s.db.Predicate(p); def != nil && !s.defines(p) {
		return def.Clauses
	}
	return slices.DeleteFunc(slices.Clone(s.Clauses), func(c logic.Clause) bool { return c.Pred() != p })
}

func isNamed(t logic.Term) bool {
	_, ok := t.(logic.Var)
	return ok && t != logic.Anonymous
}

// flatten returns the goals within negations and choices, in place of those.
func flatten(goals []logic.Term) (flat []logic.Term) {
	for _, goal := range goals {
		if p, _ := logic.PredOf(goal); slices.Contains([]logic.Atom{",", ";", "->", "*->", `\+`, "not", "once", "forall"}, p.Name) {
			flat = append(flat, flatten(logic.Args(goal))...)
		} else {
			flat = append(flat, goal)
		}
	}
	return flat
}

// link joins a goal to the variables that are bound, and binds its others. It reports whether it had one to start from.
func (s *scenery) link(goal logic.Term, bound map[logic.Term]*variable) bool {
	p, _ := logic.PredOf(goal)
	args, table := logic.Args(goal), s.table(p)
	var given []int
	mask := uint64(0)
	for i, arg := range args {
		if isNamed(arg) && bound[arg] != nil {
			given, mask = append(given, i), mask|1<<i
		}
	}
	if table != nil {
		s.followed[table] = s.followed[table] || given != nil
	}
	builtIn := table == nil && len(s.rules(p)) == 0
	if given == nil || builtIn && !takesApart(p) {
		return false
	}
	gives := make([]*variable, len(args))
	for i, arg := range args {
		if isNamed(arg) && bound[arg] == nil || logic.Args(arg) != nil {
			gives[i] = s.fresh()
			s.match(arg, gives[i], bound)
		}
	}
	if builtIn {
		pieces := s.fresh()
		pieces.parts, pieces.copies = []*variable{pieces}, gives
		for _, i := range given {
			bound[args[i]].copies = append(bound[args[i]].copies, pieces)
		}
		return true
	}
	if table == nil {
		for i, inner := range s.enter(call{p, mask}) {
			if gives[i] != nil {
				inner.copies = append(inner.copies, gives[i])
			} else if slices.Contains(given, i) {
				bound[args[i]].copies = append(bound[args[i]].copies, inner)
			}
		}
		return true
	}
	narrowest := column{table, slices.MaxFunc(given, func(a, b int) int { return column{table, a}.index().Keys() - column{table, b}.index().Keys() })}
	from := bound[args[narrowest.place]]
	from.lookups, from.columns = append(from.lookups, lookup{narrowest, gives}), append(from.columns, narrowest)
	for i, v := range gives {
		if v != nil {
			v.columns = append(v.columns, column{table, i})
		}
	}
	return true
}

// around lists the facts that the program may read for a goal, those about one thing together. With context it
// adds what else is known of the same things, which hides the properties that matter. It stops just past maxFacts.
func (s *scenery) around(goal prove.Value, context bool) []prove.Value {
	type binding struct {
		*variable
		value prove.Value
	}
	var queue []binding
	var facts []prove.Value
	seen, rank := map[binding]bool{}, map[prove.Value]int{}
	bind := func(v *variable, value prove.Value) {
		if b := (binding{v, value}); v != nil && !seen[b] {
			seen[b], queue, rank[value] = true, append(queue, b), cmp.Or(rank[value], len(rank)+1)
		}
	}
	_, args := s.db.Split(goal)
	for i, arg := range args {
		bind(s.root[i], arg)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for _, v := range b.copies {
			bind(v, b.value)
		}
		_, pieces := s.db.Split(b.value)
		for _, v := range b.parts {
			for _, piece := range pieces {
				bind(v, piece)
			}
		}
		lookups := b.lookups
		if context {
			lookups = slices.Concat(lookups, b.others)
		}
		for _, l := range lookups {
			for row := range slices.Chunk(l.rows(b.value), l.Arity) {
				name := s.db.Atom(string(l.Name))
				// A fact such as coal(coal) only names a constant.
				if fact := s.db.Compound(name, row...); !slices.Contains(facts, fact) && row[0] != name {
					if facts = append(facts, fact); len(facts) > maxFacts {
						return facts
					}
				}
				for i, v := range l.gives {
					bind(v, row[i])
				}
			}
		}
	}
	// The order within a thing is by name, since the order of finding would show the program's.
	slices.SortStableFunc(facts, func(a, b prove.Value) int {
		nameA, argsA := s.db.Split(a)
		nameB, argsB := s.db.Split(b)
		return cmp.Or(cmp.Compare(rank[argsA[0]], rank[argsB[0]]), cmp.Compare(s.db.Text(nameA), s.db.Text(nameB)))
	})
	return facts
}

// isCommon tells the tables that belong to no one case: those that the goal does not lead to, and the tiniest.
func (s *scenery) isCommon(table *prove.Predicate) bool {
	return !s.followed[table] || table.Facts.Len() <= 2
}

func (s *scenery) tables() []*prove.Predicate {
	return slices.SortedFunc(maps.Keys(s.followed), func(a, b *prove.Predicate) int { return cmp.Compare(a.String(), b.String()) })
}

// general words the common facts, if they are few enough to read.
func (s *scenery) general(words *wording.Writer) (lines []string) {
	for _, table := range s.tables() {
		if s.isCommon(table) && table.Facts.Len() <= fewFacts {
			for _, fact := range s.db.ClausesOf(table) {
				if logic.Args(fact.Head)[0] != logic.Term(table.Name) {
					lines = append(lines, words.Atom(fact.Head))
				}
			}
		}
	}
	return lines
}

// suffice reports whether the program, given no facts about cases but these, gets the same outcome.
func (s *scenery) suffice(facts []prove.Value, goal prove.Value, outcome prove.Outcome) bool {
	var only logic.Program
	for _, table := range s.tables() {
		if s.isCommon(table) {
			continue
		}
		only.Clauses = append(only.Clauses, logic.Clause{Head: logic.New(table.Name, slices.Repeat([]logic.Term{logic.Anonymous}, table.Arity)...), Body: []logic.Term{logic.Atom("fail")}})
		for _, fact := range facts {
			if s.db.Pred(fact) == table.Pred {
				only.Clauses = append(only.Clauses, logic.Clause{Head: s.db.Term(fact)})
			}
		}
	}
	return len(facts) <= maxFacts && s.machine(s.Extended(only)).Prove(goal) == outcome
}
