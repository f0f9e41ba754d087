package flat

import (
	"math"
	"math/bits"

	"github.com/educe-ilp/educe/internal/bitset"
)

const (
	// unit is one unit of cost, in the fixed point that prices are kept in.
	unit = 1 << 16
	// priceless is the price of a positive that no rule covers yet, where none may be missed.
	priceless = 1 << 40
)

// goal says which rules are wanted: those whose gain is at least floor. The gain
// is the price of the sampled positives that a rule covers, less its own cost.
type goal struct {
	// Each positive in dear has dearPrice. Others have the price that table gives, by the byte.
	dear      bitset.Set
	dearPrice int64
	table     [][256]int64
	tableSum  int64
	wanted    bitset.Set // if not nil, no other positive has a price

	literal int64 // the cost of a literal
	maxSize int   // of a rule, head included
	floor   int64

	// charge is the cost of covering a negative in counted. If it is 0, none may be covered.
	charge  int64
	counted bitset.Set
	// total, if not 0, is the most that a whole program may cost. A rule is then charged
	// only its share, by size, of its negatives, since other rules may cover them too.
	total int64
	// unpriced means that such a share is no cause to refuse a rule: only the total is.
	unpriced bool
	// fewest is the number of positives that a rule must cover for each literal, and then one more.
	fewest float64
	// rivals are rules to beat: one is wanted only if none that is as small covers all that it does.
	rivals []*rule
	// ties asks for rules that differ only on examples outside the samples, too.
	ties bool
}

// only returns g with a price on just the positives in wanted.
func (g *goal) only(wanted bitset.Set) *goal {
	narrow := *g
	narrow.wanted = wanted
	return &narrow
}

// setPrices fills the table, rounding down.
func (g *goal) setPrices(prices []float64) {
	g.table, g.tableSum = make([][256]int64, 8*bitset.Words(len(prices))), 0
	for i, p := range prices {
		price, row, bit := int64(p*unit), &g.table[i/8], 1<<(i%8)
		g.tableSum += price
		for b := range bit {
			row[bit|b] = row[b] + price
		}
	}
	if n := len(prices); n%8 != 0 {
		for b := 1 << (n % 8); b < 256; b++ {
			g.table[n/8][b] = g.table[n/8][b&(1<<(n%8)-1)]
		}
	}
}

// price returns the price of the positives in both sets.
func (g *goal) price(a, b bitset.Set) (price int64) {
	dear := 0
	for i, d := range g.dear {
		w := a[i] & b[i]
		if g.wanted != nil {
			w &= g.wanted[i]
		}
		dear += bits.OnesCount64(w & d)
		if g.table != nil {
			for row := 8 * i; w != 0; row, w = row+1, w>>8 {
				price += g.table[row][uint8(w)]
			}
		}
	}
	return price + int64(dear)*g.dearPrice
}

// share returns how much of all that is wanted pos covers, from 0 to 1.
func (g *goal) share(pos bitset.Set, price int64, dearCount int) float64 {
	dear := g.dear.CountAnd(pos)
	return max(float64(dear)/float64(max(1, dearCount)), float64(price-int64(dear)*g.dearPrice)/float64(max(1, g.tableSum)))
}

// affords reports whether a rule of this size and price could be wanted.
func (g *goal) affords(price int64, size int) bool {
	return size <= g.maxSize && price-g.literal*int64(size) >= g.floor
}

// gain returns the gain of a rule that covers so many counted negatives, or the least integer if it is not allowed.
func (g *goal) gain(price int64, size, negatives int) int64 {
	cost, charged := g.literal*int64(size), g.charge*int64(negatives)
	switch {
	case negatives > 0 && g.charge == 0, g.total > 0 && cost+charged > g.total:
		return math.MinInt64
	case g.unpriced:
		charged = 0
	case g.total > 0:
		charged = int64(float64(charged) * float64(cost) / float64(g.total))
	}
	return price - cost - charged
}

// worthExcluding reports whether keeping out so many negatives could pay for that many literals.
func (g *goal) worthExcluding(negatives, literals int) bool {
	return negatives > 0 && (g.charge == 0 || g.charge*int64(negatives) > g.literal*int64(literals))
}

// outdone reports whether no rule of this size that covers at most pos is wanted, whatever its price.
func (g *goal) outdone(pos bitset.Set, size int) bool {
	if g.fewest > 0 && float64(pos.Count()) <= g.fewest*float64(size) {
		return true
	}
	for _, r := range g.rivals {
		if r.size > size {
			break
		}
		if pos.SubsetOf(r.samplePos) {
			return true
		}
	}
	return false
}
