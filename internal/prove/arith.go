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

func (m *Machine) constant(name string) (number, bool) {
	var f float64
	switch name {
	case "pi":
		f = math.Pi
	case "e":
		f = math.E
	case "inf", "infinite":
		f = math.Inf(1)
	case "nan":
		f = math.NaN()
	case "epsilon":
		f = 0x1p-52
	case "random_float":
		f = (float64(m.random()>>12) + 0.5) / (1 << 52)
	case "max_integer":
		return integerNumber(math.MaxInt64), true
	case "min_integer":
		return integerNumber(math.MinInt64), true
	case "max_tagged_integer":
		return integerNumber(1<<60 - 1), true
	case "min_tagged_integer":
		return integerNumber(-1 << 60), true
	default:
		return number{}, false
	}
	return number{isFloat: true, float: f}, true
}

// random returns the next number of SplitMix64. Every proof starts from the same seed.
func (m *Machine) random() uint64 {
	m.side().random += hashMultiplier
	z := m.state.random
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (m *Machine) unaryFunction(name string, x number) (number, bool) {
	switch name {
	case "+":
		return x, true
	case "-", "abs":
		switch {
		case name == "abs" && !math.Signbit(x.asFloat()):
			return x, true
		case x.isFloat:
			return m.float(-x.float, x, x), true
		}
		return m.integerFunction("-", number{}, x)
	case "sign":
		if !x.isFloat {
			return integerNumber(int64(x.sign())), true
		}
		if x.float != 0 && !math.IsNaN(x.float) {
			x.float = float64(x.sign())
		}
		return x, true
	case "succ":
		return m.integerFunction("+", m.needInteger(x), integerNumber(1))
	case `\`:
		return m.integerFunction("-", integerNumber(-1), m.needInteger(x))
	case "msb", "random":
		if m.needInteger(x).sign() <= 0 {
			m.typeError("not_less_than_one", m.numberCell(x))
		}
		if name == "msb" {
			return integerNumber(int64(x.bitLen() - 1)), true
		}
		return m.integerFunction("mod", integerNumber(int64(m.random()>>1)), x)
	case "integer", "round":
		return m.rounded(x, math.Round), true
	case "truncate":
		return m.rounded(x, math.Trunc), true
	case "floor":
		return m.rounded(x, math.Floor), true
	case "ceiling":
		return m.rounded(x, math.Ceil), true
	case "float_integer_part":
		x.float = math.Trunc(x.float)
		return x, true
	case "float_fractional_part":
		return number{isFloat: x.isFloat, float: x.float - math.Trunc(x.float)}, true
	}
	f := floatFunction(name)
	if f == nil {
		return number{}, false
	}
	return m.float(f(x.asFloat()), x, x), true
}

func floatFunction(name string) func(float64) float64 {
	switch name {
	case "float":
		return func(x float64) float64 { return x }
	case "sqrt":
		return math.Sqrt
	case "exp":
		return math.Exp
	case "log":
		return math.Log
	case "log2":
		return math.Log2
	case "log10":
		return math.Log10
	case "sin":
		return math.Sin
	case "cos":
		return math.Cos
	case "tan":
		return math.Tan
	case "asin":
		return math.Asin
	case "acos":
		return math.Acos
	case "atan":
		return math.Atan
	case "sinh":
		return math.Sinh
	case "cosh":
		return math.Cosh
	case "tanh":
		return math.Tanh
	case "asinh":
		return math.Asinh
	case "acosh":
		return math.Acosh
	case "atanh":
		return math.Atanh
	case "erf":
		return math.Erf
	}
	return nil
}

func (m *Machine) rounded(x number, round func(float64) float64) number {
	f := round(x.float)
	switch {
	case !x.isFloat:
		return x
	case math.Abs(f) < 1<<62:
		return integerNumber(int64(f))
	case math.IsNaN(f) || math.IsInf(f, 0):
		m.evaluationError("undefined")
	}
	n, _ := big.NewFloat(f).Int(nil)
	return bigNumber(n)
}

func (m *Machine) binaryFunction(name string, x, y number) (number, bool) {
	switch name {
	case "min", "max":
		// Of equal numbers, both give the float.
		if order := compareNumbers(x, y); order == 0 && x.isFloat || order != 0 && order < 0 == (name == "min") {
			return x, true
		}
		return y, true
	case "atan2", "atan":
		return m.float(math.Atan2(x.asFloat(), y.asFloat()), x, y), true
	case "copysign":
		return m.float(math.Copysign(x.asFloat(), y.asFloat()), x, y), true
	case "log":
		return m.float(math.Log(y.asFloat())/math.Log(x.asFloat()), x, y), true
	}
	if !x.isFloat && !y.isFloat {
		return m.integerFunction(name, x, y)
	}
	switch a, b := x.asFloat(), y.asFloat(); name {
	case "+":
		return m.float(a+b, x, y), true
	case "-":
		return m.float(a-b, x, y), true
	case "*":
		return m.float(a*b, x, y), true
	case "/":
		if b == 0 && a != 0 {
			m.evaluationError("zero_divisor")
		}
		return m.float(a/b, x, y), true
	case "**", "^":
		if a == 0 && b < 0 {
			m.evaluationError("zero_divisor")
		}
		return m.float(math.Pow(a, b), x, y), true
	}
	if _, known := m.integerFunction(name, integerNumber(1), integerNumber(1)); known {
		m.needInteger(x)
		m.needInteger(y)
	}
	return number{}, false
}

func (m *Machine) integerFunction(name string, x, y number) (number, bool) {
	switch name {
	case "/", "//", "mod", "rem", "div":
		if y.sign() == 0 {
			m.evaluationError("zero_divisor")
		}
	case "**", "^":
		return m.power(x, y), true
	case "<<", ">>":
		return m.shift(name == "<<", x, y), true
	}
	if x.bitLen() < 63 && y.bitLen() < 63 {
		if n, ok := smallFunction(name, x.int, y.int); ok {
			return n, true
		}
	}
	m.spendOnBits(x.bitLen() + y.bitLen())
	a, b, z := x.asBig(), y.asBig(), new(big.Int)
	switch name {
	case "+":
		z.Add(a, b)
	case "-":
		z.Sub(a, b)
	case "*":
		z.Mul(a, b)
	case "/", "//", "mod", "rem", "div":
		return m.divide(name, a, b), true
	case "gcd":
		z.GCD(nil, nil, a, b)
	case `/\`:
		z.And(a, b)
	case `\/`:
		z.Or(a, b)
	case "xor":
		z.Xor(a, b)
	default:
		return number{}, false
	}
	return bigNumber(z), true
}

// smallFunction computes the common functions of integers under 63 bits, where they cannot overflow.
func smallFunction(name string, a, b int64) (number, bool) {
	switch name {
	case "+":
		return integerNumber(a + b), true
	case "-":
		return integerNumber(a - b), true
	case "*":
		return integerNumber(a * b), integerNumber(a).bitLen()+integerNumber(b).bitLen() < 63
	case "//":
		return integerNumber(a / b), true
	case "/":
		if a%b != 0 {
			return number{isFloat: true, float: float64(a) / float64(b)}, true
		}
		return integerNumber(a / b), true
	case "mod":
		if r := a % b; r != 0 && r < 0 != (b < 0) {
			return integerNumber(r + b), true
		}
		return integerNumber(a % b), true
	}
	return number{}, false
}

func (m *Machine) divide(name string, a, b *big.Int) number {
	q, r := new(big.Int).QuoRem(a, b, new(big.Int))
	if name == "/" && r.Sign() != 0 {
		f, _ := new(big.Rat).SetFrac(a, b).Float64()
		return m.float(f, number{}, number{})
	}
	if (name == "mod" || name == "div") && r.Sign()*b.Sign() < 0 {
		q.Sub(q, big.NewInt(1))
		r.Add(r, b)
	}
	if name == "mod" || name == "rem" {
		return bigNumber(r)
	}
	return bigNumber(q)
}

// hugeExponent is more bits than any proof can afford.
const hugeExponent = 1 << 34

// clipped returns an integer as an exponent.
func (n number) clipped() int { return int(max(-hugeExponent, min(n.asFloat(), hugeExponent))) }

func (m *Machine) power(x, y number) number {
	switch {
	case x.sign() == 0 && y.sign() < 0:
		m.evaluationError("zero_divisor")
	case x.bitLen() <= 1:
		y = bigNumber(new(big.Int).Abs(y.asBig()))
	case y.sign() < 0:
		return m.float(math.Pow(x.asFloat(), y.asFloat()), x, y)
	default:
		m.spendOnBits(min(x.bitLen(), 1<<28) * y.clipped())
	}
	return bigNumber(new(big.Int).Exp(x.asBig(), y.asBig(), nil))
}

func (m *Machine) shift(left bool, x, y number) number {
	by := y.clipped()
	if !left {
		by = -by
	}
	if by < 0 || x.sign() == 0 {
		return bigNumber(new(big.Int).Rsh(x.asBig(), uint(max(0, -by))))
	}
	m.spendOnBits(x.bitLen() + by)
	return bigNumber(new(big.Int).Lsh(x.asBig(), uint(by)))
}
