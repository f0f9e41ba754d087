package derive

import (
	"github.com/educe-ilp/educe/internal/logic"
)

// Rule is a clause made ready to walk.
type Rule struct {
	logic.Clause
	// Number is its place among the clauses of its predicate, from 1.
	Number int
	// Cuts and Branches say whether the body holds a cut, and a choice between goals.
	Cuts, Branches bool

	body part
	// literals holds every goal that a walk may record. A part refers to them by index.
	literals []logic.Term
}

type partKind uint8

const (
	literalPart partKind = iota
	cutPart
	andPart
	orPart
	ifPart  // parts: condition, then, and perhaps else; literal: the condition's negation
	notPart // parts: the goal denied; literal: the negation
)

// part is a piece of a body.
type part struct {
	kind    partKind
	literal int
	parts   []part
}

func newRule(c logic.Clause, number int) *Rule {
	r := &Rule{Clause: c, Number: number}
	r.body = r.group(andPart, c.Body...)
	return r
}

func (r *Rule) group(kind partKind, goals ...logic.Term) part {
	p := part{kind: kind}
	for _, goal := range goals {
		p.parts = append(p.parts, r.compile(goal))
	}
	return p
}

func (r *Rule) record(p part, goal logic.Term) part {
	p.literal, r.literals = len(r.literals), append(r.literals, goal)
	return p
}

func (r *Rule) compile(goal logic.Term) part {
	args := logic.Args(goal)
	if denied, ok := Negated(goal); ok {
		return r.record(r.group(notPart, denied), logic.New(`\+`, denied))
	}
	switch p, _ := logic.PredOf(goal); p {
	case logic.Pred{Name: "true"}:
		return part{kind: andPart}
	case logic.Pred{Name: "!"}:
		r.Cuts = true
		return part{kind: cutPart}
	case logic.Pred{Name: ",", Arity: 2}:
		return r.group(andPart, args...)
	case logic.Pred{Name: "once", Arity: 1}:
		return r.group(ifPart, args[0], logic.Atom("true"))
	case logic.Pred{Name: "->", Arity: 2}:
		return r.group(ifPart, args...)
	case logic.Pred{Name: ";", Arity: 2}:
		r.Branches = true
		if test, ok := logic.Match(args[0], "->", 2); ok {
			return r.record(r.group(ifPart, test[0], test[1], args[1]), logic.New(`\+`, test[0]))
		} else if _, soft := logic.Match(args[0], "*->", 2); !soft {
			return r.group(orPart, args...)
		}
	}
	return r.record(part{}, goal)
}
