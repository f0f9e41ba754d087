package flat

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// examples are the positives or the negatives.
type examples struct {
	atoms []prove.Value
	// args has the arguments of all atoms, end to end. It is nil if any holds a variable.
	args []prove.Value
	// sample lists the examples that the search sees. It only grows, so what is
	// known of a part on its first n stays true.
	sample  []int32
	sampled bitset.Set
	rng     *rand.Rand
}

func newExamples(sp *space.Space, atoms []prove.Value, rng *rand.Rand) *examples {
	e := &examples{atoms: atoms, args: make([]prove.Value, 0, len(atoms)*sp.Head.Arity), sampled: bitset.New(len(atoms)), rng: rng}
	for _, atom := range atoms {
		if !sp.DB.Ground(atom) {
			e.args = nil
			break
		}
		_, args := sp.DB.Split(atom)
		e.args = append(e.args, args...)
	}
	return e
}

// distinct returns atoms without repeats.
func distinct(db *prove.DB, atoms []prove.Value) []prove.Value {
	seen := bitset.New(db.Len())
	return slices.DeleteFunc(slices.Clone(atoms), func(atom prove.Value) bool {
		repeat := seen.Has(int(atom))
		seen.Add(int(atom))
		return repeat
	})
}

// complete reports whether the sample has every example.
func (e *examples) complete() bool { return len(e.sample) == len(e.atoms) }

// draw adds to the sample n of the examples in from that it lacks, or all of them, at random. It returns how many, and spoils from.
func (e *examples) draw(from bitset.Set, n int) int {
	from.AndNot(from, e.sampled)
	n = min(n, from.Count())
	for range n {
		// Start at a random example, which favours those after a gap, and so the rare kinds.
		start := e.rng.IntN(len(e.atoms))
		word := start >> 6
		w := from[word] >> (start & 63) << (start & 63)
		for w == 0 {
			word = (word + 1) % len(from)
			w = from[word]
		}
		i := word<<6 | bits.TrailingZeros64(w)
		from.Remove(i)
		e.sampled.Add(i)
		e.sample = append(e.sample, int32(i))
	}
	return n
}

// project returns which examples of the sample are in set, given that for its first done.
func (e *examples) project(set, known bitset.Set, done int) bitset.Set {
	known = append(known, make(bitset.Set, bitset.Words(len(e.sample))-len(known))...)
	for at, i := range e.sample[done:] {
		if set.Has(int(i)) {
			known.Add(done + at)
		}
	}
	return known
}

// verdict is the outcome for the examples that agree on the head variables in use.
type verdict struct {
	key     uint64
	plan    uint32
	covered bool
}

const verdictBits = 11

// tester tests bodies on examples. It belongs to one goroutine.
type tester struct {
	*prove.Join
	space *space.Space
	goals []prove.Goal
	// shaky is set when a test is undecided or meets an error. It then counts as
	// covering, or as if the call had failed, so that coverage stays an upper bound.
	shaky bool

	// A body that ignores some head variables is tested once for each binding of the one or two that it uses.
	grouped  bool
	first    int
	second   int
	planned  uint32
	verdicts *[1 << verdictBits]verdict
}

// prepare plans body. If opposite is not negative, that literal is made to fail.
func (t *tester) prepare(body space.Body, opposite int) {
	t.goals = t.space.Goals(body, t.goals[:0])
	if opposite >= 0 {
		t.goals[opposite].Opposite = true
	}
	head := t.space.HeadVars()
	t.Plan(t.goals, uint64(head))
	used := body.Vars() & head
	if t.grouped = used != head && used != 0 && used.Count() <= 2; t.grouped {
		t.first, t.second = used.Lowest(), used.End()-1
		if t.planned++; t.verdicts == nil {
			t.verdicts = new([1 << verdictBits]verdict)
		}
	}
}

// covers reports whether the prepared body may cover example i.
func (t *tester) covers(e *examples, i int) bool {
	if e.args == nil {
		return t.may(t.Holds(e.atoms[i]))
	}
	args := e.args[i*t.space.Head.Arity:][:t.space.Head.Arity]
	var known *verdict
	if t.grouped {
		key := uint64(args[t.first])<<32 | uint64(args[t.second])
		known = &t.verdicts[key*0x9e3779b97f4a7c15>>(64-verdictBits)]
		if known.plan == t.planned && known.key == key {
			return known.covered
		}
		known.plan, known.key = t.planned, key
	}
	//lint:ignore S1001 there are only a few arguments, and copy would cost a call in the innermost loop
	for v, arg := range args {
		t.Registers[v] = arg
	}
	covered := t.may(t.Exists())
	if known != nil {
		known.covered = covered
	}
	return covered
}

func (t *tester) may(outcome prove.Outcome) bool {
	t.shaky = t.shaky || t.Errored || outcome == prove.Undecided
	return outcome != prove.False
}

// coversAny reports whether the prepared body may cover a sampled example that bound, which may be short, allows.
// It tries the latest first, since they are the hardest to keep out.
func (t *tester) coversAny(e *examples, bound bitset.Set) bool {
	for at := len(e.sample) - 1; at >= 0; at-- {
		if (at>>6 >= len(bound) || bound.Has(at)) && t.covers(e, int(e.sample[at])) {
			return true
		}
	}
	return false
}

// narrow takes out of set the sampled examples from..to that the prepared body does not cover.
func (t *tester) narrow(set bitset.Set, e *examples, from, to int) {
	for i := from >> 6; i < bitset.Words(to); i++ {
		for w := set[i] & span(i, from, to); w != 0; w &= w - 1 {
			if !t.covers(e, int(e.sample[i<<6|bits.TrailingZeros64(w)])) {
				set[i] &^= w & -w
			}
		}
	}
	t.Work += int64(to-from) / 4
}

// span returns the bits of word i that stand for from..to.
func span(i, from, to int) uint64 {
	w := ^uint64(0)
	if skip := from - i<<6; skip > 0 {
		w <<= skip
	}
	if over := (i+1)<<6 - to; over > 0 {
		w &= ^uint64(0) >> over
	}
	return w
}
