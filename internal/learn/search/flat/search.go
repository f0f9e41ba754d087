// Package flat finds the cheapest program without recursion or invention.
//
// It is column generation for set cover. The dual of the cover over the rules
// found so far gives each positive a price, and only a rule that covers more in
// prices than it costs can improve the program. Parts of bodies are grown a
// literal at a time while they could be in such a rule; the rest sleep until the
// prices move. With no part awake and no such rule left, the program is optimal.
//
// All this runs on a sample of the examples. A rule is checked on all of them
// before it is kept, and the examples that show the sample wrong join it, so the
// time hardly grows with their number. The optimum on a sample bounds the true one.
package flat

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/cover"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
)

// Problem is what to search, and for what.
type Problem struct {
	Space    *space.Space
	Memo     *prove.Memo
	Pos, Neg []prove.Value
	// Literal, Miss and FalsePositive are the costs of a literal, a positive left
	// uncovered and a negative covered. If the last two are 0, a program may cover no
	// negative, and must cover as many positives as can be before it is small.
	Literal, Miss, FalsePositive int64

	Threads int
	Seed    uint64
	// Memory is the most bytes that the search keeps. With that many it stops growing parts.
	Memory int64
	// Improved, if not nil, is told of each better program.
	Improved func(Found)
}

// Found is a program, and how it does on all examples.
type Found struct {
	Bodies                       []space.Body // each in the order in which it runs
	Size, Missed, FalsePositives int
}

// State says how far a search has got.
type State uint8

const (
	// Searching means that more work may find a better program.
	Searching State = iota
	// Proved means that no program of the space is better than the best.
	Proved
	// Exhausted means that the search can do no more, for want of memory or
	// because the background left some proofs undecided.
	Exhausted
)

// Search is a search that can be run a share of work at a time. Its course does not depend on the number of threads.
type Search struct {
	Problem
	*lattice
	state   State
	copies  map[prove.Value]int // how often each positive is listed, if Pos leaves out repeats
	doubted bool                // some rule did worse in Prolog than its parts promised

	pool  []*rule
	tried map[uint64]bool // the keys of the proposals checked
	// smallest has the least size checked for each coverage of the samples, less rules that were refuted.
	smallest map[uint64]int
	// best is the best choice from the pool on all examples, and sampleBest on the sample.
	best, sampleBest []int
	bestCost         int64
	// stale means that the pool or the sample of positives has changed since goal was set.
	stale bool
	goal  *goal

	budget *fit.Budget
	work   int64 // in all runs so far
	// growing and improving are the work spent on each, which is kept in balance.
	growing, improving int64
	diving             int64
	batches, dives     int
	improvedAt         int64 // the work done when best last changed
	nextDraw           int64 // the work of growing at which to sample more of the positives that are missed
}

// The first samples: enough for a word of bits where negatives refute a rule
// outright, and enough to estimate error rates where they do not.
const (
	firstPositives = 32
	firstNegatives = 48
	firstNoisy     = 3000
)

// New returns a search that has not started.
func New(p Problem) *Search {
	if p.FalsePositive == 0 {
		// An exact fit covers all that can be covered, however often each is listed.
		listed := p.Pos
		p.Pos, p.Neg = distinct(p.Space.DB, p.Pos), distinct(p.Space.DB, p.Neg)
		s := newSearch(p, firstPositives, firstNegatives)
		if len(p.Pos) < len(listed) {
			s.copies = map[prove.Value]int{}
			for _, atom := range listed {
				s.copies[atom]++
			}
		}
		return s
	}
	return newSearch(p, firstNoisy, firstNoisy)
}

