package prove

import (
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
)

// builtin is a predicate written in Go. It gets dereferenced arguments and succeeds at
// most once, or ends by calling another predicate. Those that backtrack are in the library.
type builtin func(m *Machine, a []cell) bool

// builtinFor returns the built-in p, or nil. The tables are switches so that they cost nothing at start-up.
func builtinFor(p logic.Pred) builtin {
	if orders := comparisonOrders(string(p.Name)); orders != 0 && p.Arity == 2 {
		return func(m *Machine, a []cell) bool {
			return m.holds(orders, m.numberCell(m.eval(a[0])), m.numberCell(m.eval(a[1])))
		}
	}
	if p.Name == "call" && p.Arity > 0 {
		return func(m *Machine, a []cell) bool { return m.callGoal(a[0], a[1:]) }
	}
	indicator := p.String()
	for _, table := range []func(string) builtin{
		controlBuiltin, typeBuiltin, termBuiltin, listBuiltin, textBuiltin,
		tablingBuiltin, delayBuiltin, constraintBuiltin, databaseBuiltin,
	} {
		if b := table(indicator); b != nil {
			return b
		}
	}
	return worldBuiltin(p)
}

// bag holds the answers of a running findall/3.
type bag struct {
	answers []Value
	choice  int // the choice point that ends it
}

func succeed(*Machine, []cell) bool { return true }

func controlBuiltin(indicator string) builtin {
	switch indicator {
	case "true/0", "!/0", "otherwise/0":
		return succeed
	case "fail/0", "false/0":
		return func(*Machine, []cell) bool { return false }
	case ",/2", ";/2", "->/2", "*->/2", `\+/1`:
		name := indicator[:len(indicator)-2]
		return func(m *Machine, a []cell) bool { return m.callControl(m.compound(name, a...)) }
	case ":/2":
		return func(m *Machine, a []cell) bool { return m.callGoal(a[1], nil) }
	case "is/2":
		return func(m *Machine, a []cell) bool { return m.unify(a[0], m.numberCell(m.eval(a[1]))) }
	case "succ/2":
		return (*Machine).succ
	case "throw/1":
		return func(m *Machine, a []cell) bool { m.throw(m.need(a[0])); return false }
	case "$catch/2":
		return func(m *Machine, a []cell) bool { m.push(catchChoice, a); return true }
	case "$uncatch/0":
		return func(m *Machine, _ []cell) bool {
			if n := len(m.choices) - 1; m.choices[n].kind == catchChoice && m.choices[n].frame == m.frame {
				m.dropChoices(n)
			}
			return true
		}
	case "$bag/1":
		return func(m *Machine, a []cell) bool {
			m.side().bags = append(m.side().bags, bag{choice: len(m.choices)})
			return m.unify(a[0], intCell(len(m.state.bags)-1))
		}
	case "$collect/2":
		return func(m *Machine, a []cell) bool {
			b := &m.state.bags[a[0].int()]
			m.refuseUnsettled(b.choice)
			b.answers = append(b.answers, m.intern(a[1]))
			m.state.held += answerBytes
			return true
		}
	case "$collected/3":
		return func(m *Machine, a []cell) bool {
			answers := m.state.bags[a[0].int()].answers
			m.state.bags = m.state.bags[:a[0].int()]
			m.state.held -= answerBytes * len(answers)
			items := make([]cell, len(answers))
			for i, v := range answers {
				items[i] = m.load(v)
			}
			return m.unify(a[1], m.list(items, a[2]))
		}
	}
	return nil
}

func (m *Machine) succ(a []cell) bool {
	for _, c := range a {
		if !c.isVar() && m.integer(c) < 0 {
			m.domainError("not_less_than_zero", c)
		}
	}
	if !a[0].isVar() {
		n, _ := m.integerFunction("+", m.number(a[0]), integerNumber(1))
		return m.unify(a[1], m.numberCell(n))
	}
	n, _ := m.integerFunction("-", m.number(m.need(a[1])), integerNumber(1))
	return n.sign() >= 0 && m.unify(a[0], m.numberCell(n))
}

