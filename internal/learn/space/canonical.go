package space

// Bodies that differ only in the names of their own variables get the same
// canonical form. Each variable is coloured by where it occurs, and variables
// are numbered by colour. Where colours tie, each tied variable in turn is
// singled out and the colours refined, and the least result wins.

import "slices"

// Canoniser puts bodies in canonical form. It is scratch space for one goroutine.
type Canoniser struct {
	// Renamings holds, after Form, every renaming that gives the canonical form.
	// There are several when the body has symmetries.
	Renamings []Renaming

	body, best, trial Body
	own               Vars
	head              int
}

type colours [MaxVars]uint64

// Form returns body sorted, with the variables from head up renumbered. The
// result is valid until the next call.
func (c *Canoniser) Form(body Body, head int) Body {
	c.body, c.head, c.own = body, head, body.Vars()&^First(head)
	c.Renamings = c.Renamings[:0]
	var start colours
	for v := range head {
		start[v] = uint64(v + 1)
	}
	c.search(&start)
	return c.best
}

func (c *Canoniser) search(previous *colours) {
	now := *previous
	tied := c.own
	for range 2 {
		if tied&(tied-1) == 0 {
			tied = 0
			break
		}
		c.refine(&now)
		tied = c.leastTied(&now)
	}
	if tied == 0 {
		c.number(&now)
		return
	}
	for ; tied != 0; tied &= tied - 1 {
		next := now
		next[tied.Lowest()] = mix(next[tied.Lowest()] + 1)
		c.search(&next)
	}
}

// refine adds to each variable's colour those of the literals that it is in.
func (c *Canoniser) refine(now *colours) {
	var sum colours
	for _, l := range c.body {
		h := uint64(l >> arityShift)
		for i := range l.Arity() {
			h = (h + now[l.Var(i)]) * 0x9e3779b97f4a7c15
			h ^= h >> 29
		}
		h = mix(h)
		for i := range l.Arity() {
			sum[l.Var(i)] += h * uint64(2*i+1) >> i
		}
	}
	for vars := c.own; vars != 0; vars &= vars - 1 {
		v := vars.Lowest()
		now[v] = now[v]*31 + sum[v]
	}
}

// leastTied returns the variables of the least colour that several share.
func (c *Canoniser) leastTied(now *colours) (tied Vars) {
	for vars := c.own; vars != 0; vars &= vars - 1 {
		v, same := vars.Lowest(), Vars(0)
		for others := vars & (vars - 1); others != 0; others &= others - 1 {
			if now[others.Lowest()] == now[v] {
				same |= others & -others
			}
		}
		if same != 0 && (tied == 0 || now[v] < now[tied.Lowest()]) {
			tied = same | 1<<v
		}
	}
	return tied
}

// number renames the variables in order of colour, and keeps the result if it is the least yet.
func (c *Canoniser) number(now *colours) {
	var to Renaming
	for v := range c.head {
		to[v] = uint8(v)
	}
	for vars := c.own; vars != 0; vars &= vars - 1 {
		v, rank := vars.Lowest(), c.head
		for others := c.own; others != 0; others &= others - 1 {
			if now[others.Lowest()] < now[v] {
				rank++
			}
		}
		to[v] = uint8(rank)
	}
	c.trial = append(c.trial[:0], c.body...)
	for i, l := range c.body {
		l = l.Rename(&to)
		for ; i > 0 && c.trial[i-1] > l; i-- {
			c.trial[i] = c.trial[i-1]
		}
		c.trial[i] = l
	}
	order := -1
	if len(c.Renamings) > 0 {
		order = slices.Compare(c.trial, c.best)
	}
	if order < 0 {
		c.best, c.trial, c.Renamings = c.trial, c.best, c.Renamings[:0]
	}
	if order <= 0 {
		c.Renamings = append(c.Renamings, to)
	}
}
