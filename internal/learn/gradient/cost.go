package gradient

import (
	"cmp"
	"math"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// On uncertain facts a program is tried in several possible worlds: fewer as the data grows.
const minDraws, maxDraws = 4, 16

// counts are weights of positive and negative labels.
type counts struct{ pos, neg float32 }

// tally sorts labels by how surely a program proves their atoms, from never, at level 0, to always, at top.
type tally struct {
	levels [maxDraws + 1]counts
	top    int
}

// errors returns the positives that are less likely than not, and the negatives that are not.
func (t *tally) errors() (fn, fp float64) {
	for level, c := range t.levels[:t.top+1] {
		if 2*level < t.top {
			fn += float64(c.pos)
		} else {
			fp += float64(c.neg)
		}
	}
	return fn, fp
}

// bits returns the length of the labels' code for a reader who knows the levels.
// Adjacent levels are pooled until the share of positives rises with the level,
// so a program gains nothing by being wrong.
func (t *tally) bits() float64 {
	pools := make([]counts, 0, len(t.levels))
	for _, c := range t.levels[:t.top+1] {
		if c.pos+c.neg == 0 {
			continue
		}
		for len(pools) > 0 && pools[len(pools)-1].pos*c.neg >= c.pos*pools[len(pools)-1].neg {
			last := pools[len(pools)-1]
			c, pools = counts{c.pos + last.pos, c.neg + last.neg}, pools[:len(pools)-1]
		}
		pools = append(pools, c)
	}
	total := 0.0
	for _, c := range pools {
		if pos, neg := float64(c.pos), float64(c.neg); pos > 0 && neg > 0 {
			total += (pos*math.Log((pos+neg)/pos) + neg*math.Log((pos+neg)/neg)) / math.Ln2
		}
	}
	return total
}

// pricing turns a program's size and tally into its cost.
type pricing struct {
	cost fit.Cost
	// blank is the bits that the labels take with no program, and literal the bits charged for one literal.
	blank, literal float64
}

// A literal costs the bits that pick out a reading, and at least literalBits. It costs less where
// labels are so few that a program of affordableSize literals could not pay for itself by fitting them all.
const (
	literalBits    = 4
	affordableSize = 24
)

func (s *space) newPricing(cost fit.Cost, all counts) pricing {
	t := tally{levels: [maxDraws + 1]counts{all}}
	return pricing{cost, t.bits(), min(max(literalBits, math.Log2(float64(len(s.readings)))), t.bits()/affordableSize)}
}

// candidate is a program and how well it does.
type candidate struct {
	program program
	size    int
	bits    float64 // of the program and the labels
	fn, fp  float64
}

func (p pricing) rate(prog program, size int, t *tally) candidate {
	fn, fp := t.errors()
	return candidate{prog, size, t.bits() + p.literal*float64(size), fn, fp}
}

func (c *candidate) exact() bool { return c.fn+c.fp == 0 }

// of returns the cost of c in the units of fit.Result.
func (p pricing) of(c *candidate) float64 {
	switch p.cost {
	case fit.Exact:
		return float64(c.size)
	case fit.Noisy:
		return float64(c.size) + c.fn + c.fp
	}
	return c.bits
}

// better reports whether a costs less than b.
func (p pricing) better(a, b *candidate) bool {
	if p.cost == fit.Exact && a.fp != b.fp {
		return a.fp < b.fp
	}
	if p.cost == fit.Exact && a.fn != b.fn {
		return a.fn < b.fn
	}
	return cmp.Or(cmp.Compare(p.of(a), p.of(b)), cmp.Compare(a.bits, b.bits)) < 0
}
