package gradient

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
)

// crispWorlds holds worlds as bit matrices, stacked so that one pass over the
// rows covers them all. Goroutines may share it.
//
// Where facts are uncertain each world is there several times, with its facts
// drawn at random, and an atom's level is the number of draws in which it holds.
type crispWorlds struct {
	*space
	words  int     // in a row
	origin []int32 // for each row, the first row of its world
	draws  int
	tables [][]uint64 // by fixed choice
	labels []label    // first counts the rows of the first draw
	total  counts
}

// crispRows bounds the rows of the worlds on which candidates are compared.
const crispRows = 2048

// newCrispWorlds takes as many of the first worlds as crispRows allows.
func (s *space) newCrispWorlds(worlds []*world, rng *rand.Rand) *crispWorlds {
	c := &crispWorlds{space: s}
	rows, taken, uncertain := 0, 0, false
	for ; taken < len(worlds) && rows < crispRows; taken++ {
		w := worlds[taken]
		for _, l := range w.labels {
			l.first += rows
			c.labels = append(c.labels, l)
		}
		rows, c.words = rows+w.size, max(c.words, bitset.Words(w.size))
		uncertain = uncertain || slices.ContainsFunc(w.facts, func(f fact) bool { return !f.certain() })
	}
	draws := 1
	if uncertain {
		draws = min(max(minDraws, 2*crispRows/rows), maxDraws)
	}
	worlds = worlds[:taken]
	c.draws, c.total = draws, totalLabels(worlds...)
	for range s.fixed() {
		c.tables = append(c.tables, make([]uint64, draws*rows*c.words))
	}
	// Each choice meets every stratum of [0,1) once, in an order of its own.
	strata := map[int][]int{}
	for draw := range draws {
		for _, w := range worlds {
			c.add(w, func(f fact) bool {
				if f.certain() {
					return true
				}
				if strata[f.choice] == nil {
					strata[f.choice] = rng.Perm(draws)
				}
				u := (float32(strata[f.choice][draw]) + 0.5) / float32(draws)
				return f.from <= u && u < f.to
			})
		}
	}
	return c
}

func (c *crispWorlds) add(w *world, holds func(fact) bool) {
	origin := len(c.origin)
	set := func(table choice, row, col int) { bitset.Set(c.tables[table][(origin+row)*c.words:]).Add(col) }
	full := bitset.Full(w.size)
	for row := range w.size {
		c.origin = append(c.origin, int32(origin))
		set(same, row, row)
		copy(c.tables[always][(origin+row)*c.words:], full)
	}
	for _, f := range w.facts {
		if holds(f) {
			c.eachCell(f, w.size, set)
		}
	}
}

// evaluator runs programs to their least fixed point. It is for one goroutine.
type evaluator struct {
	*crispWorlds
	relations [][]uint64 // by choice
	joined    []uint64
	work      int64 // so far, in the units of a fit.Budget
}

func (c *crispWorlds) newEvaluator() *evaluator {
	size := len(c.origin) * c.words
	e := &evaluator{crispWorlds: c, joined: make([]uint64, size)}
	e.relations = append(e.relations, c.tables...)
	for range maxLearned {
		e.relations = append(e.relations, make([]uint64, size))
	}
	return e
}

// runWork bounds one run, since a careless recursion fills every cell of a large world.
const runWork = fit.WorkPerSecond / 4

// run computes the relations of p, as far as runWork allows, and returns the target's.
func (e *evaluator) run(p *program, o *outline) []uint64 {
	order := o.order[:o.count]
	for _, pred := range order {
		clear(e.relations[e.learned(pred)])
	}
	// A clause is stale when something that it calls has grown since it last ran.
	var grewAt [maxLearned]int
	var ranAt [maxLearned][maxClauses]int
	stale := func(c choice, since int) bool { return e.callee(c) >= 0 && grewAt[e.callee(c)] >= since }
	for now, busy, end := 1, true, e.work+runWork; busy && e.work < end; {
		busy = false
		for _, pred := range order {
			for i, c := range p[pred] {
				if since := ranAt[pred][i]; c[guard] == never || since > 0 && !stale(c[left], since) && !stale(c[right], since) {
					continue
				}
				now++
				ranAt[pred][i] = now
				if e.apply(e.relations[e.learned(pred)], c) {
					grewAt[pred], busy = now, o.recursive
				}
			}
		}
	}
	return e.relations[e.learned(0)]
}

// apply adds the consequences of c to head, and reports whether any was new.
func (e *evaluator) apply(head []uint64, c clause) bool {
	body := e.joined
	switch {
	case c[left] == same:
		body = e.relations[c[right]]
	case c[right] == same:
		body = e.relations[c[left]]
	default:
		e.join(e.relations[c[left]], e.relations[c[right]])
	}
	var grew uint64
	body = body[:len(head)]
	for i, mask := range e.relations[c[guard]][:len(head)] {
		fresh := body[i] & mask &^ head[i]
		head[i] |= fresh
		grew |= fresh
	}
	e.work += int64(len(head)/4 + 1)
	return grew != 0
}

func (e *evaluator) join(a, b []uint64) {
	steps := len(a)
	if e.words == 1 {
		for row, origin := range e.origin {
			var sum uint64
			for via := a[row]; via != 0; via &= via - 1 {
				sum |= b[int(origin)+bits.TrailingZeros64(via)]
				steps++
			}
			e.joined[row] = sum
		}
	} else {
		clear(e.joined)
		for row, origin := range e.origin {
			sum := bitset.Set(e.joined[row*e.words:][:e.words])
			for via := range bitset.Set(a[row*e.words:][:e.words]).All() {
				sum.Or(sum, b[(int(origin)+via)*e.words:])
				steps += 2 * e.words
			}
		}
	}
	e.work += int64(steps / 3)
}

// tally returns the weight of the labels at each level of the target relation.
func (e *evaluator) tally(target []uint64) tally {
	t := tally{top: e.draws}
	perDraw := len(target) / e.draws
	for i := range e.labels {
		l, level := &e.labels[i], 0
		for at := l.first * e.words; at < len(target); at += perDraw {
			if e.target.Arity == 2 {
				level += int(target[at+l.second>>6] >> (l.second & 63) & 1)
			} else if !bitset.Set(target[at:][:e.words]).Empty() {
				level++
			}
		}
		t.levels[level].pos += l.pos
		t.levels[level].neg += l.neg
	}
	e.work += int64(len(e.labels)*(1+e.draws)/4 + 40)
	return t
}
