package prove

import (
	"slices"
	"strings"
)

// constraintBuiltin defines the arithmetic constraints of clpfd. One is tested when
// it is ground, solved when it is a linear equation in one unknown, and otherwise waits.
func constraintBuiltin(indicator string) builtin {
	name, ok := strings.CutSuffix(indicator, "/2")
	orders := comparisonOrders(strings.TrimPrefix(name, "#"))
	switch name {
	case "#=":
		orders = whenEqual
	case `#\=`:
		orders = whenLess | whenGreater
	}
	if !ok || orders == 0 || !strings.HasPrefix(name, "#") {
		return nil
	}
	return func(m *Machine, a []cell) bool {
		if orders == whenEqual && a[0].isVar() && a[1].isVar() && a[0] != a[1] {
			m.unify(a[0], a[1])
		}
		difference := m.apply(minusAtom, a)
		e := m.linear(difference)
		switch {
		case e.undefined:
			return false
		case e.other || e.slope.sign() != 0 && orders != whenEqual:
			m.delay(difference, m.compound(name, a...), false)
			return true
		case e.slope.sign() == 0:
			return orders>>(1+e.constant.sign())&1 != 0
		}
		root := m.exactly("-", number{}, m.exactly("//", e.constant, e.slope))
		return m.exactly("rem", e.constant, e.slope).sign() == 0 && m.unify(e.unknown, m.numberCell(root))
	}
}

// linearForm is slope * unknown + constant, unless the expression is of another sort or has no value.
type linearForm struct {
	unknown          cell
	slope, constant  number
	other, undefined bool
}

func (m *Machine) exactly(function string, x, y number) number {
	n, _ := m.integerFunction(function, x, y)
	return n
}

func (m *Machine) linear(c cell) linearForm {
	switch {
	case c.isVar():
		return linearForm{unknown: c, slope: integerNumber(1)}
	case m.isInteger(c):
		return linearForm{constant: m.number(c)}
	case !c.isCompound():
		m.domainError("clpfd_expression", c)
	}
	p := m.values.predOf(m.functor(c))
	name := string(p.Name)
	if !(p.Arity == 1 && (name == "-" || name == "abs") ||
		p.Arity == 2 && slices.Contains([]string{"+", "-", "*", "//", "div", "mod", "rem", "min", "max", "^"}, name)) {
		m.domainError("clpfd_expression", c)
	}
	var x linearForm
	m.descend(4)
	if p.Arity == 2 {
		x = m.linear(m.arg(c, 0))
	}
	y := m.linear(m.arg(c, p.Arity-1))
	m.depth--
	return m.combineLinear(name, x, y)
}

// combineLinear applies a function. One of a single argument has x zero.
func (m *Machine) combineLinear(name string, x, y linearForm) linearForm {
	knownX, knownY := x.slope.sign() == 0, y.slope.sign() == 0
	e := linearForm{unknown: x.unknown, other: x.other || y.other, undefined: x.undefined || y.undefined}
	if knownX {
		e.unknown = y.unknown
	}
	switch {
	case e.other || e.undefined:
	case (name == "+" || name == "-") && (knownX || knownY || x.unknown == y.unknown):
		e.slope, e.constant = m.exactly(name, x.slope, y.slope), m.exactly(name, x.constant, y.constant)
	case name == "*" && (knownX || knownY):
		e.slope = m.exactly("+", m.exactly("*", x.slope, y.constant), m.exactly("*", x.constant, y.slope))
		e.constant = m.exactly("*", x.constant, y.constant)
	case !knownX || !knownY:
		e.other = true
	case name == "abs":
		e.constant, _ = m.unaryFunction(name, y.constant)
	case name == "^" && y.constant.sign() < 0 && x.constant.bitLen() != 1,
		y.constant.sign() == 0 && name != "min" && name != "max" && name != "^":
		e.undefined = true
	default:
		e.constant, _ = m.binaryFunction(name, x.constant, y.constant)
	}
	return e
}