func newSearch(p Problem, positives, negatives int) *Search {
	s := &Search{Problem: p, tried: map[uint64]bool{}, smallest: map[uint64]int{}, stale: true, bestCost: math.MaxInt64, nextDraw: 2 * minRound}
	rng := rand.New(rand.NewPCG(p.Seed, 0))
	l := &lattice{grammar: newGrammar(p.Space), root: &part{}, byHash: map[uint64]*part{}}
	s.lattice = l
	l.pos, l.neg = newExamples(p.Space, p.Pos, rng), newExamples(p.Space, p.Neg, rng)
	l.pos.draw(bitset.Full(len(p.Pos)), positives)
	l.neg.draw(bitset.Full(len(p.Neg)), negatives)
	for range p.Threads {
		l.workers = append(l.workers, &worker{tester: tester{Join: p.Memo.NewJoin(), space: p.Space}, refiner: space.Refiner{Space: p.Space}})
	}
	var possible bool
	if l.required, possible = l.grammar.required(); !possible || p.Space.Head.Arity > p.Space.MaxVars {
		l.usable, l.root.lacks = nil, 1
	}
	l.root.vars, l.root.refused = l.required.Vars(), l.careful && !l.Constraints.Other.Allows(l.rules(l.required))
	l.byHash[l.root.body.Hash()] = l.root
	return s
}

func (s *Search) exact() bool { return s.FalsePositive == 0 }

// Tested returns the number of parts and rules tested.
func (s *Search) Tested() int64 { return int64(len(s.byHash) - 1 + len(s.tried)) }

// Errors returns the errors met in the background.
func (s *Search) Errors() (errors []diag.Message) {
	for _, w := range s.workers {
		errors = append(errors, w.Errors()...)
	}
	return errors
}

// Rival tells the search of a program found elsewhere that has this cost and, if
// no negative may be covered, covers every positive. It then looks only for cheaper ones.
func (s *Search) Rival(cost int64) {
	if cost >= s.bestCost {
		return
	}
	standIn := &rule{size: int((cost + s.Literal - 1) / s.Literal), pos: bitset.Full(len(s.Pos))}
	if !s.exact() {
		standIn.neg = bitset.New(len(s.Neg))
	}
	s.add(standIn)
}

// Reweigh changes the costs of a search in which errors have one. What it knows of parts and rules stays.
func (s *Search) Reweigh(literal, miss, falsePositive int64) {
	s.Literal, s.Miss, s.FalsePositive = literal, miss, falsePositive
	for _, r := range s.pool {
		if r.body == nil {
			clear(r.pos) // a rival's cost no longer holds
			clear(r.samplePos)
		}
	}
	s.best = slices.DeleteFunc(s.best, func(r int) bool { return s.pool[r].body == nil })
	s.bestCost, s.state, s.stale = s.problem(false).Cost(s.best), Searching, true
	clear(s.tried)
	clear(s.smallest)
	for _, level := range s.levels {
		for _, p := range level {
			p.needlessOn = 0
		}
	}
}

// Run searches until the budget is spent or there is no more to do.
func (s *Search) Run(budget *fit.Budget) State {
	s.budget, s.stopped = budget, budget.Stopped
	for s.state == Searching && !budget.Spent() {
		s.step()
	}
	if s.stale {
		s.choose()
	}
	return s.state
}

// step looks for better rules among the parts, or else for more parts.
func (s *Search) step() {
	start := s.work
	if s.stale {
		s.choose()
	}
	s.survey(s.goal)
	awake := s.awake(s.goal)
	if s.full() {
		awake = nil
	}
	s.settle()
	improved := false
	if len(awake) == 0 || s.improving <= s.growing+minRound {
		improved = s.improve()
		s.settle()
		s.improving += s.work - start
	}
	switch start = s.work; {
	case improved || s.stopped():
	case len(awake) > 0 && s.wantsDive():
		s.dives++
		halt := func() bool { s.settle(); return s.budget.Spent() || s.full() }
		if s.dives%2 == 0 && s.missesMany() {
			s.sweep(s.goal, s.goal.dear, 16*s.dives, halt)
		} else {
			s.dive(s.goal, s.focus(), 2+s.dives, halt)
		}
		s.settle()
		s.diving += s.work - start
	case len(awake) > 0:
		s.grow(s.pick(awake, s.goal), s.goal)
		s.settle()
		s.growing += s.work - start
	default:
		s.conclude()
		s.settle()
	}
	if s.growing > s.nextDraw && s.exact() {
		s.nextDraw = 2 * s.growing
		s.drawMissed(s.best, len(s.pos.sample))
	}
}

