package gradient

import (
	"context"
	"math"
	"math/rand/v2"
)

// The polish is simulated annealing over crisp programs, in description length.

// The temperature falls from hot times the labels' bits to cold times a literal's.
const hot, cold = 0.03, 0.3

// refusalWork is charged for rewriting a program only to find that it breaks the bias.
const refusalWork = 4000

// polisher improves programs by small edits. It is for one goroutine.
type polisher struct {
	*evaluator
	pricing
	// admits reports whether a program keeps to the bias.
	admits func(*program) bool
	rng    *rand.Rand
	tested int64
}

func (p *polisher) try(prog program) candidate {
	o := p.outline(&prog)
	t := p.tally(p.run(&prog, &o))
	p.tested++
	c := p.rate(prog, o.size, &t)
	// Of two equal programs, that with fewer calls runs faster. And p(X,X) claims
	// something of every constant, so it must do better than a clause with a body.
	c.bits += 0.01*float64(o.calls) + 1.5*p.literal*float64(o.bare)
	return c
}

// anneal walks from current for the given work, and returns best or a better program that it met and admits.
func (p *polisher) anneal(ctx context.Context, best, current candidate, work int64) candidate {
	coldest := cold * p.literal
	hottest := max(coldest, hot*p.blank)
	for begin := p.work; p.work < begin+work && ctx.Err() == nil; {
		temperature := hottest * math.Pow(coldest/hottest, float64(p.work-begin)/float64(work))
		next := p.try(p.edit(current.program))
		if p.better(&next, &best) {
			if !p.admits(&next.program) {
				p.work += refusalWork
				continue
			}
			best = next
		}
		if next.bits-current.bits <= temperature*p.rng.ExpFloat64() {
			current = next
		}
	}
	return best
}

// edit returns prog with one random change to a predicate that the target depends on.
func (p *polisher) edit(prog program) program {
	o := p.outline(&prog)
	pred := o.order[p.rng.IntN(o.count)]
	on, off := make([]int, 0, maxClauses), make([]int, 0, maxClauses)
	for i, c := range prog[pred] {
		if c[guard] == never {
			off = append(off, i)
		} else {
			on = append(on, i)
		}
	}
	kind := p.rng.IntN(16)
	if len(on) == 0 || kind < 2 && len(off) > 0 {
		prog[pred][off[0]] = p.randomClause(pred, &o)
		return prog
	}
	c := &prog[pred][on[p.rng.IntN(len(on))]]
	side := left + p.rng.IntN(2)
	switch {
	case kind < 3:
		*c = p.randomClause(pred, &o)
	case kind < 4:
		c[guard] = never
	case kind < 5:
		c[guard] = always
	case kind < 7:
		c[guard] = p.randomChoice(pred, guard, &o)
	case kind < 8:
		c[side] = same
	case kind < 9:
		p.unwrap(&prog, pred, c, side)
	case kind < 11:
		p.wrap(&prog, pred, c, side, &o)
	default:
		c[side] = p.randomChoice(pred, side, &o)
	}
	return prog
}

// wrap puts a literal into a new predicate, beside a random literal or a random clause.
func (p *polisher) wrap(prog *program, pred int, c *clause, side int, o *outline) {
	for helper := pred + 1; helper <= p.helpers; helper++ {
		if callee := p.callee(c[side]); o.used[helper] || callee >= 0 && !p.mayCall(helper, callee) {
			continue
		}
		o.used[helper] = true
		inner := clause{always, same, same}
		inner[side] = c[side]
		prog[helper] = [maxClauses]clause{inner}
		if other := left + right - side; p.rng.IntN(2) == 0 {
			prog[helper][0][other] = p.randomChoice(helper, other, o)
		} else {
			prog[helper][1] = p.randomClause(helper, o)
		}
		c[side] = p.learned(helper)
		return
	}
}

// unwrap replaces a call to a helper by a literal of the helper's, or, if it is the whole body, by a clause.
func (p *polisher) unwrap(prog *program, pred int, c *clause, side int) {
	helper := p.callee(c[side])
	if helper < 0 {
		return
	}
	inner := prog[helper][p.rng.IntN(2)]
	switch {
	case inner[guard] == never:
	case c[left+right-side] == same:
		c[left], c[right] = inner[left], inner[right]
		if c[guard] == always {
			c[guard] = inner[guard]
		}
	default:
		c[side] = inner[side]
	}
}

func (p *polisher) randomClause(pred int, o *outline) clause {
	c := clause{always, p.randomChoice(pred, left, o), same}
	if p.rng.IntN(3) > 0 {
		c[right] = p.randomChoice(pred, right, o)
	}
	if p.rng.IntN(5) == 0 {
		c[guard] = p.randomChoice(pred, guard, o)
	}
	return c
}

func (p *polisher) randomChoice(pred, slot int, o *outline) choice {
	if callee := o.order[p.rng.IntN(o.count)]; slot != guard && p.rng.IntN(4) == 0 && p.mayCall(pred, callee) {
		return p.learned(callee)
	}
	return p.allowed[slot][p.rng.IntN(len(p.allowed[slot]))]
}
