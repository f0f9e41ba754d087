package gradient

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/kernel"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/parallel"
)

// The search is a series of independent rounds. Each runs eight descents,
// hardens them, and polishes the results. Rounds are judged in order, so the
// outcome does not depend on how many run at once.

const (
	// A descent takes steps steps, and is hardened and scored after every checkEvery.
	steps, checkEvery = 80, 20
	// After an exact fit the search goes on for exactPatience rounds with no gain, unless no clause could be smaller.
	exactPatience, smallest = 3, 2
	// A program that errs on uncertain facts, or both ways, has met noise, and gets noisyPatience work with no gain.
	noisyPatience = 3 * fit.WorkPerSecond / 2
)

type search struct {
	*space
	pricing
	settings Settings
	opts     fit.Options
	// Descent runs on patches, the polish on rough, and rounds are compared on crisp.
	// All three hold the same worlds if those are small.
	patches      []*world
	rough, crisp *crispWorlds
	// admits reports whether a program keeps to the bias.
	admits func(*program) bool
	// tested counts the crisp programs scored, and steps those of all the restarts.
	tested, steps int64
}

func (l *learner) newSearch(worlds []*world, settings Settings) *search {
	rng := rand.New(rand.NewPCG(l.opts.Seed, 0))
	s := &search{space: l.space, settings: settings, opts: l.opts}
	s.admits = func(p *program) bool { return l.admits(l.rulesOf(p)) }
	cut := func(largest, size, times int) (pieces []*world, changed bool) {
		for _, w := range worlds {
			if w.size <= largest {
				pieces = append(pieces, w)
			} else {
				pieces, changed = append(pieces, w.patches(size, times, s.givens, rng)...), true
			}
		}
		return pieces, changed
	}
	s.patches, _ = cut(patchSize+patchSize/4, patchSize, 4)
	s.crisp = s.newCrispWorlds(worlds, rng)
	s.rough, s.pricing = s.crisp, s.newPricing(l.opts.Cost, s.crisp.total)
	if pieces, changed := cut(2*roughSize, roughSize, 2); changed {
		s.rough = s.newCrispWorlds(pieces, rng)
	}
	return s
}

// outcome is what one round found.
type outcome struct {
	best         candidate
	tested, work int64
}

// run returns the best program of each round, the best first, and the empty
// program. It calls improved with each that beats all before it.
func (s *search) run(improved func(candidate)) []candidate {
	finalists := []candidate{s.newPolisher(s.crisp, nil).try(program{})}
	var idleRounds, idleWork int64
	results := make([]outcome, s.opts.Threads)
	for first := 0; ; first += len(results) {
		parallel.For(len(results), len(results), func(_, i int) { results[i] = s.round(first + i) })
		for _, r := range results {
			s.opts.Budget.Charge(r.work)
			s.tested, s.steps = s.tested+r.tested, s.steps+steps*kernel.Width
			idleRounds, idleWork = idleRounds+1, idleWork+r.work
			rank := slices.IndexFunc(finalists, func(c candidate) bool { return s.better(&r.best, &c) })
			if rank >= 0 {
				finalists = slices.Insert(finalists, rank, r.best)
			}
			if rank == 0 {
				idleRounds, idleWork = 0, 0
				improved(r.best)
			}
			best := finalists[0]
			noisy := s.crisp.draws > 1 || best.fn > 0 && best.fp > 0
			if s.opts.Budget.Spent() || best.exact() && (best.size <= smallest || idleRounds >= exactPatience) || noisy && idleWork >= noisyPatience {
				return finalists
			}
		}
	}
}

func (s *search) newPolisher(worlds *crispWorlds, rng *rand.Rand) *polisher {
	return &polisher{evaluator: worlds.newEvaluator(), pricing: s.newPricing(s.opts.Cost, worlds.total), admits: s.admits, rng: rng}
}

// shapeOf returns the size of the soft programs in a round. Small ones are quick, and large ones reach further.
func (s *search) shapeOf(round int) shape {
	shapes := [...]shape{{2, 2}, {4, 2}, {3, 2}, {1, 3}, {4, 2}, {2, 4}, {4, 2}, {5, 2}}
	sh := shapes[round%len(shapes)]
	if sh.preds > s.helpers+1 {
		sh.preds, sh.clauses = s.helpers+1, 2+round%(maxClauses-1)
	}
	return sh
}

func (s *search) round(number int) outcome {
	rng := rand.New(rand.NewPCG(s.opts.Seed, uint64(number)+1))
	p := s.newPolisher(s.rough, rng)
	starts, work := s.descend(newDescent(s.space, s.shapeOf(number), rng), p)
	polishWork := min(max(work/2, 10*p.work), fit.WorkPerSecond/2)
	if s.settings.NoDescent {
		work = 0
	}
	best := p.try(program{})
	for i, start := range starts {
		if s.better(&start, &best) && s.admits(&start.program) {
			best = start
		}
		if !s.settings.NoPolish {
			// Each start gets half the work of the one before.
			best = p.anneal(s.opts.Budget.Context(), best, start, polishWork>>(i+1))
		}
	}
	if s.rough != s.crisp {
		whole := s.newPolisher(s.crisp, nil)
		best = whole.try(best.program)
		work += whole.work
	}
	return outcome{best, p.tested, work + p.work}
}

// descend trains d, and returns the best hardened program of each lane, the best first, and the work that takes.
func (s *search) descend(d *descent, p *polisher) (starts []candidate, work int64) {
	all := totalLabels(s.patches...)
	d.posWeight, d.negWeight = 1/max(all.pos, 1), 1/max(all.neg, 1)
	starts = make([]candidate, kernel.Width)
	for step := 1; step <= steps; step++ {
		w := s.patches[p.rng.IntN(len(s.patches))]
		if work += d.work(w); !s.settings.NoDescent && !s.opts.Budget.Stopped() {
			d.step(w)
		}
		for lane := range starts {
			if step%checkEvery != 0 || step > checkEvery && s.opts.Budget.Stopped() {
				break
			}
			if prog := d.hardened(lane); step == checkEvery || prog != starts[lane].program {
				if c := p.try(prog); step == checkEvery || c.bits < starts[lane].bits {
					starts[lane] = c
				}
			}
		}
	}
	slices.SortStableFunc(starts, func(a, b candidate) int { return cmp.Compare(a.bits, b.bits) })
	return starts, work
}
