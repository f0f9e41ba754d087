package recursive

import "github.com/educe-ilp/educe/internal/prove"

// vet runs r alone on the negatives, once. Where one false positive is too many, it stops at the first.
func (w *walker) vet(r *rule) {
	if r.vetted {
		return
	}
	visited := w.visited
	w.visited, r.vetted = nil, true
	w.load(program{r})
	for _, x := range w.examples {
		if x.positive || x.pred != r.head {
			continue
		}
		outcome := w.prove(x)
		if outcome == prove.True {
			r.wrong += w.FalsePositive
		}
		if r.useless = outcome == prove.Undecided || w.exact && r.wrong > 0; r.useless {
			break
		}
		if w.pause() {
			w.load(program{r})
		}
	}
	w.visited = visited
}

// allowance returns how much a program of that size may pay for errors.
func (w *walker) allowance(size int) int64 {
	if w.own != 0 {
		return w.own - 1 - w.Literal*int64(size)
	}
	most := w.ceiling() - 1 - w.Literal*int64(size)
	if w.errs {
		return most
	}
	return min(most, w.floor)
}

// score runs the program on the examples, and returns what it pays for covered
// negatives, and for missed positives. It stops, and is not ok, once the
// errors that count are more than the program can afford, or a run is endless.
// Unless the program is final, more rules may yet cover its positives.
func (w *walker) score(positives, final bool) (wrong, missed int64, ok bool) {
	allowed := w.allowance(w.size)
	if !final {
		allowed -= w.Miss * int64(w.givenUp)
	}
	w.load(w.program)
	for i, x := range w.examples {
		if x.positive && !positives {
			continue
		}
		if w.hopeless[x.number] {
			x.covered = true
			continue
		}
		outcome := w.prove(x)
		x.covered = outcome == prove.True
		switch {
		case x.positive && !x.covered:
			missed += w.Miss
		case !x.positive && x.covered:
			wrong += w.FalsePositive
		}
		paid := w.floor + wrong
		if final {
			paid += missed
		}
		// A program that covers an example that was given up has been met on another branch.
		if paid > allowed || x.givenUp && x.covered || outcome == prove.Undecided && (final || !x.positive) {
			copy(w.examples[1:], w.examples[:i])
			w.examples[0] = x
			return 0, 0, false
		}
		if w.pause() {
			w.load(w.program)
		}
	}
	return wrong, missed, true
}

// judge scores the program and offers it if it is the best yet. It returns what it pays for covered negatives, and its cost.
func (w *walker) judge(final bool) (wrong, cost int64, ok bool) {
	wrong, missed, ok := w.score(true, final)
	cost = w.floor + wrong + missed + w.Literal*int64(w.size)
	if ok && cost < w.ceiling() {
		w.offer(w.program)
	}
	return wrong, cost, ok
}
