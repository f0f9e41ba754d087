package infer

// A predicate with rules is called with each set of its arguments bound, on
// values from the task. A way of calling it is sound if it raises no
// instantiation error, ends, gives ground answers, and agrees with the others.

import (
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	probeSteps = 20_000
	// probesPerMode is the calls made for each bound argument, and truthsKept the answers that the ways must agree on.
	probesPerMode = 24
	truthsKept    = 48
	// valuesPerSort bounds the values tried of each sort of term, or of each declared type.
	valuesPerSort = 24
	// widestProbed is the greatest arity of which every way is tried. Beyond it at most one argument is left free.
	widestProbed = 5
)

// prober calls the background on values from the task.
type prober struct {
	*Survey
	caller *prove.Caller
	rng    *rand.Rand
	pools  [][]prove.Value // one for each sort
	sorts  []sort
	// elements are the sorts that the task's own lists hold.
	elements []sort
}

// inferDirections gives directions to each body predicate with rules that has
// none. With all set it probes those with directions too, to learn their values.
func (s *Survey) inferDirections(all bool) {
	undirected := func(m task.Mode) bool {
		return s.facts(m.Pred) == nil && !slices.ContainsFunc(m.Args, func(a task.Arg) bool { return a.Direction != task.Undirected })
	}
	probed := func(m task.Mode) bool { return undirected(m) || all && s.facts(m.Pred) == nil }
	if !slices.ContainsFunc(s.Bias.Body, probed) || slices.ContainsFunc(s.Pos, func(v prove.Value) bool { return !s.Background.Ground(v) }) {
		return
	}
	p := s.newProber()
	var body []task.Mode
	var stored logic.Program
	// The first pass finds the values that rules make, such as the elements of lists, for the second to use.
	for _, m := range s.Bias.Body {
		if probed(m) {
			p.truths(m.Pred, probesPerMode/4)
		}
	}
	for _, m := range s.Bias.Body {
		if !probed(m) {
			body = append(body, m)
			continue
		}
		truths := p.truths(m.Pred, probesPerMode)
		for _, truth := range p.familiar(truths) {
			for i, v := range truth {
				s.column(place{m.Pred, i}).add(v)
			}
		}
		if !undirected(m) {
			body = append(body, m)
			continue
		}
		ways := p.soundWays(m.Pred, truths)
		if def := s.Background.Predicate(m.Pred); ways[0] == 0 && def != nil && !def.Dynamic {
			stored.Clauses, body = append(stored.Clauses, p.allAnswers(m.Pred)...), append(body, m)
			continue
		}
		for _, bound := range ways {
			directed := task.Mode{Pred: m.Pred, Args: slices.Clone(m.Args), Place: m.Place}
			for i := range directed.Args {
				if directed.Args[i].Direction = task.Out; bound>>i&1 != 0 {
					directed.Args[i].Direction = task.In
				}
			}
			body = append(body, directed)
		}
	}
	s.Bias.Body = body
	s.store(stored)
}

// store replaces predicates by their answers.
func (s *Survey) store(answers logic.Program) {
	if len(answers.Clauses) == 0 {
		return
	}
	s.Background = s.Background.With(answers)
	maps.DeleteFunc(s.columns, func(at place, _ *column) bool { return s.facts(at.Pred) != nil })
}

func (s *Survey) newProber() *prober {
	p := &prober{Survey: s, caller: prove.NewMemo(s.ctx, s.Background, min(s.maxSteps, probeSteps)).Caller(), rng: rand.New(rand.NewPCG(1, 1))}
	for _, atoms := range [][]prove.Value{s.Pos, s.Neg} {
		for _, atom := range atoms[:min(len(atoms), 4)] {
			_, args := s.Background.Split(atom)
			p.offer(args)
		}
	}
	for _, pred := range s.Background.Preds() {
		if facts := s.facts(pred); facts != nil && facts.Len() > 0 {
			p.offer(facts.Row(0))
			p.offer(facts.Row(facts.Len() / 2))
		}
	}
	for _, v := range slices.Concat(p.pools...) {
		elements, _ := p.elementsOf(v)
		for _, s := range elements {
			if !slices.Contains(p.elements, s) {
				p.elements = append(p.elements, s)
			}
		}
	}
	return p
}

// elementsOf returns the sort of each element of v, if it is a list, and whether it ends as a list should.
func (p *prober) elementsOf(v prove.Value) (elements []sort, proper bool) {
	list := p.listSort()
	for p.sortOf(v) == list && p.Background.Kind(v) == prove.CompoundKind {
		_, args := p.Background.Split(v)
		elements, v = append(elements, p.sortOf(args[0])), args[len(args)-1]
	}
	return elements, elements == nil || p.sortOf(v) == list
}

// strange reports whether v is a list unlike the task's own. Guessed arguments make such lists, as in [[1]|2].
func (p *prober) strange(v prove.Value) bool {
	elements, proper := p.elementsOf(v)
	return !proper || len(p.elements) > 0 && slices.ContainsFunc(elements, func(s sort) bool { return !slices.Contains(p.elements, s) })
}

// familiar returns the truths that have no strange value, or all of them if each has one.
func (p *prober) familiar(truths [][]prove.Value) [][]prove.Value {
	kept := slices.DeleteFunc(slices.Clone(truths), func(truth []prove.Value) bool { return slices.ContainsFunc(truth, p.strange) })
	if len(kept) == 0 {
		return truths
	}
	return kept
}

