package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/search/flat"
	"github.com/educe-ilp/educe/internal/learn/search/recursive"
	"github.com/educe-ilp/educe/internal/prove"
)

// attempt searches one stage under one linear cost, for flat programs or for those with calls.
type attempt struct {
	stage *stage
	weights
	flats  []*flat.Search // one for each target
	calls  *recursive.Search
	stride int // calls sees one negative in so many
	state  flat.State
	// found is the best that it has found under its own weights.
	found tally
	// beaten is the cost under which it has proved that there is no program.
	beaten int64
}

func (a *attempt) exact() bool { return a.wrong == 0 }

// defaultMemory is what one flat search may keep, unless the user allows more.
const defaultMemory = 240 << 20

// open starts the attempts of a stage.
func (l *learner) open(s *stage) {
	s.opened, s.spaces = true, s.build()
	var costs []weights
	switch j := l.judge.(type) {
	case exactJudge:
		costs = []weights{{literal: 1}}
	case noisyJudge:
		costs = []weights{{1, 1, 1}}
	case bitsJudge:
		costs = []weights{{literal: 1}}
		if len(l.Neg) > 0 && s.after == nil {
			costs = append(costs, j.near(l.anchor(nil), s.literalBits()))
		}
	}
	for _, w := range costs {
		if s.flat {
			l.attempts = append(l.attempts, l.newFlat(s, w, len(costs)))
		}
		if s.recursion || s.invention {
			stride := 1
			if j, _ := l.judge.(bitsJudge); j.random && w.wrong > 0 {
				stride += len(l.Neg) / randomForCalls
			}
			l.attempts = append(l.attempts, l.newCalls(s, w, stride))
		}
	}
}

// literalBits returns what a literal of the stage costs, its constants included, on average.
func (s *stage) literalBits() int64 {
	sum, n := 0.0, 1.0
	for _, symbol := range s.spaces[0].Symbols {
		sum, n = sum+symbol.Bits, n+1
	}
	return literalBits + int64(sum/n/2+0.5)
}

func (l *learner) newFlat(s *stage, w weights, sharing int) *attempt {
	a := &attempt{stage: s, weights: w, found: tally{missed: len(l.Pos)}}
	memory := cmp.Or(l.opts.Memory/2, defaultMemory) / int64(len(s.spaces)*sharing*min(2, len(l.stages)))
	for _, sp := range s.spaces {
		a.flats = append(a.flats, flat.New(flat.Problem{
			Space: sp, Memo: l.memo, Pos: l.Examples(l.Pos, sp.Head), Neg: l.Examples(l.Neg, sp.Head),
			Literal: w.literal, Miss: w.miss, FalsePositive: w.wrong,
			Threads: l.opts.Threads, Seed: l.opts.Seed, Memory: memory,
			Improved: func(flat.Found) { l.gather(a) },
		}))
	}
	return a
}

// gather offers the best rules that a has for each target.
func (l *learner) gather(a *attempt) {
	var rules []rule
	missed, wrong := 0, 0
	for i, f := range a.flats {
		best := f.Best()
		missed, wrong = missed+best.Missed, wrong+best.FalsePositives
		for _, body := range best.Bodies {
			rules = append(rules, rule{a.stage.spaces[i], body})
		}
	}
	c := flatCandidate(rules, missed, wrong, a)
	a.found = c.tally
	l.offer(c)
}

// randomForCalls is about how many random atoms measure the generality of a program with calls, which is dear to run.
const randomForCalls = 250

// newCalls returns an attempt that sees one negative in each stride.
func (l *learner) newCalls(s *stage, w weights, stride int) *attempt {
	a := &attempt{stage: s, weights: w, found: tally{missed: len(l.Pos)}, stride: stride}
	var neg []prove.Value
	for some := range slices.Chunk(l.Neg, stride) {
		neg = append(neg, some[len(neg)%len(some)])
	}
	clauses := l.Bias.MaxClauses
	if clauses == 0 && s.invention && !l.opts.Strict {
		clauses = inventingClauses
	}
	a.calls = recursive.New(recursive.Problem{
		Spaces: s.spaces, Memo: l.memo, Pos: l.Pos, Neg: neg, MaxSteps: l.opts.MaxSteps,
		Recursion: s.recursion, Invention: s.invention, MaxClauses: clauses, Strict: l.opts.Strict,
		Literal: w.literal, Miss: w.miss, FalsePositive: w.wrong * int64(stride),
		Memory: cmp.Or(l.opts.Memory/2, defaultMemory) / int64(min(2, len(l.stages))),
		Improved: func(f recursive.Found) {
			a.found = tally{size: f.Size, missed: f.Missed, wrong: f.FalsePositives}
			if stride > 1 {
				a.found.wrong = l.covered(f.Program, l.Neg).Count()
			}
			l.offer(candidate{tally: a.found, program: f.Program, from: a})
		},
	})
	return a
}

// rival returns the program that a has to beat, or one that would be just as good.
func (l *learner) rival(a *attempt) tally {
	best := l.best.tally
	j, inBits := l.judge.(bitsJudge)
	switch {
	case !inBits || !a.exact():
		return best
	case l.best.from == nil:
		return tally{missed: len(l.Pos)}
	}
	limit := l.rank(l.best) - j.examples(0, 0)
	if a.stage != l.stages[0] {
		limit -= j.handicap()
	}
	return tally{size: max(1, int(math.Ceil(limit/literalBits-1e-9)))}
}

// run gives a its turn.
func (l *learner) run(a *attempt, work int64) {
	budget, rival := l.opts.Budget.Share(work), l.rival(a)
	if a.calls != nil {
		if a.calls.Run(budget, recursive.Bound{Missed: rival.missed, FalsePositives: (rival.wrong + a.stride - 1) / a.stride, Size: rival.size}) {
			a.state = flat.Proved
		} else if a.calls.Stuck() {
			a.state = flat.Exhausted
		}
		return
	}
	a.state = flat.Proved
	for i, f := range a.flats {
		if len(a.flats) == 1 && l.best.from != a && rival.perfect() {
			f.Rival(a.of(rival))
		}
		switch state := f.Run(budget.Share(budget.Left() / int64(len(a.flats)-i))); {
		case state == flat.Searching:
			a.state = state
		case state == flat.Exhausted && a.state == flat.Proved:
			a.state = state
		}
	}
}

// reweigh changes the weights of a flat attempt.
func (a *attempt) reweigh(w weights) {
	a.weights, a.state = w, flat.Searching
	for _, f := range a.flats {
		f.Reweigh(w.literal, w.miss, w.wrong)
	}
}

func (a *attempt) tested() (n int64) {
	for _, f := range a.flats {
		n += f.Tested()
	}
	if a.calls != nil {
		n += a.calls.Tested()
	}
	return n
}

func (a *attempt) close() {
	if a.calls != nil {
		a.calls.Close()
	}
}
