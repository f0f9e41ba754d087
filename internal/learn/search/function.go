package search

// A target whose examples each have one output is probably meant to compute it.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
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
		outputs, terms := l.outputs(head.Pred), 0
		if outputs == nil {
			continue
		}
		for _, output := range outputs {
			if l.Background.Kind(output) == prove.CompoundKind {
				terms++
			}
		}
		head.Args, l.structured = slices.Clone(head.Args), true
		for i := range head.Args {
			head.Args[i].Direction = task.In
		}
		head.Args[head.Arity-1].Direction, l.directed.Heads[h] = task.Out, head
		if _, inBits := l.judge.(bitsJudge); inBits && !l.opts.Strict && 2*terms > len(outputs) {
			l.building = append(l.building, head.Pred)
		}
	}
}

// outputs returns the last argument of the positives of p, once for each tuple of the others, or nil if some tuple has two.
func (l *learner) outputs(p logic.Pred) (outputs []prove.Value) {
	known := map[prove.Value]prove.Value{}
	for _, atom := range l.Examples(l.Pos, p) {
		name, args := l.Background.Split(atom)
		inputs, output := l.Background.Compound(name, args[:p.Arity-1]...), args[p.Arity-1]
		if old, seen := known[inputs]; seen && old != output {
			return nil
		} else if !seen {
			known[inputs], outputs = output, append(outputs, output)
		}
	}
	return outputs
}

// mostClasses bounds the values of an argument that is read as a class.
const mostClasses = 12

// otherClasses returns each positive with every other class for its last argument, if
// the one target gives each case a single class of a few. Otherwise it returns nil.
func (l *learner) otherClasses() (atoms []prove.Value) {
	p := l.Bias.Heads[0].Pred
	if len(l.Bias.Heads) > 1 || p.Arity < 2 {
		return nil
	}
	outputs := l.outputs(p)
	var classes []prove.Value
	for _, v := range outputs {
		if l.Background.Kind(v) != prove.AtomKind || len(classes) > mostClasses {
			return nil
		} else if !slices.Contains(classes, v) {
			classes = append(classes, v)
		}
	}
	if len(outputs) < 3*len(classes) {
		return nil
	}
	for _, atom := range l.Examples(l.Pos, p) {
		name, args := l.Background.Split(atom)
		for _, class := range classes {
			if class != args[p.Arity-1] {
				atoms = append(atoms, l.Background.Compound(name, slices.Concat(args[:p.Arity-1], []prove.Value{class})...))
			}
		}
	}
	return atoms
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
