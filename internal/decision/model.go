package decision

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
)

// In Prolog, a table is facts cell(Row, Column, Value), with none for a missing
// value, and a model defines prediction(Row, Class).
const (
	cell       logic.Atom = "cell"
	prediction logic.Atom = "prediction"
)

// The notes of a model's file.
const (
	targetNote   logic.Atom = "predicts"
	positiveNote logic.Atom = "positive"
	columnNote   logic.Atom = "column"
)

// Model is a program over the rows of a table, with what is needed to read them.
type Model struct {
	Program logic.Program
	// List is Program as a decision list. It is nil if a person's edits went beyond one.
	List   *List
	Target table.Field
	// Positive is the class for which precision and recall are given, or empty.
	Positive string
	// Schema has every column that a rule could test.
	Schema table.Schema
}

// maxIdleLevels is the most levels that are stored for a column that no rule tests.
const maxIdleLevels = 50

// NewModel writes a list as a program.
func NewModel(l List, schema table.Schema, target table.Field, positive string) *Model {
	m := &Model{List: &l, Target: target, Positive: positive, Schema: slices.Clone(schema)}
	p := &m.Program
	for _, r := range l.Rules {
		p.Clauses = append(p.Clauses, r.clause(schema))
	}
	p.Clauses = append(p.Clauses, logic.Clause{Head: logic.New(prediction, logic.Anonymous, table.LevelTerm(l.Default))})
	p.Notes = append(p.Notes, target.Term(targetNote))
	if positive != "" {
		p.Notes = append(p.Notes, logic.New(positiveNote, table.LevelTerm(positive)))
	}
	used := l.Columns()
	for i := range m.Schema {
		f := &m.Schema[i]
		if len(f.Levels) > maxIdleLevels && !slices.Contains(used, f.Name) {
			f.Levels, f.Spellings = nil, nil
		}
		p.Notes = append(p.Notes, f.Term(columnNote))
	}
	return m
}

// comparisons gives the Prolog operators for the Ops up to Unequal. Dates are atoms that sort as text.
func comparisons(kind table.Kind) []logic.Atom {
	if kind == table.Date {
		return []logic.Atom{"@>=", "@>", "@=<", "@<", "==", `\==`}
	}
	return []logic.Atom{">=", ">", "=<", "<", "=:=", `=\=`}
}

// clause binds the class after the cut, so that asking for a given class cannot skip the rule.
func (r Rule) clause(schema table.Schema) logic.Clause {
	const row, class = logic.Var("Row"), logic.Var("Class")
	taken := []logic.Var{row, class}
	body := r.Goals(row, schema, func(column string) logic.Var {
		taken = append(taken, VariableFor(column, taken))
		return taken[len(taken)-1]
	})
	body = append(body, logic.Atom("!"), logic.New("=", class, table.LevelTerm(r.Class)))
	return logic.Clause{Head: logic.New(prediction, row, class), Body: body}
}

// Goals writes the conditions of r as goals about a row. fresh gives a new variable for the value of a column.
func (r Rule) Goals(row logic.Term, schema table.Schema, fresh func(column string) logic.Var) []logic.Term {
	var body []logic.Term
	vars := map[string]logic.Var{}
	for _, c := range r.Conditions {
		f := schema.Field(c.Column)
		goal := func(value logic.Term) logic.Term { return logic.New(cell, row, table.LevelTerm(c.Column), value) }
		value := func() logic.Var {
			if vars[c.Column] == "" {
				vars[c.Column] = fresh(c.Column)
				body = append(body, goal(vars[c.Column]))
			}
			return vars[c.Column]
		}
		var levels []logic.Term
		for _, level := range c.Levels {
			levels = append(levels, table.LevelTerm(level))
		}
		var test logic.Term
		switch {
		case c.Op == Missing:
			test = logic.New(`\+`, goal(logic.Anonymous))
		case c.Op == Present:
			test = goal(logic.Anonymous)
		case c.Op == In && len(levels) == 1:
			test = goal(levels[0])
		case c.Op == In:
			test = logic.New("memberchk", value(), logic.List(levels...))
		case c.Op == NotIn && len(levels) == 1:
			test = logic.New(`\==`, value(), levels[0])
		case c.Op == NotIn:
			test = logic.New(`\+`, logic.New("memberchk", value(), logic.List(levels...)))
		default:
			test = logic.New(comparisons(f.Kind)[c.Op], value(), quantityTerm(f.Kind, c.Value))
		}
		body = append(body, test)
	}
	return body
}

// VariableFor names a variable after a column.
func VariableFor(column string, taken []logic.Var) logic.Var {
	base := ""
	for word := range strings.FieldsFuncSeq(column, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }) {
		base += strings.ToUpper(word[:1]) + word[1:]
	}
	if base == "" || base[0] <= '9' || len(base) > 30 || strings.ContainsFunc(column, func(r rune) bool { return r > 0xbf && r < 0x2000 }) {
		base = "Value"
	}
	name := logic.Var(base)
	for n := 2; slices.Contains(taken, name); n++ {
		name = logic.Var(base + strconv.Itoa(n))
	}
	return name
}

func quantityTerm(kind table.Kind, v float64) logic.Term {
	switch {
	case kind == table.Date:
		return logic.Atom(table.FormatDate(v))
	case v == math.Trunc(v) && math.Abs(v) < 1e15:
		return logic.Int(v)
	}
	return logic.Float(v)
}

// Facts yields the cells of t as Prolog facts, numbering its rows from first.
func Facts(t *table.Table, first int) iter.Seq[logic.Clause] {
	return func(yield func(logic.Clause) bool) {
		for row := range t.Rows {
			for _, c := range t.Columns {
				var value logic.Term
				if c.IsMissing(row) {
					continue
				} else if c.Kind.Ordered() {
					value = quantityTerm(c.Kind, c.Numbers[row])
				} else {
					value = table.LevelTerm(c.Levels[c.Codes[row]])
				}
				if !yield(logic.Clause{Head: logic.New(cell, logic.Int(first+row), table.LevelTerm(c.Name), value)}) {
					return
				}
			}
		}
	}
}

// Needs returns the fields of the columns that the program reads.
func (m *Model) Needs() table.Schema {
	var needs table.Schema
	for _, c := range m.Program.Clauses {
		for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
			if args, ok := logic.Match(t, cell, 3); ok {
				name, known := table.LevelOf(args[1])
				if !known {
					return m.Schema
				}
				if needs.Field(name) == nil {
					needs = append(needs, *m.Schema.Field(name))
				}
			}
		}
	}
	return needs
}

// rules returns the clauses that give predictions.
func (m *Model) rules() []logic.Clause {
	return slices.DeleteFunc(slices.Clone(m.Program.Clauses), func(c logic.Clause) bool {
		return c.Pred() != logic.Pred{Name: prediction, Arity: 2}
	})
}

// Sentences puts each rule into English, the default last. A program that is no list is given as its clauses.
func (m *Model) Sentences() []string {
	var sentences []string
	if m.List == nil {
		for _, c := range m.rules() {
			sentences = append(sentences, c.String())
		}
		return sentences
	}
	verdict := func(class string) string { return m.Target.Name + " is " + alternatives([]string{class}, "") + "." }
	for _, r := range m.List.Rules {
		sentences = append(sentences, "If "+strings.Join(r.Words(m.Schema), " and ")+", then "+verdict(r.Class))
	}
	if len(sentences) == 0 {
		return []string{"In every row, " + verdict(m.List.Default)}
	}
	return append(sentences, "Otherwise, "+verdict(m.List.Default))
}
