package oneshot

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

//go:embed stock.pl
var stockText string

// stockLibrary is stock.pl: its clauses, and its lists of primitives by the name of each list.
type stockLibrary struct {
	clauses []logic.Clause
	lists   map[logic.Atom][]logic.Atom
}

var stock = sync.OnceValue(func() stockLibrary {
	clauses, err := logic.ParseClauses("stock.pl", stockText)
	if err != nil {
		panic(err)
	}
	s := stockLibrary{lists: map[logic.Atom][]logic.Atom{}}
	for _, c := range clauses {
		c.Place = diag.Place{}
		if p := c.Pred(); p.Arity == 1 && slices.Contains([]logic.Atom{"offered", "lifted", "literal", "narrow"}, p.Name) {
			items, _ := logic.Items(logic.Args(c.Head)[0])
			for _, item := range items {
				s.lists[p.Name] = append(s.lists[p.Name], item.(logic.Atom))
			}
		} else {
			s.clauses = append(s.clauses, c)
		}
	}
	return s
})

// operator is a binary relation that a clause may call: a primitive, or an auxiliary.
type operator struct {
	name    logic.Atom
	stock   bool
	literal bool // it matches one given letter
	// each is the primitive that this one applies to every item of a list, or else eq.
	each op
	// An auxiliary is its halves in turn, and length primitives in all.
	halves [2]op
	length int
}

// op is the index of an operator.
type op int32

// eq is the operator that does nothing. It fills the first place of an exit that takes one step.
const eq op = 0

// library is the primitives of one task.
type library struct {
	db        *prove.DB // the background, with all of these loaded
	operators []operator
	clauses   []logic.Clause // of the stock and lifted primitives
	earlier   logic.Program  // the user's earlier models
	target    logic.Pred
}

func binary(name logic.Atom) logic.Pred { return logic.Pred{Name: name, Arity: 2} }

func newLibrary(t *task.Task, target logic.Pred, earlier logic.Program) (*library, error) {
	l := &library{db: t.Background.With(earlier), target: target, earlier: earlier, operators: []operator{{name: "=", length: 1}}}
	if slices.ContainsFunc(slices.Concat(earlier.Clauses, earlier.Library), func(c logic.Clause) bool { return c.Pred() == target }) {
		return nil, diag.At(diag.Place{}, "the library already defines %s, which is the predicate to learn", target)
	}
	renamed := l.loadStock()
	addStock := func(name logic.Atom) {
		l.add(operator{name: renamed(binary(name)), stock: true, literal: slices.Contains(stock().lists["literal"], name)})
	}
	body := slices.DeleteFunc(slices.Clone(t.Bias.Body), func(m task.Mode) bool { return m.Pred == target })
	if named := slices.Concat(t.Bias.Primitives, body); len(named) > 0 {
		if err := l.addNamed(named, addStock); err != nil {
			return nil, err
		}
	} else {
		l.addAll(t, renamed, addStock)
	}
	l.db = l.db.With(logic.Program{Library: l.clauses})
	return l, nil
}

func (l *library) add(o operator) {
	if o.length = 1; !slices.ContainsFunc(l.operators, func(old operator) bool { return old.name == o.name }) {
		l.operators = append(l.operators, o)
	}
}

// addNamed adds just the primitives that the task names. The background's come before the stock's.
func (l *library) addNamed(named []task.Mode, addStock func(logic.Atom)) error {
	lists := stock().lists
	known := slices.Concat(lists["offered"], lists["literal"], lists["narrow"])
	var errs diag.List
	for _, m := range named {
		switch {
		case m.Arity != 2:
		case m.Pred != l.target && l.db.Predicate(m.Pred) != nil:
			l.add(operator{name: m.Name})
		case slices.Contains(known, m.Name):
			addStock(m.Name)
		default:
			message := diag.At(m.Place, "%s is neither in the background nor a stock primitive", m.Pred)
			names := make([]string, len(known))
			for i, name := range known {
				names[i] = string(name)
			}
			if near, ok := diag.Nearest(string(m.Name), names); ok {
				message.Text += "; did you mean " + near + "?"
			}
			errs = append(errs, message)
		}
	}
	return errs.Err()
}

