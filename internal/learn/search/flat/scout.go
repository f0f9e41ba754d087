package flat

// Growing parts in order finds a long rule only after all its sub-rules. A dive
// goes ahead of that order: at each length it gives the few most telling parts
// all their children, as a beam search would. It only finds good rules sooner.
// Its children are not grown until their parents have been.

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
)

type ranked struct {
	*part
	score float64
}

func byScore(a, b ranked) int { return cmp.Compare(b.score, a.score) }

// dive scouts so many parts of each length. A part tells more if it covers many of the focus, and few negatives.
func (l *lattice) dive(g *goal, focus bitset.Set, width int, halt func() bool) {
	total := float64(max(1, focus.Count()))
	best, bestAt := math.Inf(-1), 0
	for depth := 0; depth < min(len(l.levels), bestAt+3) && !halt(); depth++ {
		var beam []ranked
		least := math.Inf(-1)
		trim := func() {
			slices.SortStableFunc(beam, byScore)
			// Parts that score the same mostly cover the same, and one of them is enough.
			beam = slices.CompactFunc(beam, func(a, b ranked) bool { return a.score == b.score && a.vars == b.vars })
			if len(beam) >= width {
				beam, least = beam[:width], beam[width-1].score
			}
		}
		for _, p := range l.levels[depth] {
			wrong, ok := l.scoutable(p, g)
			if !ok {
				continue
			}
			pos, neg := float64(focus.CountAnd(p.pos))/total, (float64(wrong)+0.5)/float64(len(l.neg.sample)+1)
			if score := pos*math.Log2(2.2*pos/(pos+neg)) - 1e-6*float64(p.vars.Count()); pos > 0 && score > least && (!l.finished(p) || g.worthExcluding(wrong, 1)) {
				if beam = append(beam, ranked{p, score}); len(beam) > 4*width {
					trim()
				}
			}
		}
		trim()
		l.scoutAll(beam, g)
		if len(beam) > 0 && beam[0].score > best {
			best, bestAt = beam[0].score, depth
		}
	}
}

// sweep scouts, at each length, the parts with the fewest negatives that between them
// cover the focus. It finds the narrow rules for the last positives, which a dive passes over.
func (l *lattice) sweep(g *goal, focus bitset.Set, width int, halt func() bool) {
	w := l.workers[0]
	for depth := 0; depth < len(l.levels) && !halt(); depth++ {
		var beam []ranked
		for _, p := range l.levels[depth] {
			if wrong, ok := l.scoutable(p, g); ok && wrong > 0 {
				if right := focus.CountAnd(p.pos); right > 0 {
					beam = append(beam, ranked{p, float64(right) / float64(wrong+right+2)})
				}
			}
		}
		slices.SortStableFunc(beam, byScore)
		w.Work += int64(len(beam) * (8 + len(focus)/4))
		left, kept := slices.Clone(focus), 0
		for _, r := range beam {
			if kept < width && 2*left.CountAnd(r.pos) > focus.CountAnd(r.pos) {
				left.AndNot(left, r.pos[:len(left)])
				beam[kept] = r
				kept++
			}
		}
		l.scoutAll(beam[:kept], g)
	}
}

// scoutable reports whether p has not been scouted and is worth it, and how many sampled negatives it covers.
func (l *lattice) scoutable(p *part, g *goal) (wrong int, ok bool) {
	w := l.workers[0]
	if w.Work++; p.scouted || p.needlessOn > 0 || !l.current(p, g, l.size(p)+1) {
		return 0, false
	}
	w.negBound = exact(w.negBound[:0], p.neg, l.neg)
	wrong = w.negBound.Count()
	idle := p.vars == p.parent.vars && p.parent.negDone == p.negDone && wrong == exact(w.negBound[:0], p.parent.neg, l.neg).Count()
	return wrong, !idle
}

func (l *lattice) scoutAll(beam []ranked, g *goal) {
	children := make([][]*part, len(beam))
	l.each(len(beam), 2, func(w *worker, i int) { children[i] = l.scout(w, beam[i].part, g) })
	l.insert(children, true)
}

// scout makes each child of p that the lattice lacks, whatever its other parents.
func (l *lattice) scout(w *worker, p *part, g *goal) (children []*part) {
	p.scouted = true
	w.witnesses, w.parents = w.witnesses[:0], append(w.parents[:0], p)
	for s := range l.extend(w, p, nil, p.owed) {
		if child := l.child(w, s, children, g); child != nil && l.byHash[child.hash] == nil {
			children = append(children, child)
		}
	}
	return children
}
