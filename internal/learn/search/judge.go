package search

import (
	"math"

	"github.com/educe-ilp/educe/internal/learn/fit"
)

// tally is all that a judge needs to know of a program.
type tally struct {
	size          int
	constants     float64 // the bits that it takes to state them
	missed, wrong int     // positives not covered, and negatives covered
}

func (t tally) perfect() bool { return t.missed == 0 && t.wrong == 0 }

// weights are the linear costs that one search minimises. With miss and wrong 0 it seeks an exact fit.
type weights struct{ literal, miss, wrong int64 }

// judge ranks programs.
type judge interface {
	// cost is lower for a better program, and reported is what the user is told of it.
	cost(tally) float64
	reported(tally) float64
	// step is the cost of a literal, and handicap what a program must save to be worth a wider bias.
	step() float64
	handicap() float64
	// showsAny reports whether any program is preferred to none.
	showsAny() bool
}

// chooseJudge returns the judge that the options ask for. To judge by positives
// alone, it takes the other classes as negatives, or else draws random ones.
func (l *learner) chooseJudge() judge {
	if len(l.Neg) == 0 && l.opts.Cost == fit.DescriptionLength {
		l.Neg = l.otherClasses()
	}
	switch {
	case l.opts.Cost == fit.Exact:
		return exactJudge{}
	case l.opts.Cost == fit.Noisy:
		return noisyJudge{}
	case len(l.Neg) > 0 || len(l.unlabelled()) == 0:
		return bitsJudge{errorBits(len(l.Pos), len(l.Neg)), len(l.Pos), len(l.Neg), false}
	}
	l.Neg = l.unlabelled()
	return bitsJudge{generalityBits(len(l.Pos), len(l.Neg)), len(l.Pos), len(l.Neg), true}
}

// exactJudge wants no negative, then the most positives, then the fewest literals.
type exactJudge struct{}

func (exactJudge) cost(t tally) float64 {
	return float64(t.wrong)*(1<<46) + float64(t.missed)*(1<<20) + float64(t.size)
}
func (exactJudge) reported(t tally) float64 { return float64(t.size) }
func (exactJudge) step() float64            { return 0 }
func (exactJudge) handicap() float64        { return 1 << 19 }
func (exactJudge) showsAny() bool           { return false }

// noisyJudge counts literals and errors alike.
type noisyJudge struct{}

func (noisyJudge) cost(t tally) float64       { return float64(t.size + t.missed + t.wrong) }
func (j noisyJudge) reported(t tally) float64 { return j.cost(t) }
func (noisyJudge) step() float64              { return 0 }
func (noisyJudge) handicap() float64          { return 1 }
func (noisyJudge) showsAny() bool             { return false }

const (
	// literalBits is about half of what it takes to name a literal among a hundred
	// or two. Many programs say the same thing, so the full count would underfit.
	literalBits = 4
	// doubtBits is the prior against noise: the cost of getting every example of one sign wrong.
	// It makes one error in three examples dear, and one in a hundred cheap.
	doubtBits = 128
)

// bitsJudge counts the bits that it takes to state a program, and then the examples given the program.
type bitsJudge struct {
	examples             func(missed, wrong int) float64
	positives, negatives int
	// random means that the negatives are random atoms, which only measure how general a program is.
	random bool
}

func (j bitsJudge) cost(t tally) float64 {
	return literalBits*float64(t.size) + t.constants + j.examples(t.missed, t.wrong)
}
func (j bitsJudge) reported(t tally) float64 { return math.Round(100*j.cost(t)) / 100 }
func (bitsJudge) step() float64              { return literalBits }
func (bitsJudge) handicap() float64          { return 1.5 * literalBits }
func (bitsJudge) showsAny() bool             { return true }

// errorBits states how many errors there are, which covered examples are negative, and which others positive.
func errorBits(positives, negatives int) func(missed, wrong int) float64 {
	return func(missed, wrong int) float64 {
		rates := float64(missed)/float64(max(1, positives)) + float64(wrong)/float64(max(1, negatives))
		return doubtBits*rates + math.Log2(float64(1+missed+wrong)) +
			logChoose(positives-missed+wrong, wrong) + logChoose(negatives-wrong+missed, missed)
	}
}

// generalityBits is Muggleton's posterior for positives alone. Each covered
// positive is picked from the atoms that the program covers, and each other from all atoms.
func generalityBits(positives, random int) func(missed, covered int) float64 {
	return func(missed, covered int) float64 {
		return float64(positives-missed)*math.Log2(float64(covered+1)) + float64(missed)*math.Log2(float64(random+1)) +
			doubtBits*float64(missed)/float64(positives) + logChoose(positives, missed)
	}
}

func logChoose(n, k int) float64 {
	lgamma := func(n int) float64 {
		x, _ := math.Lgamma(float64(n + 1))
		return x
	}
	return (lgamma(n) - lgamma(k) - lgamma(n-k)) / math.Ln2
}

// near returns the weights of errors for programs about as good as t, where a literal takes so many bits.
func (j bitsJudge) near(t tally, literal int64) weights {
	slope := func(at, most int, bits func(int) float64) float64 {
		from, to := max(0, at-1-at/4), min(most, at+1+at/4)
		return (bits(to) - bits(from)) / float64(max(1, to-from))
	}
	// Far out on the flat of the curve, the slope would no longer ask for a better program.
	missed, wrong := min(t.missed, j.positives/4), min(t.wrong, j.negatives/4)
	miss := slope(missed, j.positives, func(k int) float64 { return j.examples(k, wrong) })
	cover := slope(wrong, j.negatives, func(k int) float64 { return j.examples(missed, k) })
	if !j.random {
		// The result is used to classify, so a rule that is mostly wrong must not pay merely by being informative.
		cover = max(cover, 0.4*miss)
	}
	return weights{literal * fineness, max(1, int64(miss*fineness)), max(1, int64(cover*fineness))}
}

// fineness is the units of a search's cost in one bit.
const fineness = 8

// under returns weights that charge no program of less than limit bits more than this judge does, if it can find any.
func (j bitsJudge) under(limit float64) (weights, bool) {
	const mostErrors = 64
	miss, cover := j.examples(1, 0), j.examples(0, min(1, j.negatives))
	scale := 1.0
	for missed := 0; missed <= j.positives; missed++ {
		for wrong := 0; wrong <= j.negatives; wrong++ {
			bits := j.examples(missed, wrong)
			if bits >= limit && wrong == 0 {
				missed = j.positives
			}
			if bits >= limit {
				break
			}
			if missed+wrong > mostErrors {
				return weights{}, false
			}
			scale = min(scale, (bits+1e-9)/(miss*float64(missed)+cover*float64(wrong)+1e-9))
		}
	}
	w := weights{literalBits * fineness, int64(scale * miss * fineness), int64(scale * cover * fineness)}
	return w, w.miss > 0 && w.wrong > 0
}

func (w weights) of(t tally) int64 {
	return w.literal*int64(t.size) + w.miss*int64(t.missed) + w.wrong*int64(t.wrong)
}