// offer adds values to the pools, in which a late one may replace an earlier one of the later half.
func (p *prober) offer(values []prove.Value) {
	for _, v := range values {
		i := slices.Index(p.sorts, p.sortOf(v))
		if i < 0 {
			i, p.sorts, p.pools = len(p.sorts), append(p.sorts, p.sortOf(v)), append(p.pools, nil)
		}
		switch pool := p.pools[i]; {
		case !p.Background.Ground(v) || slices.Contains(pool, v) || len(pool) > 1 && p.strange(v):
		case len(pool) < valuesPerSort:
			p.pools[i] = append(pool, v)
		case p.rng.IntN(4) == 0:
			pool[valuesPerSort/2+p.rng.IntN(valuesPerSort/2)] = v
		}
	}
}

// ways lists the sets of bound arguments to try, smallest first.
func ways(arity int) []uint {
	var sets []uint
	for bound := range uint(1) << arity {
		if arity <= widestProbed || bound == 0 || bits.OnesCount(bound) >= arity-1 {
			sets = append(sets, bound)
		}
	}
	slices.SortStableFunc(sets, func(a, b uint) int { return bits.OnesCount(a) - bits.OnesCount(b) })
	return sets
}

// call calls pred with those of args that bound lists.
func (p *prober) call(pred logic.Pred, args []prove.Value, bound uint) (answers [][]prove.Value, sound bool) {
	masked := slices.Clone(args)
	for i := range masked {
		if bound>>i&1 == 0 {
			masked[i] = prove.Unbound
		}
	}
	found := p.caller.Call(p.Background.Atom(string(pred.Name)), masked)
	if found.Partial || found.Open || found.Unready {
		return nil, false
	}
	return slices.Collect(slices.Chunk(found.Cells, max(1, pred.Arity))), true
}

// truths returns some tuples of which pred holds, found by so many calls in each way.
func (p *prober) truths(pred logic.Pred, calls int) (truths [][]prove.Value) {
	args, all := make([]prove.Value, pred.Arity), uint(1)<<pred.Arity-1
	for _, bound := range ways(pred.Arity) {
		kept := 0
		for try := 0; try <= calls*bits.OnesCount(bound) && len(p.pools) > 0 && kept < truthsKept/3; try++ {
			p.guess(args, truths)
			answers, sound := p.call(pred, args, bound)
			if !sound && bound != all {
				break
			}
			for _, answer := range answers[:min(len(answers), 3)] {
				if again, _ := p.call(pred, answer, all); len(again) > 0 && !containsRow(truths, answer) {
					truths, kept = append(truths, answer), kept+1
					p.offer(answer)
				}
			}
		}
	}
	return truths
}

// guess fills args with values of random sorts, or of the sorts of a known truth. Some are repeats.
func (p *prober) guess(args []prove.Value, truths [][]prove.Value) {
	var like []prove.Value
	if len(truths) > 0 && p.rng.IntN(3) > 0 {
		like = truths[p.rng.IntN(len(truths))]
	}
	pool := p.pools[p.rng.IntN(len(p.pools))]
	for i := range args {
		if like != nil {
			pool = p.pools[slices.Index(p.sorts, p.sortOf(like[i]))]
		} else if p.rng.IntN(2) == 0 {
			pool = p.pools[p.rng.IntN(len(p.pools))]
		}
		if i > 0 && p.rng.IntN(8) == 0 {
			args[i] = args[p.rng.IntN(i)]
		} else if len(pool) > 0 {
			args[i] = pool[p.rng.IntN(len(pool))]
		}
	}
}

func containsRow(rows [][]prove.Value, row []prove.Value) bool {
	return slices.ContainsFunc(rows, func(r []prove.Value) bool { return slices.Equal(r, row) })
}

// soundWays returns the least sets of bound arguments with which pred finds each of truths, and nothing false.
func (p *prober) soundWays(pred logic.Pred, truths [][]prove.Value) (least []uint) {
	all := uint(1)<<pred.Arity - 1
	finds := func(truth []prove.Value, bound uint) bool {
		answers, sound := p.call(pred, truth, bound)
		for _, answer := range answers[:min(len(answers), 4)] {
			if again, _ := p.call(pred, answer, all); len(again) == 0 {
				return false
			}
		}
		return sound && containsRow(answers, truth)
	}
	for _, bound := range ways(pred.Arity) {
		if slices.ContainsFunc(least, func(less uint) bool { return less&^bound == 0 }) {
			continue
		}
		if bound == all || len(truths) > 0 && !slices.ContainsFunc(truths, func(truth []prove.Value) bool { return !finds(truth, bound) }) {
			least = append(least, bound)
		}
	}
	return least
}

// allAnswers returns pred, which can be called with nothing bound, as facts.
func (p *prober) allAnswers(pred logic.Pred) (facts []logic.Clause) {
	db, seen := p.Background, map[prove.Value]bool{}
	answers, _ := p.call(pred, make([]prove.Value, pred.Arity), 0)
	for _, answer := range answers {
		if atom := db.Compound(db.Atom(string(pred.Name)), answer...); !seen[atom] {
			seen[atom], facts = true, append(facts, logic.Clause{Head: db.Term(atom)})
		}
	}
	return facts
}
