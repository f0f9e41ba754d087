package gradient

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/perceive"
)

// With no labelled percepts, the network sorts them into nameless groups. A naming gives each group a symbol.

// nameGroups is a perceive.Rules. Neither the names nor the rules can be found
// without the other, so it first fits names to each of many small programs.
func (p *perception) nameGroups(table perceive.Table) (symbolOf []int, holds func(x, y int) bool) {
	labels, rng := labelsOf(table), rand.New(rand.NewPCG(p.opts.Seed, 0))
	if len(labels) == 0 {
		return rng.Perm(len(table)), func(_, _ int) bool { return false }
	}
	s := p.searchOn(labels)
	polisher := s.newPolisher(s.crisp, rng)
	namings := polisher.smallPrograms()
	for _, stage := range []struct{ keep, climbs int }{{len(namings), 2}, {40, 60}} {
		namings = namings[:min(stage.keep, len(namings))]
		for i := range namings {
			for range stage.climbs {
				namings[i].climb(labels, s.pricing, rng)
			}
		}
		slices.SortStableFunc(namings, func(a, b naming) int { return cmp.Compare(a.bits, b.bits) })
	}
	p.explain(renumbered(labels, namings[0].symbolOf), namings[0].program)
	named := polisher.newNaming(p.best.program)
	named.symbolOf = namings[0].symbolOf
	p.unsettled = named.centre(labels, rng)
	return named.symbolOf, named.holds
}

// naming is a program, and the symbols for groups under which it best fits their labels.
type naming struct {
	candidate
	relation []uint64 // a row for each symbol
	symbolOf []int
}

func (n *naming) holds(x, y int) bool { return n.relation[x]>>y&1 == 1 }

func (p *polisher) newNaming(prog program) naming {
	o := p.outline(&prog)
	relation := slices.Clone(p.run(&prog, &o)[:len(p.origin)/p.draws])
	for x, row := range relation {
		if p.target.Arity == 1 && row != 0 {
			relation[x] = math.MaxUint64
		}
	}
	return naming{candidate: candidate{program: prog, size: o.size, bits: math.Inf(1)}, relation: relation}
}

// smallPrograms returns the smallest program for each relation that short random walks from the empty program meet.
func (p *polisher) smallPrograms() []naming {
	const walks, length, most = 12_000, 6, 1500
	var found []naming
	place := map[uint64]int{}
	for range walks {
		var prog program
		for range length {
			prog = p.edit(prog)
			n := p.newNaming(prog)
			key := bitset.Set(n.relation).Hash(0)
			if i, known := place[key]; !known {
				place[key], found = len(found), append(found, n)
			} else if n.size < found[i].size {
				found[i] = n
			}
		}
	}
	slices.SortStableFunc(found, func(a, b naming) int { return a.size - b.size })
	// Small programs with no recursion are many, and must not crowd out the rest.
	kept := map[bool]int{}
	return slices.DeleteFunc(found, func(n naming) bool {
		recursive := p.outline(&n.program).recursive
		kept[recursive]++
		return kept[recursive] > most/2
	})
}

// swapper changes a naming by swapping the symbols of two groups.
type swapper struct {
	naming
	touching [][]label // by group
}

func (n naming) newSwapper(symbolOf []int, labels []label) swapper {
	n.symbolOf = symbolOf
	s := swapper{n, make([][]label, len(symbolOf))}
	for _, l := range labels {
		if s.touching[l.first] = append(s.touching[l.first], l); l.second != l.first {
			s.touching[l.second] = append(s.touching[l.second], l)
		}
	}
	return s
}

// agreement sums the labels that mention a or b and that the relation holds of.
func (s *swapper) agreement(a, b int) (sum float32) {
	for _, group := range [2]int{a, b} {
		for _, l := range s.touching[group] {
			if (group == a || l.first != a && l.second != a) && s.holds(s.symbolOf[l.first], s.symbolOf[l.second]) {
				sum += l.pos - l.neg
			}
		}
	}
	return sum
}

// try swaps the symbols of a and b if agreement rises by more than least, and reports whether it did.
func (s *swapper) try(a, b int, least float32) bool {
	before := s.agreement(a, b)
	if s.symbolOf[a], s.symbolOf[b] = s.symbolOf[b], s.symbolOf[a]; s.agreement(a, b) > before+least {
		return true
	}
	s.symbolOf[a], s.symbolOf[b] = s.symbolOf[b], s.symbolOf[a]
	return false
}

// ascend swaps while more labels come right.
func (s *swapper) ascend() {
	for better := true; better; {
		better = false
		for a := range s.symbolOf {
			for b := range a {
				better = s.try(a, b, 1e-3) || better
			}
		}
	}
}

// centre moves n to the naming that agrees most with all those that fit the labels
// about as well, which is the best guess for pairs with no label. It returns the
// number of pairs on which they disagree.
func (n *naming) centre(labels []label, rng *rand.Rand) (unsettled int) {
	const samples, temperature, doubt = 4000, 0.1, 0.15
	size := len(n.symbolOf)
	votes := make([]label, size*size)
	walk := n.newSwapper(slices.Clone(n.symbolOf), labels)
	for range samples {
		for range 4 * size {
			walk.try(rng.IntN(size), rng.IntN(size), -temperature*float32(rng.ExpFloat64()))
		}
		for cell := range votes {
			if walk.holds(walk.symbolOf[cell/size], walk.symbolOf[cell%size]) {
				votes[cell].pos += 1.0 / samples
			}
		}
	}
	for cell, vote := range votes {
		if votes[cell] = (label{cell / size, cell % size, counts{vote.pos, 1 - vote.pos}}); min(vote.pos, 1-vote.pos) > doubt {
			unsettled++
		}
	}
	walk = n.newSwapper(n.symbolOf, slices.Concat(votes, labels))
	walk.ascend()
	return unsettled
}

// climb ascends from a random naming, and keeps the result if it is the best yet.
func (n *naming) climb(labels []label, price pricing, rng *rand.Rand) {
	symbolOf := rng.Perm(len(n.relation))
	walk := n.newSwapper(symbolOf, labels)
	walk.ascend()
	t := tally{top: 1}
	for _, l := range labels {
		level := &t.levels[n.relation[symbolOf[l.first]]>>symbolOf[l.second]&1]
		level.pos, level.neg = level.pos+l.pos, level.neg+l.neg
	}
	if c := price.rate(n.program, n.size, &t); c.bits < n.bits {
		n.candidate, n.symbolOf = c, symbolOf
	}
}
