package search

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// stage is one step in the widening of a bias.
type stage struct {
	// widening says what the stage allows beyond the bias. It is empty for the first.
	widening string
	// build returns a space for each target, or nil if the stage would add nothing.
	build func() []*space.Space
	// flat is false for a stage whose programs without calls an earlier one has.
	flat, recursion, invention bool

	spaces []*space.Space
	opened bool
}

// What a wider stage allows where the bias sets no limit.
const widerVars, inventingClauses = 8, 4

// plan lists the stages, narrowest first.
func (l *learner) plan() []*stage {
	first := &stage{flat: true, recursion: l.Bias.Recursion, invention: l.Bias.Invention}
	first.build = func() []*space.Space {
		return l.spacesOf(l.Bias, func(sp *space.Space) { l.AddDeclared(sp, !l.opts.Strict) })
	}
	if l.opts.Strict {
		return []*stage{first}
	}
	wide := l.Bias
	if wide.NonDatalog = true; wide.MaxVars == 0 {
		wide.MaxVars = max(widerVars, slices.MaxFunc(wide.Heads, byArity).Arity+3)
	}
	constants := func(sp *space.Space) {
		l.AddConstants(sp)
		l.AddThresholds(sp)
	}
	stages := []*stage{first,
		{widening: "constants, thresholds and unused arguments", flat: true, build: func() []*space.Space { return l.spacesOf(wide, constants) }},
	}
	functional := func() []*space.Space {
		return l.spacesOf(l.functional(), func(sp *space.Space) { l.AddDeclared(sp, true) })
	}
	if !l.Bias.Recursion {
		stages = append(stages, &stage{widening: "recursion", recursion: true, invention: l.Bias.Invention, build: functional})
	}
	stages = append(stages, &stage{widening: "constants, thresholds, negation and repeated or differing variables", flat: true,
		build: func() []*space.Space {
			return l.spacesOf(wide, func(sp *space.Space) {
				constants(sp)
				l.AddNegations(sp)
				l.AddEqualities(sp)
			})
		}})
	if !l.Bias.Invention {
		stages = append(stages, &stage{widening: "recursion and invented predicates", recursion: true, invention: true, build: functional})
	}
	return stages
}

func byArity(a, b task.Mode) int { return a.Arity - b.Arity }

func (l *learner) spacesOf(bias task.Bias, add func(*space.Space)) (spaces []*space.Space) {
	for _, head := range bias.Heads {
		if !slices.ContainsFunc(spaces, func(sp *space.Space) bool { return sp.Head == head.Pred }) {
			sp := space.New(l.Background, bias, head)
			add(sp)
			spaces = append(spaces, sp)
		}
	}
	return spaces
}

// functional returns the bias with the last argument of a target as its output,
// where it has no directions, the background computes, and no two positives
// differ only there. A recursive call can then compute that argument.
func (l *learner) functional() task.Bias {
	bias := l.Bias
	computes := slices.ContainsFunc(bias.Body, func(m task.Mode) bool {
		def := l.Background.Predicate(m.Pred)
		return def == nil || def.Facts == nil
	})
	bias.Heads = slices.Clone(bias.Heads)
	for h, head := range bias.Heads {
		if !computes || head.Arity < 2 || slices.ContainsFunc(head.Args, func(a task.Arg) bool { return a.Direction != task.Undirected }) {
			continue
		}
		outputs, function := map[prove.Value]prove.Value{}, true
		for _, atom := range l.Examples(l.Pos, head.Pred) {
			name, args := l.Background.Split(atom)
			inputs, output := l.Background.Compound(name, args[:head.Arity-1]...), args[head.Arity-1]
			if known, seen := outputs[inputs]; seen && known != output {
				function = false
			}
			outputs[inputs] = output
		}
		if function {
			head.Args = slices.Clone(head.Args)
			for i := range head.Args {
				head.Args[i].Direction = task.In
			}
			head.Args[head.Arity-1].Direction, bias.Heads[h] = task.Out, head
		}
	}
	return bias
}
