package sqltext

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// program turns clauses without structures into one query. A predicate that has
// no clauses is a table of that name, with a column for each argument, in order.
type program struct {
	d       Dialect
	clauses map[logic.Pred][]logic.Clause
	builtIn func(logic.Pred) bool
	with    []string
	names   map[logic.Pred]string // of the WITH query of each predicate that has been met
	open    []logic.Pred          // those whose query is being written
	taken   aliases
	cyclic  bool
}

// Program returns the query for the predicate target. If cases is empty, that gives all its
// answers. Otherwise it gives each row of the table cases, with whether the predicate holds of it.
// builtIn tells the predicates of Prolog itself from tables.
func (d Dialect) Program(clauses []logic.Clause, target logic.Pred, cases string, builtIn func(logic.Pred) bool) (string, error) {
	p := &program{d: d, builtIn: builtIn, clauses: map[logic.Pred][]logic.Clause{}, names: map[logic.Pred]string{}, taken: aliases{}}
	head := ""
	for _, c := range clauses {
		if p.clauses[c.Pred()] = append(p.clauses[c.Pred()], c); c.Pred() == target {
			head += Comment(c.String()) + "\n"
		}
	}
	if target.Arity == 0 {
		return "", fmt.Errorf("%s has no arguments, so it gives no rows", target)
	}
	query, err := p.query(target, cases)
	if err != nil {
		return "", err
	}
	with := "WITH "
	if p.cyclic {
		with += "RECURSIVE "
	}
	return head + with + strings.Join(p.with, ",\n") + "\n" + query, nil
}

func arguments(prefix string, arity int) []string {
	names := make([]string, arity)
	for i := range names {
		names[i] = prefix + "arg" + strconv.Itoa(i+1)
	}
	return names
}

// define adds a WITH query, and returns its name.
func (p *program) define(name string, arity int, query string) string {
	p.with = append(p.with, name+"("+strings.Join(arguments("", arity), ", ")+") AS "+query)
	return name
}

func (p *program) fresh(words string) string { return p.d.Name(p.taken.fresh(words)) }

func (p *program) query(target logic.Pred, cases string) (string, error) {
	if cases == "" {
		name, err := p.relation(target, diag.Place{})
		return "SELECT DISTINCT * FROM " + name, err
	}
	rows := p.define(p.fresh("the cases"), target.Arity, "(SELECT * FROM "+cases+")")
	answers, err := p.fresh(string(target.Name)+" cases"), error(nil)
	if slices.ContainsFunc(p.clauses[target], func(c logic.Clause) bool { return calls(c, target) > 0 }) {
		answers, err = p.relation(target, diag.Place{})
	} else {
		// The cases bind the arguments, so a clause need not.
		var selects []string
		p.open = append(p.open, target)
		for _, c := range p.clauses[target] {
			sql, err := p.clause(c, rows, nil)
			if err != nil {
				return "", err
			}
			selects = append(selects, sql)
		}
		p.define(answers, target.Arity, bracket(strings.Join(selects, "\nUNION\n")))
	}
	var on []string
	for _, arg := range arguments("", target.Arity) {
		on = append(on, "a."+arg+" = t."+arg)
	}
	return "SELECT t.*, a.arg1 IS NOT NULL AS prediction\nFROM " + rows + " AS t\nLEFT JOIN (SELECT DISTINCT * FROM " + answers + ") AS a ON " + strings.Join(on, " AND "), err
}

// calls counts the goals of c that call pred, negated ones too.
func calls(c logic.Clause, pred logic.Pred) int {
	n := 0
	for t := range logic.Subterms(logic.Conjunction(c.Body...)) {
		if called, _ := logic.PredOf(t); called == pred {
			n++
		}
	}
	return n
}

