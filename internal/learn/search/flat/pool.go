package flat

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// rule is a proposal that has been tested on all examples.
type rule struct {
	body     space.Body // nil for the stand-in of a program found elsewhere
	size     int
	pos, neg bitset.Set // neg is nil where no negative may be covered
	shaky    bool
	// samplePos is pos on the first projected examples of the sample.
	samplePos bitset.Set
	projected int
}

// check tests a proposal on all examples. Where no negative may be covered, it
// gives up once it has found enough of those, which are then in the rule's neg.
func (s *Search) check(w *worker, p proposal, enough int) *rule {
	r := &rule{body: s.bodyOf(p), size: p.size}
	bodies := []space.Body{s.required}
	// A part that uses fewer head variables is cheaper to test, and one with fewer negatives leaves less to test.
	parts := slices.SortedStableFunc(slices.Values(p.parts), func(a, b *part) int {
		return cmp.Or(cmp.Compare((a.vars&s.HeadVars()).Count(), (b.vars&s.HeadVars()).Count()), cmp.Compare(a.neg.Count(), b.neg.Count()))
	})
	for _, part := range parts {
		r.shaky = r.shaky || part.shaky
		bodies = append(bodies, part.body)
	}
	w.shaky = false
	r.neg = s.scan(w, bodies, parts, s.neg, func(p *part) bitset.Set { return p.neg }, enough)
	if enough == 0 || r.neg.Empty() {
		r.pos = s.scan(w, bodies, parts, s.pos, func(p *part) bitset.Set { return p.pos }, 0)
		if r.shaky = r.shaky || w.shaky; r.shaky {
			s.run(w, r)
		}
	}
	return r
}

// bodyOf joins the parts of p, each with variables of its own, in the order in which they run.
func (s *Search) bodyOf(p proposal) space.Body {
	body := slices.Clone(s.required)
	for _, part := range p.parts {
		var to space.Renaming
		shift := max(0, body.Vars().End()-s.Head.Arity)
		for v := range to {
			if to[v] = uint8(v); v >= s.Head.Arity {
				to[v] = uint8(v + shift)
			}
		}
		for _, l := range part.body {
			body = append(body, l.Rename(&to))
		}
	}
	return s.Order(body)
}

// scan returns the examples that all bodies cover, or, if enough is not 0, at least that many of them.
func (s *Search) scan(w *worker, bodies []space.Body, parts []*part, e *examples, side func(*part) bitset.Set, enough int) bitset.Set {
	covered := bitset.New(len(e.atoms))
	sampled := slices.Clone(side(s.root))
	for _, p := range parts {
		restrict(sampled, side(p))
	}
	for at := range exact(nil, sampled, e).All() {
		covered.Add(int(e.sample[at]))
	}
	w.Work += int64(len(covered))
	if e.complete() {
		return covered
	}
	for from, to := 0, 0; from < len(covered) && (enough == 0 || covered.Count() < enough) && !s.stopped(); from = to {
		to = min(len(covered), max(8, 6*from))
		if enough == 0 {
			to = len(covered)
		}
		rest := make(bitset.Set, to-from)
		for i := range rest {
			rest[i] = span(from+i, 0, len(e.atoms)) &^ e.sampled[from+i]
		}
		for _, body := range bodies {
			if len(body) == 0 {
				continue
			}
			w.prepare(body, -1)
			for i := range rest {
				w.Work += int64(bits.OnesCount64(rest[i]) / 2)
				for word := rest[i]; word != 0; word &= word - 1 {
					if !w.covers(e, (from+i)<<6|bits.TrailingZeros64(word)) {
						rest[i] &^= word & -word
					}
				}
			}
		}
		covered[from:to].Or(covered[from:to], rest)
	}
	return covered
}

// run replaces the coverage of a rule that met errors or ran out of steps by
// what Prolog makes of it as printed. An undecided example counts against it.
func (s *Search) run(w *worker, r *rule) {
	db := s.DB.With(logic.Program{Clauses: []logic.Clause{s.Clause(r.body)}})
	m := s.Memo.MachineFor(db)
	for i := range r.pos.All() {
		if m.Prove(s.pos.atoms[i]) != prove.True {
			r.pos.Remove(i)
		}
	}
	for i := range r.neg.All() {
		if m.Prove(s.neg.atoms[i]) == prove.False {
			r.neg.Remove(i)
		}
	}
	w.Work += 2000 + 3*m.Steps()
}

// adopt checks proposals. Each either joins the pool or adds to the sample negatives that refute it.
func (s *Search) adopt(proposals []proposal) {
	enough := 0
	if s.exact() {
		enough = max(2, min(len(s.neg.sample), 256)/(4*max(1, len(proposals))))
	}
	rules := make([]*rule, len(proposals))
	worthwhile := 2 + 2000/(1+len(s.neg.atoms)+len(s.pos.atoms))
	s.each(len(proposals), worthwhile, func(w *worker, i int) { rules[i] = s.check(w, proposals[i], enough) })
	for i, r := range rules {
		if s.stopped() {
			return
		}
		s.tried[proposals[i].key] = true
		if s.exact() && !r.neg.Empty() {
			if already := s.neg.draw(r.neg, enough); already == 0 && r.shaky {
				s.doubted = true
			}
			continue
		}
		if !r.shaky && !s.exact() {
			s.smallest[s.coverage(s.pos.project(r.pos, nil, 0), s.neg.project(r.neg, nil, 0))] = r.size
		}
		if s.exact() {
			r.neg = nil
		}
		s.add(r)
		s.doubted = s.doubted || r.shaky && !proposals[i].pos.SubsetOf(r.samplePos)
	}
}

// add puts r in the pool, unless a rule there is at least as good in any program.
func (s *Search) add(r *rule) {
	r.samplePos, r.projected = s.pos.project(r.pos, nil, 0), len(s.pos.sample)
	w := s.workers[0]
	w.Work += int64(len(s.pos.sample)/2 + len(s.pool))
	for _, old := range s.pool {
		if old.size <= r.size && r.pos.SubsetOf(old.pos) &&
			(s.exact() || s.FalsePositive*int64(old.neg.CountAndNot(r.neg)) <= s.Literal*int64(r.size-old.size)) {
			return
		}
	}
	w.bytes += int64(8 * (len(r.pos) + len(r.neg) + len(r.samplePos)))
	s.pool, s.stale = append(s.pool, r), true
}
