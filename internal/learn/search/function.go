package search

// A target whose examples each have one output is probably meant to compute it.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// findFunctions takes the last argument of a target as its output where it has no
// directions, the background computes, and no two positives differ only there.
// A recursive call can then compute that argument.
func (l *learner) findFunctions() {
	l.directed = l.Bias
	computes := slices.ContainsFunc(l.Bias.Body, func(m task.Mode) bool {
		def := l.Background.Predicate(m.Pred)
		return def == nil || def.Facts == nil
	})
	l.directed.Heads = slices.Clone(l.Bias.Heads)
	for h, head := range l.directed.Heads {
		if !computes || head.Arity < 2 || slices.ContainsFunc(head.Args, func(a task.Arg) bool { return a.Direction != task.Undirected }) {
			continue
		}
		outputs, function, terms := map[prove.Value]prove.Value{}, true, 0
		for _, atom := range l.Examples(l.Pos, head.Pred) {
			name, args := l.Background.Split(atom)
			inputs, output := l.Background.Compound(name, args[:head.Arity-1]...), args[head.Arity-1]
			if known, seen := outputs[inputs]; seen && known != output {
				function = false
			}
			if outputs[inputs] = output; l.Background.Kind(output) == prove.CompoundKind {
				terms++
			}
		}
		if !function {
			continue
		}
		head.Args = slices.Clone(head.Args)
		for i := range head.Args {
			head.Args[i].Direction = task.In
		}
		head.Args[head.Arity-1].Direction, l.directed.Heads[h] = task.Out, head
		if _, inBits := l.judge.(bitsJudge); inBits && !l.opts.Strict && 2*terms > len(outputs) {
			l.building = append(l.building, head.Pred)
		}
	}
}

// mostOutputBits is worth a dozen literals, so that a program which lists the outputs never wins by it.
const mostOutputBits = 12 * literalBits

// outputBits is what c pays for only checking a term that it should build. A rule
// such as "it starts with the last element" leaves the rest of each output to be stated.
func (l *learner) outputBits(c candidate) float64 {
	checks := func(r rule) bool {
		directed, output := *r.Space, r.Head.Arity-1
		directed.Given &^= 1 << output
		return slices.Contains(l.building, r.Head) && (!r.body.Vars().Has(output) || directed.Stuck(r.body) != 0)
	}
	if len(l.building) == 0 || !slices.ContainsFunc(c.rules, checks) {
		return 0
	}
	return float64(min(literalBits*len(l.Pos), mostOutputBits))
}
