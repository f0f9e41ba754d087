package relate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
)

// Parse reads the file of a model of one table or of several. It is the inverse
// of Program: the goals about related rows become derived columns.
func Parse(file, text string) (*decision.Model, error) {
	p, err := logic.ParseProgram(file, text)
	if err != nil {
		return nil, err
	}
	r := &reader{named: map[string]*Feature{}}
	if r.layout, err = layoutOf(file, p); err != nil {
		return nil, err
	} else if r.layout.Links == nil {
		return decision.FromProgram(file, p)
	}
	for i, c := range p.Clauses {
		r.uses = map[logic.Var]int{}
		for _, v := range logic.Vars(c.Term()) {
			r.uses[v]++
		}
		if p.Clauses[i].Body, err = r.fold(c.Body); err != nil {
			return nil, diag.At(c.Place, "%s", diag.Messages(err)[0].Text)
		}
	}
	p.Notes = append(p.Notes, r.notes...)
	p.Library = slices.DeleteFunc(p.Library, func(c logic.Clause) bool {
		return slices.ContainsFunc(library(), func(own logic.Clause) bool { return own.Pred() == c.Pred() })
	})
	m, err := decision.FromProgram(file, p)
	if err != nil {
		return nil, err
	}
	for name, f := range r.named {
		m.Schema.Field(name).Derived = f
	}
	return m, nil
}

type reader struct {
	layout *Layout
	named  map[string]*Feature
	notes  []logic.Term      // a column for each feature
	uses   map[logic.Var]int // in the clause being read
}

// fold replaces the goals of each feature by one goal of cell/3.
func (r *reader) fold(goals []logic.Term) ([]logic.Term, error) {
	var out []logic.Term
	for len(goals) > 0 {
		goal, args := goals[0], logic.Args(goals[0])
		var err error
		switch pred, _ := logic.PredOf(goal); {
		case startsFeature(goal):
			var own []logic.Term
			own, goals = connected(goals)
			goal, err = r.feature(logic.Atom(Exists), logic.Conjunction(own...), logic.Atom(Yes))
			goals = slices.Insert(goals, 0, goal)
		case pred == logic.Pred{Name: aggregate, Arity: 3} && startsFeature(args[1]):
			goal, err = r.feature(args[0], args[1], args[2])
		case pred == logic.Pred{Name: total, Arity: 3} && startsFeature(args[1]):
			goal, err = r.feature(logic.New(logic.Atom(Sum), args[0]), args[1], args[2])
		case isControl(goal):
			goal, err = r.control(pred.Name, args)
		case slices.ContainsFunc(slices.Collect(logic.Subterms(goal)), startsFeature):
			err = fmt.Errorf("related/3 cannot stand inside %s; use it in a rule's body, under \\+, or first in the goal of aggregate_all/3 or total/3", pred)
		}
		if err != nil {
			return nil, err
		}
		out, goals = append(out, goal), goals[1:]
	}
	return out, nil
}

func (r *reader) control(name logic.Atom, args []logic.Term) (logic.Term, error) {
	var inner []logic.Term
	for _, arg := range args {
		goals, err := r.fold(logic.Conjuncts(arg))
		if err != nil {
			return nil, err
		}
		inner = append(inner, logic.Conjunction(goals...))
	}
	if a, ok := logic.Match(inner[0], cell, 3); ok && name == not && startsFeature(args[0]) {
		return logic.New(cell, a[0], a[1], logic.Atom(No)), nil
	} else if ok && name == "once" {
		return inner[0], nil
	}
	return logic.New(name, inner...), nil
}

func startsFeature(goal logic.Term) bool {
	_, ok := logic.Match(logic.Conjuncts(goal)[0], related, 3)
	return ok
}

// connected parts the goals that are about the rows that the first one reaches from the others.
func connected(goals []logic.Term) (own, others []logic.Term) {
	row := logic.Args(goals[0])[0]
	reached := logic.Vars(logic.Args(goals[0])[2])
	own = goals[:1:1]
	for _, goal := range goals[1:] {
		vars := slices.DeleteFunc(logic.Vars(goal), func(v logic.Var) bool { return v == row })
		if slices.ContainsFunc(vars, func(v logic.Var) bool { return slices.Contains(reached, v) }) {
			own, reached = append(own, goal), append(reached, vars...)
		} else {
			others = append(others, goal)
		}
	}
	return own, others
}