// addAll adds the binary predicates of the background, each earlier model's own, the stock, and the lifts of all these.
func (l *library) addAll(t *task.Task, renamed func(logic.Pred) logic.Atom, addStock func(logic.Atom)) {
	own := slices.Clone(t.Background.Preds())
	for _, c := range l.earlier.Clauses {
		own = append(own, c.Pred())
	}
	for _, p := range own {
		if p.Arity == 2 && p != l.target {
			l.add(operator{name: p.Name})
		}
	}
	lists := stock().lists
	for _, name := range lists["offered"] {
		addStock(name)
	}
	for i, o := range slices.Clone(l.operators) {
		if op(i) != eq && (!o.stock || slices.ContainsFunc(lists["lifted"], func(name logic.Atom) bool { return renamed(binary(name)) == o.name })) {
			l.lift(op(i))
		}
	}
	for _, name := range lists["literal"] {
		addStock(name)
	}
}

// lift adds the primitive that applies item to every item of a list.
func (l *library) lift(item op) {
	name := l.unused("each_"+l.operators[item].name, 2)
	x, xs, y, ys := logic.Var("X"), logic.Var("Xs"), logic.Var("Y"), logic.Var("Ys")
	l.clauses = append(l.clauses,
		logic.Clause{Head: logic.New(name, logic.Nil, logic.Nil)},
		logic.Clause{
			Head: logic.New(name, logic.New(logic.Cons, x, xs), logic.New(logic.Cons, y, ys)),
			Body: []logic.Term{logic.New(l.operators[item].name, x, y), logic.New(name, xs, ys)},
		})
	l.add(operator{name: name, stock: true, each: item})
}

// unused returns name, or a longer one if the task or Prolog itself has taken it.
func (l *library) unused(name logic.Atom, arity int) logic.Atom {
	for p := (logic.Pred{Name: name, Arity: arity}); ; p.Name += "_" {
		if p != l.target && l.db.Predicate(p) == nil && !prove.Protected(p) {
			return p.Name
		}
	}
}

// loadStock copies the stock, under new names where the task has taken the old. It returns the name of each predicate.
func (l *library) loadStock() func(logic.Pred) logic.Atom {
	names := map[logic.Pred]logic.Atom{}
	clashes := false
	for _, c := range stock().clauses {
		if p := c.Pred(); names[p] == "" {
			names[p] = l.unused(p.Name, p.Arity)
			clashes = clashes || names[p] != p.Name
		}
	}
	var rename func(logic.Term) logic.Term
	rename = func(t logic.Term) logic.Term {
		c, ok := t.(*logic.Compound)
		if !ok || !clashes {
			return t
		}
		if name, ok := names[logic.Pred{Name: c.Name, Arity: len(c.Args)}]; ok {
			return logic.New(name, c.Args...)
		}
		args := make([]logic.Term, len(c.Args))
		for i, arg := range c.Args {
			args[i] = rename(arg)
		}
		return logic.New(c.Name, args...)
	}
	for _, c := range stock().clauses {
		renamed := logic.Clause{Head: rename(c.Head)}
		for _, goal := range c.Body {
			renamed.Body = append(renamed.Body, rename(goal))
		}
		l.clauses = append(l.clauses, renamed)
	}
	return func(p logic.Pred) logic.Atom { return names[p] }
}

// auxiliary returns the operator that is first and then second, which it makes if there is none.
func (l *library) auxiliary(first, second op) op {
	halves := [2]op{first, second}
	if i := slices.IndexFunc(l.operators, func(o operator) bool { return o.halves == halves }); i >= 0 {
		return op(i)
	}
	a, b := l.operators[first], l.operators[second]
	name := a.name + "_" + b.name
	if a.literal && b.literal {
		name = a.name + b.name
	}
	l.operators = append(l.operators, operator{name: l.fresh(name), halves: halves, length: a.length + b.length, literal: a.literal && b.literal})
	return op(len(l.operators) - 1)
}

// fresh is unused, for a binary predicate that must also differ from every auxiliary.
func (l *library) fresh(name logic.Atom) logic.Atom {
	for {
		name = l.unused(name, 2)
		if !slices.ContainsFunc(l.operators, func(o operator) bool { return o.name == name }) {
			return name
		}
		name += "_"
	}
}

// primitives appends the primitives that o runs, in order.
func (l *library) primitives(list []op, o op) []op {
	if halves := l.operators[o].halves; halves[0] != eq {
		return l.primitives(l.primitives(list, halves[0]), halves[1])
	}
	return append(list, o)
}
