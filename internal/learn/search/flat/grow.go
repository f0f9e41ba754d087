package flat

// A part is made once all its parents, the parts one literal shorter, have been
// grown, and by the last of them. So a part that sleeps holds back everything
// that contains it, and lets it through when it wakes.

import (
	"iter"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// partBytes is the memory that a part takes, its entry in the table included, less its slices' contents.
const partBytes = 200

// link says how a part is one literal more than a parent.
type link struct {
	parent *part
	added  int // the place of that literal in the part
	// renamings each take the part's variables to the parent's.
	renamings []space.Renaming
}

// grow gives children to each part of batch that has no needless literal.
func (l *lattice) grow(batch []*part, g *goal) {
	links := make([][]link, len(batch))
	l.each(len(batch), minParallel/2, func(w *worker, i int) {
		if p := batch[i]; !l.stillNeedless(w, p, g) {
			links[i] = l.linksOf(w, p)
			l.findNeedless(w, p, links[i], g)
		}
	})
	for i, p := range batch {
		if p.needlessOn == 0 {
			if p.grown == 0 {
				l.register(p, links[i])
			}
			l.grown++
			p.grown, p.probed = l.grown, g.charge == 0 && !g.affords(p.price, l.size(p)+2)
		}
	}
	children := make([][]*part, len(batch))
	l.each(len(batch), 4, func(w *worker, i int) {
		if batch[i].needlessOn == 0 && !l.stopped() {
			children[i] = l.children(w, batch[i], links[i], g)
		}
	})
	l.insert(children, false)
}

// insert adds to the lattice the parts that it lacks. Those made early are orphans until they are made in turn.
func (l *lattice) insert(children [][]*part, early bool) {
	for _, family := range children {
		for _, child := range family {
			if old := l.byHash[child.hash]; old != nil {
				old.orphan = old.orphan && early
				continue
			}
			l.byHash[child.hash], child.orphan = child, early
			for len(l.levels) < len(child.body) {
				l.levels = append(l.levels, nil)
			}
			l.levels[len(child.body)-1] = append(l.levels[len(child.body)-1], child)
		}
	}
}

// find returns the part with this body, or nil.
func (l *lattice) find(w *worker, body space.Body) *part {
	w.Work += int64(4 + 3*len(body))
	return l.byHash[w.canon.Form(body, l.Head.Arity).Hash()]
}

// linksOf returns the parents of p.
func (l *lattice) linksOf(w *worker, p *part) (links []link) {
	for i := range p.body {
		if w.shorter = p.body.Without(i, w.shorter[:0]); l.shapeOf(w.shorter).gates() {
			if parent := l.find(w, w.shorter); parent != nil {
				links = append(links, link{parent, i, slices.Clone(w.canon.Renamings)})
			}
		}
	}
	return links
}

// register tells p's parents that p has been grown.
func (l *lattice) register(p *part, links []link) {
	if p.owed != 0 {
		return
	}
	for _, k := range links {
		added, shared := p.body[k.added], p.body.Without(k.added, nil).Vars()|l.HeadVars()
		for _, to := range k.renamings {
			next := max(l.Head.Arity, k.parent.body.Vars().End())
			for i := range added.Arity() {
				if !shared.Has(added.Var(i)) {
					to[added.Var(i)] = uint8(next)
					next++
				}
			}
			if extension := added.Rename(&to); len(k.renamings) == 1 || !slices.Contains(k.parent.extensions, extension) {
				k.parent.extensions = append(k.parent.extensions, extension)
				l.bytes += 12
			}
		}
	}
}

// findNeedless looks for a literal that rules out no binding of the rest of p
// on the negatives, or too few to pay for itself. Any rule with p in it is then no better than that rule less the literal.
func (l *lattice) findNeedless(w *worker, p *part, links []link, g *goal) {
	p.needlessOn = 0
	if l.careful || p.owed != 0 {
		return
	}
	for _, k := range links {
		parent := k.parent
		if p.body[k.added].Vars()&^(parent.vars&l.HeadVars()|l.HeadVars()&^l.Needed&l.Given)&p.body.Singletons() != 0 ||
			parent.lacks > 0 || len(parent.body) == 0 && l.size(parent) == 1 {
			continue
		}
		// An example that the parent covers and p does not is proof enough.
		excluded := 0
		for i := range bitset.Words(min(int(parent.negDone), int(p.negDone))) {
			excluded += bitset.Set{parent.neg[i] &^ p.neg[i] & span(i, 0, int(parent.negDone))}.Count()
		}
		if !g.worthExcluding(excluded, 1) && !l.rulesOut(w, p, k.added, 0, parent.neg, g) {
			p.needless, p.needlessOn = int8(k.added), int32(len(l.neg.sample)+1)
			return
		}
	}
}

// stillNeedless reports whether the literal that was needless in p is so on the newly sampled negatives too.
func (l *lattice) stillNeedless(w *worker, p *part, g *goal) bool {
	if p.needlessOn == 0 || g.charge > 0 || l.rulesOut(w, p, int(p.needless), int(p.needlessOn-1), nil, g) {
		return false
	}
	p.needlessOn = int32(len(l.neg.sample) + 1)
	return true
}

// rulesOut reports whether literal i of p fails on bindings of the others, in
// enough of the sampled negatives to pay for itself. It tries those from from on that bound allows.
func (l *lattice) rulesOut(w *worker, p *part, i, from int, bound bitset.Set, g *goal) bool {
	w.prepare(p.body, i)
	count := 0
	for at := from; at < len(l.neg.sample); at++ {
		if (at>>6 >= len(bound) || bound.Has(at)) && w.covers(l.neg, int(l.neg.sample[at])) {
			if count++; g.worthExcluding(count, 1) {
				return true
			}
		}
	}
	return false
}

// candidates lists the literals that could make a child of p.
func (l *lattice) candidates(w *worker, p *part, links []link) []space.Literal {
	w.refiner.Start(p.body)
	found := w.candidates[:0]
	defer func() { w.candidates = found }()
	k, own := l.heir(p, links)
	if k == nil {
		for _, symbol := range l.usable {
			if p.owed.Count() < 2 || l.reflexive[symbol] {
				found = w.refiner.Literals(symbol, found)
			}
		}
		w.Work += int64(len(l.usable))
		return found
	}
	// Bodies that owe a literal are not registered, so list the literals that may make them.
	for _, symbol := range l.joining {
		found = w.refiner.Literals(symbol, found)
	}
	for i, literal := range p.body {
		if len(l.repeats) > 0 && (i == 0 || p.body[i-1].Symbol() != literal.Symbol()) && l.Symbol(literal).Facts() != nil {
			found = w.refiner.Literals(literal.Symbol(), found)
		}
	}
	w.Work += int64(len(found))
	found = slices.DeleteFunc(found, func(literal space.Literal) bool {
		w.longer = append(append(w.longer[:0], p.body...), literal)
		return literal.Vars()&own != 0 || !l.mayOwe(p.body, literal) || l.shapeOf(w.longer).owed == 0
	})
	if own != 0 {
		for _, symbol := range l.usable {
			found = w.refiner.Touching(own, symbol, found)
		}
		w.Work += int64(len(l.usable) / 2)
	}
	// Any other literal helps p only if it helped that parent.
	var back space.Renaming
	shared := (p.vars | l.HeadVars()) &^ (own &^ l.HeadVars())
	for v, end := shared.Count(), max(l.Head.Arity, p.vars.End()); v < space.MaxVars; v++ {
		back[v] = uint8(min(end+v-shared.Count(), space.MaxVars-1))
	}
	for vars := shared; vars != 0; vars &= vars - 1 {
		back[k.renamings[0][vars.Lowest()]] = uint8(vars.Lowest())
	}
	for _, extension := range k.parent.extensions {
		if extension.Vars().End()+(own&^l.HeadVars()).Count() > l.MaxVars {
			continue
		}
		if literal := extension.Rename(&back); literal.Vars()&own == 0 && !slices.Contains(p.body, literal) && w.refiner.Allows(literal) {
			found = append(found, literal)
		}
	}
	return found
}

// heir returns the link to the parent that best tells which literals to try on p, or
// nil, and the variables through which a literal may join p but not that parent.
func (l *lattice) heir(p *part, links []link) (best *link, own space.Vars) {
	if p.owed != 0 {
		return nil, 0
	}
	rank := func(k *link, own space.Vars) int { return own.Count()<<20 + len(k.parent.extensions) }
	for i := range links {
		k := &links[i]
		added := p.body[k.added]
		if len(k.parent.body) == 0 || l.whole && (k.parent.lacks > 0 || p.lacks > 0) || l.reflexive[added.Symbol()] && l.twinnable(p.body, k.added) {
			continue
		}
		if only := added.Vars() & p.body.Singletons() &^ l.Given; best == nil || rank(k, only) < rank(best, own) {
			best, own = k, only
		}
	}
	return best, own
}

// children makes and assesses the parts of which p is the last parent to be grown.
func (l *lattice) children(w *worker, p *part, links []link, g *goal) (children []*part) {
	owed := p.owed
	if w.witnesses = w.witnesses[:0]; p.probed {
		owed |= l.missing(p)
		l.collectWitnesses(w, p, p.vars|l.HeadVars())
	}
	for s := range l.extend(w, p, links, owed) {
		if !l.lastParent(w, p) {
			continue
		}
		if child := l.child(w, s, children, g); child != nil {
			children = append(children, child)
		}
	}
	return children
}

// extend sets w.longer to each member of the lattice that is p with one more
// literal, which has the variables owed and holds of no witness, and yields its shape.
func (l *lattice) extend(w *worker, p *part, links []link, owed space.Vars) iter.Seq[shape] {
	return func(yield func(shape) bool) {
		known := p.body.Vars() | l.HeadVars()
		for _, literal := range l.candidates(w, p, links) {
			w.Work++
			vars := literal.Vars()
			if vars&owed != owed || !l.whole && len(p.body) > 0 && vars&p.vars&l.links == 0 || l.futile(p.body, known, literal) || l.refuted(w, known, literal) {
				continue
			}
			w.Work += 4
			w.longer = append(append(w.longer[:0], p.body...), literal)
			if s := l.shapeOf(w.longer); s.member && !yield(s) || l.stopped() {
				return
			}
		}
	}
}

// child returns the part of w.longer, which it makes if need be, or nil if that is among siblings or of no use.
func (l *lattice) child(w *worker, s shape, siblings []*part, g *goal) *part {
	w.Work += int64(4 + 3*len(w.longer))
	body := w.canon.Form(w.longer, l.Head.Arity)
	hash := body.Hash()
	if old := l.byHash[hash]; old != nil {
		return old
	}
	if slices.ContainsFunc(siblings, func(c *part) bool { return c.hash == hash }) {
		return nil
	}
	if s.owed != 0 {
		s = l.shapeOf(body) // in the variables of the canonical form
	}
	child := l.newPart(w, body, s, g)
	if child != nil {
		child.hash = hash
	}
	return child
}

// Of the negatives that a probed part covers, so many give so many witnesses each.
const witnessExamples, witnessesEach = 6, 2

// collectWitnesses keeps some of the bindings by which p covers negatives.
func (l *lattice) collectWitnesses(w *worker, p *part, known space.Vars) {
	if p.owed != 0 || l.neg.args == nil {
		return
	}
	w.prepare(p.body, -1)
	for at, found := len(l.neg.sample)-1, 0; at >= 0 && found < witnessExamples; at-- {
		if p.neg.Has(at) {
			copy(w.Registers[:], l.neg.args[int(l.neg.sample[at])*l.Head.Arity:][:l.Head.Arity])
			found++
			each := 0
			w.Each(func() bool {
				w.witnesses = append(w.witnesses, w.Registers[:known.End()]...)
				each++
				return each < witnessesEach
			})
		}
	}
}

// refuted reports whether literal holds of a witness, so that the part with it added covers a negative.
func (l *lattice) refuted(w *worker, known space.Vars, literal space.Literal) bool {
	if len(w.witnesses) == 0 {
		return false
	}
	if w.goals = l.Goals(space.Body{literal}, w.goals[:0]); !w.Plan(w.goals, uint64(known)) {
		return false
	}
	for rest := w.witnesses; len(rest) > 0; rest = rest[known.End():] {
		if copy(w.Registers[:], rest[:known.End()]); w.Exists() == prove.True {
			return true
		}
	}
	return false
}

// lastParent reports whether every other parent of w.longer was grown before p. It leaves them all in w.parents.
func (l *lattice) lastParent(w *worker, p *part) bool {
	w.parents = append(w.parents[:0], p)
	for i := range p.body {
		if w.shorter = w.longer.Without(i, w.shorter[:0]); l.shapeOf(w.shorter).gates() {
			other := l.find(w, w.shorter)
			if other == nil || other.grown == 0 || other.grown > p.grown {
				return false
			}
			w.parents = append(w.parents, other)
		}
	}
	return true
}

// newPart makes and assesses the child of w.parents with this body. It returns nil if no rule can ever have it.
func (l *lattice) newPart(w *worker, body space.Body, s shape, g *goal) *part {
	if l.careful && l.Constraints.Other.Hopeless(l.rules(slices.Concat(l.required, body))) {
		return nil
	}
	w.posBound = l.boundOf(w.posBound, w.parents, l.pos, func(p *part) bitset.Set { return p.pos })
	if l.pos.complete() && exact(w.negBound[:0], w.posBound, l.pos).Empty() {
		return nil
	}
	p := &carve(&w.parts, 1, int(w.bytes>>10))[0]
	*p = part{parent: w.parents[0], vars: body.Vars(), owed: s.owed, lacks: int8(l.lacks(body)), shaky: w.parents[0].shaky}
	p.body = carve(&w.literals, len(body), int(w.bytes>>8))
	copy(p.body, body)
	p.pos = w.cut(len(w.posBound))
	copy(p.pos, w.posBound)
	if g.affords(g.price(p.pos, p.pos), l.size(p)) {
		w.negBound = l.boundOf(w.negBound, w.parents, l.neg, func(p *part) bitset.Set { return p.neg })
		p.neg = w.cut(len(w.negBound))
		copy(p.neg, w.negBound)
	}
	if l.careful {
		w.Work += 300
		p.refused = !l.Constraints.Other.Allows(l.rules(slices.Concat(l.required, body)))
	}
	w.bytes += int64(partBytes + 8*len(body))
	w.Work += 30
	l.assess(w, p, g, false)
	return p
}

// boundOf fills buffer with the sampled examples that all parents may cover.
func (l *lattice) boundOf(buffer bitset.Set, parents []*part, e *examples, side func(*part) bitset.Set) bitset.Set {
	buffer = buffer[:0]
	for range bitset.Words(len(e.sample)) {
		buffer = append(buffer, ^uint64(0))
	}
	for _, parent := range parents {
		restrict(buffer, side(parent))
	}
	return buffer
}
