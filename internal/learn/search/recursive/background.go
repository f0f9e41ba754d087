package recursive

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// row holds the arguments of a call, with Unbound at the free ones and after the last.
type row [space.MaxVars]prove.Value

// rows is the answers to a call, end to end.
type rows struct {
	cells []prove.Value
	count int
	// partial means that there may be others, and errored that Prolog would raise an error after these.
	partial, errored bool
}

// So many undecided calls show that a symbol cannot run with those arguments
// free, or cannot run at all. It is then not asked again, since each costs many steps.
const maxEndless, maxEndlessTests = 3, 20

// source is a symbol of the background.
type source struct {
	*space.Symbol
	id    uint32
	arity int
	// facts holds the rows of a symbol that is a plain table.
	facts   *prove.Relation
	indexes []*prove.Index // by the set of bound arguments
	// many is set once a call to a rule gave several answers, and trusted once
	// a clause was dropped because none had.
	many, trusted bool
	// endless counts, by the set of bound arguments, how many more calls were left undecided than decided.
	endless map[uint16]int
}

// background answers calls to the symbols, each distinct call just once.
type background struct {
	values  *prove.Values
	join    *prove.Join
	sources map[*prove.Source]*source
	known   table[rows]
	no, yes rows
	// stale means that a symbol trusted to give one answer gave more, so the search must start again.
	stale bool

	work int64
	held int64 // bytes, roughly
}

func (b *background) source(symbol *space.Symbol) *source {
	s := b.sources[symbol.Source]
	if s == nil {
		s = &source{Symbol: symbol, id: uint32(len(b.sources) + 1), arity: len(symbol.Types), endless: map[uint16]int{}}
		if !symbol.Negated && s.arity > 0 && symbol.Facts() != nil {
			s.facts, s.indexes = symbol.Facts(), make([]*prove.Index, 1<<s.arity)
		}
		b.sources[symbol.Source] = s
	}
	return s
}

func (s *source) index(bound uint16) *prove.Index {
	if s.indexes[bound] == nil {
		s.indexes[bound] = s.facts.Index(uint64(bound))
	}
	return s.indexes[bound]
}

// functional reports whether s has at most one answer once these arguments are
// bound. Of a rule that is believed until a call shows otherwise.
func (s *source) functional(bound uint16) bool {
	if s.facts != nil {
		return s.index(bound).Recall() <= 1
	}
	if s.many || len(s.Inputs) == 0 || !s.Ready(bound) {
		return false
	}
	s.trusted = true
	return true
}

// call returns the answers of a symbol that is no plain table.
func (b *background) call(s *source, args *row, bound uint16) *rows {
	place := b.known.at(keyOf(b.values, s.id, args, s.arity))
	if *place == nil {
		*place = b.ask(s, *args, bound)
	}
	return *place
}

func (b *background) ask(s *source, args row, bound uint16) *rows {
	before := b.join.Work
	defer func() { b.work += 20 + b.join.Work - before }()
	b.held += 150
	test := bound == uint16(space.First(s.arity))
	if s.endless[bound] >= maxEndless && !test || s.endless[bound] >= maxEndlessTests {
		return &rows{partial: true}
	}
	goal := prove.Goal{Source: s.Source}
	for i := range s.arity {
		goal.Registers[i] = uint8(i)
	}
	if !b.join.Plan([]prove.Goal{goal}, uint64(bound)) {
		return &rows{errored: true}
	}
	copy(b.join.Registers[:], args[:])
	var found rows
	outcome := b.join.Each(func() bool {
		if found.count++; !test {
			found.cells = append(found.cells, b.join.Registers[:s.arity]...)
		}
		return !test
	})
	found.partial, found.errored = outcome == prove.Undecided, b.join.Errored
	if found.partial {
		s.endless[bound]++
	} else {
		s.endless[bound]--
	}
	if found.count > 1 && !s.many && !slices.Equal(found.cells[s.arity:], found.cells[:len(found.cells)-s.arity]) {
		s.many, b.stale = true, b.stale || s.trusted
	}
	switch {
	case found.count == 0 && !found.partial && !found.errored:
		return &b.no
	case found.count > 0 && test:
		return &b.yes
	}
	b.held += 4 * int64(cap(found.cells))
	kept := found
	return &kept
}
