package space

import "slices"

// Refiner lists the literals that may be added to a body. It is scratch space for one goroutine.
type Refiner struct {
	*Space
	body    Body
	types   [MaxVars]Type
	end     int          // the first variable that the clause does not have
	room    map[Type]int // how many new variables a capped type may have
	symbol  *Symbol
	touched Vars // if not empty, a literal must have one of these
	found   []Literal
}

// Start makes body, whose variables are numbered without gaps, the one to refine.
func (r *Refiner) Start(body Body) {
	r.body, r.types = body, r.Types(body)
	r.end = max(r.Head.Arity, body.Vars().End())
	if len(r.Constraints.MaxOfType) > 0 && r.room == nil {
		r.room = map[Type]int{}
	}
	for label, most := range r.Constraints.MaxOfType {
		if t := slices.Index(r.labels, label); t > 0 {
			r.room[Type(t)] = most
			for _, have := range r.types[:r.end] {
				if have == Type(t) {
					r.room[have]--
				}
			}
		}
	}
}

// Literals appends to buffer each literal of that symbol which the types, limits
// and bans allow and the body lacks. New variables are numbered in order. It does
// not ask whether the literal is linked to the body, or can run.
func (r *Refiner) Literals(symbol int, buffer []Literal) []Literal {
	r.symbol, r.found = &r.Symbols[symbol], buffer
	r.assign(Literal(symbol)<<symbolShift|Literal(len(r.symbol.Types))<<arityShift, 0, 0, r.end)
	return r.found
}

// assign tries each variable as argument i of l. Those in used are taken, and next is the next new one.
func (r *Refiner) assign(l Literal, i int, used Vars, next int) {
	if i == len(r.symbol.Types) {
		if (r.touched == 0 || used&r.touched != 0) && !slices.Contains(r.body, l) && (r.Constraints.Bans == nil || !r.Constraints.Bans(r.constrained(l))) {
			r.found = append(r.found, l)
		}
		return
	}
	want, end := r.symbol.Types[i], r.end
	if r.symbol.HeadOnly {
		end = r.Head.Arity
	}
	for v, have := range r.types[:end] {
		if !used.Has(v) && want.Agrees(have) {
			r.assign(l.With(i, v), i+1, used|1<<v, next)
		}
	}
	if next >= r.MaxVars || r.symbol.HeadOnly {
		return
	}
	room, capped := r.room[want]
	if !capped {
		r.assign(l.With(i, next), i+1, used, next+1)
	} else if room > 0 {
		r.room[want]--
		r.assign(l.With(i, next), i+1, used, next+1)
		r.room[want]++
	}
}

// Touching is Literals for the literals that have one of these variables.
func (r *Refiner) Touching(vars Vars, symbol int, buffer []Literal) []Literal {
	for rest := vars; rest != 0; rest &= rest - 1 {
		if slices.ContainsFunc(r.Symbols[symbol].Types, r.types[rest.Lowest()].Agrees) {
			r.touched = vars
			defer func() { r.touched = 0 }()
			return r.Literals(symbol, buffer)
		}
	}
	return buffer
}

// Allows reports whether l, which suits a sub-body, agrees with the types of this body's variables and with their caps.
func (r *Refiner) Allows(l Literal) bool {
	types := r.Symbol(l).Types
	for i, want := range types {
		if !want.Agrees(r.types[l.Var(i)]) {
			return false
		}
		if l.Var(i) < r.end || len(r.room) == 0 {
			continue
		}
		room, capped := r.room[want]
		for k, t := range types[:i+1] {
			if t == want && l.Var(k) >= r.end {
				room--
			}
		}
		if capped && room < 0 {
			return false
		}
	}
	return true
}
