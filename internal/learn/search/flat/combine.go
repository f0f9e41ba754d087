package flat

// Rules are put together from parts by depth-first search on bit sets. The
// longest part is chosen first, which leaves room only for short ones. Where no
// negative may be covered, the search then branches on the negative that fewest
// parts keep out.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
)

// item is a part as the combiner sees it. Of parts that agree on the samples, only the smallest become items.
type item struct {
	part     *part
	size     int
	vars     int // its own, outside the head
	head     space.Vars
	pos, neg bitset.Set
}

// items returns, shortest first, the parts that could be in a rule that g wants.
func (l *lattice) items(g *goal) []item {
	w := l.workers[0]
	var items []item
	var store bitset.Set
	first := map[uint64]int{} // the latest item with each signature
	words := bitset.Words(len(l.pos.sample))
	for _, level := range l.levels {
		for _, p := range level {
			if p.lacks > 0 || p.owed != 0 || p.refused || !l.current(p, g, l.size(p)) || l.whole && !l.finished(p) {
				continue
			}
			if cap(store)-len(store) < words+len(p.neg) {
				store = make(bitset.Set, 0, 64*(words+len(p.neg)))
			}
			both := exact(exact(store, p.pos, l.pos), p.neg, l.neg)
			sets := both[len(store):]
			next := item{p, len(p.body), (p.vars &^ l.HeadVars()).Count(), p.vars & l.Needed, sets[:words], sets[words:]}
			signature := sets.Hash(uint64(next.head))
			w.Work += int64(4 + len(sets)/2)
			i, seen := first[signature]
			switch {
			case p.shaky || g.ties:
			case seen && items[i].size == next.size && l.plainer(next, items[i]):
				items[i].part, items[i].vars = p, next.vars
				continue
			case seen && (items[i].vars <= next.vars || l.whole):
				continue
			default:
				first[signature] = len(items)
			}
			items, store = append(items, next), both
		}
	}
	return items
}

// plainer reports whether a, of the same size and coverage as b, leaves more room or reads better.
func (l *lattice) plainer(a, b item) bool {
	return cmp.Or(cmp.Compare(a.vars, b.vars), cmp.Compare(l.Oddness(a.part.body), l.Oddness(b.part.body))) < 0
}

// proposal is a rule that a goal wants, as far as the samples show.
type proposal struct {
	parts    []*part
	key      uint64
	size     int
	gain     int64
	pos, neg bitset.Set
}

// option is an item that could be added next, and the price that would be left.
type option struct {
	*item
	price int64
}

// combiner finds the rules with the most gain.
type combiner struct {
	*lattice
	goal                     // floor rises as found fills
	most     int             // rules to find
	tried    map[uint64]bool // keys of rules not to propose
	checked  map[uint64]int  // the least size of a rule already checked, by coverage
	limit    int64           // work
	work     int64
	nextLook int64 // the work at which to see whether the run has been stopped

	found    []proposal
	smallest map[uint64]int // the least size proposed for each coverage
	chosen   []*part
	options  []option   // a stack
	sets     bitset.Set // a stack
}

// partial is a rule under construction.
type partial struct {
	size, varsLeft int
	missing        space.Vars
	pos, neg       bitset.Set
}