// relation returns the name of the WITH query that holds the answers of pred.
func (p *program) relation(pred logic.Pred, at diag.Place) (string, error) {
	switch {
	case slices.Contains(p.open, pred):
		return "", diag.At(at, "%s calls itself through another predicate or a negation, which a recursive query cannot do; educe apply runs it", pred)
	case p.names[pred] != "":
		return p.names[pred], nil
	case pred.Arity == 0:
		return "", diag.At(at, "%s has no form in SQL", pred.Name)
	case p.clauses[pred] == nil:
		p.names[pred] = p.define(p.fresh(string(pred.Name)+" facts"), pred.Arity, "(SELECT * FROM "+p.d.Name(string(pred.Name))+")")
		return p.names[pred], nil
	}
	p.open = append(p.open, pred)
	defer func() { p.open = p.open[:len(p.open)-1] }()
	var bases []string
	var recursive []logic.Clause
	for _, c := range p.clauses[pred] {
		if calls(c, pred) > 0 {
			recursive = append(recursive, c)
			continue
		}
		sql, err := p.clause(c, "", nil)
		if err != nil {
			return "", err
		}
		bases = append(bases, sql)
	}
	name, query := p.fresh(string(pred.Name)+" rules"), strings.Join(bases, "\nUNION\n")
	if recursive != nil {
		var err error
		if query, err = p.recursion(name, query, recursive); err != nil {
			return "", err
		}
	}
	p.names[pred] = p.define(name, pred.Arity, bracket(query))
	return name, nil
}

// recursion adds to a base query the clauses that call the predicate, whose WITH query is name.
func (p *program) recursion(name, base string, clauses []logic.Clause) (string, error) {
	first := clauses[0]
	pred, self := first.Pred(), []string{name}
	switch {
	case p.d == Trino:
		return "", diag.At(first.Place, "%s is recursive, and Trino runs a recursive query only to a fixed depth and fails on a cycle; export for sqlite or postgres, or use educe apply", pred)
	case base == "":
		return "", diag.At(first.Place, "every clause of %s calls it, so it has no answers", pred)
	case len(clauses) == 1 && isTransitivity(first):
		self = []string{p.define(p.fresh(string(pred.Name)+" steps"), pred.Arity, bracket(base)), name}
		base = "SELECT * FROM " + self[0]
	case p.d == Postgres && len(clauses) > 1: // which allows one mention of the query in itself
		self = []string{p.fresh(string(pred.Name) + " so far")}
	}
	p.cyclic = true
	var selects []string
	for _, c := range clauses {
		if calls(c, pred) > len(self) {
			return "", diag.At(c.Place, "this clause calls %s more than once, which a recursive query cannot do; educe apply runs it", pred)
		}
		sql, err := p.clause(c, "", self)
		if err != nil {
			return "", err
		}
		selects = append(selects, sql)
	}
	step := strings.Join(selects, "\nUNION\n")
	if len(self) == 1 && self[0] != name {
		step = bracket("WITH " + self[0] + " AS (SELECT * FROM " + name + ")\n" + step)
	}
	return base + "\nUNION\n" + step, nil
}

// isTransitivity reports whether c is p(A, B) :- p(A, C), p(C, B), in either order. One of its calls can then be a single step.
func isTransitivity(c logic.Clause) bool {
	head := logic.Args(c.Head)
	if len(head) != 2 || len(c.Body) != 2 || calls(c, c.Pred()) != 2 {
		return false
	}
	x, y := logic.Args(c.Body[0]), logic.Args(c.Body[1])
	if len(x) != 2 || len(y) != 2 {
		return false
	} else if x[0] != head[0] {
		x, y = y, x
	}
	vars := map[logic.Term]bool{}
	for _, t := range []logic.Term{head[0], head[1], x[1]} {
		if v, ok := t.(logic.Var); ok && v != logic.Anonymous {
			vars[v] = true
		}
	}
	return len(vars) == 3 && x[0] == head[0] && x[1] == y[0] && y[1] == head[1]
}

// clause writes one SELECT. If cases is not empty, its rows bind the head. The calls of c's own predicate read self, in turn.
func (p *program) clause(c logic.Clause, cases string, self []string) (string, error) {
	b := &body{program: p, clause: c, self: self, bound: map[logic.Var]string{}, tables: new(int)}
	if cases != "" {
		b.match(cases, logic.Args(c.Head))
	}
	b.goals(c.Body)
	var items []string
	for i, arg := range logic.Args(c.Head) {
		if cases != "" {
			items = append(items, "t1.arg"+strconv.Itoa(i+1))
		} else {
			items = append(items, b.term(arg))
		}
	}
	return b.selection(strings.Join(items, ", "), "\n"), b.err
}

// body is a conjunction as it is being written. It keeps the first error.
type body struct {
	*program
	clause      logic.Clause
	self        []string
	bound       map[logic.Var]string
	from, where []string
	tables      *int // counted over the whole clause
	err         error
}

func (b *body) fail(format string, args ...any) string {
	b.err = cmp.Or[error](b.err, diag.At(b.clause.Place, format, args...))
	return "NULL"
}

