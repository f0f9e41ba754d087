package decision

import (
	"bytes"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
)

// IsModel reports whether a rule file holds a model of a table.
func IsModel(text []byte) bool { return bytes.Contains(text, []byte("note: "+targetNote+"(")) }

// FromProgram makes a model of the program in a file, as it was saved or as a person left it.
func FromProgram(file string, p logic.Program) (*Model, error) {
	m := &Model{Program: p}
	for _, note := range p.Notes {
		f, isField := table.FieldOf(note)
		switch pred, _ := logic.PredOf(note); {
		case pred.Name == targetNote && isField && !f.Kind.Ordered():
			m.Target = f
		case pred.Name == columnNote && isField:
			m.Schema = append(m.Schema, f)
		case pred == logic.Pred{Name: positiveNote, Arity: 1}:
			m.Positive, _ = table.LevelOf(logic.Args(note)[0])
		case pred.Name == targetNote || pred.Name == columnNote:
			return nil, diag.At(diag.Place{File: file}, "the note %.80s should be like column(age, number, []), with one of the types %v", logic.Format(note), table.Kinds())
		}
	}
	if len(m.rules()) == 0 || m.Target.Kind == "" {
		return nil, diag.At(diag.Place{File: file}, "a model of a table needs clauses for prediction(Row, Class), and its note predicts(...)")
	}
	for _, c := range p.Clauses {
		if err := m.check(c); err != nil {
			return nil, err
		}
	}
	m.List = m.asList()
	return m, nil
}

// check finds the slips that would make a test fail in silence: an unknown
// column, or a constant of the wrong type. It also makes the schema spell each value as the clause does.
func (m *Model) check(c logic.Clause) error {
	fields := map[logic.Term]*table.Field{}
	for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
		pred, _ := logic.PredOf(t)
		args := logic.Args(t)
		var f *table.Field
		var constants []logic.Term
		switch {
		case pred == logic.Pred{Name: cell, Arity: 3}:
			name, ok := table.LevelOf(args[1])
			if !ok {
				continue
			}
			if f = m.Schema.Field(name); f == nil {
				return diag.At(c.Place, "%v", m.unknownColumn(name))
			}
			if constants = args[2:]; args[2] != logic.Anonymous {
				fields[args[2]] = f
			}
		case pred.Arity != 2:
		case pred.Name == "memberchk" || pred.Name == "member":
			f = fields[args[0]]
			constants, _ = logic.Items(args[1])
		case slices.Contains(comparisons(table.Number), pred.Name):
			if f, constants = fields[args[0]], args[1:]; f != nil && f.Kind != table.Number {
				return diag.At(c.Place, "%q holds no numbers, so %s cannot compare it; dates compare with @< and @>=", f.Name, pred.Name)
			}
		case slices.Contains(comparisons(table.Date), pred.Name) || pred.Name == "=" || pred.Name == `\=`:
			f, constants = fields[args[0]], args[1:]
		}
		for _, constant := range constants {
			if text, ok := table.LevelOf(constant); ok && f != nil && !admit(f, constant, text) {
				example := map[table.Kind]string{table.Number: "a number such as 12.5", table.Date: "a date such as '2024-03-21'"}[f.Kind]
				if example == "" {
					example = "text in single quotes"
				}
				return diag.At(c.Place, "%q is compared with %s, but needs %s", f.Name, logic.Format(constant), example)
			}
		}
	}
	return nil
}

func (m *Model) unknownColumn(name string) error {
	var names []string
	for _, f := range m.Schema {
		names = append(names, f.Name)
	}
	i, err := table.Find(names, name)
	if err == nil {
		err = diag.At(diag.Place{}, "no column is named %q; did you mean %q?", name, names[i])
	}
	return err
}

// admit reports whether a constant suits f, and makes it one of f's levels if f has them.
func admit(f *table.Field, constant logic.Term, text string) bool {
	if f.Kind.Ordered() {
		_, ok := quantityOf(f.Kind, constant)
		return ok
	}
	key := f.Key(text)
	if i := slices.IndexFunc(f.Levels, func(level string) bool { return f.Key(level) == key }); i >= 0 {
		f.Levels[i] = text
	} else {
		f.Levels = append(f.Levels, text)
	}
	return constant == table.LevelTerm(text)
}

// quantityOf is the inverse of quantityTerm.
func quantityOf(kind table.Kind, t logic.Term) (float64, bool) {
	switch t := t.(type) {
	case logic.Int:
		return float64(t), kind == table.Number
	case logic.Float:
		return float64(t), kind == table.Number
	case logic.Atom:
		v, ok := table.ParseDate(string(t))
		return v, ok && kind == table.Date && table.FormatDate(v) == string(t)
	}
	return 0, false
}

