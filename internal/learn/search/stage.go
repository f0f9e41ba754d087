package search

import (
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/task"
)

// stage is one step in the widening of a bias.
type stage struct {
	// widening says what the stage allows beyond the bias. It is empty for the first.
	widening string
	// build returns a space for each target, or nil if the stage would add nothing.
	build func() []*space.Space
	// flat is false for a stage whose programs without calls an earlier one has.
	flat, recursion, invention, negation bool

	// after, if not nil, is a stage that this one only gives a variable more. It opens once that has been searched through.
	after *stage

	spaces []*space.Space
	opened bool
}

// What a wider stage allows where the bias sets no limit.
const widerVars, inventingClauses = 8, 4

// plan lists the stages, narrowest first.
func (l *learner) plan() []*stage {
	declared := func(bias task.Bias) func() []*space.Space {
		return func() []*space.Space {
			return l.spacesOf(bias, func(sp *space.Space) { l.AddDeclared(sp, !l.opts.Strict) })
		}
	}
	first := &stage{flat: true, recursion: l.Bias.Recursion, invention: l.Bias.Invention, build: declared(l.Bias)}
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
	calling := l.directed
	calling.Body = l.WithoutCrowds(calling.Body)
	functional := declared(calling)
	if !l.Bias.Recursion {
		at := len(stages)
		if l.structured {
			at = 1
		}
		stages = slices.Insert(stages, at, &stage{widening: "recursion", recursion: true, invention: l.Bias.Invention, build: functional})
	}
	stages = append(stages, &stage{widening: "constants, thresholds, negation and repeated or differing variables", flat: true, negation: true,
		build: func() []*space.Space {
			return l.spacesOf(wide, func(sp *space.Space) {
				constants(sp)
				l.AddNegations(sp)
				l.AddEqualities(sp)
			})
		}})
	// Invention could wrap up a rule that has been turned down.
	if !l.Bias.Invention && l.Bias.Acceptance == nil {
		stages = append(stages, &stage{widening: "recursion and invented predicates", recursion: true, invention: true, build: functional})
	}
	for vars, last := space.DefaultMaxVars+1, first; l.Bias.MaxVars == 0 && vars <= wide.MaxVars; vars++ {
		longer := l.Bias
		longer.MaxVars = vars
		last = &stage{widening: fmt.Sprint(vars, " variables in a rule"), flat: true, after: last, build: declared(longer)}
		stages = append(stages, last)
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