func (b *body) selection(items, space string) string {
	sql := "SELECT " + items
	if b.from != nil {
		sql += space + "FROM " + strings.Join(b.from, ", ")
	}
	if b.where != nil {
		sql += space + "WHERE " + strings.Join(b.where, " AND ")
	}
	return sql
}

func (b *body) term(t logic.Term) string {
	switch t := t.(type) {
	case logic.Var:
		if b.bound[t] == "" {
			return b.fail("no table gives a value to %s in %s, as SQL needs", t, b.clause)
		}
		return b.bound[t]
	case logic.Atom:
		if t != logic.Nil {
			return b.d.Text(string(t))
		}
	case logic.Int, logic.Float, logic.BigInt:
		return logic.Format(t)
	}
	return b.fail("%s is a list or a structure, and SQL has only tables of atoms and numbers; educe apply runs this program", logic.Format(t))
}

// unify binds t to a value if it is a new variable, and otherwise compares them.
func (b *body) unify(t logic.Term, value string) {
	if v, ok := t.(logic.Var); !ok || b.bound[v] != "" {
		b.where = append(b.where, value+" = "+b.term(t))
	} else if v != logic.Anonymous {
		b.bound[v] = value
	}
}

func (b *body) match(relation string, args []logic.Term) {
	*b.tables++
	alias := "t" + strconv.Itoa(*b.tables)
	b.from = append(b.from, relation+" AS "+alias)
	for i, column := range arguments(alias+".", len(args)) {
		b.unify(args[i], column)
	}
}

func (b *body) expression(t logic.Term) string {
	pred, _ := logic.PredOf(t)
	var args []string
	for _, arg := range logic.Args(t) {
		args = append(args, b.expression(arg))
	}
	switch name := string(pred.Name); {
	case pred.Arity == 0:
		return b.term(t)
	case pred.Arity == 2 && (name == "+" || name == "-" || name == "*"):
		return "(" + args[0] + " " + name + " " + args[1] + ")"
	case pred.Arity == 2 && name == "mod":
		return fmt.Sprintf("((%s %% %s + %[2]s) %% %[2]s)", args[0], args[1])
	case pred.Arity == 1 && (name == "abs" || name == "-"):
		return name + "( " + args[0] + ")"
	}
	return b.fail("the arithmetic of %s has no exact form in SQL", pred)
}

func (b *body) goals(goals []logic.Term) {
	comparisons := map[logic.Atom]string{"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "=", `=\=`: "<>"}
	for _, goal := range goals {
		pred, callable := logic.PredOf(goal)
		args := logic.Args(goal)
		is := func(arity int, names ...logic.Atom) bool {
			return pred.Arity == arity && slices.Contains(names, pred.Name) && b.clauses[pred] == nil
		}
		unbound := func(t logic.Term) bool { v, ok := t.(logic.Var); return ok && b.bound[v] == "" }
		switch {
		case is(0, "true"):
		case pred.Arity == 2 && comparisons[pred.Name] != "":
			b.where = append(b.where, b.expression(args[0])+" "+comparisons[pred.Name]+" "+b.expression(args[1]))
		case is(2, `\=`, `\==`, "dif"):
			b.where = append(b.where, b.term(args[0])+" <> "+b.term(args[1]))
		case is(2, "=") && unbound(args[1]):
			b.unify(args[1], b.term(args[0]))
		case is(2, "="):
			b.unify(args[0], b.term(args[1]))
		case is(2, "=="):
			b.where = append(b.where, b.term(args[0])+" = "+b.term(args[1]))
		case is(2, "is") && b.self != nil && unbound(args[0]):
			b.fail("this recursive clause makes new numbers, so its query might never end; educe apply runs it")
		case is(2, "is"):
			b.unify(args[0], b.expression(args[1]))
		case is(1, `\+`, "not", "tnot"):
			inner := &body{program: b.program, clause: b.clause, bound: maps.Clone(b.bound), tables: b.tables}
			inner.goals(logic.Conjuncts(args[0]))
			b.where, b.err = append(b.where, "NOT EXISTS ("+inner.selection("1", " ")+")"), cmp.Or(b.err, inner.err)
		case pred == b.clause.Pred() && len(b.self) > 0:
			b.match(b.self[0], args)
			b.self = b.self[1:]
		case !callable || b.clauses[pred] == nil && b.builtIn(pred):
			b.fail("%s has no form in SQL; educe apply runs this program", logic.Format(goal))
		default:
			name, err := b.relation(pred, b.clause.Place)
			b.err = cmp.Or(b.err, err)
			b.match(name, args)
		}
	}
}
