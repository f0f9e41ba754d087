package gradient

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// ordered returns r with each literal after one that binds a variable of it, and tests after all that do.
func (s *space) ordered(r rule) rule {
	bound := map[int]bool{}
	urgency := func(l literal) int {
		free := slices.ContainsFunc(l.args, func(v int) bool { return !bound[v] })
		switch {
		case l.pred >= 0 && s.givens[l.pred].test:
			return 4
		case !slices.ContainsFunc(l.args, func(v int) bool { return bound[v] }):
			return 3
		case l.pred < 0:
			return 2
		case free:
			return 1
		}
		return 0
	}
	r = slices.Clone(r)
	for i := range r {
		slices.SortStableFunc(r[max(i, 1):], func(a, b literal) int { return urgency(a) - urgency(b) })
		for _, v := range r[i].args {
			bound[v] = true
		}
	}
	return r
}

// wellTyped reports whether each variable, and each argument of a helper, can have one of the declared types.
func (rs *rules) wellTyped(declared func(pred int) []task.Arg) bool {
	type place struct{ owner, index int } // an argument of a helper, or a variable of a rule
	types := map[place]string{}
	for known := -1; known < len(types); {
		known = len(types)
		for number, r := range rs.list {
			for _, l := range r {
				args := declared(l.pred)
				for i, v := range l.args {
					variable, argument := place{number, v}, place{l.pred, i}
					wanted := ""
					if l.pred < top {
						wanted = types[argument]
					} else if i < len(args) {
						wanted = args[i].Type
					}
					both := cmp.Or(types[variable], wanted)
					if wanted != "" && both != wanted {
						return false
					} else if both == "" {
						continue
					}
					if types[variable] = both; l.pred < top {
						types[argument] = both
					}
				}
			}
		}
	}
	return true
}

// extract returns rs as Prolog. Helpers get names that are not taken.
func (s *space) extract(rs *rules, taken func(logic.Atom) bool) logic.Program {
	recursive := func(r rule) int {
		if slices.ContainsFunc(r[1:], func(l literal) bool { return rs.reaches(l.pred)[r[0].pred] }) {
			return 1
		}
		return 0
	}
	list := slices.SortedStableFunc(slices.Values(rs.list), func(a, b rule) int {
		return cmp.Or(b[0].pred-a[0].pred, recursive(a)-recursive(b), len(a)-len(b))
	})
	names, helpers := map[int]logic.Atom{top: s.target.Name}, 0
	for _, r := range list {
		for names[r[0].pred] == "" || r[0].pred != top && taken(names[r[0].pred]) {
			helpers++
			names[r[0].pred] = logic.Atom("inv" + strconv.Itoa(helpers))
		}
	}
	for i, g := range s.givens {
		names[i] = g.Name
	}
	var out logic.Program
	for _, r := range list {
		c := s.clauseOf(s.ordered(r), names)
		if out.Clauses = append(out.Clauses, c); recursive(r) == 1 && !slices.Contains(out.Tabled, c.Pred()) {
			out.Tabled = append(out.Tabled, c.Pred())
		}
	}
	return out
}

func (s *space) clauseOf(r rule, names map[int]logic.Atom) logic.Clause {
	r, uses := r.numbered()
	variables, named := make([]logic.Term, len(uses)), 0
	for v, count := range uses {
		if variables[v] = logic.Anonymous; count > 1 {
			variables[v] = logic.VarName(named)
			named++
		}
	}
	var goals []logic.Term
	for _, l := range r {
		var args []logic.Term
		for _, v := range l.args {
			args = append(args, variables[v])
		}
		if l.pred >= 0 && s.givens[l.pred].class != nil {
			args = append(args, s.givens[l.pred].class)
		}
		goals = append(goals, logic.New(names[l.pred], args...))
	}
	return logic.Clause{Head: goals[0], Body: goals[1:]}
}
