package prove

import (
	"math"
	"math/big"
)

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