// combine returns the best rules, best first, and whether they are all that the goal wants.
func (c *combiner) combine(items []item) ([]proposal, bool) {
	c.smallest = map[uint64]int{}
	root := partial{c.size(c.root), c.MaxVars - c.Head.Arity, c.missing(c.root), exact(nil, c.root.pos, c.pos), exact(nil, c.root.neg, c.neg)}
	if c.counted != nil {
		root.neg.And(root.neg, c.counted)
	}
	if c.finished(c.root) {
		c.propose(root, c.price(root.pos, root.pos))
	}
	earlier := make([][]option, max(0, root.varsLeft)+1) // by number of variables
	for i := range items {
		it := &items[i]
		price := c.price(root.pos, it.pos)
		if c.work += int64(1 + len(it.pos)/2); !c.affords(price, root.size+it.size) || c.spent() {
			continue
		}
		mark := len(c.sets)
		rule := c.with(root, it)
		if rule.missing == 0 {
			c.propose(rule, price)
		}
		useful := rule.missing != root.missing || c.worthExcluding(root.neg.CountAndNot(it.neg), it.size)
		if useful && c.open(rule, price) && !c.whole {
			for _, list := range earlier[:rule.varsLeft+1] {
				for _, o := range list {
					if !c.affords(price, rule.size+o.size) {
						break
					}
					c.consider(rule, o)
				}
			}
			c.branch(rule, 0)
			earlier[it.vars] = append(earlier[it.vars], option{it, price})
		}
		c.chosen, c.sets = c.chosen[:0], c.sets[:mark]
	}
	c.rank()
	return c.found, !c.spent() && len(c.found) < c.most
}

func (c *combiner) spent() bool {
	if c.work > c.nextLook {
		if c.nextLook = c.work + minRound; c.stopped() {
			c.limit = 0
		}
	}
	return c.work > c.limit
}

// open reports whether adding a part to rule could make it one that is wanted.
func (c *combiner) open(rule partial, price int64) bool {
	c.work += int64(len(c.rivals) / 4)
	return c.affords(price, rule.size+1) && (rule.missing != 0 || c.worthExcluding(rule.neg.Count(), 1)) && !c.outdone(rule.pos, rule.size+1)
}

// with returns rule with one more part, which it adds to those chosen.
func (c *combiner) with(rule partial, it *item) partial {
	start := len(c.sets)
	c.sets = append(append(c.sets, rule.pos...), rule.neg...)
	next := partial{rule.size + it.size, rule.varsLeft - it.vars, rule.missing &^ it.head, c.sets[start:][:len(rule.pos)], c.sets[start+len(rule.pos):]}
	next.pos.And(next.pos, it.pos)
	next.neg.And(next.neg, it.neg)
	c.chosen = append(c.chosen, it.part)
	return next
}

// consider proposes rule with o added if that is wanted, and pushes o if a rule with more parts could be.
func (c *combiner) consider(rule partial, o option) {
	size := rule.size + o.size
	if c.work++; o.vars > rule.varsLeft || !c.affords(o.price, size) {
		return
	}
	c.work += int64((len(rule.pos) + len(rule.neg)) / 4)
	if o.price = c.price(rule.pos, o.pos); !c.affords(o.price, size) {
		return
	}
	left, excluded := 0, 0
	for i, w := range o.neg[:len(rule.neg)] {
		left += bits.OnesCount64(rule.neg[i] & w)
		excluded += bits.OnesCount64(rule.neg[i] &^ w)
	}
	if rule.missing&o.head == 0 && !c.worthExcluding(excluded, o.size) {
		return
	}
	finished := rule.missing&^o.head == 0
	if finished && c.gain(o.price, size, left) >= c.floor {
		mark := len(c.sets)
		c.propose(c.with(rule, o.item), o.price)
		c.chosen, c.sets = c.chosen[:len(c.chosen)-1], c.sets[:mark]
	}
	if (!finished || c.worthExcluding(left, 1)) && c.affords(o.price, size+1) {
		c.options = append(c.options, o)
	}
}

// branch tries rule with two or more of the options pushed since start, and pops them.
func (c *combiner) branch(rule partial, start int) {
	defer func() { c.options = c.options[:start] }()
	end := len(c.options)
	if end-start < 2 {
		return
	}
	unavoidable := c.unavoidable(rule, c.options[start:])
	first := c.pivot(rule, c.options[start:], unavoidable)
	for i := start; i < start+first && !c.spent(); i++ {
		o, mark := c.options[i], len(c.sets)
		if c.gain(o.price, rule.size+o.size+1, unavoidable) < c.floor {
			continue
		}
		if next := c.with(rule, o.item); c.open(next, o.price) {
			for j := i + 1; j < end; j++ {
				c.consider(next, c.options[j])
			}
			c.branch(next, end)
		}
		c.chosen, c.sets = c.chosen[:len(c.chosen)-1], c.sets[:mark]
	}
}