func typeBuiltin(indicator string) builtin {
	switch indicator {
	case "var/1":
		return func(_ *Machine, a []cell) bool { return a[0].isVar() }
	case "nonvar/1":
		return func(_ *Machine, a []cell) bool { return !a[0].isVar() }
	case "atom/1":
		return func(_ *Machine, a []cell) bool { return a[0].tag() == atomTag && a[0] != nilCell }
	case "atomic/1":
		return func(_ *Machine, a []cell) bool { return a[0].isAtomic() }
	case "compound/1":
		return func(_ *Machine, a []cell) bool { return a[0].isCompound() }
	case "callable/1":
		return func(_ *Machine, a []cell) bool { return a[0].isCallable() && a[0] != nilCell }
	case "number/1":
		return func(m *Machine, a []cell) bool { return m.isNumber(a[0]) }
	case "integer/1", "rational/1":
		return func(m *Machine, a []cell) bool { return m.isInteger(a[0]) }
	case "float/1":
		return func(m *Machine, a []cell) bool { return m.kind(a[0]) == FloatKind }
	case "string/1":
		return func(m *Machine, a []cell) bool { return m.kind(a[0]) == StringKind }
	case "ground/1":
		return func(m *Machine, a []cell) bool { return m.isGround(a[0]) }
	case "is_list/1":
		return func(m *Machine, a []cell) bool { _, tail := m.skipList(a[0]); return tail == nilCell }
	}
	return nil
}

func termBuiltin(indicator string) builtin {
	ordered := func(orders uint8) builtin {
		return func(m *Machine, a []cell) bool { return orders>>(1+m.compare(a[0], a[1]))&1 != 0 }
	}
	switch indicator {
	case "=/2":
		return func(m *Machine, a []cell) bool { return m.unify(a[0], a[1]) }
	case `\=/2`:
		return func(m *Machine, a []cell) bool {
			if m.delayed != noCell {
				return m.callControl(m.newStruct(notFunctor, m.apply(equalsAtom, a)))
			}
			return !m.unifiable(a[0], a[1])
		}
	case "$unifiable/2":
		return func(m *Machine, a []cell) bool { return m.unifiable(a[0], a[1]) }
	case "==/2":
		return ordered(whenEqual)
	case `\==/2`:
		return ordered(whenLess | whenGreater)
	case "@</2", "@=</2", "@>/2", "@>=/2":
		return ordered(comparisonOrders(indicator[1 : len(indicator)-2]))
	case "compare/3":
		return func(m *Machine, a []cell) bool {
			i := 1 + m.compare(a[1], a[2])
			return m.unify(a[0], m.atom("<=>"[i:i+1]))
		}
	case "=@=/2":
		return func(m *Machine, a []cell) bool { return m.intern(a[0]) == m.intern(a[1]) }
	case "unify_with_occurs_check/2":
		return func(m *Machine, a []cell) bool { return m.unifyChecked(a[0], a[1]) }
	case "functor/3":
		return (*Machine).functorOf
	case "arg/3":
		return func(m *Machine, a []cell) bool {
			if !a[1].isCompound() {
				m.typeError("compound", a[1])
			}
			arity := m.functor(a[1]).arity()
			if a[0].isVar() {
				return m.callStock("$arg", a[0], a[1], a[2], intCell(arity))
			}
			i := m.integer(a[0])
			return 1 <= i && i <= arity && m.unify(a[2], m.arg(a[1], i-1))
		}
	case "=../2":
		return (*Machine).univ
	case "copy_term/2":
		return func(m *Machine, a []cell) bool {
			if m.isGround(a[0]) {
				return m.unify(a[1], a[0])
			}
			return m.unify(a[1], m.load(m.intern(a[0])))
		}
	case "term_variables/2":
		return func(m *Machine, a []cell) bool { return m.unify(a[1], m.list(m.variables(a[0]), nilCell)) }
	case "setarg/3":
		return func(m *Machine, a []cell) bool { return m.setarg(a, true) }
	case "nb_setarg/3":
		return func(m *Machine, a []cell) bool { return m.setarg(a, false) }
	}
	return nil
}

func (m *Machine) unifyChecked(a, b cell) bool {
	if b.isVar() {
		a, b = b, a
	}
	if a.isVar() {
		return (a == b || m.eachVar(b, func(v cell) bool { return v != a })) && m.unify(a, b)
	}
	if !a.isCompound() || m.functor(a) != m.functor(b) {
		return a == b
	}
	ok := true
	m.descend(m.functor(a).arity())
	for i := range m.functor(a).arity() {
		ok = ok && m.unifyChecked(m.arg(a, i), m.arg(b, i))
	}
	m.depth--
	return ok
}

func (m *Machine) functorOf(a []cell) bool {
	switch {
	case a[0].isCompound():
		f := m.functor(a[0])
		return m.unify(a[1], atomCell(f.name())) && m.unify(a[2], intCell(f.arity()))
	case !a[0].isVar():
		return m.unify(a[1], a[0]) && m.unify(a[2], intCell(0))
	}
	n := m.integer(a[2])
	if n < 0 {
		m.typeError("not_less_than_zero", a[2])
	}
	m.reserve(3 * n)
	args := make([]cell, n)
	for i := range args {
		args[i] = m.newVar()
	}
	return m.unify(a[0], m.construct(a[1], args))
}

