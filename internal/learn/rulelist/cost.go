package rulelist

import (
	"math"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

const (
	// The bits of a rule count this many times over, since the best of many lists flatters
	// itself. The factor rises with the logarithm of the rows, between these bounds.
	leastCaution, mostCaution = 0.7, 1.4
	// temperBits, for each class but one, is where the bits for errors turn from growing as their number to growing as its root.
	temperBits = 10_000
	// exactBits is the price of an error when errors come first.
	exactBits = 1000
	// derivedShare of a test's price is added for each condition inside its column, if that is derived.
	derivedShare = 0.75
)

// code prices a list and its errors.
type code struct {
	kind fit.Cost
	rows float64
	// doubtful is about how many rows an error could fall on: all, unless one class far outnumbers the rest.
	doubtful float64
	classes  float64
	test     []float64 // by feature, for one test or one value of a set
	rule     float64
	positive int32   // the class that rules should state, or table.Missing
	backward float64 // for leaving that class to the default
}

func newCode(d *data, kind fit.Cost, positive int32) *code {
	c := &code{kind: kind, rows: float64(d.weigh(d.all, d.all)) / unit, positive: positive, rule: 1}
	c.doubtful = c.rows
	for _, class := range d.classes {
		if !class.Empty() {
			c.classes++
			c.doubtful = min(c.doubtful, 3*(c.rows-float64(d.weigh(class, class))/unit))
		}
	}
	caution := min(max(math.Log2(c.rows)/6, leastCaution), mostCaution)
	for _, f := range d.features {
		choices := float64(2 * f.missing)
		if f.missing <= 2 {
			choices = 2
		} else if f.Kind.Ordered() {
			choices = 2 * math.Sqrt(float64(f.missing-1)) // neighbouring thresholds differ little
		}
		price := 1.0
		if kind == fit.DescriptionLength {
			price = caution * math.Log2(float64(len(d.features))*choices)
		}
		if f.Derived != nil {
			price *= 1 + derivedShare*float64(f.Derived.Tests())
		}
		c.test, c.backward = append(c.test, price), max(c.backward, price)
	}
	if kind != fit.DescriptionLength {
		c.backward = 0
		return c
	}
	c.rule = caution * (1 + math.Log2(max(1, c.classes-1)))
	c.backward += c.rule + 0.5
	return c
}

// errors returns the cost of getting this many rows wrong. By default it is the
// bits that name those rows and their classes, tempered so that in a large table
// a condition must mend more errors than chance moves their count by. It is concave.
func (c *code) errors(n float64) float64 {
	switch {
	case c.kind == fit.Exact:
		return n * exactBits
	case c.kind == fit.Noisy || n <= 0:
		return n
	}
	places := c.doubtful * max(1, c.classes-1)
	b := n * math.Log2(math.E*places/min(n, places/2))
	return b / math.Sqrt(1+b/(temperBits*max(1, c.classes-1)))
}

// list returns the cost of stating l.
func (c *code) list(l *list) float64 {
	sum := 0.0
	if l.fallback == c.positive {
		sum = c.backward
	}
	for _, r := range l.rules {
		sum += c.ruleBits(r)
	}
	return sum
}

func (c *code) ruleBits(r *rule) float64 {
	sum := c.rule
	for _, t := range r.tests {
		sum += float64(float64(t.size()) * c.test[t.feature])
	}
	return sum
}

// prices are the costs of the parts of a list, as weights of errors.
type prices struct {
	test []int64
	rule int64
}

// set prices the parts by the tangent to errors at n. As errors is concave, a
// change that gains at these prices also lowers the true cost.
func (p *prices) set(c *code, n float64) {
	n = min(max(n-0.5, 0), c.rows/2)
	perBit := unit / max(c.errors(n+1)-c.errors(n), 1e-3)
	p.test, p.rule = p.test[:0], int64(c.rule*perBit)
	for _, bits := range c.test {
		p.test = append(p.test, 1+int64(bits*perBit))
	}
}

// of returns the price of t. "Is not" costs a hair more, so that "is" wins a tie.
func (p *prices) of(t test) int64 {
	price := int64(t.size()) * p.test[t.feature]
	if t.op == decision.NotIn || t.op == decision.Unequal {
		price++
	}
	return price
}
