package relate

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
)

// The predicates of a model. related(Row, Link, Other), dated(Row, When) and cell(Row, Column, Value) are facts.
const (
	cell      logic.Atom = "cell"
	related   logic.Atom = "related"
	dated     logic.Atom = "dated"
	earlier   logic.Atom = "earlier"
	total     logic.Atom = "total"
	aggregate logic.Atom = "aggregate_all"
	not       logic.Atom = `\+`
)

// library defines the two predicates that a model carries with it.
func library() []logic.Clause {
	clauses, err := logic.ParseClauses("library", `
		earlier(Other, Row) :- dated(Other, When), dated(Row, AsOf), When @< AsOf.
		total(Value, Goal, Total) :- aggregate_all(sum(Value), Goal, Sum), Total is round(Sum * 1000000) / 1000000.`)
	if err != nil {
		panic(err)
	}
	return clauses
}

// Program returns the program of m as it is saved: each derived column is replaced by the goals that define it.
func Program(m *decision.Model) logic.Program {
	p := m.Program
	if FeaturesOf(m.Schema) == nil {
		return p
	}
	p.Notes = slices.DeleteFunc(slices.Clone(p.Notes), func(note logic.Term) bool {
		f, ok := table.FieldOf(note)
		return ok && m.Schema.Field(f.Name) != nil && m.Schema.Field(f.Name).Derived != nil
	})
	p.Clauses = slices.Clone(p.Clauses)
	for i, c := range p.Clauses {
		w := writer{m.Schema, map[logic.Var]bool{}}
		for _, v := range logic.Vars(c.Term()) {
			w.taken[v] = true
		}
		p.Clauses[i].Body = w.expand(c.Body)
	}
	p.Library = append(slices.Clip(p.Library), logic.Needed(p.Clauses, library())...)
	return p
}

// isControl reports whether the arguments of a goal are goals.
func isControl(goal logic.Term) bool {
	pred, _ := logic.PredOf(goal)
	return pred.Arity == 1 && (pred.Name == not || pred.Name == "once") || pred.Arity == 2 && (pred.Name == ";" || pred.Name == "->")
}

// writer rewrites one clause.
type writer struct {
	schema table.Schema
	taken  map[logic.Var]bool
}

func (w writer) expand(goals []logic.Term) []logic.Term {
	var out []logic.Term
	for _, goal := range goals {
		args, isCell := logic.Match(goal, cell, 3)
		if isControl(goal) {
			var inner []logic.Term
			for _, arg := range logic.Args(goal) {
				inner = append(inner, logic.Conjunction(w.expand(logic.Conjuncts(arg))...))
			}
			goal = logic.New(goal.(*logic.Compound).Name, inner...)
		} else if isCell {
			name, _ := table.LevelOf(args[1])
			if field := w.schema.Field(name); field != nil && field.Derived != nil {
				out = append(out, w.goals(field.Derived.(*Feature), args[0], args[2])...)
				continue
			}
		}
		out = append(out, goal)
	}
	return out
}

// fresh returns an unused variable that is named after some words.
func (w writer) fresh(words string) logic.Var {
	base := decision.VariableFor(words, slices.Collect(maps.Keys(w.taken)))
	w.taken[base] = true
	return base
}

// goals returns those that hold when f has this value for this row.
func (w writer) goals(f *Feature, row, value logic.Term) []logic.Term {
	var body, rows []logic.Term
	for i, s := range f.Steps {
		from := row
		if s.From != Root {
			from = rows[s.From]
		}
		rows = append(rows, w.fresh(s.Link.To[strings.LastIndexByte(s.Link.To, '.')+1:]))
		body = append(body, logic.New(related, from, table.LevelTerm(s.Link.Name), rows[i]))
		if s.Earlier {
			body = append(body, logic.New(earlier, rows[i], row))
		}
		body = append(body, decision.Rule{Conditions: s.Conditions}.Goals(rows[i], f.Schema(i), w.fresh)...)
	}
	switch {
	case f.Aggregate == Count:
		return []logic.Term{logic.New(aggregate, logic.Atom(Count), logic.Conjunction(body...), value)}
	case f.Aggregate == Exists && value == logic.Atom(Yes):
		return body
	case f.Aggregate == Exists:
		return []logic.Term{logic.New(not, logic.Conjunction(body...))}
	}
	v := w.fresh(f.Column)
	all := logic.Conjunction(append(body, logic.New(cell, rows[f.Of], table.LevelTerm(f.Column), v))...)
	if f.Aggregate == Sum {
		return []logic.Term{logic.New(total, v, all, value)}
	}
	return []logic.Term{logic.New(aggregate, logic.New(logic.Atom(f.Aggregate), v), all, value)}
}

// Facts yields what the features need of some target rows, which count from first.
// If that is 1, the facts about all related rows follow. Such a row is called row(Table, N).
func Facts(features []*Feature, target *Rows, first int, data Data) iter.Seq[logic.Clause] {
	needs := NeedsOf(features)
	name := func(of string, row int) logic.Term {
		if of == needs[0].Table {
			return logic.Int(first + row)
		}
		return logic.New("row", table.LevelTerm(of), logic.Int(row+1))
	}
	var links []*Link
	for _, f := range features {
		for _, s := range f.Steps {
			if !slices.Contains(links, s.Link) {
				links = append(links, s.Link)
			}
		}
	}
	return func(yield func(logic.Clause) bool) {
		more := true
		fact := func(pred logic.Atom, args ...logic.Term) {
			more = more && yield(logic.Clause{Head: logic.New(pred, args...)})
		}
		for i, n := range needs {
			rows := target
			if i > 0 && first != 1 {
				return
			} else if i > 0 {
				rows = data[n.Table]
				for c := range decision.Facts(&table.Table{Columns: rows.Typed.Columns[:len(n.Schema)], Rows: rows.Typed.Rows}, 0) {
					args := logic.Args(c.Head)
					fact(cell, name(n.Table, int(args[0].(logic.Int))), args[1], args[2])
				}
			}
			for row, when := range rows.Dates {
				if !math.IsNaN(when) {
					fact(dated, name(n.Table, row), logic.Float(when))
				}
			}
			for _, link := range links {
				for row := 0; link.From == n.Table && row < rows.Sheet.Rows(); row++ {
					for _, other := range rows.Hop(link, data).From(int32(row)) {
						fact(related, name(link.From, row), table.LevelTerm(link.Name), name(link.To, int(other)))
					}
				}
			}
		}
	}
}
