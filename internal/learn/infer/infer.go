// Package infer fills in what a bias leaves out, from the background and the
// examples, and finds in them the constants, thresholds and negations that could widen it.
package infer

import (
	"context"
	"slices"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Survey is a task whose bias is complete.
type Survey struct {
	// Task is a copy of the one given. Its background has the same answers, with small finite rules stored as facts.
	task.Task
	// Slow lists the predicates that were left out of the bias for the steps that they take.
	Slow []logic.Pred

	ctx      context.Context
	maxSteps int64
	columns  map[place]*column
	domains  map[string]*domain
}

// place is one argument of a predicate.
type place struct {
	logic.Pred
	arg int
}

// Complete infers the targets and body predicates of t if it declares none, and
// the directions in which each rule of the background can be called. Unless
// strict, it infers types too. What t declares stays as it is.
func Complete(ctx context.Context, t *task.Task, strict bool, maxSteps int64) *Survey {
	s := &Survey{Task: *t, ctx: ctx, maxSteps: maxSteps, columns: map[place]*column{}}
	s.Bias.Heads, s.Bias.Body = cloneModes(t.Bias.Heads), cloneModes(t.Bias.Body)
	if len(s.Bias.Heads) == 0 {
		for _, atom := range t.Pos {
			if p := t.Background.Pred(atom); !s.isHead(p) {
				s.Bias.Heads = append(s.Bias.Heads, plainMode(p))
			}
		}
	}
	if len(s.Bias.Body) == 0 {
		for _, p := range t.Background.Preds() {
			if 0 < p.Arity && p.Arity <= prove.MaxParams {
				s.Bias.Body = append(s.Bias.Body, plainMode(p))
			}
		}
	}
	s.Bias.Body = slices.DeleteFunc(s.Bias.Body, func(m task.Mode) bool { return s.isHead(m.Pred) || !t.Background.Defines(m.Pred) })
	s.inferDirections(!strict && s.untyped())
	if !strict && s.untyped() {
		s.inferTypes()
	}
	s.dropSlow()
	return s
}

func plainMode(p logic.Pred) task.Mode { return task.Mode{Pred: p, Args: make([]task.Arg, p.Arity)} }

func cloneModes(modes []task.Mode) []task.Mode {
	modes = slices.Clone(modes)
	for i := range modes {
		modes[i].Args = slices.Clone(modes[i].Args)
	}
	return modes
}

func (s *Survey) isHead(p logic.Pred) bool {
	return slices.ContainsFunc(s.Bias.Heads, func(m task.Mode) bool { return m.Pred == p })
}

func (s *Survey) modes() []task.Mode { return slices.Concat(s.Bias.Heads, s.Bias.Body) }

func (s *Survey) untyped() bool {
	return slices.ContainsFunc(s.modes(), func(m task.Mode) bool {
		return slices.ContainsFunc(m.Args, func(a task.Arg) bool { return a.Type == "" })
	})
}

// facts returns the rows of p, or nil if it has rules or is a target.
func (s *Survey) facts(p logic.Pred) *prove.Relation {
	if def := s.Background.Predicate(p); def != nil && !s.isHead(p) {
		return def.Facts
	}
	return nil
}

// Examples returns those of atoms that are of p.
func (s *Survey) Examples(atoms []prove.Value, p logic.Pred) []prove.Value {
	name := s.Background.Atom(string(p.Name))
	foreign := func(atom prove.Value) bool {
		n, args := s.Background.Split(atom)
		return n != name || len(args) != p.Arity
	}
	if !slices.ContainsFunc(atoms, foreign) {
		return atoms
	}
	return slices.DeleteFunc(slices.Clone(atoms), foreign)
}

// column is the values that stand at one place.
type column struct {
	values []prove.Value // distinct, in order of appearance
	counts map[prove.Value]int
	rows   int
}

func (c *column) add(v prove.Value) {
	if c.counts == nil {
		c.counts = map[prove.Value]int{}
	}
	if c.counts[v]++; c.counts[v] == 1 {
		c.values = append(c.values, v)
	}
	c.rows++
}

// column returns the values at a place: all those of facts and examples, and those met in probing a rule.
func (s *Survey) column(at place) *column {
	c := s.columns[at]
	if c != nil {
		return c
	}
	c = &column{}
	s.columns[at] = c
	if facts := s.facts(at.Pred); facts != nil {
		for i := range facts.Len() {
			c.add(facts.Row(i)[at.arg])
		}
	} else if s.isHead(at.Pred) {
		for _, atom := range s.Examples(slices.Concat(s.Pos, s.Neg), at.Pred) {
			_, args := s.Background.Split(atom)
			c.add(args[at.arg])
		}
	}
	return c
}

// sort is the outward form of a term: a number, an atom, a string, a list, or a compound of some name.
type sort struct {
	kind prove.Kind
	name prove.Value
}

var number = sort{kind: prove.IntKind}

func (s *Survey) listSort() sort {
	return sort{prove.CompoundKind, s.Background.Atom(string(logic.Cons))}
}

func (s *Survey) sortOf(v prove.Value) sort {
	db := s.Background
	switch kind := db.Kind(v); {
	case kind == prove.FloatKind, kind == prove.BigIntKind:
		return number
	case kind == prove.CompoundKind:
		name, _ := db.Split(v)
		return sort{kind, name}
	case kind == prove.AtomKind && db.Text(v) == string(logic.Nil):
		return s.listSort()
	default:
		return sort{kind: kind}
	}
}