// feature reads an aggregate over a conjunction, and returns the goal that gives its value.
func (r *reader) feature(spec, body, value logic.Term) (logic.Term, error) {
	pred, _ := logic.PredOf(spec)
	f := &Feature{Layout: r.layout, Aggregate: Aggregate(pred.Name)}
	if arity, ok := map[Aggregate]int{Exists: 0, Count: 0, Sum: 1, Max: 1, Min: 1}[f.Aggregate]; !ok || arity != pred.Arity {
		return nil, fmt.Errorf("related rows can be summed up by count, sum(V), max(V) or min(V), not by %s", logic.Format(spec))
	}
	goals := logic.Conjuncts(body)
	row := logic.Args(goals[0])[0]
	inside := logic.Vars(logic.List(spec, body))
	for _, v := range inside {
		if v != row && r.uses[v] != len(inside)-len(slices.DeleteFunc(slices.Clone(inside), func(w logic.Var) bool { return w == v })) {
			return nil, fmt.Errorf("%s stands for a related row or its value, so it cannot be used elsewhere in the clause", v)
		}
	}
	if err := r.steps(f, row, goals, logic.Args(spec)); err != nil {
		return nil, err
	}
	field := f.Field()
	// Two features that differ only in how their steps branch can have the same words.
	same := func(g *Feature) bool { return g.Aggregate == f.Aggregate && identity(g) == identity(f) }
	for base, n := field.Name, 2; r.named[field.Name] != nil && !same(r.named[field.Name]); n++ {
		field.Name = base + " #" + strconv.Itoa(n)
	}
	if r.named[field.Name] == nil {
		r.named[field.Name], r.notes = f, append(r.notes, field.Term(columnNote))
	}
	return logic.New(cell, row, table.LevelTerm(field.Name), value), nil
}

func identity(f *Feature) string {
	return logic.Format(logic.Conjunction(writer{taken: map[logic.Var]bool{}}.goals(f, logic.Int(0), logic.Atom(Yes))...))
}

// steps fills in f from its goals. If f is of a column, of holds the variable for that.
func (r *reader) steps(f *Feature, row logic.Term, goals, of []logic.Term) error {
	stepOf := map[logic.Term]int{row: Root} // for the variables of rows and of their values
	var rows []logic.Term
	var tests [][]logic.Term
	for _, goal := range goals {
		vars := logic.Vars(goal)
		step, known := Root, false
		if len(vars) > 0 {
			step, known = stepOf[vars[0]]
		}
		if args, ok := logic.Match(goal, related, 3); ok && known {
			from := r.layout.Target
			if step != Root {
				from = f.Steps[step].Link.To
			}
			name, _ := table.LevelOf(args[1])
			link, err := r.layout.link(from, name)
			if err != nil {
				return err
			}
			if _, bound := stepOf[args[2]]; args[2] != logic.Anonymous && (bound || len(vars) != 2) {
				return fmt.Errorf("%s needs a new variable at its end", logic.Format(goal))
			}
			stepOf[args[2]] = len(f.Steps)
			f.Steps, rows, tests = append(f.Steps, Step{Link: link, From: step}), append(rows, args[2]), append(tests, nil)
			continue
		}
		if !known || step == Root {
			return fmt.Errorf("%s is not about a related row; move it out of the brackets", logic.Format(goal))
		}
		if args, ok := logic.Match(goal, earlier, 2); ok && args[1] == row {
			if to := f.Steps[step].Link.To; r.layout.AsOf == nil || r.layout.Table(to).Dated == nil {
				return fmt.Errorf("earlier/2 needs the notes as_of(COLUMN, date, []) and in(%s, dated(COLUMN, date, []))", to)
			}
			f.Steps[step].Earlier = true
			continue
		}
		for _, v := range vars {
			if other, ok := stepOf[v]; ok && other != step {
				return fmt.Errorf("%s relates two rows, but a related row can only be compared with constants", logic.Format(goal))
			}
			stepOf[v] = step
		}
		if args, ok := logic.Match(goal, cell, 3); ok && len(of) == 1 && args[2] == of[0] {
			f.Of = step
			f.Column, _ = table.LevelOf(args[1])
		}
		tests[step] = append(tests[step], goal)
	}
	for i := range f.Steps {
		conditions, err := decision.Conditions(rows[i], tests[i], f.Schema(i))
		if err != nil {
			return fmt.Errorf("in %s: %s", f.Steps[i].Link.To, diag.Messages(err)[0].Text)
		}
		f.Steps[i].Conditions = slices.DeleteFunc(conditions, func(c decision.Condition) bool {
			return c.Op == decision.Present && i == f.Of && c.Column == f.Column
		})
	}
	if len(of) == 1 && (f.Column == "" || f.Schema(f.Of).Field(f.Column).Kind != table.Number) {
		return errors.New("a sum, max or min needs the variable of a cell that holds a number")
	}
	return nil
}
