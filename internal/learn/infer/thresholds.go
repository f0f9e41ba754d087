package infer

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/round"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// The search is given so many evenly spread cuts of a type, and so many where the label changes.
	evenCuts, labelCuts = 10, 8
	thresholdBits       = 3
)

// ordered returns the values of d, rising if they are numbers.
func (s *Survey) ordered(d *domain) []prove.Value {
	if d.numeric || d.gaps {
		slices.SortStableFunc(d.values, func(a, b prove.Value) int { return cmp.Compare(s.number(a), s.number(b)) })
	}
	return d.values
}

func (s *Survey) number(v prove.Value) float64 {
	x, _ := s.Background.Number(v)
	return x
}

// Cuts returns, rising, a short number between each two neighbouring values of a type, if they are quantities.
func (s *Survey) Cuts(label string) []float64 {
	d := s.domain(label)
	if d.cuts == nil && (d.numeric || d.gaps) && !d.names && len(d.values) >= 3 {
		for _, v := range s.ordered(d) {
			if x, ok := s.Background.Number(v); ok && !math.IsInf(x, 0) && !math.IsNaN(x) {
				d.numbers = append(d.numbers, x)
			}
		}
		d.numbers = slices.Compact(d.numbers)
		for i := 1; i < len(d.numbers); i++ {
			d.cuts = append(d.cuts, s.Roundest(label, i-1, i-1))
		}
	}
	return d.cuts
}

// Roundest returns a short number that parts the values of a type as one of its cuts first to last does.
// It is near the middle of them, since new values may lie anywhere between.
func (s *Survey) Roundest(label string, first, last int) float64 {
	d := s.domain(label)
	lo, hi := d.numbers[first], d.numbers[last+1]
	margin := hi/4 - lo/4
	if !d.floats {
		margin = math.Floor(margin)
	}
	return round.Between(lo+margin, hi-margin)
}

// Threshold returns the pattern of X < cut or X >= cut, for X of a type.
func (s *Survey) Threshold(label string, comparison logic.Atom, cut float64) prove.Pattern {
	bound := s.Background.Float(cut)
	if cut == math.Trunc(cut) && math.Abs(cut) < 1e15 {
		bound = s.Background.Int(int64(cut))
	}
	return prove.Pattern{Name: comparison, Slots: []prove.Slot{{Param: 1}, {Constant: bound}}, Guarded: s.domain(label).gaps}
}

// AddThresholds adds to sp comparisons of each quantity with a few cuts, and with others on its scale.
func (s *Survey) AddThresholds(sp *space.Space) {
	for _, label := range s.labels() {
		cuts := s.Cuts(label)
		if len(cuts) == 0 || s.compared(label) {
			continue
		}
		chosen := s.labelChanges(label, cuts, sp.Head)
		for n := range evenCuts {
			chosen = append(chosen, cuts[(2*n+1)*len(cuts)/(2*evenCuts)])
		}
		slices.Sort(chosen)
		for _, cut := range slices.Compact(chosen) {
			for _, comparison := range []logic.Atom{"<", ">="} {
				if symbol := sp.Add(s.Threshold(label, comparison, cut), typedMode(label, "")); symbol != nil {
					symbol.Bits = thresholdBits
				}
			}
		}
		for _, other := range s.labels() {
			if other != label && !s.comparable(label, other) {
				continue
			}
			less := prove.Plain(logic.Pred{Name: "<", Arity: 2})
			less.Guarded = s.domain(label).gaps || s.domain(other).gaps
			if symbol := sp.Add(less, typedMode(label, other)); symbol != nil {
				symbol.Bits = 1
			}
		}
	}
}

// comparable reports whether two types are measures on a like scale, as two dates or two prices are.
func (s *Survey) comparable(a, b string) bool {
	const fewestCuts = 5
	x, y := s.Cuts(a), s.Cuts(b)
	if min(len(x), len(y)) < fewestCuts {
		return false
	}
	both := min(x[len(x)-1], y[len(y)-1]) - max(x[0], y[0])
	either := max(x[len(x)-1], y[len(y)-1]) - min(x[0], y[0])
	return 3*both > either
}

