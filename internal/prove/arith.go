package prove

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// number is the value of an arithmetic expression. Big is set only beyond 64 bits.
type number struct {
	isFloat bool
	int     int64
	float   float64
	big     *big.Int
}

func integerNumber(n int64) number { return number{int: n} }

func bigNumber(n *big.Int) number {
	if n.IsInt64() {
		return number{int: n.Int64()}
	}
	return number{big: n}
}

func (n number) asFloat() float64 {
	switch {
	case n.isFloat:
		return n.float
	case n.big != nil:
		f, _ := n.big.Float64()
		return f
	}
	return float64(n.int)
}

func (n number) asBig() *big.Int {
	if n.big != nil {
		return n.big
	}
	return big.NewInt(n.int)
}

func (n number) sign() int { return cmp.Compare(n.asFloat(), 0) }

func (n number) bitLen() int {
	if n.big != nil {
		return n.big.BitLen()
	}
	return bits.Len64(uint64(max(n.int, -n.int)))
}

func compareNumbers(x, y number) int {
	switch {
	case x.isFloat || y.isFloat:
		return cmp.Compare(x.asFloat(), y.asFloat())
	case x.big != nil || y.big != nil:
		return x.asBig().Cmp(y.asBig())
	}
	return cmp.Compare(x.int, y.int)
}

// spendOnBits pays for work on a big integer, which at worst grows as its square.
func (m *Machine) spendOnBits(n int) {
	words := min(n/64, 1<<28)
	m.reserve(8*words + words*words/32)
}

// number returns the value of a cell that is a number.
func (m *Machine) number(c cell) number {
	if c.tag() == intTag {
		return number{int: c.int()}
	}
	switch m.kind(c) {
	case IntKind:
		return number{int: m.values.IntOf(c.value())}
	case FloatKind:
		f, _ := m.values.Number(c.value())
		return number{isFloat: true, float: f}
	}
	digits := m.values.Text(c.value())
	m.spendOnBits(len(digits) * 10 / 3)
	n, _ := new(big.Int).SetString(digits, 10)
	return number{big: n}
}

func (m *Machine) numberCell(n number) cell {
	switch {
	case n.isFloat:
		return m.values.cellOf(m.values.Float(n.float))
	case n.big != nil:
		return m.bigInt(n.big)
	case isSmall(n.int):
		return intCell(n.int)
	}
	return m.values.cellOf(m.values.Int(n.int))
}

// evalPattern evaluates an expression in a clause. It builds no term for sums of small integers.
func (m *Machine) evalPattern(p *pattern, vars []cell) cell {
	if c := m.smallSum(p, vars); c.tag() == intTag {
		return c
	}
	return m.numberCell(m.eval(m.deref(m.build(p, vars))))
}

// smallSum returns the value of p if that is easy, and otherwise any cell but an integer.
func (m *Machine) smallSum(p *pattern, vars []cell) cell {
	switch {
	case p.kind == knownSlot:
		return m.deref(vars[p.slot])
	case p.cell != plusFunctor && p.cell != minusFunctor:
		return p.cell
	}
	x := m.smallSum(&p.args[0], vars)
	if x.tag() != intTag {
		return noCell
	}
	y := m.smallSum(&p.args[1], vars)
	n := x.int() + y.int()
	if p.cell == minusFunctor {
		n = x.int() - y.int()
	}
	if y.tag() != intTag || !isSmall(n) {
		return noCell
	}
	return intCell(n)
}

// holds compares two numbers.
func (m *Machine) holds(orders uint8, a, b cell) bool {
	if a.tag() == intTag && b.tag() == intTag {
		return orders>>(1+cmp.Compare(a.int(), b.int()))&1 != 0
	}
	x, y := m.number(a), m.number(b)
	if math.IsNaN(x.float) || math.IsNaN(y.float) {
		return orders == whenLess|whenGreater
	}
	return orders>>(1+compareNumbers(x, y))&1 != 0
}

// eval is the right side of is/2, as in SWI-Prolog 9 with its default flags.
func (m *Machine) eval(c cell) number {
	if c.tag() == intTag || m.isNumber(m.need(c)) {
		return m.number(c)
	}
	f := m.functor(c)
	if f == noCell || f == consFunctor && m.arg(c, 1) == nilCell {
		return m.characterCode(c)
	}
	var result number
	known, name := false, m.values.Text(f.name())
	m.descend(2)
	switch f.arity() {
	case 0:
		result, known = m.constant(name)
	case 1:
		result, known = m.unaryFunction(name, m.eval(m.arg(c, 0)))
	case 2:
		if f != consFunctor {
			y := m.eval(m.arg(c, 1)) // first, so that the error is the one SWI-Prolog gives
			result, known = m.binaryFunction(name, m.eval(m.arg(c, 0)), y)
		}
	}
	m.depth--
	if !known {
		m.typeError("evaluable", m.indicator(f))
	}
	return result
}

// characterCode evaluates "a", [a] or [97].
func (m *Machine) characterCode(c cell) number {
	if c.isCompound() {
		if c = m.need(m.arg(c, 0)); c.tag() == intTag {
			return m.number(c)
		}
	}
	return integerNumber(int64(m.character(c)))
}

func (m *Machine) evaluationError(what string) {
	m.raise(m.compound("evaluation_error", m.atom(what)))
}

// float returns the result of a function of x and y, unless it overflowed or is undefined.
func (m *Machine) float(f float64, x, y number) number {
	switch {
	case math.IsNaN(f) && !math.IsNaN(x.float) && !math.IsNaN(y.float):
		m.evaluationError("undefined")
	case math.IsInf(f, 0) && !math.IsInf(x.float, 0) && !math.IsInf(y.float, 0):
		m.evaluationError("float_overflow")
	}
	return number{isFloat: true, float: f}
}

func (m *Machine) needInteger(n number) number {
	if n.isFloat {
		m.typeError("integer", m.numberCell(n))
	}
	return n
}
