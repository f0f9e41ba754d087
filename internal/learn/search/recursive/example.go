package recursive

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// example is one that a walker tests.
type example struct {
	*goal
	value    prove.Value
	number   int // among the positives and then the negatives
	positive bool
	// records is how often, on the way down a proof, a goal may be heavier than all above it.
	records  int
	givenUp  bool // on this branch
	covered  bool // by the program last scored
	deadEnds int  // how often no chain covered it
}

// spareRecords is how often the goals of any example may grow.
const spareRecords = 8

// readExamples lists the examples of the targets, smallest first.
func (l *language) readExamples() {
	for i, v := range slices.Concat(l.Pos, l.Neg) {
		pred := l.values.Pred(v)
		at := slices.IndexFunc(l.targets, func(k *kind) bool { return k.Head == pred })
		if at < 0 {
			if i < len(l.Pos) {
				l.abandon(i)
			}
			continue
		}
		var args row
		_, given := l.values.Split(v)
		copy(args[:], given)
		x := example{goal: l.goal(l.predicate(l.targets[at], 0), &args), value: v, number: i, positive: i < len(l.Pos)}
		x.records = spareRecords + x.weight
		for _, arg := range given {
			if l.weigh(arg) == 0 {
				x.records += l.magnitude(arg)
			}
		}
		l.examples = append(l.examples, x)
	}
	slices.SortStableFunc(l.examples, func(a, b example) int { return a.records - b.records })
}

// abandon notes that no program covers the positive with that number.
func (s *Search) abandon(number int) {
	if !s.hopeless[number] {
		s.hopeless[number] = true
		s.floor += s.Miss
	}
}

// uncovered returns the positives that the program last scored misses, smallest first.
func (w *walker) uncovered() (open []*example) {
	for _, x := range w.examples {
		if x.positive && !x.covered && !x.givenUp {
			open = append(open, x)
		}
	}
	slices.SortFunc(open, func(a, b *example) int { return cmp.Or(a.records-b.records, a.number-b.number) })
	w.work += int64(len(w.examples) + 4*len(open))
	return open
}

// hardest returns the same positives, those first that most often had no chain.
func (w *walker) hardest() []*example {
	open := w.uncovered()
	slices.SortStableFunc(open, func(a, b *example) int { return b.deadEnds - a.deadEnds })
	return open
}