// missesMany reports whether so many sampled positives are uncovered that no few rules are likely to cover them.
func (s *Search) missesMany() bool { return s.exact() && s.goal.dear.Count() > 128 }

// minRound is work too small to be worth balancing.
const minRound = 200_000

// wantsDive reports whether dives have had less than their share of the work, which shrinks while they find nothing.
func (s *Search) wantsDive() bool {
	if s.missesMany() {
		return s.growing > minRound && s.diving < min(s.growing, s.growing/8+s.improvedAt)
	}
	if s.bestCost >= cover.Forbidden || !s.exact() {
		return s.growing > minRound && s.diving < min(s.growing/2, s.growing/8+s.improvedAt)
	}
	return s.growing > 4*minRound && s.diving < min(s.growing/2, s.growing/16+s.improvedAt)
}

// focus returns the sampled positives that a dive should cover: those that the
// best program misses, with in turn one of its rules taken out, or else all.
func (s *Search) focus() bitset.Set {
	focus := bitset.Full(len(s.pos.sample))
	if s.exact() && s.goal.dear.Empty() && s.dives%2 == 0 {
		return focus
	}
	for i, r := range s.best {
		if s.pool[r].body != nil && (i != s.dives/2%len(s.best) || s.dives%2 == 0 || s.exact() && !s.goal.dear.Empty()) {
			focus.AndNot(focus, s.pool[r].samplePos)
		}
	}
	return focus
}

func (s *Search) full() bool { return s.bytes > s.Memory }

// settle charges the work that the workers have done, and counts their memory.
func (s *Search) settle() {
	for _, w := range s.workers {
		s.budget.Charge(w.Work)
		s.work, s.bytes = s.work+w.Work, s.bytes+w.bytes
		w.Work, w.bytes = 0, 0
	}
}

// share runs do on a budget of at most limit, and counts its work.
func (s *Search) share(limit int64, do func(*fit.Budget)) {
	budget := s.budget.Share(limit)
	do(budget)
	s.work += budget.Used()
}

// pick returns the most promising of the awake parts: enough to enlarge the lattice by about half.
func (s *Search) pick(awake []*part, g *goal) []*part {
	n := max(8, int(s.grown)/2)
	if s.grown > 0 {
		perPart := max(1, s.growing/int64(s.grown))
		bytesPerPart := max(1, s.bytes/int64(s.grown))
		n = int(max(2, min(int64(n), s.budget.Left()/perPart+1, (s.Memory-s.bytes)/bytesPerPart/2+1)))
	}
	if len(awake) <= n {
		return awake
	}
	// Batches lean in turn towards parts that cover much, and towards those that are nearly rules.
	s.batches++
	perPrice, perNegatives, unfinished := 1.0, 0.5, 0.0
	if s.batches%2 == 0 {
		perPrice, perNegatives, unfinished = 0.25, 0.5, 2
	}
	w, order, dear := s.workers[0], make([]ranked, len(awake)), g.dear.Count()
	for i, p := range awake {
		w.negBound = exact(w.negBound[:0], p.neg, s.neg)
		wrong := float64(w.negBound.Count()+1) / float64(len(s.neg.sample)+1)
		rank := float64(len(p.body)+int(p.lacks)) - perPrice*math.Log2(g.share(p.pos, p.price, dear)+1e-3) + perNegatives*math.Log2(wrong)
		if s.missing(p) != 0 {
			rank += unfinished
		}
		order[i] = ranked{p, -rank}
	}
	slices.SortStableFunc(order, byScore)
	w.Work += int64(len(order) * (10 + len(g.dear)/4))
	for i := range n {
		awake[i] = order[i].part
	}
	return awake[:n]
}