// asList returns the program as a decision list, or nil if it is not in that form.
func (m *Model) asList() *List {
	clauses := m.rules()
	if len(clauses) != len(m.Program.Clauses) {
		return nil
	}
	l := new(List)
	for _, c := range clauses {
		r, ok := m.ruleOf(c)
		if !ok {
			return nil
		}
		if len(r.Conditions) == 0 {
			l.Default = r.Class
			return l
		}
		l.Rules = append(l.Rules, r)
	}
	return nil
}

func (m *Model) ruleOf(c logic.Clause) (r Rule, ok bool) {
	head, body := logic.Args(c.Head), c.Body
	row, isVar := head[0].(logic.Var)
	class := head[1]
	if n := len(body) - 1; n >= 0 {
		if args, ok := logic.Match(body[n], "=", 2); ok && args[0] == class {
			class, body = args[1], body[:n]
		}
	}
	if n := len(body) - 1; n >= 0 && body[n] == logic.Atom("!") {
		body = body[:n]
	}
	if r.Class, ok = table.LevelOf(class); !ok || !isVar || row == logic.Anonymous && len(body) > 0 {
		return r, false
	}
	r.Conditions, ok = m.conditionsOf(row, body, map[logic.Term]*table.Field{row: nil, head[1]: nil})
	return r, ok
}

// Conditions is the inverse of Rule.Goals. It adds to the schema's levels those that the goals name.
func Conditions(row logic.Term, goals []logic.Term, schema table.Schema) ([]Condition, error) {
	m := &Model{Schema: schema}
	if err := m.check(logic.Clause{Body: goals}); err != nil {
		return nil, err
	}
	conditions, ok := m.conditionsOf(row, goals, map[logic.Term]*table.Field{row: nil})
	if !ok {
		return nil, diag.At(diag.Place{}, "%s does more than compare cells with constants", logic.Format(logic.Conjunction(goals...)))
	}
	return conditions, nil
}

// conditionsOf reads goals about a row. The keys of fields are the variables that are in use.
func (m *Model) conditionsOf(row logic.Term, goals []logic.Term, fields map[logic.Term]*table.Field) (conditions []Condition, ok bool) {
	for _, goal := range goals {
		negated, inner := false, goal
		if args, ok := logic.Match(goal, `\+`, 1); ok {
			negated, inner = true, args[0]
		}
		var condition Condition
		if args, isCell := logic.Match(inner, cell, 3); isCell && args[0] == row {
			condition, ok = m.cellCondition(args[1], args[2], negated, fields)
		} else if args := logic.Args(inner); len(args) == 2 && fields[args[0]] != nil {
			condition, ok = testCondition(inner.(*logic.Compound).Name, fields[args[0]], args[1], negated)
		} else {
			ok = false
		}
		if !ok {
			return nil, false
		}
		// Any test of a value implies that there is one.
		conditions = append(slices.DeleteFunc(conditions, func(c Condition) bool {
			return c.Op == Present && c.Column == condition.Column && condition.Op != Missing
		}), condition)
	}
	return conditions, true
}

// cellCondition reads a goal of cell/3, and notes in fields a variable that it binds.
func (m *Model) cellCondition(column, value logic.Term, negated bool, fields map[logic.Term]*table.Field) (Condition, bool) {
	name, ok := table.LevelOf(column)
	if !ok {
		return Condition{}, false
	}
	f := m.Schema.Field(name)
	if _, isVar := value.(logic.Var); !isVar {
		c, ok := testCondition("==", f, value, false)
		return c, ok && !negated
	}
	if _, bound := fields[value]; bound && value != logic.Anonymous {
		return Condition{}, false
	}
	if negated {
		return Condition{Column: name, Op: Missing}, true
	}
	if value != logic.Anonymous {
		fields[value] = f
	}
	return Condition{Column: name, Op: Present}, true
}

// testCondition reads a comparison of the value of f with a constant.
func testCondition(operator logic.Atom, f *table.Field, operand logic.Term, negated bool) (Condition, bool) {
	c := Condition{Column: f.Name}
	if f.Kind.Ordered() {
		op := slices.Index(comparisons(f.Kind), operator)
		value, ok := quantityOf(f.Kind, operand)
		if operator == "==" && operand == quantityTerm(f.Kind, value) {
			op = int(Equal)
		}
		c.Op, c.Value = Op(op), value
		return c, ok && op >= 0 && !negated
	}
	items, ok := []logic.Term{operand}, true
	switch operator {
	case "memberchk", "member":
		items, ok = logic.Items(operand)
	case `\==`, `\=`:
		negated = !negated
	default:
		ok = operator == "==" || operator == "="
	}
	if c.Op = In; negated {
		c.Op = NotIn
	}
	for _, item := range items {
		level, isLevel := table.LevelOf(item)
		c.Levels, ok = append(c.Levels, level), ok && isLevel && slices.Contains(f.Levels, level)
	}
	return c, ok && len(items) > 0
}