// compared reports whether the bias has its own way to compare this type with constants.
func (s *Survey) compared(label string) bool {
	return slices.ContainsFunc(s.Bias.Body, func(m task.Mode) bool {
		return m.Arity == 2 && m.Name != "=" && m.Args[0].Type == label && m.Args[1].Constant == task.MustBeConstant && s.facts(m.Pred) == nil
	})
}

// labelChanges returns the cuts that best part the positives from the negatives,
// judged by the numbers that are in an example or in a fact about it.
func (s *Survey) labelChanges(label string, cuts []float64, head logic.Pred) (chosen []float64) {
	counts := make([][2]float64, len(cuts)+1) // of each sign, between two cuts
	for sign, atoms := range [][]prove.Value{s.Pos, s.Neg} {
		atoms = s.Examples(atoms, head)
		for step, i := 1+len(atoms)/2000, 0; i < len(atoms); i += step {
			s.numbersOf(atoms[i], label, func(v prove.Value) {
				if s.sortOf(v) != number {
					return
				}
				at, on := slices.BinarySearch(cuts, s.number(v))
				if on {
					at++
				}
				counts[at][sign]++
			})
		}
	}
	// The ends of the positives matter to a conjunction even where they gain little by themselves.
	first := slices.IndexFunc(counts, func(c [2]float64) bool { return c[0] > 0 })
	last := len(counts) - 1
	for last > 0 && counts[last][0] == 0 {
		last--
	}
	if first > 0 {
		chosen = append(chosen, cuts[first-1])
	}
	if first >= 0 && last < len(cuts) {
		chosen = append(chosen, cuts[last])
	}
	for spans := [][2]int{{0, len(counts)}}; len(spans) > 0 && len(chosen) < labelCuts; spans = spans[1:] {
		from, to := spans[0][0], spans[0][1]
		if at := purestSplit(counts[from:to]); at > 0 {
			chosen, spans = append(chosen, cuts[from+at-1]), append(spans, [2]int{from, from + at}, [2]int{from + at, to})
		}
	}
	return chosen
}

// purestSplit returns where to split counts for the least Gini impurity, or 0 if no split helps.
func purestSplit(counts [][2]float64) (best int) {
	var left, right [2]float64
	for _, c := range counts {
		right = [2]float64{right[0] + c[0], right[1] + c[1]}
	}
	impurity := func(c [2]float64) float64 { return c[0] * c[1] / max(1, c[0]+c[1]) }
	least := impurity(right) - 1e-9
	for i, c := range counts[:len(counts)-1] {
		left, right = [2]float64{left[0] + c[0], left[1] + c[1]}, [2]float64{right[0] - c[0], right[1] - c[1]}
		if sum := impurity(left) + impurity(right); sum < least {
			best, least = i+1, sum
		}
	}
	return best
}

// numbersOf calls each with the values of a type that are arguments of an example, or in a fact with one.
func (s *Survey) numbersOf(atom prove.Value, label string, each func(prove.Value)) {
	_, args := s.Background.Split(atom)
	head := s.Bias.Heads[slices.IndexFunc(s.Bias.Heads, func(m task.Mode) bool { return m.Pred == s.Background.Pred(atom) })]
	for i, arg := range head.Args {
		if arg.Type == label {
			each(args[i])
			continue
		}
		for _, m := range s.Bias.Body {
			key := slices.IndexFunc(m.Args, func(a task.Arg) bool { return a.Type == arg.Type })
			at := slices.IndexFunc(m.Args, func(a task.Arg) bool { return a.Type == label })
			if facts := s.facts(m.Pred); key >= 0 && at >= 0 && facts != nil {
				cells := facts.Index(1 << key).Lookup(slices.Repeat(args[i:i+1], m.Arity))
				for row := range slices.Chunk(cells[:min(len(cells), 16*m.Arity)], m.Arity) {
					each(row[at])
				}
			}
		}
	}
}