func (m *Machine) construct(name cell, args []cell) cell {
	switch {
	case !name.isAtomic():
		m.typeError("atomic", name)
	case len(args) == 0:
		return name
	case name.tag() != atomTag:
		m.typeError("atom", name)
	}
	return m.apply(name.value(), args)
}

func (m *Machine) univ(a []cell) bool {
	switch {
	case a[0].isCompound():
		return m.unify(a[1], m.list(m.appendArgs([]cell{atomCell(m.functor(a[0]).name())}, a[0]), nilCell))
	case !a[0].isVar():
		return m.unify(a[1], m.list(a[:1], nilCell))
	case a[1] == nilCell:
		m.domainError("non_empty_list", a[1])
	}
	items := m.items(a[1])
	return m.unify(a[0], m.construct(items[0], items[1:]))
}

// setarg changes a term on the heap. An interned term is shared, so it cannot change.
func (m *Machine) setarg(a []cell, undone bool) bool {
	i := m.integer(a[0])
	switch {
	case !a[1].isCompound():
		m.typeError("compound", a[1])
	case a[1].tag() == groundTag:
		m.raise(m.compound("permission_error", m.atom("modify"), m.atom("shared_term"), a[1]))
	case i < 1 || i > m.functor(a[1]).arity():
		return false
	case undone:
		m.set(a[1].address()+i, a[2])
	case !m.isGround(a[2]):
		m.raise(m.atom("instantiation_error"))
	default:
		m.heap[a[1].address()+i] = m.load(m.intern(a[2]))
	}
	return true
}

func listBuiltin(indicator string) builtin {
	switch indicator {
	case "length/2":
		return (*Machine).length
	case "sort/2":
		return func(m *Machine, a []cell) bool { return m.sort(m.items(a[0]), 0, "@<", a[1]) }
	case "msort/2":
		return func(m *Machine, a []cell) bool { return m.sort(m.items(a[0]), 0, "@=<", a[1]) }
	case "sort/4":
		return func(m *Machine, a []cell) bool {
			if a[1].tag() != atomTag || comparisonOrders(strings.TrimPrefix(m.values.Text(a[1].value()), "@"))&^whenEqual == 0 {
				m.domainError("order", a[1])
			}
			return m.sort(m.items(a[2]), m.integer(a[0]), m.values.Text(a[1].value()), a[3])
		}
	case "keysort/2":
		return func(m *Machine, a []cell) bool {
			pairs := m.items(a[0])
			for _, pair := range pairs {
				if m.functor(pair) != minusFunctor {
					m.typeError("pair", pair)
				}
			}
			return m.sort(pairs, 1, "@=<", a[1])
		}
	}
	return nil
}

func (m *Machine) length(a []cell) bool {
	n, tail := m.skipList(a[0])
	if !a[1].isVar() && m.integer(a[1]) < 0 {
		m.domainError("not_less_than_zero", a[1])
	}
	switch {
	case tail == nilCell:
		return m.unify(a[1], intCell(n))
	case !tail.isVar():
		m.typeError("list", a[0])
	case a[1].isVar():
		return m.callStock("$length", tail, intCell(n), a[1])
	}
	missing, list := m.integer(a[1])-n, nilCell
	m.reserve(4 * max(0, missing))
	for range missing {
		list = m.newStruct(consFunctor, m.newVar(), list)
	}
	return missing >= 0 && m.unify(tail, list)
}

// sort is sort/4. Key 0 is the whole item.
func (m *Machine) sort(items []cell, key int, order string, sorted cell) bool {
	orders := comparisonOrders(strings.TrimPrefix(order, "@"))
	for _, item := range items {
		if key != 0 && (key < 0 || !item.isCompound() || m.functor(item).arity() < key) {
			m.typeError("compound", item)
		}
	}
	compare := func(a, b cell) int {
		m.spend(1)
		if key != 0 {
			a, b = m.arg(a, key-1), m.arg(b, key-1)
		}
		if orders&whenGreater != 0 {
			a, b = b, a
		}
		return m.compare(a, b)
	}
	slices.SortStableFunc(items, compare)
	if orders&whenEqual == 0 {
		items = slices.CompactFunc(items, func(a, b cell) bool { return compare(a, b) == 0 })
	}
	return m.unify(sorted, m.list(items, nilCell))
}