// unavoidable counts the negatives of rule that no option keeps out.
func (c *combiner) unavoidable(rule partial, options []option) (count int) {
	c.work += int64(len(options) * (1 + len(rule.neg)/4))
	for i, w := range rule.neg {
		for j := 0; j < len(options) && w != 0; j++ {
			w &= options[j].neg[i]
		}
		count += bits.OnesCount64(w)
	}
	return count
}

// pivot moves to the front, dearest first, options of which any wanted rule has one, and returns their number.
func (c *combiner) pivot(rule partial, options []option, unavoidable int) int {
	helps := func(option) bool { return true }
	switch word := lastWord(rule.neg); {
	case c.charge > 0:
	case unavoidable > 0:
		return 0
	case word < 0:
		helps = func(o option) bool { return o.head&rule.missing&-rule.missing != 0 }
	default:
		negative := scarcest(rule.neg[word], options, word)
		helps = func(o option) bool { return o.neg[word]&negative == 0 }
	}
	n := 0
	for i, o := range options {
		if helps(o) {
			options[n], options[i] = o, options[n]
			n++
		}
	}
	slices.SortFunc(options[:n], func(a, b option) int {
		return cmp.Compare(b.price-c.literal*int64(b.size), a.price-c.literal*int64(a.size))
	})
	return n
}

// lastWord returns the last word of set that is not empty, or -1. The hardest negatives were sampled last.
func lastWord(set bitset.Set) int {
	i := len(set) - 1
	for i >= 0 && set[i] == 0 {
		i--
	}
	return i
}

// scarcest returns the bit of negatives, a word of the sample, that fewest options keep out.
func scarcest(negatives uint64, options []option, word int) uint64 {
	var planes [32]uint64 // 64 counters, a binary digit of each in a word
	for _, o := range options {
		for i, carry := 0, negatives&^o.neg[word]; carry != 0; i++ {
			planes[i], carry = planes[i]^carry, planes[i]&carry
		}
	}
	for i := bits.Len(uint(len(options))); i >= 0; i-- {
		if negatives&^planes[i] != 0 {
			negatives &^= planes[i]
		}
	}
	return negatives & -negatives
}

// propose keeps the rule of the chosen parts if it is wanted and new.
func (c *combiner) propose(rule partial, price int64) {
	gain := c.gain(price, rule.size, rule.neg.Count())
	if gain < c.floor || gain == math.MinInt64 {
		return
	}
	c.work += int64(10 + len(c.rivals)/4)
	key, shaky := uint64(1), false
	for _, p := range c.chosen {
		key, shaky = key+p.hash, shaky || p.shaky
	}
	coverage := c.coverage(rule.pos, rule.neg)
	if size, seen := c.checked[coverage]; seen && size <= rule.size {
		return
	}
	if size, seen := c.smallest[coverage]; seen && size <= rule.size && !c.ties || c.outdone(rule.pos, rule.size) || c.tried[key] {
		return
	}
	if !shaky {
		c.smallest[coverage] = rule.size
	}
	c.found = append(c.found, proposal{slices.Clone(c.chosen), key, rule.size, gain, slices.Clone(rule.pos), slices.Clone(rule.neg)})
	if len(c.found) >= c.most+c.most/2 {
		c.rank()
		c.floor = c.found[c.most-1].gain + 1
	}
}

// coverage returns a hash of these sets, and of the samples that they are of.
func (l *lattice) coverage(pos, neg bitset.Set) uint64 {
	return neg.Hash(pos.Hash(uint64(len(l.pos.sample))<<32 | uint64(len(l.neg.sample))))
}

// rank sorts what was found, and keeps the best.
func (c *combiner) rank() {
	slices.SortStableFunc(c.found, func(a, b proposal) int { return cmp.Compare(b.gain, a.gain) })
	c.found = c.found[:min(len(c.found), c.most)]
}
